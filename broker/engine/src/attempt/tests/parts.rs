//! When a part that acts is over, with scores and habits like those that Jev was recorded to have.

use super::world::{JEV, Run, aim};
use crate::protocol::{OutcomeKind, Start, Toggle, Verb};

const SHOP: &str = "button Add to basket\nbutton Check out";

fn with_inputs(text: &str, inputs: &[&str]) -> Run {
    let mut start = Start {
        verify: true,
        ..aim(text)
    };
    start.names.inputs = inputs.iter().map(|name| name.to_string()).collect();
    Run::new(&start, None, JEV)
}

fn ids(run: &Run) -> Vec<&str> {
    run.questions()
        .questions
        .iter()
        .map(|(id, _)| id.as_str())
        .collect()
}

#[track_caller]
fn takes(run: &Run, description: &str, part: &str) {
    let decision = run.decision();
    let whereabouts = &decision.grounds.as_ref().unwrap().whereabouts;
    assert_eq!(
        (decision.description.as_str(), whereabouts.part.as_str()),
        (description, part)
    );
}

/// A goal's first action has filled the basket, and its first score was `first`.
fn shopping(first: f64) -> Run {
    let mut run = with_inputs("Get the lamp. Head for the till", &[]);
    run.sees(SHOP)
        .answers(&["Add to"], first)
        .sees(&format!("{SHOP}\ntext Basket (1)"));
    run
}

#[test]
fn a_goal_ends_in_one_call_whether_the_model_finishes_repeats_or_acts_ahead() {
    for first in [0.1, 0.8] {
        for (habit, score) in [
            ("finish", 0.2),
            ("Add to", 0.17),
            ("Add to", 0.75),
            ("Check out", 0.56),
        ] {
            let mut run = shopping(first);
            assert_eq!(ids(&run), ["next", "part_1", "next_part_2", "done"]);
            run.answers_once(&[("Get the lamp", habit, score), ("Head", "Check out", 0.1)]);
            takes(&run, "Click button \"Check out\"", "Head for the till");
        }
    }
}

#[test]
fn the_next_part_is_not_offered_what_ended_the_last() {
    assert!(
        !shopping(0.1)
            .question("next_part_2")
            .to_string()
            .contains("Add to basket")
    );
}

#[test]
fn a_risen_score_ends_no_part_by_itself() {
    let mut run = shopping(0.1);
    run.says(&[("Get the lamp", "Check out", 0.8), ("Head", "stop", 0.1)]);
    takes(&run, "Click button \"Check out\"", "Get the lamp");

    let mut run = Run::new(
        &Start {
            allow_errors: true,
            verify: true,
            ..aim("Get the lamp. Head for the till")
        },
        None,
        JEV,
    );
    run.sees(SHOP).answers(&["Add to"], 0.08).report.http_status = 500;
    run.sees("heading Internal Server Error\nbutton Check out");
    run.says(&[("Get the lamp", "finish", 0.46), ("Head", "Check out", 0.1)]);
    assert_eq!(run.outcome().ending.kind, OutcomeKind::Stopped);
}

#[test]
fn a_repeat_is_not_carried_out_even_where_the_part_is_not_over() {
    let mut run = shopping(0.03);
    run.says(&[("Get the lamp", "Add to", 0.03), ("Head", "stop", 0.03)]);
    assert_eq!(run.outcome().history.len(), 1);
}

#[test]
fn a_named_gesture_ends_its_part_with_no_question_about_it() {
    let mut run = with_inputs("Type {name} into Name, then click Save", &["name"]);
    run.sees("textbox Name\ntextbox Note\nbutton Save");
    assert_eq!(ids(&run), ["next", "part_1"]);
    run.answers(&["\"Name\""], 0.8);
    takes(
        &run,
        "Fill textbox \"Name\" with {name}",
        "Type {name} into Name",
    );
    run.sees("textbox Name = {name}\ntextbox Note\nbutton Save");
    assert!(
        run.question("next")["instructions"]
            .as_str()
            .unwrap()
            .starts_with("Task: click Save")
    );
}

