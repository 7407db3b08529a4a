//! Plans how a menu too long for one question is put to the model. Nothing is dropped unseen: options are ranked, and
//! the next tranche is shown whenever the model finds nothing in the last.

use crate::attempt::Attempt;
use crate::page::{Choice, Page, Relevance, best_first};
use std::collections::HashMap;

/// How many options are shown first when the aim's words single some out.
const SHORTLIST: usize = 60;
/// How many options one round of chunks covers.
const TRANCHE: usize = 600;
/// A term in at most four options singles them out.
const SINGLED_OUT: f64 = 0.5;

/// What one question can hold.
#[derive(Clone, Copy)]
pub struct Room {
    pub options: usize,
    pub bytes: usize,
}

impl Room {
    /// Splits options, in order, into runs that each fit. `weight` gives an option's bytes.
    pub fn chunks(self, options: &[usize], weight: impl Fn(usize) -> usize) -> Vec<Vec<usize>> {
        let mut chunks: Vec<Vec<usize>> = Vec::new();
        let mut used = 0;
        for &option in options {
            match chunks.last_mut() {
                // Two always fit, so that every round of a tournament shrinks the field.
                Some(chunk)
                    if chunk.len() < 2 || (chunk.len() < self.options && used + weight(option) <= self.bytes) =>
                {
                    used += weight(option);
                    chunk.push(option);
                }
                _ => {
                    used = weight(option);
                    chunks.push(vec![option]);
                }
            }
        }
        chunks
    }
}

/// The menu's indices, likeliest first, in the tranches that the model will see one after another.
pub fn tranches(attempt: &Attempt, page: &Page, menu: &[Choice], room: Room) -> Vec<Vec<usize>> {
    let control = |choice: &Choice| choice.control.map(|at| &page.controls[at]);
    let texts = menu.iter().map(|choice| {
        let around = control(choice).into_iter().flat_map(|it| page.subtree(it.scope).take(40));
        let around = around.filter(|_| choice.destination.is_none()).map(|at| page.nodes[at].name.as_str());
        // The verb and role are left out: "click" and "button" say nothing about which.
        let named = choice.description.find(['"', '{']).map_or("", |at| &choice.description[at..]);
        around.chain([named]).collect::<Vec<_>>().join(" ")
    });
    let matches =
        Relevance::new(&format!("{} {}", attempt.part_text(), page.spell_out(attempt.part_text()))).score(texts);

    // Options are of a kind if they have the same verb and role and their controls sit at the same depth.
    let kind = |choice: &Choice| {
        (choice.verb, control(choice).map(|it| (&page.nodes[it.node].role, page.nodes[it.node].depth)))
    };
    let mut kinds = HashMap::new();
    menu.iter().for_each(|choice| *kinds.entry(kind(choice)).or_insert(0_usize) += 1);
    let just_shown = attempt.steps.last().and_then(|step| step.effect.as_ref()).map(|effect| &effect.appeared);
    let scores: Vec<f64> = (menu.iter().zip(&matches))
        .map(|(choice, matched)| {
            let within = |roles: &[&str]| {
                control(choice)
                    .is_some_and(|it| page.ancestors(it.node).any(|at| roles.contains(&page.nodes[at].role.as_str())))
            };
            let bonuses = [
                (kinds.get(&kind(choice)).is_some_and(|count| *count <= 20), 0.3),
                (within(&["dialog", "alertdialog", "menu"]), 0.3),
                (control(choice).is_some_and(|it| just_shown.is_some_and(|shown| shown.contains(&it.name))), 0.05),
                (!within(&["banner", "navigation", "contentinfo"]), 0.01),
            ];
            matched + bonuses.iter().filter(|(earned, _)| *earned).map(|(_, bonus)| bonus).sum::<f64>()
        })
        .collect();

    let order = best_first(&scores);
    let singled_out = matches.iter().any(|score| *score >= SINGLED_OUT);
    let first = if singled_out { SHORTLIST.min(room.options) } else { TRANCHE };
    let (first, rest) = order.split_at(first.min(order.len()));
    std::iter::once(first).chain(rest.chunks(TRANCHE)).map(<[usize]>::to_vec).collect()
}
