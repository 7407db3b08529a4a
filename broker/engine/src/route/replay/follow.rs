//! Accounts for the last action, and takes the route's next step.

use super::state::{Likeness, State, Watch};
use super::{Next, Replay, Scene};
use crate::course::{Closing, Move, Step};
use crate::identity::pattern_of;
use crate::language::purpose::Subject;
use crate::route::action::{Action, Found};
use crate::route::check;
use crate::route::departure::Departure;
use crate::route::fact::Fact;
use crate::route::step::RouteStep;
use crate::route::whole::Route;
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

/// How long a late target or effect is waited for, and how long where the recording waited too.
const PATIENCE: Duration = Duration::from_secs(5);
const PATIENCE_WHEN_SLOW: Duration = Duration::from_secs(20);

fn shown_texts<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> Vec<String> {
    facts
        .into_iter()
        .filter_map(Fact::shown_text)
        .map(str::to_owned)
        .collect()
}

impl Replay {
    pub(super) fn follow(&mut self, route: &Route, scene: &mut Scene, elapsed: Duration) -> Next {
        if let Break(next) = self.judge_last(route, scene, elapsed) {
            return next;
        }
        while let Some(step) = route.steps.get(self.position.cursor) {
            if step.part < scene.course.part() {
                self.position.cursor += 1;
                continue;
            }
            // Only the decider can say that a part which it took over is finished.
            if step.part > scene.course.part() && !self.position.state.is_on_route() {
                return Next::Ask;
            }
            scene.course.advance_to(step.part);
            let deferred = scene
                .page
                .deferred
                .iter()
                .filter(|name| step.looks_for(name));
            let deferred: Vec<String> = deferred.cloned().collect();
            if !deferred.is_empty() {
                return Next::Resolve(deferred);
            }
            if let Some(action) = &step.action {
                return self.act(step, action, scene, elapsed);
            }
            let is_last = self.position.cursor + 1 == route.steps.len();
            if let Break(next) = self.judge_check(step, is_last, scene, elapsed) {
                return next;
            }
        }
        self.finish(route, scene)
    }

    fn finish(&self, route: &Route, scene: &Scene) -> Next {
        let has_flashed = self
            .position
            .watch
            .as_ref()
            .is_some_and(|watch| watch.has_flashed);
        let can_be_proven = route.has_evidence || has_flashed || scene.course.aim.verify;
        if can_be_proven && self.position.state.is_on_route() && scene.page.dialog.is_none() {
            Next::Replay(Box::new(Move::Close(Closing::Finish { doubt: None })))
        } else {
            Next::Ask
        }
    }

    fn act(
        &mut self,
        step: &RouteStep,
        action: &Action,
        scene: &mut Scene,
        elapsed: Duration,
    ) -> Next {
        if scene.course.steps.last().is_some_and(Step::failed) {
            return Next::Ask;
        }
        let Found::Once(choice) = scene.find(step) else {
            self.position.missing = Vec::from_iter(step.target().map(|target| target.name.clone()));
            return self.wait(action.slow, elapsed).unwrap_or(Next::Ask);
        };
        self.reject_guess(scene.recorder);
        scene.recorder.open(step.clone(), &choice, scene.page);
        self.position.watch = Some(Watch::new(self.position.cursor, step, Likeness::Same));
        Next::Replay(Box::new(Move::Act(*choice)))
    }

    /// Goes on once the last action is accounted for.
    fn judge_last(&mut self, route: &Route, scene: &Scene, elapsed: Duration) -> ControlFlow<Next> {
        let cursor = self.position.cursor;
        let Some(watch) = self
            .position
            .watch
            .as_ref()
            .filter(|watch| watch.step >= cursor)
        else {
            return Continue(());
        };
        let at = watch.step;
        let Some(step) = route.steps.get(at) else {
            return Continue(());
        };
        if watch.is_guess() {
            return self.judge_guess(route, at, watch.is_borne_out(), scene);
        }
        if watch.is_borne_out() {
            self.position.cursor = at + 1;
            self.position.state.pass_action();
            return Continue(());
        }

        let Watch { pending, alarm, .. } = watch.clone();
        self.position.missing = shown_texts(&pending);
        let is_slow = step.action.as_ref().is_some_and(|action| action.slow);
        if alarm.is_none()
            && let Some(wait) = self.wait(is_slow, elapsed)
        {
            return Break(wait);
        }
        if self.position.state.is_settled() {
            let step = step.sentence.clone();
            self.depart(match alarm {
                Some(alarm) => Departure::Alarmed { step, alarm },
                None => Departure::Unmet {
                    step,
                    facts: pending,
                },
            });
            self.position.cursor = at + 1;
        }
        Break(Next::Ask)
    }

