//! Errors that fail a run outside its tests.

use super::evidence::{Detail, Evidence};
use super::playwright::error::outside_cause;
use super::record::Phase;
use super::rules::{Case, Cause, Ruling};
use super::ruling::Category::{Environment, Regression, Undetermined};
use super::ruling::Confidence::{High, Low, Medium};
use super::ruling::NextStep;

impl Case<'_> {
    /// Only what prepares the tests' surroundings is the environment's. A file that does not load
    /// may be anyone's fault.
    pub(super) fn by_phase(&self) -> Option<Ruling> {
        let phase = self.record.phase?;
        let is_outside = outside_cause(&self.record.error).is_some();
        let (category, confidence) = match phase {
            Phase::Unread => (Undetermined, Low),
            _ if is_outside => (Environment, High),
            // The change may be what keeps the app from starting.
            Phase::WebServer | Phase::GlobalSetup if self.index.changes_app() => {
                (Environment, Medium)
            }
            Phase::WebServer | Phase::GlobalSetup => (Environment, High),
            Phase::Loading | Phase::Elsewhere => (Undetermined, Low),
        };
        let what = match phase {
            Phase::WebServer => "The web server did not start, so its tests did not run",
            Phase::GlobalSetup => "The global set-up failed, so its tests did not run",
            Phase::Loading => "The tests could not be loaded, so none ran",
            Phase::Elsewhere => "The run failed outside its tests",
            Phase::Unread => "A test may have failed that has no verdict",
        };
        let error = &self.failure.first_line;
        let may_be_the_change = category == Environment && self.index.changes_app();
        Some(Ruling {
            category,
            confidence,
            summary: format!("{what}: {}.", error.trim_end_matches('.')),
            next_step: match (category, phase) {
                (_, Phase::Unread) => NextStep::RecordAgain,
                (Environment, _) => NextStep::CheckServices,
                _ => NextStep::MendRun,
            },
            evidence: vec![Evidence::of(Detail::Outside(error.clone()))],
            alternatives: if may_be_the_change {
                &[Regression, Undetermined]
            } else {
                &[]
            },
            hunks: Vec::new(),
            cause: Cause::Outside(format!("{what}: {error}")),
        })
    }
}
