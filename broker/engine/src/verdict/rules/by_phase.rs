//! Errors that fail a run outside its tests.

use super::vocabulary::Category::{Environment, Regression, Undetermined};
use super::vocabulary::Confidence::{High, Low, Medium};
use super::vocabulary::NextStep;
use super::{Assessment, Case, Cause};
use crate::verdict::evidence::{Detail, Evidence};
use crate::verdict::playwright::error::outside_cause;
use crate::verdict::record::RunPhase;

impl Case<'_> {
    /// Only what prepares the tests' surroundings is the environment's. A file that does not load
    /// may be anyone's fault.
    pub(crate) fn by_phase(&self) -> Option<Assessment> {
        let phase = self.record.phase?;
        let is_outside = outside_cause(&self.record.error).is_some();
        let (category, confidence) = match phase {
            RunPhase::Unread => (Undetermined, Low),
            _ if is_outside => (Environment, High),
            // The change may be what keeps the app from starting.
            RunPhase::WebServer | RunPhase::GlobalSetup if self.index.changes_app() => {
                (Environment, Medium)
            }
            RunPhase::WebServer | RunPhase::GlobalSetup => (Environment, High),
            RunPhase::Loading | RunPhase::Elsewhere => (Undetermined, Low),
        };
        let what = match phase {
            RunPhase::WebServer => "The web server did not start, so its tests did not run",
            RunPhase::GlobalSetup => "The global set-up failed, so its tests did not run",
            RunPhase::Loading => "The tests could not be loaded, so none ran",
            RunPhase::Elsewhere => "The run failed outside its tests",
            RunPhase::Unread => "A test may have failed that has no verdict",
        };
        let error = &self.failure.first_line;
        let may_be_the_change = category == Environment && self.index.changes_app();
        Some(Assessment {
            category,
            confidence,
            summary: format!("{what}: {}.", error.trim_end_matches('.')),
            next_step: match (category, phase) {
                (_, RunPhase::Unread) => NextStep::RecordAgain,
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
