//! Pairs what can be dragged with where it can be dropped.

use super::gesture::speaks_of;
use super::menu::target;
use super::{Choice, Page, Relevance, best_first};
use decision_broker_proto::v1::Verb;

/// Drags grow with the square of the page, so only this many sources and targets are paired, the likeliest first.
const MAX_ENDS: usize = 24;
/// Past this many pairs, a part that does not speak of dragging gets only those whose source it names.
const MAX_UNASKED: usize = 100;
/// How many unmarked controls may be ends, because the part names them.
const MAX_NAMED_ENDS: usize = 6;

/// `controls` are the usable ones.
pub(super) fn menu(page: &Page, controls: &[usize], part: &str) -> Vec<Choice> {
    let node_of = |at: usize| &page.nodes[page.controls[at].node];
    let is_asked = speaks_of(part, Verb::Drag);
    if !is_asked && !controls.iter().any(|&at| node_of(at).draggable) {
        return Vec::new();
    }
    let scores = Relevance::new(&page.spell_out(part)).score(controls.iter().map(|&at| page.controls[at].describe()));
    let ranked: Vec<(usize, bool)> =
        best_first(&scores).into_iter().map(|at| (controls[at], scores[at] > 0.0)).collect();
    let ends = |is_marked: &dyn Fn(usize) -> bool, wanted: usize| {
        let marked = ranked.iter().filter(|(at, _)| is_marked(*at)).take(MAX_ENDS);
        // A page that follows the pointer by itself marks neither end.
        let lacks_ends = is_asked && marked.clone().filter(|(_, is_named)| *is_named).count() < wanted;
        let named =
            ranked.iter().filter(|(at, is_named)| lacks_ends && *is_named && !is_marked(*at)).take(MAX_NAMED_ENDS);
        let mut ends: Vec<usize> = marked.chain(named).map(|(at, _)| *at).collect();
        ends.sort_unstable();
        ends
    };
    let mut sources = ends(&|at| node_of(at).draggable, 1);
    let targets = ends(&|at| node_of(at).draggable || node_of(at).droppable, 2);
    if !is_asked && sources.len() * targets.len() > MAX_UNASKED {
        sources.retain(|&source| ranked.contains(&(source, true)));
    }
    let drag = |from: usize, to: usize| {
        let (source, destination) = (&page.controls[from], &page.controls[to]);
        let description = format!("Drag {} onto {}", source.describe(), destination.describe());
        let choice = Choice {
            control: Some(from),
            destination: Some(target(destination)),
            ..Choice::new(Verb::Drag, description)
        };
        (!page.subtree(source.node).contains(&destination.node)).then_some(choice)
    };
    sources.iter().flat_map(|&from| targets.iter().filter_map(move |&to| drag(from, to))).collect()
}
