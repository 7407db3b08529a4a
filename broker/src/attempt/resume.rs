//! The history as the worker keeps it, so that any replica can go on with an attempt.

use super::{Attempt, Effect, Step};
use serde::{Deserialize, Serialize};

/// A decision after which no action follows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Closing {
    /// A claim of completion. With a doubt, only the test's `verify` can uphold it.
    Finish {
        doubt: Option<String>,
    },
    Stop {
        reason: String,
    },
}

/// What one decision added. Replicas of neighbouring versions read each other's, so new fields need defaults.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// Of the step before.
    effect: Option<Effect>,
    part: usize,
    step: Option<Step>,
}

impl Attempt {
    pub fn entry(&self, took_step: bool) -> Entry {
        let mut latest = self.steps.iter().rev();
        let step = if took_step { latest.next().cloned() } else { None };
        Entry { effect: latest.next().and_then(|step| step.effect.clone()), part: self.part, step }
    }

    /// False if the entry takes the attempt past its limit.
    pub fn restore(&mut self, entry: Entry) -> bool {
        if let Some(last) = self.steps.last_mut() {
            last.effect = entry.effect;
        }
        self.advance_to(entry.part);
        self.steps.extend(entry.step);
        self.steps.len() <= self.limits.steps as usize
    }
}
