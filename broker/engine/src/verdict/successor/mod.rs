//! Which element a failed step's locator should find now, for `fix`.

pub(crate) mod close_call;
pub(crate) mod renamed;

use super::change::diff::DiffError;
use super::change::index::Index;
use super::change::overlap::OverlapSearch;
use super::control::change::{ControlChange, ControlComparison};
use super::control::difference::describe;
use super::control::evidence::ControlEvidence;
use super::control::wording::may_reword;
use super::record::failure::StepFailure;
use crate::text::capitalised;
use crate::verdict::evidence::{Evidence, Rename, RenameKind};
use crate::verdict::playwright::{action, asking};
use crate::verdict::record::{CodeChange, StepRecord, TestRecord};

#[derive(Debug, Default, PartialEq)]
pub struct SuccessorReport {
    /// Its place in the failing page's elements.
    pub successor: Option<usize>,
    pub finding: String,
    pub rewording: Option<Rewording>,
}

#[derive(Debug, PartialEq)]
pub struct Rewording {
    pub before: String,
    pub after: String,
}

/// For the record's first failed step. The change is read only if the sighting gives no successor.
pub fn find_successor(
    record: &TestRecord,
    change: &CodeChange,
) -> Result<SuccessorReport, DiffError> {
    let Some(StepFailure { step, .. }) = StepFailure::all_in(record).into_iter().next() else {
        return Ok(SuccessorReport::default());
    };
    let without_successor = |finding: String, rewording| SuccessorReport {
        successor: None,
        finding,
        rewording,
    };
    if action::wants_absence(&step.action) {
        let finding = "A check that something is absent is never patched alone.";
        return Ok(without_successor(finding.into(), None));
    }
    let comparison = ControlComparison::of(&step);
    let control_evidence = comparison.as_ref().map(ControlEvidence::of);
    let finding = control_evidence
        .as_ref()
        .map(|it| format!("{}.", capitalised(&it.to_string())));
    match control_evidence.map(|control_evidence| control_evidence.control_change) {
        Some(ControlChange::Relocated { at, .. }) => {
            return Ok(SuccessorReport {
                successor: Some(at),
                finding: finding.unwrap_or_default(),
                rewording: None,
            });
        }
        Some(ControlChange::Harmed { .. }) => {
            return Ok(without_successor(finding.unwrap_or_default(), None));
        }
        _ => {}
    }

    let index = Index::new(change)?;
    let overlaps = OverlapSearch::new(&index, record, &step).overlaps();
    let proofs = Vec::from_iter(overlaps.into_iter().map(|overlap| overlap.evidence));
    let is_admitted = |found: &SuccessorReport| match (&comparison, found.successor) {
        (Some(comparison), Some(at)) => comparison.admits(at),
        _ => true,
    };
    let mut renamed = proofs.iter().filter_map(|proof| by_rename(&step, proof));
    if let Some(find_successor) = renamed.find(is_admitted) {
        return Ok(find_successor);
    }
    let finding = finding.unwrap_or_else(|| {
        "The step has no sighting, and the change and the page prove no rename of its control."
            .into()
    });
    // An action's own control is found by its name, and expects none.
    let is_expected = |it: &&Rename| asking::asserts(&step.action) || renamed::picks_row(&step, it);
    let mut renames = proofs
        .iter()
        .filter_map(Evidence::rename)
        .filter(is_expected);
    Ok(without_successor(finding, renames.find_map(rewording)))
}

fn by_rename(step: &StepRecord, proof: &Evidence) -> Option<SuccessorReport> {
    let page = step.failing_page.as_ref()?;
    let at = renamed::find(step, proof.rename()?, page)?;
    Some(SuccessorReport {
        successor: Some(at),
        finding: format!(
            "In {}, {proof}. After: {}.",
            proof.file()?,
            describe(&page.elements[at], None)
        ),
        rewording: None,
    })
}

fn rewording(Rename { kind, old, new }: &Rename) -> Option<Rewording> {
    (*kind == RenameKind::Text && may_reword(old, new)).then(|| Rewording {
        before: old.clone(),
        after: new.clone(),
    })
}
