//! One attempt's use of routes. It shows the replay what the recorder has, and records what the
//! replay takes. Both follow the run's values.

mod learned;
mod variants;
mod writes;

pub use super::replay::Next;

use super::ask_reason::AskReason;
use super::departure::Departure;
use super::learn::spelled;
use super::model::Route;
use super::record::{Detour, Recorded, Recorder};
use super::replay::{Doubt, LinedUp, Replay, ReplayPosition, Situation};
use crate::aim::Aim;
use crate::page::{Page, PageDiff, PageSummary};
use crate::progress::{Closing, Ending, Move, Progress};
use crate::protocol::{ActionReport, ShortInput, Verb};
use crate::text::moment::Moment;
use crate::text::shape::MatchContext;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// What one decision adds to the history that the worker keeps.
#[derive(Serialize, Deserialize)]
pub struct RouterState {
    /// A hash of the route being followed, which another run may replace in the meantime.
    following: Option<String>,
    variant: usize,
    has_decider_led: bool,
    position: ReplayPosition,
    recorded: Recorded,
}

/// What a route's texts are read with.
struct Terms {
    /// The aim and its criteria.
    wording: String,
    /// That and the values of the short inputs. Its numbers and names are never taken for ids.
    aim: String,
    now: Moment,
    values_tag: Option<u32>,
}

impl Terms {
    fn context(&self) -> MatchContext<'_> {
        MatchContext {
            now: self.now,
            aim: &self.aim,
        }
    }

    fn situation<'a>(
        &'a self,
        progress: &'a mut Progress,
        page: &'a Page,
        recorder: &'a Recorder,
    ) -> Situation<'a> {
        Situation {
            progress,
            page,
            last: recorder.open(),
            wording: &self.wording,
            context: self.context(),
            values_tag: self.values_tag,
            has_write_moved: false,
        }
    }
}

pub struct Router {
    replay: Replay,
    recorder: Recorder,
    /// The route as it was found, with its variants.
    found: Option<Arc<Route>>,
    following: Option<String>,
    /// Which of the variants is followed.
    variant: usize,
    terms: Terms,
    short_inputs: Vec<ShortInput>,
    /// Without this, the recording is only a copy of the route that was followed.
    has_decider_led: bool,
    /// The page that the last action was taken on, however many waits have followed.
    acted_on: Option<Arc<PageSummary>>,
    detours: Vec<Detour>,
}

impl Router {
    /// `is_lent` if no test has passed with the found route yet.
    pub fn new(
        blank: Route,
        found: Option<Arc<Route>>,
        is_lent: bool,
        aim: &Aim,
        now: Moment,
    ) -> Self {
        let wording = format!("{} {}", aim.text(), aim.success.join(" "));
        let values_tag = blank.values_tag;
        let mut router = Router {
            replay: Replay::new(found.clone(), is_lent),
            recorder: Recorder::new(blank),
            following: found.as_deref().map(Route::hash),
            found,
            variant: 0,
            terms: Terms {
                aim: wording.clone(),
                wording,
                now,
                values_tag,
            },
            short_inputs: Vec::new(),
            has_decider_led: false,
            acted_on: None,
            detours: Vec::new(),
        };
        router.variant = router.own_variant().unwrap_or(0);
        router.replay.route = router.for_this_run(router.variant);
        router
    }

    pub fn has_route(&self) -> bool {
        self.replay.route.is_some()
    }

    /// The aim's parts have been joined into these.
    pub fn take_parts(&mut self, parts: &[String]) {
        self.recorder.take_parts(parts);
    }

    /// For an attempt that has no route. False if this one has begun otherwise.
    pub fn join(&mut self, route: Arc<Route>) -> bool {
        self.found = Some(route);
        let route = self.for_this_run(0);
        let taken = self.recorder.taken().map(|taken| &taken.step);
        let route = route.filter(|_| self.recorder.open().is_some());
        let has_joined = route.is_some_and(|route| self.replay.join(route, taken));
        if !has_joined {
            self.drop_route();
        }
        has_joined
    }