    /// A guess is the route's step if it had that step's effect, or did the same to a control that
    /// has taken the place of the step's.
    fn judge_guess(
        &mut self,
        route: &Route,
        at: usize,
        is_borne_out: bool,
        scene: &Scene,
    ) -> ControlFlow<Next> {
        let (Some(step), Some(open)) = (route.steps.get(at), &scene.recorder.open) else {
            return Continue(());
        };
        let fits = |step: &RouteStep| matches!(scene.find(step), Found::Once(_));
        let is_proof =
            |fact: &Fact| matches!(fact, Fact::Text(_) | Fact::Path(_) | Fact::Dialog(_));
        let is_proven = is_borne_out && step.effect.iter().any(is_proof);
        let leads_on = || open.edited.is_some() || route.steps.get(at + 1).is_some_and(fits);
        let is_alike = || step.does_same_as(&open.draft.step) && !fits(step) && leads_on();
        if !is_proven && !is_alike() {
            return Continue(());
        }
        self.accept_guess(step, &open.draft.step);
        if !is_borne_out {
            self.position.state.leave_route();
            return Break(Next::Ask);
        }
        self.position.state.pass_action();
        Continue(())
    }

    /// Goes on if the check holds.
    fn judge_check(
        &mut self,
        step: &RouteStep,
        is_last: bool,
        scene: &mut Scene,
        elapsed: Duration,
    ) -> ControlFlow<Next> {
        let unmet = unmet(step, scene);
        let is_whole_page = |fact: &Fact| matches!(fact, Fact::Page(_));
        let is_loose = step.effect.iter().any(is_whole_page);
        // With `verify` to follow, a last check needs only its texts; the rest may differ.
        let is_left_to_verify =
            is_last && scene.course.aim.verify && unmet.iter().copied().all(is_whole_page);
        let may_still_change = is_loose && !self.position.state.is_settled();
        if is_left_to_verify || (unmet.is_empty() && !may_still_change) {
            scene.recorder.add_check(step.clone(), scene.page);
            self.position.watch = None;
            self.position.cursor += 1;
            self.position.state.pass_check();
            return Continue(());
        }
        // A loose check is put to the decider whenever the page differs, which is no departure.
        if is_loose {
            return Break(Next::Ask);
        }
        if let Some(wait) = self.wait(false, elapsed) {
            return Break(wait);
        }
        self.position.missing = shown_texts(unmet);
        self.depart(Departure::NoLongerShown(self.position.missing.clone()));
        Break(Next::Ask)
    }

    /// `None` once patience has run out. The decider needs none of it, as it can wait by itself.
    fn wait(&mut self, is_slow: bool, elapsed: Duration) -> Option<Next> {
        let since = match self.position.state {
            State::Brisk | State::Settled => elapsed,
            State::Waiting { since } => since,
            State::Stumbled | State::Astray => return None,
        };
        self.position.state = State::Waiting { since };
        let patience = if is_slow {
            PATIENCE_WHEN_SLOW
        } else {
            PATIENCE
        };
        let left = since.saturating_add(patience).saturating_sub(elapsed);
        (!left.is_zero()).then_some(Next::LookAgain(left))
    }
}

/// The facts of a check that the page does not bear out.
fn unmet<'a>(step: &'a RouteStep, scene: &Scene) -> Vec<&'a Fact> {
    let Scene { page, aim, .. } = *scene;
    let texts = check::texts(page, scene.course.flashed());
    let mut shown: Vec<Fact> = texts
        .into_iter()
        .map(|text| Fact::Text(pattern_of(text, aim)))
        .collect();
    shown
        .extend([Subject::Title, Subject::Url].map(|subject| Fact::of_subject(subject, page, aim)));
    let holds = |fact: &Fact| match fact {
        Fact::Page(_) => *fact == Fact::of_whole_page(page, aim),
        _ => shown.iter().any(|seen| fact.is_met_by(seen)),
    };
    step.effect.iter().filter(|fact| !holds(fact)).collect()
}
