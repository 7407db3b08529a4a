//! Ties a route to its short inputs. Those are not masked on the page, so "order 12" is stored as "order <input n>".

use super::fact::Fact;
use super::target::{Target, is_meant};
use super::{Route, RouteStep};
use crate::page::{Argument, Page};
use crate::words::{contains_phrase, masks};
use decision_broker_proto::v1::ShortInput;
use lazy_regex::{Captures, regex};
use std::sync::Arc;

fn token(name: &str) -> String {
    format!("<input {name}>")
}

/// The text with each token replaced by what `spell` makes of its name.
pub fn untie(text: &str, spell: impl Fn(&str) -> Option<String>) -> String {
    regex!(r"<input ([^>]*)>")
        .replace_all(text, |found: &Captures| spell(&found[1]).unwrap_or_else(|| found[0].into()))
        .into()
}

pub fn spelled(text: &str, inputs: &[ShortInput]) -> String {
    let value_of =
        |name: &str| inputs.iter().find(|it| it.name == name && !it.value.is_empty()).map(|it| it.value.clone());
    untie(text, value_of)
}

/// The value as a whole word, outside masks and tokens.
fn tied(text: &str, input: &ShortInput) -> String {
    let is_joined =
        |a: Option<char>, b: Option<char>| a.zip(b).is_some_and(|(a, b)| a.is_alphanumeric() && b.is_alphanumeric());
    let tokens = regex!(r"<(any|id|time|email|input [^>]*)>").find_iter(text).map(|it| it.range());
    let masks: Vec<_> = masks(text).chain(tokens).collect();
    let (mut tied, mut from) = (String::new(), 0);
    for (at, value) in text.match_indices(&input.value) {
        let (before, after) = (&text[..at], &text[at + value.len()..]);
        let is_word = !is_joined(before.chars().next_back(), value.chars().next())
            && !is_joined(value.chars().next_back(), after.chars().next());
        if is_word && !masks.iter().any(|mask| mask.contains(&at)) {
            tied += &text[from..at];
            tied += &token(&input.name);
            from = at + value.len();
        }
    }
    tied + &text[from..]
}

impl Fact {
    pub(super) fn rewrite(&mut self, rewrite: &impl Fn(&str) -> String) {
        match self {
            Fact::Path(text) | Fact::Text(text) | Fact::Gone(text) | Fact::Holds(text) => *text = rewrite(text),
            Fact::Title(text) | Fact::Url(text) => *text = rewrite(text),
            _ => {}
        }
    }
}

impl Target {
    fn rewrite(&mut self, rewrite: &impl Fn(&str) -> String) {
        let own =
            [&mut self.name, &mut self.test_id, &mut self.hint, &mut self.heading, &mut self.section, &mut self.url];
        let selector = self.locator.finding.iter_mut().map(|finding| &mut finding.selector);
        let for_export = selector.chain([&mut self.locator.accessible_name]);
        for text in own.into_iter().chain(for_export).chain(&mut self.anchors).chain(&mut self.places) {
            *text = rewrite(text);
        }
    }
}

impl RouteStep {
    /// It types the input, or picks the option that has its value.
    fn types(&self, name: &str) -> bool {
        let (Some(action), mask) = (&self.action, format!("{{{name}}}")) else { return false };
        match &action.argument {
            Some(Argument::Name(typed)) => typed == name,
            Some(Argument::Text(text)) => text.contains(&mask),
            _ => action.destination.iter().chain(&action.target).any(|it| it.name == mask),
        }
    }

    pub(super) fn targets(&mut self) -> impl Iterator<Item = &mut Target> {
        let ends = self.action.iter_mut().flat_map(|action| [&mut action.target, &mut action.destination]);
        ends.flatten().map(Arc::make_mut)
    }

    pub(super) fn rewrite(&mut self, rewrite: &impl Fn(&str) -> String) {
        self.targets().for_each(|target| target.rewrite(rewrite));
        self.effect.iter_mut().chain(&mut self.flashes).chain(&mut self.varying).for_each(|fact| fact.rewrite(rewrite));
        self.named.iter_mut().for_each(|named| named.name = rewrite(&named.name));
    }
}