    pub fn departures(&self) -> &[Departure] {
        &self.replay.position.departures
    }

    pub fn unexplained(&self) -> &[Departure] {
        &self.replay.position.unexplained
    }

    pub fn missing(&self) -> &[String] {
        &self.replay.position.missing
    }

    /// Whether the worker may observe without waiting for the page to hold still.
    pub fn is_brisk(&self) -> bool {
        !self.replay.position.state.is_settled()
    }

    pub fn take_state(&mut self) -> RouterState {
        RouterState {
            following: self.following.clone(),
            variant: self.variant,
            has_decider_led: self.has_decider_led,
            position: self.replay.position.clone(),
            recorded: self.recorder.take_news(),
        }
    }

    /// Takes each state of an attempt, in order.
    pub fn restore(&mut self, state: RouterState) {
        if state.following != self.following {
            self.drop_route();
        }
        if state.variant != self.variant {
            self.variant = state.variant;
            self.replay.route = self.for_this_run(self.variant);
        }
        self.following = state.following;
        self.has_decider_led = state.has_decider_led;
        self.replay.position = state.position;
        self.recorder.restore(state.recorded);
    }

    fn drop_route(&mut self) {
        self.found = None;
        self.following = None;
        self.replay.route = None;
    }

    fn stored(&self, variant: usize) -> Option<&Route> {
        self.found.as_ref()?.variants().nth(variant)
    }

    /// The variant with this run's values in it.
    fn for_this_run(&self, variant: usize) -> Option<Arc<Route>> {
        let stored = self.stored(variant)?;
        let has_other_values = stored.is_other_than(self.terms.values_tag);
        if variant == 0 && !has_other_values && self.short_inputs.is_empty() {
            return self.found.clone();
        }
        let route = stored.rewritten(|text| spelled(text, &self.short_inputs));
        Some(Arc::new(if has_other_values {
            route.for_other_values()
        } else {
            route
        }))
    }

    /// Puts the short inputs that the worker has told of into the route, or gives up a route that
    /// cannot follow them.
    pub fn take_values(&mut self, page: &Page) {
        let stored = self.stored(self.variant);
        if stored.is_some_and(|route| route.is_for_other_values(page)) {
            self.drop_route();
            self.replay.without_route = AskReason::OtherValue;
        }
        if page.short_inputs == self.short_inputs {
            return;
        }
        self.short_inputs = page.short_inputs.clone();
        self.terms.aim = self.terms.wording.clone();
        for input in page.shown_inputs() {
            self.terms.aim += &format!(" {}", input.value);
        }
        self.replay.route = self.for_this_run(self.variant);
        (self.recorder).rewrite_open(&|text| spelled(text, &page.short_inputs));
    }

    pub fn may_start_early(&self) -> bool {
        self.replay.may_start_early()
    }

    /// `is_early` if the page may not have held still.
    pub fn begin(&mut self, page: &Page, is_early: bool) {
        if is_early {
            self.replay.position.state.unsettle();
        }
        self.take_values(page);
        self.recorder.begin(page, &self.terms.aim);
    }

    /// `before` is the first page of `diff`. After a look again, that is still the page from before
    /// the last action.
    pub fn observe(
        &mut self,
        progress: &Progress,
        before: &Arc<PageSummary>,
        diff: &PageDiff,
        report: &ActionReport,
    ) {
        self.take_values(diff.after);
        let steps = progress.since_last_action();
        if let [action] = steps {
            self.acted_on = Some(before.clone());
            if !action.ran() && self.recorder.open().is_some() {
                self.replay.note_undone(action);
            }
        }
        // The history has a line for each wait, but a route's step spans them.
        let since_action = (self.acted_on.as_deref().filter(|_| steps.len() > 1))
            .map(|acted_on| PageDiff::between(acted_on, diff.after, &[], self.terms.now));
        let diff = since_action.as_ref().unwrap_or(diff);
        self.recorder.observe(diff, report, steps, &self.terms.aim);
        self.recorder.note_writes(progress);
    }

    /// The worker is about to find values, and to mask them on this page.
    pub fn await_values(&mut self, page: &Page) {
        self.recorder.await_values(page);
    }

