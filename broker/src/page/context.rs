//! Where a control is: the row, card, form or section that tells it from its twins.

use super::control::{REACH, is_field};
use super::{Control, Page};
use crate::words::quote;

/// What kind of thing says which row or card this is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clue {
    /// Text, whether or not it takes a click.
    Title,
    /// A button's or a field's name, or in a row, a field's value. It serves where no title does.
    Neighbour,
}

impl Page {
    /// What the node says of the row or card that it is in.
    pub fn clue(&self, at: usize) -> Option<(Clue, &str)> {
        let node = &self.nodes[at];
        let is_in_row = || self.ancestors(at).take(4).any(|at| self.nodes[at].role == "row");
        let (clue, text) = match node.role.as_str() {
            "text" | "heading" | "link" | "img" | "cell" | "gridcell" | "rowheader" | "generic" => {
                (Clue::Title, &node.name)
            }
            "button" => (Clue::Neighbour, &node.name),
            _ if node.editable && is_in_row() => (Clue::Neighbour, &node.value),
            _ if is_field(node) => (Clue::Neighbour, &node.name),
            _ => return None,
        };
        (!node.restless && !text.is_empty()).then_some((clue, text))
    }

    pub(super) fn clue_text(&self, at: usize) -> &str {
        self.clue(at).map_or("", |(_, text)| text)
    }
}

/// For a twin, the largest subtree that holds none of the others. For a control without twins, its row.
pub(super) fn scope(page: &Page, twins: &[usize], position: usize) -> usize {
    let node = twins[position];
    let others = [position.checked_sub(1), Some(position + 1)].map(|at| at.and_then(|at| twins.get(at)));
    let mut largest = node;
    for ancestor in page.ancestors(node) {
        if others.iter().flatten().any(|other| page.subtree(ancestor).contains(other)) {
            break;
        }
        let is_item = matches!(page.nodes[ancestor].role.as_str(), "row" | "listitem" | "article");
        if is_item && !texts_of(page, twins, node, ancestor).is_empty() {
            return ancestor;
        }
        if twins.len() > 1 && page.subtree(ancestor).len() <= REACH {
            largest = ancestor;
        }
    }
    if largest == node && twins.len() > 1 { page.parents[node] } else { largest }
}

/// The texts in `scope` that say what the node belongs to.
pub(super) fn texts_of(page: &Page, twins: &[usize], node: usize, scope: usize) -> Vec<usize> {
    let own = &page.nodes[node];
    let says = |&at: &usize| {
        page.clue(at)
            .is_some_and(|(clue, text)| clue == Clue::Title && text != own.name && text.contains(char::is_alphanumeric))
    };
    let is_twin = |at: usize| at != node && twins.binary_search(&at).is_ok();
    let outside = |at: &usize| !page.subtree(node).contains(at);
    let span = page.subtree(scope);
    if span.len() <= REACH && !span.clone().any(is_twin) {
        return span.filter(outside).filter(says).collect();
    }
    // In a flat list, a twin's texts are those since the twin before it.
    let mut since: Vec<usize> =
        (scope..node).rev().take(REACH).take_while(|&at| !is_twin(at)).filter(says).take(3).collect();
    since.reverse();
    since
}

pub(super) fn context(page: &Page, control: &Control, title: Option<usize>) -> String {
    let node = &page.nodes[control.node];
    let mut context = String::new();
    let mut said: Vec<&str> = control.anchors.iter().map(|&at| page.clue_text(at)).collect();
    if !said.is_empty() {
        let texts: Vec<_> = said.iter().map(|text| crate::words::clip(text, 48)).collect();
        let place = if page.nodes[control.scope].role == "row" { "in row" } else { "for" };
        context = format!(" {place} {}", serde_json::Value::from(texts.join(" | ")));
    }
    if !node.column.is_empty() {
        context += &format!(" in column {}", quote(&node.column));
    }
    said.push(&control.name);
    let is_plain = !control.has_twins && control.name.len() > 2;
    let mut named = 0;
    for ancestor in page.ancestors(control.node).filter(|&at| at > 0).map(|at| &page.nodes[at]) {
        let role = ancestor.role.as_str();
        let always = matches!(role, "dialog" | "alertdialog" | "iframe" | "group" | "radiogroup" | "listbox" | "menu")
            || (is_field(node) && matches!(role, "form" | "region" | "tabpanel"));
        let is_landmark = matches!(role, "banner" | "navigation" | "contentinfo" | "complementary" | "dialog");
        if named == 2 || (is_plain && !always) || (!ancestor.name.is_empty() && said.contains(&ancestor.name.as_str()))
        {
            continue;
        }
        if !ancestor.name.is_empty() {
            context += &format!(" in {} {}", if role == "iframe" { "frame" } else { role }, quote(&ancestor.name));
            said.push(&ancestor.name);
            named += 1;
        } else if is_landmark {
            context += &format!(" in {role}");
        }
    }
    // The page's first heading is over everything, so it tells no button from another.
    let is_sectional = node.role == "button" || is_field(node);
    let wants_heading = !is_plain || (is_sectional && context.is_empty() && control.heading != title);
    if let Some(heading) = control.heading.map(|at| page.nodes[at].name.as_str())
        && wants_heading
        && !said.contains(&heading)
    {
        context += &format!(" under {}", quote(heading));
    }
    context
}
