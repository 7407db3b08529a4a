//! Whether the app broke or the test went stale. No I/O.

mod diff;
mod element;
pub mod explain;
mod join;
mod needle;
pub mod render;
mod rules;
#[cfg(test)]
mod tests;
mod units;

pub use diff::{DiffError, MAX_DIFF_BYTES};
pub use join::Index;
pub use rules::{Finding, History, Past, last_green};

use decision_broker_proto::v1::TestRecord;
use indexmap::IndexMap;

/// One finding for each cause, those with the most tests first.
pub fn judge<'a>(failures: impl IntoIterator<Item = (&'a TestRecord, &'a Index, History)>) -> Vec<Finding> {
    let mut groups: IndexMap<String, Finding> = IndexMap::new();
    for (record, index, history) in failures {
        let finding = rules::find(record, index, &history);
        match groups.get_mut(&finding.cause) {
            Some(first) => first.verdict.tests.extend(finding.verdict.tests),
            None => drop(groups.insert(finding.cause.clone(), finding)),
        }
    }
    let mut findings: Vec<Finding> = groups.into_values().collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.verdict.tests.len()));
    findings
}
