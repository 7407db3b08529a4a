//! One attempt's use of routes: a replay and a recording, which both follow the run's values.

use super::change::Change;
use super::departure::Departure;
use super::recorder::{Recorded, Recorder};
use super::replay::{Next, Position, Replay, Scene};
use super::tie;
use super::whole::Route;
use crate::course::{Aim, Course, Move};
use crate::page::{Page, Recap};
use crate::worker::{ActionReport, ShortInput};
use std::sync::Arc;
use std::time::Duration;

/// What one decision adds to the history that the worker keeps.
pub struct Progress {
    /// A hash of the route being followed, which another run may replace in the meantime.
    pub(super) following: Option<String>,
    pub(super) position: Position,
    pub(super) recorded: Recorded,
}

pub struct Router {
    replay: Replay,
    recorder: Recorder,
    /// The route as it was found, tied to the short inputs.
    stored: Option<Arc<Route>>,
    following: Option<String>,
    /// The aim and its criteria.
    wording: String,
    /// That and the values of the short inputs. Its numbers and names are never taken for ids.
    aim: String,
    short_inputs: Vec<ShortInput>,
}

impl Router {
    /// `following` is the found route's hash.
    pub fn new(blank: Route, found: Option<(Arc<Route>, String)>, aim: &Aim) -> Self {
        let (found, following) = found.unzip();
        let stored = found.map(|route| match route.values_tag {
            Some(_) if route.values_tag != blank.values_tag => Arc::new(route.for_other_values()),
            _ => route,
        });
        let wording = format!("{} {}", aim.text(), aim.success.join(" "));
        Router {
            replay: Replay::new(stored.clone()),
            recorder: Recorder::new(blank),
            stored,
            following,
            aim: wording.clone(),
            wording,
            short_inputs: Vec::new(),
        }
    }

    pub fn departures(&self) -> &[Departure] {
        &self.replay.position.departures
    }

    pub fn missing(&self) -> &[String] {
        &self.replay.position.missing
    }

    /// Whether the worker may observe without waiting for the page to hold still.
    pub fn is_brisk(&self) -> bool {
        !self.replay.position.state.is_settled()
    }

    pub fn take_progress(&mut self) -> Progress {
        Progress {
            following: self.following.clone(),
            position: self.replay.position.clone(),
            recorded: self.recorder.take_news(),
        }
    }

    /// Takes each `Progress` of an attempt, in order.
    pub fn restore(&mut self, progress: Progress) {
        if progress.following != self.following {
            self.drop_route();
        }
        self.following = progress.following;
        self.replay.position = progress.position;
        self.recorder.restore(progress.recorded);
    }

    fn drop_route(&mut self) {
        self.stored = None;
        self.following = None;
        self.replay.route = None;
    }

    /// Puts the short inputs that the worker has told of into the route, or gives up a route that
    /// cannot follow them.
    pub fn take_values(&mut self, page: &Page) {
        if self
            .stored
            .as_ref()
            .is_some_and(|route| route.is_for_other_values(page, &self.wording))
        {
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
        let spell = |text: &str| tie::spelled(text, &page.short_inputs);
        self.replay.route = self
            .stored
            .as_ref()
            .map(|route| Arc::new(route.rewritten(spell)));
        if let Some(open) = &mut self.recorder.open {
            open.draft.step.rewrite(&spell);
        }
        for fact in self
            .replay
            .position
            .watch
            .iter_mut()
            .flat_map(|watch| &mut watch.pending)
        {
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
        course: &Course,
        before: &Recap,
        after: &Page,
        report: &ActionReport,
    ) {
        self.take_values(after);
        let Some((last, effect)) = course.steps.last().zip(course.last_effect()) else {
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
    }

    /// The worker is about to find values, and to mask them on this page.
    pub fn await_values(&mut self, page: &Page) {
        self.recorder.await_values(page, &self.aim);
    }

    pub fn next(&mut self, course: &mut Course, page: &Page, elapsed: Duration) -> Next {
        self.recorder.forget_unmasked(page, &self.aim);
        let mut scene = Scene {
            course,
            page,
            aim: &self.aim,
            recorder: &mut self.recorder,
        };
        self.replay.next(&mut scene, elapsed)
    }

    pub fn lost(&self, course: &Course, page: &Page) -> Option<Departure> {
        self.replay.lost(course, page, &self.aim)
    }

    /// Notes what the decider chose. `from_part` is the part that it was asked about.
    pub fn decided(&mut self, next: &Move, from_part: usize, course: &mut Course, page: &Page) {
        let mut scene = Scene {
            course,
            page,
            aim: &self.aim,
            recorder: &mut self.recorder,
        };
        self.replay.decided(next, from_part, &mut scene);
    }

    /// The route that the attempt took, unless it is the one that it was following.
    pub fn learned(&mut self, has_verify: bool) -> Option<Route> {
        if self.stored.is_some() && !self.recorder.has_decider_led {
            return None;
        }
        let recorded = self.recorder.finish(&self.aim);
        let route = recorded
            .tied_to(&self.short_inputs, &self.wording)
            .with_varying(has_verify);
        (self.stored.as_deref() != Some(&route)).then_some(route)
    }
}
