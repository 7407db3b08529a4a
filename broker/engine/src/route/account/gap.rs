//! What a recording does not explain.

use super::line::{Kind, Line};
use super::lines::Lines;
use crate::text::notices::{reads_like_error, reads_like_no_value};
use crate::text::shape::Occasion;
use std::fmt;

const MAX_TOLD: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gap {
    /// The recording always had these.
    pub missing: Vec<Line>,
    /// The recording never had these, or not in this place.
    pub extra: Vec<Line>,
}

impl Gap {
    pub fn between(recorded: &Lines, seen: &Lines, occasion: Occasion) -> Gap {
        let pairing = recorded.pair(seen, recorded.is_unordered, occasion);
        let explained = seen.lines.iter().zip(&pairing.explained_by);
        let extra = explained.filter(|(_, by)| by.is_none());
        Gap {
            missing: pairing
                .missing
                .iter()
                .map(|&at| recorded.lines[at].clone())
                .collect(),
            extra: extra.map(|(line, _)| line.clone()).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.missing.is_empty() && self.extra.is_empty()
    }

    pub fn and(mut self, other: Gap) -> Gap {
        self.missing.extend(other.missing);
        self.extra.extend(other.extra);
        self
    }

    /// The page did change, if not as it was expected to.
    pub fn shows_something_else(&self) -> bool {
        use Kind::{Address, Announced, Came, Flashed, Question};
        let shows =
            |line: &Line| matches!(line.kind, Came | Announced | Flashed | Address | Question);
        self.extra.iter().any(shows)
    }

    pub fn awaits_answer(&self) -> bool {
        self.extra.iter().any(|line| line.kind == Kind::Unanswered)
    }

    /// Nothing more should be done before a decider has seen it.
    pub fn is_grave(&self) -> bool {
        use Kind::{Address, Announced, Broke, Question, Refused};
        self.extra.iter().any(|line| {
            let text = line.text();
            let is_bad_news = reads_like_error(&text) || reads_like_no_value(&text);
            is_bad_news || matches!(line.kind, Announced | Address | Question | Refused | Broke)
        })
    }
}

fn told(lines: &[Line]) -> String {
    let mut words: Vec<String> = lines.iter().take(MAX_TOLD).map(Line::to_string).collect();
    if lines.len() > MAX_TOLD {
        words.push(format!("{} more", lines.len() - MAX_TOLD));
    }
    words.join(" and ")
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (missing, extra) = (told(&self.missing), told(&self.extra));
        match (missing.as_str(), extra.as_str()) {
            ("", _) => write!(out, "{extra}, which is new"),
            (_, "") => write!(out, "the route expects that {missing}, and that is not so"),
            _ => write!(out, "{extra}, where the route expects that {missing}"),
        }
    }
}
