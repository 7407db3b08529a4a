//! What is left of an attempt that has passed: a route to store, and notes for its test.

use super::Router;
use crate::progress::Progress;
use crate::route::model::Route;
use crate::route::record::Detour;

impl Router {
    /// The route that the attempt took, unless it is the one that it was following. Nothing is
    /// learned from a page that no decider has judged.
    pub fn learned(&mut self, progress: &Progress) -> Option<Route> {
        let has_verify = progress.aim.verify;
        // A lent route's test may fail, so it is passed on only if this run bore all of it out.
        if let Some(found) = self.found.as_deref().filter(|_| self.replay.is_lent) {
            let is_borne_out = !self.has_decider_led && !self.is_waived();
            return (is_borne_out && found.exceptions.is_empty()).then(|| found.clone());
        }
        if self.found.is_some() && (!self.has_decider_led || self.is_waived()) {
            return None;
        }
        let mut recording = self.recorder.finish(&self.terms.aim);
        self.detours = std::mem::take(&mut recording.detours);
        if !self.detours.is_empty() {
            return None;
        }

        let (context, departures) = (self.terms.context(), self.departures());
        let followed = self.replay.route.as_deref();
        let mut route = recording.route;
        let is_variant = followed.is_some_and(|old| route.is_variant_of(old, departures, context))
            || self.has_written_otherwise(progress);
        let old = followed.filter(|_| !is_variant);
        route.learn_from(old, &recording.stands_for, departures, context);
        route.has_evidence = self.recorder.is_evidence(&route.steps, context.aim);
        let mut route = (route.tied_to(&self.short_inputs, &self.terms.wording))
            .with_input_dependence(has_verify, context.aim);
        let stored = self.stored(self.variant);
        if let Some(stored) = stored {
            route.variant_id.clone_from(&stored.variant_id);
            if stored.alone() == route {
                return None;
            }
        }
        let variants = || self.found.iter().flat_map(|found| found.variants());
        route.variant_id = match stored.filter(|_| !is_variant) {
            Some(replaced) => replaced.variant_id(),
            None => route.new_variant_id(variants()),
        };
        let is_kept = |&(variant, _): &(usize, &Route)| is_variant || variant != self.variant;
        let kept = variants().enumerate().filter(is_kept);
        Some(route.beside(kept.map(|(_, route)| route)))
    }

    /// What a test that has passed should still be told.
    pub fn notes(&self) -> Vec<String> {
        let mut notes: Vec<String> = self.detours.iter().map(Detour::to_string).collect();
        let reason = self.replay.position.doubt_reasons.first();
        if let Some(change) = reason.filter(|_| self.is_waived()) {
            notes.push(format!(
                "Jev could not be asked, so `verify` alone decided, though {change}"
            ));
        }
        notes
    }
}
