//! What one action changed, as facts.

use super::fact::Fact;
use super::target::pattern_of;
use crate::page::{self, Page, Recap, Standing};
use crate::progress::Effect;
use crate::protocol::{ActionReport, Role, Toggle};
use crate::text::label;
use crate::text::notices::{is_progress, reads_like_error};
use crate::text::pattern;
use std::collections::{BTreeSet, HashMap};

/// How much a fact says, most first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Ord, Eq)]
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

#[derive(Clone, Debug, PartialEq)]
pub struct Seen {
    pub fact: Fact,
    pub weight: Weight,
    /// It had gone again by the time the page was observed.
    pub is_flash: bool,
    /// Set for a text that is an element's name, and that the page need not print.
    pub role: Option<Role>,
}

impl Seen {
    fn new(fact: Fact, weight: Weight) -> Self {
        Seen {
            fact,
            weight,
            is_flash: false,
            role: None,
        }
    }

    pub fn is_notice(&self) -> bool {
        self.fact.is_text() && self.weight == Weight::Notice
    }
}

/// The role of each name on a page that a search for that very text might not find.
pub struct Roles<'a>(HashMap<&'a str, &'a Role>);

impl<'a> Roles<'a> {
    pub fn on(page: &'a Page) -> Self {
        let named = || page.nodes.iter().filter(|node| !node.name.is_empty());
        let mut roles: HashMap<_, _> = named()
            .map(|node| (node.name.as_str(), &node.role))
            .collect();
        for text in named().filter(|node| node.role == Role::Text && !node.pieced) {
            roles.remove(text.name.as_str());
        }
        Roles(roles)
    }

    pub fn of(&self, name: &str) -> Option<Role> {
        Some(match self.0.get(name)? {
            Role::Other(unknown) => Role::Other(label(unknown, 30)),
            &known => known.clone(),
        })
    }
}

/// Everything that the page says.
pub fn shown(page: &Recap) -> impl Iterator<Item = (&str, Weight)> {
    let lasting = page
        .shown()
        .filter(|shown| !shown.restless && !is_progress(shown.text));
    lasting.map(|shown| {
        let weight = match shown.standing {
            Standing::Announced => Weight::Notice,
            Standing::Heading => Weight::Heading,
            Standing::Text => Weight::Plain,
            Standing::Label => Weight::Label,
        };
        (shown.text, weight)
    })
}

/// The patterns of all that the starting page showed.
pub type Beginning = BTreeSet<Box<str>>;

/// One action and the pages around it.
pub struct Change<'a> {
    pub before: &'a Recap,
    pub after: &'a Page,
    pub report: &'a ActionReport,
    pub effect: &'a Effect,
    pub aim: &'a str,
}

struct Tally {
    count: usize,
    weight: Weight,
}

impl<'a> Change<'a> {
    /// What is true now and was not before. `edited` describes the control that the action set.
    pub fn facts(&self, beginning: &Beginning, edited: Option<&str>) -> Vec<Seen> {
        let roles = Roles::on(self.after);
        let appeared = |text: &str, weight: Weight| {
            let is_alarm = weight != Weight::Label && reads_like_error(text);
            let weight = if is_alarm { Weight::Alarm } else { weight };
            Seen {
                role: roles.of(text),
                ..Seen::new(Fact::Text(pattern_of(text, self.aim)), weight)
            }
        };
        let mut seen = self.events(edited);

        let mut old: HashMap<&str, Tally> = HashMap::new();
        for (text, weight) in shown(self.before) {
            old.entry(text).or_insert(Tally { count: 0, weight }).count += 1;
        }
        let mut new = Vec::new();
        for (text, weight) in shown(&self.after.recap) {
            let was_redrawn = weight == Weight::Notice && self.replaced_its_twin(text, beginning);
            match old.get_mut(text) {
                Some(Tally {
                    count: count @ 1.., ..
                }) if !was_redrawn => *count -= 1,
                _ => new.push(appeared(text, weight)),
            }
        }

        let mut gone: HashMap<String, usize> = HashMap::new();
        for (text, tally) in old {
            if tally.weight != Weight::Notice && tally.count > 0 {
                *gone.entry(pattern_of(text, self.aim)).or_default() += tally.count;
            }
        }
        for text in new {
            // A timestamp that has moved on is neither new nor gone.
            let pattern = text
                .fact
                .changed_text()
                .filter(|_| text.weight > Weight::Notice);
            match pattern.and_then(|pattern| gone.get_mut(pattern)) {
                Some(count @ 1..) => *count -= 1,
                _ => seen.push(text),
            }
        }
        for text in self.effect.flashed.iter().filter(|text| !is_progress(text)) {
            seen.push(Seen {
                is_flash: true,
                ..appeared(text, Weight::Notice)
            });
        }
        gone.retain(|_, count| *count > 0);
        let gone: BTreeSet<String> = gone.into_keys().collect();
        seen.extend(
            gone.into_iter()
                .map(|text| Seen::new(Fact::Gone(text), Weight::Plain)),
        );
        seen
    }

    /// A toast that replaces its twin leaves the count as it was. A notice that the attempt began
    /// with may only have been redrawn.
    fn replaced_its_twin(&self, text: &str, beginning: &Beginning) -> bool {
        let has_flashed = self.report.flashed.iter().any(|flash| flash == text);
        self.effect.submitted && has_flashed && !beginning.contains(&*pattern_of(text, self.aim))
    }

    /// All that is not text.
    fn events(&self, edited: Option<&str>) -> Vec<Seen> {
        let Change {
            before,
            after,
            effect,
            ..
        } = self;
        let path = after.path();
        let tabs = after.tabs.len();
        let events = [
            (page::path(&before.url) != path).then(|| Fact::Path(pattern::path(&path))),
            after
                .dialog
                .as_ref()
                .map(|dialog| Fact::Dialog(dialog.kind.clone())),
            (before.tabs != tabs).then_some(Fact::Tabs(tabs)),
            effect.submitted.then_some(Fact::Submitted),
            effect.changed.then_some(Fact::Changed),
            edited
                .and_then(|edited| self.held_by(edited))
                .map(Fact::Holds),
        ];
        events
            .into_iter()
            .flatten()
            .map(|fact| Seen::new(fact, Weight::Notice))
            .collect()
    }

    fn held_by(&self, edited: &str) -> Option<String> {
        let controls = &self.after.controls;
        let node = self.after.node_of(
            controls
                .iter()
                .position(|control| control.describe() == edited)?,
        );
        Some(match node.checked {
            Toggle::Absent => pattern_of(&node.value, self.aim),
            Toggle::On => "a tick".into(),
            Toggle::Off | Toggle::Mixed => "no tick".into(),
        })
    }
}
