//! A sighting as evidence: the control before and after.

use super::control::difference::portrait;
use super::fate::{Comparison, Fate};
use super::wanted::Alteration;
use crate::text::label;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    pub(super) fate: Fate,
    /// The control when the step was last green.
    pub before: String,
    /// Absent if it is gone, or cannot be told.
    pub after: Option<String>,
    commit: String,
}

impl Witness {
    pub(super) fn of(comparison: &Comparison) -> Self {
        let fate = comparison.fate();
        let before = &comparison.sighting.control;
        let after = match fate {
            Fate::Succeeded { at, .. } | Fate::Harmed { at, .. } | Fate::Altered { at, .. } => {
                comparison.page.elements.get(at)
            }
            Fate::Unclear(_) | Fate::Gone => None,
        };
        Witness {
            fate,
            before: portrait(before, after),
            after: after.map(|after| portrait(after, Some(before))),
            commit: comparison.sighting.commit.chars().take(7).collect(),
        }
    }

    pub(super) fn has_successor(&self) -> bool {
        matches!(self.fate, Fate::Succeeded { .. })
    }

    /// What became of the control, as the rest of a sentence that begins with it.
    pub(super) fn finding(&self) -> String {
        match &self.fate {
            Fate::Succeeded { differences, .. } if differences.is_empty() => {
                "is still there, but the locator no longer singles it out".into()
            }
            Fate::Succeeded { differences, .. } => {
                let names = Vec::from_iter(differences.iter().map(ToString::to_string));
                format!("is still there, with another {}", names.join(" and "))
            }
            Fate::Harmed { harm, .. } => harm.to_string(),
            Fate::Altered { how, .. } => match how {
                Alteration::Text => "has other text".into(),
                Alteration::State => "is there, but not as the step expects".into(),
            },
            Fate::Unclear(close) => format!("may be among {} that resemble it", close.len()),
            Fate::Gone => "is gone, and nothing has taken its place".into(),
        }
    }
}

impl fmt::Display for Witness {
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
            self.fate,
            Fate::Succeeded {
                is_picked: true,
                ..
            }
        ) {
            out.write_str(", which Jev picked among close ones")?;
        }
        Ok(())
    }
}
