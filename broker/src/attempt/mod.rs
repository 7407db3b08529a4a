//! The rules of one attempt: parts, history, limits and stalls. No I/O and no clock.

mod aim;
mod history;
mod repeats;
mod resume;
#[cfg(test)]
mod tests;

pub use aim::{Aim, outside_quotes, quotations};
pub use history::{Effect, Step, verb_name};
pub use resume::{Closing, Entry};

use crate::config::Limits;
use crate::page::{self, Argument, Choice, Page, Recap};
use crate::words::clip;
use decision_broker_proto::v1::{ActionReport, OutcomeKind, Verb};

const FIRST_WAIT_MS: u32 = 1500;

/// How an attempt ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub kind: OutcomeKind,
    pub reason: String,
}

impl Ending {
    pub fn new(kind: OutcomeKind, reason: impl Into<String>) -> Self {
        Ending { kind, reason: reason.into() }
    }
}

pub struct Attempt {
    pub aim: Aim,
    pub limits: Limits,
    pub steps: Vec<Step>,
    part: usize,
}

impl Attempt {
    pub fn new(aim: Aim, limits: Limits) -> Self {
        Attempt { aim, limits, steps: Vec::new(), part: 0 }
    }

    /// The index of the part being worked on. It never goes back.
    pub fn part(&self) -> usize {
        self.part
    }

    pub fn part_text(&self) -> &str {
        &self.aim.parts[self.part]
    }

    pub fn on_last_part(&self) -> bool {
        self.part + 1 == self.aim.parts.len()
    }

    /// Moves on to `part`, or to the last one.
    pub fn advance_to(&mut self, part: usize) {
        self.part = part.clamp(self.part, self.aim.parts.len() - 1);
    }

    /// Notes what the last action did.
    pub fn observe(&mut self, before: &Recap, after: &Page, report: &ActionReport) -> Result<(), Ending> {
        let Some(step) = self.steps.last_mut() else { return Ok(()) };
        step.effect = Some(Effect::between(before, after, report));
        if report.http_status >= 500 && !self.aim.allow_errors {
            let (request, status) = (clip(&report.http_request, 200), report.http_status);
            let reason = format!(
                "after `{}`, the app answered {request} with {status}; set `allowErrors` if that is expected",
                step.sentence
            );
            return Err(Ending::new(OutcomeKind::AppError, reason));
        }
        Ok(())
    }

    /// Everything that the page and the current part allow.
    pub fn full_menu(&self, page: &Page) -> Vec<Choice> {
        page::menu(page, &self.aim.supplies(self.part))
    }

    /// The menu for a model: without what did nothing, and without submits that have succeeded.
    pub fn menu(&self, page: &Page) -> Vec<Choice> {
        let mut menu = self.full_menu(page);
        if self.steps.is_empty() || page.dialog.is_some() {
            return menu;
        }
        let withheld = |choice: &Choice| repeats::withheld(&self.steps, self.part, self.part_text(), page, choice);
        menu.retain_mut(|choice| {
            if !choice.seek.is_empty()
                && self.steps.iter().any(|it| it.part == self.part && it.sentence == choice.description)
            {
                // The search has been made, and would end the same way.
                choice.seek.clear();
            }
            if choice.values.is_empty() {
                return !withheld(choice);
            }
            if self.steps.iter().any(|step| step.sentence.starts_with(&choice.description)) {
                let offered = choice.clone();
                choice.values.retain(|value| !withheld(&offered.clone().with(value.clone())));
            }
            !choice.values.is_empty()
        });
        menu
    }

    /// How many waits have just gone by.
    pub fn waits(&self) -> u32 {
        self.steps.iter().rev().take_while(|step| step.verb == Verb::Wait).count() as u32
    }

    /// Each wait in a row is twice as patient as the one before.
    pub fn wait(&self) -> Choice {
        Choice::new(Verb::Wait, "Wait for the page to change")
            .with(Argument::WaitMs(FIRST_WAIT_MS << self.waits().min(3)))
    }

    /// Adds the choice to the history, unless a limit forbids it.
    pub fn take(&mut self, page: &Page, choice: &Choice) -> Result<(), Ending> {
        if self.steps.len() >= self.limits.steps as usize {
            let reason = format!("the aim was not reached within the limit of {} steps", self.limits.steps);
            return Err(Ending::new(OutcomeKind::StepLimit, reason));
        }
        let (sentence, form) = (choice.sentence(), repeats::form(page, choice));
        let step = Step { part: self.part, verb: choice.verb, sentence, page: page.fingerprint, form, effect: None };
        if let Some(reason) = repeats::stall(&self.steps, &step, &self.limits) {
            return Err(Ending::new(OutcomeKind::Stalled, reason));
        }
        self.steps.push(step);
        Ok(())
    }

    pub fn history(&self) -> Vec<String> {
        self.steps.iter().map(Step::line).collect()
    }
}
