use super::*;
use crate::page::fixture::observation;
use proptest::prelude::*;

/// The outline's line that ends in `*` is the target, and the one that ends in `>` the destination.
/// A line that ends in `~` is behind a dialog, and one that ends in `^` has the focus.
fn scene(outline: &str, verb: Verb, argument: &str) -> (Observation, Scripted) {
    let marks = ['*', '>', '~', '^'];
    let bare = outline.lines().map(|line| line.trim_end_matches(marks));
    let mut seen = observation(&bare.collect::<Vec<_>>().join("\n"));
    for (line, node) in outline.lines().zip(&mut seen.nodes[1..]) {
        node.off_menu = line.contains('~');
        node.focused = line.contains('^');
    }
    let marked = |mark| outline.lines().position(|line| line.ends_with(mark));
    let scripted = Scripted {
        verb,
        target: marked('*').map(|at| at + 1),
        destination: marked('>').map(|at| at + 1),
        argument: argument.into(),
        inputs: vec!["v".into()],
        locator: LocatorTraits::default(),
    };
    (seen, scripted)
}

fn words((seen, scripted): &(Observation, Scripted)) -> Result<String, Obstacle> {
    phrase(seen, scripted).unwrap().map(|phrase| phrase.part)
}

fn click(outline: &str) -> (Observation, Scripted) {
    scene(outline, Verb::Click, "")
}

#[test]
fn each_gesture_has_its_form() {
    use Verb::*;
    for (outline, verb, argument, part) in [
        ("button Save*", Click, "", r#"Click the "Save" button"#),
        ("text Ada*", Click, "", r#"Click the "Ada" text"#),
        (
            "text Ada*",
            DoubleClick,
            "",
            r#"Double-click the "Ada" text"#,
        ),
        ("link Ada*", RightClick, "", r#"Right-click the "Ada" link"#),
        (
            "link Ada*",
            ControlClick,
            "",
            r#"Ctrl-click the "Ada" link"#,
        ),
        ("link Shop*", Hover, "", r#"Hover over the "Shop" link"#),
        ("checkbox Gift*", Click, "", r#"Click "Gift""#),
        ("checkbox If not, ask*", Check, "", r#"Check "If not, ask""#),
        ("text City:\ntextbox*", Fill, "v", r#"Type {v} into "City""#),
        ("textbox*", Fill, "v", "Type {v} into the unnamed field"),
        ("textbox City = x*", Fill, "", r#"Clear "City""#),
        (
            "textbox City = x^*",
            Press,
            "Enter",
            r#"Press Enter in "City""#,
        ),
        (
            "textbox City^*",
            Press,
            "Escape",
            r#"Press the Escape key in "City""#,
        ),
        ("textbox City", Press, "Control+k", "Press Control+k"),
        (
            "select Roast*\n  option Dark>",
            Select,
            "",
            r#"Choose "Dark" in "Roast""#,
        ),
        (
            "text A1*\ntext B2>",
            Drag,
            "",
            r#"Drag the "A1" text onto the "B2" text"#,
        ),
        ("link Open {v}*", Click, "", r#"Click the "Open {v}" link"#),
        (
            "button Say \"hi\"*",
            Click,
            "",
            "Click the “Say \"hi\"” button",
        ),
    ] {
        let found = words(&scene(outline, verb, argument));
        assert_eq!(found.as_deref(), Ok(part), "{outline}");
    }
}

#[test]
fn the_words_fit_no_other_control_when_theirs_is_gone() {
    for (outline, part) in [
        (
            "button Save*\nbutton Save (draft)",
            r#"Click exactly the "Save" button"#,
        ),
        (
            "row\n  text Bob\n  button Remove*\nrow\n  text Bob Smith\n  button Remove",
            r#"Click exactly the "Remove" button for "Bob""#,
        ),
        (
            "button Delete~\ndialog Sure?\n  button Delete*",
            r#"Click the "Delete" button for "Sure?""#,
        ),
    ] {
        assert_eq!(words(&click(outline)).as_deref(), Ok(part), "{outline}");
    }
}

#[test]
fn the_words_ask_what_the_locator_asks() {
    let asking = |outline, term: &str, is_exact| {
        let mut scene = click(outline);
        scene.1.locator.terms = vec![term.into()];
        scene.1.locator.is_exact = is_exact;
        words(&scene).unwrap()
    };
    let only_row = "row\n  text Bob Smith\n  button Remove*";
    assert_eq!(
        asking(only_row, "Bob", false),
        r#"Click the "Remove" button for "Bob""#
    );
    assert_eq!(
        asking(only_row, "Bob", true),
        r#"Click exactly the "Remove" button for "Bob Smith""#
    );
    assert_eq!(
        asking("link Inbox (3)*", "Inbox", false),
        r#"Click the "Inbox" link"#
    );
}

#[test]
fn exact_words_do_not_follow_a_control_that_is_renamed() {
    let (renamed, scripted) = click("button Save (draft)*");
    let acts = |part| scripted.first_action(part, &renamed).is_some();
    assert!(acts(r#"Click the "Save" button"#));
    assert!(!acts(r#"Click exactly the "Save" button"#));
}

#[test]
fn a_control_without_a_name_goes_by_its_mark() {
    let mut scene = click("button*\nbutton");
    scene.0.nodes[1].hint = r#"icon "trash""#.into();
    assert_eq!(words(&scene).unwrap(), r#"Click the button marked "trash""#);
}

#[test]
fn a_position_is_used_only_where_the_script_used_one() {
    let mut scene = click("button Add\nbutton Add*");
    assert_eq!(words(&scene), Err(Obstacle::Ambiguous));
    scene.1.locator.is_positional = true;
    assert_eq!(
        words(&scene).unwrap(),
        r#"Click the "Add" button for "2 of 2""#
    );
}

#[test]
fn what_cannot_be_said_has_its_reason() {
    for (outline, verb, argument, obstacle) in [
        ("group Extras*", Verb::Click, "", Obstacle::Unseen),
        ("link {hidden}*", Verb::Click, "", Obstacle::Ambiguous),
        ("checkbox Gift*", Verb::Uncheck, "", Obstacle::NotOffered),
        ("textbox City", Verb::Press, "Meta+k", Obstacle::Gesture),
        ("textbox City", Verb::Press, "NumpadAdd", Obstacle::Gesture),
    ] {
        assert_eq!(
            words(&scene(outline, verb, argument)),
            Err(obstacle),
            "{outline}"
        );
    }
}

#[test]
fn a_value_is_named_after_its_field() {
    for (outline, name) in [
        ("textbox Your first name (optional)*", "firstName"),
        ("textbox E-mail*", "email"),
        ("textbox 123*", "text"),
    ] {
        let (seen, scripted) = scene(outline, Verb::Fill, "v");
        assert_eq!(phrase(&seen, &scripted).unwrap().unwrap().value_name, name);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..crate::seeded() })]
    #[test]
    fn any_name_and_any_index_give_words_or_an_obstacle(
        name in "(a|é| |\"|”|\\{|\\}| in |\\.){0,6}",
        target in 0usize..4,
        destination in prop::option::of(0usize..4),
        verb in prop::sample::select(&[Verb::Click, Verb::Select, Verb::Drag, Verb::Fill][..]),
    ) {
        let (mut seen, mut scripted) = scene("button\nlink Home", verb, "v");
        seen.nodes[1].name = name;
        (scripted.target, scripted.destination) = (Some(target), destination);
        let found = words(&(seen, scripted));
        prop_assert!(found.is_err() || target == 1 || target == 2, "{:?}", found);
    }
}
