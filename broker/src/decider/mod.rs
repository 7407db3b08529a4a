//! Who chooses the next action: Jev, or the built-in `literal` decider.

mod answers;
pub mod jev;
pub mod literal;
mod narrow;
mod questions;

use crate::page::Choice;
use decision_broker_proto::v1::{Candidate, Source, Usage};

/// What a decider wants to happen next.
#[derive(Debug)]
pub enum Move {
    Act(Choice),
    /// A claim of completion. With a doubt, only the test's `verify` can uphold it.
    Finish {
        doubt: Option<String>,
    },
    Stop {
        reason: String,
    },
}

#[derive(Debug)]
pub struct Decided {
    pub next: Move,
    pub source: Source,
    pub probability: f64,
    pub candidates: Vec<Candidate>,
}

pub fn add_usage(total: &mut Usage, more: Usage) {
    total.model_calls = total.model_calls.saturating_add(more.model_calls);
    total.input_tokens = total.input_tokens.saturating_add(more.input_tokens);
    total.output_tokens = total.output_tokens.saturating_add(more.output_tokens);
    total.cost_nano_usd = total.cost_nano_usd.saturating_add(more.cost_nano_usd);
}
