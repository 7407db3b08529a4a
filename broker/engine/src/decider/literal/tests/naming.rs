use super::play::{fails, passes};

fn rows(names: &[&str]) -> String {
    let row = |name| format!("row\n  text {name}\n  button Remove\n");
    names.iter().map(row).collect()
}

#[test]
fn a_control_that_differs_in_a_symbol_is_left_alone() {
    for (aim, outline) in [
        ("Choose \"C++\"", "select Language\n  option C#\n  option C"),
        ("Choose C in Language", "select Language\n  option C++"),
        ("Click \"+1\"", "button -1"),
        ("Click \"Pay $5\"", "button Pay €5"),
        ("Check \"> 5\"", "checkbox < 5"),
        ("Type {name} into \"Min %\"", "textbox Min $"),
    ] {
        assert!(fails(aim, &[outline], "no usable control").is_empty());
    }
}

#[test]
fn a_symbol_tells_a_control_from_its_neighbours() {
    assert_eq!(
        passes("Click \"+1\"", &["button -1\nbutton +1\nbutton 1"]),
        [r#"Click button "+1""#]
    );
    let languages = "select Language\n  option C#\n  option C++ [selected]\n  option C";
    assert_eq!(
        passes("Choose \"C++\"", &[languages]),
        [r#"Select option "C++" in combobox "Language""#]
    );
}

#[test]
fn a_row_is_named_by_a_whole_address_or_number() {
    for (place, others) in [
        ("ann@acme.com", ["jo.ann@acme.com", "ann@acme.com.au"]),
        ("{name}", ["jo.{name}", "Bob"]),
        ("INV-10", ["INV-10-B", "INV-100"]),
        ("12", ["$12", "12.5"]),
        ("1.2", ["1.2.3", "0.1.2"]),
    ] {
        let aim = format!("Click Remove for \"{place}\"");
        assert!(fails(&aim, &[&rows(&others)], "no usable control").is_empty());
        assert_eq!(
            passes(&aim, &[&rows(&[others[0], place, others[1]])]),
            [format!(r#"Click button "Remove" in row "{place}""#)]
        );
    }
}

#[test]
fn a_twins_number_is_no_place() {
    let twins = ["button Add\nbutton Add"];
    fails("Click Add for 1", &twins, "no usable control");
    assert_eq!(
        passes("Click Add for \"2 of 2\"", &twins),
        [r#"Click button "Add" (2 of 2)"#]
    );
}

#[test]
fn a_hint_or_an_ornament_may_be_left_out_where_nothing_else_fits() {
    passes("Click Add item", &["button + Add item"]);
    passes(
        "Choose Large",
        &["select Size\n  option Large (+$2) [selected]"],
    );
    fails(
        "Click Zoom",
        &["button Zoom +\nbutton Zoom -"],
        "2 controls",
    );
    for (aim, outline) in [
        (
            "Click Delete",
            "button Delete [disabled]\nbutton Delete (all)",
        ),
        ("Click Zoom", "button Zoom + [disabled]\nbutton Zoom -"),
        (
            "Choose Large",
            "select Size\n  option Large [disabled]\n  option Large (tall)",
        ),
    ] {
        assert!(fails(aim, &[outline], "no usable control").is_empty());
    }
}

#[test]
fn an_option_that_has_a_hint_is_clicked_once() {
    assert_eq!(passes("Choose Large", &["button Large (2 left)"]).len(), 1);
}
