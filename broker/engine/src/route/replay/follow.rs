//! Accounts for the last action, and takes the route's next step.

use super::doubt::Doubt;
use super::state::{Likeness, Position, State, Watch};
use super::{Next, Replay, Scene};
use crate::aim::purpose::Subject;
use crate::progress::{Closing, Move, Step};
use crate::route::account::{Account, Footing};
use crate::route::action::Found;
use crate::route::check;
use crate::route::departure::Departure;
use crate::route::fact::Fact;
use crate::route::step::RouteStep;
use crate::route::target::pattern_of;
use crate::route::whole::Route;
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

/// Waiting is on the test's clock, and a cold run would not have waited.
const PATIENCE_IF_PROVISIONAL: Duration = Duration::from_secs(1);

fn shown_texts<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> Vec<String> {
    facts
        .into_iter()
        .filter_map(Fact::shown_text)
        .map(str::to_owned)
        .collect()
}

/// Before the last part, this leads to the part's own `verify`.
fn part_is_finished() -> Next {
    Next::Replay(Box::new(Move::Close(Closing::Finish { doubt: None })))
}

impl Replay {
    pub(super) fn follow(&mut self, route: &Route, scene: &mut Scene, elapsed: Duration) -> Next {
        if let Break(next) = self.judge_last(route, scene, elapsed) {
            return next;
        }
        self.note_exceptions(route, scene);
        while let Some(step) = route.steps.get(self.position.cursor) {
            if step.part < scene.progress.part() {
                self.position.cursor += 1;
                continue;
            }
            if step.part > scene.progress.part()
                && let Break(next) = self.end_part(route, scene)
            {
                return next;
            }
            scene.progress.advance_to(step.part);
            if scene.progress.part() < step.part {
                return part_is_finished();
            }
            let deferred = scene
                .page
                .deferred
                .iter()
                .filter(|name| step.looks_for(name));
            let deferred: Vec<String> = deferred.cloned().collect();
            if !deferred.is_empty() {
                return Next::Resolve(deferred);
            }
            if step.action.is_some() {
                return self.act(route, step, scene, elapsed);
            }
            let is_last = self.position.cursor + 1 == route.steps.len();
            if let Break(next) = self.judge_check(step, is_last, scene, elapsed) {
                return next;
            }
        }
        self.finish(route, scene)
    }

    /// Only the decider can say that a part is finished which it took over, or which is in doubt.
    fn end_part(&self, route: &Route, scene: &Scene) -> ControlFlow<Next> {
        let part = scene.progress.part();
        let is_unjudged = route.is_complete
            && check::is_due(&scene.progress.aim, part)
            && !scene.recorder.has_check_in(part);
        if !self.position.state.is_on_route() || is_unjudged {
            Break(Next::Ask)
        } else if self.position.doubt.is_unshown() {
            Break(Next::Confirm)
        } else {
            Continue(())
        }
    }

    fn finish(&self, route: &Route, scene: &mut Scene) -> Next {
        let Position { watch, doubt, .. } = &self.position;
        let has_flashed = watch.as_ref().is_some_and(|watch| watch.has_flashed);
        let was_judged =
            route.is_complete && route.steps.last().is_some_and(RouteStep::rests_on_page);
        let has_evidence = route.has_evidence || has_flashed || was_judged;
        let progress = &scene.progress;
        let can_be_proven = (has_evidence && !progress.has_open_goal())
            || progress.aim.verify
            || progress.awaits_verify();
        if !can_be_proven || scene.page.dialog.is_some() {
            return Next::Ask;
        }
        if let Break(next) = self.end_part(route, scene) {
            return next;
        }
        let is_to_be_renewed = !route.is_complete && self.may_renew && *doubt != Doubt::Waived;
        if doubt.bars_finishing() || is_to_be_renewed {
            return Next::Confirm;
        }
        scene.progress.advance_to(usize::MAX);
        part_is_finished()
    }

