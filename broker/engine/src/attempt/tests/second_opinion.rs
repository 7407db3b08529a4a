//! When the LLM is asked after Jev, and what it may change.

use super::world::{Run, aim};
use crate::attempt::Chooser;
use crate::decider::{Model, Source};
use crate::protocol::{OutcomeKind, Start};

const IN_DOUBT: Chooser = Chooser::Model {
    first: Model::Jev,
    second_opinion: true,
    max_options: 255,
};

fn doubting(text: &str) -> Run {
    Run::new(&aim(text), None, IN_DOUBT)
}

#[test]
fn where_jev_stops_the_llm_gets_the_same_questions_and_jev_the_next_page() {
    let mut run = doubting("Keep my work");
    let asked = run.sees("button Save").questions().questions.clone();
    let again = run.picks("stop").questions();
    assert_eq!((again.model, &again.questions), (Model::Llm, &asked));
    let source = run
        .picks("Save")
        .decision()
        .grounds
        .as_ref()
        .unwrap()
        .source;
    assert_eq!(source, Source::Model(Model::Llm));
    assert_eq!(run.sees("text Saved").questions().model, Model::Jev);
}

#[test]
fn a_claim_in_doubt_needs_the_strict_gate_from_the_llm_too() {
    for (score, kind) in [
        (0.95, OutcomeKind::Completed),
        (0.8, OutcomeKind::Unverified),
    ] {
        let mut run = doubting("Keep my work");
        run.sees("button Save")
            .picks("Save")
            .sees("text Saved")
            .answers(&["finish"], 0.6);
        assert_eq!(run.questions().model, Model::Llm);
        assert_eq!(run.answers(&["finish"], score).outcome().ending.kind, kind);
    }
}

#[test]
fn the_llm_is_asked_before_a_stall_ends_the_attempt() {
    for (pick, stalls) in [("Save", false), ("wait", true)] {
        let mut run = doubting("Keep my work");
        for _ in 0..4 {
            run.sees("button Save").picks("wait");
        }
        assert_eq!(run.questions().model, Model::Llm);
        run.picks(pick);
        match stalls {
            true => assert_eq!(run.outcome().ending.kind, OutcomeKind::Stalled),
            false => assert_eq!(run.decision().description, "Click button \"Save\""),
        }
    }
}

#[test]
fn it_overturns_no_failed_check_and_no_refusal() {
    let criteria = Start {
        success: vec!["It is stored".into()],
        ..aim("Keep my work")
    };
    for (start, after) in [
        (
            aim("Click Save, then check that it is stored"),
            "text Saved",
        ),
        (aim("Keep my work, which should be quick"), "text Saved"),
        (criteria, "text Saved"),
        (aim("Keep my work"), "alert\n  text Save failed"),
    ] {
        for pick in ["finish", "stop"] {
            let mut run = Run::new(&start, None, IN_DOUBT);
            run.sees("button Save")
                .picks("Save")
                .sees(after)
                .answers(&[pick], 0.4);
            while run.is_asking() {
                run.answers(&["finish"], 0.99);
            }
            assert_ne!(
                run.outcome().ending.kind,
                OutcomeKind::Completed,
                "{start:?}"
            );
        }
    }
}
