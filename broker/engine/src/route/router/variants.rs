//! Which of an aim's routes is followed.
//!
//! A passing run adds a variant if it began on a mostly different page, as in another language, or
//! ended in another way, as a refused sign-in does. A replay begins with its own test's.

use super::Router;
use crate::page::Page;
use crate::progress::Progress;
use crate::route::model::beginning_of;
use crate::route::replay::Doubt;

impl Router {
    /// The latest that this very test has stored.
    pub(super) fn own_variant(&self) -> Option<usize> {
        let mut variants = self.found.as_ref()?.variants();
        variants.position(|route| route.shares_a_test_with(self.recorder.blank()))
    }

    pub fn followed_variant_id(&self) -> Option<String> {
        Some(self.stored(self.variant)?.variant_id())
    }

    /// Changes to a variant that fits all that has happened, if the followed one does not.
    pub(super) fn choose_variant(&mut self, progress: &mut Progress, page: &Page) {
        let Some(found) = self.found.clone().filter(|found| !found.others.is_empty()) else {
            return;
        };
        let position = &self.replay.position;
        let is_untroubled = position.doubt == Doubt::Clear && position.departures.is_empty();
        if !is_untroubled || self.has_decider_led || self.is_brisk() {
            return;
        }
        let is_usable = |&variant: &usize| {
            let stored = self.stored(variant);
            stored.is_some_and(|route| !route.is_for_other_values(page))
        };
        let others = (0..=found.others.len()).filter(|&variant| variant != self.variant);
        let in_turn = [self.variant].into_iter().chain(others).filter(is_usable);
        let candidates: Vec<_> = in_turn
            .filter_map(|variant| Some((variant, self.for_this_run(variant)?)))
            .collect();

        let steps: Vec<_> = self.recorder.taken().collect();
        let taken = steps.len();
        let situation = self.terms.situation(progress, page, &self.recorder);
        let fitting = candidates
            .iter()
            .find(|(_, route)| situation.fits(route, &steps));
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
}
