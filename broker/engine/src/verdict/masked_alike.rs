//! What a worker masks depends on the tests that it ran before, so a sighting may hide a word
//! that the failing page shows. The step's own locator, which is known both ways, says which.

use super::record::StepRecord;
use crate::language::likeness::MASK;
use crate::worker::{Element, FailingPage, Sighting};
use lazy_regex::regex::{self, Regex, RegexBuilder};

/// A shorter value is not masked within a text.
const MIN_VALUE: usize = 4;
const MAX_MASKS: usize = 8;

/// Matches what stands in `plain` where `masked` has its masks.
fn hidden_values(masked: &str, plain: &str) -> Option<Regex> {
    let pieces = Vec::from_iter(masked.split(MASK).map(regex::escape));
    if !(2..=MAX_MASKS + 1).contains(&pieces.len()) {
        return None;
    }
    let outline = Regex::new(&format!("^{}$", pieces.join("(.+?)"))).ok()?;
    let found = outline.captures(plain)?;
    let values = found.iter().skip(1).flatten().map(|value| value.as_str());
    let shown = values.filter(|value| !value.contains(MASK) && value.chars().count() >= MIN_VALUE);
    let choices = Vec::from_iter(shown.map(regex::escape));
    if choices.is_empty() {
        return None;
    }
    let mut pattern = RegexBuilder::new(&choices.join("|"));
    pattern.case_insensitive(true).build().ok()
}

fn texts_of(element: &mut Element) -> impl Iterator<Item = &mut String> {
    let own = [
        &mut element.name,
        &mut element.text,
        &mut element.id,
        &mut element.test_id,
        &mut element.heading,
        &mut element.text_before,
    ];
    let around = element.ancestors.iter_mut().flat_map(|ancestor| {
        let names = [&mut ancestor.name, &mut ancestor.id, &mut ancestor.test_id];
        names.into_iter().chain(&mut ancestor.classes)
    });
    own.into_iter()
        .chain(&mut element.classes)
        .chain(&mut element.row)
        .chain(element.attributes.values_mut())
        .chain(around)
}

/// The step and its page, masked as the sighting is. Nothing if they are so already.
pub fn masked_alike(
    step: &StepRecord,
    sighting: &Sighting,
    page: &FailingPage,
) -> Option<(StepRecord, FailingPage)> {
    let values = hidden_values(&sighting.step.locator, &step.selector)?;
    let (mut step, mut page) = (step.clone(), page.clone());
    let asked = [&mut step.selector].into_iter().chain(&mut step.expected);
    let shown = page.elements.iter_mut().flat_map(texts_of);
    for text in asked.chain(shown).chain([&mut page.path]) {
        *text = values.replace_all(text, MASK).into_owned();
    }
    Some((step, page))
}
