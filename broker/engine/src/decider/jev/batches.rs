//! Plans how a menu too long for one question is put to the model. Nothing is dropped unseen:
//! options are ranked, and the next batch is shown whenever the model finds nothing in the last.

use super::options::RESERVED;
use crate::page::{Choice, Page, Relevance, best_first};
use crate::progress::Progress;
use crate::protocol::Role;
use std::collections::HashMap;

/// With the page and its history, this fits Jev's 32,000 tokens at two bytes a token.
const MENU_BYTES: usize = 26_000;
/// How many options are shown first when the aim's words single some out.
const SHORTLIST: usize = 60;
/// How many options one round of chunks covers.
const BATCH: usize = 600;
/// A term in at most four options singles them out.
const SINGLED_OUT: f64 = 0.5;
/// More options of one kind than this are a list.
const FEW: usize = 20;

/// What one question can hold.
#[derive(Clone, Copy)]
pub struct QuestionCapacity {
    pub options: usize,
    pub bytes: usize,
}

/// About the bytes that an option adds to a request, with its value question.
fn weight(choice: &Choice, part: &str) -> usize {
    let own = choice.description.len() + 30;
    if choice.values.is_empty() {
        return own;
    }
    let values: usize = choice
        .values
        .iter()
        .map(|value| value.to_string().len())
        .sum();
    own + part.len() / 2 + values + 100
}

impl QuestionCapacity {
    pub fn new(max_options: usize, progress: &Progress) -> Self {
        QuestionCapacity {
            options: max_options - RESERVED.len(),
            bytes: MENU_BYTES >> progress.halvings,
        }
    }

    pub fn holds(self, menu: &[Choice], part: &str) -> bool {
        let all: Vec<usize> = (0..menu.len()).collect();
        self.chunks(&all, menu, part).len() <= 1
    }

    /// Splits options, in order, into runs that each fit.
    pub fn chunks(self, options: &[usize], menu: &[Choice], part: &str) -> Vec<Vec<usize>> {
        let mut chunks: Vec<Vec<usize>> = Vec::new();
        let mut used = 0;
        for &option in options {
            let weight = weight(&menu[option], part);
            // Two always fit, so that every round of narrowing leaves fewer options.
            let has_room =
                |count: usize| count < 2 || (count < self.options && used + weight <= self.bytes);
            match chunks.last_mut() {
                Some(chunk) if has_room(chunk.len()) => {
                    used += weight;
                    chunk.push(option);
                }
                _ => {
                    used = weight;
                    chunks.push(vec![option]);
                }
            }
        }
        chunks
    }
}

/// What the option and its row say. "Click" and "button" say nothing about which, so are left out.
fn about(choice: &Choice, page: &Page) -> String {
    let mut texts = Vec::new();
    if let Some(control) = choice
        .control(page)
        .filter(|_| choice.destination.is_none())
    {
        let row = page.nodes[page.subtree(control.scope)].iter().take(40);
        texts.extend(row.map(|node| node.name.as_str()));
    }
    texts.extend(choice.texts(page));
    texts.join(" ")
}

/// What speaks for each option, whatever the aim says.
fn bonuses(progress: &Progress, page: &Page, menu: &[Choice]) -> Vec<f64> {
    // Options are of a kind if they have the same verb and role, and their controls the same depth.
    let kind = |choice: &Choice| {
        (
            choice.verb,
            choice.node(page).map(|node| (&node.role, node.depth)),
        )
    };
    let mut counts: HashMap<_, usize> = HashMap::new();
    for choice in menu {
        *counts.entry(kind(choice)).or_default() += 1;
    }
    let just_shown = progress
        .last_effect()
        .map_or(&[][..], |effect| &effect.appeared);
    let bonus = |choice: &Choice| {
        let control = choice.control(page);
        let is_within = |roles: &[Role]| {
            let mut ancestors = control
                .into_iter()
                .flat_map(|control| page.ancestors(control.node));
            ancestors.any(|at| roles.contains(&page.nodes[at].role))
        };
        let bonuses = [
            (
                counts.get(&kind(choice)).is_some_and(|count| *count <= FEW),
                0.3,
            ),
            (
                is_within(&[Role::Dialog, Role::AlertDialog, Role::Menu]),
                0.3,
            ),
            (
                control.is_some_and(|control| just_shown.contains(&control.name)),
                0.05,
            ),
            (
                !is_within(&[Role::Banner, Role::Navigation, Role::ContentInfo]),
                0.01,
            ),
        ];
        bonuses
            .iter()
            .filter(|(is_earned, _)| *is_earned)
            .map(|(_, bonus)| bonus)
            .sum::<f64>()
    };
    menu.iter().map(bonus).collect()
}

/// The menu's indices, likeliest first, in the batches that the model will see one after another.
pub fn batches(
    progress: &Progress,
    page: &Page,
    menu: &[Choice],
    capacity: QuestionCapacity,
) -> Vec<Vec<usize>> {
    let part = progress.part_text();
    let relevance = Relevance::new(&format!("{part} {}", page.spell_out(part)));
    let matches = relevance.score(menu.iter().map(|choice| about(choice, page)));
    let bonuses = bonuses(progress, page, menu);
    let scores: Vec<f64> = matches
        .iter()
        .zip(bonuses)
        .map(|(matched, bonus)| matched + bonus)
        .collect();

    let order = best_first(&scores);
    let is_singled_out = matches.iter().any(|score| *score >= SINGLED_OUT);
    let first_size = if is_singled_out {
        SHORTLIST.min(capacity.options)
    } else {
        BATCH
    };
    let (first, rest) = order.split_at(first_size.min(order.len()));
    std::iter::once(first)
        .chain(rest.chunks(BATCH))
        .map(<[usize]>::to_vec)
        .collect()
}
