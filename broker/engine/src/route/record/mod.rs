//! Records whatever is done, by the route or by the decider, for the route that will replace it.

mod detour;
mod faded;
mod finish;
mod late;

pub use detour::Detour;

use super::action::RouteAction;
use super::check;
use super::fact::{ActionSpan, FactKind};
use super::model::{Route, beginning_of, exceptions_on};
use super::recorded_write::RecordedWrite;
use super::step::RouteStep;
use super::taken::TakenStep;
use super::target::pattern_of;
use crate::aim::purpose::Purpose;
use crate::page::{Choice, Page, PageDiff};
use crate::progress::{Progress, Step};
use crate::protocol::{ActionReport, Verb};
use faded::FadedTexts;
use late::Unmasked;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A recording, or as much of one as a decision adds. The worker keeps those with the history.
#[derive(Default, Serialize, Deserialize)]
pub struct Recorded {
    closed: Vec<TakenStep>,
    /// The last action, until the next is chosen.
    open: Option<TakenStep>,
    /// The decider has just waited, so the next action is a slow one.
    follows_wait: bool,
    #[serde(default)]
    faded: FadedTexts,
}

pub struct Recorder {
    blank: Route,
    /// The patterns of all that the starting page showed.
    beginning: BTreeSet<Box<str>>,
    recorded: Recorded,
    /// How many of the closed steps the worker has been sent.
    sent: usize,
    /// What the page said before the worker was last asked to find values.
    unmasked: BTreeSet<String>,
}

impl Recorder {
    pub fn new(blank: Route) -> Self {
        Recorder {
            blank,
            beginning: BTreeSet::new(),
            recorded: Recorded::default(),
            sent: 0,
            unmasked: BTreeSet::new(),
        }
    }

    pub fn begin(&mut self, page: &Page, aim: &str) {
        if self.blank.late.is_empty() {
            let names = self.blank.names.iter();
            let late = names.filter(|name| page.deferred.contains(name));
            self.blank.late = late.cloned().collect();
        }
        self.blank.beginning = beginning_of(page);
        let values = page.nodes.iter().map(|node| node.value.as_str());
        let texts = check::lasting(page).map(|item| item.name).chain(values);
        self.beginning = texts.map(|text| pattern_of(text, aim).into()).collect();
    }

    pub fn take_parts(&mut self, parts: &[String]) {
        self.blank.parts = parts.into();
    }

    pub fn note_exceptions(&mut self, page: &Page) {
        self.blank.exceptions = exceptions_on(page).collect();
    }

    pub fn open(&self) -> Option<&TakenStep> {
        self.recorded.open.as_ref()
    }

    pub fn taken(&self) -> impl Iterator<Item = &TakenStep> {
        self.recorded.closed.iter().chain(self.open())
    }

    fn taken_mut(&mut self) -> impl Iterator<Item = &mut TakenStep> {
        (self.recorded.closed.iter_mut()).chain(&mut self.recorded.open)
    }

    /// What has been done so far went just as this route expects.
    pub fn take_as(&mut self, route: &Route) {
        for (at, (taken, step)) in self.taken_mut().zip(&route.steps).enumerate() {
            taken.step.action = step.action.clone();
            taken.stands_for = Some(at);
        }
    }

    pub fn rewrite_open(&mut self, rewrite: &impl Fn(&str) -> String) {
        if let Some(open) = &mut self.recorded.open {
            open.step.rewrite(rewrite);
        }
    }

    /// What has been recorded since this was last called.
    pub fn take_news(&mut self) -> Recorded {
        let sent = std::mem::replace(&mut self.sent, self.recorded.closed.len());
        Recorded {
            closed: self.recorded.closed[sent..].to_vec(),
            open: self.recorded.open.clone(),
            faded: self.recorded.faded.clone(),
            ..self.recorded
        }
    }

    pub fn restore(&mut self, mut news: Recorded) {
        news.closed.splice(..0, self.recorded.closed.drain(..));
        self.sent = news.closed.len();
        self.recorded = news;
    }

    /// A step for what the decider chose, which learns from the step that it may stand for.
    pub fn describe(
        &self,
        choice: &Choice,
        old: Option<&RouteStep>,
        part: usize,
        page: &Page,
        aim: &str,
    ) -> RouteStep {
        let mut action = RouteAction::of(choice, page, aim, self.recorded.follows_wait);
        let old_target = old.and_then(RouteStep::target);
        let only_opens =
            old.is_some_and(|old| !old.sends() && !old.expectations.has(FactKind::Announced));
        if let (Some(target), Some(old), Some(control)) =
            (&mut action.target, old_target, choice.control(page))
        {
            Arc::make_mut(target).succeed(old, only_opens, page, control, aim);
        }
        RouteStep {
            part,
            sentence: choice.sentence(),
            action: Some(action),
            ..RouteStep::default()
        }
    }

