//! What the worker sees, masked.

use super::{ActionReport, Node};
use strum::{AsRefStr, EnumString};

#[derive(Clone, Debug, Default)]
pub struct Observation {
    pub after_decision: u32,
    /// The first may be taken before the page has held still.
    pub is_early: bool,
    pub url: String,
    pub title: String,
    /// In document order, the root first.
    pub nodes: Vec<Node>,
    pub last_action: Option<ActionReport>,
    pub dialog: Option<Dialog>,
    pub tabs: Vec<Tab>,
    pub short_inputs: Vec<ShortInput>,
    pub troubles: Vec<Trouble>,
    pub deferred: Vec<String>,
    pub part_verification: Option<Verification>,
}

/// An input too short to be masked. Its value is empty until a page has shown it.
#[derive(Clone, Debug, PartialEq)]
pub struct ShortInput {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TroubleKind {
    Request,
    Exception,
    Script,
}

#[derive(Clone, Debug)]
pub struct Trouble {
    pub kind: TroubleKind,
    pub subject: String,
    /// Absent if no answer came.
    pub http_status: Option<u32>,
    pub earlier: bool,
}

#[derive(Clone, Debug, Default, PartialEq, AsRefStr, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum DialogKind {
    #[default]
    Alert,
    Confirm,
    Prompt,
    /// A file chooser.
    File,
    #[strum(default, transparent)]
    Other(String),
}

impl DialogKind {
    /// An unknown kind is cut short.
    pub fn named(name: &str) -> DialogKind {
        crate::text::label(name, 20).parse().unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.as_ref()
    }
}

#[derive(Clone, Debug)]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
    pub foreign: bool,
}

#[derive(Clone, Debug)]
pub struct Tab {
    pub title: String,
    pub current: bool,
}

/// The result of the test's own assertions.
#[derive(Clone, Debug, Default)]
pub struct Verification {
    pub passed: bool,
    pub detail: String,
    pub troubles: Vec<Trouble>,
}
