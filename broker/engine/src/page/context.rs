//! Where a control is: the row, card, form or section that tells it from its twins.

use super::clause::{Clause, Clue};
use super::control::Control;
use super::{Page, REACH};
use crate::protocol::Role;

/// How many named things around a control its context gives.
const MAX_NAMED: usize = 2;

/// For a twin, the largest subtree that holds none of the others. For a lone control, its row.
pub(super) fn scope(page: &Page, twins: &[usize], position: usize) -> usize {
    let node = twins[position];
    let mut largest = node;
    for ancestor in page.ancestors(node) {
        if holds_another(page, ancestor, twins, position) {
            break;
        }
        if page.nodes[ancestor].role.is_item() && !texts_of(page, twins, node, ancestor).is_empty()
        {
            return ancestor;
        }
        if twins.len() > 1 && page.subtree(ancestor).len() <= REACH {
            largest = ancestor;
        }
    }
    if largest == node && twins.len() > 1 {
        page.parents[node]
    } else {
        largest
    }
}

/// Whether the ancestor of the twin at `position` holds the twin before it or the one after.
pub(super) fn holds_another(
    page: &Page,
    ancestor: usize,
    twins: &[usize],
    position: usize,
) -> bool {
    let beside = [position.wrapping_sub(1), position + 1];
    beside
        .into_iter()
        .filter_map(|at| twins.get(at))
        .any(|twin| page.subtree(ancestor).contains(twin))
}

/// The texts in `scope` that say what the node belongs to.
pub(super) fn texts_of(page: &Page, twins: &[usize], node: usize, scope: usize) -> Vec<usize> {
    let is_telling = |&at: &usize| match page.clue(at) {
        Some((Clue::Title, text)) => {
            text != page.nodes[node].name && text.contains(char::is_alphanumeric)
        }
        _ => false,
    };
    let is_twin = |at: usize| at != node && twins.binary_search(&at).is_ok();
    let span = page.subtree(scope);
    if span.len() <= REACH && !span.clone().any(is_twin) {
        let is_outside = |at: &usize| !page.subtree(node).contains(at);
        return span.filter(is_outside).filter(is_telling).collect();
    }
    // In a flat list, a twin's texts are those since the twin before it.
    let since_twin = (scope..node)
        .rev()
        .take(REACH)
        .take_while(|&at| !is_twin(at));
    let mut texts: Vec<usize> = since_twin.filter(is_telling).take(3).collect();
    texts.reverse();
    texts
}

/// Worth naming even for a control that has no twins.
fn is_always_named(role: &Role, holds_field: bool) -> bool {
    use Role::*;
    let is_layer = matches!(
        role,
        Dialog | AlertDialog | Iframe | Group | RadioGroup | Listbox | Menu
    );
    is_layer || (holds_field && matches!(role, Form | Region | TabPanel))
}

fn is_landmark(role: &Role) -> bool {
    use Role::*;
    matches!(
        role,
        Banner | Navigation | ContentInfo | Complementary | Dialog
    )
}

pub(super) fn clauses(page: &Page, control: &Control, main_heading: Option<usize>) -> Vec<Clause> {
    let node = &page.nodes[control.node];
    let mut clauses = Vec::new();
    if !control.anchors.is_empty() {
        let is_row = page.nodes[control.scope].role == Role::Row;
        let clause = if is_row { Clause::Row } else { Clause::Card };
        clauses.push(clause(control.anchors.clone()));
    }
    if !node.column.is_empty() {
        clauses.push(Clause::Column(control.node));
    }

    let mut said: Vec<&str> = control
        .anchors
        .iter()
        .map(|&at| page.clue_text(at))
        .collect();
    said.push(&control.name);
    let is_plain = !control.has_twins && control.name.len() > 2;
    let mut named = 0;
    for at in page.ancestors(control.node).filter(|&at| at > 0) {
        let ancestor = &page.nodes[at];
        if named == MAX_NAMED || (is_plain && !is_always_named(&ancestor.role, node.is_field())) {
            continue;
        }
        if ancestor.name.is_empty() {
            clauses.extend(is_landmark(&ancestor.role).then_some(Clause::Within(at)));
        } else if !said.contains(&ancestor.name.as_str()) {
            clauses.push(Clause::Within(at));
            said.push(&ancestor.name);
            named += 1;
        }
    }

    // The main heading is over everything, so it tells no button from another.
    let is_sectional = node.role == Role::Button || node.is_field();
    let wants_heading =
        !is_plain || (is_sectional && clauses.is_empty() && control.heading != main_heading);
    let is_unsaid = |&at: &usize| !said.contains(&page.nodes[at].name.as_str());
    if wants_heading {
        clauses.extend(control.heading.filter(is_unsaid).map(Clause::Under));
    }
    clauses
}
