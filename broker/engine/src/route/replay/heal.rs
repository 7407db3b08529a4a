//! Lines the decider's choices up with the route: the same step, the step under another name, or an
//! extra one.

use super::state::{Likeness, Watch};
use super::{Replay, Scene, unfounded};
use crate::aim::purpose::Purpose;
use crate::page::Choice;
use crate::progress::{Closing, Move};
use crate::protocol::Verb;
use crate::route::action::Found;
use crate::route::check;
use crate::route::departure::Departure;
use crate::route::recorder::Recorder;
use crate::route::step::RouteStep;
use std::ops::Range;

impl Replay {
    /// Notes what the decider chose, if anything. `from_part` is the part that it was asked about.
    pub fn decided(&mut self, next: Option<&Move>, from_part: usize, scene: &mut Scene) {
        scene.recorder.has_decider_led = true;
        // To call a part finished says nothing of whether the next action is still right.
        let doubt = &mut self.position.doubt;
        let finishes = matches!(next, Some(Move::Close(Closing::Finish { .. })));
        let only_ends_part = next.is_none() || (finishes && !scene.progress.on_last_part());
        if only_ends_part && doubt.is_unshown() {
            doubt.raise(true);
        } else {
            doubt.show();
        }
        let to_part = scene.progress.part() + usize::from(finishes);
        let waits = matches!(next, Some(Move::Act(choice)) if choice.verb == Verb::Wait);
        if waits && to_part == from_part {
            scene.recorder.note_wait();
            return;
        }
        let route = self.route.clone();
        let steps = route.as_ref().map_or(&[][..], |route| &route.steps);
        if to_part > from_part {
            self.accept_guess_that_ended_part(steps, scene.recorder);
        }
        self.reject_guess(scene.recorder);
        self.position.watch = None;
        scene.recorder.close();
        record_checks(from_part..to_part, steps, scene);

        let passed = steps.iter().take_while(|step| step.part < to_part).count();
        self.skip_to(passed, steps);
        match next {
            Some(Move::Act(choice)) if !waits => self.line_up(choice, steps, scene),
            _ => {}
        }
    }

    fn line_up(&mut self, choice: &Choice, steps: &[RouteStep], scene: &mut Scene) {
        let part = scene.progress.part();
        let ahead = steps.iter().enumerate().skip(self.position.cursor);
        let mut ahead = ahead.filter(|(_, step)| step.part == part && step.action.is_some());
        let is_chosen = |step: &RouteStep| match scene.find(step) {
            Found::Once(found) => found.sentence() == choice.sentence(),
            _ => false,
        };
        if let Some((at, step)) = ahead.clone().find(|(_, step)| is_chosen(step)) {
            self.skip_to(at, steps);
            let account = scene.account_before(step, choice);
            if let Some(departure) = unfounded(step, &account, scene) {
                self.depart(departure);
            }
            scene.open(step.clone(), Some(at), account, choice);
            self.position.watch = Some(Watch::new(at, step, Likeness::Same));
            return;
        }

        let stands_for = ahead.next();
        let old = stands_for.map(|(_, step)| step);
        let step = scene
            .recorder
            .describe(choice, old, part, scene.page, scene.aim);
        let account = scene.account_before(&step, choice);
        scene.open(step, stands_for.map(|(at, _)| at), account, choice);
        if let Some((at, old)) = stands_for {
            let place = choice
                .control(scene.page)
                .and_then(|control| control.last_place(scene.page));
            self.position.watch = Some(Watch::new(at, old, Likeness::Guess { place }));
        } else if self.route.is_some() {
            self.depart(Departure::Extra(choice.sentence()));
        }
    }

    fn skip_to(&mut self, to: usize, steps: &[RouteStep]) {
        let skipped = steps.iter().take(to).skip(self.position.cursor);
        for step in skipped.filter(|step| step.action.is_some()) {
            self.depart(Departure::Skipped(step.sentence.clone()));
        }
        self.position.cursor = self.position.cursor.max(to);
    }

    /// The guess, `new`, was the route's step under another name.
    pub(super) fn accept_guess(&mut self, old: &RouteStep, new: &RouteStep) {
        let Some(watch) = &mut self.position.watch else {
            return;
        };
        let Likeness::Guess { place } = std::mem::replace(&mut watch.likeness, Likeness::Same)
        else {
            return;
        };
        self.position.cursor = watch.step + 1;
        let departure = match (old.target(), new.target()) {
            (Some(was), Some(now)) if old.does_same_as(new) && was.label != now.label => {
                renaming(&was.label, &now.label, &place.unwrap_or_default())
            }
            _ if old.sentence == new.sentence => Departure::Unclear(old.sentence.clone()),
            _ => Departure::Replaced {
                old: old.sentence.clone(),
                new: new.sentence.clone(),
            },
        };
        self.depart(departure);
    }

    /// A guess that was not borne out still stood for the route's step if it did the same deed.
    fn accept_guess_that_ended_part(&mut self, steps: &[RouteStep], recorder: &Recorder) {
        let old = self
            .position
            .watch
            .as_ref()
            .and_then(|watch| steps.get(watch.step));
        if let (Some(old), Some(open)) = (old, &recorder.open)
            && old.does_same_as(&open.draft.step)
        {
            self.accept_guess(old, &open.draft.step);
        }
    }

    /// A guess that is still open when the next action is chosen was an extra step.
    pub(super) fn reject_guess(&mut self, recorder: &mut Recorder) {
        if self
            .position
            .watch
            .take_if(|watch| watch.is_guess())
            .is_none()
        {
            return;
        }
        recorder.unlearn();
        if let Some(open) = &recorder.open {
            self.depart(Departure::Extra(open.draft.step.sentence.clone()));
        }
    }
}

/// A place that both controls have says nothing about the change.
fn renaming(old: &str, new: &str, place: &str) -> Departure {
    let shortened = old.strip_suffix(place).zip(new.strip_suffix(place));
    let (old, new) = shortened.unwrap_or((old, new));
    Departure::Renamed {
        old: old.into(),
        new: new.into(),
    }
}

/// Records what each finished part was judged on, unless its actions say all there is to say.
fn record_checks(parts: Range<usize>, steps: &[RouteStep], scene: &mut Scene) {
    let aim = &scene.progress.aim;
    for part in parts {
        if aim.purpose(part) == Purpose::Setting || scene.recorder.has_check_in(part) {
            continue;
        }
        let has_acted = scene.recorder.has_effect_in(part);
        if has_acted && !check::is_due(aim, part) {
            continue;
        }
        let step = check::of_part(part, has_acted, scene.progress, scene.page, scene.aim);
        let is_its_check = |old: &RouteStep| old.part == part && old.action.is_none();
        scene
            .recorder
            .add_check(step, steps.iter().position(is_its_check), scene.page);
    }
}
