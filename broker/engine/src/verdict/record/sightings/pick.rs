//! Which sighting is a step's own. Lines play no part, since they move. In doubt there is none: a
//! sighting of another control would be false evidence.

use crate::protocol::{Element, ScriptedStep, Sighting};
use crate::text::token::references;
use crate::text::words::words;
use std::collections::HashSet;

type Rule = for<'a> fn(&'a [Sighting], &ScriptedStep) -> Option<&'a Sighting>;

/// The surest first.
const RULES: [Rule; 5] = [
    unchanged,
    after_another_use_was_added,
    on_an_edited_line,
    beyond_the_uses_seen,
    under_another_locator,
];

/// `by_branch` has the test's sightings on the run's branch, and then those on its base.
pub fn last_sighting<'a>(
    by_branch: &'a [Vec<Sighting>],
    step: &ScriptedStep,
) -> Option<&'a Sighting> {
    let on_any_branch = |rule: &Rule| by_branch.iter().find_map(|seen| rule(seen, step));
    RULES.iter().find_map(on_any_branch)
}

fn has_locator(seen: &Sighting, step: &ScriptedStep) -> bool {
    seen.step.action == step.action && seen.step.locator == step.locator
}

fn has_statement(seen: &Sighting, step: &ScriptedStep) -> bool {
    seen.step.action == step.action && seen.step.statement == step.statement
}

fn has_both(seen: &Sighting, step: &ScriptedStep) -> bool {
    has_locator(seen, step) && has_statement(seen, step)
}

fn unchanged<'a>(seen: &'a [Sighting], step: &ScriptedStep) -> Option<&'a Sighting> {
    seen.iter()
        .find(|seen| has_both(seen, step) && seen.step.locator_use == step.locator_use)
}

/// Another line has begun or ceased to use the locator, which shifts the count.
fn after_another_use_was_added<'a>(
    seen: &'a [Sighting],
    step: &ScriptedStep,
) -> Option<&'a Sighting> {
    seen.iter()
        .find(|seen| has_both(seen, step) && seen.step.statement_use == step.statement_use)
}

fn on_an_edited_line<'a>(seen: &'a [Sighting], step: &ScriptedStep) -> Option<&'a Sighting> {
    // A line that was seen is not edited, and that use of the locator was another line's.
    if seen.iter().any(|seen| has_both(seen, step)) {
        return None;
    }
    seen.iter()
        .find(|seen| has_locator(seen, step) && seen.step.locator_use == step.locator_use)
}

/// A retry or a longer loop. The next use is known only if every use touched one control, and that
/// is no item of a list.
fn beyond_the_uses_seen<'a>(seen: &'a [Sighting], step: &ScriptedStep) -> Option<&'a Sighting> {
    let mut uses = seen.iter().filter(|seen| has_both(seen, step));
    let last = uses.next_back()?;
    let is_constant = uses.all(|earlier| is_one_control(&earlier.control, &last.control));
    (is_constant && last.control.row.is_empty()).then_some(last)
}

fn is_one_control(one: &Element, other: &Element) -> bool {
    fn marks(element: &Element) -> ([&String; 6], &[String]) {
        let Element {
            tag,
            role,
            name,
            test_id,
            id,
            heading,
            row,
            ..
        } = element;
        ([tag, role, name, test_id, id, heading], row.as_slice())
    }
    marks(one) == marks(other)
}

/// The locator holds a value that differs from run to run, or a constant or scope in it was edited.
/// Where a line serves several controls, the locator must still say what set this one apart.
fn under_another_locator<'a>(seen: &'a [Sighting], step: &ScriptedStep) -> Option<&'a Sighting> {
    if step.statement.is_empty() || seen.iter().any(|seen| has_both(seen, step)) {
        return None;
    }
    let uses = || seen.iter().filter(|seen| has_statement(seen, step));
    let candidate = uses().find(|seen| seen.step.statement_use == step.statement_use)?;
    let sighted = lasting_words(&candidate.step.locator);
    let asked = lasting_words(&step.locator);
    let is_told_from = |other: &Sighting| {
        let others = lasting_words(&other.step.locator);
        let mut apart = sighted.symmetric_difference(&others);
        apart.all(|word| asked.contains(word) == sighted.contains(word))
    };
    uses().all(is_told_from).then_some(candidate)
}

