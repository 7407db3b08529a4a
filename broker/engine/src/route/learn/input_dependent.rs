//! What may differ when a route runs with other values, because it goes with what an input chose.

use crate::protocol::{Argument, Role};
use crate::route::action::RouteAction;
use crate::route::fact::FactUsage;
use crate::route::model::Route;
use crate::route::target::Target;
use crate::text::masks::{braced, names_input};
use crate::text::notices::is_record;
use crate::text::pattern::{ANY, is_tied};

fn follows_input(text: &str) -> bool {
    names_input(text) || is_tied(text)
}

/// It picks a thing by an input, or searches for one.
fn chooses_by_input(action: &RouteAction) -> bool {
    let picks = |target: &Target| {
        let texts = [&target.name, &target.section, &target.heading];
        texts
            .into_iter()
            .chain(&target.anchors)
            .any(|text| follows_input(text))
    };
    let types_input = matches!(action.argument, Some(Argument::Name(_)));
    let searches = || types_input && action.target.as_deref().is_some_and(Target::searches);
    action.ends().any(picks) || searches()
}

/// An option is known by how it begins. In any other name, only figures are given up:
/// "{name} settings" is not "{name} billing".
fn loose_name(target: &Target) -> Option<String> {
    let (span, _) = braced(&target.name)
        .next()
        .filter(|(span, _)| span.start == 0)?;
    let (input, rest) = target.name.split_at(span.end);
    let is_figures = is_record(rest) && !rest.contains(char::is_alphabetic);
    let is_data = !rest.is_empty() && (target.role == Role::Option || is_figures);
    (is_data && names_input(input) && !names_input(rest)).then(|| format!("{input}{ANY}"))
}

impl Route {
    /// Keeps as dependent only what an input accounts for, and only with a `verify` to stand in for
    /// it.
    pub(in crate::route) fn with_input_dependence(mut self, has_verify: bool, aim: &str) -> Route {
        let mut has_chosen = false;
        let mut varies = false;
        for step in &mut self.steps {
            has_chosen |= step.action.as_ref().is_some_and(chooses_by_input);
            let facts = step.expectations.facts.iter_mut();
            for fact in facts.filter(|fact| fact.usage.is_input_dependent) {
                let text = fact.gist(aim);
                let may_vary = if follows_input(&text) {
                    is_record(&text)
                } else {
                    has_chosen
                };
                fact.usage.is_input_dependent = has_verify && may_vary;
                varies |= fact.usage.is_input_dependent;
            }
            for target in step.ends_mut().filter(|_| has_verify) {
                target.loose_name = loose_name(target).unwrap_or_default();
                varies |= !target.loose_name.is_empty();
            }
        }
        if !varies {
            self.values_tag = None;
        }
        self
    }

    /// The route without what held only for the values that it was recorded with.
    pub(in crate::route) fn for_other_values(&self) -> Route {
        let mut route = self.clone();
        for step in &mut route.steps {
            let facts = step.expectations.facts.iter_mut();
            for fact in facts.filter(|fact| fact.usage.is_input_dependent) {
                fact.usage = FactUsage::default();
            }
            for target in step
                .ends_mut()
                .filter(|target| !target.loose_name.is_empty())
            {
                target.name = std::mem::take(&mut target.loose_name);
                target.locator.accessible_name.clear();
            }
        }
        route
    }
}
