//! One step of a route: an action or a check, what it rests on, and what must then be true.

use super::action::RouteAction;
use super::fact::{Fact, FactKind, Facts, Times};
use super::preconditions::Preconditions;
use super::recorded_write::RecordedWrite;
use super::target::Target;
use crate::protocol::{Role, Verb};
use crate::text::masks::mask;
use std::sync::Arc;
use std::time::Duration;

/// How long a late target or effect is waited for, and how long where the recording waited too.
const PATIENCE: Duration = Duration::from_secs(5);
const PATIENCE_WHEN_SLOW: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RouteStep {
    pub(super) part: usize,
    /// For people.
    pub sentence: String,
    /// Absent for a part that only checks.
    pub(super) action: Option<RouteAction>,
    pub(super) preconditions: Preconditions,
    /// All that the action changed, or the texts that the check found.
    pub(super) expectations: Facts,
    /// These are compared over the whole attempt.
    pub(super) writes: Vec<RecordedWrite>,
    /// Only its awaited expectations were ever recorded, so it vouches for nothing.
    pub(super) is_sample: bool,
}

impl RouteStep {
    pub(super) fn verb(&self) -> Option<Verb> {
        self.action.as_ref().map(|action| action.verb)
    }

    pub(super) fn target(&self) -> Option<&Target> {
        self.action.as_ref()?.target.as_deref()
    }

    pub(super) fn is_slow(&self) -> bool {
        self.action.as_ref().is_some_and(|action| action.slow)
    }

    pub(super) fn patience(&self) -> Duration {
        if self.is_slow() {
            PATIENCE_WHEN_SLOW
        } else {
            PATIENCE
        }
    }

    /// What a replay waits for, in words.
    pub fn awaited_in_words(&self) -> Vec<String> {
        let awaited = self.expectations.awaited().map(Fact::in_brief);
        let page = (self.rests_on_page()).then(|| "the page says the same as before".into());
        let writes = self.required_writes().map(|write| write.name.to_string());
        writes.chain(awaited).chain(page).collect()
    }

    /// It is a check that no quoted text bears out.
    pub(super) fn rests_on_page(&self) -> bool {
        self.action.is_none() && !self.preconditions.judged.facts.is_empty()
    }

    /// It submits or writes.
    pub(super) fn sends(&self) -> bool {
        self.required_writes().next().is_some() || self.expectations.has(FactKind::Submitted)
    }

    pub(super) fn required_writes(&self) -> impl Iterator<Item = &RecordedWrite> {
        self.writes.iter().filter(|write| !write.is_optional)
    }

    /// It only puts text into a field.
    pub(super) fn is_quiet(&self) -> bool {
        let shows = self
            .expectations
            .facts
            .iter()
            .any(|fact| fact.kind.is_on_page());
        self.verb() == Some(Verb::Fill) && !shows && self.required_writes().next().is_none()
    }

    /// Every run has shown the same facts, so once they are there no more are to come.
    pub(super) fn is_predictable(&self) -> bool {
        let mut facts = self.expectations.facts.iter();
        !self.is_sample && !self.is_slow() && facts.all(|fact| fact.times == Times::Once)
    }

    /// What came late on the page before it would be gone, or too late to stop it.
    pub(super) fn is_final_for_page(&self) -> bool {
        // A link may load the same address again, which leaves no fact.
        let is_link = self.target().is_some_and(|it| it.role == Role::Link);
        let may_load =
            is_link || matches!(self.verb(), Some(Verb::Accept | Verb::Reload | Verb::Run));
        let kinds = [FactKind::Address, FactKind::Tabs, FactKind::Dialog];
        may_load || self.sends() || kinds.iter().any(|kind| self.expectations.has(*kind))
    }

    pub(super) fn ends_mut(&mut self) -> impl Iterator<Item = &mut Target> {
        let actions = self.action.iter_mut();
        let ends = actions.flat_map(|action| [&mut action.target, &mut action.destination]);
        ends.flatten().map(Arc::make_mut)
    }

    /// Both have the same verb and argument, whatever their controls.
    pub(super) fn does_same_as(&self, other: &RouteStep) -> bool {
        match (&self.action, &other.action) {
            (Some(one), Some(other)) => one.verb == other.verb && one.argument == other.argument,
            _ => false,
        }
    }

    /// Both do the same to the same controls.
    pub(super) fn is_same_action_as(&self, other: &RouteStep) -> bool {
        let ends = |step| {
            Option::iter(step)
                .flat_map(RouteAction::ends)
                .map(|end| &end.label)
        };
        self.does_same_as(other) && ends(&self.action).eq(ends(&other.action))
    }

    /// Whether it looks for the input's value on the page, and does not only type it.
    pub(super) fn looks_for(&self, name: &str) -> bool {
        let mask = mask(name);
        let mut ends = self.action.iter().flat_map(RouteAction::ends);
        let is_shown = |fact: &&Fact| self.action.is_none() || fact.kind.is_new_text();
        let mut shown = self.expectations.awaited().filter(is_shown);
        ends.any(|target| target.mentions(&mask))
            || shown.any(|fact| fact.gist(&mask).contains(&mask))
    }

    pub(super) fn facts_mut(&mut self) -> [&mut Facts; 3] {
        let Preconditions { around, judged } = &mut self.preconditions;
        [around, judged, &mut self.expectations]
    }

    pub(super) fn rewrite(&mut self, rewrite: &impl Fn(&str) -> String) {
        self.ends_mut().for_each(|target| target.rewrite(rewrite));
        for fact in self.facts_mut().into_iter().flat_map(|it| &mut it.facts) {
            fact.rewrite(rewrite);
        }
        for write in &mut self.writes {
            write.name.rewrite(rewrite);
        }
    }
}
