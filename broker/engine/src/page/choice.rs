//! One option on a menu.

use super::Page;
use super::control::Control;
use crate::protocol::{Action, Argument, Node, Spot, Verb};

#[derive(Clone, Debug)]
pub struct Choice {
    pub verb: Verb,
    /// An index into the page's controls.
    pub control: Option<usize>,
    pub destination: Option<Spot>,
    pub argument: Option<Argument>,
    /// What may be typed. The decider picks one as the argument.
    pub values: Vec<Argument>,
    pub seek: Vec<String>,
    /// The words that the description begins with.
    pub lead: &'static str,
    pub description: String,
}

/// The options that are needed of a menu. It may hold others too.
#[derive(Clone, Copy, Default)]
pub struct Needed {
    pub verb: Option<Verb>,
    pub control: Option<usize>,
}

impl Needed {
    pub(super) fn has_verb(self, verb: Verb) -> bool {
        self.verb.is_none_or(|needed| needed == verb)
    }
}

impl Choice {
    /// An option that `lead` describes in full.
    pub fn plain(verb: Verb, lead: &'static str) -> Self {
        Choice::described(verb, lead, lead.into())
    }

    pub(super) fn new(verb: Verb, lead: &'static str, rest: impl std::fmt::Display) -> Self {
        Choice::described(verb, lead, format!("{lead} {rest}"))
    }

    fn described(verb: Verb, lead: &'static str, description: String) -> Self {
        Choice {
            verb,
            control: None,
            destination: None,
            argument: None,
            values: Vec::new(),
            seek: Vec::new(),
            lead,
            description,
        }
    }

    /// An action on the page's control at this index.
    pub(super) fn on(page: &Page, control: usize, verb: Verb, lead: &'static str) -> Self {
        Choice::new(verb, lead, page.controls[control].describe()).at(control)
    }

    /// Checking or unchecking the control, whatever its state.
    pub fn toggle(page: &Page, control: usize, verb: Verb) -> Self {
        let lead = if verb == Verb::Check {
            "Check"
        } else {
            "Uncheck"
        };
        Choice::on(page, control, verb, lead)
    }

    pub(super) fn at(self, control: usize) -> Self {
        Choice {
            control: Some(control),
            ..self
        }
    }

    pub fn with(self, argument: Argument) -> Self {
        Choice {
            argument: Some(argument),
            ..self
        }
    }

    pub(super) fn with_text(self, text: &str) -> Self {
        self.with(Argument::text(text))
    }

    pub fn control<'a>(&self, page: &'a Page) -> Option<&'a Control> {
        self.control.map(|at| &page.controls[at])
    }

    pub fn node<'a>(&self, page: &'a Page) -> Option<&'a Node> {
        self.control.map(|at| page.node_of(at))
    }

    /// The option to select, or the element to drop on.
    pub fn destination_node<'a>(&self, page: &'a Page) -> Option<&'a Node> {
        self.destination.as_ref().map(|spot| &page.nodes[spot.node])
    }

    pub fn drop_zone<'a>(&self, page: &'a Page) -> Option<&'a Control> {
        page.control_at(self.destination.as_ref()?.node)
    }

    /// The page's and the test's own texts in the description, the most telling first.
    pub fn texts<'a>(&'a self, page: &'a Page) -> Vec<&'a str> {
        let mut texts = Vec::new();
        if self.verb == Verb::Select {
            texts.extend(
                self.destination_node(page)
                    .map(|option| option.name.as_str()),
            );
        }
        if let Some(control) = self.control(page) {
            texts.extend(control.texts(page));
        }
        match (self.verb, &self.argument) {
            (Verb::Drag, _) => texts.extend(
                self.drop_zone(page)
                    .into_iter()
                    .flat_map(|zone| zone.texts(page)),
            ),
            (Verb::Accept | Verb::Dismiss, _) => {
                texts.extend(page.dialog.as_ref().map(|dialog| dialog.message.as_str()))
            }
            (Verb::Fill, Some(Argument::Text(text))) | (_, Some(Argument::Name(text))) => {
                texts.push(text)
            }
            (_, Some(Argument::Tab(tab))) => {
                texts.extend(page.tabs.get(*tab as usize).map(|tab| tab.title.as_str()))
            }
            _ => {}
        }
        texts
    }

    /// It types something, and nothing has been chosen. A prompt can be accepted as it stands.
    pub fn lacks_value(&self) -> bool {
        !self.values.is_empty() && self.argument.is_none() && self.verb != Verb::Accept
    }

    /// Another option does the same.
    pub fn is_redundant(&self, page: &Page) -> bool {
        self.verb == Verb::Click
            && self
                .control(page)
                .is_some_and(|control| control.is_redundant)
    }

    /// The value that was chosen for it.
    pub fn value(&self) -> Option<&Argument> {
        self.argument.as_ref().filter(|_| !self.values.is_empty())
    }

    /// For two options on one page.
    pub fn is_same_as(&self, other: &Choice) -> bool {
        (self.verb, self.control, &self.argument) == (other.verb, other.control, &other.argument)
            && self.destination == other.destination
    }

    /// The description, with the value once one is chosen.
    pub fn sentence(&self) -> String {
        match self.value() {
            Some(value) => format!("{} with {value}", self.description),
            None => self.description.clone(),
        }
    }

    pub fn action(&self, page: &Page) -> Action {
        Action {
            verb: self.verb,
            target: self.control(page).map(Control::spot),
            destination: self.destination.clone(),
            argument: self.argument.clone(),
            seek: self.seek.clone(),
            resolve: Vec::new(),
            verify_part: None,
        }
    }
}
