//! Pairs what can be dragged with where it can be dropped.

use super::Page;
use super::choice::Choice;
use super::rank::{Relevance, best_first};
use crate::aim::gesture_words::speaks_of;
use crate::protocol::{Node, Verb};

/// Drags grow with the square of the page, so only this many sources and targets are paired.
const MAX_ENDS: usize = 24;
/// Past this many pairs, a part that does not speak of dragging gets only those whose source it
/// names.
const MAX_UNASKED: usize = 100;
/// How many unmarked controls may be ends, because the part names them.
const MAX_NAMED_ENDS: usize = 6;

struct Ranked {
    control: usize,
    /// The part has some of its words.
    is_named: bool,
}

/// `controls` are the usable ones.
pub(super) fn menu(page: &Page, controls: &[usize], part: &str) -> Vec<Choice> {
    let is_asked = speaks_of(part, Verb::Drag);
    if !is_asked && !controls.iter().any(|&at| page.node_of(at).draggable) {
        return Vec::new();
    }
    let descriptions = controls.iter().map(|&at| page.controls[at].describe());
    let scores = Relevance::new(&page.spell_out(part)).score(descriptions);
    let rank = |at: usize| Ranked {
        control: controls[at],
        is_named: scores[at] > 0.0,
    };
    let ranked: Vec<Ranked> = best_first(&scores).into_iter().map(rank).collect();

    let named_ends = usize::from(is_asked);
    let mut sources = ends(page, &ranked, |node| node.draggable, named_ends);
    let targets = ends(
        page,
        &ranked,
        |node| node.draggable || node.droppable,
        2 * named_ends,
    );
    if !is_asked && sources.len() * targets.len() > MAX_UNASKED {
        sources.retain(|source| source.is_named);
    }
    let mut menu = Vec::new();
    for source in sources {
        menu.extend(
            targets
                .iter()
                .filter_map(|target| drag(page, source.control, target.control)),
        );
    }
    menu
}

/// The likeliest of the marked controls, in document order. A page that follows the pointer by
/// itself marks none, so while fewer than `wanted` of them are named, other named controls join.
fn ends<'a>(
    page: &Page,
    ranked: &'a [Ranked],
    is_marked: fn(&Node) -> bool,
    wanted: usize,
) -> Vec<&'a Ranked> {
    let (mut ends, unmarked): (Vec<_>, Vec<_>) = ranked
        .iter()
        .partition(|end| is_marked(page.node_of(end.control)));
    ends.truncate(MAX_ENDS);
    if ends.iter().filter(|end| end.is_named).count() < wanted {
        let named = unmarked.into_iter().filter(|end| end.is_named);
        ends.extend(named.take(MAX_NAMED_ENDS));
    }
    ends.sort_unstable_by_key(|end| end.control);
    ends
}

fn drag(page: &Page, from: usize, to: usize) -> Option<Choice> {
    let source = &page.controls[from];
    let destination = &page.controls[to];
    if page.subtree(source.node).contains(&destination.node) {
        return None;
    }
    let ends = format!("{} onto {}", source.describe(), destination.describe());
    Some(Choice {
        destination: Some(destination.spot()),
        ..Choice::new(Verb::Drag, "Drag", ends).at(from)
    })
}
