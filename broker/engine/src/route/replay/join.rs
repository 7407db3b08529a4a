//! Takes up a provisional route in the middle of a cold attempt.

use super::{Doubt, Likeness, Replay, State, Watch};
use crate::route::recorder::Recorder;
use crate::route::step::RouteStep;
use crate::route::whole::Route;
use std::sync::Arc;

fn is_same_action(one: &RouteStep, other: &RouteStep) -> bool {
    let bears_users_name =
        |step: &RouteStep| step.target().is_some_and(|target| target.peers.is_some());
    let is_same_control =
        one.sentence == other.sentence || (bears_users_name(one) && bears_users_name(other));
    one.part == other.part && one.does_same_as(other) && is_same_control
}

impl Replay {
    /// Between an action and its observation. False unless the route begins with exactly the
    /// actions taken, so that none is repeated or left out.
    pub fn join(&mut self, route: Arc<Route>, recorder: &Recorder) -> bool {
        let steps = route.steps.iter().enumerate();
        let mut actions = steps.filter(|(_, step)| step.action.is_some());
        let mut last = None;
        for taken in recorder.taken().filter(|draft| draft.step.action.is_some()) {
            last = actions
                .next()
                .filter(|(_, step)| is_same_action(step, &taken.step));
            if last.is_none() {
                return false;
            }
        }
        let Some((at, step)) = last.filter(|_| recorder.open.is_some()) else {
            return false;
        };
        self.position.cursor = at;
        self.position.watch = Some(Watch::new(at, step, Likeness::Same));
        self.position.state = State::Settled;
        // What the earlier actions did was not held against the route, so the decider has the last word.
        self.position.doubt = Doubt::Shown;
        self.is_provisional = true;
        self.route = Some(route);
        true
    }
}
