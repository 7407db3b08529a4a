//! The actions on offer for one page.

use super::choice::{Choice, Needed};
use super::{Page, drag, gesture};
use crate::aim::cues::{asks_to_clear, particulars};
use crate::aim::supplies::Supplies;
use crate::protocol::{Argument, Dialog, DialogKind, InputType, Role, Spot, Toggle, Verb};
use crate::text::masks::mask;
use crate::text::quote;
use crate::text::words::{contains_phrase, numbers};
use std::cell::LazyCell;
use std::collections::HashSet;

/// On a page with more fields than this, Enter is offered only in the one that has the focus.
const FEW_FIELDS: usize = 3;

/// Every action that the page allows, in document order. `wait`, `finish` and `stop` are the
/// decider's to add.
pub fn menu(page: &Page, supplies: &Supplies, needed: Needed) -> Vec<Choice> {
    if let Some(dialog) = &page.dialog {
        return dialog_menu(dialog, supplies);
    }
    let is_usable = |&at: &usize| page.node_of(at).is_usable();
    let controls: Vec<usize> = (0..page.controls.len()).filter(is_usable).collect();
    let fields = page.nodes.iter().filter(|node| node.editable).count();
    let seek = LazyCell::new(|| sought(page, supplies.part));
    let mut menu = Vec::new();
    let is_needed = |&&at: &&usize| needed.control.is_none_or(|control| control == at);
    for &at in controls.iter().filter(is_needed) {
        menu.extend(control_menu(page, at, supplies, fields));
        if page.node_of(at).scrolls() {
            menu.extend(scrolls(page, at, &seek));
        }
    }
    if needed.has_verb(Verb::Drag) {
        menu.extend(drag::menu(page, &controls, supplies.part));
    }

    let is_known =
        |choice: &Choice| !choice.verb.is_optional() || supplies.verbs.contains(&choice.verb);
    let gestures = gesture::menu(page, &controls, supplies, needed);
    menu.extend(gestures.into_iter().filter(is_known));
    for name in &supplies.names.urls {
        let open = Choice::new(Verb::Open, "Open URL", mask(name));
        menu.push(open.with(Argument::Name(name.clone())));
    }
    for name in &supplies.names.actions {
        let run = Choice::new(Verb::Run, "Run action", quote(name));
        menu.push(run.with(Argument::Name(name.clone())));
    }
    menu.extend(tab_menu(page));
    menu.push(Choice::plain(Verb::Press, "Press Escape").with_text("Escape"));
    menu
}

fn tab_menu(page: &Page) -> Vec<Choice> {
    let mut menu = Vec::new();
    for (index, tab) in (0..).zip(&page.tabs) {
        if !tab.current {
            let which = format!("{} {}", index + 1, quote(&tab.title));
            let switch = Choice::new(Verb::SwitchTab, "Switch to browser tab", which);
            menu.push(switch.with(Argument::Tab(index)));
        } else if index > 0 {
            menu.push(Choice::plain(Verb::CloseTab, "Close this browser tab"));
        }
    }
    menu
}

fn uploads(supplies: &Supplies, place: &str) -> Vec<Choice> {
    let upload = |name: &String| {
        let choice = Choice::new(Verb::Upload, "Upload", format!("{} to {place}", mask(name)));
        choice.with(Argument::Name(name.clone()))
    };
    supplies.names.files.iter().map(upload).collect()
}

/// Accepting or dismissing a native dialog.
pub fn dialog_choice(verb: Verb, kind: &DialogKind, message: &str) -> Choice {
    let lead = if verb == Verb::Accept {
        "Accept"
    } else {
        "Dismiss"
    };
    Choice::new(
        verb,
        lead,
        format!("{} dialog {}", kind.name(), quote(message)),
    )
}

fn dialog_menu(dialog: &Dialog, supplies: &Supplies) -> Vec<Choice> {
    let answer = |verb| dialog_choice(verb, &dialog.kind, &dialog.message);
    let mut menu = match dialog.kind {
        DialogKind::File => uploads(supplies, "the file chooser"),
        DialogKind::Prompt => vec![Choice {
            values: supplies.typeable(dialog.foreign),
            ..answer(Verb::Accept)
        }],
        _ => vec![answer(Verb::Accept)],
    };
    if dialog.kind != DialogKind::Alert {
        menu.push(answer(Verb::Dismiss));
    }
    menu
}

fn control_menu(page: &Page, at: usize, supplies: &Supplies, fields: usize) -> Vec<Choice> {
    let node = page.node_of(at);
    let mut menu = match node.input_type {
        InputType::File => uploads(supplies, &page.controls[at].describe()),
        InputType::Select => selections(page, at),
        _ => Vec::new(),
    };
    if node.clickable {
        menu.push(click(page, at));
    }
    if node.editable && node.role == Role::Slider {
        menu.extend(slides(page, at, supplies));
    } else if node.editable {
        menu.extend(edits(page, at, supplies, fields));
    }
    if node.hoverable {
        menu.push(Choice::on(page, at, Verb::Hover, "Hover over"));
    }
    for choice in &mut menu {
        choice.control = Some(at);
    }
    menu
}

