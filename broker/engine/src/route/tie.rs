//! Ties a route to its short inputs. Those are not masked on the page, so `order 12` is stored as
//! `order <input n>`.

use super::action::Action;
use super::step::RouteStep;
use super::target::{Target, is_meant};
use super::whole::Route;
use crate::page::Page;
use crate::protocol::{Argument, ShortInput};
use crate::text::masks::{mask, masks};
use crate::text::pattern::{input_token, stand_ins, untie};
use crate::text::words::contains_phrase;
use std::sync::Arc;

/// The worker masks any longer value.
const MAX_SHORT_LENGTH: usize = 3;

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

/// A value is tied only as a word of its own, so long plain words hold none.
fn may_hold_short_value(text: &str) -> bool {
    let is_long = |word: &str| word.chars().count() > MAX_SHORT_LENGTH;
    let is_plain = |word: &str| word.chars().all(char::is_alphanumeric);
    text.split_whitespace()
        .any(|word| !is_long(word) || !is_plain(word))
}

/// It types the input, or picks the option that has its value.
fn types(action: &Action, name: &str) -> bool {
    let mask = mask(name);
    match &action.argument {
        Some(Argument::Name(typed)) => typed == name,
        Some(Argument::Text(text)) => text.contains(&mask),
        _ => action.ends().any(|target| target.name == mask),
    }
}

impl Route {
    fn types(&self, name: &str) -> bool {
        self.actions().any(|action| types(action, name))
    }

    /// The route as it is stored. `aim` is as the author wrote it.
    pub(super) fn tied_to(mut self, inputs: &[ShortInput], aim: &str) -> Route {
        let shown = || inputs.iter().filter(|input| !input.value.is_empty());
        for input in shown() {
            let is_typed = self.types(&input.name);
            if is_typed {
                for target in self.steps.iter_mut().flat_map(RouteStep::ends_mut) {
                    drop_chance_anchors(target, input, aim);
                }
            }
            let route = self.tied_to_one(input);
            let is_used = route != self;
            let has_namesake =
                shown().any(|other| other.name != input.name && other.value == input.value);
            let is_ambiguous = has_namesake || contains_phrase(aim, &input.value);
            // As in "open the {n}th row": the value chose something, and left no trace in the
            // route.
            let is_untraced = !is_used && !is_typed && aim.contains(&mask(&input.name));
            if (is_used && is_ambiguous) || is_untraced {
                self.pins.insert(input.name.clone(), input.value.clone());
            } else {
                self = route;
                if !is_ambiguous {
                    self.tie_accounts(input);
                }
            }
        }
        self
    }

    fn tied_to_one(&self, input: &ShortInput) -> Route {
        let mut route = self.rewritten(|text| tied(text, input));
        let uses_it = |(tied, plain): (&RouteStep, &RouteStep)| {
            let is_typed = plain
                .action
                .as_ref()
                .is_some_and(|action| types(action, &input.name));
            is_typed || tied.action != plain.action
        };
        let first_use = route.steps.iter().zip(&self.steps).position(uses_it);
        // What an action showed before the value was first used only happened to be that value.
        let before = route
            .steps
            .iter_mut()
            .zip(&self.steps)
            .take(first_use.unwrap_or(0));
        for (tied, plain) in before.filter(|(_, plain)| plain.action.is_some()) {
            *tied = plain.clone();
        }
        route
    }

    /// An account holds all of a page, so a value in it may be there by chance, and proves no use.
    fn tie_accounts(&mut self, input: &ShortInput) {
        let token = input_token(&input.name);
        let uses_it = |action: &Action| {
            types(action, &input.name) || action.ends().any(|target| target.mentions(&token))
        };
        let first_use = self
            .steps
            .iter()
            .position(|step| step.action.as_ref().is_some_and(uses_it));
        for (at, step) in self.steps.iter_mut().enumerate() {
            let may_follow = at >= first_use.unwrap_or(0) || step.action.is_none();
            if let Some(account) = step.account.as_mut().filter(|_| may_follow) {
                Arc::make_mut(account).tie(&input.value, &|text| tied(text, input));
            }
        }
    }

    /// With this run's values in it.
    pub(super) fn spelled(&self, inputs: &[ShortInput]) -> Route {
        let spell = |text: &str| spelled(text, inputs);
        let mut route = self.rewritten(spell);
        for step in &mut route.steps {
            step.rewrite_account(&spell);
        }
        route
    }

    /// Whether following the route here might act on the recorded value, and not on this run's.
    pub(super) fn is_for_other_values(&self, page: &Page, aim: &str) -> bool {
        page.short_inputs.iter().any(|input| {
            if self.is_tied {
                return self.is_pinned_elsewhere(input, page);
            }
            let targets = self.steps.iter().filter_map(RouteStep::target);
            let mut anchors = targets.flat_map(|target| &target.anchors);
            let may_choose =
                !self.types(&input.name) || anchors.any(|anchor| may_hold_short_value(anchor));
            may_choose && aim.contains(&mask(&input.name))
        })
    }

    fn is_pinned_elsewhere(&self, input: &ShortInput, page: &Page) -> bool {
        let Some(pin) = self.pins.get(&input.name) else {
            return false;
        };
        if !input.value.is_empty() {
            return *pin != input.value;
        }
        // Had this run's value been the one that the page shows, the worker would have said so.
        page.recap
            .shown()
            .any(|shown| contains_phrase(shown.text, pin))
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

    #[test]
    fn only_a_short_word_or_a_sign_may_be_a_short_value() {
        for text in ["Order 12", "Size XL", "Order #1200", "Order <id>"] {
            assert!(may_hold_short_value(text), "{text}");
        }
        assert!(!may_hold_short_value("Green Beans 1200"));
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
