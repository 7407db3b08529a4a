//! Who chooses the next action: Jev, or the built-in `literal` decider.

pub(crate) mod amounts;
mod checks;
mod expect;
mod jev;
mod literal;
mod turn;

pub use turn::{Answers, Candidate, Failure, FailureKind, Model, Questions, Source};

pub(crate) use jev::ModelDecider;
pub(crate) use literal::Literal;
pub(crate) use turn::{Decided, Decider, PendingDecision, Turn};
