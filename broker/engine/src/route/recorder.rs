//! Drafts whatever is done, by the route or by the decider, into the route that will replace it.

use super::account::Account;
use super::action::Action;
use super::change::{Beginning, Change, Seen, shown};
use super::detour::{Detour, detours};
use super::draft::Draft;
use super::fact::Fact;
use super::late::{self, Unmasked};
use super::step::RouteStep;
use super::target::pattern_of;
use super::whole::{Route, beginning_of, exceptions_on};
use crate::page::{Choice, Page};
use crate::text::pattern;
use crate::text::words::contains_phrase;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The last action, until the next is chosen.
#[derive(Clone, Debug)]
pub struct Open {
    pub draft: Draft,
    /// Describes the control that it set, if it set one.
    pub edited: Option<String>,
}

/// As much of a recording as one decision adds. The worker keeps it with the history.
#[derive(Clone, Debug)]
pub struct Recorded {
    pub drafts: Vec<Draft>,
    pub open: Option<Open>,
    pub follows_wait: bool,
    pub has_decider_led: bool,
}

/// A finished recording. Its accounts are still this run's own.
pub struct Recording {
    pub route: Route,
    /// For each step, the index of the followed route's.
    pub stands_for: Vec<Option<usize>>,
    pub detours: Vec<Detour>,
}

pub struct Recorder {
    blank: Route,
    beginning: Beginning,
    drafts: Vec<Draft>,
    /// How many of the drafts the worker has been sent.
    sent: usize,
    pub open: Option<Open>,
    /// The decider has just waited, so the next action is a slow one.
    follows_wait: bool,
    /// Without this, the recording is only a copy of the route that was followed.
    pub has_decider_led: bool,
    /// What the page said before the worker was last asked to find values.
    unmasked: BTreeSet<String>,
}

impl Recorder {
    pub fn new(blank: Route) -> Self {
        Recorder {
            blank,
            beginning: Beginning::new(),
            drafts: Vec::new(),
            sent: 0,
            open: None,
            follows_wait: false,
            has_decider_led: false,
            unmasked: BTreeSet::new(),
        }
    }

    pub fn begin(&mut self, page: &Page, aim: &str) {
        if self.blank.late.is_empty() {
            let late = self
                .blank
                .names
                .iter()
                .filter(|name| page.deferred.contains(name));
            self.blank.late = late.cloned().collect();
        }
        self.blank.beginning = beginning_of(page);
        let texts = shown(&page.recap).map(|(text, _)| text);
        let values = page.nodes.iter().map(|node| node.value.as_str());
        self.beginning = texts
            .chain(values)
            .map(|text| pattern_of(text, aim).into())
            .collect();
    }

    pub fn note_exceptions(&mut self, page: &Page) {
        self.blank.exceptions = exceptions_on(page).collect();
    }

    pub fn taken(&self) -> impl Iterator<Item = &Draft> {
        self.drafts
            .iter()
            .chain(self.open.iter().map(|open| &open.draft))
    }

    fn taken_mut(&mut self) -> impl Iterator<Item = &mut Draft> {
        let open = self.open.iter_mut().map(|open| &mut open.draft);
        self.drafts.iter_mut().chain(open)
    }

    /// What has been done so far went just as this route expects.
    pub fn take_as(&mut self, route: &Route) {
        for (draft, step) in self.taken_mut().zip(&route.steps) {
            draft.step = RouteStep {
                account: None,
                ..step.clone()
            };
            draft.seen = None;
        }
    }

    /// What has been recorded since this was last called.
    pub fn take_news(&mut self) -> Recorded {
        let drafts = self.drafts[self.sent..].to_vec();
        self.sent = self.drafts.len();
        Recorded {
            drafts,
            open: self.open.clone(),
            follows_wait: self.follows_wait,
            has_decider_led: self.has_decider_led,
        }
    }

    pub fn restore(&mut self, recorded: Recorded) {
        self.drafts.extend(recorded.drafts);
        self.sent = self.drafts.len();
        self.open = recorded.open;
        self.follows_wait = recorded.follows_wait;
        self.has_decider_led = recorded.has_decider_led;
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
        let mut action = Action::of(choice, page, aim, self.follows_wait);
        let old_target = old.and_then(RouteStep::target);
        if let (Some(target), Some(old), Some(control)) =
            (&mut action.target, old_target, choice.control(page))
        {
            Arc::make_mut(target).succeed(old, page, control, aim);
        }
        RouteStep {
            part,
            sentence: choice.sentence(),
            action: Some(action),
            ..old.cloned().unwrap_or_default()
        }
    }

    pub fn open(&mut self, draft: Draft, choice: &Choice, page: &Page) {
        self.close();
        self.follows_wait = false;
        let edited = choice.control(page).filter(|_| choice.verb.edits());
        self.open = Some(Open {
            draft,
            edited: edited.map(|control| control.describe()),
        });
    }

    pub fn close(&mut self) {
        self.drafts.extend(self.open.take().map(|open| open.draft));
    }

    /// The open action is not the step that it was taken for, so it has learned nothing from that.
    pub fn unlearn(&mut self) {
        let Some(Open { draft, .. }) = &mut self.open else {
            return;
        };
        draft.step.effect.clear();
        draft.stands_for = None;
        let target = draft
            .step
            .action
            .as_mut()
            .and_then(|action| action.target.as_mut());
        if let Some(target) = target.filter(|target| target.name.chars().count() > 2) {
            Arc::make_mut(target).peers = None;
        }
    }

    pub fn add_check(&mut self, step: RouteStep, stands_for: Option<usize>, page: &Page) {
        self.close();
        let account = Account::of_check(step.rests_on_page(), page);
        self.drafts
            .push(Draft::new(step, stands_for, account, page));
    }