    fn act(
        &mut self,
        route: &Route,
        step: &RouteStep,
        scene: &mut Scene,
        elapsed: Duration,
    ) -> Next {
        if scene.progress.steps.last().is_some_and(Step::failed) {
            return Next::Ask;
        }
        let Found::Once(choice) = scene.find(step) else {
            self.position
                .missing
                .extend(step.target().map(|target| target.name.clone()));
            self.position.missing.dedup();
            return self.wait(step.patience(), elapsed).unwrap_or(Next::Ask);
        };
        let account = scene.account_before(step, &choice);
        if scene.footing(step, &account) != Footing::Same {
            return Next::Ask;
        }
        let is_at_stake = step.is_irreversible() || scene.has_just_come(&choice);
        if self.position.doubt.bars_action(is_at_stake) {
            return Next::Confirm;
        }
        self.explain_extra(route, scene);
        self.reject_guess(scene.recorder);
        let at = self.position.cursor;
        scene.open(step.clone(), Some(at), account, &choice);
        self.position.watch = Some(Watch::new(at, step, Likeness::Same));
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
        let watch = watch.clone();
        self.position.missing = shown_texts(&watch.pending);
        if route.is_complete {
            self.explain(step, &watch, scene, elapsed)?;
        }
        if route.is_complete || watch.is_borne_out() {
            self.position.cursor = at + 1;
            self.position.state.pass_action();
            return Continue(());
        }

        let Watch { pending, alarm, .. } = watch;
        if alarm.is_none()
            && let Some(wait) = self.wait(step.patience(), elapsed)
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
        self.explain_guess(step, scene);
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
        let is_loose = step.rests_on_page();
        let may_be_left_to_verify = is_last && scene.progress.aim.verify;
        let is_unsettled = is_loose && !self.position.state.is_settled();
        let holds = match step.account {
            Some(_) if is_loose => {
                let is_same =
                    scene.footing(step, &Account::of_check(true, scene.page)) == Footing::Same;
                let is_waived = may_be_left_to_verify && self.position.doubt == Doubt::Waived;
                (is_same && !is_unsettled) || is_waived
            }
            // In format 1, a last check with `verify` to follow needs only its texts.
            None if may_be_left_to_verify => unmet(step, scene)
                .iter()
                .all(|fact| matches!(fact, Fact::Page(_))),
            _ => unmet(step, scene).is_empty() && !is_unsettled,
        };
        if holds {
            let checked = match step.account {
                Some(_) => step.clone(),
                None => check::of_part(step.part, false, scene.progress, scene.page, scene.aim),
            };
            scene
                .recorder
                .add_check(checked, Some(self.position.cursor), scene.page);
            self.position.watch.take_if(|watch| watch.is_guess());
            self.position.cursor += 1;
            self.position.state.pass_check();
            return Continue(());
        }
        // A loose check is put to the decider whenever the page differs, which is no departure.
        if is_loose {
            let may_be_waived = may_be_left_to_verify
                && step.account.is_some()
                && self.position.state.is_on_route();
            return Break(if may_be_waived {
                Next::Confirm
            } else {
                Next::Ask
            });
        }
        if let Some(wait) = self.wait(step.patience(), elapsed) {
            return Break(wait);
        }
        self.position.missing = shown_texts(unmet(step, scene));
        self.depart(Departure::NoLongerShown(self.position.missing.clone()));
        Break(Next::Ask)
    }

    /// `None` once patience has run out. The decider needs none of it, as it can wait by itself.
    pub(super) fn wait(&mut self, patience: Duration, elapsed: Duration) -> Option<Next> {
        let since = match self.position.state {
            State::Brisk | State::Settled => elapsed,
            State::Waiting { since } => since,
            State::Stumbled | State::Astray => return None,
        };
        self.position.state = State::Waiting { since };
        let patience = if self.is_provisional {
            patience.min(PATIENCE_IF_PROVISIONAL)
        } else {
            patience
        };
        let left = since.saturating_add(patience).saturating_sub(elapsed);
        (!left.is_zero()).then_some(Next::LookAgain(left))
    }
}

/// The facts of a check that the page does not bear out.
fn unmet<'a>(step: &'a RouteStep, scene: &Scene) -> Vec<&'a Fact> {
    let Scene { page, aim, .. } = *scene;
    let texts = check::texts(page, scene.progress.flashed());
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
