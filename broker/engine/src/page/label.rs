//! What a control is called: its own name, or the text that a person would take for it.

use super::{Page, REACH};
use crate::protocol::{InputType, Node, Role, Toggle};
use crate::text::names::{said_once, says_little, without_marks};
use crate::text::{clip, quote};

pub(super) struct Label {
    pub name: String,
    /// The node outside the control that the name comes from.
    pub labelled_by: Option<usize>,
    /// Role, name and hints.
    pub text: String,
}

impl Label {
    pub fn of(page: &Page, index: usize) -> Label {
        if index == 0 {
            return Label {
                name: String::new(),
                labelled_by: None,
                text: "the page".into(),
            };
        }
        let node = &page.nodes[index];
        let own_name = if node.is_field() {
            said_once(&node.name)
        } else {
            &node.name
        };
        let beside = naming_text(page, index);
        let borrowed_name = beside.map_or("", |at| without_marks(&page.nodes[at].name));
        let names = [own_name, borrowed_name, &node.placeholder];
        let name = names
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or_default();

        let kind = match node.role {
            _ if node.input_type == InputType::File => "file input".into(),
            Role::Generic | Role::Text => "element".into(),
            _ => clip(node.role.name(), 30),
        };
        let mut text = match name {
            "" => kind.into_owned(),
            name => [&*kind, " ", &quote(name)].concat(),
        };
        let hints = hints(node, name, beside.is_some());
        if !hints.is_empty() {
            text += &format!(" ({})", hints.join(", "));
        }
        let labelled_by = beside.filter(|at| !page.subtree(index).contains(at));
        Label {
            name: name.into(),
            labelled_by,
            text,
        }
    }
}

fn hints(node: &Node, name: &str, is_borrowed: bool) -> Vec<String> {
    let mut hints = Vec::new();
    if is_borrowed && !node.placeholder.is_empty() {
        hints.push(format!("placeholder {}", quote(&node.placeholder)));
    }
    if node.input_type.is_picker() {
        hints.push(node.input_type.name().into());
    }
    if !says_little(name) {
        return hints;
    }
    if !node.test_id.is_empty() {
        hints.push(format!("test id {}", quote(&node.test_id)));
    }
    if !node.hint.is_empty() {
        hints.push(clip(&node.hint, 120).into_owned());
    }
    if let Some(popup) = &node.popup {
        hints.push(format!("opens {}", clip(popup.name(), 60)));
    }
    if !node.url.is_empty() {
        hints.push(format!("to {}", quote(&node.url)));
    }
    hints
}

/// The text in or beside a control that has no name of its own.
fn naming_text(page: &Page, index: usize) -> Option<usize> {
    let node = &page.nodes[index];
    if !node.name.is_empty() {
        None
    } else if node.is_field() || node.role == Role::Combobox {
        // A heading names a whole section, so a placeholder says more.
        let is_label =
            |&at: &usize| node.placeholder.is_empty() || page.nodes[at].role == Role::Text;
        column(page, index).or_else(|| neighbour(page, index).filter(is_label))
    } else if node.scrolls() {
        None
    } else {
        page.subtree(index)
            .take(REACH)
            .find(|&at| page.nodes[at].is_prose())
    }
}

/// The header of the table column that the node stands in.
fn column(page: &Page, node: usize) -> Option<usize> {
    let cell = page
        .ancestors(node)
        .find(|&at| page.nodes[at].role.is_cell())?;
    let row = page.parents[cell];
    let position = page.children(row).take(REACH).position(|at| at == cell)?;
    let first_row = page.children(page.parents[row]).next()?;
    let header = page.children(first_row).nth(position)?;
    if page.nodes[header].role != Role::ColumnHeader {
        return None;
    }
    // A header that sorts its column is a link or a button.
    let is_named = |&at: &usize| !page.nodes[at].name.is_empty() && !page.nodes[at].is_field();
    page.subtree(header).take(REACH).find(is_named)
}

/// A label that is not tied to its field, and that listens for the click itself.
fn is_caption(node: &Node) -> bool {
    node.role == Role::Generic && node.clickable && !node.name.is_empty() && node.popup.is_none()
}

/// The nearest text on one side, unless a control comes first.
fn first_text(page: &Page, side: impl Iterator<Item = usize>) -> Option<usize> {
    let stands_out = |&at: &usize| page.nodes[at].is_prose() || page.nodes[at].is_control();
    let first = side.take(6).find(stands_out)?;
    page.nodes[first].is_prose().then_some(first)
}

/// The text that labels a field by standing next to it: after a checkbox, before anything else.
fn neighbour(page: &Page, node: usize) -> Option<usize> {
    let before = first_text(page, (0..node).rev());
    let after = first_text(page, page.ends[node]..page.nodes.len());
    let is_box = page.nodes[node].checked != Toggle::Absent;
    let sides = if is_box {
        [after, before]
    } else {
        [before, after]
    };
    let siblings = page.subtree(page.parents[node]);
    let sibling = sides.into_iter().flatten().find(|at| siblings.contains(at));
    let is_lone_caption =
        |&at: &usize| siblings.len() == 3 && at != node && is_caption(&page.nodes[at]);
    let caption = || siblings.clone().skip(1).take(2).find(is_lone_caption);
    sibling.or_else(caption).or(before)
}
