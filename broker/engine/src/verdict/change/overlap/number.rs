//! There are more of what the step looks for, or fewer: a twin that breaks strictness, a count, or
//! a place in a list.

use super::structure::{asks_for_kind, is_of_kind, name_of};
use super::{MatchCount, Overlap, OverlapSearch, QueryHits, Strength};
use crate::verdict::change::diff::Age;
use crate::verdict::change::query::{Query, QueryFit};
use crate::verdict::change::shapes::Surplus;
use crate::verdict::change::source::unit::UnitPlace;
use crate::verdict::evidence::Detail;
use crate::verdict::playwright::{action, error};

impl<'a> OverlapSearch<'a> {
    /// By how many a count was off.
    pub(super) fn miscount(&self) -> Option<i64> {
        let number =
            |text: &Option<String>| text.as_ref()?.trim().parse::<i32>().ok().map(i64::from);
        let by = number(&self.step.actual)? - number(&self.step.expected)?;
        action::counts(&self.step.action).then_some(by)
    }

    pub(super) fn other_number(&self) -> Option<Overlap> {
        let step = self.step;
        let wants_none = action::wants_absence(&step.action)
            || (action::counts(&step.action) && step.expected.as_deref() == Some("0"));
        let is_positional = self
            .chain
            .compounds
            .iter()
            .any(|compound| compound.is_positional);
        let (age, strength) = match self.miscount() {
            _ if self.found == MatchCount::Several => (Age::New, Strength::Likely),
            _ if wants_none && !error::found_none(&step.error) => (Age::New, Strength::Bare),
            Some(by) if by < 0 && self.found == MatchCount::One => (Age::Old, Strength::Likely),
            Some(by) if by > 0 => (Age::New, Strength::Likely),
            _ if is_positional && self.found == MatchCount::One => (Age::New, Strength::Bare),
            _ => return None,
        };
        let named = self
            .located
            .iter()
            .rev()
            .find_map(|hits| self.surplus_of(hits, age, strength));
        let by_kind = || {
            self.surplus_of_kind(age)
                .filter(|_| strength == Strength::Likely)
        };
        named.or_else(|| self.twin_inside_a_word()).or_else(by_kind)
    }

    /// `age` is the side that should have more.
    fn surplus_of(&self, hits: &QueryHits<'a>, age: Age, strength: Strength) -> Option<Overlap> {
        let query = &hits.query;
        let count = |age| {
            let mut found = hits.net(age);
            found.retain(|(located, fit)| {
                located.unit.place != UnitPlace::Rule
                    && (*fit == QueryFit::Whole || (*fit == QueryFit::Partial && query.is_text()))
            });
            found
        };
        let (more, fewer) = (count(age), count(age.other()));
        let name = query.part.text.clone();
        let detail = match age {
            Age::New => Detail::OneMore(name.clone()),
            Age::Old => Detail::OneFewer(name.clone()),
        };
        if !query.is_telling() && self.found != MatchCount::Several {
            return None;
        }
        let overlap = match more
            .get(fewer.len())
            .map(|(located, _)| *located)
            .or_else(|| self.component_use(hits, age))
        {
            Some(located) => self.overlap_at(located, detail, strength),
            None => {
                let used = *self.uses_of(hits, age).first()?;
                self.overlap(used.hunk, age, used.span.clone(), detail, strength)
            }
        };
        Some(overlap?.between(&name, ""))
    }

    /// Playwright finds "Order" in "Reorder" too.
    fn twin_inside_a_word(&self) -> Option<Overlap> {
        let last = self
            .located
            .last()
            .filter(|_| self.found == MatchCount::Several)?;
        let query = Query::located(&last.query.part.inside_words()?);
        self.surplus_of(
            &QueryHits::of(self.index, query, None),
            Age::New,
            Strength::Likely,
        )
    }

    /// Elements that the locator knows only by their kind, or whose list began before the hunk.
    fn surplus_of_kind(&self, age: Age) -> Option<Overlap> {
        let target = self.chain.target()?;
        let counts_rows = action::counts_rows(&self.step.action);
        let is_counted = |surplus: &Surplus| match () {
            _ if counts_rows => surplus.is_item,
            _ => {
                target.parts.is_empty()
                    && asks_for_kind(target)
                    && is_of_kind(target, &surplus.state)
            }
        };
        let explains = |surplus: &Surplus| match self.miscount() {
            Some(by) => surplus.by == by,
            None => surplus.by > 0,
        };
        // Where a hunk shows the list's own element, `element` has looked inside it.
        let is_elsewhere = |surplus: &Surplus| {
            let (hunk, _) = self.index.hunk(surplus.hunk);
            let tree = hunk.side(age).tree();
            let mut around = tree
                .around(surplus.opening.start)
                .into_iter()
                .flat_map(|at| tree.outwards(at))
                .skip(1);
            !self.located.is_empty()
                && self.found != MatchCount::Several
                && around.any(|at| tree.0[at].is_named_list())
        };
        let mut surpluses = self.index.shapes().surpluses.iter();
        let surplus = surpluses
            .find(|surplus| is_counted(surplus) && explains(surplus) && !is_elsewhere(surplus))?;
        let name = if counts_rows {
            surplus.state.tag.clone()
        } else {
            name_of(target)
        };
        let detail = match age {
            Age::New => Detail::OneMore(name),
            Age::Old => Detail::OneFewer(name),
        };
        let overlap = self.overlap(
            surplus.hunk,
            age,
            surplus.opening.clone(),
            detail,
            Strength::Likely,
        )?;
        Some(overlap.between(&self.step.name, ""))
    }
}
