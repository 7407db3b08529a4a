//! Actions that left a mark and were not asked for. A route would repeat them for good.

use super::account::Standing;
use super::draft::Draft;
use super::fact::Fact;
use super::target::is_meant;
use crate::protocol::{Role, Verb};
use crate::text::names::are_alternatives;
use std::fmt;

/// Each holds the action, as it was described to people.
#[derive(Clone, Debug, PartialEq)]
pub enum Detour {
    /// It went to the wrong one of several, and the right one followed.
    Certain(String),
    /// It wrote, and nothing in the aim accounts for that.
    Possible(String),
}

impl fmt::Display for Detour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Detour::Certain(action) => write!(
                out,
                "`{action}` had an effect that the aim did not ask for, so no route is stored"
            ),
            Detour::Possible(action) => write!(
                out,
                "`{action}` wrote to the app, though the aim does not speak of it, and the route \
                 will repeat it; forget the route if that is wrong"
            ),
        }
    }
}

fn writes(draft: &Draft) -> bool {
    draft.account.has_writes()
        || draft
            .seen
            .iter()
            .flatten()
            .any(|seen| seen.fact == Fact::Submitted)
}

fn is_wrong_one(draft: &Draft, later: &[&Draft]) -> bool {
    let Some(target) = draft.step.target() else {
        return false;
    };
    let is_right_one = |other: &&Draft| {
        let is_rival = |name: &str| name == target.name || are_alternatives(name, &target.name);
        let has_rival = other
            .step
            .target()
            .is_some_and(|other| is_rival(&other.name));
        has_rival && other.standing == Standing::Named && other.step.verb() == draft.step.verb()
    };
    let has_side_effect = writes(draft) || target.role == Role::Button;
    draft.standing == Standing::Overlooked && has_side_effect && later.iter().any(is_right_one)
}

/// A click that follows an edit sends its form, and one in a dialog answers that.
fn is_unasked_write(draft: &Draft, earlier: &[&Draft], later: &[&Draft], aim: &str) -> bool {
    let Some(target) = draft.step.target() else {
        return false;
    };
    let since_write = earlier.iter().rev().take_while(|earlier| !writes(earlier));
    let sends_form = since_write
        .filter_map(|earlier| earlier.step.verb())
        .any(Verb::edits);
    let is_in_dialog = target.places.iter().any(|place| place.role == Role::Dialog);
    let is_accounted_for = sends_form || is_in_dialog || is_meant(&target.label, aim);
    let has_moved = draft.account.leads_elsewhere();
    let is_on_the_way = later
        .iter()
        .any(|later| writes(later) && later.account.writes != draft.account.writes);
    draft.account.has_writes() && is_on_the_way && !has_moved && !is_accounted_for
}

pub fn detours(kept: &[&Draft], aim: &str) -> Vec<Detour> {
    let mut detours = Vec::new();
    for part in kept.chunk_by(|one, other| one.step.part == other.step.part) {
        for (at, draft) in part.iter().enumerate() {
            let (earlier, later) = (&part[..at], &part[at + 1..]);
            let action = draft.step.sentence.clone();
            if is_wrong_one(draft, later) {
                detours.push(Detour::Certain(action));
            } else if draft.stands_for.is_none() && is_unasked_write(draft, earlier, later, aim) {
                detours.push(Detour::Possible(action));
            }
        }
    }
    detours
}
