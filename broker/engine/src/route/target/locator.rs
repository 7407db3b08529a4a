//! What exported code needs to find a control, besides its meaning.

use super::context::exactly;
use crate::page::{Control, Page};
use crate::protocol::{Finding, InputType, Node, Role};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Locator {
    /// Each enclosing frame's place among those of its document, outermost first.
    pub frames: Vec<usize>,
    pub scope_role: Role,
    /// An anchor is also part of some longer text.
    pub exact_anchors: bool,
    /// An anchor is a name or a value, which the page need not print.
    pub has_named_anchor: bool,
    /// Its place among the controls of its role and name, if no row or card tells which.
    pub nth: Option<usize>,
    pub placeholder: String,
    /// The name is only text in it or beside it.
    pub is_unlabelled: bool,
    pub input_type: InputType,
    pub label: Option<LabelSource>,
    /// The element's text may go on in what a hover reveals, and no other text holds its name.
    pub has_hidden_text: bool,
    /// Set where it is not the name that the menu gave.
    pub accessible_name: String,
    /// What the worker saw Playwright find it by.
    pub finding: Option<Finding>,
    /// It is there to be dropped on or scrolled, so its name is only some text in it or over it.
    pub is_area: bool,
    /// The header of a grid cell's column.
    pub column: String,
    /// A grid cell's place among those of its row.
    pub cell: Option<usize>,
}

/// Where a field's name comes from, if Playwright would not find the field by it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LabelSource {
    Before,
    After,
    /// A `<label>` that is shown in the field's place.
    Instead,
    /// Its column's header or a cell beside it. This is its place among its row's of its role.
    InRow(usize),
}

/// How the control is told from its twins.
pub(super) struct Anchoring<'a> {
    pub anchors: &'a [String],
    pub by_neighbours: bool,
    pub by_section: bool,
    pub by_column: bool,
}

impl Locator {
    pub(super) fn of(page: &Page, control: &Control, anchoring: &Anchoring) -> Self {
        let node = &page.nodes[control.node];
        let scope = page.subtree(control.scope);
        let namesakes = namesakes(page, control);
        let is_alone_in_scope = namesakes.iter().filter(|at| scope.contains(at)).count() == 1;
        let has_own_scope =
            !anchoring.anchors.is_empty() && !anchoring.by_section && is_alone_in_scope;
        let needs_number = namesakes.len() > 1 && !has_own_scope;
        let is_name = |anchor: &String| {
            let saying = page.nodes[scope.clone()]
                .iter()
                .find(|node| node.name == *anchor);
            saying.is_some_and(|node| !matches!(node.role, Role::Text | Role::Heading))
        };
        Locator {
            frames: frames(page, control.node),
            scope_role: page.nodes[control.scope].role.clone(),
            exact_anchors: anchoring
                .anchors
                .iter()
                .any(|anchor| is_inside_longer(page, anchor)),
            has_named_anchor: anchoring.by_neighbours || anchoring.anchors.iter().any(is_name),
            nth: namesakes
                .iter()
                .position(|&at| needs_number && at == control.node),
            placeholder: node.placeholder.clone(),
            is_unlabelled: node.name.is_empty(),
            input_type: node.input_type.clone(),
            label: label(page, control, has_own_scope),
            has_hidden_text: node.hoverable && !is_inside_longer(page, &control.name),
            accessible_name: if node.name == control.name {
                String::new()
            } else {
                exactly(&node.name)
            },
            finding: None,
            is_area: (node.droppable || node.scrolls()) && !node.draggable && !node.clickable,
            column: exactly(&node.column),
            cell: anchoring.by_column.then(|| place_in_row(page, control)),
        }
    }
}

fn frames(page: &Page, node: usize) -> Vec<usize> {
    let place = |frame: usize| {
        let is_sibling = |&at: &usize| {
            page.nodes[at].role == Role::Iframe && page.frame_of(at) == page.frame_of(frame)
        };
        (0..frame).filter(is_sibling).count()
    };
    let outwards = std::iter::successors(page.frame_of(node), |&frame| page.frame_of(frame));
    let mut frames: Vec<usize> = outwards.map(place).collect();
    frames.reverse();
    frames
}

/// The nodes in the control's document that its role and name would find.
fn namesakes(page: &Page, control: &Control) -> Vec<usize> {
    let kind = |control: &Control| {
        let node = &page.nodes[control.node];
        (&node.role, node.input_type == InputType::File)
    };
    let is_namesake = |other: &&Control| {
        kind(other) == kind(control)
            && (other.name == control.name || control.name.is_empty())
            && page.frame_of(other.node) == page.frame_of(control.node)
    };
    page.controls
        .iter()
        .filter(is_namesake)
        .map(|namesake| namesake.node)
        .collect()
}

fn is_inside_longer(page: &Page, text: &str) -> bool {
    let text = text.to_lowercase();
    let holds_it =
        |node: &Node| node.name.len() > text.len() && node.name.to_lowercase().contains(&text);
    page.nodes.iter().any(holds_it)
}

fn place_in_row(page: &Page, control: &Control) -> usize {
    let role = &page.nodes[control.node].role;
    let before = &page.nodes[control.scope..control.node];
    before.iter().filter(|node| node.role == *role).count()
}

fn label(page: &Page, control: &Control, has_own_scope: bool) -> Option<LabelSource> {
    if page.nodes[control.node].behind_label {
        return Some(LabelSource::Instead);
    }
    let text = control.labelled_by?;
    Some(
        if has_own_scope && page.nodes[control.scope].role == Role::Row {
            LabelSource::InRow(place_in_row(page, control))
        } else if text < control.node {
            LabelSource::Before
        } else {
            LabelSource::After
        },
    )
}