    pub fn add(&mut self, taken: TakenStep) {
        self.close();
        if taken.step.action.is_some() {
            self.recorded.follows_wait = false;
            self.recorded.open = Some(taken);
        } else {
            self.recorded.closed.push(taken);
        }
    }

    pub fn close(&mut self) {
        if let Some(mut open) = self.recorded.open.take() {
            // Thousands of attempts may be open, so none holds spare room.
            for list in open.step.facts_mut() {
                list.facts.shrink_to_fit();
            }
            self.recorded.closed.reserve_exact(1);
            self.recorded.closed.push(open);
        }
    }

    /// Notes what the open action has done by now. `steps` are that and the waits since.
    pub fn observe(&mut self, diff: &PageDiff, report: &ActionReport, steps: &[Step], aim: &str) {
        let acted = steps.last().filter(|last| last.verb != Verb::Wait);
        self.recorded
            .open
            .take_if(|_| acted.is_some_and(|step| !step.ran()));
        (self.recorded.faded).note(diff, steps, self.recorded.closed.len());
        let Some(open) = &mut self.recorded.open else {
            return;
        };
        open.stirred |= report.stirred || diff.is_all_ignored();
        if let Some(action) = open.step.action.as_mut().filter(|_| acted.is_some()) {
            action.note(report);
        }
        let span = ActionSpan {
            diff,
            report,
            steps,
            edited: open.edited.as_deref(),
            aim,
            beginning: &self.beginning,
        };
        let earlier = std::mem::replace(&mut open.step.expectations, span.facts());
        if acted.is_none() {
            open.step.expectations.keep_faded(earlier);
        }
    }

    /// Gives each action its writes as they now stand.
    pub fn note_writes(&mut self, progress: &Progress) {
        if let Some(open) = &mut self.recorded.open {
            open.action.get_or_insert(progress.actions().count() as u32);
        }
        for taken in self.taken_mut() {
            let sent = (progress.writes.iter()).filter(|write| Some(write.action) == taken.action);
            let types = taken.step.verb().is_some_and(Verb::types);
            taken.step.writes = RecordedWrite::of_action(sent, types);
        }
    }

    /// The route as it began, with this run's version and test.
    pub fn blank(&self) -> &Route {
        &self.blank
    }

    /// The open action is not the step that it was taken for, so it has learned nothing from that.
    pub fn unlearn(&mut self) {
        let Some(open) = &mut self.recorded.open else {
            return;
        };
        open.stands_for = None;
        let target = open.step.ends_mut().next();
        if let Some(target) = target.filter(|target| target.name.chars().count() > 2) {
            target.peers = None;
        }
    }

    /// Records what a finished part was judged on, unless its actions say all there is to say.
    pub fn end_part(
        &mut self,
        part: usize,
        stands_for: Option<usize>,
        progress: &Progress,
        page: &Page,
        aim: &str,
    ) {
        let in_part = || self.taken().filter(|taken| taken.step.part == part);
        let has_check = in_part().any(|taken| taken.step.action.is_none());
        let has_acted = in_part().any(TakenStep::had_effect);
        let is_due = !has_acted || check::is_due(&progress.aim, part);
        if is_due && !has_check && progress.aim.purpose(part) != Purpose::Setting {
            self.add(TakenStep {
                step: check::of_part(part, has_acted, progress, page, aim),
                stands_for,
                ..TakenStep::default()
            });
        }
    }

    /// The actions on both sides of a wait are slow ones.
    pub fn note_wait(&mut self) {
        self.recorded.follows_wait = true;
        let open = self.recorded.open.as_mut();
        if let Some(action) = open.and_then(|open| open.step.action.as_mut()) {
            action.slow = true;
        }
    }

    /// The worker is about to find values, and to mask them on this page.
    pub fn await_values(&mut self, page: &Page) {
        self.unmasked = late::texts_of(page);
    }

    /// A text that has turned into a mask held a value, and must not go into the route.
    pub fn forget_unmasked(&mut self, page: &Page) {
        let before = std::mem::take(&mut self.unmasked);
        if before.is_empty() {
            return;
        }
        let Unmasked { texts, values } = Unmasked::between(&before, &late::texts_of(page));
        for list in self.taken_mut().flat_map(|taken| taken.step.facts_mut()) {
            list.facts.retain_mut(|fact| {
                (values.iter()).for_each(|(value, mask)| fact.hide(value, mask));
                let shown = fact.text();
                !texts.iter().any(|text| shown.contains(text))
            });
        }
    }
}
