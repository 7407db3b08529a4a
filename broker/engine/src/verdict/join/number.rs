//! There are more of what the step looks for, or fewer: a twin that breaks strictness, a count, or
//! a place in a list.

use super::structure::{asks_for_kind, is_of_kind, name_of};
use super::{Found, Join, Overlap, Standing, Trace};
use crate::verdict::diff::Age;
use crate::verdict::evidence::Detail;
use crate::verdict::needle::{Fit, Needle};
use crate::verdict::playwright::{action, error};
use crate::verdict::shapes::Surplus;
use crate::verdict::source::unit::Place;

impl<'a> Join<'a> {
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
        let (age, standing) = match self.miscount() {
            _ if self.found == Found::Several => (Age::New, Standing::Likely),
            _ if wants_none && !error::found_none(&step.error) => (Age::New, Standing::Bare),
            Some(by) if by < 0 && self.found == Found::One => (Age::Old, Standing::Likely),
            Some(by) if by > 0 => (Age::New, Standing::Likely),
            _ if is_positional && self.found == Found::One => (Age::New, Standing::Bare),
            _ => return None,
        };
        let named = self
            .located
            .iter()
            .rev()
            .find_map(|trace| self.surplus_of(trace, age, standing));
        let by_kind = || {
            self.surplus_of_kind(age)
                .filter(|_| standing == Standing::Likely)
        };
        named.or_else(|| self.twin_inside_a_word()).or_else(by_kind)
    }

    /// `age` is the side that should have more.
    fn surplus_of(&self, trace: &Trace<'a>, age: Age, standing: Standing) -> Option<Overlap> {
        let needle = &trace.needle;
        let count = |age| {
            let mut found = trace.net(age);
            found.retain(|(located, fit)| {
                located.unit.place != Place::Rule
                    && (*fit == Fit::Whole || (*fit == Fit::Partial && needle.is_text()))
            });
            found
        };
        let (more, fewer) = (count(age), count(age.other()));
        let name = needle.part.text.clone();
        let detail = match age {
            Age::New => Detail::OneMore(name.clone()),
            Age::Old => Detail::OneFewer(name.clone()),
        };
        if !needle.is_telling() && self.found != Found::Several {
            return None;
        }
        let overlap = match more
            .get(fewer.len())
            .map(|(located, _)| *located)
            .or_else(|| self.component_use(trace, age))
        {
            Some(located) => self.overlap_at(located, detail, standing),
            None => {
                let used = *self.uses_of(trace, age).first()?;
                self.overlap(used.hunk, age, used.span.clone(), detail, standing)
            }
        };
        Some(overlap?.between(&name, ""))
    }

    /// Playwright finds "Order" in "Reorder" too.
    fn twin_inside_a_word(&self) -> Option<Overlap> {
        let last = self
            .located
            .last()
            .filter(|_| self.found == Found::Several)?;
        let needle = Needle::located(&last.needle.part.inside_words()?);
        self.surplus_of(
            &Trace::of(self.index, needle, None),
            Age::New,
            Standing::Likely,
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
                && self.found != Found::Several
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
            Standing::Likely,
        )?;
        Some(overlap.between(&self.step.name, ""))
    }
}
