//! Where a replay stands.

use super::doubt::Doubt;
use crate::route::ask_reason::AskReason;
use crate::route::departure::Departure;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A replay is `Settled` as a rule: the worker lets the page hold still, as it did for the
/// recording. Where it knows all that is to come, and the next step would lose nothing that came late,
/// it is `Unsettled`, and the worker observes at once.
///
/// If a control or an effect is not there yet, the replay is `Waiting`, and has the worker look
/// again until it comes or patience runs out. Once it has come, the replay is `Settled`.
///
/// Where the route cannot go on, the decider leads, and the replay is `OffRoute`. A model is shown
/// only a page that has held still, so an `Unsettled` replay first looks again and is `Settled`, and one
/// whose own action failed is `OffRouteUnsettled` until it has looked again. An attempt that has no route is
/// `OffRoute` throughout.
///
/// From `OffRoute` it is back on the route when the decider's action has the route's effect, when a
/// check holds, or when the next step of the current part fits the page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ReplayState {
    Unsettled,
    #[default]
    Settled,
    Waiting {
        /// Counted from the attempt's start.
        since: Duration,
    },
    OffRouteUnsettled,
    OffRoute,
}

impl ReplayState {
    /// The page that is observed in this state has held still.
    pub fn is_settled(self) -> bool {
        !matches!(
            self,
            ReplayState::Unsettled | ReplayState::OffRouteUnsettled
        )
    }

    pub fn is_on_route(self) -> bool {
        !matches!(self, ReplayState::OffRouteUnsettled | ReplayState::OffRoute)
    }

    pub fn unsettle(&mut self) {
        *self = match self.is_on_route() {
            true => ReplayState::Unsettled,
            false => ReplayState::OffRouteUnsettled,
        };
    }

    pub(super) fn look_again(&mut self) {
        *self = match *self {
            ReplayState::Unsettled => ReplayState::Settled,
            ReplayState::OffRouteUnsettled => ReplayState::OffRoute,
            settled => settled,
        };
    }

    pub(super) fn leave_route(&mut self) {
        *self = if self.is_settled() {
            ReplayState::OffRoute
        } else {
            ReplayState::OffRouteUnsettled
        };
    }

    /// The route's patience goes on running, as the page may still be on its way.
    pub(super) fn pass_check(&mut self) {
        if !self.is_on_route() {
            self.pass_action();
        }
    }

    pub(super) fn pass_action(&mut self) {
        *self = if self.is_settled() {
            ReplayState::Settled
        } else {
            ReplayState::Unsettled
        };
    }
}

/// How the last action relates to a step of the route.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StepMatch {
    /// It is that step.
    Same,
    /// The decider chose it because that step's control was not found.
    Guess {
        /// The end of its control's description, which says nothing of a change if both have it.
        place: Option<String>,
    },
}

/// The step of the route that the last action is held against.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LastAction {
    pub step: usize,
    pub relation: StepMatch,
    /// What flashed when the step was recorded has been seen again.
    pub has_flashed: bool,
}

impl LastAction {
    pub(super) fn new(step: usize, relation: StepMatch) -> Self {
        LastAction {
            step,
            relation,
            has_flashed: false,
        }
    }

    pub(super) fn is_guess(&self) -> bool {
        self.relation != StepMatch::Same
    }
}

/// The worker keeps this with the history, so that another replica can go on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReplayPosition {
    pub state: ReplayState,
    /// The first step that is not accounted for.
    pub cursor: usize,
    /// Absent if the last action stands for no step.
    pub last_action: Option<LastAction>,
    pub departures: Vec<Departure>,
    pub doubt: Doubt,
    /// What has raised the doubt since a model was last asked.
    #[serde(default)]
    pub doubt_reasons: Vec<AskReason>,
    /// The changes behind the doubt. They are told only if the attempt fails or goes unjudged.
    pub unexplained: Vec<Departure>,
    /// What the route last looked for in vain.
    pub missing: Vec<String>,
    /// The action whose writes were last waited for, and since when.
    #[serde(default)]
    pub write_wait: Option<(u32, Duration)>,
    /// Nothing but incidental writes has raised the doubt.
    #[serde(default)]
    pub is_doubt_incidental: bool,
    /// Hashes of the changes in writes that have been noted.
    #[serde(default)]
    pub noted_writes: Vec<u32>,
}
