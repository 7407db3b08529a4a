//! A route is followed for free as far as the page bears it out, and no further.

use super::world::{JEV, Run, aim, saving};
use crate::protocol::{ActionStatus, Observation, OutcomeKind, RouteMode, Start};
use crate::route::Departure;
use std::time::Duration;

const CLICK_SAVE: &str = "Click button \"Save\"";

fn after_click() -> Run {
    let mut run = Run::warm("Save it", &saving());
    run.sees("button Save").replays(CLICK_SAVE);
    run
}

#[test]
fn the_same_page_is_replayed_once_it_has_settled_and_teaches_nothing() {
    let mut run = after_click();
    assert!(!run.decision().is_brisk);
    run.sees("button Save\ntext Saved").replays("Finish");
    let outcome = run.outcome();
    assert_eq!(outcome.ending.kind, OutcomeKind::Completed);
    assert!(outcome.learned.is_none() && outcome.healed.is_empty());
}

#[test]
fn a_step_that_only_fills_a_field_is_not_waited_on() {
    let text = "Say \"hi\"";
    let filled = "textbox Note = hi\nbutton Send";
    let mut run = Run::cold(text);
    run.sees("textbox Note\nbutton Send")
        .answers(&["Fill", "hi"], 0.0);
    run.sees(filled).picks("Send");
    let route = run.sees("text Sent").passes().learned.unwrap();

    let mut run = Run::warm(text, &route);
    assert!(run.sees("textbox Note\nbutton Send").decision().is_brisk);
    assert!(!run.sees(filled).decision().is_brisk);
}

const MENU: [&str; 3] = [
    "button More",
    "button More\nbutton Details",
    "button More\nbutton Details\ntext Made in Turin",
];

fn sees_early<'a>(run: &'a mut Run, outline: &str) -> &'a mut Run {
    run.sees_page(Observation {
        is_early: true,
        ..run.observation(outline)
    })
}

/// A warm run of two clicks, of which the second leads to `url`.
fn two_clicks(url: &str) -> Run {
    two_clicks_on(MENU, url)
}

fn two_clicks_on(pages: [&str; 3], url: &str) -> Run {
    let mut run = Run::cold("Show the details");
    run.sees(pages[0]).picks("More");
    run.sees(pages[1]).picks("Details");
    let mut last = run.observation(pages[2]);
    last.url += url;
    let route = run.sees_page(last).passes().learned.unwrap();
    Run::warm("Show the details", &route)
}

#[test]
fn a_step_is_not_waited_on_once_all_that_it_does_is_there() {
    let mut run = two_clicks("");
    assert!(run.attempt.may_start_early());
    assert!(sees_early(&mut run, MENU[0]).decision().is_brisk);
    assert_eq!(run.sees(MENU[1]).decision().number, 2);
    assert!(!run.decision().is_brisk);
}

#[test]
fn a_hurried_page_that_differs_is_judged_only_once_it_has_held_still() {
    let mut run = two_clicks("");
    let early = sees_early(&mut run, "button More\ntext Loading");
    assert_eq!(early.looks_again(), Some(Duration::ZERO));
    run.sees(MENU[0]).replays("Click button \"More\"");

    let mut cold = Run::cold("Show the details");
    assert!(!cold.attempt.may_start_early());
    assert_eq!(
        sees_early(&mut cold, MENU[0]).looks_again(),
        Some(Duration::ZERO)
    );
    assert!(cold.sees(MENU[0]).is_asking());

    let mut run = two_clicks("");
    run.sees(MENU[0])
        .sees(&format!("{}\ntext Loading", MENU[1]));
    assert_eq!(run.looks_again(), Some(Duration::ZERO));
    assert!(!run.decision().is_brisk);
}

#[test]
fn a_page_holds_still_before_a_step_that_leaves_it() {
    assert!(!two_clicks("/details").sees(MENU[0]).decision().is_brisk);

    let with_link = MENU.map(|page| page.replace("button Details", "link Details"));
    let mut run = two_clicks_on(with_link.each_ref().map(String::as_str), "");
    assert!(!run.sees(&with_link[0]).decision().is_brisk);
}

#[test]
fn a_late_effect_is_waited_for() {
    let mut run = after_click();
    assert_eq!(
        run.sees("button Save").looks_again(),
        Some(Duration::from_secs(5))
    );
    run.now += Duration::from_secs(2);
    assert_eq!(
        run.sees("button Save").looks_again(),
        Some(Duration::from_secs(3))
    );
    run.sees("button Save\ntext Saved").replays("Finish");
}

