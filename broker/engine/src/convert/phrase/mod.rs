//! Puts a scripted action into the literal decider's forms. Words count only if that decider takes
//! them to mean the action, and finds nothing else to act on once the control is gone.

mod references;
#[cfg(test)]
mod tests;

use crate::aim::Aim;
use crate::decider::{Decider, Literal, Turn};
use crate::page::{Choice, Page};
use crate::progress::{Limits, Move, Progress};
use crate::protocol::{Argument, Names, Observation, Start, Verb};
use crate::text::keys::Keys;
use crate::text::masks::mask;
use crate::text::names::identifier;
use references::{quoted, references};

pub use crate::page::PageError;

/// Each costs up to two readings of the page.
const MAX_TRIED: usize = 64;
const MAX_DROP_ZONE_REFERENCES: usize = 4;

/// What a script is about to do.
#[derive(Clone, Debug)]
pub struct Scripted {
    pub verb: Verb,
    /// Absent for keys that go to whatever has the focus.
    pub target: Option<usize>,
    /// The option to select, or the element to drop on.
    pub destination: Option<usize>,
    /// The name of the input or file, or the keys. Empty for a fill that clears.
    pub argument: String,
    /// The names that the words may use.
    pub inputs: Vec<String>,
    pub locator: LocatorTraits,
}

/// What the script's locator asks of its element.
#[derive(Clone, Debug, Default)]
pub struct LocatorTraits {
    pub terms: Vec<String>,
    pub is_exact: bool,
    pub is_positional: bool,
}

#[derive(Debug, PartialEq)]
pub struct Phrase {
    pub part: String,
    /// An identifier for the value, from the field's label.
    pub value_name: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// No form says it.
    Gesture,
    /// The node is no control.
    Unseen,
    Ambiguous,
    /// An intent would not do this to the control.
    NotOffered,
}

pub fn phrase(
    observation: &Observation,
    scripted: &Scripted,
) -> Result<Result<Phrase, Obstacle>, PageError> {
    // Plain text is a control only for an aim that speaks of it.
    let [target, destination] = [scripted.target, scripted.destination].map(|end| {
        let node = end.and_then(|at| observation.nodes.get(at));
        format!("\"{}\" text", node.map_or("", |node| &node.name))
    });
    let rough = scripted.part(&target, &destination).unwrap_or_default();
    let page = Page::new(observation.clone(), &rough)?;
    Ok(scripted.phrase_on(&page, observation, &rough))
}

impl Scripted {
    fn phrase_on(&self, page: &Page, seen: &Observation, rough: &str) -> Result<Phrase, Obstacle> {
        let parts = self.parts(page)?;
        let is_offered = |progress: Progress| {
            let menu = progress.full_menu(page);
            menu.iter().any(|choice| self.is_like(choice, page))
        };
        let obstacle = || match self.progress(rough).is_none_or(is_offered) {
            true => Obstacle::Ambiguous,
            false => Obstacle::NotOffered,
        };
        let bereft = self.bereft(page, seen);
        let lands_elsewhere = |part: &str| {
            let mut pages = bereft.iter();
            pages.any(|bereft| self.first_action(part, bereft).is_some())
        };
        let is_meant = |part: &str| {
            let first = self.first_action(part, seen);
            first.is_some_and(|(choice, page)| self.is_like(&choice, &page))
        };
        let mut tried = parts.into_iter().take(MAX_TRIED);
        let part = tried.find(|part| is_meant(part) && !lands_elsewhere(part));
        let control = self.target.and_then(|node| page.control_at(node));
        let label = control.map_or("", |control| &control.name);
        Ok(Phrase {
            part: part.ok_or_else(obstacle)?,
            value_name: identifier(label).unwrap_or_else(|| self.plain_value_name().into()),
        })
    }

