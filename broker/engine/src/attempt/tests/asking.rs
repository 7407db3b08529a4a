//! What a model is asked, and what is made of its answers.

use super::world::{JEV, Run, aim};
use crate::attempt::{Chooser, Event};
use crate::decider::{Failure, FailureKind};
use crate::protocol::{Argument, Names, OutcomeKind, Start};

fn offered(run: &Run, id: &str) -> Vec<String> {
    let question = run.question(id);
    let descriptions = question["criteria"].as_object().unwrap().values();
    descriptions
        .map(|text| text.as_str().unwrap().into())
        .collect()
}

fn failure(kind: FailureKind) -> Event {
    Event::Answered(Err(Failure {
        kind,
        reason: "it failed".into(),
    }))
}

#[test]
fn questions_point_at_the_history_and_the_page_and_show_the_parts_to_come() {
    let parts = ["Starting on the dashboard", "Do one", "Do two"]
        .map(String::from)
        .into();
    let mut run = Run::new(
        &Start {
            parts,
            ..Start::default()
        },
        None,
        JEV,
    );
    run.sees("button One\nbutton Two");
    for id in ["next", "part_2"] {
        let question = run.question(id);
        let instructions = question["instructions"].as_str().unwrap();
        assert!(instructions.starts_with(
            "Task: Do one\nSetting: Starting on the dashboard\nLeft for later: Do two\n"
        ));
        assert!(instructions.contains("`history`") && instructions.contains("`page`"));
    }

    let mut asked = format!("{:?}", run.questions());
    asked += &format!(
        "{:?}",
        run.picks("\"One\"").sees("text a\nbutton Two").questions()
    );
    asked += &format!("{:?}", run.is_done().questions());
    asked += &format!("{:?}", run.picks("\"Two\"").sees("text ab").questions());
    assert_eq!(run.is_done().outcome().ending.kind, OutcomeKind::Completed);
    assert!(!asked.contains("Task: Starting"));
}

#[test]
fn a_field_for_which_the_model_has_no_value_leaves_the_menu() {
    let names = Names {
        secrets: vec!["password".into()],
        ..Names::default()
    };
    let mut run = Run::new(
        &Start {
            names,
            ..aim("Enter {password}")
        },
        None,
        JEV,
    );
    run.sees("textbox Email\ntextbox Password");
    assert_eq!(
        offered(&run, "value_email"),
        ["{password}", "None of these"]
    );

    run.picks("Fill");
    assert_eq!(offered(&run, "next")[0], "Fill textbox \"Password\"");
    run.answers(&["Fill", "password"], 0.0);
    assert_eq!(
        run.decision().action.argument,
        Some(Argument::Name("password".into()))
    );
}

#[test]
fn a_long_menu_is_narrowed_in_heats_and_no_question_passes_the_limit() {
    let buttons: String = (0..40)
        .map(|number| format!("button Choice{number}\n"))
        .collect();
    let mut run = Run::new(&aim("Go"), None, Chooser::jev(8));
    run.sees(&buttons);
    assert!(
        run.questions()
            .questions
            .iter()
            .all(|(id, _)| offered(&run, id).len() <= 8)
    );

    run.picks("Choice37");
    assert_eq!(offered(&run, "next")[0], "Click button \"Choice37\"");
    assert_eq!(
        run.picks("Choice37").decision().description,
        "Click button \"Choice37\""
    );
}

#[test]
fn a_request_that_is_too_large_is_halved_four_times_and_then_fails() {
    let lines: String = (0..3000)
        .map(|number| format!("text Line {number}\n"))
        .collect();
    let mut run = Run::cold("Go");
    let mut size = run.sees(&lines).questions().state.len();
    for _ in 0..4 {
        let smaller = run
            .gets(failure(FailureKind::TooLarge))
            .questions()
            .state
            .len();
        assert!(smaller < size * 2 / 3);
        size = smaller;
    }
    assert!(run.picks("wait").sees(&lines).questions().state.len() < size * 3 / 2);
    let outcome = run.gets(failure(FailureKind::TooLarge)).outcome();
    assert_eq!(outcome.ending.kind, OutcomeKind::ModelError);
}

#[test]
fn a_failed_call_ends_the_attempt_by_its_cause_unless_the_time_is_up() {
    for (kind, is_late, outcome) in [
        (FailureKind::OverBudget, false, OutcomeKind::OverBudget),
        (FailureKind::Unavailable, false, OutcomeKind::Unavailable),
        (FailureKind::Model, true, OutcomeKind::Timeout),
    ] {
        let mut run = Run::cold("Go");
        run.sees("button Go");
        if is_late {
            run.now = run.attempt.time_limit();
        }
        assert_eq!(run.gets(failure(kind)).outcome().ending.kind, outcome);
    }
}