fn selections(page: &Page, at: usize) -> Vec<Choice> {
    let select = &page.controls[at];
    let place = select.describe();
    let mut seen = HashSet::new();
    let mut menu = Vec::new();
    for node in page.subtree(select.node).skip(1) {
        let option = &page.nodes[node];
        let mut name = quote(&option.name);
        let group = page.parents[node];
        if group != select.node {
            name += &format!(" ({})", quote(&page.nodes[group].name));
        }
        if option.role == Role::Option && option.is_usable() && seen.insert(name.clone()) {
            let spot = Spot {
                node,
                scope: node,
                anchors: Vec::new(),
            };
            let choice = Choice::new(Verb::Select, "Select option", format!("{name} in {place}"));
            menu.push(Choice {
                destination: Some(spot),
                ..choice
            });
        }
    }
    menu
}

fn click(page: &Page, at: usize) -> Choice {
    use Role::{Checkbox, MenuItemCheckbox, Radio, Switch};
    let node = page.node_of(at);
    match node.role {
        Checkbox | Switch | MenuItemCheckbox if node.checked == Toggle::On => {
            Choice::toggle(page, at, Verb::Uncheck)
        }
        Checkbox | Switch | MenuItemCheckbox | Radio => Choice::toggle(page, at, Verb::Check),
        _ => Choice::on(page, at, Verb::Click, "Click"),
    }
}

fn fill(page: &Page, at: usize, values: Vec<Argument>) -> Option<Choice> {
    (!values.is_empty()).then(|| Choice {
        values,
        ..Choice::on(page, at, Verb::Fill, "Fill")
    })
}

fn slides(page: &Page, at: usize, supplies: &Supplies) -> Vec<Choice> {
    let slider = &page.controls[at];
    let mut numbers: Vec<&str> = numbers(supplies.part).take(4).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let set = |number| {
        let choice = Choice::new(
            Verb::Fill,
            "Set",
            format!("{} to {number}", slider.describe()),
        );
        choice.with_text(number)
    };
    let mut menu: Vec<Choice> = numbers.into_iter().map(set).collect();
    menu.push(Choice::on(page, at, Verb::Press, "Increase").with_text("ArrowRight"));
    menu.push(Choice::on(page, at, Verb::Press, "Decrease").with_text("ArrowLeft"));
    let mut inputs = supplies.typeable(page.is_foreign(slider.node));
    inputs.retain(|value| matches!(value, Argument::Name(_)));
    menu.extend(fill(page, at, inputs));
    menu
}

fn edits(page: &Page, at: usize, supplies: &Supplies, fields: usize) -> Vec<Choice> {
    let node = page.node_of(at);
    let values = supplies.typeable(page.is_foreign(page.controls[at].node));
    let mut menu = Vec::from_iter(fill(page, at, values));
    if node.value.is_empty() {
        return menu;
    }
    if node.focused || fields <= FEW_FIELDS {
        menu.push(Choice::on(page, at, Verb::Press, "Press Enter in").with_text("Enter"));
    }
    if asks_to_clear(supplies.part) {
        menu.push(Choice::on(page, at, Verb::Fill, "Clear").with_text(""));
    }
    menu
}

fn scrolls(page: &Page, at: usize, seek: &[String]) -> Vec<Choice> {
    let node = page.node_of(at);
    let scroll = |verb, lead| Choice {
        seek: seek.to_vec(),
        ..Choice::on(page, at, verb, lead)
    };
    let mut menu = Vec::new();
    if node.more_below {
        menu.push(scroll(Verb::ScrollDown, "Scroll down"));
    }
    // All of an ordinary page is in the tree, so going back up is of use only in a search.
    let is_whole_page = page.controls[at].node == 0;
    if node.more_above && (!is_whole_page || !seek.is_empty()) {
        menu.push(scroll(Verb::ScrollUp, "Scroll up"));
    }
    menu
}

/// What the part names and the page does not show.
fn sought(page: &Page, part: &str) -> Vec<String> {
    let shows = |term: &str| {
        page.nodes
            .iter()
            .any(|node| contains_phrase(&node.name, term))
    };
    particulars(part)
        .take(8)
        .filter(|term| !shows(term) && !shows(&page.spell_out(term)))
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::fixture::{options, page};
    use crate::protocol::Names;

    #[test]
    fn each_field_has_one_fill_and_each_select_option_is_a_complete_action() {
        let page =
            page("textbox Email\nselect Roast\n  option Light\n  option Dark\ncheckbox Gift");
        let expected = [
            r#"Fill textbox "Email""#,
            r#"Select option "Light" in combobox "Roast""#,
            r#"Select option "Dark" in combobox "Roast""#,
            r#"Check checkbox "Gift""#,
            "Press Escape",
        ];
        assert_eq!(options(&page), expected);
    }

    #[test]
    fn a_secret_is_not_offered_in_a_foreign_frame_even_inside_quoted_text() {
        let page = page("textbox Here\niframe\n  textbox There");
        let values = vec![
            Argument::Name("pin".into()),
            Argument::text("my {pin}"),
            Argument::Name("city".into()),
        ];
        let names = Names {
            secrets: vec!["pin".into()],
            ..Names::default()
        };
        let menu = menu(
            &page,
            &Supplies {
                part: "",
                values,
                names: &names,
                verbs: &[],
            },
            Needed::default(),
        );
        assert_eq!(menu[0].values.len(), 3);
        assert_eq!(menu[1].values, [Argument::Name("city".into())]);
    }
}
