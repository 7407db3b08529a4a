//! Lines the decider's choices up with the route: the same step, the step under another name, or an extra one.

use super::{Router, flashed, same_deed};
use crate::attempt::{Attempt, Closing, Purpose};
use crate::decider::Move;
use crate::page::{Choice, Page};
use crate::route::RouteStep;
use crate::route::action::choices;
use crate::route::record::{self, Draft};
use decision_broker_proto::v1::Verb;
use std::sync::Arc;

impl Router {
    /// Notes what the decider chose. `from_part` is the part that the attempt was on when it was asked.
    pub fn decided(&mut self, attempt: &Attempt, page: &Page, from_part: usize, next: &Move) {
        self.now.is_settled = true;
        let finishes = matches!(next, Move::Close(Closing::Finish { .. }));
        let to_part = attempt.part() + usize::from(finishes);
        let waits = matches!(next, Move::Act(choice) if choice.verb == Verb::Wait);
        if waits && to_part == from_part {
            self.now.is_slow = true;
            self.now.open.iter_mut().flat_map(|open| &mut open.draft.step.action).for_each(|action| action.slow = true);
            return;
        }
        let route = self.route.take();
        let steps = route.as_ref().map_or(&[][..], |route| &route.steps);
        self.settle_guess(steps, to_part > from_part);
        self.close();
        for part in (from_part..to_part).filter(|&part| attempt.aim.purpose(part) != Purpose::Setting) {
            if !self.now.drafts.iter().any(|draft| draft.step.part == part && draft.had_effect()) {
                let wording = if finishes && part + 1 == to_part {
                    [&attempt.aim.parts[part..], &attempt.aim.success[..]].concat().join(" ")
                } else {
                    attempt.aim.parts[part].clone()
                };
                let step = record::check(part, &wording, page, flashed(attempt), &self.aim);
                self.now.drafts.push(Draft { step, seen: None, page: page.fingerprint, stirred: false });
            }
        }
        let passed = steps.iter().take_while(|step| step.part < to_part).count();
        self.skip(steps, passed);
        if let (Move::Act(choice), false) = (next, waits) {
            let ahead =
                || steps.iter().enumerate().skip(self.now.cursor).filter(|(_, step)| step.part == attempt.part());
            let is_choice = |it: &Choice| it.sentence() == choice.sentence();
            let rejoined = ahead().find(|(_, step)| {
                step.action.as_ref().is_some_and(
                    |action| matches!(&choices(action, attempt, page, &self.aim)[..], [it] if is_choice(it)),
                )
            });
            let (stands_for, is_guess) =
                (rejoined.or_else(|| ahead().find(|(_, step)| step.action.is_some())), rejoined.is_none());
            if let Some((at, _)) = rejoined {
                self.skip(steps, at);
            } else if stands_for.is_none() && route.is_some() {
                self.depart(format!("an extra step was needed: {}", choice.sentence()));
            }
            self.open(attempt, page, choice, stands_for, is_guess);
        }
        self.route = route;
    }

    fn skip(&mut self, steps: &[RouteStep], to: usize) {
        for step in steps.iter().take(to).skip(self.now.cursor).filter(|step| step.action.is_some()) {
            self.depart(format!("a step is no longer taken: {}", step.sentence));
        }
        self.now.cursor = self.now.cursor.max(to);
    }

    /// The guess was the route's step under another name.
    pub(super) fn accept_guess(&mut self, old: &RouteStep) {
        let Some(open) = &mut self.now.open else { return };
        open.is_guess = false;
        let target = |step: &RouteStep| step.action.as_ref()?.target.as_ref().map(|target| target.label.clone());
        let departure = match target(old).zip(target(&open.draft.step)).filter(|_| same_deed(old, &open.draft.step)) {
            Some((old, new)) if old != new => {
                // Context that both share says nothing about the change.
                let context = |label: &str| {
                    lazy_regex::regex_find!(r#" (in|for|under) [a-z ]*"[^"]*"$"#, label).map(str::to_owned)
                };
                let shared = context(&old).filter(|it| context(&new).as_ref() == Some(it)).map_or(0, |it| it.len());
                format!("{} is now {}", &old[..old.len() - shared], &new[..new.len() - shared])
            }
            _ if old.sentence == open.draft.step.sentence => {
                format!("the route could not tell which control is meant by: {}", old.sentence)
            }
            _ => format!("{} is now {}", old.sentence, open.draft.step.sentence),
        };
        self.depart(departure);
    }

    /// A guess that was not borne out stood for the route's step if it ended the part, and was an extra step otherwise.
    pub(super) fn settle_guess(&mut self, steps: &[RouteStep], ended_part: bool) {
        let Some(open) = self.now.open.as_mut().filter(|open| open.is_guess) else { return };
        match open.stands_for.and_then(|at| Some((at, steps.get(at)?))) {
            Some((at, step)) if ended_part && same_deed(step, &open.draft.step) => {
                self.accept_guess(step);
                self.now.cursor = at + 1;
            }
            _ => {
                open.is_guess = false;
                open.draft.step.effect.clear();
                // It is not the control that it was taken for, so it has learned nothing from that one.
                let target = open.draft.step.action.as_mut().and_then(|action| action.target.as_mut());
                if let Some(target) = target.filter(|target| target.name.chars().count() > 2) {
                    Arc::make_mut(target).peers = None;
                }
                let departure = format!("an extra step was needed: {}", open.draft.step.sentence);
                self.depart(departure);
            }
        }
    }
}
