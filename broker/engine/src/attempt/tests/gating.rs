use super::world::{JEV, Run, aim};
use crate::worker::{OutcomeKind, Start};

const PAGE: &str = "text Total $99\nbutton Pay";

fn paying(verify: bool) -> Run {
    let start = Start {
        verify,
        ..aim("Check that the total is $30, then click Pay")
    };
    Run::new(&start, None, JEV)
}

#[test]
fn a_part_that_is_finished_below_the_gate_ends_the_attempt() {
    for verify in [false, true] {
        let outcome = paying(verify)
            .sees(PAGE)
            .answers(&["finish"], 0.03)
            .outcome();
        let reason = &outcome.ending.reason;
        assert_eq!(outcome.ending.kind, OutcomeKind::Stopped);
        assert!(
            reason.contains("the total is $30\", but put its completion at 0.03"),
            "{reason}"
        );
        assert!(outcome.history.is_empty());
    }
}

#[test]
fn a_part_that_is_finished_at_the_gate_leads_to_the_next() {
    let mut run = paying(false);
    run.sees(PAGE).answers(&["finish"], 0.5).picks("\"Pay\"");
    assert_eq!(run.decision().description, "Click button \"Pay\"");
}

#[test]
fn a_gate_above_the_completion_threshold_holds_too() {
    let mut run = paying(false);
    run.attempt.course.limits.part_completion = 0.99;
    let outcome = run.sees(PAGE).answers(&["finish"], 0.95).outcome();
    assert_eq!(outcome.ending.kind, OutcomeKind::Stopped);
}
