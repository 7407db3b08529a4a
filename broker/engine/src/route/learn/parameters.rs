//! Makes parameters of the short inputs. Those are not masked on the page, so `order 12` is stored as
//! `order <input n>`.

use crate::page::Page;
use crate::protocol::{Argument, ShortInput};
use crate::route::action::RouteAction;
use crate::route::fact::{Fact, FactKind, Facts, Weight};
use crate::route::model::Route;
use crate::route::step::RouteStep;
use crate::route::target::{Target, is_meant};
use crate::text::masks::{mask, masks};
use crate::text::pattern::{input_token, stand_ins, untie};
use crate::text::token::single;
use crate::text::words::contains_phrase;

/// With fewer like it, a fact that holds an input's value is taken to follow that.
const LEAST_SIBLINGS: usize = 3;

pub fn spelled(text: &str, inputs: &[ShortInput]) -> String {
    untie(text, |name| {
        let input = inputs
            .iter()
            .find(|input| input.name == name && !input.value.is_empty())?;
        Some(input.value.clone())
    })
}

/// The value as a whole word, outside masks and stand-ins.
fn tied(text: &str, input: &ShortInput) -> String {
    let is_letter = |letter: Option<char>| letter.is_some_and(char::is_alphanumeric);
    let are_joined = |left: &str, right: &str| {
        is_letter(left.chars().next_back()) && is_letter(right.chars().next())
    };
    let closed: Vec<_> = masks(text).chain(stand_ins(text)).collect();
    let mut tied = String::new();
    let mut from = 0;
    for (at, value) in text.match_indices(&input.value) {
        let end = at + value.len();
        let is_word = !are_joined(&text[..at], value) && !are_joined(value, &text[end..]);
        if is_word && !closed.iter().any(|span| span.contains(&at)) {
            tied += &text[from..at];
            tied += &input_token(&input.name);
            from = end;
        }
    }
    tied + &text[from..]
}

/// The fact is only one entry of a list that came or went whole, as a day of a calendar is.
fn is_one_of_a_list(fact: &Fact, all: &Facts, value: &str) -> bool {
    let text = fact.text();
    let class = |text: &str| single(text).map(|token| token.class);
    let is_sibling = |other: &&Fact| {
        let other_text = other.text();
        let ends = text.split_once(value).filter(|_| other.is_kin_of(fact));
        let other_value =
            ends.and_then(|(start, end)| other_text.strip_prefix(start)?.strip_suffix(end));
        other_value.is_some_and(|other| other != value && class(other) == class(value))
    };
    matches!(fact.kind, FactKind::Came | FactKind::Went)
        && all.facts.iter().filter(is_sibling).count() >= LEAST_SIBLINGS
}

fn tied_step(plain: &RouteStep, input: &ShortInput) -> RouteStep {
    let mut step = plain.clone();
    step.rewrite(&|text| tied(text, input));
    let all = &plain.expectations;
    for (fact, plain) in step.expectations.facts.iter_mut().zip(&all.facts) {
        if fact != plain && is_one_of_a_list(plain, all, &input.value) {
            *fact = plain.clone();
        }
    }
    step
}

/// A step holds all of a page, so a value that is only compared may be there by chance.
fn shows_use((tied, plain): (&RouteStep, &RouteStep)) -> bool {
    let mut facts = tied
        .expectations
        .facts
        .iter()
        .zip(&plain.expectations.facts);
    tied.action != plain.action
        || facts.any(|(tied, plain)| {
            tied.usage.weight > Weight::Compared && tied.name() != plain.name()
        })
}

/// It types the input, or picks the option that has its value.
fn types(action: &RouteAction, name: &str) -> bool {
    let mask = mask(name);
    match &action.argument {
        Some(Argument::Name(typed)) => typed == name,
        Some(Argument::Text(text)) => text.contains(&mask),
        _ => action.ends().any(|target| target.name == mask),
    }
}

