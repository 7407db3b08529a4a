//! Checks keep a strict gate, and code decides those that it can.

use super::world::{JEV, Run, aim};
use crate::protocol::{OutcomeKind, Start};

const PAY: &str = "Click button \"Pay\"";

fn paying(check: &str, verify: bool) -> Run {
    let start = Start {
        verify,
        parts: vec![check.into(), "Click Pay".into()],
        ..aim("")
    };
    Run::new(&start, None, JEV)
}

/// Whether Pay is clicked, when the model gives the check this score.
fn goes_on(check: &str, page: &str, score: f64) -> bool {
    let mut run = paying(check, true);
    run.sees(&format!("{page}\nbutton Pay"))
        .says(&[(check, "finish", score), ("Click Pay", "Pay", 0.1)]);
    let has_paid = run.decision().description == PAY;
    assert!(has_paid || run.outcome().ending.reason.contains("does not hold"));
    has_paid
}

#[test]
fn a_check_below_the_gate_ends_the_attempt_before_a_later_part_acts() {
    for check in [
        "Check that the total is low",
        "Look at the cart, which should be cheap",
    ] {
        assert!(!goes_on(check, "text Total $5", 0.81));
        assert!(goes_on(check, "text Total $5", 0.86));
    }
}

#[test]
fn a_check_that_the_model_gives_up_on_says_that_it_does_not_hold() {
    let mut run = paying("Check that the total is low", false);
    let outcome = run
        .sees("text Total $99\nbutton Pay")
        .picks("stop")
        .outcome();
    assert_eq!(
        outcome.ending.reason,
        "the check \"Check that the total is low\" does not hold: Jev put it at 0.00, below 0.85"
    );
}

#[test]
fn code_overrules_the_model_on_quoted_text_an_amount_and_the_address() {
    for (check, right, wrong) in [
        (
            "Check that the total is $30",
            "text Total: $30.00",
            "text Subtotal: $30\ntext Total: $33",
        ),
        (
            "The total should be 30",
            "text Total\ntext 30 €",
            "text Total\ntext 300 €",
        ),
        (
            "Confirm the page shows \"Paid in full\"",
            "text Paid in full",
            "text Paid in part",
        ),
    ] {
        assert!(goes_on(check, right, 0.2), "{check}");
        assert!(!goes_on(check, wrong, 0.99), "{check}");
    }
    assert!(goes_on("Expect the URL \"/\"", "", 0.2));
    assert!(!goes_on("Expect the URL \"/cart\"", "", 0.99));
    assert!(!goes_on(
        "Check that the log shows \"Signed in\"",
        "text Signed out",
        0.99
    ));
    assert!(!goes_on("Check that \"Ada\" is gone", "text Ada", 0.99));
}

#[test]
fn what_code_cannot_be_sure_of_is_left_to_the_model() {
    for (check, page) in [
        ("Expect \"saved\"", "text Not saved"),
        ("Expect \"saved\"", "text Saved"),
        ("Check that the count is 3", "text a\ntext b\ntext c"),
    ] {
        assert!(
            goes_on(check, page, 0.9) && !goes_on(check, page, 0.6),
            "{check} on {page}"
        );
    }
}

#[test]
fn success_has_the_gate_of_a_check() {
    for (criterion, score, kind) in [
        ("It is stored", 0.8, OutcomeKind::Unverified),
        ("It is stored", 0.86, OutcomeKind::Completed),
        ("The page shows \"Saved\"", 0.5, OutcomeKind::Completed),
        ("The page shows \"Published\"", 0.99, OutcomeKind::Stopped),
    ] {
        let start = Start {
            success: vec![criterion.into()],
            ..aim("Click Save")
        };
        let mut run = Run::new(&start, None, JEV);
        run.sees("button Save")
            .picks("Save")
            .sees("text Saved")
            .answers(&["finish"], score);
        assert_eq!(run.outcome().ending.kind, kind, "{criterion}");
    }
}

#[test]
fn a_refusal_that_the_part_expects_is_its_check() {
    let part = "Sign in, which should be refused";
    for (after, kind) in [
        ("alert\n  text Wrong password", OutcomeKind::Completed),
        ("text Welcome", OutcomeKind::Unverified),
    ] {
        let mut run = Run::cold(part);
        run.sees("button Sign in")
            .picks("Sign in")
            .sees(after)
            .answers(&["finish"], 0.6);
        assert_eq!(run.outcome().ending.kind, kind);
    }
}
