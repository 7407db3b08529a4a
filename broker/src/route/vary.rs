//! What may differ when a route runs with other values, because it goes with the thing that an input chose.

use super::fact::Fact;
use super::target::{Target, names_input};
use super::{Action, Route};
use crate::page::Argument;
use lazy_regex::{regex, regex_captures, regex_is_match};
use std::sync::Arc;

/// A text with an input and more words than this is a record, not a message.
const MAX_MESSAGE_WORDS: usize = 4;

fn follows_input(text: &str) -> bool {
    names_input(text) || text.contains("<input ")
}

/// It picks a thing by an input, or searches for one.
fn chooses_by_input(action: &Action) -> bool {
    let picks = |target: &Arc<Target>| {
        [&target.name, &target.section, &target.heading]
            .into_iter()
            .chain(&target.anchors)
            .any(|text| follows_input(text))
    };
    let searches = |target: &Arc<Target>| {
        matches!(target.role.as_str(), "searchbox" | "combobox")
            || regex_is_match!(r"(?i)search|filter|find", &target.label)
    };
    let types_input = matches!(action.argument, Some(Argument::Name(_)));
    action.target.iter().chain(&action.destination).any(picks) || (types_input && action.target.iter().any(searches))
}

/// "Saved {name}" holds for any value. "{name}, 3.2.0, updated by Ada" holds for one.
fn is_record(text: &str) -> bool {
    let rest = regex!(r#"\{[^\s{}"][^{}"]*\}|<[^>]*>"#).replace_all(text, " ");
    rest.contains(|c: char| c.is_ascii_digit()) || crate::words::words(&rest).count() > MAX_MESSAGE_WORDS
}

/// An option is known by how it begins. In any other name, only figures are given up: "{name} settings" is not "{name} billing".
fn loose_name(target: &Target) -> Option<String> {
    let (_, input, rest) = regex_captures!(r"^(\{[^{}]+\})(.+)$", &target.name)?;
    let is_data = target.role == "option" || (is_record(rest) && !rest.contains(char::is_alphabetic));
    (is_data && names_input(input) && !names_input(rest)).then(|| format!("{input}<any>"))
}

impl Route {
    /// Keeps as varying only what an input accounts for, and only if there is a `verify` to stand in for it.
    pub(super) fn with_varying(mut self, has_verify: bool) -> Route {
        let (mut has_chosen, mut varies) = (false, false);
        for step in &mut self.steps {
            has_chosen |= step.action.as_ref().is_some_and(chooses_by_input);
            let may_vary = |text: &str| if follows_input(text) { is_record(text) } else { has_chosen };
            step.varying
                .retain(|fact| has_verify && matches!(fact, Fact::Text(text) | Fact::Gone(text) if may_vary(text)));
            for target in step.targets().filter(|_| has_verify) {
                target.loose_name = loose_name(target).unwrap_or_default();
                varies |= !target.loose_name.is_empty();
            }
            varies |= !step.varying.is_empty();
        }
        Route { values_tag: self.values_tag.filter(|_| varies), ..self }
    }

    /// The route without what held only for the values that it was recorded with.
    pub(super) fn for_other_values(&self) -> Route {
        let mut route = self.clone();
        for step in &mut route.steps {
            let varying = std::mem::take(&mut step.varying);
            step.effect.retain(|fact| !varying.contains(fact));
            for target in step.targets().filter(|target| !target.loose_name.is_empty()) {
                target.name = std::mem::take(&mut target.loose_name);
                target.locator.accessible_name.clear();
            }
        }
        route
    }
}
