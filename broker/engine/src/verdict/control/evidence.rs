//! A sighting as evidence: the control before and after.

use super::change::{ControlChange, ControlComparison};
use super::difference::describe;
use super::expectation::Alteration;
use crate::text::label;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct ControlEvidence {
    pub(crate) control_change: ControlChange,
    /// The control when the step was last green.
    pub before: String,
    /// Absent if it is gone, or cannot be told.
    pub after: Option<String>,
    commit: String,
}

impl ControlEvidence {
    pub(crate) fn of(comparison: &ControlComparison) -> Self {
        let control_change = comparison.control_change();
        let before = &comparison.sighting.control;
        let after = match control_change {
            ControlChange::Relocated { at, .. }
            | ControlChange::Harmed { at, .. }
            | ControlChange::Altered { at, .. } => comparison.page.elements.get(at),
            ControlChange::Unclear(_) | ControlChange::Gone => None,
        };
        ControlEvidence {
            control_change,
            before: describe(before, after),
            after: after.map(|after| describe(after, Some(before))),
            commit: comparison.sighting.commit.chars().take(7).collect(),
        }
    }

    pub(crate) fn has_successor(&self) -> bool {
        matches!(self.control_change, ControlChange::Relocated { .. })
    }

    /// What became of the control, as the rest of a sentence that begins with it.
    pub(crate) fn finding(&self) -> String {
        match &self.control_change {
            ControlChange::Relocated { differences, .. } if differences.is_empty() => {
                "is still there, but the locator no longer singles it out".into()
            }
            ControlChange::Relocated { differences, .. } => {
                let names = Vec::from_iter(differences.iter().map(ToString::to_string));
                format!("is still there, with another {}", names.join(" and "))
            }
            ControlChange::Harmed { harm, .. } => harm.to_string(),
            ControlChange::Altered { how, .. } => match how {
                Alteration::Text => "has other text".into(),
                Alteration::State => "is there, but not as the step expects".into(),
            },
            ControlChange::Unclear(close) => {
                format!("may be among {} that resemble it", close.len())
            }
            ControlChange::Gone => "is gone, and nothing has taken its place".into(),
        }
    }
}

impl fmt::Display for ControlEvidence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the control {}. Before", self.finding())?;
        if !self.commit.is_empty() {
            write!(out, ", at {}", label(&self.commit, 7))?;
        }
        write!(out, ": {}", self.before)?;
        if let Some(after) = &self.after {
            write!(out, ". After: {after}")?;
        }
        if matches!(
            self.control_change,
            ControlChange::Relocated {
                is_picked: true,
                ..
            }
        ) {
            out.write_str(", which Jev picked among close ones")?;
        }
        Ok(())
    }
}
