//! Things that anyone can check.

use super::control::evidence::ControlEvidence;
use super::departure::Departure;
use super::markup::is_test_id;
use super::mismatch::Mismatch;
use super::playwright::part::Sought;
use super::record::Excuse;
use crate::text::{label, quote};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum EvidenceKind {
    Removed,
    Renamed,
    Added,
    Element,
    Difference,
    Compared,
    TestCode,
    AppError,
    History,
    Error,
    Guess,
    Successor,
    Sighting,
    Effect,
    Trial,
}

/// A line of the change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quote {
    pub file: String,
    /// In the old file for a line that was removed, and otherwise in the new. 0 if there is none.
    pub line: u32,
    /// With its `-` or `+`.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    pub quote: Option<Quote>,
    pub(crate) detail: Detail,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RenameKind {
    Text,
    TestId,
    Class,
    Id,
    /// The value of some other attribute.
    Attribute,
    Path,
}

impl RenameKind {
    pub(crate) fn of(sought: &Sought) -> Self {
        match sought {
            Sought::Text => RenameKind::Text,
            Sought::TestId => RenameKind::TestId,
            Sought::Class => RenameKind::Class,
            Sought::Attribute(name) if name == "id" => RenameKind::Id,
            Sought::Attribute(name) if is_test_id(name) => RenameKind::TestId,
            Sought::Attribute(_) | Sought::AttributeName | Sought::Tag => RenameKind::Attribute,
            Sought::Path => RenameKind::Path,
        }
    }
}

/// A rename that the diff and the failing page prove together. Where the page does not show what
/// fills a template, both have `…` for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    pub kind: RenameKind,
    pub old: String,
    pub new: String,
}

/// What a piece of evidence shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Detail {
    Removed(String),
    Replaced {
        old: String,
        new: String,
    },
    Renamed(Rename),
    Added(String),
    /// A translation's key, a constant or a component, and what it gives.
    Unused {
        key: String,
        text: String,
    },
    /// The path that a file had before.
    Moved(String),
    OtherElement(String),
    OtherPlace {
        inner: String,
        outer: String,
    },
    Enclosed {
        name: String,
        outer: String,
    },
    OtherOptions,
    Restyled,
    StepEdited,
    TestEdited,
    OneMore(String),
    OneFewer(String),
    StateChanged {
        name: String,
        old: String,
        new: String,
    },
    ItemsChanged {
        name: String,
        old: usize,
        new: usize,
    },
    Differs(Box<Mismatch>),
    /// What was compared, where nothing was found.
    Compared(String),
    AppError(String),
    /// The code of a failure that is outside both the app and the test.
    Outside(String),
    PassedInThisRun,
    PassedInRun(String),
    FailsOnBase(String),
    Quarantine(Excuse),
    Sighted(Box<ControlEvidence>),
    Departed(Departure),
    /// The summary of another step that failed in the same test.
    AlsoFailed(String),
    /// What an edit that a trial ran follows on the page.
    Edited(String),
    /// What a trial that passed has lost, or its new error.
    Harmed(String),
    Guess,
}

impl Evidence {
    pub(crate) fn of(detail: Detail) -> Self {
        Evidence {
            quote: None,
            detail,
        }
    }

    pub fn kind(&self) -> EvidenceKind {
        use Detail::*;
        match self.detail {
            Removed(_) | Replaced { .. } | OneFewer(_) | Unused { .. } | Moved(_) => {
                EvidenceKind::Removed
            }
            OtherOptions => EvidenceKind::Element,
            Renamed(_) => EvidenceKind::Renamed,
            Added(_) | OneMore(_) => EvidenceKind::Added,
            OtherElement(_) | OtherPlace { .. } | Enclosed { .. } | Restyled => {
                EvidenceKind::Element
            }
            StateChanged { .. } | ItemsChanged { .. } => EvidenceKind::Element,
            Differs(_) => EvidenceKind::Difference,
            Compared(_) => EvidenceKind::Compared,
            StepEdited | TestEdited => EvidenceKind::TestCode,
            AppError(_) => EvidenceKind::AppError,
            Outside(_) => EvidenceKind::Error,
            PassedInThisRun | PassedInRun(_) | FailsOnBase(_) | Quarantine(_) => {
                EvidenceKind::History
            }
            Sighted(ref control_evidence) if control_evidence.has_successor() => {
                EvidenceKind::Successor
            }
            Sighted(_) => EvidenceKind::Sighting,
            Departed(_) | Harmed(_) => EvidenceKind::Effect,
            AlsoFailed(_) => EvidenceKind::Error,
            Edited(_) => EvidenceKind::Trial,
            Guess => EvidenceKind::Guess,
        }
    }

