mod effects;
mod expecting;
mod naming;
mod play;
mod refusing;

use super::*;
use crate::aim::Aim;
use crate::page::fixture::page;
use crate::progress::Limits;
use crate::protocol::{ActionReport, Names, Start};

/// What the decider does on a page that never changes, without its waits, and how it ends.
fn run(aim: &str, inputs: &[&str], outline: &str) -> Vec<String> {
    let names = Names {
        inputs: inputs.iter().map(|name| name.to_string()).collect(),
        ..Names::default()
    };
    let start = Start {
        aim: aim.into(),
        names,
        ..Start::default()
    };
    let mut progress = Progress::new(Aim::new(&start).unwrap(), Limits::default());
    let page = page(outline);
    let last = loop {
        match decide(&mut progress, &page).next {
            Move::Act(choice) => {
                progress.take(&page, &choice).unwrap();
                progress
                    .observe(
                        &crate::page::fixture::diff(&page, &page, &ActionReport::default()),
                        &ActionReport::default(),
                    )
                    .unwrap();
            }
            Move::Close(Closing::Finish { .. }) => break "finish".to_owned(),
            Move::Close(Closing::Stop { reason }) => break reason,
        }
    };
    let actions = progress
        .steps
        .into_iter()
        .filter(|step| step.verb != Verb::Wait);
    actions.map(|step| step.sentence).chain([last]).collect()
}

#[test]
fn explicit_instructions_are_followed_in_order() {
    let aim = "Open General, type {name} into Name and \"a, b\" into the Bio field, \
        choose Dark in Roast, then click Save Changes";
    let outline = "link General\ntextbox Name\ntextbox Bio\nselect Roast = Dark\n  option Dark\nbutton Save Changes";
    let expected = [
        r#"Click link "General""#,
        r#"Fill textbox "Name" with {name}"#,
        r#"Fill textbox "Bio" with "a, b""#,
        r#"Select option "Dark" in combobox "Roast""#,
        r#"Click button "Save Changes""#,
        "finish",
    ];
    assert_eq!(run(aim, &["name"], outline), expected);
}

#[test]
fn a_form_is_filled_by_matching_input_names_to_labels() {
    let steps = run(
        "Fill in the form",
        &["firstName", "email"],
        "textbox Email address\ntextbox First name\ntextbox Last name",
    );
    assert_eq!(
        steps,
        [
            r#"Fill textbox "First name" with {firstName}"#,
            r#"Fill textbox "Email address" with {email}"#,
            "finish"
        ]
    );
    assert!(
        run(
            "Fill in the form",
            &["name"],
            "textbox First name\ntextbox Last name"
        )[0]
        .starts_with("2 controls fit")
    );
}

#[test]
fn twins_stop_it_unless_the_instruction_says_which() {
    let outline = "row\n  text Ada\n  button Remove\nrow\n  text Bob\n  button Remove";
    let reason = &run("Click Remove", &[], outline)[0];
    assert!(
        reason.contains(r#"in row "Bob""#) && reason.contains("model key"),
        "{reason}"
    );
    assert_eq!(
        run("Click Remove for Bob", &[], outline),
        [r#"Click button "Remove" in row "Bob""#, "finish"]
    );
}

#[test]
fn a_name_that_only_nearly_fits_is_named_and_not_clicked() {
    let reason = &run("Click Save", &[], "button Save draft")[0];
    assert!(
        reason.starts_with("no usable control") && reason.contains("Save draft"),
        "{reason}"
    );
}

#[test]
fn a_name_fits_without_its_aside_unless_another_control_has_just_that_name() {
    let typed = |outline| run("Type \"1\" into Card Number", &[], outline).remove(0);
    assert_eq!(
        typed("textbox Card Number (8 digits only)"),
        r#"Fill textbox "Card Number (8 digits only)" with "1""#
    );
    assert_eq!(
        typed("textbox Card Number (old)\ntextbox Card Number"),
        r#"Fill textbox "Card Number" with "1""#
    );
    assert!(
        typed("textbox Card Number (old)\ntextbox Card Number (new)").starts_with("2 controls fit")
    );
}

#[test]
fn an_input_is_not_the_control_that_has_its_name() {
    assert!(
        run("Click {product}", &["product"], "button Product")[0].starts_with("no usable control")
    );
}

#[test]
fn a_button_that_has_the_name_of_a_key_is_clicked() {
    assert_eq!(
        run("Press Home", &[], "link Home"),
        [r#"Click link "Home""#, "finish"]
    );
}

#[test]
fn an_expectation_holds_only_for_text_that_the_page_shows() {
    assert_eq!(
        run("Expect \"Saved\"", &[], "text Saved just now"),
        ["finish"]
    );
    for (aim, outline) in [
        ("Expect \"Saved\"", "text UnSaved changes"),
        ("Expect \"Saved\"", "textbox Note = Saved"),
        ("Expect \"Saved\" to be gone", "text Saved"),
        ("Check that it is saved", "text Saved"),
    ] {
        assert_ne!(run(aim, &[], outline), ["finish"], "{aim} on {outline}");
    }
}
