//! What exported code needs to find a control, besides its meaning.

use super::target::Target;
use crate::page::{Control, Page};
use crate::words::clip;
use decision_broker_proto::v1::{self as wire, FoundBy};
use serde::{Deserialize, Serialize};

const MAX_SELECTOR_BYTES: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Locator {
    /// Each enclosing frame's place among those of its document, outermost first.
    pub frames: Vec<usize>,
    pub scope_role: String,
    /// An anchor is also part of some longer text.
    pub exact_anchors: bool,
    /// An anchor is a name or a value, which the page need not print.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_named_anchor: bool,
    /// Its place among the controls of its role and name, if there are several and no row or card tells which.
    pub nth: Option<usize>,
    pub placeholder: String,
    /// The name is only text in it or beside it.
    pub is_unlabelled: bool,
    pub input_type: String,
    pub label: Option<Label>,
    /// The element's text may go on in what a hover reveals, and no other text holds its name.
    pub has_hidden_text: bool,
    /// Set where it is not the name that the menu gave.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub accessible_name: String,
    /// What the worker saw Playwright find it by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finding: Option<Finding>,
    /// It is there to be dropped on or scrolled, so its name is only some text in it or over it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_area: bool,
    /// The header of a grid cell's column.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub column: String,
    /// A grid cell's place among those of its row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub by: By,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub selector: String,
    /// Its place among the visible elements that are found, if there are others.
    pub nth: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum By {
    Role,
    RoleAndWords,
    Text,
    SelectorAndWords,
    Selector,
}

impl Finding {
    pub fn of(reported: &wire::Finding) -> Option<Self> {
        let by = match reported.by() {
            FoundBy::Unspecified => return None,
            FoundBy::Role => By::Role,
            FoundBy::RoleAndWords => By::RoleAndWords,
            FoundBy::Text => By::Text,
            FoundBy::SelectorAndWords => By::SelectorAndWords,
            FoundBy::Selector => By::Selector,
        };
        let finding = Finding { by, selector: reported.selector.clone(), nth: (reported.rank as usize).checked_sub(1) };
        (finding.selector.len() <= MAX_SELECTOR_BYTES).then_some(finding)
    }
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
                && (page.nodes[it.node].input_type == "file") == (node.input_type == "file")
                && (it.name == control.name || control.name.is_empty())
                && document(it.node) == document(control.node)
        };
        let namesakes: Vec<usize> = page.controls.iter().filter(same).map(|it| it.node).collect();
        let has_own_scope = !target.anchors.is_empty()
            && target.section.is_empty()
            && namesakes.iter().filter(|it| page.subtree(control.scope).contains(it)).count() == 1;
        let is_inside_longer = |text: &String| {
            let text = text.to_lowercase();
            page.nodes.iter().any(|it| it.name.len() > text.len() && it.name.to_lowercase().contains(&text))
        };
        let is_name = |anchor: &String| {
            let mut nodes = page.subtree(control.scope).map(|at| &page.nodes[at]);
            nodes.find(|it| it.name == *anchor).is_some_and(|it| !matches!(it.role.as_str(), "text" | "heading"))
        };
        Locator {
            frames,
            scope_role: page.nodes[control.scope].role.clone(),
            exact_anchors: target.anchors.iter().any(is_inside_longer),
            has_named_anchor: target.by_neighbours || target.anchors.iter().any(is_name),
            nth: namesakes.iter().position(|&at| at == control.node).filter(|_| namesakes.len() > 1 && !has_own_scope),
            placeholder: node.placeholder.clone(),
            is_unlabelled: node.name.is_empty(),
            input_type: node.input_type.clone(),
            label: label(page, control, has_own_scope),
            has_hidden_text: node.hoverable && !is_inside_longer(&control.name),
            accessible_name: if node.name == control.name { String::new() } else { clip(&node.name, 200).into() },
            finding: None,
            is_area: (node.droppable || node.more_above || node.more_below) && !node.draggable && !node.clickable,
            column: clip(&node.column, 200).into(),
            cell: (!target.column.is_empty())
                .then(|| (control.scope..control.node).filter(|&at| page.nodes[at].role == node.role).count()),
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
