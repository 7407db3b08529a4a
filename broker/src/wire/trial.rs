//! Trials, patches and successors.

use super::{effects, sighting};
use decision_broker_engine::protocol::Sighting;
use decision_broker_engine::text::clip;
use decision_broker_engine::verdict::review::{PassedTrial, Remark, RemarkKind, TriedStep};
use decision_broker_engine::verdict::{Patch, Rewording, SuccessorReport, Trial, TrialOutcome};
use decision_broker_proto::v1 as wire;

/// A longer diff is dropped whole, since a part of one is no patch.
const MAX_DIFF_BYTES: usize = 1 << 20;
const MAX_CHANGES: usize = 20;
const MAX_DESCRIPTION: usize = 4000;

fn patch(patch: wire::Patch) -> Option<Patch> {
    let wire::Patch {
        mut diff,
        mut changes,
    } = patch;
    // Git calls a patch corrupt if its last line has no end.
    if !diff.is_empty() && !diff.ends_with('\n') {
        diff.push('\n');
    }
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
        wire::TrialOutcome::Harmed => TrialOutcome::Harmed,
    };
    Some(Trial {
        outcome,
        patch: trial.patch.and_then(patch).unwrap_or_default(),
        question: (trial.question.and_then(patch)).filter(|it| !it.diff.is_empty()),
        note: trial.note,
        harm: trial.harm.into_iter().take(MAX_CHANGES).collect(),
    })
}

pub fn successor_to_wire(report: SuccessorReport) -> wire::FindSuccessorResponse {
    let rewording = |it: Rewording| wire::Rewording {
        before: it.before,
        after: it.after,
        explanation: it.explanation,
    };
    wire::FindSuccessorResponse {
        successor: report.successor.map(|at| at as u32),
        finding: report.finding,
        rewording: report.rewording.map(rewording),
    }
}

pub fn passed_trial(request: wire::ReviewTrialRequest) -> PassedTrial {
    let step = |tried: wire::TriedStep| {
        let step = sighting::step(tried.step.unwrap_or_default());
        let sighting = tried.sighting.and_then(sighting::sighting);
        TriedStep {
            sighting: sighting.map(|it| Sighting {
                step: step.clone(),
                ..it
            }),
            step,
            expected: tried.expected,
            action: tried.action.map(|at| at as usize),
        }
    };
    let edits = request.edits.into_iter();
    PassedTrial {
        steps: request.steps.into_iter().map(step).collect(),
        effects: effects::run(request.effects.unwrap_or_default()),
        edits: edits.map(|edit| (edit.before, edit.after)).collect(),
        description: clip(&request.description, MAX_DESCRIPTION).into(),
    }
}

pub fn remark_to_wire(Remark { kind, text }: Remark) -> wire::TrialRemark {
    let kind = match kind {
        RemarkKind::Witness => wire::TrialRemarkKind::Witness,
        RemarkKind::NoGreenRun => wire::TrialRemarkKind::NoGreenRun,
        RemarkKind::NoWitness => wire::TrialRemarkKind::NoWitness,
        RemarkKind::OtherEffects => wire::TrialRemarkKind::OtherEffects,
        RemarkKind::OtherControl => wire::TrialRemarkKind::OtherControl,
        RemarkKind::Harm => wire::TrialRemarkKind::Harm,
    };
    wire::TrialRemark {
        kind: kind.into(),
        text,
    }
}
