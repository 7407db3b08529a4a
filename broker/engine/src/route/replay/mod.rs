//! Follows a route as far as the page allows, says where the page departs from it, and rejoins it
//! when it fits again.

mod follow;
mod heal;
mod state;

pub use state::{Likeness, Position, State, Watch};

use super::action::Found;
use super::change::Change;
use super::departure::Departure;
use super::recorder::Recorder;
use super::step::RouteStep;
use super::whole::Route;
use crate::course::{Course, Move, Step};
use crate::page::Page;
use crate::worker::Verb;
use std::sync::Arc;
use std::time::Duration;

const MAX_DEPARTURES: usize = 50;

pub enum Next {
    Replay(Box<Move>),
    /// Observe again once the page has changed, or after this long, without acting.
    LookAgain(Duration),
    /// Observe again once the worker has found these values, and can mask them.
    Resolve(Vec<String>),
    /// The decider takes over for this step.
    Ask,
}

/// What a replay works with while it takes one turn.
pub struct Scene<'a> {
    pub course: &'a mut Course,
    pub page: &'a Page,
    pub aim: &'a str,
    pub recorder: &'a mut Recorder,
}

impl Scene<'_> {
    /// A check has no action, and is found nowhere.
    fn find(&self, step: &RouteStep) -> Found {
        let found = step
            .action
            .as_ref()
            .map(|action| action.find(self.course, self.page, self.aim));
        found.unwrap_or(Found::Nowhere)
    }
}

pub struct Replay {
    /// With this run's values in it.
    pub route: Option<Arc<Route>>,
    pub position: Position,
}

impl Replay {
    pub fn new(route: Option<Arc<Route>>) -> Self {
        let position = Position {
            state: if route.is_some() {
                State::Brisk
            } else {
                State::Astray
            },
            cursor: 0,
            watch: None,
            departures: Vec::new(),
            missing: Vec::new(),
        };
        Replay { route, position }
    }

    /// Notes what the last action did, or has done by now.
    pub fn observe(&mut self, last: &Step, change: &Change, recorder: &mut Recorder) {
        if recorder.open.is_none() {
            return;
        }
        let is_wait = last.verb == Verb::Wait;
        if !is_wait && !last.ran() {
            recorder.open = None;
            let was_routes = self
                .position
                .watch
                .take()
                .is_some_and(|watch| !watch.is_guess());
            if last.failed() && was_routes && self.position.state.is_on_route() {
                self.position.state.leave_route();
                self.depart(Departure::Failed(last.line()));
            }
            return;
        }
        let facts = recorder.facts(change);
        let Some(open) = &mut recorder.open else {
            return;
        };
        let draft = &mut open.draft;
        draft.stirred |= change.report.stirred;
        if let Some(action) = draft.step.action.as_mut().filter(|_| !is_wait) {
            action.note(change.report);
        }
        let went_as_recorded = self.position.watch.as_mut().is_some_and(|watch| {
            watch.see(&facts, &draft.step, change);
            watch.is_borne_out() && !watch.is_guess()
        });
        if went_as_recorded {
            draft.seen = None;
        } else {
            draft.add(facts, change.aim);
        }
    }

    /// `elapsed` is the time since the attempt began.
    pub fn next(&mut self, scene: &mut Scene, elapsed: Duration) -> Next {
        let mut next = match self.route.clone() {
            Some(route) => self.follow(&route, scene, elapsed),
            None => Next::Ask,
        };
        let position = &mut self.position;
        if matches!(next, Next::Ask) && !position.state.is_settled() {
            next = Next::LookAgain(Duration::ZERO);
        }
        match next {
            Next::Ask => position.state.leave_route(),
            Next::LookAgain(_) | Next::Resolve(_) => position.state.look_again(),
            Next::Replay(_) => {
                position.state = State::Brisk;
                position.missing.clear();
            }
        }
        next
    }

    /// What the route cannot find at this step.
    pub fn lost(&self, course: &Course, page: &Page, aim: &str) -> Option<Departure> {
        let step = self.route.as_ref()?.steps.get(self.position.cursor)?;
        let action = step
            .action
            .as_ref()
            .filter(|_| step.part == course.part())?;
        let control = step
            .target()
            .map_or(&step.sentence, |target| &target.label)
            .clone();
        match action.find(course, page, aim) {
            Found::Once(_) => None,
            Found::Nowhere => Some(Departure::NotThere(control)),
            Found::Often(count) => Some(Departure::Ambiguous { control, count }),
        }
    }

    fn depart(&mut self, departure: Departure) {
        if self.position.departures.len() < MAX_DEPARTURES {
            self.position.departures.push(departure);
        }
    }
}
