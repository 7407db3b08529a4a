//! What an action made true. A replay goes on only when it has made the same true again.

use super::pattern;
use crate::attempt::{Effect, Subject};
use crate::page::{self, Page, Recap, Standing};
use crate::words::{clip, is_initials, is_progress, quote};
use decision_broker_proto::v1::{ActionReport, Toggle};
use lazy_regex::regex_is_match;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};
use std::fmt;

const MAX_TEXT: usize = 200;

/// Texts are patterns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    Path(String),
    /// Text that appeared, or for a check, that was there.
    Text(String),
    Gone(String),
    /// What the edited control came to hold.
    Holds(String),
    Dialog(String),
    Tabs(usize),
    Submitted,
    Changed,
    /// For a check that no text bears out, such as that something is absent: a hash of all that the page said.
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
            Fact::Dialog(kind) => write!(out, "a {kind} dialog opens"),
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
    /// An avatar's letters, which differ for each user. A number is a figure.
    pub fn is_initials(&self, aim: &str) -> bool {
        let is_own = |text: &str| is_initials(text) && !text.contains(|c: char| c.is_ascii_digit());
        let is_asked_for = |text: &str| {
            crate::attempt::quotations(aim).contains(&text)
                || (text.len() > 1 && crate::words::contains_phrase(aim, text))
        };
        matches!(self, Fact::Text(text) if is_own(text) && !is_asked_for(text))
    }

    pub fn is_met_by(&self, seen: &Fact) -> bool {
        match (self, seen) {
            (Fact::Path(expected), Fact::Path(seen))
            | (Fact::Text(expected), Fact::Text(seen))
            | (Fact::Gone(expected), Fact::Gone(seen)) => pattern::matches(expected, seen),
            _ => self == seen,
        }
    }
}

/// How much a fact says, most first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Ord, Eq, Serialize, Deserialize)]
pub enum Weight {
    /// Text that reads like an error.
    Alarm,
    /// Not text, or text in a status region or a toast.
    Notice,
    Heading,
    Plain,
    /// The name of a control.
    Label,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub fact: Fact,
    pub weight: Weight,
    /// It had gone again by the time the page was observed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_flash: bool,
    /// Set for a text that is an element's name, and that the page need not print.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
}

impl Seen {
    fn new(fact: Fact, weight: Weight) -> Self {
        Seen { fact, weight, is_flash: false, role: None }
    }
}

/// The role of each name on the page that a search for that very text might not find.
pub fn roles(page: &Page) -> HashMap<&str, &str> {
    let named = || page.nodes.iter().filter(|node| !node.name.is_empty());
    let mut roles: HashMap<&str, &str> = named().map(|node| (node.name.as_str(), node.role.as_str())).collect();
    for text in named().filter(|node| node.role == "text" && !node.pieced) {
        roles.remove(text.name.as_str());
    }
    roles
}

/// What the page says of a check's subject.
pub fn of_subject(subject: Subject, page: &Page, aim: &str) -> Fact {
    match subject {
        Subject::Title => Fact::Title(pattern_of(&page.title, aim)),
        Subject::Url => Fact::Url(pattern_of(&page.url, aim)),
    }
}

pub fn pattern_of(text: &str, aim: &str) -> String {
    pattern::of(&clip(text, MAX_TEXT), aim)
}

fn weigh(text: &str, weight: Weight) -> Weight {
    let alarms = || {
        regex_is_match!(
            r"(?i-u)\b(errors?|fail(ed|ure)?|declined|invalid|denied|wrong|unable|couldn('|(?u:’))t|could not|cannot|not (saved|sent|found|allowed))\b",
            text
        )
    };
    if weight != Weight::Label && alarms() { Weight::Alarm } else { weight }
}

/// Everything that the page says.
pub fn shown(page: &Recap) -> impl Iterator<Item = (&str, Weight)> {
    page.shown().filter(|it| !it.restless && !is_progress(it.text)).map(|it| {
        let weight = match it.standing {
            Standing::Announced => Weight::Notice,
            Standing::Heading => Weight::Heading,
            Standing::Text => Weight::Plain,
            Standing::Label => Weight::Label,
        };
        (it.text, weight)
    })
}

