//! Whether the app broke or the test went stale.

mod by_change;
mod diff;
mod evidence;
pub mod explain;
mod failure;
mod guess;
mod history;
mod index;
mod join;
mod manner;
mod mask;
mod needle;
mod phase;
mod record;
pub mod render;
mod rules;
mod ruling;
pub mod sighted;
#[cfg(test)]
mod tests;

pub use diff::{DiffError, MAX_DIFF_BYTES};
pub use evidence::{Evidence, EvidenceKind, Quote};
pub use history::{History, Past, last_green};
pub use index::Index;
pub use manner::manners;
pub use record::{Change, IntentEnding, Phase, StepRecord, TestRecord};
pub use rules::{Finding, judge};
pub use ruling::{Category, Confidence, NextStep, Note, Verdict, Veto};
