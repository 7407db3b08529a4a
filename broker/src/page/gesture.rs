//! Actions that would swell every menu, and so are offered only where the aim or the page calls for them.

use super::control::{is_control, is_prose};
use super::menu::typeable;
use super::{Argument, Choice, Keys, Page, Relevance, Supplies, best_first};
use crate::words::{contains_phrase, terms};
use decision_broker_proto::v1::{Node, Verb};
use lazy_regex::regex_is_match;
use std::collections::HashSet;

/// How many texts or controls a gesture is offered on because of words alone, the nearest to those words first.
const MAX_AIMED: usize = 40;
const MAX_SURFACE_TEXT: usize = 200;
/// On a page with more fields than this, a key is offered only in the one that has the focus or is named.
const FEW_FIELDS: usize = 3;

/// Whether the words speak of the verb.
pub fn speaks_of(words: &str, verb: Verb) -> bool {
    match verb {
        Verb::DoubleClick => regex_is_match!(r"(?i)\b(double|dbl)[ -]?(click|tap)", words),
        Verb::RightClick => regex_is_match!(r"(?i)\b(right|secondary)[ -]?click|\bcontext ?menu|\bright mouse", words),
        Verb::ControlClick => regex_is_match!(
            r"(?i)\b(ctrl|control|cmd|command|meta)[ +-]*click|\b(hold\w*|with) (down )?(the )?(ctrl|control|cmd|command)\b([^+-]|$)",
            words
        ),
        Verb::ShiftClick => {
            regex_is_match!(r"(?i)\bshift[ +-]*click|\b(hold\w*|with) (down )?(the )?shift\b([^+-]|$)", words)
        }
        Verb::Hover => regex_is_match!(r"(?i)\bhover|\bmouse over|\btooltip|\bpoint at", words),
        Verb::Drag => regex_is_match!(r"(?i)\bdrag", words),
        Verb::Append => regex_is_match!(r"(?i)\bappend|\badd\b.*\bto\b|\b(at|to) the end\b|\bexisting\b", words),
        Verb::Back => regex_is_match!(
            r"(?i)\b(go|going|goes|navigate|step|come) back\b|\bback button|\bbrowser('s)? back|\bprevious page|^back\b",
            words
        ),
        Verb::Forward => {
            regex_is_match!(r"(?i)\b(go|going|navigate|step) forward\b|\bforward button|^forward\b", words)
        }
        Verb::Reload => regex_is_match!(r"(?i)\b(reload|refresh)", words),
        _ => false,
    }
}

fn speaks_of_leaving(words: &str) -> bool {
    regex_is_match!(
        r"(?i)\bblur|\btab (out|away|to|off)\b|\b(leave|leaving|out of) the (\w+ )*(field|box|input)|\bclick (away|outside|elsewhere)|\bfocus\b",
        words
    )
}

/// The page itself says to use the gesture, as in "Double-click to edit".
fn is_suggested(page: &Page, verb: Verb) -> bool {
    let may_say = |text: &&str| text.contains("lick");
    let texts = page.nodes.iter().flat_map(|node| [node.name.as_str(), node.hint.as_str()]);
    texts.filter(may_say).any(|text| speaks_of(text, verb))
}

/// The `MAX_AIMED` of the items whose texts are nearest to the words.
fn aimed<T: Copy>(items: &[T], text: impl Fn(T) -> String, words: &str) -> Vec<T> {
    let scores = Relevance::new(words).score(items.iter().map(|&item| text(item)));
    let is_near = |&at: &usize| scores[at] > 0.0 || items.len() <= MAX_AIMED;
    best_first(&scores).into_iter().filter(is_near).take(MAX_AIMED).map(|at| items[at]).collect()
}

