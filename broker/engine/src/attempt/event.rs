//! What goes into an attempt, and what comes out.

use super::late::LateBasis;
use crate::decider::{Answers, Candidate, Failure, Questions, Source};
use crate::page::{PageError, PageSummary};
use crate::progress::Ending;
use crate::protocol::{Action, Observation, Verification};
use crate::route::{Departure, Route};
use std::sync::Arc;

/// How many candidates the worker is told of.
const LIKELIEST: usize = 5;

#[derive(Debug)]
pub enum Event {
    /// The last message, or at first `accepted`, has gone to the worker.
    Sent,
    Observed(Box<Observation>),
    Verified(Verification),
    /// The worker has run out of time, and says which clock it was.
    GaveUp(String),
    /// The worker cannot go on, and says what was thrown.
    WorkerFailed(String),
    Answered(Result<Answers, Failure>),
    /// The attempt's time limit has passed.
    OutOfTime,
}

/// Each event has exactly one, and performing it leads to the next event.
#[derive(Debug)]
pub enum Effect {
    /// Wait for the worker's next message.
    Listen,
    Send(Box<Decision>),
    /// Put the questions to Jev, while still listening to the worker.
    Ask(Questions),
    End(Box<Outcome>),
}

#[derive(Debug)]
pub struct Decision {
    pub number: u32,
    pub action: Action,
    pub description: String,
    /// What another replica needs of this decision to go on.
    pub history_entry: Vec<u8>,
    /// The next observation need not wait for the page to hold still.
    pub is_brisk: bool,
    /// Absent for looking again, which is no step.
    pub grounds: Option<Grounds>,
}

/// Who made a decision, and from what.
#[derive(Debug)]
pub struct Grounds {
    pub source: Source,
    pub probability: f64,
    /// Likeliest first.
    pub menu: Vec<Candidate>,
    /// How likely a model found it that the part is complete.
    pub completion: Option<f64>,
    /// The page as a model read it; empty if none did.
    pub page: String,
    pub whereabouts: Whereabouts,
    /// Why a model was asked on the way to it, though there was a route.
    pub asked: Vec<String>,
}

/// Where an attempt stands.
#[derive(Debug)]
pub struct Whereabouts {
    pub part: String,
    pub summary: Arc<PageSummary>,
    /// The last line of the history.
    pub previous: String,
    /// Only what came of that action.
    pub previous_result: String,
}

/// A decision that a limit forbade.
#[derive(Debug)]
pub struct Forbidden {
    pub description: String,
    pub grounds: Grounds,
}

impl Grounds {
    pub fn likeliest(&self) -> &[Candidate] {
        likeliest(&self.menu)
    }
}

pub(super) fn likeliest(menu: &[Candidate]) -> &[Candidate] {
    &menu[..menu.len().min(LIKELIEST)]
}

#[derive(Debug)]
pub struct Outcome {
    pub ending: Ending,
    pub part: String,
    /// One line for each step.
    pub history: Vec<String>,
    /// The likeliest options at the last decision.
    pub candidates: Vec<Candidate>,
    pub healed: Vec<Departure>,
    /// Why a model was asked, though there was a route.
    pub asked: Vec<String>,
    /// Those of the questions that led to no decision.
    pub asked_last: Vec<String>,
    /// To be stored if the whole test then passes.
    pub learned: Option<Route>,
    /// What the route last looked for in vain.
    pub missing: Vec<String>,
    pub warnings: Vec<String>,
    /// Set if it completed, unless the test allows errors.
    pub late_basis: Option<LateBasis>,
    /// Absent if no page ever arrived, or if the last decision was to finish or stop on it.
    pub whereabouts: Option<Whereabouts>,
    pub forbidden: Option<Box<Forbidden>>,
}

/// What the worker may send next.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Expected {
    #[strum(to_string = "`start`")]
    Start,
    #[strum(to_string = "`observation`")]
    Observation,
    #[strum(to_string = "`verification`")]
    Verification,
    #[strum(to_string = "no message before the decision")]
    Nothing,
}

/// How a worker broke the protocol.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Breach {
    #[error("messages are out of order: expected {expected}, got `{got}`")]
    OutOfOrder {
        expected: Expected,
        got: &'static str,
    },
    #[error(
        "messages are out of order: the observation follows decision {follows}, \
         but the last was {last}"
    )]
    AfterOtherDecision { follows: u32, last: u32 },
    #[error("an observation after a decision needs `last_action` with a status")]
    NoReport,
    #[error("an observation after a decision with `verify_part` needs `part_verification`")]
    NoPartVerification,
    #[error(transparent)]
    Page(#[from] PageError),
    #[error(
        "entry {0} of the history is not one that a broker sent; \
         pass each `history_entry` back unchanged"
    )]
    ForeignEntry(usize),
    #[error(
        "entry {0} of the history is from a newer decision-broker; \
         finish upgrading the replicas, and run the test again"
    )]
    NewerEntry(usize),
    #[error("`resume` needs the `first` and the `previous` observation")]
    NoPages,
}
