//! What a trial adds to a ruling.

use super::evidence::{Detail, Evidence, EvidenceKind};
use super::record::{Patch, TrialOutcome};
use super::rules::{Case, Cause, Ruling};
use super::ruling::Category::{Flaky, Regression, StaleTest, Undetermined};
use super::ruling::Confidence::{High, Low};
use super::ruling::NextStep;
use crate::text::label;

fn edits(patch: &Patch) -> impl Iterator<Item = Evidence> + '_ {
    let changes = patch.changes.iter();
    changes.map(|change| Evidence::of(Detail::Edited(change.clone())))
}

impl Case<'_> {
    pub fn with_trial(&self, ruling: Ruling) -> Ruling {
        let Some(trial) = &self.record.trial else {
            return ruling;
        };
        let mut ruling = match (trial.outcome, trial.proven_patch()) {
            (_, Some(patch)) => self.proven(ruling, patch),
            (TrialOutcome::PassedUnpatched, _) => self.passed_unpatched(),
            (TrialOutcome::FailedFurtherOn, _) => also_broken(ruling, &trial.patch),
            (TrialOutcome::PassedPatched | TrialOutcome::NotPatched, _) => ruling,
        };
        if !trial.note.is_empty() {
            ruling.summary += &format!(" {}", label(&trial.note, 1000));
        }
        ruling
    }

    /// Of the earlier evidence, only the lines of the change still bear on it.
    fn proven(&self, mut ruling: Ruling, patch: &Patch) -> Ruling {
        let is_kept = |it: &Evidence| match it.kind() {
            EvidenceKind::Guess => false,
            kind => kind == EvidenceKind::AppError || it.quote.is_some(),
        };
        ruling.evidence.retain(is_kept);
        ruling.evidence.extend(edits(patch));
        Ruling {
            category: StaleTest,
            confidence: High,
            summary: format!(
                "{} Proven: it passed a trial with only its locators changed.",
                self.failure.opening
            ),
            next_step: NextStep::ApplyPatch,
            alternatives: &[],
            cause: Cause::Patch(patch.diff.clone()),
            ..ruling
        }
    }

    fn passed_unpatched(&self) -> Ruling {
        Ruling {
            category: Flaky,
            confidence: High,
            summary: "The test passed a trial with no change to it.".into(),
            next_step: NextStep::FindRace,
            evidence: Vec::new(),
            alternatives: &[],
            hunks: Vec::new(),
            cause: Cause::Patch(String::new()),
        }
    }
}

/// The rename explains why the test first failed, and so cannot explain this failure too.
fn also_broken(mut ruling: Ruling, tried: &Patch) -> Ruling {
    let is_unexplained = ruling.category == Undetermined && ruling.confidence == Low;
    if is_unexplained {
        ruling.category = Regression;
    }
    let how = match ruling.category {
        Regression => "Renamed, and also broken",
        _ => "Renamed, and it still fails",
    };
    ruling.summary = format!(
        "{how}: with new locators it got further. {}",
        ruling.summary
    );
    ruling.evidence.extend(edits(tried));
    ruling
}
