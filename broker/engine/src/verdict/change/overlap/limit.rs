//! The step looks for a message about a limit, and the change altered that limit.

use super::{Overlap, OverlapSearch, QueryHits, Strength};
use crate::text::words::numbers;
use crate::verdict::change::diff::Age;
use crate::verdict::change::source::limits::states_a_limit;
use crate::verdict::evidence::Detail;

impl OverlapSearch<'_> {
    pub(super) fn other_limit(&self, hits: &QueryHits) -> Option<Overlap> {
        let query = &hits.query;
        let text = &query.part.text;
        if !query.is_text() || !states_a_limit(text) || self.page.values(query).has_query() {
            return None;
        }
        let stated: Vec<&str> = numbers(text).take(4).collect();
        let limits = self.index.limits().iter();
        let limit = limits
            .filter(|limit| stated.contains(&limit.number.as_str()))
            .min_by_key(|limit| limit.successor.is_none())?;

        let strength = match limit.successor {
            Some(_) => Strength::Likely,
            None => Strength::Bare,
        };
        let detail = Detail::OtherLimit {
            old: limit.number.clone(),
            new: limit.successor.clone(),
        };
        let span = limit.offset..limit.offset + 1;
        let overlap = self.overlap(limit.hunk, Age::Old, span, detail, strength)?;
        // The line names the field, of which a description would speak.
        let line = overlap.evidence.quote.as_ref()?.text.clone();
        Some(overlap.between(&line, ""))
    }
}
