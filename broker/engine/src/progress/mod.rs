//! How far an attempt has come: the part of its aim that it is on, and its history. Deciders and
//! routes both work from this.

mod belonging;
mod complaint;
mod completion;
mod earlier;
mod ending;
mod faded;
mod gestures;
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
mod writes;

pub use ending::Ending;
pub use limits::Limits;

pub(crate) use belonging::{Again, Unfinished};
pub(crate) use complaint::Complaint;
pub(crate) use ending::{Closing, Move};
pub(crate) use history::{ActionEffect, NamedGesture, Step};
pub(crate) use sent::{Answer, Sent};
pub(crate) use signs::Signs;
pub(crate) use submit::Submit;

use crate::aim::Aim;
use crate::aim::purpose::Purpose;
use crate::page::{self, Choice, Needed, Page, PageDiff};
use crate::protocol::{ActionReport, Argument, OutcomeKind, Verb, Write};
use crate::text::clip;
use crate::text::masks::mask;
use crate::text::outcomes::may_expect_refusal;
use guard::{Guard, Ruling};
use std::sync::Arc;

const FIRST_WAIT_MS: u32 = 1500;

#[derive(Clone)]
pub(crate) struct Progress {
    pub aim: Arc<Aim>,
    pub limits: Limits,
    pub steps: Vec<Step>,
    pub signs: Signs,
    /// Those of all the actions so far. Each observation brings them anew.
    pub writes: Vec<Write>,
    part: usize,
    /// The current part's completion score before anything was done in it, in thousandths.
    pub first_score: Option<u32>,
    /// The current part's own `verify` has passed.
    pub is_verified: bool,
    /// The latest part that ended neither on its named gestures nor on the strict gate.
    pub open_goal: Option<usize>,
    /// How often a model has found a request too large.
    pub halvings: u32,
    /// The LLM is choosing the next action after Jev, so it may lead out of a cycle.
    pub has_second_opinion: bool,
}

