//! Which controls would send the same as one another: Enter and its button, the buttons of one
//! form, and twins. No request can be seen before it is sent, so this goes by the page's structure.

use crate::page::{Control, Page, REACH};
use crate::protocol::{Node, Role, Toggle};
use crate::text::names::{backs_out, says_little};

const MAX_PEERS: usize = 12;
/// How far above a field its button may be looked for.
const LEVELS_TO_BUTTON: usize = 2;

#[derive(Default)]
pub struct Peers<'a> {
    /// If the control submits a form.
    pub by_form: Vec<&'a Control>,
    /// If a script sends the request.
    pub by_script: Vec<&'a Control>,
}

/// Using it does something, where another control opens something or sets a state.
pub fn acts(node: &Node) -> bool {
    let opens = node.expanded != Toggle::Absent || node.popup.is_some();
    let picks = matches!(
        node.role,
        Role::Tab | Role::Option | Role::Slider | Role::ColumnHeader
    );
    node.clickable && !(opens || picks || node.is_field())
}

/// The row, list item or article around the node.
pub fn item_of(page: &Page, node: usize) -> Option<usize> {
    page.ancestors(node)
        .find(|&at| page.nodes[at].role.is_item())
}

pub fn share_a_form(page: &Page, one: usize, other: usize) -> bool {
    page.nodes[one].form == page.nodes[other].form && page.frame_of(one) == page.frame_of(other)
}

/// What twins have in common. A link and a button may be twins.
pub fn likeness(control: &Control) -> &str {
    if says_little(&control.name) {
        &control.label
    } else {
        &control.name
    }
}

/// The button that stands next after the field and the fields beside it.
fn button_after(page: &Page, field: usize) -> Option<usize> {
    let around = page.ancestors(field).take(LEVELS_TO_BUTTON).last()?;
    let is_same_section = |&at: &usize| {
        let role = &page.nodes[at].role;
        !role.is_item() && *role != Role::Heading
    };
    (field + 1..page.subtree(around).end)
        .take(REACH)
        .take_while(is_same_section)
        .find(|&at| page.nodes[at].role == Role::Button && acts(&page.nodes[at]))
}

/// Whether each of two twins belongs to something of its own, as in a list of cards.
fn stand_apart(page: &Page, one: &Control, other: &Control, twins: usize) -> bool {
    let pair = [one, other];
    let [node, twin] = pair.map(|control| &page.nodes[control.node]);
    let lead_apart = node.leads_somewhere() && twin.leads_somewhere() && node.url != twin.url;
    let are_submits = node.submission != 0 && twin.submission != 0;
    let submit_apart = are_submits && node.submission != twin.submission;
    if lead_apart || submit_apart || node.column != twin.column {
        return true;
    }
    let [own, others] = pair.map(|control| page.subtree(control.scope));
    let are_separate = !own.contains(&other.node) && !others.contains(&one.node);
    let has_field = |control: &Control| {
        let mut scope = page.subtree(control.scope).take(REACH);
        scope.any(|at| page.nodes[at].is_field())
    };
    let build = |control: &Control| {
        let opening = page.nodes.get(control.scope + 1);
        opening.map(|first| (first.depth, &first.role))
    };
    let have_titles = pair.iter().all(|control| !control.anchors.is_empty());
    let are_cards = have_titles && (twins > 2 || (are_separate && build(one) == build(other)));
    let have_fields = are_separate && !are_submits && has_field(one) && has_field(other);
    are_cards || have_fields
}

pub fn of<'a>(page: &'a Page, control: &'a Control) -> Peers<'a> {
    let node = &page.nodes[control.node];
    let item = item_of(page, control.node);
    let frame = page.frame_of(control.node);
    let is_near = |other: &Control| {
        let is_same_item = item_of(page, other.node) == item;
        other.node != control.node && is_same_item && page.frame_of(other.node) == frame
    };
    let submits_alike = |other: &&Control| {
        node.submission != 0 && page.nodes[other.node].submission == node.submission
    };
    let is_field = |other: &&Control| page.nodes[other.node].editable;
    let alike = page.controls.iter().filter(submits_alike);
    let (fields, buttons): (Vec<&Control>, Vec<&Control>) =
        alike.filter(|other| is_near(other)).partition(is_field);

    let beside = || page.control_at(button_after(page, control.node)?);
    let with_twins = |button: &'a Control| {
        let is_twin = |other: &&Control| likeness(other) == likeness(button);
        let twins: Vec<&Control> = page.controls.iter().filter(is_twin).collect();
        let is_same = |twin: &&Control| {
            twin.node == button.node || !stand_apart(page, button, twin, twins.len())
        };
        let near = twins.iter().copied().filter(|twin| is_near(twin));
        near.filter(is_same).take(MAX_PEERS).collect::<Vec<_>>()
    };
    let mut peers = Peers::default();
    if node.editable {
        let default = buttons.first().copied().or_else(beside);
        peers.by_form = default.map(with_twins).unwrap_or_default();
        peers.by_script = beside().map(with_twins).unwrap_or_default();
    } else {
        peers.by_script = with_twins(control);
        peers.by_form = with_twins(control);
        let is_no_twin =
            |other: &&Control| likeness(other) != likeness(control) && !backs_out(&other.name);
        peers
            .by_form
            .extend(buttons.into_iter().filter(is_no_twin).take(MAX_PEERS));
    }

    let button = if node.editable {
        button_after(page, control.node)
    } else {
        Some(control.node)
    };
    let leads_to_button = |&at: &usize| page.nodes[at].editable && button_after(page, at) == button;
    let before_button = button.map_or(0..0, |button| button.saturating_sub(REACH)..button);
    let beside_button = before_button.filter(leads_to_button);
    let enters: Vec<&Control> = beside_button
        .filter_map(|at| page.control_at(at))
        .filter(|field| page.nodes[field.node].submission == 0)
        .chain(fields)
        .take(MAX_PEERS)
        .collect();
    peers.by_form.extend(&enters);
    peers.by_script.extend(enters);
    peers
}
