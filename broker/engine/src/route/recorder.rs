//! Drafts whatever is done, by the route or by the decider, into the route that will replace it.

use super::action::Action;
use super::change::{Beginning, Change, Seen, shown};
use super::draft::Draft;
use super::fact::Fact;
use super::step::RouteStep;
use super::whole::Route;
use crate::identity::pattern_of;
use crate::language::pattern;
use crate::language::words::contains_phrase;
use crate::page::{Choice, Page};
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
        let texts = shown(&page.recap).map(|(text, _)| text);
        let values = page.nodes.iter().map(|node| node.value.as_str());
        self.beginning = texts
            .chain(values)
            .map(|text| pattern_of(text, aim).into())
            .collect();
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

    pub fn open(&mut self, step: RouteStep, choice: &Choice, page: &Page) {
        self.close();
        self.follows_wait = false;
        let edited = choice.control(page).filter(|_| choice.verb.edits());
        self.open = Some(Open {
            draft: Draft {
                step,
                seen: Some(Vec::new()),
                page: page.fingerprint,
                stirred: false,
            },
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
        let target = draft
            .step
            .action
            .as_mut()
            .and_then(|action| action.target.as_mut());
        if let Some(target) = target.filter(|target| target.name.chars().count() > 2) {
            Arc::make_mut(target).peers = None;
        }
    }

    pub fn add_check(&mut self, step: RouteStep, page: &Page) {
        self.close();
        self.drafts.push(Draft {
            step,
            seen: None,
            page: page.fingerprint,
            stirred: false,
        });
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
    pub fn await_values(&mut self, page: &Page, aim: &str) {
        self.unmasked = shown(&page.recap)
            .map(|(text, _)| pattern_of(text, aim))
            .collect();
    }

    /// A text that has turned into a mask held a value, and must not go into the route.
    pub fn forget_unmasked(&mut self, page: &Page, aim: &str) {
        let mut values = std::mem::take(&mut self.unmasked);
        if values.is_empty() {
            return;
        }
        for (text, _) in shown(&page.recap) {
            values.remove(&pattern_of(text, aim));
        }
        let open = self.open.iter_mut().map(|open| &mut open.draft);
        let drafts = self.drafts.iter_mut().chain(open);
        for seen in drafts.filter_map(|draft| draft.seen.as_mut()) {
            seen.retain(|seen| !matches!(&seen.fact, Fact::Text(text) if values.contains(text)));
        }
    }

    pub fn finish(&mut self, aim: &str) -> Route {
        self.close();
        let kept = self.without_detours();
        let mut steps = Vec::new();
        for (at, draft) in kept.iter().enumerate() {
            let ends_part = kept
                .get(at + 1)
                .is_none_or(|next| next.step.part != draft.step.part);
            steps.push(draft.finish(ends_part, aim));
        }
        Route {
            has_evidence: self.has_evidence(&steps),
            steps,
            ..self.blank.clone()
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
            if let Some(at) = kept[lap_start..]
                .iter()
                .position(|earlier| earlier.page == draft.page)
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
