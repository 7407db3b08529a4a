//! Keeps an attempt from going over the same ground: what is not offered again, and what is a
//! stall.

use super::history::{ActionEffect, Step};
use super::limits::Limits;
use crate::aim::cues::asks_again;
use crate::page::{Choice, Page};
use crate::protocol::{ActionStatus, Role, Toggle, Verb};
use crate::text::names::steps_through;

pub(super) fn can_submit(page: &Page, choice: &Choice) -> bool {
    let Some(control) = choice.control(page) else {
        return false;
    };
    let node = &page.nodes[control.node];
    match choice.verb {
        Verb::Click => {
            let navigates = matches!(node.role, Role::Link | Role::Tab | Role::Slider);
            let opens = node.expanded != Toggle::Absent || node.popup.is_some();
            let toggles = node.checked != Toggle::Absent;
            !(navigates || opens || toggles || steps_through(&control.name))
        }
        Verb::Press => !matches!(node.role, Role::Slider | Role::GridCell),
        _ => false,
    }
}

/// Whether the history rules out offering the choice in `part`, whose words are `text`.
pub fn withheld(steps: &[Step], part: usize, text: &str, page: &Page, choice: &Choice) -> bool {
    let sentence = choice.sentence();
    let effects_here: Vec<&ActionEffect> = (steps.iter())
        .filter(|step| step.part == part && step.page == page.fingerprint)
        .filter(|step| step.sentence == sentence)
        .filter_map(|step| step.effect.as_ref())
        .filter(|effect| effect.status != ActionStatus::Stale)
        .collect();
    let did_nothing = |effect: &&ActionEffect| {
        let was_wanted = effect.submitted && asks_again(text);
        !effect.changed && effect.status != ActionStatus::Failed && !was_wanted
    };
    if effects_here.iter().any(did_nothing) {
        return true;
    }
    // One more try is allowed for what had an effect: a wrong turn afterwards may have led back
    // here.
    effects_here.len() >= 2 && !asks_again(text)
}

fn are_same(one: &Step, other: &Step) -> bool {
    one.part == other.part && one.page == other.page && one.sentence == other.sentence
}

/// Why taking `next` after `steps` would be a stall.
pub fn stall(steps: &[Step], next: &Step, limits: &Limits) -> Option<String> {
    let times = 1 + steps.iter().filter(|step| are_same(step, next)).count();
    if times > limits.repeats as usize {
        return Some(format!(
            "`{}` was chosen {times} times on the same page",
            next.sentence
        ));
    }
    let laps = limits.cycles as usize;
    let longest = steps.len() / laps.max(1);
    let lap = (2..=longest).find_map(|length| cycle(steps, next, length, laps))?;
    let sentences: Vec<&str> = lap.iter().map(|step| step.sentence.as_str()).collect();
    Some(format!(
        "the attempt went {laps} times round a cycle: {}",
        sentences.join(", ")
    ))
}

/// One lap, if the last laps were all alike and the attempt is back on the page where they began.
fn cycle<'a>(steps: &'a [Step], next: &Step, length: usize, laps: usize) -> Option<&'a [Step]> {
    let recent = &steps[steps.len() - length * laps..];
    let (lap, later) = recent.split_at_checked(length)?;
    let repeats = recent
        .iter()
        .zip(later)
        .all(|(one, other)| are_same(one, other));
    let goes_round = lap.iter().any(|step| step.page != next.page);
    let is_back = lap[0].part == next.part && lap[0].page == next.page;
    (repeats && goes_round && is_back).then_some(lap)
}