impl Route {
    pub(super) fn rewritten(&self, rewrite: impl Fn(&str) -> String) -> Route {
        let mut route = self.clone();
        route.steps.iter_mut().for_each(|step| step.rewrite(&rewrite));
        route
    }

    fn types(&self, name: &str) -> bool {
        self.steps.iter().any(|step| step.types(name))
    }

    /// The route as it is stored. `aim` is as the author wrote it.
    pub(super) fn tied_to(mut self, inputs: &[ShortInput], aim: &str) -> Route {
        let shown = || inputs.iter().filter(|input| !input.value.is_empty());
        for input in shown() {
            let is_typed = self.types(&input.name);
            if is_typed {
                self.steps
                    .iter_mut()
                    .flat_map(RouteStep::targets)
                    .for_each(|target| drop_chance_anchors(target, input, aim));
            }
            let mut route = self.rewritten(|text| tied(text, input));
            // What an action showed before the value was first used only happened to be that value.
            let first_use = route
                .steps
                .iter()
                .zip(&self.steps)
                .position(|(tied, plain)| tied.action != plain.action || plain.types(&input.name));
            for (tied, plain) in route
                .steps
                .iter_mut()
                .zip(&self.steps)
                .take(first_use.unwrap_or(0))
                .filter(|(_, it)| it.action.is_some())
            {
                *tied = plain.clone();
            }
            let is_used = route != self;
            let is_ambiguous = contains_phrase(aim, &input.value)
                || shown().any(|other| other.name != input.name && other.value == input.value);
            // As in "open the {n}th row": the value chose something, and left no trace in the route.
            let is_untraced = !is_used && !is_typed && aim.contains(&format!("{{{}}}", input.name));
            if (is_used && is_ambiguous) || is_untraced {
                self.pins.insert(input.name.clone(), input.value.clone());
            } else {
                self = route;
            }
        }
        self
    }

    /// Whether following the route here might act on the value that it was recorded with, and not on this run's.
    pub(super) fn is_for_other_values(&self, page: &Page, aim: &str) -> bool {
        let has_anchors = || {
            self.steps.iter().filter_map(|step| step.action.as_ref()?.target.as_ref()).any(|it| !it.anchors.is_empty())
        };
        page.short_inputs.iter().any(|input| {
            if !self.is_tied {
                return aim.contains(&format!("{{{}}}", input.name)) && (!self.types(&input.name) || has_anchors());
            }
            // Had this run's value been the one that the page shows, the worker would have said so.
            let is_shown = |value: &str| page.recap.shown().any(|shown| contains_phrase(shown.text, value));
            self.pins
                .get(&input.name)
                .is_some_and(|pin| *pin != input.value && (!input.value.is_empty() || is_shown(pin)))
        })
    }
}

/// A row that the aim names by other words may happen to show the value that is to be typed.
fn drop_chance_anchors(target: &mut Target, input: &ShortInput, aim: &str) {
    let is_tied = |text: &str| tied(text, input) != text;
    if target.has_twins && target.anchors.first().is_some_and(|first| is_meant(first, aim) && !is_tied(first)) {
        target.anchors.retain(|anchor| !is_tied(anchor));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(value: &str) -> ShortInput {
        ShortInput { name: "n".into(), value: value.into() }
    }

    #[test]
    fn a_value_is_tied_only_as_a_word_of_its_own() {
        assert_eq!(tied("Order #12, not 120 or {a 12}", &input("12")), "Order #<input n>, not 120 or {a 12}");
        assert_eq!(tied("id <id>", &input("id")), "<input n> <id>");
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn spelling_undoes_tying(text in "[12é $.{}]{0,12}", value in "[12é$]{1,3}") {
            proptest::prop_assert_eq!(spelled(&tied(&text, &input(&value)), &[input(&value)]), text);
        }
    }
}