pub fn page_hash(page: &Page, aim: &str) -> Fact {
    let mut hasher = blake3::Hasher::new();
    for node in page.nodes.iter().filter(|node| !node.restless) {
        hasher.update(
            format!("{}\n{}\n{}{}\n", pattern_of(&node.name, aim), node.value, node.checked, node.disabled).as_bytes(),
        );
    }
    Fact::Page(hasher.finalize().to_hex()[..16].into())
}

/// One action and the pages around it.
pub struct Change<'a> {
    pub before: &'a Recap,
    pub after: &'a Page,
    pub report: &'a ActionReport,
    pub effect: &'a Effect,
    /// The patterns of all that the starting page showed.
    pub start: &'a BTreeSet<Box<str>>,
}

impl Change<'_> {
    /// What is true now and was not before. `edited` describes the control that the action set, if it set one.
    pub fn facts(&self, aim: &str, edited: Option<&str>) -> Vec<Seen> {
        let Change { before, after, report, effect, start } = self;
        let control = edited.and_then(|it| after.controls.iter().find(|control| control.describe() == it));
        let holds = control.map(|control| &after.nodes[control.node]).map(|node| match node.checked() {
            Toggle::Unspecified => pattern_of(&node.value, aim),
            state => if state == Toggle::On { "a tick" } else { "no tick" }.into(),
        });
        let notices = [
            (page::path(&before.url) != after.path()).then(|| Fact::Path(pattern::path(&after.path()))),
            after.dialog.as_ref().map(|dialog| Fact::Dialog(crate::words::label(&dialog.kind, 20))),
            (before.tabs != after.tabs.len()).then_some(Fact::Tabs(after.tabs.len())),
            effect.submitted.then_some(Fact::Submitted),
            effect.changed.then_some(Fact::Changed),
            holds.map(Fact::Holds),
        ];
        let mut seen: Vec<Seen> = notices.into_iter().flatten().map(|fact| Seen::new(fact, Weight::Notice)).collect();
        let roles = roles(after);
        let text = |text: &str, weight| Seen {
            role: roles.get(text).map(|role| crate::words::label(role, 30)),
            ..Seen::new(Fact::Text(pattern_of(text, aim)), weigh(text, weight))
        };

        let mut old: HashMap<&str, (usize, Weight)> = HashMap::new();
        shown(before).for_each(|(text, weight)| old.entry(text).or_insert((0, weight)).0 += 1);
        let mut new = Vec::new();
        for (name, weight) in shown(&after.recap) {
            // A toast that replaces its twin leaves the count as it was. An old notice may only have been redrawn.
            let was_redrawn = weight == Weight::Notice
                && effect.submitted
                && report.flashed.iter().any(|it| it == name)
                && !start.contains(&*pattern_of(name, aim));
            match old.get_mut(name) {
                Some((count @ 1.., _)) if !was_redrawn => *count -= 1,
                _ => new.push(text(name, weight)),
            }
        }
        // A timestamp that has moved on is neither new nor gone.
        let mut gone: HashMap<String, usize> = HashMap::new();
        for (name, (count, weight)) in old {
            *gone.entry(pattern_of(name, aim)).or_default() += if weight == Weight::Notice { 0 } else { count };
        }
        new.retain(|it| match &it.fact {
            Fact::Text(text) if it.weight > Weight::Notice => {
                gone.get_mut(text).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
            }
            _ => true,
        });
        seen.extend(new);
        let flashes = effect.flashed.iter().filter(|it| !is_progress(it));
        seen.extend(flashes.map(|it| Seen { is_flash: true, ..text(it, Weight::Notice) }));
        let mut gone: Vec<String> = gone.into_iter().filter(|(_, count)| *count > 0).map(|(text, _)| text).collect();
        gone.sort_unstable();
        seen.extend(gone.into_iter().map(|text| Seen::new(Fact::Gone(text), Weight::Plain)));
        seen
    }
}