    pub fn rename(&self) -> Option<&Rename> {
        match &self.detail {
            Detail::Renamed(rename) => Some(rename),
            _ => None,
        }
    }

    /// Nothing is known to have taken its place.
    pub(crate) fn is_removal(&self) -> bool {
        matches!(self.detail, Detail::Removed(_))
    }

    pub(crate) fn file(&self) -> Option<&str> {
        self.quote.as_ref().map(|quote| quote.file.as_str())
    }
}

/// What it shows, in words.
impl fmt::Display for Evidence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Detail::*;
        match &self.detail {
            Removed(old) => write!(out, "{} was removed", quote(old)),
            Added(new) => write!(out, "{} was added, and the step received it", quote(new)),
            Replaced { old, new } => write!(out, "{} became {}", quote(old), quote(new)),
            Renamed(Rename { old, new, .. }) => write!(
                out,
                "{} became {}, which the failing page shows",
                quote(old),
                quote(new)
            ),
            Unused { key, text } => write!(
                out,
                "a use of {}, which gives {}, was removed",
                quote(key),
                quote(text)
            ),
            Moved(from) => write!(out, "the file was moved from {}", quote(from)),
            OtherPlace { inner, outer } => write!(
                out,
                "{} no longer stands to {} as the locator says",
                quote(inner),
                quote(outer)
            ),
            Enclosed { name, outer } => write!(out, "{} is now inside {outer}", quote(name)),
            OtherOptions => out.write_str("the options of a list have other values"),
            Restyled => out.write_str("the page's looks changed"),
            StepEdited => out.write_str("the failing step was written in the test's own code"),
            TestEdited => out.write_str("the test's own code was edited"),
            OtherElement(text) => write!(out, "{} is now another kind of element", quote(text)),
            OneMore(text) => write!(out, "there is now one more {}", quote(text)),
            OneFewer(text) => write!(out, "there is now one fewer {}", quote(text)),
            StateChanged { name, old, new } => write!(
                out,
                "the element {} changed from {old} to {new}",
                quote(name)
            ),
            ItemsChanged { name, old, new } => write!(
                out,
                "the items written inside {} went from {old} to {new}",
                quote(name)
            ),
            Differs(mismatch) => mismatch.fmt(out),
            Compared(what) => out.write_str(what),
            AppError(error) | Outside(error) => out.write_str(&label(error, 300)),
            PassedInThisRun => out.write_str(
                "it passed and failed on the same code, in this run and Playwright project",
            ),
            PassedInRun(run) => write!(out, "this commit passed in run {}", quote(run)),
            Quarantine(excuse) => {
                out.write_str(match (excuse.is_excused, excuse.is_known) {
                    (true, _) => "excused",
                    (false, true) => "not excused while other failures stand",
                    (false, false) => "not excused",
                })?;
                if !excuse.failure_id.is_empty() {
                    write!(out, " (failure {})", excuse.failure_id)?;
                }
                write!(out, ": {}", excuse.reason)
            }
            FailsOnBase(commit) => write!(
                out,
                "it fails on the base too, at commit {}",
                label(commit, 12)
            ),
            Sighted(control_evidence) => control_evidence.fmt(out),
            Departed(departure) => departure.fmt(out),
            AlsoFailed(summary) => write!(out, "another step failed too. {summary}"),
            Edited(told) | Harmed(told) => out.write_str(&label(told, 1000)),
            Guess => out.write_str("a guess at what is involved"),
        }
    }
}