/// The plain texts that a gesture may be meant for. A listener further up the page gives no sign of itself.
pub(super) fn surfaces(page: &Page, aim: &str) -> HashSet<usize> {
    let gestures = [Verb::DoubleClick, Verb::RightClick, Verb::ControlClick, Verb::ShiftClick, Verb::Hover, Verb::Drag];
    let is_called_for = gestures.into_iter().any(|verb| speaks_of(aim, verb))
        || [Verb::DoubleClick, Verb::RightClick].into_iter().any(|verb| is_suggested(page, verb));
    if !is_called_for {
        return HashSet::new();
    }
    let is_plain = |&at: &usize| {
        let node = &page.nodes[at];
        is_prose(node) && !is_control(node) && !node.restless && node.name.len() <= MAX_SURFACE_TEXT
    };
    let texts: Vec<usize> = (1..page.nodes.len()).filter(is_plain).collect();
    let nearest = aimed(&texts, |at| page.nodes[at].name.clone(), &page.spell_out(aim));
    // A text's twins come with it, or it could not be told from them.
    let names: HashSet<&str> = nearest.into_iter().map(|at| page.nodes[at].name.as_str()).collect();
    texts.into_iter().filter(|&at| names.contains(page.nodes[at].name.as_str())).collect()
}

/// `controls` are the usable ones.
pub(super) fn menu(page: &Page, controls: &[usize], supplies: &Supplies) -> Vec<Choice> {
    let mut menu = clicks(page, controls, supplies);
    menu.extend(focusing_clicks(page, controls, supplies.part));
    menu.extend(appends(page, controls, supplies));
    menu.extend(keys(page, controls, supplies.part));
    let moves = [
        (Verb::Back, "Go back in the browser"),
        (Verb::Forward, "Go forward in the browser"),
        (Verb::Reload, "Reload the page"),
    ];
    let called_for = moves.into_iter().filter(|(verb, _)| speaks_of(supplies.part, *verb));
    menu.extend(called_for.map(|(verb, words)| Choice::new(verb, words)));
    menu
}

fn clicks(page: &Page, controls: &[usize], supplies: &Supplies) -> Vec<Choice> {
    let node_of = |at: usize| &page.nodes[page.controls[at].node];
    let has_selection = page.nodes.iter().any(|node| node.multiselectable && node.selected)
        || page.nodes.iter().any(|node| node.role == "row" && node.selected);
    let is_pointable = |&at: &usize| {
        let node = node_of(at);
        page.controls[at].is_surface
            || node.clickable
            || node.draggable
            || node.double_clickable
            || node.right_clickable
    };
    let pointable: Vec<usize> = controls.iter().copied().filter(is_pointable).collect();
    let nearest = std::cell::LazyCell::new(|| {
        aimed(&pointable, |at| page.controls[at].describe(), &page.spell_out(supplies.part))
    });

    let mut menu = Vec::new();
    for (verb, words) in [
        (Verb::DoubleClick, "Double-click"),
        (Verb::RightClick, "Right-click"),
        (Verb::ControlClick, "Ctrl-click"),
        (Verb::ShiftClick, "Shift-click"),
        (Verb::Hover, "Hover over"),
    ] {
        let invites = |node: &Node| match verb {
            // A grid opens a cell's editor on a double click.
            Verb::DoubleClick => {
                node.double_clickable || (node.role == "gridcell" && node.clickable && !supplies.values.is_empty())
            }
            Verb::RightClick => node.right_clickable,
            Verb::ControlClick | Verb::ShiftClick => {
                has_selection && node.multiselectable && node.clickable && !super::control::is_field(node)
            }
            _ => false,
        };
        let is_asked = speaks_of(supplies.part, verb);
        let is_suggested = matches!(verb, Verb::DoubleClick | Verb::RightClick) && is_suggested(page, verb);
        let is_meant = |at: usize| {
            let is_item = !matches!(node_of(at).role.as_str(), "button" | "link" | "checkbox");
            (is_asked || (is_suggested && is_item)) && nearest.contains(&at)
        };
        let is_offered_already = |at: usize| verb == Verb::Hover && node_of(at).hoverable;
        let targets =
            pointable.iter().copied().filter(|&at| (invites(node_of(at)) || is_meant(at)) && !is_offered_already(at));
        menu.extend(targets.map(|at| Choice::on(page, at, verb, words)));
    }
    menu
}

