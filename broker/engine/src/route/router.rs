//! One attempt's use of routes: a replay and a recording, which both follow the run's values.

use super::account::{Passage, write_lines};
use super::change::Change;
use super::departure::Departure;
use super::detour::Detour;
use super::recorder::{Recorded, Recorder};
use super::replay::{Doubt, Next, Position, Replay, Scene};
use super::tie;
use super::whole::{Route, beginning_of};
use crate::aim::Aim;
use crate::page::{Page, Recap};
use crate::progress::{Move, Progress};
use crate::protocol::{ActionReport, ShortInput, Verb};
use crate::text::moment::Moment;
use crate::text::shape::Occasion;
use std::sync::Arc;
use std::time::Duration;

/// What one decision adds to the history that the worker keeps.
pub struct RouteProgress {
    /// A hash of the route being followed, which another run may replace in the meantime.
    pub(super) following: Option<String>,
    pub(super) variant: usize,
    pub(super) position: Position,
    pub(super) recorded: Recorded,
}

#[derive(Clone, Copy)]
pub struct Terms {
    pub now: Moment,
    /// Jev can be asked to confirm a route of format 1.
    pub may_renew: bool,
    /// No test has passed with the route yet.
    pub is_provisional: bool,
}

pub struct Router {
    replay: Replay,
    recorder: Recorder,
    /// The route as it was found, with its variants.
    found: Option<Arc<Route>>,
    following: Option<String>,
    /// Which of the variants is followed.
    variant: usize,
    values_tag: Option<u32>,
    /// The aim and its criteria.
    wording: String,
    /// That and the values of the short inputs. Its numbers and names are never taken for ids.
    aim: String,
    short_inputs: Vec<ShortInput>,
    now: Moment,
    /// The page that the last action was taken on, however many waits have followed.
    acted_on: Option<Arc<Recap>>,
    detours: Vec<Detour>,
}

impl Router {
    /// `following` is the found route's hash.
    pub fn new(blank: Route, found: Option<(Arc<Route>, String)>, aim: &Aim, terms: Terms) -> Self {
        let (found, following) = found.unzip();
        let wording = format!("{} {}", aim.text(), aim.success.join(" "));
        let mut router = Router {
            replay: Replay::new(found.clone(), terms.may_renew, terms.is_provisional),
            values_tag: blank.values_tag,
            recorder: Recorder::new(blank),
            found,
            following,
            variant: 0,
            aim: wording.clone(),
            wording,
            short_inputs: Vec::new(),
            now: terms.now,
            acted_on: None,
            detours: Vec::new(),
        };
        router.replay.route = router.for_this_run(0);
        router
    }

    pub fn has_route(&self) -> bool {
        self.replay.route.is_some()
    }

