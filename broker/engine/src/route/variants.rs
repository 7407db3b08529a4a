//! One aim may have a few routes: one for each language, say, or for each way that it can end.

use super::account::{Account, Footing};
use super::action::Found;
use super::draft::Draft;
use super::replay::Scene;
use super::step::RouteStep;
use super::whole::{MAX_ROUTE_BYTES, Route};

/// Besides the latest.
const MAX_OTHERS: usize = 3;

impl Route {
    /// The latest first.
    pub fn variants(&self) -> impl Iterator<Item = &Route> {
        std::iter::once(self).chain(&self.others)
    }

    /// The oldest are given up where there is no room.
    pub(super) fn beside<'a>(mut self, others: impl Iterator<Item = &'a Route>) -> Route {
        self.others = others.take(MAX_OTHERS).map(Route::alone).collect();
        while !self.others.is_empty() && self.to_json().len() > MAX_ROUTE_BYTES {
            self.others.pop();
        }
        self
    }

    pub(super) fn alone(&self) -> Route {
        Route {
            others: Vec::new(),
            ..self.clone()
        }
    }

    /// It has taken the same steps to the same effect, and its next one can be taken.
    pub(super) fn fits(&self, scene: &Scene) -> bool {
        let taken: Vec<&Draft> = scene.recorder.taken().collect();
        let explains = |(step, draft): (&RouteStep, &&Draft)| {
            let Some(account) = &step.account else {
                return false;
            };
            step.part == draft.step.part
                && step.action.as_ref().map(|action| action.verb) == draft.step.verb()
                && step.target().map(|target| &target.name)
                    == draft.step.target().map(|target| &target.name)
                && account.footing(&draft.account, scene.occasion()) == Footing::Same
                && account
                    .gap_in_change(&draft.account, scene.occasion())
                    .is_empty()
        };
        let can_go_on = |next: &RouteStep| match (&next.account, scene.find(next)) {
            (Some(account), Found::Once(choice)) => {
                account.footing(&scene.account_before(next, &choice), scene.occasion())
                    == Footing::Same
            }
            (Some(account), _) if next.action.is_none() => {
                let now = Account::of_check(next.rests_on_page(), scene.page);
                account.footing(&now, scene.occasion()) == Footing::Same
            }
            _ => false,
        };
        self.steps.len() >= taken.len()
            && self.steps.iter().zip(&taken).all(explains)
            && self.steps.get(taken.len()).is_none_or(can_go_on)
    }
}
