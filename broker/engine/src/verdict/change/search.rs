//! What the repository is searched for, and what was found.

use super::diff::MAX_PATH;
use super::grep::lines;
use super::ownership::FileOwnership;
use super::source::files::{FileKind, without_comments};
use super::source::references::defined_by;
use super::source::unit::Unit;
use super::source::units;
use crate::text::key;
use crate::verdict::playwright::locator;
use crate::verdict::record::TestRecord;

const MAX_TERMS: usize = 100;
const MAX_MENTIONS: usize = 20_000;

/// What to search the repository for.
pub fn search_terms(records: &[TestRecord]) -> Vec<String> {
    let failed = records
        .iter()
        .flat_map(|record| &record.steps)
        .filter(|step| step.failed);
    let terms = failed.flat_map(|step| {
        locator::search_terms(&step.selector, step.expected.as_deref().unwrap_or_default())
    });
    let distinct: indexmap::IndexSet<String> = terms.collect();
    distinct.into_iter().take(MAX_TERMS).collect()
}

/// A piece of the app's source that the change need not have touched.
pub struct Mention {
    pub path: String,
    pub unit: Unit,
    /// The translation key or the constant that it is the value of.
    pub key: Option<String>,
}

pub fn key_of(unit: &Unit, source: &str) -> Option<String> {
    let lead = source[..unit.span.start].rsplit('\n').next()?;
    defined_by(lead).map(str::to_owned)
}

pub fn mentions(found: &str, ownership: &FileOwnership) -> Vec<Mention> {
    let in_app =
        lines(found).filter(|line| ownership.kind_of(line.path, line.text) == FileKind::Source);
    let mentions = in_app.flat_map(|line| {
        let source = without_comments(line.text, line.path);
        let units = units::find(line.path, &source);
        units.into_iter().map(move |unit| Mention {
            path: key(line.path, MAX_PATH),
            key: key_of(&unit, &source),
            unit,
        })
    });
    mentions.take(MAX_MENTIONS).collect()
}
