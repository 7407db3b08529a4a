//! A route whose test has yet to pass is checked like any other, but is no standard for the app.

use super::world::{JEV, Run, aim, saving};
use crate::attempt::Opening;
use crate::progress::Limits;
use crate::protocol::OutcomeKind;
use crate::route::Route;
use std::{sync::Arc, time::Duration};

fn borrower() -> Run {
    let opening = Opening::new(&aim("Save it"), Limits::default()).unwrap();
    let mut run = Run::cold("Save it");
    run.attempt = opening.lent().begin(Some(Arc::new(saving())), JEV, 0);
    run
}

#[test]
fn a_run_that_bears_it_out_is_free_and_passes_it_on() {
    let mut run = borrower();
    run.sees("button Save").replays("Click button \"Save\"");
    run.sees("button Save\ntext Saved").replays("Finish");
    assert_eq!(run.passes().learned, Some(saving()));
}

#[test]
fn a_missing_effect_is_soon_put_to_the_model() {
    let mut run = borrower();
    run.sees("button Save");
    let outcome = run.waits_on("button Save").picks("stop").outcome();
    assert_eq!(run.now, Duration::from_secs(1));
    assert_eq!(outcome.ending.kind, OutcomeKind::Stopped);
    assert_eq!(outcome.healed, []);
}

#[test]
fn a_departure_is_no_heal_even_after_a_resume() {
    let mut run = borrower();
    run.waits_on("button Keep").picks("Keep");
    run.waits_on("button Keep\ntext Saved");
    while run.is_asking() {
        run.is_done();
    }
    let outcome = run.passes();
    assert_eq!((outcome.healed, outcome.learned), (Vec::new(), None));
    assert_eq!(run.moves_to(Run::cold("Save it")).attempt.departures(), []);
}

#[test]
fn what_differs_from_it_is_not_learned_to_vary() {
    let mut run = borrower();
    run.sees("button Save");
    assert!(run.waits_on("button Save\ntext Stored").is_asking());
    assert_eq!(run.passes().learned, None);
}

const STEPS: &str = "button One\nbutton Two\nbutton Three";

fn page_after(said: &str) -> String {
    format!("{STEPS}\ntext {said}")
}

fn counting() -> Arc<Route> {
    let mut run = Run::cold("Count");
    run.sees(STEPS).picks("One");
    run.sees(&page_after("First")).picks("Two");
    run.sees(&page_after("Second")).picks("Three");
    Arc::new(run.sees(&page_after("Third")).passes().learned.unwrap())
}

#[test]
fn a_cold_attempt_joins_after_its_last_action_and_the_model_has_the_last_word() {
    let mut run = Run::cold("Count");
    run.sees(STEPS).picks("One");
    run.sees(&page_after("First")).picks("Two");
    assert!(run.attempt.join(counting()));
    run.sees(&page_after("Second"))
        .replays("Click button \"Three\"");
    assert!(run.sees(&page_after("Third")).is_asking());
    let outcome = run.passes();
    assert_eq!((outcome.healed, outcome.learned), (Vec::new(), None));
}

#[test]
fn the_action_that_it_joins_at_is_held_against_the_route() {
    let mut run = Run::cold("Count");
    run.sees(STEPS).picks("One");
    assert!(run.attempt.join(counting()));
    assert!(run.waits_on(STEPS).is_asking());
}

#[test]
fn an_attempt_that_began_otherwise_stays_cold_and_learns_its_own() {
    let mut run = Run::cold("Count");
    assert!(!run.attempt.join(counting()));
    run.sees(STEPS).picks("Two");
    assert!(!run.attempt.join(counting()));
    assert!(run.sees(&page_after("Second")).passes().learned.is_some());
}
