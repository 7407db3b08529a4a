//! Chooses the texts by which a control's row or card is known.

use super::context::{exactly, is_meant, pattern_of, says, surroundings};
use crate::page::{Clue, Control, Page};
use crate::text::masks::names_input;
use crate::text::names::is_initials;

/// An input names it and nothing else in its list, so where it stands goes with the input's value.
pub(super) fn is_named_by_input(page: &Page, control: &Control) -> bool {
    let depth = |control: &Control| page.nodes[control.node].depth;
    let is_rival = |other: &Control| {
        other.node != control.node && other.label == control.label && depth(other) == depth(control)
    };
    let is_short_input = page.shown_inputs().any(|input| input.value == control.name);
    let has_rival = || control.has_twins && page.controls.iter().any(is_rival);
    (is_short_input || names_input(&control.name)) && !has_rival()
}

pub(super) fn is_anchored_by_neighbours(page: &Page, control: &Control) -> bool {
    let is_neighbour = |&at: &usize| matches!(page.clue(at), Some((Clue::Neighbour, _)));
    control.anchors.iter().any(is_neighbour)
}

/// The column by which a cell is known, unless the aim names the cell by what it holds.
pub(super) fn column<'a>(page: &'a Page, control: &Control, aim: &str) -> &'a str {
    let is_row_meant = control
        .anchors
        .iter()
        .any(|&at| is_meant(&page.nodes[at].name, aim));
    if is_row_meant && !is_meant(&control.name, aim) {
        &page.nodes[control.node].column
    } else {
        ""
    }
}

/// The texts around the control's twins.
fn rival_texts<'a>(
    page: &'a Page,
    control: &Control,
    by_neighbours: bool,
    aim: &str,
) -> Vec<&'a str> {
    let column = column(page, control, aim);
    let is_twin = |other: &&Control| match column {
        _ if other.node == control.node => false,
        "" => other.label == control.label,
        column => page.nodes[other.node].column == column,
    };
    page.controls
        .iter()
        .filter(is_twin)
        .flat_map(|twin| surroundings(page, twin, 0, by_neighbours))
        .collect()
}

/// As few of the row's texts as tell it from its twins, those that the aim speaks of first.
pub(super) fn anchors(page: &Page, control: &Control, aim: &str) -> Vec<String> {
    if control.anchors.is_empty() {
        return Vec::new();
    }
    let by_neighbours = is_anchored_by_neighbours(page, control);
    let mut own = surroundings(page, control, 0, by_neighbours);
    if is_named_by_input(page, control) {
        own.retain(|text| names_input(text));
    }
    // An input says most: the rest of the row may differ when its value does.
    own.sort_by_cached_key(|text| (!names_input(text), !is_meant(text, aim), is_initials(text)));
    own.truncate(8);

    let rivals = rival_texts(page, control, by_neighbours, aim);
    let is_unique = |anchor: &String| !rivals.iter().any(|text| says(anchor, text, aim));
    let patterns = own.iter().map(|text| pattern_of(text, aim));
    let exact = own.iter().map(|text| exactly(text));
    let mut anchors = match patterns.clone().chain(exact).find(is_unique) {
        Some(unique) => vec![unique],
        None => patterns.take(4).collect(),
    };
    // A lone row is the right one only while it says all that the aim asked for.
    let meant = own.iter().take(3).filter(|text| is_meant(text, aim));
    let more: Vec<String> = meant
        .map(|text| pattern_of(text, aim))
        .filter(|text| !anchors.contains(text))
        .collect();
    anchors.extend(more);
    anchors
}