#[test]
fn a_later_parts_gesture_is_not_made_before_this_ones() {
    let mut run = with_inputs("Check Terms, then click Pay", &[]);
    run.sees("checkbox Terms\nbutton Pay")
        .answers(&["Pay"], 0.8);
    assert!(!run.question("next").to_string().contains("\\\"Pay\\\""));
    let outcome = run.answers(&["finish"], 0.8).outcome();
    assert!(
        outcome
            .ending
            .reason
            .contains("`Check checkbox \"Terms\"` was not done")
    );
}

#[test]
fn a_step_on_the_way_to_a_gesture_is_not_that_gesture() {
    for (text, page, pick) in [
        ("Choose {product} in Product", "button Product", "Product"),
        (
            "Type {product} into the note and post it as news",
            "textbox",
            "Fill",
        ),
    ] {
        let mut run = with_inputs(text, &["product"]);
        run.sees(page).answers(&[pick, "product"], 0.1);
        assert!(run.attempt.progress.steps[0].named.is_none(), "{text}");
    }
}

#[test]
fn a_box_that_stays_unset_does_not_end_its_part() {
    for (state, part) in [(Toggle::On, "click Pay"), (Toggle::Off, "Check Terms")] {
        let mut run = with_inputs("Check Terms, then click Pay", &[]);
        run.sees("checkbox Terms\nbutton Pay").picks("Terms");
        let mut page = run.observation("checkbox Terms\nbutton Pay");
        page.nodes[1].checked = state;
        let question = run.sees_page(page).question("next");
        assert!(
            question["instructions"]
                .as_str()
                .unwrap()
                .starts_with(&format!("Task: {part}"))
        );
    }
}

#[test]
fn an_address_is_not_filled_in_after_one_field() {
    let task = "Fill in the address";
    for habit in ["finish", "\"Street\"", "Save", "\"City\""] {
        let mut run = with_inputs("Fill in the address, then click Save", &["street", "city"]);
        run.sees("textbox Street\ntextbox City\nbutton Save")
            .answers(&["\"Street\"", "street"], 0.1);
        run.sees("textbox Street = {street}\ntextbox City\nbutton Save")
            .answers(&[habit, "city"], 0.6);
        if run.is_asking() {
            run.answers(&["\"City\"", "city"], 0.6);
        }
        takes(&run, "Fill textbox \"City\" with {city}", task);
    }
}

#[test]
fn both_drafts_are_not_deleted_after_one() {
    let rows = |names: &[&str]| {
        let rows = names
            .iter()
            .map(|name| format!("row\n  text {name}\n  button Delete\n"));
        rows.collect::<String>() + "button Publish"
    };
    for (habit, score) in [("finish", 0.95), ("Publish", 0.6), ("Draft B", 0.95)] {
        let mut run = with_inputs("Delete both drafts, then click Publish", &[]);
        run.sees(&rows(&["Draft A", "Draft B", "Essay"]))
            .answers(&["Draft A"], 0.1);
        run.sees(&rows(&["Draft B", "Essay"]))
            .answers(&[habit], score);
        if run.is_asking() {
            run.answers(&["Draft B"], score);
        }
        assert!(run.decision().description.contains("Draft B"), "{habit}");
        run.sees(&rows(&["Essay"])).says(&[
            ("Delete both", "finish", 0.5),
            ("click Publish", "Publish", 0.1),
        ]);
        takes(&run, "Click button \"Publish\"", "click Publish");
    }
}

#[test]
fn a_gesture_is_repeated_as_often_as_the_aim_says_and_no_more() {
    let mut run = Run::cold("Click Add twice");
    for count in 0..3 {
        run.sees(&format!("button Add\ntext {count} rows"))
            .answers(&["Add"], 0.1 + 0.3 * f64::from(count));
    }
    let outcome = run.outcome();
    assert_eq!(
        (outcome.ending.kind, outcome.history.len()),
        (OutcomeKind::Completed, 2)
    );
}

#[test]
fn a_page_that_is_still_is_waited_on_once() {
    let mut run = shopping(0.1);
    let answers = [("Get the lamp", "wait", 0.67), ("Head", "Check out", 0.1)];
    assert_eq!(
        run.says(&answers).decision().description,
        "Wait for the page to change"
    );
    run.sees(&format!("{SHOP}\ntext Basket (1)")).says(&answers);
    takes(&run, "Click button \"Check out\"", "Head for the till");
}

