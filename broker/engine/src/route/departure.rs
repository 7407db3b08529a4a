//! The ways in which a page departs from its route.

use super::account::Gap;
use super::fact::Fact;
use crate::text::quote;
use std::fmt;

/// Steps and controls are given as they were described to people.
#[derive(Clone, Debug, PartialEq)]
pub enum Departure {
    /// The route's own action could not be completed. This is its line in the history.
    Failed(String),
    /// The decider took a step that the route does not have.
    Extra(String),
    /// The decider did without a step of the route's.
    Skipped(String),
    /// The same deed was done to another control.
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
    Unmet {
        step: String,
        facts: Vec<Fact>,
    },
    Alarmed {
        step: String,
        alarm: Alarm,
    },
    /// The step changed or wrote something else than it has before.
    Differs {
        step: String,
        gap: Gap,
    },
    /// What the step rested on has changed.
    Unfounded {
        step: String,
        gap: Gap,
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
    /// It happened before the attempt was resumed, and only its words were kept.
    Earlier(String),
}

/// Something that an action brought and that the route does not expect.
#[derive(Clone, Debug, PartialEq)]
pub enum Alarm {
    /// Text that reads like an error.
    Shown(Fact),
    /// What the worker reported, such as a submit that the browser blocked.
    Reported(String),
}

impl fmt::Display for Alarm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Alarm::Shown(fact) => fact.fmt(out),
            Alarm::Reported(note) => out.write_str(note),
        }
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(" and ")
}

impl fmt::Display for Departure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Departure::*;
        match self {
            Failed(words) | Earlier(words) => out.write_str(words),
            Extra(step) => write!(out, "an extra step was needed: {step}"),
            Skipped(step) => write!(out, "a step is no longer taken: {step}"),
            Renamed { old, new } | Replaced { old, new } => write!(out, "{old} is now {new}"),
            Unclear(step) => write!(
                out,
                "the route could not tell which control is meant by: {step}"
            ),
            Unmet { step, facts } => {
                let facts = listed(facts.iter().map(Fact::to_string));
                write!(
                    out,
                    "after {step}, the route expects that {facts}, and that did not happen"
                )
            }
            Alarmed { step, alarm } => write!(out, "after {step}, {alarm}, which is new"),
            Differs { step, gap } => write!(out, "after {step}, {gap}"),
            Unfounded { step, gap } => write!(out, "before {step}, {gap}"),
            Threw(exception) => write!(out, "the page threw {}, which is new", quote(exception)),
            NoLongerShown(texts) => {
                let texts = listed(texts.iter().map(|text| quote(text)));
                write!(out, "{texts} no longer shows")
            }
            NotThere(control) => write!(out, "{control} is not there"),
            Ambiguous { control, count } => write!(out, "{count} controls fit {control}"),
        }
    }
}
