//! The control is still there, but inside something that has to be opened first.

use super::{Found, Join, Overlap, Standing, Trace};
use crate::verdict::diff::{Age, HunkId};
use crate::verdict::evidence::Detail;
use crate::verdict::needle::Fit;
use crate::verdict::playwright::action;
use crate::verdict::playwright::action::Subject;
use crate::verdict::playwright::asking;
use crate::verdict::source::element::Element;
use crate::verdict::source::folding::fold_around;
use crate::verdict::source::unit::Place;

const MAX_SPOTS: usize = 10;

/// A hunk, and an offset in one of its sides.
type Spot = (HunkId, usize);

impl<'a> Join<'a> {
    pub(super) fn folded_away(&self, trace: &Trace<'a>) -> Option<Overlap> {
        let needle = &trace.needle;
        if !self.may_be_out_of_sight() || !needle.is_telling() {
            return None;
        }
        let old = self.spots(trace, Age::Old);
        let (home, _) = *old.first()?;
        if old.iter().any(|spot| self.fold(*spot, Age::Old).is_some()) {
            return None;
        }
        let new = self.spots(trace, Age::New).into_iter();
        let folds: Option<Vec<_>> = new.map(|spot| self.new_fold(spot, home)).collect();
        let ((hunk, offset), fold) = *folds?.first()?;
        if self.page.values(needle).has_needle() {
            return None;
        }

        let detail = Detail::Enclosed {
            name: needle.part.text.clone(),
            outer: fold.state.clone(),
        };
        let mut spans = [fold.opening.clone(), offset..offset + 1].into_iter();
        let overlap = spans
            .find_map(|span| self.overlap(hunk, Age::New, span, detail.clone(), Standing::Likely));
        Some(overlap?.between(&needle.part.text, &fold.state.tag))
    }

    fn may_be_out_of_sight(&self) -> bool {
        let action = &self.step.action;
        let needs_sight = action::subject(action) == Subject::State || !asking::asserts(action);
        let may_be = match self.found {
            Found::Nothing => true,
            Found::One => needs_sight,
            Found::Several => false,
        };
        may_be && !action::wants_absence(action)
    }

    /// Where one side has the needle, or its translation's key.
    fn spots(&self, trace: &Trace<'a>, age: Age) -> Vec<Spot> {
        let held = trace.found.iter().filter(|(located, fit)| {
            let is_in_markup = !matches!(located.unit.place, Place::Translation | Place::Rule);
            located.age == age && *fit == Fit::Whole && is_in_markup
        });
        let held = held.map(|(located, _)| (located.hunk, located.unit.span.start));
        let keys = self.moved_keys(trace).into_iter();
        let keys = keys.map(|moved| moved.spots[age as usize]);
        held.chain(keys).take(MAX_SPOTS).collect()
    }

    fn fold(&self, (hunk, offset): Spot, age: Age) -> Option<&'a Element> {
        fold_around(self.index.hunk(hunk).0.side(age).tree(), offset)
    }

    /// Around the spot, or around a new use of the component that the needle moved to.
    fn new_fold(&self, spot: Spot, home: HunkId) -> Option<(Spot, &'a Element)> {
        if let Some(fold) = self.fold(spot, Age::New) {
            return Some((spot, fold));
        }
        let (hunk, _) = spot;
        if hunk.file == home.file {
            return None;
        }
        let used = self.surplus_use(self.index.hunk(hunk).1, Age::New)?;
        let spot = (used.hunk, used.unit.span.start);
        Some((spot, self.fold(spot, Age::New)?))
    }
}
