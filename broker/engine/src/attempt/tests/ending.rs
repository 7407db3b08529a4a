//! Only a claim that holds is a pass.

use super::world::{JEV, Run, aim};
use crate::attempt::{Breach, Event, Expected};
use crate::protocol::{OutcomeKind, Start, Verification};

fn with_verify() -> Run {
    Run::new(
        &Start {
            verify: true,
            ..aim("Save it")
        },
        None,
        JEV,
    )
}

#[test]
fn a_model_that_finishes_without_being_sure_is_upheld_only_by_verify() {
    let outcome = Run::cold("Save it")
        .sees("text Saved")
        .answers(&["finish"], 0.6)
        .outcome();
    assert_eq!(outcome.ending.kind, OutcomeKind::Unverified);
    assert!(outcome.learned.is_none());

    let outcome = with_verify()
        .sees("text Saved")
        .answers(&["finish"], 0.6)
        .verifies(true)
        .outcome();
    assert_eq!(outcome.ending.kind, OutcomeKind::Completed);
}

#[test]
fn verify_overrules_a_model_that_is_sure() {
    let outcome = with_verify()
        .sees("text Saved")
        .is_done()
        .verifies(false)
        .outcome();
    assert_eq!(outcome.ending.kind, OutcomeKind::Unverified);
    assert!(outcome.learned.is_none());
}

#[test]
fn a_server_error_ends_the_attempt_before_anyone_is_asked() {
    let mut run = Run::cold("Save it");
    run.sees("button Save").picks("Save");
    run.report.http_status = 500;
    assert_eq!(
        run.sees("text Saved").outcome().ending.kind,
        OutcomeKind::AppError
    );
}

#[test]
fn a_red_attempt_leads_with_what_the_app_said() {
    let outcome = Run::cold("Pay")
        .sees("alert\n  text Card declined")
        .picks("stop")
        .outcome();
    assert_eq!(outcome.ending.kind, OutcomeKind::Stopped);
    assert!(
        outcome
            .ending
            .reason
            .starts_with("an alert says \"Card declined\". Then Jev saw no")
    );
}

#[test]
fn time_can_run_out_while_a_model_is_being_asked() {
    let outcome = Run::cold("Go")
        .sees("button Go")
        .gets(Event::OutOfTime)
        .outcome();
    assert_eq!(
        outcome.ending.reason,
        "the aim was not reached within the time limit of 7m"
    );
}

#[test]
fn a_message_out_of_its_turn_is_a_breach() {
    let mut run = with_verify();
    let verified = Event::Verified(Verification {
        passed: true,
        ..Verification::default()
    });
    assert_eq!(
        run.attempt.handle(verified, run.now).unwrap_err(),
        Breach::OutOfOrder {
            expected: Expected::Observation,
            got: "verification"
        }
    );

    let stale = Box::new(run.observation("button Save"));
    run.sees("button Save").picks("Save");
    assert_eq!(
        run.attempt
            .handle(Event::Observed(stale), run.now)
            .unwrap_err(),
        Breach::AfterOtherDecision {
            follows: 0,
            last: 1
        }
    );
}