#[test]
fn an_effect_that_never_comes_is_a_departure_and_the_model_is_asked() {
    let mut run = after_click();
    let outcome = run.waits_on("button Save").picks("stop").outcome();
    assert_eq!(run.now, Duration::from_secs(5));
    assert_eq!(outcome.missing, ["Saved"]);
    let [Departure::Unmet { expected, .. }] = &outcome.healed[..] else {
        panic!("{outcome:?}")
    };
    assert_eq!(expected, &["the page changes", "\"Saved\" shows"]);
}

#[test]
fn an_error_beside_the_effect_is_put_to_the_model_without_waiting() {
    let mut run = after_click();
    let outcome = run
        .waits_on("text Saved\ntext Upload failed")
        .picks("stop")
        .outcome();
    assert_eq!(run.now, Duration::ZERO);
    assert!(matches!(outcome.healed[..], [Departure::Differs { .. }]));
}

#[test]
fn an_action_that_fails_is_not_tried_again_by_the_route() {
    let mut run = after_click();
    run.report.status = ActionStatus::Failed;
    let outcome = run.sees("button Save").picks("stop").outcome();
    assert!(matches!(outcome.healed[..], [Departure::Failed(_)]));
}

#[test]
fn a_renamed_control_costs_one_question_and_is_learned() {
    let mut run = Run::warm("Save it", &saving());
    run.waits_on("button Store").picks("Store");
    run.sees("button Store\ntext Saved").replays("Finish");
    let outcome = run.outcome();
    assert_eq!(
        outcome.healed[0].to_string(),
        "button \"Save\" is now button \"Store\""
    );

    let mut run = Run::warm("Save it", &outcome.learned.unwrap());
    run.sees("button Store").replays("Click button \"Store\"");
}

#[test]
fn a_renaming_leaves_out_the_place_that_has_not_changed() {
    let page = |name| format!("row\n  text Ada\n  button {name}");
    let mut run = Run::cold("Drop Ada");
    run.sees(&page("Remove")).picks("Remove");
    let route = run
        .sees("text Dropped")
        .is_done()
        .outcome()
        .learned
        .unwrap();

    let mut run = Run::warm("Drop Ada", &route);
    run.waits_on(&page("Delete")).picks("Delete");
    let healed = run.sees("text Dropped").outcome().healed;
    assert_eq!(
        healed[0].to_string(),
        "button \"Remove\" is now button \"Delete\""
    );
}

#[test]
fn after_an_extra_step_the_route_is_rejoined() {
    let mut run = Run::warm("Save it", &saving());
    run.waits_on("button Accept cookies").picks("cookies");
    run.sees("button Save").replays(CLICK_SAVE);
    let outcome = run.sees("button Save\ntext Saved").outcome();
    assert_eq!(
        outcome.healed,
        [Departure::Extra("Click button \"Accept cookies\"".into())]
    );
    assert_eq!(outcome.learned.unwrap().count_actions(), 2);
}

#[test]
fn a_strict_attempt_fails_where_another_would_heal() {
    let start = Start {
        routes: RouteMode::Strict,
        ..aim("Save it")
    };
    let outcome = Run::new(&start, Some(&saving()), JEV)
        .waits_on("button Save\nbutton Save")
        .outcome();
    assert_eq!(outcome.ending.kind, OutcomeKind::RouteChanged);
    assert!(
        outcome
            .ending
            .reason
            .ends_with("2 controls fit button \"Save\"")
    );
}

fn sees_titled<'a>(run: &'a mut Run, title: &str) -> &'a mut Run {
    let page = Observation {
        title: title.into(),
        ..run.observation("heading Orders")
    };
    run.sees_page(page)
}

#[test]
fn a_check_of_the_title_is_replayed_and_not_borne_out_by_a_heading_that_says_the_same() {
    let start = Start {
        verify: true,
        ..aim("Expect the title \"Orders\"")
    };
    let mut run = Run::new(&start, None, JEV);
    let outcome = sees_titled(&mut run, "Orders").verifies(true).outcome();
    let route = outcome.learned.unwrap();

    let mut run = Run::new(&start, Some(&route), JEV);
    sees_titled(&mut run, "Orders").replays("Finish");
    assert_eq!(
        run.verifies(true).outcome().ending.kind,
        OutcomeKind::Completed
    );

    let mut run = Run::new(&start, Some(&route), JEV);
    let patience = sees_titled(&mut run, "Not found").looks_again();
    run.now += patience.unwrap();
    let outcome = sees_titled(&mut run, "Not found").picks("stop").outcome();
    assert_eq!(outcome.ending.kind, OutcomeKind::Stopped);
}
