//! Which of the texts that an aim expects were there before an action.

use crate::aim::checks::expected_texts;
use crate::hash::Fingerprint;
use crate::page::Page;
use crate::protocol::Node;

const MAX_MARKS: usize = 100;

fn mark(node: &Node) -> u64 {
    let mut hash = Fingerprint::default();
    hash.text(node.role.name()).text(&node.name).finish()
}

/// A hash of each node that holds a text which one of the checks expects.
pub fn marks<'a>(page: &Page, checks: impl Iterator<Item = &'a String>) -> Vec<u64> {
    let phrases: Vec<String> = checks
        .flat_map(|check| expected_texts(check))
        .flat_map(|text| [text.to_owned(), page.spell_out(text)])
        .collect();
    let holds_phrase = |node: &&Node| phrases.iter().any(|phrase| node.name.contains(phrase));
    let holders = page.nodes.iter().filter(holds_phrase);
    holders.take(MAX_MARKS).map(mark).collect()
}

/// Whether the page has no more nodes like this one than it had. Past the bound, none counts as new.
pub fn was_there(marks: &[u64], page: &Page, node: &Node) -> bool {
    let own = mark(node);
    let count_before = marks.iter().filter(|&&earlier| earlier == own).count();
    let is_alike = |other: &&Node| other.name == node.name && other.role == node.role;
    let mut alike = page.nodes.iter().filter(is_alike);
    marks.len() >= MAX_MARKS || alike.nth(count_before).is_none()
}