#[test]
fn a_key_or_the_browsers_back_is_not_used_again_unasked() {
    for (text, pick) in [
        ("Return to the list, by going back", "Go back"),
        ("Open the palette with Control+K", "Control+K"),
    ] {
        let mut run = Run::new(
            &Start {
                verify: true,
                verbs: vec![Verb::Back, Verb::Shortcut],
                ..aim(text)
            },
            None,
            JEV,
        );
        run.sees("text Guide").answers(&[pick], 0.2);
        run.sees("text List").answers(&[pick], 0.17);
        assert_eq!(run.passes().history.len(), 1, "{text}");
    }
}

#[test]
fn a_stray_link_does_not_throw_away_what_a_finished_part_has_set() {
    let mut run = with_inputs("Mark the line. Store it", &[]);
    run.sees("checkbox Line\nlink Home\nbutton Save")
        .answers(&["Line"], 0.1);
    let mut page = run.observation("checkbox Line\nlink Home\nbutton Save");
    (page.nodes[1].checked, page.nodes[2].url) = (Toggle::On, "/".into());
    run.sees_page(page)
        .says(&[("Mark", "Home", 0.76), ("Store", "Save", 0.1)]);
    takes(&run, "Click button \"Save\"", "Store it");
}

#[test]
fn what_is_meant_to_be_refused_is_tried_once() {
    let mut run = with_inputs("Try to sign in", &[]);
    run.sees("button Sign in")
        .answers(&["Sign in"], 0.1)
        .report
        .http_status = 401;
    run.sees("button Sign in\ntext Nope")
        .answers(&["Sign in"], 0.49);
    assert_eq!(run.passes().history.len(), 1);
}

/// How an aim with no `verify` ends, after one click on Save.
fn ends(text: &str, after: &str, score: f64) -> OutcomeKind {
    let mut run = Run::cold(text);
    run.sees("button Save").answers(&["Save"], 0.1).sees(after);
    while run.is_asking() {
        run.answers(&["finish"], score);
    }
    run.outcome().ending.kind
}

#[test]
fn without_verify_gestures_complete_on_what_was_seen_and_a_goal_on_the_strict_gate() {
    use OutcomeKind::{Completed, Unverified};
    assert_eq!(ends("Click Save", "text Stored", 0.3), Completed);
    assert_eq!(ends("Keep my work", "text Stored", 0.8), Unverified);
    assert_eq!(ends("Keep my work", "text Stored", 0.86), Completed);
    assert_eq!(
        ends("Keep my work, then expect \"Stored\"", "text Stored", 0.3),
        Completed
    );
    assert_eq!(ends("Click Save", "button Save", 0.8), Unverified);
    assert_eq!(ends("Click Publish", "text Stored", 0.8), Unverified);
    assert_eq!(
        ends("Click Save", "alert\n  text Konto gesperrt", 0.8),
        Unverified
    );
    assert_eq!(
        ends("Click Save", "alert\n  text Profile saved", 0.3),
        Completed
    );
    assert_eq!(
        ends("Click Save", "text This cannot be undone", 0.3),
        Completed
    );
}

#[test]
fn after_an_error_only_a_check_completes_an_aim() {
    let error = "alert\n  text Name is required";
    assert_eq!(ends("Click Save", error, 0.99), OutcomeKind::Unverified);
    assert_eq!(
        ends("Click Save, then go back", error, 0.99),
        OutcomeKind::Stopped
    );
    assert_eq!(
        ends("Click Save, then expect \"Name is required\"", error, 0.3),
        OutcomeKind::Completed
    );

    let mut run = Run::cold("Click Save");
    run.sees("textbox Name\nbutton Save").picks("Save");
    let mut page = run.observation("textbox Name\nbutton Save");
    page.nodes[1].invalid = true;
    assert_eq!(
        run.sees_page(page).is_done().outcome().ending.kind,
        OutcomeKind::Unverified
    );
}

#[test]
fn another_replica_knows_the_first_score_and_the_gestures_made() {
    let mut run = Run::cold("Click Save");
    run.sees("button Save").answers(&["Save"], 0.1);
    let mut run = run.moves_to(Run::cold("Click Save"));
    assert_eq!(run.attempt.progress.first_score(), Some(0.1));
    run.sees("button Save\ntext Stored").answers(&["Save"], 0.3);
    assert_eq!(run.outcome().ending.kind, OutcomeKind::Completed);
}
