//! Keeps an attempt from going over the same ground: what is not offered again, and what counts as a stall.

use super::history::{Form, Step};
use crate::config::Limits;
use crate::page::{Choice, Page};
use crate::words::terms;
use decision_broker_proto::v1::{Toggle, Verb};
use lazy_regex::regex_is_match;
use std::hash::{DefaultHasher, Hash, Hasher};

/// What the choice would submit, if it is the kind of action that can.
pub fn form(page: &Page, choice: &Choice) -> Option<Form> {
    let control = &page.controls[choice.control?];
    let node = &page.nodes[control.node];
    let only_navigates =
        matches!(node.role.as_str(), "link" | "tab" | "slider") || node.expanded() != Toggle::Unspecified;
    let steps_through =
        regex_is_match!(r"(?i)^[+\-−<>‹›]$|\b(next|previous|back|more|increase|decrease|refresh)\b", &control.name);
    let can_submit = match choice.verb {
        Verb::Click => {
            !only_navigates && !steps_through && node.popup.is_empty() && node.checked() == Toggle::Unspecified
        }
        verb => verb == Verb::Press && !matches!(node.role.as_str(), "slider" | "gridcell"),
    };
    can_submit.then(|| {
        let (mut shape, mut values) = (DefaultHasher::new(), DefaultHasher::new());
        page.path().hash(&mut shape);
        let is_field =
            |node: &&decision_broker_proto::v1::Node| node.editable || !node.input_type.is_empty() || node.checked != 0;
        for field in page.nodes.iter().filter(is_field) {
            field.name.hash(&mut shape);
            (&field.value, field.checked).hash(&mut values);
        }
        Form { shape: shape.finish(), values: values.finish() }
    })
}

fn edits(step: &Step) -> bool {
    matches!(
        step.verb,
        Verb::Fill | Verb::Append | Verb::Select | Verb::Check | Verb::Uncheck | Verb::Upload | Verb::Run
    )
}

/// Whether the history rules out offering the choice in `part`, whose words are `text`.
pub fn withheld(steps: &[Step], part: usize, text: &str, page: &Page, choice: &Choice) -> bool {
    let sentence = choice.sentence();
    let same: Vec<(usize, &Step)> = steps.iter().enumerate().filter(|(_, step)| step.sentence == sentence).collect();
    if same.is_empty() {
        return false;
    }
    let asks_again =
        regex_is_match!(r"(?i)\b(again|twice|thrice|times|until|each|every|all|both|another|second)\b", text);
    let tried_here = same.iter().filter(|(_, step)| step.part == part && step.page == page.fingerprint);
    let effects: Vec<_> =
        tried_here.filter_map(|(_, step)| step.effect.as_ref()).filter(|effect| !effect.stale).collect();
    let did_nothing = effects.iter().any(|effect| !(effect.changed || effect.failed || effect.submitted && asks_again));
    // One more try is allowed for what had an effect: a wrong turn afterwards may have led back here.
    if did_nothing || (effects.len() >= 2 && !asks_again) {
        return true;
    }

    let Some(now) = form(page, choice).filter(|_| !asks_again) else { return false };
    same.iter().any(|&(at, step)| {
        let Some(then) = step.form.filter(|then| then.shape == now.shape) else { return false };
        if !step.effect.as_ref().is_some_and(|effect| effect.submitted) {
            return false;
        }
        let edited = steps[at + 1..].iter().any(edits);
        if step.part == part {
            // Something else that succeeded since, such as a confirmation, makes this the start of new work.
            let moved_on = steps[at + 1..].iter().any(|later| later.effect.as_ref().is_some_and(|it| it.submitted));
            return !(edited && (then.values != now.values || moved_on));
        }
        let name = choice.control.map_or("", |at| &page.controls[at].name);
        let only_checks = regex_is_match!(r"(?i)^(check|verify|expect|see|make sure|ensure|confirm that)\b", text);
        let named = terms(name).any(|word| terms(text).any(|said| said == word));
        !edited && (only_checks || !named)
    })
}

/// Why taking `next` after `steps` would be a stall.
pub fn stall(steps: &[Step], next: &Step, limits: &Limits) -> Option<String> {
    let same = |a: &Step, b: &Step| a.part == b.part && a.page == b.page && a.sentence == b.sentence;
    let repeats = steps.iter().filter(|step| same(step, next)).count();
    if repeats >= limits.repeats as usize {
        return Some(format!("`{}` was chosen {} times on the same page", next.sentence, repeats + 1));
    }
    // A cycle: the last laps were all alike, and the attempt is back on the page where they began.
    let laps = limits.cycles as usize;
    (2..=steps.len() / laps.max(1)).find_map(|length| {
        let recent = &steps[steps.len() - length * laps..];
        let lap = recent.get(..length)?;
        let is_cycle = recent.iter().zip(&recent[length..]).all(|(a, b)| same(a, b))
            && lap.iter().any(|step| step.page != next.page)
            && (lap[0].part, lap[0].page) == (next.part, next.page);
        let sentences = || lap.iter().map(|step| step.sentence.as_str()).collect::<Vec<_>>().join(", ");
        is_cycle.then(|| format!("the attempt went {laps} times round a cycle: {}", sentences()))
    })
}
