//! Whether the app broke or the test went stale.

mod by_change;
mod by_sighting;
mod by_trial;
mod close_call;
pub(crate) mod control;
pub(crate) mod credentials;
mod diff;
mod evidence;
pub mod explain;
mod failure;
mod fate;
mod grep;
mod guess;
pub(crate) mod hidden;
mod history;
mod index;
mod join;
pub(crate) mod likeness;
mod limits;
mod lookup;
mod manner;
mod mask;
mod masked_alike;
mod needle;
mod ownership;
mod phase;
pub(crate) mod playwright;
mod record;
mod renamed;
pub mod render;
mod results;
mod rules;
mod ruling;
mod search;
mod shapes;
pub mod sighted;
#[cfg(test)]
mod sighting_tests;
pub(crate) mod source;
mod successor;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod trial_tests;
mod uses;
mod wanted;
mod witness;

pub use close_call::CloseCall;
pub use credentials::is_secret_variable;
pub use diff::{DiffError, MAX_DIFF_BYTES};
pub use evidence::{Evidence, EvidenceKind, Quote, Rename, RenameKind};
pub use grep::MAX_SEARCH_BYTES;
pub use history::{History, Past, last_green};
pub use index::Index;
pub use manner::manners;
pub use record::{Change, IntentEnding, Patch, Phase, StepRecord, TestRecord, Trial, TrialOutcome};
pub use results::{Standing, TryResult, has_flaked, with_report};
pub use rules::{Finding, Findings, judge};
pub use ruling::{Category, Confidence, NextStep, Note, Verdict, Veto};
pub use search::search_terms;
pub use successor::{Rewording, Succession, succession};
