//! Asks a model for the next move: Jev, or the LLM in its place or after it.

mod answers;
mod ending;
mod inquiry;
mod narrow;
mod options;
mod questions;
mod ruling;
mod sheet;
mod tournament;

use super::turn::{Decider, Model, Turn};
use crate::page::Page;
use crate::progress::Progress;
use inquiry::PartInquiry;

#[derive(Clone, Copy)]
pub struct Jev {
    pub model: Model,
    /// The LLM is asked where Jev stops, stalls or leaves a claim in doubt.
    pub second_opinion: bool,
    /// The most options that one question may have.
    pub max_options: usize,
    /// A route may take the next part.
    pub has_route: bool,
}

impl Decider for Jev {
    fn decide(&self, progress: &mut Progress, page: &Page) -> Turn {
        PartInquiry::begin(*self, progress, page)
    }
}
