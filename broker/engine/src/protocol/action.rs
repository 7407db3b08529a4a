//! Something for the worker to do.

use crate::text::masks::mask;
use crate::text::quote;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verb {
    Click,
    Fill,
    Check,
    Uncheck,
    Select,
    Open,
    Press,
    Wait,
    Finish,
    Stop,
    Hover,
    Drag,
    Upload,
    ScrollDown,
    ScrollUp,
    Accept,
    Dismiss,
    SwitchTab,
    CloseTab,
    Run,
    LookAgain,
    DoubleClick,
    RightClick,
    ControlClick,
    ShiftClick,
    Shortcut,
    Back,
    Forward,
    Reload,
    Append,
}

impl Verb {
    /// Only a worker that has announced it can perform it.
    pub(crate) fn is_optional(self) -> bool {
        use Verb::*;
        matches!(
            self,
            DoubleClick
                | RightClick
                | ControlClick
                | ShiftClick
                | Shortcut
                | Back
                | Forward
                | Reload
                | Append
        )
    }

    /// It sets what a field holds.
    pub(crate) fn edits(self) -> bool {
        self.types() || self.toggles() || matches!(self, Verb::Select | Verb::Upload)
    }

    pub(crate) fn types(self) -> bool {
        matches!(self, Verb::Fill | Verb::Append)
    }

    pub(crate) fn toggles(self) -> bool {
        matches!(self, Verb::Check | Verb::Uncheck)
    }

    pub(crate) fn scrolls(self) -> bool {
        matches!(self, Verb::ScrollDown | Verb::ScrollUp)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// An input, secret, file, URL or action that the test supplied.
    Name(String),
    /// Text from the aim, or a key.
    Text(String),
    Tab(u32),
    WaitMs(u32),
}

impl Argument {
    pub(crate) fn text(text: &str) -> Argument {
        Argument::Text(text.into())
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Argument::Name(name) => out.write_str(&mask(name)),
            Argument::Text(text) => out.write_str(&quote(text)),
            Argument::Tab(number) | Argument::WaitMs(number) => write!(out, "{number}"),
        }
    }
}

/// An element of the last observation, by indices into its tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub node: usize,
    /// The row or card that tells it from its twins.
    pub scope: usize,
    /// The texts that identified the scope.
    pub anchors: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub verb: Verb,
    pub target: Option<Spot>,
    pub destination: Option<Spot>,
    pub argument: Option<Argument>,
    /// For scrolling: go on until one of these texts shows.
    pub seek: Vec<String>,
    /// For looking again: first find the values of these names.
    pub resolve: Vec<String>,
    /// For looking again: first run this part's own `verify`.
    pub verify_part: Option<usize>,
}