    /// For an attempt that has no route. False if this one has begun otherwise.
    pub fn join(&mut self, route: Arc<Route>) -> bool {
        self.found = Some(route);
        let route = self.for_this_run(0);
        let has_joined = route.is_some_and(|route| self.replay.join(route, &self.recorder));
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

    pub fn take_progress(&mut self) -> RouteProgress {
        RouteProgress {
            following: self.following.clone(),
            variant: self.variant,
            position: self.replay.position.clone(),
            recorded: self.recorder.take_news(),
        }
    }

    /// Takes each `RouteProgress` of an attempt, in order.
    pub fn restore(&mut self, progress: RouteProgress) {
        if progress.following != self.following {
            self.drop_route();
        }
        if progress.variant != self.variant {
            self.variant = progress.variant;
            self.replay.route = self.for_this_run(self.variant);
        }
        self.following = progress.following;
        self.replay.position = progress.position;
        self.recorder.restore(progress.recorded);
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
        let has_other_values = stored.values_tag.is_some() && stored.values_tag != self.values_tag;
        if variant == 0 && !has_other_values && self.short_inputs.is_empty() {
            return self.found.clone();
        }
        let route = stored.spelled(&self.short_inputs);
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
        if stored.is_some_and(|route| route.is_for_other_values(page, &self.wording)) {
            self.drop_route();
        }
        if page.short_inputs == self.short_inputs {
            return;
        }
        self.short_inputs = page.short_inputs.clone();
        self.aim = self.wording.clone();
        for input in page.shown_inputs() {
            self.aim += &format!(" {}", input.value);
        }
        self.replay.route = self.for_this_run(self.variant);
        let spell = |text: &str| tie::spelled(text, &page.short_inputs);
        if let Some(open) = &mut self.recorder.open {
            open.draft.step.rewrite(&spell);
        }
        let watches = self.replay.position.watch.iter_mut();
        for fact in watches.flat_map(|watch| &mut watch.pending) {
            fact.rewrite(&spell);
        }
    }

    pub fn begin(&mut self, page: &Page) {
        self.take_values(page);
        self.recorder.begin(page, &self.aim);
    }

    /// After a look again, `before` is still the page from before the last action.
    pub fn observe(
        &mut self,
        progress: &Progress,
        before: &Arc<Recap>,
        after: &Page,
        report: &ActionReport,
    ) {
        self.take_values(after);
        let Some((last, effect)) = progress.steps.last().zip(progress.last_effect()) else {
            return;
        };
        let change = Change {
            before,
            after,
            report,
            effect,
            aim: &self.aim,
        };
        self.replay.observe(last, &change, &mut self.recorder);

        if last.verb != Verb::Wait {
            self.acted_on = Some(before.clone());
        }
        let action = progress
            .steps
            .iter()
            .rposition(|step| step.verb != Verb::Wait);
        let (Some(open), Some(action)) = (&mut self.recorder.open, action) else {
            return;
        };
        let passage = Passage {
            before: self.acted_on.as_ref().unwrap_or(before),
            after,
            report,
            steps: &progress.steps[action..],
            now: self.now,
        };
        open.draft.account.writes = report.writes.as_deref().map(write_lines);
        // What a scroll brings into view depends on the window's size.
        if !progress.steps[action].verb.scrolls() {
            open.draft.account.change = passage.lines();
        }
    }

    /// The worker is about to find values, and to mask them on this page.
    pub fn await_values(&mut self, page: &Page) {
        self.recorder.await_values(page);
    }

    fn scene<'a>(
        &'a mut self,
        progress: &'a mut Progress,
        page: &'a Page,
    ) -> (&'a mut Replay, Scene<'a>) {
        let scene = Scene {
            progress,
            page,
            wording: &self.wording,
            aim: &self.aim,
            now: self.now,
            recorder: &mut self.recorder,
        };
        (&mut self.replay, scene)
    }

    pub fn next(&mut self, progress: &mut Progress, page: &Page, elapsed: Duration) -> Next {
        self.recorder.forget_unmasked(page, &self.aim);
        self.recorder.note_exceptions(page);
        self.choose_variant(progress, page);
        let (replay, mut scene) = self.scene(progress, page);
        replay.next(&mut scene, elapsed)
    }

    /// Changes to a variant that fits all that has happened, if the followed one does not.
    fn choose_variant(&mut self, progress: &mut Progress, page: &Page) {
        let Some(found) = self.found.clone().filter(|found| !found.others.is_empty()) else {
            return;
        };
        let position = &self.replay.position;
        let is_untroubled = position.doubt == Doubt::Clear && position.departures.is_empty();
        if !is_untroubled || self.recorder.has_decider_led || self.is_brisk() {
            return;
        }
        let is_usable = |&variant: &usize| {
            let stored = self.stored(variant);
            stored.is_some_and(|route| !route.is_for_other_values(page, &self.wording))
        };
        let others = (0..=found.others.len()).filter(|&variant| variant != self.variant);
        let in_turn = [self.variant].into_iter().chain(others).filter(is_usable);
        let candidates: Vec<_> = in_turn
            .filter_map(|variant| Some((variant, self.for_this_run(variant)?)))
            .collect();

        let taken = self.recorder.taken().count();
        let (_, scene) = self.scene(progress, page);
        let fitting = candidates.iter().find(|(_, route)| route.fits(&scene));
        let likeliest = || {
            let beginning = beginning_of(page);
            candidates
                .iter()
                .find(|(_, route)| taken == 0 && route.begins_like(&beginning))
        };
        if let Some((variant, route)) = fitting.or_else(likeliest)
            && *variant != self.variant
        {
            self.variant = *variant;
            self.recorder.take_as(route);
            self.replay.change_to(route.clone(), taken);
        }
    }

