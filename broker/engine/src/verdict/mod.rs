//! Whether the app broke or the test went stale.

mod change;
mod control;
mod departure;
mod evidence;
mod history;
mod markup;
mod mismatch;
mod playwright;
pub mod quarantine;
mod record;
pub mod report;
pub mod review;
mod rules;
mod successor;
#[cfg(test)]
mod tests;

pub use change::diff::{DiffError, MAX_DIFF_BYTES};
pub use change::grep::MAX_SEARCH_BYTES;
pub use change::index::Index;
pub use change::search::search_terms;
pub use evidence::{Evidence, EvidenceKind, Quote, Rename, RenameKind};
pub use history::results::{Reported, TestStatus, TryResult, has_flaked, is_green, with_report};
pub use history::{History, PastResult, last_green};
pub use record::credentials::is_secret_variable;
pub use record::sightings;
pub use record::signature::failure_signatures;
pub use record::{
    CodeChange, Excuse, FailedTry, IntentEnding, Patch, RunPhase, ServerError, SourcePlace,
    StepRecord, TestRecord, Trial, TrialOutcome,
};
pub use rules::vocabulary::{Category, Confidence, NextStep, Note, Verdict, Veto};
pub use rules::{RuleFinding, RuleFindings, judge};
pub use successor::close_call::CloseCall;
pub use successor::rewording::Rewording;
pub use successor::{SuccessorReport, find_successor};
