//! What the choice of an action rested on. A replay acts only while that is as it was.

use super::line::{Kind, Line};
use super::lines::Lines;
use super::whole::Account;
use crate::page::{Choice, Control, Page, REACH, States};
use crate::protocol::{Role, Toggle, Verb};
use crate::route::target::Target;
use crate::text::names::are_alternatives;
use crate::text::token::references;
use crate::text::words::{contains_phrase, terms};
use std::collections::BTreeSet;

/// A modal with more texts than this, or with a field, is a form and not a question.
const MAX_QUESTION_TEXTS: usize = 8;
const MAX_NAMED: usize = 6;

/// How the aim speaks of a control among its like.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Standing {
    #[default]
    Alone,
    /// It says something of this one that goes for no other.
    Named,
    /// It tells none apart by its words: "the cheapest".
    Judged,
    /// It says more of another.
    Overlooked,
}

/// The control's name, and what its row or card says.
fn texts<'a>(page: &'a Page, control: &'a Control) -> Vec<&'a str> {
    let scope = page.subtree(control.scope);
    let is_own_scope = scope.len() <= REACH && control.anchors.iter().all(|at| scope.contains(at));
    let is_shared = || {
        let is_twin = |at| {
            page.control_at(at)
                .is_some_and(|other| other.label == control.label)
        };
        scope.clone().any(|at| at != control.node && is_twin(at))
    };
    let nodes = if is_own_scope && !is_shared() {
        scope.collect()
    } else {
        control.anchors.clone()
    };
    let around = nodes.into_iter().filter(|&at| at != control.node);
    let mut texts = vec![control.name.as_str()];
    texts.extend(around.chain(control.section).map(|at| page.clue_text(at)));
    texts.retain(|text| !text.is_empty());
    texts
}

/// The texts of what was chosen, and of all that it was chosen from, itself included.
struct Field<'a> {
    own: usize,
    entries: Vec<Vec<&'a str>>,
}

impl<'a> Field<'a> {
    fn of(page: &'a Page, choice: &Choice) -> Option<Field<'a>> {
        let control = choice.control(page)?;
        if let Some(chosen) = choice
            .destination
            .as_ref()
            .filter(|_| choice.verb == Verb::Select)
        {
            let is_option = |&at: &usize| page.nodes[at].role == Role::Option;
            let options: Vec<usize> = page.subtree(control.node).filter(is_option).collect();
            return Some(Field {
                own: options.iter().position(|&at| at == chosen.node)?,
                entries: options
                    .iter()
                    .map(|&at| vec![page.nodes[at].name.as_str()])
                    .collect(),
            });
        }
        let node = &page.nodes[control.node];
        let list = page.subtree(page.ancestors(control.node).take(2).last().unwrap_or(0));
        let is_alike = |other: &&Control| {
            let kin = &page.nodes[other.node];
            let is_entry =
                matches!(node.role, Role::Radio | Role::Option) && list.contains(&other.node);
            let is_in_row = control.scope != control.node && other.scope != other.node;
            let is_in_column = is_in_row
                && other.scope != control.scope
                && kin.column == node.column
                && node.role != Role::Button;
            let is_alternative =
                is_entry || is_in_column || are_alternatives(&control.name, &other.name);
            let is_kin = kin.role == node.role && kin.depth == node.depth;
            other.label == control.label || (is_kin && is_alternative)
        };
        let alike: Vec<&Control> = page.controls.iter().filter(is_alike).collect();
        Some(Field {
            own: alike.iter().position(|other| other.node == control.node)?,
            entries: alike.iter().map(|other| texts(page, other)).collect(),
        })
    }

    fn standing(&self, aim: &str) -> Standing {
        if self.entries.len() == 1 {
            return Standing::Alone;
        }
        let wanted: BTreeSet<String> = terms(aim).collect();
        let said = |texts: &Vec<&str>| -> BTreeSet<String> {
            let terms = texts.iter().flat_map(|text| terms(text));
            terms.filter(|term| wanted.contains(term)).collect()
        };
        let own = said(&self.entries[self.own]);
        let rivals = self
            .entries
            .iter()
            .enumerate()
            .filter(|(at, _)| *at != self.own);
        let rivals: Vec<_> = rivals
            .map(|(_, texts)| said(texts))
            .filter(|said| said.is_superset(&own))
            .collect();
        // "Save" is named beside "Save and continue", though the aim says no more of it.
        let is_spelled_out =
            |texts: &Vec<&str>| texts.first().is_some_and(|name| contains_phrase(aim, name));
        let is_only_one_spelled_out = is_spelled_out(&self.entries[self.own])
            && self
                .entries
                .iter()
                .filter(|texts| is_spelled_out(texts))
                .count()
                == 1;
        if rivals.is_empty() || is_only_one_spelled_out {
            Standing::Named
        } else if rivals.iter().any(|said| said.len() > own.len()) {
            Standing::Overlooked
        } else {
            Standing::Judged
        }
    }
}

/// Typing, hovering and scrolling commit to nothing.
fn commits(verb: Verb) -> bool {
    !verb.types() && !verb.scrolls() && verb != Verb::Hover
}

pub fn standing(page: &Page, choice: &Choice, aim: &str) -> Standing {
    let field = Field::of(page, choice).filter(|_| commits(choice.verb));
    field.map_or(Standing::Alone, |field| field.standing(aim))
}

/// A field is also found by its placeholder alone, so the text that stands for its label counts.
fn borrowed_label(page: &Page, control: &Control) -> Option<Line> {
    let is_borrowed = control.labelled_by.is_some() && !page.has_input_in(&control.name);
    let has_placeholder = !page.nodes[control.node].placeholder.is_empty();
    (is_borrowed && has_placeholder).then(|| Line::new(Kind::Shown, &control.name))
}

/// A click turns a toggle the other way, so the state that it began in matters.
fn own_line(page: &Page, control: &Control, verb: Verb, target: Option<&Target>) -> Line {
    let node = &page.nodes[control.node];
    let is_known_otherwise = |target: &Target| target.peers.is_some() || !target.column.is_empty();
    let is_name_free = page.has_input_in(&control.name) || target.is_some_and(is_known_otherwise);
    let states = States {
        checked: if verb.toggles() {
            Toggle::Absent
        } else {
            node.checked
        },
        expanded: node.expanded,
        ..States::default()
    };
    Line {
        states,
        ..Line::new(Kind::Own, if is_name_free { "" } else { &control.name })
    }
}

fn modal_lines(page: &Page, control: &Control) -> Vec<Line> {
    let is_button = page.nodes[control.node].role == Role::Button;
    let modal = page
        .ancestors(control.node)
        .find(|&at| page.nodes[at].role.is_dialog());
    let Some(modal) = modal.filter(|_| is_button) else {
        return Vec::new();
    };
    let nodes = &page.nodes[page.subtree(modal)];
    let texts: Vec<_> = nodes
        .iter()
        .filter(|node| node.is_prose() && !node.restless)
        .collect();
    let is_question =
        texts.len() <= MAX_QUESTION_TEXTS && !nodes.iter().any(|node| node.is_field());
    let kind = if is_question {
        Kind::Question
    } else {
        Kind::Shown
    };
    texts
        .iter()
        .map(|node| Line::new(kind, &node.name))
        .collect()
}

/// The texts with a number, a code or an address that the aim states.
fn named_lines<'a>(texts: impl Iterator<Item = &'a str>, aim: &str) -> Vec<Line> {
    let stated: Vec<&str> = references(aim).collect();
    if stated.is_empty() {
        return Vec::new();
    }
    let named = texts.filter(|text| {
        stated
            .iter()
            .any(|reference| contains_phrase(text, reference))
    });
    named
        .take(MAX_NAMED)
        .map(|text| Line::new(Kind::Named, text))
        .collect()
}