/// Without ids, timestamps and the like, which the next run has others of.
fn lasting_words(locator: &str) -> HashSet<String> {
    let is_varying = |word: &String| references(word).next().is_some();
    words(locator).filter(|word| !is_varying(word)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts the uses of each statement and locator, as a worker does.
    fn steps(calls: &[(&str, &str)]) -> Vec<ScriptedStep> {
        let step = |(at, &(statement, locator)): (usize, &(&str, &str))| ScriptedStep {
            action: "click".into(),
            locator: locator.into(),
            locator_use: calls[..at].iter().filter(|call| call.1 == locator).count() as u32,
            statement: statement.into(),
            statement_use: calls[..at]
                .iter()
                .filter(|call| call.0 == statement)
                .count() as u32,
            line: at as u32,
            ..ScriptedStep::default()
        };
        calls.iter().enumerate().map(step).collect()
    }

    /// Each step touches a control of its own, named by its place.
    fn green(calls: &[(&str, &str)]) -> Vec<Sighting> {
        let sighting = |step: ScriptedStep| Sighting {
            control: Element {
                name: step.line.to_string(),
                ..Element::default()
            },
            step,
            ..Sighting::default()
        };
        steps(calls).into_iter().map(sighting).collect()
    }

    /// The place of the sighting that the last of `calls` gets.
    fn picked(seen: Vec<Sighting>, calls: &[(&str, &str)]) -> Option<u32> {
        let step = steps(calls).pop()?;
        last_sighting(&[seen], &step).map(|sighting| sighting.step.line)
    }

    #[test]
    fn each_use_of_a_loop_or_a_method_has_its_own() {
        let calls = [
            ("a", "first()"),
            ("a", "first()"),
            ("b", "Save"),
            ("b", "Send"),
        ];
        for at in 0..calls.len() {
            assert_eq!(picked(green(&calls), &calls[..=at]), Some(at as u32));
        }
    }

    #[test]
    fn edits_around_a_step_do_not_lose_it() {
        let seen = || green(&[("a", "Next"), ("b", "Next"), ("m", "Save"), ("m", "Send")]);
        assert_eq!(picked(seen(), &[("new", "Next"), ("a", "Next")]), Some(0));
        assert_eq!(
            picked(seen(), &[("a", "Next"), ("edited", "Next")]),
            Some(1)
        );
        assert_eq!(picked(seen(), &[("m", "Send")]), Some(3));
    }

    #[test]
    fn a_locator_may_vary_or_be_edited_where_the_statement_is_the_same() {
        assert_eq!(picked(green(&[("a", "Save")]), &[("a", "Store")]), Some(0));
        let seen = || green(&[("m", "form Ada 17001"), ("m", "form Bob 17002")]);
        let varied = [("m", "form Ada 18411"), ("m", "form Bob 18412")];
        assert_eq!(picked(seen(), &varied), Some(1));
        let scoped = [("m", "dialog Ada 17001"), ("m", "dialog Bob 17002")];
        assert_eq!(picked(seen(), &scoped), Some(1));
    }

    #[test]
    fn a_new_use_of_a_method_gets_no_other_controls_sighting() {
        let seen = || green(&[("m", "button Save"), ("m", "button Save draft")]);
        assert_eq!(
            picked(seen(), &[("m", "button Save"), ("m", "button Publish")]),
            None
        );
        assert_eq!(picked(seen(), &[("m", "button Keep draft")]), None);
        assert_eq!(
            picked(
                green(&[("m", "nth(0)"), ("m", "nth(1)")]),
                &[("m", "nth(4)")]
            ),
            None
        );
        assert_eq!(picked(seen(), &[("new", "button Publish")]), None);
    }

    #[test]
    fn a_use_beyond_those_seen_has_one_only_if_the_control_was_always_the_same() {
        let calls = [("a", "More"); 3];
        assert_eq!(picked(green(&calls[..1]), &calls), Some(0));
        assert_eq!(picked(green(&calls[..2]), &calls), None);
        let mut in_a_row = green(&calls[..1]);
        in_a_row[0].control.row = vec!["Ada".into()];
        assert_eq!(picked(in_a_row, &calls), None);
    }

    #[test]
    fn the_base_stands_behind_the_branch() {
        let by_branch = [
            green(&[("a", "Save")]),
            green(&[("b", "Send"), ("a", "Save")]),
        ];
        let line = |call| last_sighting(&by_branch, &steps(&[call])[0]).map(|seen| seen.step.line);
        assert_eq!(line(("a", "Save")), Some(0));
        assert_eq!(line(("b", "Send")), Some(0));
    }
}