    pub fn lost(&mut self, progress: &mut Progress, page: &Page) -> Option<Departure> {
        let (replay, scene) = self.scene(progress, page);
        replay.lost(&scene)
    }

    /// Notes what the decider chose, if anything. `from_part` is the part that it was asked about.
    pub fn decided(
        &mut self,
        next: Option<&Move>,
        from_part: usize,
        progress: &mut Progress,
        page: &Page,
    ) {
        let (replay, mut scene) = self.scene(progress, page);
        replay.decided(next, from_part, &mut scene);
    }

    /// Goes on without the confirmation that Jev could not give. False if nothing can stand in for
    /// it.
    pub fn waive(&mut self, has_verify: bool) -> bool {
        let route = self.replay.route.as_ref();
        let is_as_released = route.is_some_and(|route| !route.is_complete);
        let may_waive = (has_verify || is_as_released) && !self.is_waived();
        if may_waive {
            self.replay.waive();
        }
        may_waive
    }

    fn is_waived(&self) -> bool {
        self.replay.position.doubt == Doubt::Waived
    }

    /// The route that the attempt took, unless it is the one that it was following. Nothing is
    /// learned from a page that no decider has judged.
    pub fn learned(&mut self, has_verify: bool) -> Option<Route> {
        // A provisional route's test may fail, so it is passed on only if this run bore all of it out.
        if let Some(found) = self.found.as_deref().filter(|_| self.replay.is_provisional) {
            let is_borne_out = !self.recorder.has_decider_led && !self.is_waived();
            return (is_borne_out && found.exceptions.is_empty()).then(|| found.clone());
        }
        if self.found.is_some() && (!self.recorder.has_decider_led || self.is_waived()) {
            return None;
        }
        let mut recording = self.recorder.finish(&self.aim);
        self.detours = std::mem::take(&mut recording.detours);
        if self
            .detours
            .iter()
            .any(|detour| matches!(detour, Detour::Certain(_)))
        {
            return None;
        }

        let occasion = Occasion {
            now: self.now,
            aim: &self.aim,
        };
        let followed = self.replay.route.as_deref();
        let is_variant =
            followed.is_some_and(|old| recording.is_variant_of(old, self.departures(), occasion));
        let route = recording
            .succeed(
                followed.filter(|_| !is_variant),
                self.departures(),
                occasion,
            )
            .tied_to(&self.short_inputs, &self.wording)
            .with_varying(has_verify);
        if self
            .stored(self.variant)
            .is_some_and(|stored| stored.alone() == route)
        {
            return None;
        }
        let variants = self
            .found
            .iter()
            .flat_map(|found| found.variants())
            .enumerate();
        let kept = variants.filter(|(variant, _)| is_variant || *variant != self.variant);
        Some(route.beside(kept.map(|(_, route)| route)))
    }

    /// What a test that has passed should still be told.
    pub fn notes(&self) -> Vec<String> {
        let mut notes: Vec<String> = self.detours.iter().map(Detour::to_string).collect();
        let route = self.replay.route.as_ref();
        if self.is_waived() && route.is_some_and(|route| route.is_complete) {
            let change = self.unexplained().iter().chain(self.departures()).next();
            let change = change.map_or(
                "the page is not the one that was judged".into(),
                Departure::to_string,
            );
            notes.push(format!(
                "Jev could not be asked, so `verify` alone decided, though {change}"
            ));
        }
        notes
    }
}
