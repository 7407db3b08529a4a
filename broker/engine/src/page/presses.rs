//! The keys on offer: those that the aim names, and those that the page's state calls for.

use super::Page;
use super::choice::Choice;
use crate::aim::cues::{asks_for_key_in_field, asks_to_leave_field};
use crate::protocol::{Node, Role, Verb};
use crate::text::keys::Keys;
use crate::text::words::{contains_phrase, share_a_term};

/// On a page with more fields than this, a key is offered only in one that is named.
const FEW_FIELDS: usize = 3;

/// `controls` are the usable ones.
pub(super) fn menu(page: &Page, controls: &[usize], part: &str) -> Vec<Choice> {
    let named = Keys::named_in(&without_names(page, controls, part));
    let names = |key: &str| named.iter().any(|keys| keys.pressed == key);
    let fields: Vec<usize> = controls
        .iter()
        .copied()
        .filter(|&at| page.node_of(at).editable)
        .collect();
    let focused = fields.iter().copied().find(|&at| page.node_of(at).focused);
    let mut menu = Vec::new();

    if let Some(at) = focused {
        let node = page.node_of(at);
        let awaits_blur = node.watches_blur && !node.value.is_empty();
        if awaits_blur || names("Tab") || asks_to_leave_field(part) {
            menu.push(Choice::on(page, at, Verb::Shortcut, "Press Tab in").with_text("Tab"));
        }
    }
    for &at in controls {
        let node = page.node_of(at);
        let is_meant = || names("Enter") && share_a_term(&page.controls[at].describe(), part);
        if node.role == Role::GridCell && (node.focused || is_meant()) {
            menu.push(Choice::on(page, at, Verb::Press, "Press Enter on").with_text("Enter"));
        }
    }
    // An editor's commands apply to what is selected.
    for &at in &fields {
        let node = page.node_of(at);
        if node.is_rich_editor() && !node.value.is_empty() {
            let select = Choice::on(page, at, Verb::Shortcut, "Select all text in");
            menu.push(select.with_text(Keys::SELECT_ALL));
        }
    }
    for keys in &named {
        let has_own_option = matches!(keys.pressed.as_str(), "Enter" | "Tab");
        if let Some(at) = focused.filter(|_| !has_own_option && asks_for_key_in_field(part)) {
            let words = format!("{} in {}", keys.spelled, page.controls[at].describe());
            let press = Choice::new(Verb::Shortcut, "Press", words);
            menu.push(press.at(at).with_text(&keys.pressed));
        }
        if !is_offered_already(page, keys, focused) {
            menu.extend(presses(page, keys, &fields, focused, part));
        }
    }
    menu
}

/// "Press Return to shop" names no key on a page that has such a button.
fn without_names(page: &Page, controls: &[usize], part: &str) -> String {
    let starts_with_key = |name: &&str| {
        let first = name.split_once(' ').and_then(|(word, _)| Keys::parse(word));
        first.is_some_and(|keys| !keys.is_chord())
    };
    let buttons = controls.iter().filter(|&&at| page.node_of(at).clickable);
    let names = buttons.map(|&at| page.controls[at].name.as_str());
    names
        .filter(starts_with_key)
        .fold(part.to_owned(), |rest, name| rest.replace(name, "it"))
}

fn is_offered_already(page: &Page, keys: &Keys, focused: Option<usize>) -> bool {
    match keys.pressed.as_str() {
        "Escape" => true,
        "Tab" => focused.is_some(),
        "Enter" => {
            let is_focused_cell = |node: &Node| node.focused && node.role == Role::GridCell;
            let has_text = focused.is_some_and(|at| !page.node_of(at).value.is_empty());
            has_text || page.nodes.iter().any(is_focused_cell)
        }
        _ => false,
    }
}

/// The keys wherever the focus is, and in each other field that they may be meant for.
fn presses(
    page: &Page,
    keys: &Keys,
    fields: &[usize],
    focused: Option<usize>,
    part: &str,
) -> Vec<Choice> {
    let Keys { spelled, pressed } = keys;
    if pressed == "Enter" {
        return vec![Choice::new(Verb::Press, "Press", spelled).with_text(pressed)];
    }
    let mut menu = vec![Choice::new(Verb::Shortcut, "Press", spelled).with_text(pressed)];
    let part = part.to_lowercase();
    for &at in fields.iter().filter(|&&at| Some(at) != focused) {
        let field = &page.controls[at];
        if fields.len() <= FEW_FIELDS || contains_phrase(&part, &field.name.to_lowercase()) {
            let words = format!("{spelled} in {}", field.describe());
            let press = Choice::new(Verb::Shortcut, "Press", words);
            menu.push(press.at(at).with_text(pressed));
        }
    }
    menu
}

#[cfg(test)]
mod tests {
    use crate::page::fixture::page;

    #[test]
    fn the_name_of_a_button_is_no_key() {
        let offered =
            |outline| super::menu(&page(outline), &[0], "Press Delete for everyone").len();
        assert_eq!(offered("button Delete for everyone"), 0);
        assert_eq!(offered("button Save"), 1);
    }
}
