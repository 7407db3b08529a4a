//! Trials, patches and successors.

use decision_broker_engine::verdict::{Patch, Rewording, SuccessorReport, Trial, TrialOutcome};
use decision_broker_proto::v1 as wire;

/// A longer diff is dropped whole, since a part of one is no patch.
const MAX_DIFF_BYTES: usize = 1 << 20;
const MAX_CHANGES: usize = 20;

fn patch(patch: wire::Patch) -> Option<Patch> {
    let wire::Patch { diff, mut changes } = patch;
    changes.truncate(MAX_CHANGES);
    (diff.len() <= MAX_DIFF_BYTES).then_some(Patch { diff, changes })
}

pub fn patch_to_wire(Patch { diff, changes }: Patch) -> wire::Patch {
    wire::Patch { diff, changes }
}

pub fn trial(trial: wire::Trial) -> Option<Trial> {
    let outcome = match trial.outcome() {
        wire::TrialOutcome::Unspecified => return None,
        wire::TrialOutcome::PassedPatched => TrialOutcome::PassedPatched,
        wire::TrialOutcome::PassedUnpatched => TrialOutcome::PassedUnpatched,
        wire::TrialOutcome::FailedFurtherOn => TrialOutcome::FailedFurtherOn,
        wire::TrialOutcome::NotPatched => TrialOutcome::NotPatched,
    };
    Some(Trial {
        outcome,
        patch: trial.patch.and_then(patch).unwrap_or_default(),
        question: trial.question.and_then(patch),
        note: trial.note,
    })
}

pub fn successor_to_wire(report: SuccessorReport) -> wire::FindSuccessorResponse {
    let rewording = |Rewording { before, after }| wire::Rewording { before, after };
    wire::FindSuccessorResponse {
        successor: report.successor.map(|at| at as u32),
        finding: report.finding,
        rewording: report.rewording.map(rewording),
    }
}
