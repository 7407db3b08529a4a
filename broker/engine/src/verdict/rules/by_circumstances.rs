//! Failures that the test's history, or something outside the test, explains.

use super::vocabulary::Category::{Flaky, StaleTest, Undetermined};
use super::vocabulary::Confidence::{High, Medium};
use super::vocabulary::NextStep;
use super::{Assessment, Case, Cause};
use crate::verdict::evidence::{Detail, Evidence};
use crate::verdict::history::History;

impl Case<'_> {
    pub fn by_circumstances(&self, history: &History) -> Option<Assessment> {
        if let Some(excuse) = self.record.excuse.as_ref().filter(|it| it.is_known) {
            let summary = match excuse.is_excused {
                true => "That is a known flake, so quarantine let the run pass.",
                false => "That is a known flake.",
            };
            let summary = format!("{} {summary}", self.failure.opening);
            let detail = Detail::Quarantine(excuse.clone());
            return Some(Assessment {
                category: Flaky,
                ..self.by_history(detail, &summary, NextStep::FindRace)
            });
        }
        if self.record.passed || history.passed_in_this_run {
            let summary = "The test both passed and failed on the same code.";
            let assessment = self.by_history(Detail::PassedInThisRun, summary, NextStep::FindRace);
            return Some(Assessment {
                category: Flaky,
                confidence: High,
                ..assessment
            });
        }
        if self.record.passed_unexpectedly {
            return Some(self.by_unexpected_pass());
        }
        // On code that has passed, no line of the change is at fault.
        let was_green = history.green_before.is_some();
        let crash = (!was_green).then(|| self.by_crash()).flatten();
        if let Some(assessment) = crash.or_else(|| self.by_outage(was_green)) {
            return Some(assessment);
        }
        if let Some(run) = history.green_before.clone() {
            let summary = "It failed every try on code that was green before, \
                so the cause is outside the diff.";
            return Some(self.by_history(Detail::PassedInRun(run), summary, NextStep::LookOutside));
        }
        let commit = history.red_on_base.clone()?;
        let summary = "The test already fails on the base, so this change is not what broke it.";
        Some(self.by_history(Detail::FailsOnBase(commit), summary, NextStep::FixBase))
    }

    fn by_history(&self, detail: Detail, summary: &str, next_step: NextStep) -> Assessment {
        let evidence = Evidence::of(detail);
        Assessment {
            category: Undetermined,
            confidence: Medium,
            summary: summary.into(),
            next_step,
            cause: Cause::step(&self.failure, Some(&evidence)),
            evidence: vec![evidence],
            alternatives: &[],
            hunks: Vec::new(),
        }
    }

    /// No step failed, so the change has nothing to overlap.
    fn by_unexpected_pass(&self) -> Assessment {
        let summary = "It is marked with `test.fail`, and passed.";
        Assessment {
            category: StaleTest,
            confidence: Medium,
            summary: summary.into(),
            next_step: NextStep::RemoveFailMark,
            evidence: Vec::new(),
            alternatives: &[],
            hunks: Vec::new(),
            cause: Cause::Told(summary.into()),
        }
    }
}