    pub fn next(
        &mut self,
        progress: &mut Progress,
        page: &Page,
        elapsed: Duration,
    ) -> Result<Next, Ending> {
        self.recorder.forget_unmasked(page);
        self.recorder.note_exceptions(page);
        self.choose_variant(progress, page);
        if let Some(time) = self.await_writes(progress, page, elapsed) {
            return Ok(Next::LookAgain(time));
        }
        self.judge_writes(progress, false)?;
        let situation = Situation {
            has_write_moved: self.has_write_moved(progress),
            ..self.terms.situation(progress, page, &self.recorder)
        };
        let (next, followed) = self.replay.next(situation, elapsed);
        if followed.was_extra {
            self.recorder.unlearn();
        }
        if followed
            .taken
            .iter()
            .any(|taken| taken.step.action.is_some())
        {
            self.acted_on = None;
        }
        for taken in followed.taken {
            self.recorder.add(taken);
        }
        Ok(next)
    }

    /// All that a model is about to be asked for: what has come up since it last was, and `latest`.
    pub fn take_reasons(&mut self, latest: &AskReason) -> Vec<AskReason> {
        // The warning of a waived doubt is still to be worded.
        let mut reasons = match self.is_waived() {
            true => Vec::new(),
            false => std::mem::take(&mut self.replay.position.doubt_reasons),
        };
        if !reasons.contains(latest) && *latest != AskReason::NoRoute {
            reasons.push(latest.clone());
        }
        reasons
    }

    pub fn lost(&self, progress: &mut Progress, page: &Page) -> Option<Departure> {
        (self.replay).lost(&self.terms.situation(progress, page, &self.recorder))
    }

    /// Notes what the decider chose, if anything. `from_part` is the part that it was asked about.
    pub fn decided(
        &mut self,
        next: Option<&Move>,
        from_part: usize,
        progress: &mut Progress,
        page: &Page,
    ) {
        self.has_decider_led = true;
        let finishes = matches!(next, Some(Move::Close(Closing::Finish { .. })));
        (self.replay).note_judged(next.is_none() || (finishes && !progress.on_last_part()));
        let to_part = progress.part() + usize::from(finishes);
        let choice = match next {
            Some(Move::Act(choice)) if choice.verb != Verb::Wait => Some(choice),
            Some(Move::Act(_)) if to_part == from_part => return self.recorder.note_wait(),
            _ => None,
        };
        if (self.replay).go_on_to(to_part, to_part > from_part, self.recorder.open()) {
            self.recorder.unlearn();
        }
        if let Some(idle) = self.recorder.idle_action() {
            self.replay.forget_extra(idle);
        }
        self.recorder.close();
        let (route, aim) = (self.replay.route.clone(), &self.terms.aim);
        for part in from_part..to_part {
            let stands_for = route.as_ref().and_then(|route| route.check_of(part));
            self.recorder
                .end_part(part, stands_for, progress, page, aim);
        }
        let Some(choice) = choice else { return };
        let part = progress.part();
        let situation = self.terms.situation(progress, page, &self.recorder);
        let taken = match self.replay.line_up(choice, &situation) {
            LinedUp::Same(taken) => *taken,
            LinedUp::Other(at) => {
                let old = route
                    .as_deref()
                    .zip(at)
                    .and_then(|(route, at)| route.steps.get(at));
                let step = self.recorder.describe(choice, old, part, page, aim);
                situation.take(&step, choice).standing_for(at)
            }
        };
        self.recorder.add(taken);
    }

    /// Goes on without the confirmation that Jev could not give. False if nothing can stand in for
    /// it.
    pub fn waive(&mut self, has_verify: bool, reason: &AskReason) -> bool {
        if self.replay.drop_incidental_doubt() {
            return true;
        }
        let may_waive = has_verify && !self.is_waived();
        if may_waive {
            self.replay.waive(reason.clone());
        }
        may_waive
    }

    fn is_waived(&self) -> bool {
        self.replay.position.doubt == Doubt::Waived
    }
}
