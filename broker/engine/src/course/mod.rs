//! How far an attempt has come: its aim, the part that it is on, and its history. Deciders and
//! routes both work from this.

mod aim;
mod earlier;
mod ending;
mod faded;
mod guard;
mod history;
mod limits;
mod looking;
mod peers;
mod repeats;
mod sent;
mod signs;
mod submit;
#[cfg(test)]
mod tests;
mod why;

pub use aim::AimError;
pub use ending::Ending;
pub use limits::Limits;

pub(crate) use aim::Aim;
pub(crate) use ending::{Closing, Move};
pub(crate) use history::{Effect, Form, Step};
pub(crate) use sent::{Answer, Sent};
pub(crate) use signs::Signs;
pub(crate) use submit::Submit;

use crate::language::purpose::Purpose;
use crate::masks::mask;
use crate::page::{self, Choice, Page, Recap};
use crate::text::clip;
use crate::worker::{ActionReport, Argument, OutcomeKind, Verb};
use guard::{Guard, Ruling};

const FIRST_WAIT_MS: u32 = 1500;

pub(crate) struct Course {
    pub aim: Aim,
    pub limits: Limits,
    pub steps: Vec<Step>,
    pub signs: Signs,
    part: usize,
}

impl Course {
    pub fn new(aim: Aim, limits: Limits) -> Self {
        Course {
            aim,
            limits,
            steps: Vec::new(),
            signs: Signs::default(),
            part: 0,
        }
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

    pub fn steps_in_part(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.part == self.part)
    }

    pub fn last_effect(&self) -> Option<&Effect> {
        self.steps.last()?.effect.as_ref()
    }

    /// The texts that came and went after the last action.
    pub fn flashed(&self) -> &[String] {
        self.last_effect().map_or(&[], |effect| &effect.flashed)
    }

    /// The names that the current part mentions, and whose values the worker has not found yet.
    pub fn deferred(&self, page: &Page) -> Vec<String> {
        let is_needed = |name: &&String| {
            let is_typeable = self.aim.names.typeable().any(|input| input == *name);
            is_typeable && self.part_text().contains(&mask(name))
        };
        page.deferred.iter().filter(is_needed).cloned().collect()
    }

    /// Notes what the last action did.
    pub fn observe(
        &mut self,
        before: &Recap,
        after: &Page,
        report: &ActionReport,
    ) -> Result<(), Ending> {
        let Some(step) = self.steps.last_mut() else {
            return Ok(());
        };
        step.effect = Some(Effect::between(before, after, report));
        let status = report.http_status;
        if status < 500 || self.aim.allow_errors {
            return Ok(());
        }
        let request = clip(&report.http_request, 200);
        let reason = format!(
            "after `{}`, the app answered {request} with {status}; \
             set `allowErrors` if that is expected",
            step.sentence
        );
        Err(Ending::new(OutcomeKind::AppError, reason))
    }

    /// Everything that the page and the current part allow.
    pub fn full_menu(&self, page: &Page) -> Vec<Choice> {
        page::menu(page, &self.aim.supplies(self.part))
    }

    /// The menu for a model: without what adds nothing or did nothing, without what would send a
    /// write again, and for a part that only checks, without anything that could make it come true.
    pub fn menu(&self, page: &Page) -> Vec<Choice> {
        let mut menu = self.full_menu(page);
        if page.dialog.is_some() {
            return menu;
        }
        menu.retain(|choice| !choice.is_redundant(page));
        if self.aim.purpose(self.part) == Purpose::Check {
            menu.retain(|choice| looking::only_looks(page, choice));
        }
        if !self.steps.is_empty() {
            let guard = Guard::new(self, page);
            menu.retain_mut(|choice| match guard.rule_on(choice) {
                Ruling::Unrelated => self.trim_repeats(page, choice),
                Ruling::Allowed => true,
                Ruling::Withheld => false,
            });
        }
        menu
    }

    /// Takes from the choice what the history rules out. False if nothing of it is left.
    fn trim_repeats(&self, page: &Page, choice: &mut Choice) -> bool {
        let is_withheld = |choice: &Choice| {
            repeats::withheld(&self.steps, self.part, self.part_text(), page, choice)
        };
        let took_it = |step: &Step| step.option() == choice.description;
        // A search that has been made would end the same way.
        if !choice.seek.is_empty() && self.steps_in_part().any(took_it) {
            choice.seek.clear();
        }
        if choice.values.is_empty() {
            return !is_withheld(choice);
        }
        if self.steps.iter().any(took_it) {
            let offered = choice.clone();
            choice
                .values
                .retain(|value| !is_withheld(&offered.clone().with(value.clone())));
        }
        !choice.values.is_empty()
    }

    /// How many waits have just gone by.
    pub fn waits(&self) -> u32 {
        let waits = self
            .steps
            .iter()
            .rev()
            .take_while(|step| step.verb == Verb::Wait);
        waits.count() as u32
    }

    /// Each wait in a row is twice as patient as the one before.
    pub fn wait(&self) -> Choice {
        let time = Argument::WaitMs(FIRST_WAIT_MS << self.waits().min(3));
        Choice::plain(Verb::Wait, "Wait for the page to change").with(time)
    }

    /// Adds the choice to the history, unless a limit forbids it.
    pub fn take(&mut self, page: &Page, choice: &Choice) -> Result<(), Ending> {
        let limit = self.limits.steps;
        if self.steps.len() >= limit as usize {
            let reason = format!("the aim was not reached within the limit of {limit} steps");
            return Err(Ending::new(OutcomeKind::StepLimit, reason));
        }
        let control = choice.control(page);
        let step = Step {
            part: self.part,
            verb: choice.verb,
            sentence: choice.sentence(),
            without_value: choice.value().map(|_| choice.description.clone()),
            name: control.map(|control| clip(&control.name, history::MAX_NAME).into()),
            page: page.fingerprint,
            form: repeats::form(page, choice),
            submit: Submit::of(page, choice),
            field: control
                .filter(|_| choice.verb.types())
                .map(|control| control.describe()),
            shown: earlier::marks(page, &self.aim.parts[self.part + 1..]),
            effect: None,
        };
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
