use super::Target;
use crate::page::fixture::page;

/// What the control described as `wanted` on the first page is taken for on the second.
fn found(aim: &str, wanted: &str, recorded: &str, now: &str) -> Vec<String> {
    let recorded = page(recorded);
    let now = page(now);
    let control = recorded
        .controls
        .iter()
        .find(|control| control.describe().contains(wanted));
    let fitting = Target::of(&recorded, control.unwrap(), aim).find(&now, aim);
    fitting
        .into_iter()
        .map(|at| now.controls[at].describe())
        .collect()
}

fn rows(rows: &[&str]) -> String {
    let row = |cells: &&str| {
        format!(
            "row\n  text {}\n  button Cancel\n",
            cells.replace('|', "\n  text ")
        )
    };
    rows.iter().map(row).collect()
}

#[test]
fn a_row_is_found_by_what_the_aim_means_whatever_its_id_and_place() {
    let (then, now) = (
        rows(&["#1001|Tea", "#1002|Jam"]),
        rows(&["#2007|Jam", "#2008|Tea", "#2009|Oil"]),
    );
    assert_eq!(
        found("Cancel the jam", "Jam", &then, &now),
        [r##"button "Cancel" in row "#2007 | Jam""##]
    );
}

#[test]
fn a_twin_is_never_taken_for_the_row_that_has_gone() {
    assert!(
        found(
            "Cancel the jam",
            "Jam",
            &rows(&["Tea", "Jam"]),
            &rows(&["Tea"])
        )
        .is_empty()
    );
    assert!(
        found(
            "Cancel the oldest",
            "1001",
            &rows(&["Order 1001", "Order 1002"]),
            &rows(&["Order 1002"])
        )
        .is_empty()
    );
    let card = |name, button| format!("generic\n  text {name}\n  {button}\n");
    let (then, now) = (
        card("Basic", "button Buy") + &card("Plus", "button Buy"),
        card("Basic", "button Buy") + &card("Plus", "text Sold out"),
    );
    assert!(found("Upgrade", "Plus", &then, &now).is_empty());
}

#[test]
fn a_button_survives_new_content_but_not_a_move_to_another_section_or_into_a_dialog() {
    let then = "heading Settings\ngeneric\n  heading Drafts\n  text Old ones\n  button Delete";
    let promoted = "heading Settings\ntext Sale!\ngeneric\n  heading Drafts\n  heading Tip\n  text Hello\n  generic\n    button Delete";
    assert_eq!(found("Tidy up", "Delete", then, promoted).len(), 1);
    assert!(
        found(
            "Tidy up",
            "Delete",
            then,
            "heading Settings\ngeneric\n  heading Account\n  button Delete"
        )
        .is_empty()
    );
    assert!(
        found(
            "Tidy up",
            "Delete",
            "button Delete",
            "dialog\n  button Delete"
        )
        .is_empty()
    );
}

#[test]
fn a_new_twin_makes_the_step_ambiguous_and_another_price_is_another_button() {
    assert_eq!(
        found("Save", "Save", "button Save", "button Save\nbutton Save").len(),
        2
    );
    assert!(found("Pay", "Pay", "button Pay $1200", "button Pay $1300").is_empty());
}
