//! Holds all that the last action did against the route's account of it.

use super::state::Watch;
use super::{Next, Replay, Scene};
use crate::page::Choice;
use crate::route::account::{Gap, Kind, Line};
use crate::route::departure::{Alarm, Departure};
use crate::route::fact::Fact;
use crate::route::step::RouteStep;
use crate::route::whole::{Route, exceptions_on, line_hash};
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

/// How long the rest of a change is waited for, once the step's facts are there.
const PATIENCE_FOR_THE_REST: Duration = Duration::from_secs(1);

/// One text of several that stays away is only a change.
fn has_failed_to_act(step: &RouteStep, pending: &[Fact]) -> bool {
    let is_text = |fact: &Fact| fact.changed_text().is_some();
    let has_shown_any = step
        .effect
        .iter()
        .any(|fact| is_text(fact) && !pending.contains(fact));
    let lacks_only_some_text = has_shown_any && pending.iter().all(is_text);
    !pending.is_empty() && !lacks_only_some_text
}

impl Scene<'_> {
    fn gap_to(&self, step: &RouteStep) -> Gap {
        match (&step.account, &self.recorder.open) {
            (Some(recorded), Some(open)) => {
                recorded.gap_in_change(&open.draft.account, self.occasion())
            }
            _ => Gap::default(),
        }
    }

    /// The control came with the last change, so what came beside it may say what it does.
    pub(super) fn has_just_come(&self, choice: &Choice) -> bool {
        let (Some(control), Some(open)) = (choice.control(self.page), &self.recorder.open) else {
            return false;
        };
        let mut came = open.draft.account.change.of_kind(Kind::Came);
        !choice.verb.types() && came.any(|line| line.text() == control.name)
    }

    fn lost_writes(&self, step: &RouteStep) -> Option<Departure> {
        let seen = &self.recorder.open.as_ref()?.draft.account;
        let gap = step.account.as_ref()?.lost_writes(seen, self.occasion())?;
        let step = step.sentence.clone();
        Some(Departure::Differs { step, gap })
    }
}

impl Replay {
    /// Goes on once the page has done all that it is going to do.
    pub(super) fn explain(
        &mut self,
        step: &RouteStep,
        watch: &Watch,
        scene: &Scene,
        elapsed: Duration,
    ) -> ControlFlow<Next> {
        let gap = scene.gap_to(step);
        let is_blocked = matches!(watch.alarm, Some(Alarm::Reported(_)));
        if gap.is_empty() && watch.pending.is_empty() && !is_blocked {
            return Continue(());
        }
        let is_awaited = !watch.pending.is_empty() || gap.awaits_answer() || step.is_slow();
        let patience = if is_awaited {
            step.patience()
        } else {
            PATIENCE_FOR_THE_REST
        };
        let lacks_something =
            !watch.pending.is_empty() || !gap.missing.is_empty() || gap.awaits_answer();
        if lacks_something
            && (watch.alarm.is_none() || (gap.is_empty() && !is_blocked))
            && let Some(wait) = self.wait(patience, elapsed)
        {
            return Break(wait);
        }
        if !self.position.state.is_settled() {
            return Break(Next::LookAgain(Duration::ZERO));
        }
        self.account_for(step, watch, gap, scene);
        Continue(())
    }

    /// Only what is known to be wrong is a departure. The rest is for the decider to judge.
    fn account_for(&mut self, step: &RouteStep, watch: &Watch, gap: Gap, scene: &Scene) {
        let sentence = || step.sentence.clone();
        let departure = match (&watch.alarm, scene.lost_writes(step)) {
            (Some(alarm @ Alarm::Reported(_)), _) => Some(Departure::Alarmed {
                step: sentence(),
                alarm: alarm.clone(),
            }),
            (_, Some(lost)) => Some(lost),
            _ if has_failed_to_act(step, &watch.pending) && !gap.shows_something_else() => {
                Some(Departure::Unmet {
                    step: sentence(),
                    facts: watch.pending.clone(),
                })
            }
            _ => None,
        };
        self.position
            .doubt
            .raise(departure.is_some() || gap.is_grave());
        match departure {
            Some(departure) => self.depart(departure),
            None => self.leave_unexplained(sentence(), gap),
        }
    }

    /// For an action that stood in for the route's step.
    pub(super) fn explain_guess(&mut self, step: &RouteStep, scene: &Scene) {
        if let Some(lost) = scene.lost_writes(step) {
            self.position.doubt.raise(true);
            return self.depart(lost);
        }
        // The control's own name is known to differ.
        let mut gap = scene.gap_to(step);
        let guess = scene.recorder.open.as_ref().map(|open| &open.draft.step);
        for (lines, step) in [(&mut gap.missing, Some(step)), (&mut gap.extra, guess)] {
            let name = step.and_then(RouteStep::target).map(|target| &target.name);
            lines.retain(|line| line.kind != Kind::Went || name != Some(&line.text()));
        }
        if !gap.is_empty() {
            self.position.doubt.raise(gap.is_grave());
            self.leave_unexplained(step.sentence.clone(), gap);
        }
    }

    /// An action that the route does not have may only have uncovered the page that it began on.
    pub(super) fn explain_extra(&mut self, route: &Route, scene: &Scene) {
        let is_guess = self.position.watch.as_ref().is_none_or(Watch::is_guess);
        let Some(open) = scene
            .recorder
            .open
            .as_ref()
            .filter(|_| is_guess && route.is_complete)
        else {
            return;
        };
        let is_news = |line: &&Line| match line.kind {
            Kind::Came => !route.beginning.contains(&line_hash(&line.text())),
            kind => matches!(kind, Kind::Announced | Kind::Flashed),
        };
        let gap = Gap {
            missing: Vec::new(),
            extra: open
                .draft
                .account
                .change
                .lines
                .iter()
                .filter(is_news)
                .cloned()
                .collect(),
        };
        if !gap.is_empty() {
            self.position.doubt.raise(false);
            self.leave_unexplained(open.draft.step.sentence.clone(), gap);
        }
    }

    pub(super) fn note_exceptions(&mut self, route: &Route, scene: &Scene) {
        let is_new =
            |exception: &String| route.is_complete && !route.exceptions.contains(exception);
        for exception in exceptions_on(scene.page).filter(is_new) {
            let departure = Departure::Threw(exception);
            // After a resume, only the words of a departure are left.
            let is_it = |known: &Departure| known.to_string() == departure.to_string();
            if !self.position.departures.iter().any(is_it) {
                self.position.doubt.raise(true);
                self.depart(departure);
            }
        }
    }
}
