//! The control offers other choices than before, or shows a new one in the place of the expected.

use super::{Overlap, OverlapSearch, QueryHits, Strength};
use crate::text::template::Strictness;
use crate::verdict::change::diff::Age;
use crate::verdict::change::index::Located;
use crate::verdict::change::query::{Query, QueryFit};
use crate::verdict::evidence::Detail;
use crate::verdict::markup::reads_like_a_fault;
use crate::verdict::playwright::error;
use crate::verdict::playwright::part::{Part, Sought, TextMatch};

/// How many unchanged lines may lie between two texts of one list.
const LIST_REACH: usize = 12;
const MAX_TEXTS: usize = 20;

impl<'a> OverlapSearch<'a> {
    /// A record does not say which option was wanted, since that may be a secret.
    pub(super) fn other_options(&self) -> Option<Overlap> {
        if !error::found_no_option(&self.step.error) {
            return None;
        }
        let (hunk, opening) = self.index.shapes().revalued.first()?;
        let detail = Detail::OtherOptions;
        self.overlap(*hunk, Age::New, opening.clone(), detail, Strength::Likely)
    }

    /// All that the assertion received is a text that the change added beside the expected one.
    pub(super) fn new_alternative(&self, hits: &QueryHits<'a>) -> Option<Overlap> {
        let query = &hits.query;
        let actual = self.step.actual.as_deref()?;
        if !query.is_expected || !query.is_text() || reads_like_a_fault(actual) {
            return None;
        }
        let received = Part::new(actual, Sought::Text, TextMatch::Words(Strictness::EXACT))?;
        let received = QueryHits::of(self.index, Query::located(&received), None);
        let run = |located: &Located| self.index.side(located).run_of(&located.unit);
        let is_beside_expected = |new: &Located| {
            let kept = hits.found.iter().filter(|(kept, fit)| {
                *fit == QueryFit::Whole
                    && !kept.is_net
                    && (kept.hunk, kept.age) == (new.hunk, Age::New)
            });
            kept.take(MAX_TEXTS).any(|(kept, _)| {
                kept.unit.place == new.unit.place && run(kept).abs_diff(run(new)) <= LIST_REACH
            })
        };
        let mut added = received.net(Age::New).into_iter().take(MAX_TEXTS);
        let (new, _) =
            added.find(|(new, fit)| *fit == QueryFit::Whole && is_beside_expected(new))?;

        let detail = Detail::NewBranch {
            old: query.part.text.clone(),
            new: actual.into(),
        };
        let overlap = self.overlap_at(new, detail, Strength::Likely)?;
        Some(overlap.between(&query.part.text, actual))
    }
}
