//! Holds what an action did in this run against what it is expected to do.

use super::learn::{LearnPolicy, LearnedFacts, shows};
use super::list::Facts;
use super::mismatch::Mismatch;
use super::single::{Fact, FactKind};
use crate::text::shape::MatchContext;
use std::borrow::Cow;

impl Facts {
    pub fn mismatch(&self, seen: &Facts, context: MatchContext) -> Mismatch {
        Mismatch::between(self, &self.comparable(seen, context), context)
    }

    pub(super) fn comparable<'a>(&self, seen: &'a Facts, context: MatchContext) -> Cow<'a, Facts> {
        let restored = self.with_masks_in_place(seen, context);
        restored.map_or(Cow::Borrowed(seen), Cow::Owned)
    }

    /// Set if a recorded write was not sent, or was answered otherwise.
    pub fn lost_writes(&self, seen: &Facts, context: MatchContext) -> Option<Mismatch> {
        let [recorded, seen] = [self, seen].map(|all| {
            let writes = all.facts.iter().filter(|fact| fact.kind.is_write());
            Facts::from_iter(writes.cloned())
        });
        let learned = recorded.learn(&seen, LearnPolicy::Variation, context);
        let is_open = |fact: &Fact| {
            recorded.facts.contains(fact) || fact.slots().all(|slot| slot.shape.is_some())
        };
        let is_lost = !learned.lost.is_empty() || !learned.facts.required().all(is_open);
        is_lost.then(|| Mismatch::between(&recorded, &seen, context))
    }

    /// False if it ended another way altogether, as a refused sign-in does beside a good one.
    pub fn ends_like(&self, seen: &Facts, context: MatchContext) -> bool {
        let LearnedFacts { lost, gained, .. } = self.learn(seen, LearnPolicy::Variation, context);
        let leads_elsewhere =
            |fact: &Fact| matches!(fact.kind, FactKind::Address | FactKind::Question);
        let has_lost_notice = lost.iter().any(|fact| fact.kind == FactKind::Announced);
        let shown = self.required().filter(|fact| shows(fact)).count();
        let has_lost_all = shown > 0 && lost.iter().filter(|fact| shows(fact)).count() == shown;
        let has_other_way = lost.iter().chain(&gained).any(leads_elsewhere);
        !(has_other_way
            || has_lost_notice
            || has_lost_all
            || self.lost_writes(seen, context).is_some())
    }
}
