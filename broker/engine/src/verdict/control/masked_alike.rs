//! What a worker masks depends on the tests that it ran before, so a sighting may hide a word
//! that the failing page shows. The step's own locator, which is known both ways, says which.

use super::hidden_values::HiddenValues;
use crate::protocol::{Element, FailingPage, Sighting};
use crate::verdict::record::StepRecord;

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
    let values = HiddenValues::between(&sighting.step.locator, &step.selector)?;
    let (mut step, mut page) = (step.clone(), page.clone());
    let asked = [&mut step.selector].into_iter().chain(&mut step.expected);
    let shown = page.elements.iter_mut().flat_map(texts_of);
    for text in asked.chain(shown).chain([&mut page.path]) {
        *text = values.mask(text);
    }
    Some((step, page))
}
