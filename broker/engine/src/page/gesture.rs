//! Actions that would swell every menu, and so are offered only where the aim or the page calls for
//! them.

use super::choice::{Choice, Needed};
use super::rank::{Relevance, best_first};
use super::{Page, presses};
use crate::aim::cues::asks_to_focus;
use crate::aim::gesture_words::{speaks_of, suggests};
use crate::aim::supplies::Supplies;
use crate::protocol::{Node, Role, Verb};
use crate::text::words::share_a_term;
use std::cell::LazyCell;
use std::collections::HashSet;

/// How many texts or controls a gesture is offered on because of words alone.
const MAX_AIMED: usize = 40;
const MAX_SURFACE_TEXT: usize = 200;

const POINTINGS: [(Verb, &str); 6] = [
    (Verb::Click, "Click"),
    (Verb::DoubleClick, "Double-click"),
    (Verb::RightClick, "Right-click"),
    (Verb::ControlClick, "Ctrl-click"),
    (Verb::ShiftClick, "Shift-click"),
    (Verb::Hover, "Hover over"),
];
const MOVES: [(Verb, &str); 3] = [
    (Verb::Back, "Go back in the browser"),
    (Verb::Forward, "Go forward in the browser"),
    (Verb::Reload, "Reload the page"),
];

/// The page itself says to use the gesture.
fn is_suggested(page: &Page, verb: Verb) -> bool {
    let says_so = |node: &Node| suggests(&node.name, verb) || suggests(&node.hint, verb);
    matches!(verb, Verb::DoubleClick | Verb::RightClick) && page.nodes.iter().any(says_so)
}

/// The `MAX_AIMED` of the items whose texts are nearest to the words.
fn aimed(items: &[usize], text: impl Fn(usize) -> String, words: &str) -> Vec<usize> {
    let scores = Relevance::new(words).score(items.iter().map(|&item| text(item)));
    let is_near = |&at: &usize| scores[at] > 0.0 || items.len() <= MAX_AIMED;
    best_first(&scores)
        .into_iter()
        .filter(is_near)
        .take(MAX_AIMED)
        .map(|at| items[at])
        .collect()
}

/// The plain texts that a gesture may be meant for. A listener further up gives no sign of itself.
pub(super) fn surfaces(page: &Page, aim: &str) -> HashSet<usize> {
    let mut gestures = POINTINGS
        .into_iter()
        .map(|(verb, _)| verb)
        .chain([Verb::Drag]);
    if !gestures.any(|verb| speaks_of(aim, verb) || is_suggested(page, verb)) {
        return HashSet::new();
    }
    let is_plain = |&at: &usize| {
        let node = &page.nodes[at];
        node.is_prose()
            && !node.is_control()
            && !node.restless
            && node.name.len() <= MAX_SURFACE_TEXT
    };
    let name = |at: usize| page.nodes[at].name.as_str();
    let texts: Vec<usize> = (1..page.nodes.len()).filter(is_plain).collect();
    let nearest = aimed(&texts, |at| name(at).into(), &page.spell_out(aim));
    // A text's twins come with it, or it could not be told from them.
    let names: HashSet<&str> = nearest.into_iter().map(name).collect();
    texts
        .into_iter()
        .filter(|&at| names.contains(name(at)))
        .collect()
}

/// `controls` are the usable ones.
pub(super) fn menu(
    page: &Page,
    controls: &[usize],
    supplies: &Supplies,
    needed: Needed,
) -> Vec<Choice> {
    let mut menu = pointings(page, controls, supplies, needed);
    if needed.has_verb(Verb::Click) {
        menu.extend(focusing_clicks(page, controls, supplies.part));
    }
    if needed.has_verb(Verb::Append) {
        menu.extend(appends(page, controls, supplies));
    }
    if needed.has_verb(Verb::Press) || needed.has_verb(Verb::Shortcut) {
        menu.extend(presses::menu(page, controls, supplies.part));
    }
    for (verb, lead) in MOVES {
        if needed.has_verb(verb) && speaks_of(supplies.part, verb) {
            menu.push(Choice::plain(verb, lead));
        }
    }
    menu
}

fn pointings(page: &Page, controls: &[usize], supplies: &Supplies, needed: Needed) -> Vec<Choice> {
    let is_picked = |node: &Node| node.selected && (node.multiselectable || node.role == Role::Row);
    let has_selection = page.nodes.iter().any(is_picked);
    let invites = |node: &Node, verb| match verb {
        Verb::DoubleClick => {
            // A grid opens a cell's editor on a double click.
            let is_cell = node.role == Role::GridCell && node.clickable;
            node.double_clickable || (is_cell && !supplies.values.is_empty())
        }
        Verb::RightClick => node.right_clickable,
        Verb::ControlClick | Verb::ShiftClick => {
            has_selection && node.multiselectable && node.clickable && !node.is_field()
        }
        _ => false,
    };
    let is_pointable = |&at: &usize| {
        let node = page.node_of(at);
        let listens = node.clickable || node.double_clickable || node.right_clickable;
        listens || node.draggable || page.controls[at].is_surface
    };
    let pointable: Vec<usize> = controls.iter().copied().filter(is_pointable).collect();
    let describe = |at: usize| page.controls[at].describe();
    let nearest = LazyCell::new(|| aimed(&pointable, describe, &page.spell_out(supplies.part)));

    let mut menu = Vec::new();
    for (verb, lead) in POINTINGS
        .into_iter()
        .filter(|&(verb, _)| needed.has_verb(verb))
    {
        let is_asked = speaks_of(supplies.part, verb);
        let is_suggested = is_suggested(page, verb);
        for &at in &pointable {
            let node = page.node_of(at);
            let is_item = !matches!(node.role, Role::Button | Role::Link | Role::Checkbox);
            let is_meant = (is_asked || (is_suggested && is_item)) && nearest.contains(&at);
            let is_offered_already = match verb {
                Verb::Click => !page.controls[at].is_surface,
                Verb::Hover => node.hoverable,
                _ => false,
            };
            if (is_meant || invites(node, verb)) && !is_offered_already {
                menu.push(Choice::on(page, at, verb, lead));
            }
        }
    }
    menu
}

/// Once it is clicked, a field may open a picker, an editor show its tools, and a thing that can be
/// dragged be selected.
fn focusing_clicks(page: &Page, controls: &[usize], part: &str) -> Vec<Choice> {
    let is_asked = asks_to_focus(part);
    let wants_click = |&at: &usize| {
        let node = page.node_of(at);
        let takes_focus = (node.editable || node.draggable) && node.role != Role::Slider;
        let opens = node.popup.is_some() || (node.is_rich_editor() && !node.focused);
        let is_named = || is_asked && share_a_term(&page.controls[at].name, part);
        takes_focus && !node.clickable && (opens || is_named())
    };
    controls
        .iter()
        .copied()
        .filter(wants_click)
        .map(|at| Choice::on(page, at, Verb::Click, "Click"))
        .collect()
}

fn appends(page: &Page, controls: &[usize], supplies: &Supplies) -> Vec<Choice> {
    let is_asked = speaks_of(supplies.part, Verb::Append);
    let append = |&at: &usize| {
        let node = page.node_of(at);
        let has_text = node.editable && node.input_type.is_free_text() && !node.value.is_empty();
        if !has_text || !(is_asked || node.input_type.is_multiline()) {
            return None;
        }
        let values = supplies.typeable(page.is_foreign(page.controls[at].node));
        (!values.is_empty()).then(|| Choice {
            values,
            ..Choice::on(page, at, Verb::Append, "Append to")
        })
    };
    controls.iter().filter_map(append).collect()
}
