//! Between an option on one page's menu and an action that a route can hold.

use super::target::Target;
use crate::page::{Choice, Needed, Page};
use crate::progress::Progress;
use crate::protocol::{ActionReport, Argument, Finding, Manner, Verb};
use std::sync::Arc;

const MAX_SELECTOR_BYTES: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct RouteAction {
    pub verb: Verb,
    /// Shared, since a replay records a copy of each step.
    pub target: Option<Arc<Target>>,
    pub destination: Option<Arc<Target>>,
    pub argument: Option<Argument>,
    pub seek: Vec<String>,
    /// The decider had to wait before or after it.
    pub slow: bool,
    pub manner: Option<Manner>,
}

/// How an action stands on a page.
pub(super) enum ActionMatch {
    Once(Box<Choice>),
    Nowhere,
    Often(usize),
}

impl RouteAction {
    pub fn of(choice: &Choice, page: &Page, aim: &str, slow: bool) -> RouteAction {
        let target = |control| Target::of(page, control, aim);
        let option = || choice.destination_node(page).map(Target::option);
        RouteAction {
            verb: choice.verb,
            target: choice.control(page).map(target).map(Arc::new),
            destination: choice
                .drop_zone(page)
                .map(target)
                .or_else(option)
                .map(Arc::new),
            argument: choice.argument.clone(),
            seek: choice.seek.clone(),
            slow,
            manner: None,
        }
    }

    pub fn ends(&self) -> impl Iterator<Item = &Target> {
        self.target
            .iter()
            .chain(&self.destination)
            .map(AsRef::as_ref)
    }

    /// Keeps what the worker says of how it acted, for exported code.
    pub fn note(&mut self, report: &ActionReport) {
        self.manner = report.manner.clone();
        let is_short = |finding: &Finding| {
            finding.selector.len() + finding.title_input.len() <= MAX_SELECTOR_BYTES
        };
        for (end, finding) in [
            (&mut self.target, &report.target),
            (&mut self.destination, &report.destination),
        ] {
            if let (Some(end), Some(finding)) = (end, finding) {
                Arc::make_mut(end).locator.finding = Some(finding.clone()).filter(is_short);
            }
        }
    }

    /// The option that is this action. It comes from the menu, so a route can do nothing that a
    /// model could not.
    pub fn find(&self, progress: &Progress, page: &Page, aim: &str) -> ActionMatch {
        let mut controls = self.target.as_ref().map(|target| target.find(page, aim));
        // A list that can be hovered or scrolled goes by its first entry's name, but is no twin of it.
        if let Some(controls) = controls.as_mut().filter(|_| self.verb == Verb::Click) {
            let nodes: Vec<usize> = controls.iter().map(|&at| page.controls[at].node).collect();
            let is_list = |node: usize| {
                let is_inside = |other: &usize| *other > node && page.subtree(node).contains(other);
                !page.nodes[node].clickable && nodes.iter().any(is_inside)
            };
            controls.retain(|&at| !is_list(page.controls[at].node));
        }
        let control = match controls.as_deref() {
            None => None,
            Some([]) => return ActionMatch::Nowhere,
            Some(&[control]) => Some(control),
            // A twin that is disabled or covered is a twin all the same.
            Some(twins) => return ActionMatch::Often(twins.len()),
        };
        let zones = match &self.destination {
            Some(zone) if self.verb == Verb::Drag => zone.find(page, aim),
            _ => Vec::new(),
        };
        let lands = |choice: &Choice| match (&self.destination, &choice.destination) {
            (Some(_), Some(spot)) if self.verb == Verb::Drag => {
                zones.iter().any(|&at| page.controls[at].node == spot.node)
            }
            (Some(option), Some(spot)) => page.nodes[spot.node].name == option.name,
            (expected, offered) => expected.is_none() && offered.is_none(),
        };
        let verb = Some(self.verb);
        let mut fitting = progress.menu_of(page, Needed { verb, control });
        fitting.retain(|choice| {
            choice.control == control && self.does_same_as(choice) && lands(choice)
        });
        match (fitting.pop(), fitting.len()) {
            (None, _) => ActionMatch::Nowhere,
            (Some(choice), 0) => ActionMatch::Once(Box::new(self.as_choice(choice, page))),
            (Some(_), others) => ActionMatch::Often(others + 1),
        }
    }

    fn does_same_as(&self, choice: &Choice) -> bool {
        let has_verb = choice.verb == self.verb || (choice.verb.toggles() && self.verb.toggles());
        let has_argument = match &self.argument {
            _ if choice.values.is_empty() => choice.argument == self.argument,
            Some(value) => choice.values.contains(value),
            None => false,
        };
        has_verb && has_argument
    }

    fn as_choice(&self, offered: Choice, page: &Page) -> Choice {
        let choice = match offered.control {
            // A box that is already as the route wants it is left so.
            Some(control) if offered.verb != self.verb => Choice::toggle(page, control, self.verb),
            _ => offered,
        };
        Choice {
            argument: self.argument.clone(),
            seek: self.seek.clone(),
            ..choice
        }
    }
}
