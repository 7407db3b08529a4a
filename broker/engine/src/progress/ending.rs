//! What can come next in an attempt, and how it ends.

use crate::page::Choice;
use crate::protocol::OutcomeKind;

#[derive(Debug)]
pub(crate) enum Move {
    Act(Choice),
    Close(Closing),
}

/// A decision after which no action follows.
#[derive(Clone, Debug)]
pub(crate) enum Closing {
    /// A claim of completion. With a doubt, only the test's `verify` can uphold it.
    Finish {
        doubt: Option<String>,
    },
    Stop {
        reason: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub kind: OutcomeKind,
    pub reason: String,
}

impl Ending {
    pub fn new(kind: OutcomeKind, reason: impl Into<String>) -> Self {
        Ending {
            kind,
            reason: reason.into(),
        }
    }
}
