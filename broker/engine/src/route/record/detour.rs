//! Actions that left a mark and were not asked for. A route would repeat them for good.

use crate::protocol::{Role, Verb};
use crate::route::fact::{Fact, FactKind};
use crate::route::preconditions::AimMention;
use crate::route::taken::TakenStep;
use crate::route::target::is_meant;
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

fn writes(taken: &TakenStep) -> Vec<&Fact> {
    let facts = taken.step.expectations.facts.iter();
    facts.filter(|fact| fact.kind.is_write()).collect()
}

fn is_wrong_one(taken: &TakenStep, later: &[&TakenStep]) -> bool {
    let Some(target) = taken.step.target() else {
        return false;
    };
    let is_right_one = |other: &&TakenStep| {
        let is_rival = |name: &str| name == target.name || are_alternatives(name, &target.name);
        let has_rival = other
            .step
            .target()
            .is_some_and(|other| is_rival(&other.name));
        has_rival && other.mention == AimMention::Named && other.step.verb() == taken.step.verb()
    };
    let has_side_effect = taken.step.sends() || target.role == Role::Button;
    taken.mention == AimMention::Overlooked && has_side_effect && later.iter().any(is_right_one)
}

/// A click that follows an edit sends its form, and one in a dialog answers that.
fn is_unasked_write(
    taken: &TakenStep,
    earlier: &[&TakenStep],
    later: &[&TakenStep],
    aim: &str,
) -> bool {
    let Some(target) = taken.step.target() else {
        return false;
    };
    let since_write = earlier
        .iter()
        .rev()
        .take_while(|earlier| !earlier.step.sends());
    let sends_form = since_write
        .filter_map(|earlier| earlier.step.verb())
        .any(Verb::edits);
    let is_in_dialog = target.places.iter().any(|place| place.role == Role::Dialog);
    let is_accounted_for = sends_form || is_in_dialog || is_meant(&target.label, aim);
    let has_moved = taken.step.expectations.has(FactKind::Address);
    let is_on_the_way = later
        .iter()
        .any(|later| later.step.sends() && writes(later) != writes(taken));
    taken.step.expectations.has(FactKind::Accepted)
        && is_on_the_way
        && !has_moved
        && !is_accounted_for
}

pub fn detours(kept: &[&TakenStep], aim: &str) -> Vec<Detour> {
    let mut detours = Vec::new();
    for part in kept.chunk_by(|one, other| one.step.part == other.step.part) {
        for (at, taken) in part.iter().enumerate() {
            let (earlier, later) = (&part[..at], &part[at + 1..]);
            let action = taken.step.sentence.clone();
            if is_wrong_one(taken, later) {
                detours.push(Detour::Certain(action));
            } else if taken.stands_for.is_none() && is_unasked_write(taken, earlier, later, aim) {
                detours.push(Detour::Possible(action));
            }
        }
    }
    detours
}
