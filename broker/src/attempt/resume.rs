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
struct Entry {
    /// Of the step before.
    effect: Option<Effect>,
    part: usize,
    step: Option<Step>,
    closing: Option<Closing>,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "entry {0} of the history to resume from is not one that a broker sent; pass each `history_entry` back unchanged"
)]
pub struct BadHistory(usize);

impl Attempt {
    /// The entry for the step just taken, or for the closing.
    pub fn history_entry(&self, closing: Option<&Closing>) -> Vec<u8> {
        let mut latest = self.steps.iter().rev();
        let step = if closing.is_none() { latest.next().cloned() } else { None };
        let effect = latest.next().and_then(|step| step.effect.clone());
        serde_json::to_vec(&Entry { effect, part: self.part, step, closing: closing.cloned() }).unwrap_or_default()
    }

    /// Returns the closing, if the history ends in one.
    pub fn restore(&mut self, history: &[Vec<u8>]) -> Result<Option<Closing>, BadHistory> {
        let mut closing = None;
        for (at, bytes) in history.iter().enumerate() {
            let entry = serde_json::from_slice::<Entry>(bytes).ok().filter(|entry| {
                entry.step.is_some() != entry.closing.is_some() && closing.is_none() && at <= self.limits.steps as usize
            });
            let entry = entry.ok_or(BadHistory(at + 1))?;
            if let Some(last) = self.steps.last_mut() {
                last.effect = entry.effect;
            }
            self.advance_to(entry.part);
            self.steps.extend(entry.step);
            closing = entry.closing;
        }
        Ok(closing)
    }
}
