//! The ways in which a page departs from its route.

use crate::text::quote;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Steps and controls are given as they were described to people.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Departure {
    /// The route's own action could not be completed. This is its line in the history.
    Failed(String),
    /// The decider took a step that the route does not have.
    Extra(String),
    /// The decider did without a step of the route's.
    Skipped(String),
    /// The same thing was done to another control.
    Renamed {
        old: String,
        new: String,
    },
    /// Another step had the effect of the route's.
    Replaced {
        old: String,
        new: String,
    },
    /// The decider took the very step that the route could not find.
    Unclear(String),
    /// Nothing came of the step. `expected` is what was awaited.
    Unmet {
        step: String,
        expected: Vec<String>,
    },
    /// The browser blocked the step's submit.
    Blocked {
        step: String,
        note: String,
    },
    /// The step changed or wrote something else than it has before.
    Differs {
        step: String,
        how: String,
    },
    /// What the step rested on has changed.
    Unfounded {
        step: String,
        how: String,
    },
    /// An exception that no passing run has had.
    Threw(String),
    /// A check's texts.
    NoLongerShown(Vec<String>),
    /// The next step's control.
    NotThere(String),
    Ambiguous {
        control: String,
        count: usize,
    },
}

impl fmt::Display for Departure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Departure::*;
        match self {
            Failed(words) => out.write_str(words),
            Extra(step) => write!(out, "an extra step was needed: {step}"),
            Skipped(step) => write!(out, "a step is no longer taken: {step}"),
            Renamed { old, new } | Replaced { old, new } => write!(out, "{old} is now {new}"),
            Unclear(step) => write!(
                out,
                "the route could not tell which control is meant by: {step}"
            ),
            Unmet { step, expected } => write!(
                out,
                "after {step}, the route expects that {}, and that did not happen",
                expected.join(" and ")
            ),
            Blocked { step, note } => write!(out, "after {step}, {note}, which is new"),
            Differs { step, how } => write!(out, "after {step}, {how}"),
            Unfounded { step, how } => write!(out, "before {step}, {how}"),
            Threw(exception) => write!(out, "the page threw {}, which is new", quote(exception)),
            NoLongerShown(texts) => {
                let texts: Vec<String> = texts.iter().map(|text| quote(text)).collect();
                write!(out, "{} no longer shows", texts.join(" and "))
            }
            NotThere(control) => write!(out, "{control} is not there"),
            Ambiguous { control, count } => write!(out, "{count} controls fit {control}"),
        }
    }
}
