//! The control offers other choices than before, or shows a new one in the place of the expected.

use super::{Join, Overlap, Standing, Trace};
use crate::verdict::diff::Age;
use crate::verdict::evidence::Detail;
use crate::verdict::index::Located;
use crate::verdict::needle::{Fit, Needle};
use crate::verdict::playwright::error;
use crate::verdict::playwright::part::{Part, Sought, Wanted};
use crate::verdict::source::markup::reads_like_a_fault;
use crate::verdict::source::template::Strictness;

/// How many unchanged lines may lie between two texts of one list.
const LIST_REACH: usize = 12;
const MAX_TEXTS: usize = 20;

impl<'a> Join<'a> {
    /// A record does not say which option was wanted, since that may be a secret.
    pub(super) fn other_options(&self) -> Option<Overlap> {
        if !error::found_no_option(&self.step.error) {
            return None;
        }
        let (hunk, opening) = self.index.shapes().revalued.first()?;
        let detail = Detail::OtherOptions;
        self.overlap(*hunk, Age::New, opening.clone(), detail, Standing::Likely)
    }

    /// All that the assertion received is a text that the change added beside the expected one.
    pub(super) fn new_alternative(&self, trace: &Trace<'a>) -> Option<Overlap> {
        let needle = &trace.needle;
        let actual = self.step.actual.as_deref()?;
        if !needle.is_expected || !needle.is_text() || reads_like_a_fault(actual) {
            return None;
        }
        let received = Part::new(actual, Sought::Text, Wanted::Words(Strictness::EXACT))?;
        let received = Trace::of(self.index, Needle::located(&received), None);
        let run = |located: &Located| self.index.side(located).run_of(&located.unit);
        let is_beside_expected = |new: &Located| {
            let kept = trace.found.iter().filter(|(kept, fit)| {
                *fit == Fit::Whole && !kept.is_net && (kept.hunk, kept.age) == (new.hunk, Age::New)
            });
            kept.take(MAX_TEXTS).any(|(kept, _)| {
                kept.unit.place == new.unit.place && run(kept).abs_diff(run(new)) <= LIST_REACH
            })
        };
        let mut added = received.net(Age::New).into_iter().take(MAX_TEXTS);
        let (new, _) = added.find(|(new, fit)| *fit == Fit::Whole && is_beside_expected(new))?;

        let detail = Detail::NewBranch {
            old: needle.part.text.clone(),
            new: actual.into(),
        };
        let overlap = self.overlap_at(new, detail, Standing::Likely)?;
        Some(overlap.between(&needle.part.text, actual))
    }
}
