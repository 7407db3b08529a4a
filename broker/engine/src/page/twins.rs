//! Finds words that tell each control from the others that have its label.

use super::clause::{Clause, Clue};
use super::context::{clauses, holds_another, scope, texts_of};
use super::control::Control;
use super::{Page, REACH};
use crate::protocol::Role;
use foldhash::{HashMap, HashMapExt, HashSet};
use std::hash::Hash;

const MAX_ROW_ANCHORS: usize = 4;
const MAX_CARD_ANCHORS: usize = 2;

/// Each way is tried on the controls that still read the same. A number says nothing, so it is
/// last.
pub(super) fn tell_apart(page: &Page, controls: &mut [Control]) {
    let main_heading = page.main_heading();
    let (lone, twins) = groups(controls.iter().map(|control| &control.label));
    for at in lone {
        place(page, controls, &[at], main_heading);
    }
    for twins in twins {
        place(page, controls, &twins, main_heading);
    }
    if alike(controls).is_empty() {
        return;
    }
    mark_apart(page, controls, Clause::Hint);
    for group in alike(controls) {
        anchor_by_neighbours(page, controls, &group, main_heading);
    }
    mark_apart(page, controls, Clause::Destination);
    mark_apart(page, controls, Clause::TestId);
    for group in alike(controls) {
        name_sections(page, controls, &group);
    }
    for group in alike(controls) {
        number(page, controls, &group);
    }
}

/// The indices of the keys that occur once, and those of each other key.
fn groups<Key: Hash + Eq>(
    keys: impl ExactSizeIterator<Item = Key>,
) -> (Vec<usize>, Vec<Vec<usize>>) {
    let mut found: HashMap<Key, (usize, Vec<usize>)> = HashMap::with_capacity(keys.len());
    for (at, key) in keys.enumerate() {
        let seen = found.entry(key).and_modify(|(_, later)| later.push(at));
        seen.or_insert((at, Vec::new()));
    }
    let (mut lone, mut groups) = (Vec::with_capacity(found.len()), Vec::new());
    for (first, later) in found.into_values() {
        match later.is_empty() {
            true => lone.push(first),
            false => groups.push([vec![first], later].concat()),
        }
    }
    (lone, groups)
}

fn alike(controls: &[Control]) -> Vec<Vec<usize>> {
    groups(controls.iter().map(Control::describe)).1
}

/// In how many of the lists each text stands.
fn uses<'a>(page: &'a Page, lists: &[Vec<usize>]) -> HashMap<&'a str, usize> {
    let mut uses = HashMap::new();
    for &text in lists.iter().flatten() {
        *uses.entry(page.clue_text(text)).or_default() += 1;
    }
    uses
}

/// For each list, the first text that no other has.
fn own_texts(page: &Page, lists: &[Vec<usize>]) -> Vec<Option<usize>> {
    let uses = uses(page, lists);
    let is_own = |&text: &usize| uses.get(page.clue_text(text)) == Some(&1);
    lists
        .iter()
        .map(|list| list.iter().copied().find(is_own))
        .collect()
}

/// Gives each of the controls that share a label its row or card, and its context.
fn place(page: &Page, controls: &mut [Control], twins: &[usize], main_heading: Option<usize>) {
    let nodes: Vec<usize> = twins.iter().map(|&at| controls[at].node).collect();
    let scopes: Vec<usize> = (0..nodes.len())
        .map(|position| scope(page, &nodes, position))
        .collect();
    let texts: Vec<Vec<usize>> = nodes
        .iter()
        .zip(&scopes)
        .map(|(&node, &scope)| texts_of(page, &nodes, node, scope))
        .collect();
    let uses = uses(page, &texts);
    let first_url = &page.nodes[nodes[0]].url;
    let lead_apart = nodes[1..]
        .iter()
        .any(|&node| page.nodes[node].url != *first_url);
    for ((&at, scope), mut anchors) in twins.iter().zip(scopes).zip(texts) {
        // The first text is usually the title; after it, the rarer a text, the better it
        // identifies.
        if let Some(rest) = anchors.get_mut(1..) {
            rest.sort_by_key(|&text| uses.get(page.clue_text(text)));
        }
        let is_row = page.nodes[scope].role == Role::Row;
        anchors.truncate(if is_row {
            MAX_ROW_ANCHORS
        } else {
            MAX_CARD_ANCHORS
        });
        anchors.sort_unstable();

        let control = &mut controls[at];
        control.scope = scope;
        control.anchors = anchors;
        control.has_twins = twins.len() > 1;
        control.set_clauses(page, clauses(page, control, main_heading));
        if lead_apart && !is_row {
            control.add_clause(page, Clause::Destination(control.node));
        }
    }
}

/// Adds the clause to controls that read the same, where it differs among them.
fn mark_apart(page: &Page, controls: &mut [Control], clause: fn(usize) -> Clause) {
    for group in alike(controls) {
        let marks: HashSet<String> = group
            .iter()
            .map(|&at| clause(controls[at].node).render(page))
            .collect();
        if marks.len() == 1 {
            continue;
        }
        for at in group {
            let control = &mut controls[at];
            control.add_clause(page, clause(control.node));
        }
    }
}

fn anchor_by_neighbours(
    page: &Page,
    controls: &mut [Control],
    alike: &[usize],
    main_heading: Option<usize>,
) {
    let nodes: HashSet<usize> = alike.iter().map(|&at| controls[at].node).collect();
    let is_neighbour = |node: &usize| {
        !nodes.contains(node) && matches!(page.clue(*node), Some((Clue::Neighbour, _)))
    };
    let neighbours_of = |&at: &usize| {
        let span = page.subtree(controls[at].scope);
        let count_twins = || span.clone().filter(|node| nodes.contains(node)).count();
        let is_own = span.len() <= REACH && count_twins() == 1;
        if is_own {
            span.filter(is_neighbour).collect()
        } else {
            Vec::new()
        }
    };
    let neighbours: Vec<Vec<usize>> = alike.iter().map(neighbours_of).collect();
    for (&at, own) in alike.iter().zip(own_texts(page, &neighbours)) {
        let Some(own) = own else { continue };
        let control = &mut controls[at];
        control.anchors.push(own);
        control.set_clauses(page, clauses(page, control, main_heading));
    }
}

fn name_sections(page: &Page, controls: &mut [Control], alike: &[usize]) {
    let nodes: Vec<usize> = alike.iter().map(|&at| controls[at].node).collect();
    let opening_texts = |(position, &node): (usize, &usize)| {
        let is_own = |&ancestor: &usize| !holds_another(page, ancestor, &nodes, position);
        let section = page
            .ancestors(node)
            .take_while(is_own)
            .last()
            .unwrap_or(node);
        (section..node)
            .take(REACH)
            .filter(|&at| page.clue(at).is_some())
            .collect()
    };
    let texts: Vec<Vec<usize>> = nodes.iter().enumerate().map(opening_texts).collect();
    for (&at, own) in alike.iter().zip(own_texts(page, &texts)) {
        let Some(own) = own else { continue };
        controls[at].section = Some(own);
        controls[at].add_clause(page, Clause::Section(own));
    }
}

fn number(page: &Page, controls: &mut [Control], alike: &[usize]) {
    let count = alike.len();
    for (position, &at) in (1..).zip(alike) {
        let control = &mut controls[at];
        control.add_clause(page, Clause::Number { position, count });
        control.is_redundant = position > 1 && page.nodes[control.node].leads_somewhere();
    }
}
