//! The step looks for a message about a limit, and the change altered that limit.

use super::{Join, Overlap, Standing, Trace};
use crate::text::words::numbers;
use crate::verdict::diff::Age;
use crate::verdict::evidence::Detail;
use crate::verdict::source::limits::states_a_limit;

impl Join<'_> {
    pub(super) fn other_limit(&self, trace: &Trace) -> Option<Overlap> {
        let needle = &trace.needle;
        let text = &needle.part.text;
        if !needle.is_text() || !states_a_limit(text) || self.page.values(needle).has_needle() {
            return None;
        }
        let stated: Vec<&str> = numbers(text).take(4).collect();
        let limits = self.index.limits().iter();
        let limit = limits
            .filter(|limit| stated.contains(&limit.number.as_str()))
            .min_by_key(|limit| limit.successor.is_none())?;

        let standing = match limit.successor {
            Some(_) => Standing::Likely,
            None => Standing::Bare,
        };
        let detail = Detail::OtherLimit {
            old: limit.number.clone(),
            new: limit.successor.clone(),
        };
        let span = limit.offset..limit.offset + 1;
        let overlap = self.overlap(limit.hunk, Age::Old, span, detail, standing)?;
        // The line names the field, of which a description would speak.
        let line = overlap.evidence.quote.as_ref()?.text.clone();
        Some(overlap.between(&line, ""))
    }
}
