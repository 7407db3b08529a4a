//! Between an option on one page's menu and an action that a route can hold.

use super::locator::Finding;
use super::target::Target;
use super::{Action, Way};
use crate::attempt::Attempt;
use crate::page::{Choice, Page};
use decision_broker_proto::v1::{ActionReport, Verb};
use std::sync::Arc;

pub(super) fn describe(choice: &Choice, page: &Page, aim: &str, slow: bool) -> Action {
    let destination = choice.destination.as_ref().map(|it| it.node as usize).map(|node| {
        let control = page.controls.iter().find(|control| control.node == node);
        control.map_or_else(|| Target::option(&page.nodes[node]), |control| Target::of(page, control, aim))
    });
    let target = choice.control.map(|at| Target::of(page, &page.controls[at], aim));
    Action {
        verb: choice.verb,
        target: target.map(Arc::new),
        destination: destination.map(Arc::new),
        argument: choice.argument.clone(),
        seek: choice.seek.clone(),
        slow,
        way: None,
    }
}

impl Action {
    /// Keeps what the worker says of how it acted, for exported code.
    pub(super) fn note(&mut self, report: &ActionReport) {
        self.way = Way::of(report);
        for (end, reported) in [(&mut self.target, &report.target), (&mut self.destination, &report.destination)] {
            if let (Some(end), Some(reported)) = (end, reported) {
                Arc::make_mut(end).locator.finding = Finding::of(reported);
            }
        }
    }
}

/// The options that are this action. They come from the menu, so a route can do nothing that a model could not.
pub(super) fn choices(action: &Action, attempt: &Attempt, page: &Page, aim: &str) -> Vec<Choice> {
    let controls = action.target.as_ref().map(|target| target.find(page, aim));
    // A twin that is disabled or covered is a twin all the same.
    if let Some(controls @ [_, _, ..]) = controls.as_deref() {
        return controls.iter().map(|_| Choice::new(action.verb, "")).collect();
    }
    let drop_zones =
        action.destination.as_ref().filter(|_| action.verb == Verb::Drag).map(|target| target.find(page, aim));
    let is_toggle = |verb| matches!(verb, Verb::Check | Verb::Uncheck);
    let fits = |it: &Choice| {
        let lands = match (&action.destination, &it.destination, &drop_zones) {
            (_, Some(to), Some(zones)) => zones.iter().any(|&at| page.controls[at].node == to.node as usize),
            (Some(option), Some(to), None) => page.nodes[to.node as usize].name == option.name,
            (expected, to, _) => expected.is_none() && to.is_none(),
        };
        (it.verb == action.verb || (is_toggle(it.verb) && is_toggle(action.verb)))
            && it.control.map(|at| vec![at]) == controls
            && (it.argument == action.argument && it.values.is_empty()
                || action.argument.as_ref().is_some_and(|value| it.values.contains(value)))
            && lands
    };
    let own = |choice: Choice| {
        // A box that is already as the route wants it is left so.
        let (_, control) = choice.description.split_once(' ').unwrap_or_default();
        let word = if action.verb == Verb::Check { "Check" } else { "Uncheck" };
        let description =
            if choice.verb == action.verb { choice.description.clone() } else { format!("{word} {control}") };
        Choice {
            verb: action.verb,
            argument: action.argument.clone(),
            seek: action.seek.clone(),
            description,
            ..choice
        }
    };
    attempt.full_menu(page).into_iter().filter(fits).map(own).collect()
}