    fn plain_value_name(&self) -> &'static str {
        match self.verb {
            Verb::Upload => "file",
            _ => "text",
        }
    }

    /// The plainest first.
    fn parts(&self, page: &Page) -> Result<Vec<String>, Obstacle> {
        self.part("", "").ok_or(Obstacle::Gesture)?;
        let called = |node: usize, locator| {
            let control = page.control_at(node).ok_or(Obstacle::Unseen)?;
            Ok(references(page, control, locator, &self.inputs))
        };
        let targets = match self.target {
            Some(node) => called(node, &self.locator)?,
            None if self.verb == Verb::Press => vec![String::new()],
            None => return Err(Obstacle::Unseen),
        };
        let no_traits = LocatorTraits::default();
        let mut destinations = match (self.verb, self.destination) {
            (Verb::Drag, Some(node)) => called(node, &no_traits)?,
            (Verb::Select, Some(node)) => {
                let option = page.nodes.get(node).ok_or(Obstacle::Unseen)?;
                Vec::from_iter(quoted(&option.name, &self.inputs))
            }
            (Verb::Drag | Verb::Select, None) => return Err(Obstacle::Unseen),
            _ => vec![String::new()],
        };
        destinations.truncate(MAX_DROP_ZONE_REFERENCES);
        let mut parts = Vec::new();
        for target in &targets {
            parts.extend(destinations.iter().filter_map(|to| self.part(target, to)));
        }
        Ok(parts)
    }

    fn part(&self, target: &str, destination: &str) -> Option<String> {
        let value = mask(&self.argument);
        Some(match self.verb {
            Verb::Click => format!("Click {target}"),
            Verb::DoubleClick => format!("Double-click {target}"),
            Verb::RightClick => format!("Right-click {target}"),
            Verb::ControlClick => format!("Ctrl-click {target}"),
            Verb::ShiftClick => format!("Shift-click {target}"),
            Verb::Check => format!("Check {target}"),
            Verb::Uncheck => format!("Uncheck {target}"),
            Verb::Hover => format!("Hover over {target}"),
            Verb::Fill if self.argument.is_empty() => format!("Clear {target}"),
            Verb::Fill => format!("Type {value} into {target}"),
            Verb::Upload => format!("Upload {value} to {target}"),
            Verb::Select => format!("Choose {destination} in {target}"),
            Verb::Drag => format!("Drag {target} onto {destination}"),
            Verb::Press => self.press(target)?,
            _ => return None,
        })
    }

    fn press(&self, target: &str) -> Option<String> {
        let keys = Keys::parse(&self.argument)?;
        let is_same = keys.pressed == self.argument
            || (keys.is_chord() && keys.pressed.eq_ignore_ascii_case(&self.argument));
        is_same.then(|| match (self.target, keys.is_surely_key()) {
            (None, _) => format!("Press {}", keys.pressed),
            (Some(_), true) => format!("Press {} in {target}", keys.pressed),
            (Some(_), false) => format!("Press the {} key in {target}", keys.pressed),
        })
    }

    /// The page without the control, and without the option or drop zone. What a dialog covers
    /// would be usable if the dialog had failed to open.
    fn bereft(&self, page: &Page, seen: &Observation) -> Vec<Observation> {
        // Such a locator would itself go on to the next control.
        let target = self.target.filter(|_| !self.locator.is_positional);
        let without = |node: usize| {
            let mut bereft = seen.clone();
            bereft.nodes.drain(page.subtree(node));
            for node in &mut bereft.nodes {
                node.off_menu = false;
            }
            bereft
        };
        let ends = target.into_iter().chain(self.destination);
        ends.filter(|&node| node < page.nodes.len())
            .map(without)
            .collect()
    }

    fn progress(&self, part: &str) -> Option<Progress> {
        let mut names = Names {
            inputs: self.inputs.clone(),
            ..Names::default()
        };
        if self.verb == Verb::Upload {
            names.inputs.retain(|name| *name != self.argument);
            names.files.push(self.argument.clone());
        }
        let start = Start {
            parts: vec![part.into()],
            names,
            verbs: vec![self.verb, Verb::Shortcut],
            ..Start::default()
        };
        Some(Progress::new(Aim::new(&start).ok()?, Limits::default()))
    }

    /// What the literal decider would do, other than look further.
    fn first_action(&self, part: &str, seen: &Observation) -> Option<(Choice, Page)> {
        let page = Page::new(seen.clone(), part).ok()?;
        let Turn::Decided(decided) = Literal.decide(&mut self.progress(part)?, &page) else {
            return None;
        };
        match decided.next {
            Move::Act(choice) if choice.verb != Verb::Wait && !choice.verb.scrolls() => {
                Some((choice, page))
            }
            _ => None,
        }
    }

    fn is_like(&self, choice: &Choice, page: &Page) -> bool {
        let is_same_gesture = match self.verb {
            Verb::Click => choice.verb == Verb::Click || choice.verb.toggles(),
            Verb::Press => {
                let has_keys = matches!(&choice.argument,
                    Some(Argument::Text(keys)) if keys.eq_ignore_ascii_case(&self.argument));
                matches!(choice.verb, Verb::Press | Verb::Shortcut) && has_keys
            }
            verb => choice.verb == verb,
        };
        let node = choice.control(page).map(|control| control.node);
        let is_same_target = match self.target {
            Some(_) => node == self.target,
            None => node.is_none_or(|node| page.nodes[node].focused),
        };
        let destination = choice.destination.as_ref().map(|spot| spot.node);
        is_same_gesture && is_same_target && destination == self.destination
    }
}
