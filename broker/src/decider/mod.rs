//! Who chooses the next action: Jev, or the built-in `literal` decider.

mod answers;
pub mod jev;
pub mod literal;
mod narrow;
mod questions;

use crate::attempt::Closing;
use crate::page::Choice;
use decision_broker_proto::v1::{Candidate, Source, Usage};

/// What a decider wants to happen next.
#[derive(Debug)]
pub enum Move {
    Act(Choice),
    Close(Closing),
}

#[derive(Debug)]
pub struct Decided {
    pub next: Move,
    pub source: Source,
    pub probability: f64,
    /// Likeliest first.
    pub candidates: Vec<Candidate>,
    /// The page as a model read it; empty if none did.
    pub page: String,
}

pub fn add_usage(total: &mut Usage, more: Usage) {
    total.model_calls = total.model_calls.saturating_add(more.model_calls);
    total.input_tokens = total.input_tokens.saturating_add(more.input_tokens);
    total.output_tokens = total.output_tokens.saturating_add(more.output_tokens);
    total.cost_nano_usd = total.cost_nano_usd.saturating_add(more.cost_nano_usd);
}