impl Route {
    pub(in crate::route) fn types(&self, name: &str) -> bool {
        self.actions().any(|action| types(action, name))
    }

    /// The route as it is stored. `aim` is as the author wrote it.
    pub(in crate::route) fn tied_to(mut self, inputs: &[ShortInput], aim: &str) -> Route {
        let shown = || inputs.iter().filter(|input| !input.value.is_empty());
        for input in shown() {
            let is_typed = self.types(&input.name);
            if is_typed {
                for target in self.steps.iter_mut().flat_map(RouteStep::ends_mut) {
                    drop_chance_anchors(target, input, aim);
                }
            }
            let steps = self.tied_steps(input);
            let is_used = steps.iter().zip(&self.steps).any(shows_use);
            let has_namesake =
                shown().any(|other| other.name != input.name && other.value == input.value);
            let is_ambiguous = has_namesake || contains_phrase(aim, &input.value);
            // As in "open the {n}th row": the value chose something, and left no trace in the
            // route.
            let is_untraced = !is_used && !is_typed && aim.contains(&mask(&input.name));
            if (is_used && is_ambiguous) || is_untraced {
                self.pins.insert(input.name.clone(), input.value.clone());
            } else if !is_ambiguous {
                self.steps = steps;
            }
        }
        self
    }

    fn tied_steps(&self, input: &ShortInput) -> Vec<RouteStep> {
        let mut steps: Vec<_> = self
            .steps
            .iter()
            .map(|step| tied_step(step, input))
            .collect();
        let uses_it = |(tied, plain): (&RouteStep, &RouteStep)| {
            tied.action != plain.action || plain.action.iter().any(|it| types(it, &input.name))
        };
        let first_use = steps.iter().zip(&self.steps).position(uses_it);
        // What an action showed before the value was first used only happened to be that value.
        let before = steps
            .iter_mut()
            .zip(&self.steps)
            .take(first_use.unwrap_or(0));
        for (tied, plain) in before.filter(|(_, plain)| plain.action.is_some()) {
            *tied = plain.clone();
        }
        steps
    }

    /// Whether following the route here might act on the recorded value, and not on this run's.
    pub(in crate::route) fn is_for_other_values(&self, page: &Page) -> bool {
        (page.short_inputs.iter()).any(|input| self.is_pinned_elsewhere(input, page))
    }

    fn is_pinned_elsewhere(&self, input: &ShortInput, page: &Page) -> bool {
        let Some(pin) = self.pins.get(&input.name) else {
            return false;
        };
        if pin.is_empty() || !input.value.is_empty() {
            return pin.is_empty() || *pin != input.value;
        }
        // Had this run's value been the one that the page shows, the worker would have said so.
        page.summary
            .shown()
            .any(|shown| contains_phrase(shown.name, pin))
    }
}

/// A row that the aim names by other words may happen to show the value that is to be typed.
fn drop_chance_anchors(target: &mut Target, input: &ShortInput, aim: &str) {
    let is_tied = |text: &str| tied(text, input) != text;
    let is_named_otherwise = |first: &String| is_meant(first, aim) && !is_tied(first);
    if target.has_twins && target.anchors.first().is_some_and(is_named_otherwise) {
        target.anchors.retain(|anchor| !is_tied(anchor));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(value: &str) -> ShortInput {
        ShortInput {
            name: "n".into(),
            value: value.into(),
        }
    }

    #[test]
    fn a_value_is_tied_only_as_a_word_of_its_own() {
        assert_eq!(
            tied("Order #12, not 120 or {a 12}", &input("12")),
            "Order #<input n>, not 120 or {a 12}"
        );
        assert_eq!(tied("id <id>", &input("id")), "<input n> <id>");
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn spelling_undoes_tying(text in "[12é $.{}]{0,12}", value in "[12é$]{1,3}") {
            let tied = tied(&text, &input(&value));
            proptest::prop_assert_eq!(spelled(&tied, &[input(&value)]), text);
        }
    }
}