    pub fn has_check_in(&self, part: usize) -> bool {
        let is_check = |draft: &Draft| draft.step.part == part && draft.step.action.is_none();
        self.drafts.iter().any(is_check)
    }

    /// The actions on both sides of a wait are slow ones.
    pub fn note_wait(&mut self) {
        self.follows_wait = true;
        let action = self
            .open
            .as_mut()
            .and_then(|open| open.draft.step.action.as_mut());
        if let Some(action) = action {
            action.slow = true;
        }
    }

    pub fn has_effect_in(&self, part: usize) -> bool {
        self.drafts
            .iter()
            .any(|draft| draft.step.part == part && draft.had_effect())
    }

    /// What the open action has made true.
    pub fn facts(&self, change: &Change) -> Vec<Seen> {
        let edited = self.open.as_ref().and_then(|open| open.edited.as_deref());
        change.facts(&self.beginning, edited)
    }

    /// The worker is about to find values, and to mask them on this page.
    pub fn await_values(&mut self, page: &Page) {
        self.unmasked = late::texts_of(page);
    }

    /// A text that has turned into a mask held a value, and must not go into the route.
    pub fn forget_unmasked(&mut self, page: &Page, aim: &str) {
        let before = std::mem::take(&mut self.unmasked);
        if before.is_empty() {
            return;
        }
        let Unmasked { texts, values } = Unmasked::between(&before, &late::texts_of(page));
        let facts: Vec<Fact> = texts
            .iter()
            .map(|text| Fact::Text(pattern_of(text, aim)))
            .collect();
        for draft in self.taken_mut() {
            if let Some(seen) = &mut draft.seen {
                seen.retain(|seen| !facts.contains(&seen.fact));
            }
            for lines in draft.account.all_mut() {
                for line in &mut lines.lines {
                    values
                        .iter()
                        .for_each(|(value, mask)| line.hide(value, mask));
                }
                let is_clean = |shown: String| !texts.iter().any(|text| shown.contains(text));
                lines.lines.retain(|line| is_clean(line.text()));
            }
        }
    }

    pub fn finish(&mut self, aim: &str) -> Recording {
        self.close();
        let kept = self.without_detours();
        let mut steps = Vec::new();
        for (at, draft) in kept.iter().enumerate() {
            let acts_on =
                |next: &&Draft| next.step.part == draft.step.part && next.step.action.is_some();
            let ends_part = !kept.get(at + 1).is_some_and(acts_on);
            steps.push(RouteStep {
                account: Some(Arc::new(draft.account.clone())),
                ..draft.finish(ends_part, aim)
            });
        }
        Recording {
            stands_for: kept.iter().map(|draft| draft.stands_for).collect(),
            detours: detours(&kept, aim),
            route: Route {
                has_evidence: self.has_evidence(&steps),
                steps,
                ..self.blank.clone()
            },
        }
    }

    /// Leaves out what did nothing, and loops that came back to where they began and left no mark.
    fn without_detours(&self) -> Vec<&Draft> {
        let mut kept: Vec<&Draft> = Vec::new();
        for draft in &self.drafts {
            let is_harmless = |earlier: &&&Draft| {
                earlier.step.part == draft.step.part
                    && !earlier.leaves_a_mark()
                    && earlier.changed_page()
            };
            let lap_start = kept.len() - kept.iter().rev().take_while(is_harmless).count();
            let is_action = draft.step.action.is_some();
            if let Some(at) = kept[lap_start..]
                .iter()
                .position(|earlier| is_action && earlier.page == draft.page)
            {
                kept.truncate(lap_start + at);
            }
            if draft.had_effect() || self.may_act_unseen(draft) {
                kept.push(draft);
            }
        }
        kept
    }

    /// Copying, downloading and drawing show nothing in the tree. Such an action counts if the aim
    /// names its control, or if nothing else in its part did anything.
    fn may_act_unseen(&self, draft: &Draft) -> bool {
        let Some(target) = draft.step.target() else {
            return false;
        };
        let part = self.blank.parts.get(draft.step.part);
        let is_asked_for = part
            .is_some_and(|part| contains_phrase(&part.to_lowercase(), &target.name.to_lowercase()));
        let did_the_work = |other: &Draft| {
            other.step.part == draft.step.part && other.step.action.is_some() && other.had_effect()
        };
        is_asked_for || !self.drafts.iter().any(did_the_work)
    }

    fn has_evidence(&self, steps: &[RouteStep]) -> bool {
        let actions: Vec<&RouteStep> = steps.iter().filter(|step| step.action.is_some()).collect();
        let Some((last, earlier)) = actions.split_last() else {
            return false;
        };
        let is_new_value = |fact: &Fact| match fact {
            Fact::Holds(value) => !self.beginning.contains(value.as_str()),
            _ => false,
        };
        if last.effect.iter().any(is_new_value) {
            return true;
        }
        let is_news = |fact: &Fact| match fact {
            Fact::Text(text) => !self
                .beginning
                .iter()
                .any(|shown| pattern::matches(text, shown)),
            Fact::Path(path) => *path != self.blank.path,
            _ => false,
        };
        let shows_something = last
            .effect
            .iter()
            .any(|fact| matches!(fact, Fact::Text(_) | Fact::Path(_)));
        // Opening a form is no evidence that it was sent, so the news must come from a submit or
        // from the last step.
        let submits = earlier
            .iter()
            .filter(|step| step.effect.contains(&Fact::Submitted));
        shows_something
            && submits
                .chain([last])
                .flat_map(|step| &step.effect)
                .any(is_news)
    }
}
