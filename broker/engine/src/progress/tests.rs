use super::*;
use crate::page::fixture::{diff, page};
use crate::protocol::{Names, Start};

struct Walk {
    progress: Progress,
    page: Page,
}

impl Walk {
    fn new(aim: &str, outline: &str) -> Self {
        let names = Names {
            inputs: vec!["a".into(), "b".into()],
            ..Names::default()
        };
        let start = Start {
            aim: aim.into(),
            names,
            ..Start::default()
        };
        Walk {
            progress: Progress::new(Aim::new(&start).unwrap(), Limits::default()),
            page: page(outline),
        }
    }

    fn offers(&self, words: &str) -> bool {
        self.progress
            .menu(&self.page)
            .iter()
            .any(|choice| choice.description.contains(words))
    }

    fn go(&mut self, words: &str, outline: &str, report: ActionReport) -> Result<(), Ending> {
        let menu = self.progress.full_menu(&self.page);
        let choice = menu
            .iter()
            .find(|choice| choice.description.contains(words))
            .unwrap();
        self.progress.take(&self.page, choice)?;
        let before = std::mem::replace(&mut self.page, page(outline));
        self.progress
            .observe(&diff(&before, &self.page, &report), &report)
    }
}

fn done() -> ActionReport {
    ActionReport::default()
}

fn submitted(http_status: u32) -> ActionReport {
    ActionReport {
        submitted: true,
        sent_form: true,
        http_status,
        ..done()
    }
}

#[test]
fn what_did_nothing_is_not_offered_again_until_the_next_part() {
    let mut walk = Walk::new("Go on. Go further", "button Dud");
    walk.go("Dud", "button Dud", done()).unwrap();
    assert!(!walk.offers("Dud"));
    assert_eq!(
        walk.progress.history(),
        [r#"Click button "Dud" -> the page did not change"#]
    );
    walk.progress.advance_to(1);
    assert!(walk.offers("Dud"));
}

#[test]
fn a_submit_that_succeeded_is_offered_again_only_for_other_values() {
    let mut walk = Walk::new("Invite {a} and {b}", "textbox Email = {a}\nbutton Invite");
    walk.go(
        "Invite",
        "text Sent\ntextbox Email\nbutton Invite",
        submitted(200),
    )
    .unwrap();
    assert!(!walk.offers("Invite"));
    walk.go(
        "Fill",
        "text Sent\ntextbox Email = {a}\nbutton Invite",
        done(),
    )
    .unwrap();
    assert!(!walk.offers("Invite"));
    walk.go(
        "Fill",
        "text Sent\ntextbox Email = {b}\nbutton Invite",
        done(),
    )
    .unwrap();
    assert!(walk.offers("Invite"));
}

#[test]
fn a_submit_is_offered_again_when_it_was_refused_or_the_aim_asks() {
    for (aim, status, offered) in [
        ("Order it", 200, false),
        ("Order it twice", 200, true),
        ("Order it", 409, true),
    ] {
        let mut walk = Walk::new(aim, "button Order");
        walk.go("Order", "text Answered\nbutton Order", submitted(status))
            .unwrap();
        assert_eq!(walk.offers("Order"), offered, "{aim}, {status}");
    }
}

#[test]
fn the_fourth_same_choice_on_the_same_page_is_a_stall() {
    let mut walk = Walk::new("Go", "button Dud");
    (0..3).for_each(|_| walk.go("Dud", "button Dud", done()).unwrap());
    assert_eq!(
        walk.go("Dud", "button Dud", done()).unwrap_err().kind,
        OutcomeKind::Stalled
    );
}

#[test]
fn two_laps_of_a_cycle_are_a_stall() {
    let mut walk = Walk::new("Go", "link There");
    for _ in 0..2 {
        walk.go("There", "link Here", done()).unwrap();
        walk.go("Here", "link There", done()).unwrap();
    }
    assert!(
        walk.go("There", "link Here", done())
            .unwrap_err()
            .reason
            .contains("cycle")
    );
}

#[test]
fn the_history_keeps_a_toast_that_has_gone() {
    let mut walk = Walk::new("Save", "button Save");
    walk.go(
        "Save",
        "button Save",
        ActionReport {
            flashed: vec!["Saved".into()],
            ..done()
        },
    )
    .unwrap();
    assert_eq!(
        walk.progress.history(),
        [r#"Click button "Save" -> showed briefly, now gone: Saved"#]
    );
}

proptest::proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn exactly_the_limit_of_steps_is_allowed(limit in 0u32..40) {
        let mut walk = Walk::new("Go", "button Next");
        walk.progress.limits.steps = limit;
        let mut pages = (0..).map(|count| format!("text Page {count}\nbutton Next"));
        let ending = pages.find_map(|outline| walk.go("Next", &outline, done()).err());
        proptest::prop_assert_eq!(ending.unwrap().kind, OutcomeKind::StepLimit);
        proptest::prop_assert_eq!(walk.progress.steps.len(), limit as usize);
    }
}
