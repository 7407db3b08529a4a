//! Where a replay stands.

use super::doubt::Doubt;
use crate::route::change::{Change, Seen, Weight};
use crate::route::departure::{Alarm, Departure};
use crate::route::fact::Fact;
use crate::route::step::RouteStep;
use std::time::Duration;

/// A replay is `Settled` as a rule: the worker lets the page hold still, as it did for the
/// recording. After a step that only fills a field it is `Brisk`, and the worker observes at once.
/// A route of format 1 is `Brisk` after every step, unless it is being recorded anew.
///
/// If a control or an effect is not there yet, the replay is `Waiting`, and has the worker look
/// again until it comes or patience runs out. Once it has come, the replay is `Settled`.
///
/// Where the route cannot go on, the decider leads, and the replay is `Astray`. A model is shown
/// only a page that has held still, so a `Brisk` replay first looks again and is `Settled`, and one
/// whose own action failed is `Stumbled` until it has looked again. An attempt that has no route is
/// `Astray` throughout.
///
/// From `Astray` it is back on the route when the decider's action has the route's effect, when a
/// check holds, or when the next step of the current part fits the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Brisk,
    Settled,
    Waiting {
        /// Counted from the attempt's start.
        since: Duration,
    },
    Stumbled,
    Astray,
}

impl State {
    /// The page that is observed in this state has held still.
    pub fn is_settled(self) -> bool {
        !matches!(self, State::Brisk | State::Stumbled)
    }

    pub fn is_on_route(self) -> bool {
        !matches!(self, State::Stumbled | State::Astray)
    }

    pub(super) fn look_again(&mut self) {
        *self = match *self {
            State::Brisk => State::Settled,
            State::Stumbled => State::Astray,
            settled => settled,
        };
    }

    pub(super) fn leave_route(&mut self) {
        *self = if self.is_settled() {
            State::Astray
        } else {
            State::Stumbled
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
            State::Settled
        } else {
            State::Brisk
        };
    }
}

/// How the last action relates to a step of the route.
#[derive(Clone, Debug, PartialEq)]
pub enum Likeness {
    /// It is that step.
    Same,
    /// The decider chose it because that step's control was not found.
    Guess {
        /// The end of its control's description, which says nothing of a change if both have it.
        place: Option<String>,
    },
}

/// Holds the last action against a step of the route.
#[derive(Clone, Debug)]
pub struct Watch {
    pub step: usize,
    pub likeness: Likeness,
    /// What the route expects and has not yet seen.
    pub pending: Vec<Fact>,
    pub alarm: Option<Alarm>,
    /// What flashed when the step was recorded has been seen again.
    pub has_flashed: bool,
}

impl Watch {
    pub(super) fn new(at: usize, step: &RouteStep, likeness: Likeness) -> Self {
        Watch {
            step: at,
            likeness,
            pending: step.effect.clone(),
            alarm: None,
            has_flashed: false,
        }
    }

    pub(super) fn is_guess(&self) -> bool {
        self.likeness != Likeness::Same
    }

    pub(super) fn is_borne_out(&self) -> bool {
        self.pending.is_empty() && self.alarm.is_none()
    }

    pub(super) fn see(&mut self, facts: &[Seen], step: &RouteStep, change: &Change) {
        let is_seen = |expected: &Fact| facts.iter().any(|seen| expected.is_met_by(&seen.fact));
        self.pending.retain(|expected| !is_seen(expected));
        self.has_flashed |= !step.flashes.is_empty() && step.flashes.iter().all(is_seen);
        if self.alarm.is_some() {
            return;
        }
        let is_alarming = |seen: &&Seen| {
            let mut known = step.effect.iter().chain(&step.flashes);
            seen.weight == Weight::Alarm && !known.any(|known| known.is_met_by(&seen.fact))
        };
        if let Some(seen) = facts.iter().find(is_alarming) {
            self.alarm = Some(Alarm::Shown(seen.fact.clone()));
        } else if change.effect.blocked && !step.effect.contains(&Fact::Changed) {
            self.alarm = Some(Alarm::Reported(change.effect.note.clone()));
        }
    }
}

/// The worker keeps this with the history, so that another replica can go on.
#[derive(Clone, Debug)]
pub struct Position {
    pub state: State,
    /// The first step that is not accounted for.
    pub cursor: usize,
    /// Absent if the last action stands for no step.
    pub watch: Option<Watch>,
    pub departures: Vec<Departure>,
    pub doubt: Doubt,
    /// The changes behind the doubt. They are told only if the attempt fails or goes unjudged.
    pub unexplained: Vec<Departure>,
    /// What the route last looked for in vain.
    pub missing: Vec<String>,
}
