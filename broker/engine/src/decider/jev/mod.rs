//! Asks a model for the next move: Jev, or the LLM in its place or after it.

mod answers;
mod batches;
mod decision;
mod ending;
mod evidence;
mod narrowing;
mod options;
mod part_questions;
mod questions;

use super::turn::{Decider, Model, Turn};
use crate::page::Page;
use crate::progress::Progress;
use decision::PartDecision;

#[derive(Clone, Copy)]
pub struct ModelDecider {
    pub model: Model,
    /// The LLM is asked where Jev stops, stalls or leaves a claim in doubt.
    pub second_opinion: bool,
    /// The most options that one question may have.
    pub max_options: usize,
    /// A route may take the next part.
    pub has_route: bool,
}

impl Decider for ModelDecider {
    fn decide(&self, progress: &mut Progress, page: &Page) -> Turn {
        PartDecision::begin(*self, progress, page)
    }
}
