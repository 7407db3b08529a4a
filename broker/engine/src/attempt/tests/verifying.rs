//! A part's own `verify` decides it, whoever chose its actions.

use super::world::{JEV, Run, aim};
use crate::attempt::Chooser;
use crate::protocol::{OutcomeKind, Start, Verification};
use crate::route::Route;

const SAVED: &str = "text Saved\nbutton Pay";

fn start() -> Start {
    Start {
        parts: vec!["Click Save".into(), "Click Pay".into()],
        verified_parts: vec![0, 1],
        ..aim("")
    }
}

#[track_caller]
fn verifies(run: &mut Run, part: usize, passed: bool, outline: &str) {
    assert_eq!(run.decision().action.verify_part, Some(part));
    let mut page = run.observation(outline);
    page.part_verification = Some(Verification {
        passed,
        ..Verification::default()
    });
    run.sees_page(page);
}

fn saving(route: Option<&Route>, chooser: Chooser) -> Run {
    let mut run = Run::new(&start(), route, chooser);
    run.sees("button Save\nbutton Pay")
        .says(&[("Click Save", "Save", 0.1)])
        .sees(SAVED);
    run
}

fn paying(mut run: Run) -> Option<Route> {
    verifies(&mut run, 0, true, SAVED);
    run.says(&[("Click Pay", "Pay", 0.1)])
        .sees("text Paid")
        .says(&[("Click Pay", "finish", 0.03)]);
    verifies(&mut run, 1, true, "text Paid");
    run.passes().learned
}

#[test]
fn each_verify_runs_before_the_next_part_acts() {
    let route = paying(saving(None, JEV)).unwrap();
    for (route, chooser) in [(None, JEV), (None, Chooser::Literal), (Some(&route), JEV)] {
        assert_eq!(paying(saving(route, chooser)).is_some(), route.is_none());

        let mut run = saving(route, chooser);
        verifies(&mut run, 0, false, SAVED);
        let outcome = run.outcome();
        assert_eq!(
            (outcome.ending.kind, outcome.history.len()),
            (OutcomeKind::Unverified, 1)
        );
    }
}

#[test]
fn another_replica_waits_for_the_same_verify() {
    let run = saving(None, JEV).moves_to(Run::new(&start(), None, JEV));
    assert!(paying(run).is_some());
}

#[test]
fn a_route_that_rested_on_a_parts_verify_is_not_found_without_it() {
    let id = |start: &Start| {
        let opening = crate::attempt::Opening::new(start, Default::default()).unwrap();
        opening.route_id("project", "main")
    };
    assert_ne!(
        id(&start()),
        id(&Start {
            verified_parts: Vec::new(),
            ..start()
        })
    );
}
