//! Which element a failed step's locator should find now, for `fix`.

use super::control::difference::portrait;
use crate::text::capitalised;
use crate::verdict::diff::DiffError;
use crate::verdict::evidence::{Evidence, Rename, RenameKind};
use crate::verdict::failure::Failure;
use crate::verdict::fate::{Comparison, Fate};
use crate::verdict::index::Index;
use crate::verdict::join::Join;
use crate::verdict::likeness::may_reword;
use crate::verdict::playwright::{action, asking};
use crate::verdict::record::{Change, StepRecord, TestRecord};
use crate::verdict::renamed;
use crate::verdict::witness::Witness;

#[derive(Debug, Default, PartialEq)]
pub struct Succession {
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
pub fn succession(record: &TestRecord, change: &Change) -> Result<Succession, DiffError> {
    let Some(Failure { step, .. }) = Failure::all_in(record).into_iter().next() else {
        return Ok(Succession::default());
    };
    let without_successor = |finding: String, rewording| Succession {
        successor: None,
        finding,
        rewording,
    };
    if action::wants_absence(&step.action) {
        let finding = "A check that something is absent is never patched alone.";
        return Ok(without_successor(finding.into(), None));
    }
    let comparison = Comparison::of(&step);
    let witness = comparison.as_ref().map(Witness::of);
    let finding = witness
        .as_ref()
        .map(|it| format!("{}.", capitalised(&it.to_string())));
    match witness.map(|witness| witness.fate) {
        Some(Fate::Succeeded { at, .. }) => {
            return Ok(Succession {
                successor: Some(at),
                finding: finding.unwrap_or_default(),
                rewording: None,
            });
        }
        Some(Fate::Harmed { .. }) => {
            return Ok(without_successor(finding.unwrap_or_default(), None));
        }
        _ => {}
    }

    let index = Index::new(change)?;
    let overlaps = Join::new(&index, record, &step).overlaps();
    let proofs = Vec::from_iter(overlaps.into_iter().map(|overlap| overlap.evidence));
    let is_admitted = |found: &Succession| match (&comparison, found.successor) {
        (Some(comparison), Some(at)) => comparison.admits(at),
        _ => true,
    };
    let mut renamed = proofs.iter().filter_map(|proof| by_rename(&step, proof));
    if let Some(succession) = renamed.find(is_admitted) {
        return Ok(succession);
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

fn by_rename(step: &StepRecord, proof: &Evidence) -> Option<Succession> {
    let page = step.failing_page.as_ref()?;
    let at = renamed::find(step, proof.rename()?, page)?;
    Some(Succession {
        successor: Some(at),
        finding: format!(
            "In {}, {proof}. After: {}.",
            proof.file()?,
            portrait(&page.elements[at], None)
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
