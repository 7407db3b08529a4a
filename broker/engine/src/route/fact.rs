//! What an action made true. A replay goes on only when it has made the same true again.

use super::target::pattern_of;
use crate::aim::purpose::Subject;
use crate::hash::short_hex;
use crate::page::Page;
use crate::protocol::DialogKind;
use crate::text::names::is_initials;
use crate::text::pattern;
use crate::text::quote;
use crate::text::quotes::quotations;
use crate::text::words::contains_phrase;
use std::fmt;

/// Texts are patterns.
#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Path(String),
    /// Text that appeared, or for a check, that was there.
    Text(String),
    Gone(String),
    /// What the edited control came to hold.
    Holds(String),
    Dialog(DialogKind),
    Tabs(usize),
    Submitted,
    Changed,
    /// For a check that no text bears out, such as of absence: a hash of all that the page said.
    Page(String),
    /// For a check of the page's title.
    Title(String),
    /// For a check of the page's address.
    Url(String),
}

impl fmt::Display for Fact {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fact::Path(path) => write!(out, "the path becomes {}", quote(path)),
            Fact::Text(text) => write!(out, "{} shows", quote(text)),
            Fact::Gone(text) => write!(out, "{} goes", quote(text)),
            Fact::Holds(value) => write!(out, "it holds {}", quote(value)),
            Fact::Dialog(kind) => write!(out, "a {} dialog opens", kind.name()),
            Fact::Tabs(count) => write!(out, "{count} tabs are open"),
            Fact::Submitted => out.write_str("the app takes a submit"),
            Fact::Changed => out.write_str("the page changes"),
            Fact::Page(_) => out.write_str("the page says the same as before"),
            Fact::Title(title) => write!(out, "the title is {}", quote(title)),
            Fact::Url(url) => write!(out, "the URL is {}", quote(url)),
        }
    }
}

impl Fact {
    pub(super) fn of_subject(subject: Subject, page: &Page, aim: &str) -> Fact {
        let pattern = pattern_of(page.subject(subject), aim);
        match subject {
            Subject::Title => Fact::Title(pattern),
            Subject::Url => Fact::Url(pattern),
        }
    }

    /// Stored routes hold this hash, so what goes into it may not change.
    pub(super) fn of_whole_page(page: &Page, aim: &str) -> Fact {
        let mut hasher = blake3::Hasher::new();
        for node in page.nodes.iter().filter(|node| !node.restless) {
            let name = pattern_of(&node.name, aim);
            let lines = format!(
                "{name}\n{}\n{}{}\n",
                node.value, node.checked as u8, node.disabled
            );
            hasher.update(lines.as_bytes());
        }
        Fact::Page(short_hex(hasher.finalize()))
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self, Fact::Text(_))
    }

    /// The text that came or went.
    pub(super) fn changed_text(&self) -> Option<&str> {
        match self {
            Fact::Text(text) | Fact::Gone(text) => Some(text),
            _ => None,
        }
    }

    /// The text that the page, its title or its address must have.
    pub(super) fn shown_text(&self) -> Option<&str> {
        match self {
            Fact::Text(text) | Fact::Title(text) | Fact::Url(text) => Some(text),
            _ => None,
        }
    }

    /// An avatar's letters, which differ for each user. A number is a figure.
    pub(super) fn is_initials(&self, aim: &str) -> bool {
        let Fact::Text(text) = self else { return false };
        let has_digit = text.contains(|letter: char| letter.is_ascii_digit());
        let is_quoted = || quotations(aim).contains(&text.as_str());
        let is_said = || text.len() > 1 && contains_phrase(aim, text);
        is_initials(text) && !has_digit && !is_quoted() && !is_said()
    }

    pub(super) fn is_met_by(&self, seen: &Fact) -> bool {
        match (self, seen) {
            (Fact::Path(expected), Fact::Path(seen))
            | (Fact::Text(expected), Fact::Text(seen))
            | (Fact::Gone(expected), Fact::Gone(seen)) => pattern::matches(expected, seen),
            _ => self == seen,
        }
    }

    pub(super) fn rewrite(&mut self, rewrite: &impl Fn(&str) -> String) {
        use Fact::{Gone, Holds, Path, Text, Title, Url};
        if let Path(text) | Text(text) | Gone(text) | Holds(text) | Title(text) | Url(text) = self {
            *text = rewrite(text);
        }
    }
}
