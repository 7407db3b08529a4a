//! Whether one of an aim's routes fits what has happened so far.

use super::Situation;
use crate::route::action::ActionMatch;
use crate::route::model::Route;
use crate::route::preconditions::PreconditionMatch;
use crate::route::step::RouteStep;
use crate::route::taken::TakenStep;

impl Situation<'_> {
    /// The route has taken the same steps to the same effect, and its next one can be taken.
    pub fn fits(&self, route: &Route, taken: &[&TakenStep]) -> bool {
        let is_founded = |step: &RouteStep, taken: &TakenStep| {
            self.compare_preconditions(step, taken) == PreconditionMatch::Same
        };
        let explains = |(step, taken): (&RouteStep, &&TakenStep)| {
            let action = |step: &RouteStep| {
                (
                    step.part,
                    step.verb(),
                    step.target().map(|it| it.name.clone()),
                )
            };
            let mismatch = || {
                step.expectations
                    .mismatch(&taken.step.expectations, self.context)
            };
            action(step) == action(&taken.step)
                && is_founded(step, taken)
                && (step.action.is_none() || mismatch().is_empty())
        };
        let can_go_on = |next: &RouteStep| match self.find(next) {
            ActionMatch::Once(choice) => is_founded(next, &self.take(next, &choice)),
            _ => next.action.is_none() && is_founded(next, &TakenStep::check(next, self.page)),
        };
        route.steps.len() >= taken.len()
            && route.steps.iter().zip(taken).all(explains)
            && route.steps.get(taken.len()).is_none_or(can_go_on)
    }
}