impl Account {
    /// The account of an action that is about to be taken. `wording` is the aim as its author
    /// wrote it, and `aim` has the short inputs' values too.
    pub fn before(
        page: &Page,
        choice: &Choice,
        target: Option<&Target>,
        wording: &str,
        aim: &str,
    ) -> Account {
        if let Some(dialog) = &page.dialog {
            return Account {
                setting: Lines::from_iter([Line::new(Kind::Question, &dialog.message)]),
                ..Account::default()
            };
        }
        let Some(control) = choice.control(page) else {
            return Account::default();
        };
        if !commits(choice.verb) {
            return Account {
                setting: Lines::from_iter(borrowed_label(page, control)),
                ..Account::default()
            };
        }
        let field = Field::of(page, choice);
        let standing = field
            .as_ref()
            .map_or(Standing::Alone, |field| field.standing(aim));
        let own_texts = texts(page, control);
        let is_in_row = !control.anchors.is_empty();
        let is_inputs_row = own_texts.iter().any(|text| page.has_input_in(text));

        let mut setting = vec![own_line(page, control, choice.verb, target)];
        setting.extend(modal_lines(page, control));
        let named = if is_inputs_row {
            Vec::new()
        } else if is_in_row {
            named_lines(own_texts.iter().copied(), wording)
        } else {
            let prose = page.nodes.iter().filter(|node| node.is_prose());
            named_lines(prose.map(|node| node.name.as_str()), wording)
        };
        if is_in_row && standing == Standing::Alone && !is_inputs_row && named.is_empty() {
            let cells = own_texts.iter().filter(|text| **text != control.name);
            setting.extend(cells.map(|text| Line::new(Kind::Shown, text)));
        }
        setting.extend(named);

        let is_judged =
            matches!(standing, Standing::Judged | Standing::Overlooked) && !is_inputs_row;
        let entries = field
            .iter()
            .filter(|_| is_judged)
            .flat_map(|field| &field.entries);
        Account {
            setting: Lines::from_iter(setting),
            judged: entries
                .flatten()
                .map(|text| Line::new(Kind::Shown, text))
                .collect(),
            ..Account::default()
        }
    }
}
