//! Any replica can go on with an attempt.

use super::world::{Run, saving};
use crate::attempt::{Breach, Resume};
use crate::protocol::OutcomeKind;
use std::time::Duration;

#[test]
fn a_recording_that_changes_replica_learns_the_same_route() {
    let mut run = Run::cold("Save it");
    run.sees("button Save").picks("\"Save\"");
    let mut run = run.moves_to(Run::cold("Save it"));
    let outcome = run.sees("button Save\ntext Saved").is_done().outcome();
    assert_eq!(outcome.learned, Some(saving()));
}

#[test]
fn a_replay_keeps_its_place_and_its_patience() {
    let mut run = Run::warm("Save it", &saving());
    run.sees("button Save").sees("button Save");
    run.now += Duration::from_secs(4);
    let mut run = run.moves_to(Run::warm("Save it", &saving()));
    assert_eq!(
        run.sees("button Save").looks_again(),
        Some(Duration::from_secs(1))
    );
    run.sees("button Save\ntext Saved").replays("Finish");
}

#[test]
fn a_doubt_survives_the_move() {
    let mut run = Run::cold("Save it");
    run.sees("text Saved").answers(&["finish"], 0.6);
    let mut run = run.moves_to(Run::cold("Save it"));
    assert_eq!(run.outcome().ending.kind, OutcomeKind::Unverified);
}

#[test]
fn a_released_replica_gave_a_page_the_same_fingerprint() {
    // From that replica's history entry for this page.
    assert_eq!(
        crate::page::fixture::page("button Go").fingerprint,
        824_036_729_368_095_759
    );
}

#[test]
fn an_entry_that_cannot_be_read_is_refused_with_its_cause() {
    for (entry, breach) in [
        ("{}", Breach::ForeignEntry(1)),
        (r#"{"format": 3}"#, Breach::NewerEntry(1)),
    ] {
        let resume = Resume {
            history: vec![entry.into()],
            ..Resume::default()
        };
        assert_eq!(Run::cold("Go").attempt.resume(resume), Err(breach));
    }
}
