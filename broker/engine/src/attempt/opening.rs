//! An attempt that has been asked for, and waits for its route to be looked up.

use super::machine::Attempt;
use crate::aim::{Aim, AimError};
use crate::decider::{Decider, Literal, Model, ModelDecider};
use crate::progress::{Limits, Progress};
use crate::protocol::{RouteMode, Start};
use crate::route::{Route, Router};
use crate::text::moment::Moment;
use std::sync::Arc;

/// Which decider has the say where no route does.
#[derive(Clone, Copy, Debug)]
pub enum Chooser {
    Literal,
    Model {
        first: Model,
        /// The LLM is asked where Jev stops, stalls or leaves a claim in doubt.
        second_opinion: bool,
        max_options: usize,
    },
}

impl Chooser {
    pub const fn jev(max_options: usize) -> Self {
        Chooser::Model {
            first: Model::Jev,
            second_opinion: false,
            max_options,
        }
    }
}

pub struct Opening {
    progress: Progress,
    /// Absent if the test has turned routes off.
    blank: Option<Route>,
    is_strict: bool,
    is_lent: bool,
}

impl Opening {
    /// A test may lower the broker's limits, and never raise them.
    pub fn new(start: &Start, mut limits: Limits) -> Result<Self, AimError> {
        limits.steps = limits.steps.min(start.max_steps.unwrap_or(limits.steps));
        limits.time = limits.time.min(start.timeout.unwrap_or(limits.time));
        let aim = Aim::new(start)?;
        Ok(Opening {
            blank: (start.routes != RouteMode::Off).then(|| Route::blank(start, &aim)),
            progress: Progress::new(aim, limits),
            is_strict: start.routes == RouteMode::Strict,
            is_lent: false,
        })
    }

    /// The id that this attempt's route has on a branch. `None` if it uses no route.
    pub fn route_id(&self, project: &str, branch: &str) -> Option<String> {
        self.blank.as_ref().map(|blank| blank.id(project, branch))
    }

    /// Without its route, it could not see a departure.
    pub fn is_strict(&self) -> bool {
        self.is_strict
    }

    /// The route that it begins with is from a test that has yet to pass.
    pub fn lent(mut self) -> Self {
        self.is_lent = true;
        self
    }

    /// `unix_time` is in seconds. It tells a page's clock and calendar from its other figures.
    pub fn begin(self, route: Option<Arc<Route>>, chooser: Chooser, unix_time: i64) -> Attempt {
        let decider: Box<dyn Decider> = match chooser {
            Chooser::Literal => Box::new(Literal),
            Chooser::Model {
                max_options,
                first,
                second_opinion,
            } => Box::new(ModelDecider {
                model: first,
                second_opinion,
                has_route: route.is_some(),
                max_options,
            }),
        };
        let (aim, now) = (&self.progress.aim, Moment(unix_time));
        let router = (self.blank).map(|blank| Router::new(blank, route, self.is_lent, aim, now));
        Attempt::new(self.progress, decider, router, self.is_strict, now)
    }
}
