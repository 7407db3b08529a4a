//! The rules of one attempt: parts, history, limits and stalls. No I/O and no clock.

mod aim;
mod history;
mod purpose;
mod repeats;
mod resume;
mod signs;
#[cfg(test)]
mod tests;

pub use aim::{Aim, outside_quotes, quotations};
pub use history::{Effect, Step, verb_name};
pub use purpose::{Purpose, Subject};
pub use resume::{Closing, Entry};
pub use signs::Signs;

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
    pub signs: Signs,
    part: usize,
}

impl Attempt {
    pub fn new(aim: Aim, limits: Limits) -> Self {
        Attempt { aim, limits, steps: Vec::new(), signs: Signs::default(), part: 0 }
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

    /// Moves past the parts that only set the scene. A decider has nothing to do in them.
    pub fn pass_settings(&mut self) {
        while self.aim.purpose(self.part) == Purpose::Setting {
            self.part += 1;
        }
    }

    /// The names that the current part mentions, and whose values the worker has not found yet.
    pub fn deferred(&self, page: &Page) -> Vec<String> {
        let is_needed =
            |name: &&String| self.aim.inputs.contains(name) && self.part_text().contains(&format!("{{{name}}}"));
        page.deferred.iter().filter(is_needed).cloned().collect()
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

    /// The menu for a model: without what adds nothing or did nothing, without submits that have succeeded, and for a
    /// part that only checks, without anything that could make the check come true.
    pub fn menu(&self, page: &Page) -> Vec<Choice> {
        let mut menu = self.full_menu(page);
        if page.dialog.is_some() {
            return menu;
        }
        menu.retain(|choice| !choice.is_redundant(page));
        if self.aim.purpose(self.part) == Purpose::Check {
            menu.retain(|choice| purpose::only_looks(page, choice));
        }
        if self.steps.is_empty() {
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
        let field = choice
            .control
            .filter(|_| matches!(choice.verb, Verb::Fill | Verb::Append))
            .map(|at| page.controls[at].describe());
        let step =
            Step { part: self.part, verb: choice.verb, sentence, page: page.fingerprint, form, field, effect: None };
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
