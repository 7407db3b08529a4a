//! What exported code needs to find a control, besides its meaning.

use super::target::Target;
use crate::page::{Control, Page};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Locator {
    /// Each enclosing frame's place among those of its document, outermost first.
    pub frames: Vec<usize>,
    pub scope_role: String,
    /// An anchor is also part of some longer text.
    pub exact_anchors: bool,
    /// Its place among the controls of its role and name, if there are several and no row or card tells which.
    pub nth: Option<usize>,
    pub placeholder: String,
    /// The name is only text in it or beside it.
    pub is_unlabelled: bool,
    pub input_type: String,
    pub label: Option<Label>,
    /// The element's text may go on in what a hover reveals, and no other text holds its name.
    pub has_hidden_text: bool,
}

/// Where a field's name comes from, if Playwright would not find the field by it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    Before,
    After,
    /// A `<label>` that is shown in the field's place.
    Instead,
    /// Its column's header or a cell beside it. This is its place among the controls of its role in its row.
    InRow(usize),
}

impl Locator {
    pub(super) fn of(page: &Page, control: &Control, target: &Target) -> Self {
        let node = &page.nodes[control.node];
        let document = |node: usize| page.ancestors(node).find(|&at| page.nodes[at].role == "iframe");
        let place = |frame: usize| {
            (0..frame).filter(|&at| page.nodes[at].role == "iframe" && document(at) == document(frame)).count()
        };
        let mut frames: Vec<usize> =
            std::iter::successors(document(control.node), |&frame| document(frame)).map(place).collect();
        frames.reverse();
        let same = |it: &&Control| {
            page.nodes[it.node].role == node.role
                && (it.name == control.name || control.name.is_empty())
                && document(it.node) == document(control.node)
        };
        let namesakes: Vec<usize> = page.controls.iter().filter(same).map(|it| it.node).collect();
        let has_own_scope = !target.anchors.is_empty()
            && namesakes.iter().filter(|it| page.subtree(control.scope).contains(it)).count() == 1;
        let is_inside_longer = |text: &String| {
            let text = text.to_lowercase();
            page.nodes.iter().any(|it| it.name.len() > text.len() && it.name.to_lowercase().contains(&text))
        };
        Locator {
            frames,
            scope_role: page.nodes[control.scope].role.clone(),
            exact_anchors: target.anchors.iter().any(is_inside_longer),
            nth: namesakes.iter().position(|&at| at == control.node).filter(|_| namesakes.len() > 1 && !has_own_scope),
            placeholder: node.placeholder.clone(),
            is_unlabelled: node.name.is_empty(),
            input_type: node.input_type.clone(),
            label: label(page, control, has_own_scope),
            has_hidden_text: node.hoverable && !is_inside_longer(&control.name),
        }
    }
}

fn label(page: &Page, control: &Control, has_own_scope: bool) -> Option<Label> {
    let node = &page.nodes[control.node];
    if node.behind_label {
        return Some(Label::Instead);
    }
    let text = control.labelled_by?;
    Some(if has_own_scope && page.nodes[control.scope].role == "row" {
        Label::InRow((control.scope..control.node).filter(|&at| page.nodes[at].role == node.role).count())
    } else if text < control.node {
        Label::Before
    } else {
        Label::After
    })
}
