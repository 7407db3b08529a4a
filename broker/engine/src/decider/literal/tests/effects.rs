use super::play::{fails, passes};

#[test]
fn a_box_that_will_not_change_stops_the_aim() {
    let form = "checkbox Terms\nbutton Send";
    let actions = fails("Check Terms, then click Send", &[form], "still not checked");
    assert_eq!(actions, [r#"Check checkbox "Terms""#]);
    fails("Uncheck Gift", &["checkbox Gift [on]"], "still checked");
    fails("Choose Express", &["radio Express"], "still not checked");
    fails(
        "Check Terms",
        &[form, "checkbox Terms [disabled]"],
        "still not",
    );
    let row = "row\n  text Ada\n  checkbox Admin";
    let refused = format!("{row}\n  text Refusé");
    fails("Check Admin for Ada", &[row, &refused], "still not checked");
}

#[test]
fn a_box_may_change_late_or_leave_the_page() {
    let off = "checkbox Terms";
    assert_eq!(
        passes("Check Terms", &[off, off, "checkbox Terms [on]"]).len(),
        1
    );
    assert!(passes("Uncheck Terms", &[off]).is_empty());
    passes("Click Terms", &[off]);
    let [milk, eggs] =
        ["Milk", "Eggs"].map(|task| format!("row\n  text {task}\n  checkbox Done\n"));
    passes("Check Done for Milk", &[&(milk + &eggs), &eggs]);
    let questions = ["group First\n  radio Yes", "group Second\n  radio Yes"];
    assert_eq!(passes("Choose Yes", &questions).len(), 1);
}

#[test]
fn a_box_may_wait_for_an_answer_that_the_next_part_gives() {
    let asking = "checkbox Public [covered]\ndialog\n  text Sure?\n  button OK";
    let pages = ["checkbox Public", asking, "checkbox Public [on]"];
    passes("Check Public, then click OK", &pages);
    fails(
        "Check Public, then expect \"Sure?\"",
        &pages[..2],
        "still not",
    );
}

#[test]
fn a_partly_checked_box_is_not_unchecked_yet() {
    let pages = ["checkbox All [mixed]", "checkbox All [on]", "checkbox All"];
    assert_eq!(passes("Uncheck All", &pages).len(), 2);
    fails("Uncheck All", &pages[..1], "stays partly checked");
}

#[test]
fn a_choice_has_to_be_kept() {
    let select = "select Roast = Light\n  option Light [selected]\n  option Dark";
    fails(
        "Choose Dark in Roast",
        &[select],
        "another option is selected",
    );
    passes(
        "Choose Dark in Roast",
        &[select, &format!("{select}\ntext Dark")],
    );

    let open = "button Size [opens]\noption Large [clickable]";
    let pages = ["button Size [opens]", open, "button Large"];
    assert_eq!(passes("Choose Large in Size", &pages).len(), 2);
    fails("Choose Large in Size", &pages[..2], "did not change");
}

#[test]
fn clearing_and_dragging_have_to_do_something() {
    let pages = ["textbox Phone = 123", "textbox Phone = (___)"];
    passes("Clear Phone", &pages);
    fails("Clear Phone", &pages[..1], "still has its value");

    let [card, column] = ["generic Card [draggable]", "generic Done [droppable]"];
    let pages = [format!("{card}\n{column}"), format!("{column}\n  {card}")];
    passes("Drag Card onto Done", &[&pages[0], &pages[1]]);
    fails("Drag Card onto Done", &[&pages[0]], "did not change");
}