/// Once it is clicked, a field may open a picker, an editor show its tools, and a thing that can be dragged be selected.
fn focusing_clicks(page: &Page, controls: &[usize], part: &str) -> Vec<Choice> {
    let is_asked = regex_is_match!(r"(?i)\b(click|open|focus|pick|choose|select)\b", part);
    let wants_click = |&at: &usize| {
        let (control, node) = (&page.controls[at], &page.nodes[page.controls[at].node]);
        let is_named = || terms(&control.name).any(|word| terms(part).any(|said| said == word));
        let is_editor = node.input_type == "contenteditable" && node.role == "textbox" && !node.focused;
        (node.editable || node.draggable)
            && !node.clickable
            && node.role != "slider"
            && (is_editor || !node.popup.is_empty() || (is_asked && is_named()))
    };
    controls.iter().copied().filter(wants_click).map(|at| Choice::on(page, at, Verb::Click, "Click")).collect()
}

fn appends(page: &Page, controls: &[usize], supplies: &Supplies) -> Vec<Choice> {
    let is_asked = speaks_of(supplies.part, Verb::Append);
    let append = |&at: &usize| {
        let node = &page.nodes[page.controls[at].node];
        let is_long = matches!(node.input_type.as_str(), "textarea" | "contenteditable");
        let is_text = is_long || matches!(node.input_type.as_str(), "text" | "search" | "url" | "email" | "tel");
        if !node.editable || node.value.is_empty() || !is_text || !(is_asked || is_long) {
            return None;
        }
        let values = typeable(supplies, page.is_foreign(page.controls[at].node));
        (!values.is_empty()).then(|| Choice { values, ..Choice::on(page, at, Verb::Append, "Append to") })
    };
    controls.iter().filter_map(append).collect()
}

fn keys(page: &Page, controls: &[usize], part: &str) -> Vec<Choice> {
    let node_of = |at: usize| &page.nodes[page.controls[at].node];
    let text = |keys: &str| Argument::Text(keys.into());
    let named = Keys::named_in(part);
    let names = |key: &str| named.iter().any(|keys| keys.pressed == key);
    let fields: Vec<usize> = controls.iter().copied().filter(|&at| node_of(at).editable).collect();
    let focused = fields.iter().copied().find(|&at| node_of(at).focused);
    let mut menu = Vec::new();

    let must_leave = |&at: &usize| {
        names("Tab") || speaks_of_leaving(part) || (node_of(at).watches_blur && !node_of(at).value.is_empty())
    };
    menu.extend(
        focused.filter(must_leave).map(|at| Choice::on(page, at, Verb::Shortcut, "Press Tab in").with(text("Tab"))),
    );

    let is_near = |at: usize| terms(&page.controls[at].describe()).any(|word| terms(part).any(|said| said == word));
    let is_cell =
        |&at: &usize| node_of(at).role == "gridcell" && (node_of(at).focused || (names("Enter") && is_near(at)));
    let cells = controls.iter().copied().filter(is_cell);
    menu.extend(cells.map(|at| Choice::on(page, at, Verb::Press, "Press Enter on").with(text("Enter"))));

    // An editor's commands apply to what is selected.
    let is_rich = |&at: &usize| {
        node_of(at).input_type == "contenteditable" && node_of(at).role == "textbox" && !node_of(at).value.is_empty()
    };
    let editors = fields.iter().copied().filter(is_rich);
    menu.extend(
        editors.map(|at| Choice::on(page, at, Verb::Shortcut, "Select all text in").with(text("ControlOrMeta+a"))),
    );

    let is_named = |at: usize| contains_phrase(&part.to_lowercase(), &page.controls[at].name.to_lowercase());
    for Keys { spelled, pressed } in &named {
        let is_offered_already = match pressed.as_str() {
            "Escape" => true,
            "Tab" => focused.is_some(),
            "Enter" => {
                focused.is_some_and(|at| !node_of(at).value.is_empty())
                    || page.nodes.iter().any(|it| it.focused && it.role == "gridcell")
            }
            _ => false,
        };
        if is_offered_already {
            continue;
        }
        let verb = if pressed == "Enter" { Verb::Press } else { Verb::Shortcut };
        menu.push(Choice::new(verb, format!("Press {spelled}")).with(text(pressed)));
        let is_meant =
            |&at: &usize| verb == Verb::Shortcut && Some(at) != focused && (fields.len() <= FEW_FIELDS || is_named(at));
        let words = format!("Press {spelled} in");
        menu.extend(
            fields.iter().copied().filter(is_meant).map(|at| Choice::on(page, at, verb, &words).with(text(pressed))),
        );
    }
    menu
}