impl Progress {
    pub fn new(aim: Aim, limits: Limits) -> Self {
        Progress {
            aim: Arc::new(aim),
            limits,
            steps: Vec::new(),
            signs: Signs::default(),
            writes: Vec::new(),
            part: 0,
            first_score: None,
            is_verified: false,
            open_goal: None,
            halvings: 0,
            has_second_opinion: false,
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

    pub fn purpose(&self) -> Purpose {
        self.aim.purpose(self.part)
    }

    /// "Verify the seller" is a task if it has edited or sent something, and otherwise a check.
    pub fn ends_in_check(&self) -> bool {
        let has_acted = || {
            self.steps_in_part()
                .any(|step| step.verb.edits() || step.submitted())
        };
        self.aim.surely_checks(self.part) || (self.aim.has_check_in(self.part) && !has_acted())
    }

    /// What the current part is after may be a refusal, or a check follows that can tell.
    pub fn may_expect_refusal(&self) -> bool {
        let is_checked_next =
            !self.on_last_part() && self.aim.purpose(self.part + 1) == Purpose::Check;
        is_checked_next || self.aim.surely_checks(self.part) || may_expect_refusal(self.part_text())
    }

    /// The current part ends in a check, or in the criteria of success.
    pub fn is_judged(&self) -> bool {
        self.ends_in_check() || (self.on_last_part() && !self.aim.success.is_empty())
    }

    /// What a claim must score with nothing else to uphold it. Only an untouched page needs it all.
    pub fn gate(&self) -> f64 {
        if self.steps.iter().any(Step::had_effect) {
            self.limits.check()
        } else {
            self.limits.completion
        }
    }

    /// The current part has a `verify` of its own, which is yet to pass.
    pub fn awaits_verify(&self) -> bool {
        !self.is_verified && self.aim.verified_parts.contains(&self.part)
    }

    /// Moves on to `part`, or to the last one, but past none that awaits its `verify`.
    pub fn advance_to(&mut self, part: usize) {
        while self.part < part && !self.on_last_part() && !self.awaits_verify() {
            self.move_to(self.part + 1);
        }
    }

    /// Moves on to `part`, or to the last one, whatever lies between.
    pub fn move_to(&mut self, part: usize) {
        if part > self.part && !self.on_last_part() {
            self.part = part.min(self.aim.parts.len() - 1);
            self.first_score = None;
            self.is_verified = false;
        }
    }

    /// The progress as it would stand on a later part.
    pub fn at(&self, part: usize) -> Progress {
        let mut later = self.clone();
        later.move_to(part);
        later
    }

    pub fn next_task(&self) -> Option<usize> {
        (self.part + 1..self.aim.parts.len()).find(|&part| self.aim.purpose(part) == Purpose::Task)
    }

    pub fn note_score(&mut self, score: f64) {
        if self.first_score.is_none() && self.steps_in_part().next().is_none() {
            self.first_score = Some((score * 1000.0).round() as u32);
        }
    }

    pub fn first_score(&self) -> Option<f64> {
        self.first_score.map(|score| f64::from(score) / 1000.0)
    }

    /// An action of the current part has changed something, and the last one did not fail.
    pub fn has_effect(&self) -> bool {
        // What a key or the pointer does may not show in the tree, as a selection does not.
        let has_worked = |step: &Step| {
            step.had_effect()
                || step.only_focuses
                || matches!(step.verb, Verb::Shortcut | Verb::Hover)
        };
        let last = self
            .steps_in_part()
            .filter(|step| step.verb != Verb::Wait)
            .last();
        self.steps_in_part().any(has_worked) && last.is_some_and(Step::ran)
    }

    /// The app has not answered the last action's write yet.
    pub fn awaits_answer(&self) -> bool {
        let sent = self.steps_in_part().last().and_then(Step::sent);
        sent.is_some_and(|sent| sent.answer == Answer::Pending)
    }

    /// Moves past the parts that only set the scene. A decider has nothing to do in them.
    pub fn pass_settings(&mut self) {
        while self.aim.purpose(self.part) == Purpose::Setting {
            self.move_to(self.part + 1);
        }
    }

    pub fn steps_in_part(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.part == self.part)
    }

    pub fn last_effect(&self) -> Option<&ActionEffect> {
        self.steps.last()?.effect.as_ref()
    }

    /// The last action, and the waits that have followed it.
    pub fn since_last_action(&self) -> &[Step] {
        let action = self.steps.iter().rposition(|step| step.verb != Verb::Wait);
        action.map_or(&[], |action| &self.steps[action..])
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
    pub fn observe(&mut self, diff: &PageDiff, report: &ActionReport) -> Result<(), Ending> {
        let Some(step) = self.steps.last_mut() else {
            return Ok(());
        };
        let own_words = format!("{}; {}", self.aim.text(), step.sentence);
        step.effect = Some(ActionEffect::of(diff, report, &own_words));
        self.note_writes(report);
        self.check_server_errors(report)
    }

    /// Everything that the page and the current part allow.
    pub fn full_menu(&self, page: &Page) -> Vec<Choice> {
        self.menu_of(page, Needed::default())
    }

    /// At least those of them that are needed.
    pub fn menu_of(&self, page: &Page, needed: Needed) -> Vec<Choice> {
        page::menu(page, &self.aim.supplies(self.part), needed)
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
            menu.retain(|choice| !self.repeats_last_part(page, choice));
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
        let step = self.step(page, choice);
        let mut limits = self.limits;
        if std::mem::take(&mut self.has_second_opinion) {
            limits.cycles += 1;
        }
        if let Some(reason) = repeats::stall(&self.steps, &step, &limits) {
            return Err(Ending::new(OutcomeKind::Stalled, reason));
        }
        self.steps.reserve_exact(1);
        self.steps.push(step);
        Ok(())
    }

    pub fn would_stall(&self, page: &Page, choice: &Choice) -> bool {
        repeats::stall(&self.steps, &self.step(page, choice), &self.limits).is_some()
    }

    fn step(&self, page: &Page, choice: &Choice) -> Step {
        let control = choice.control(page);
        let checks = self.aim.parts[self.part + 1..]
            .iter()
            .chain(&self.aim.success);
        Step {
            part: self.part,
            verb: choice.verb,
            sentence: choice.sentence(),
            without_value: choice.value().map(|_| choice.description.clone()),
            name: control.map(|control| clip(&control.name, history::MAX_NAME).into()),
            page: page.fingerprint,
            may_submit: repeats::can_submit(page, choice),
            submit: Submit::of(page, choice),
            field: control
                .filter(|_| choice.verb.types())
                .map(|control| control.describe()),
            shown: earlier::marks(page, checks),
            only_focuses: choice.verb == Verb::Click
                && choice
                    .node(page)
                    .is_some_and(|node| node.editable || node.role.is_cell()),
            named: self.gestures().note(page, choice),
            effect: None,
        }
    }

    pub fn history(&self) -> Vec<String> {
        self.steps.iter().map(Step::line).collect()
    }
}
