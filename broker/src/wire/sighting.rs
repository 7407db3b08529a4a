//! Sightings and failing pages.

use super::words::same_fields;
use decision_broker_engine::protocol::{Ancestor, Element, FailingPage, ScriptedStep, Sighting};
use decision_broker_proto::v1 as wire;

/// What an element or an ancestor takes in memory, in both of its forms, without its texts.
pub const ELEMENT_BYTES: usize = 600;

same_fields!(ScriptedStep, step, step_to_wire, {
    action, locator, locator_use, file, line, statement, statement_use,
});

same_fields!(Ancestor, ancestor, ancestor_to_wire, { tag, role, name, test_id, id, classes });

same_fields!(Element, element, element_to_wire, {
    tag, role, name, text, test_id, id, classes, text_before, heading, row, disabled, hidden,
    covered, is_found, order,
}, |from| {
    attributes: from.attributes.into_iter().collect(),
    ancestors: from.ancestors.into_iter().map(ancestor).collect(),
}, {
    attributes: from.attributes.into_iter().collect(),
    ancestors: from.ancestors.into_iter().map(ancestor_to_wire).collect(),
});

/// One without a control is none.
pub fn sighting(sighting: wire::Sighting) -> Option<Sighting> {
    Some(Sighting {
        step: step(sighting.step.unwrap_or_default()),
        control: element(sighting.control?),
        neighbours: sighting.neighbours.into_iter().map(element).collect(),
        count: sighting.count,
        path: sighting.path,
        commit: sighting.commit,
    })
}

pub fn sighting_to_wire(sighting: Sighting) -> wire::Sighting {
    let neighbours = sighting.neighbours.into_iter().map(element_to_wire);
    wire::Sighting {
        step: Some(step_to_wire(sighting.step)),
        control: Some(element_to_wire(sighting.control)),
        neighbours: neighbours.collect(),
        count: sighting.count,
        path: sighting.path,
        commit: sighting.commit,
    }
}

pub fn failing_page(page: wire::FailingPage) -> FailingPage {
    FailingPage {
        elements: page.elements.into_iter().map(element).collect(),
        path: page.path,
    }
}

pub fn failing_page_to_wire(page: FailingPage) -> wire::FailingPage {
    wire::FailingPage {
        elements: page.elements.into_iter().map(element_to_wire).collect(),
        path: page.path,
    }
}

/// An ancestor counts as an element, as do a map of attributes and two dozen texts in lists.
pub fn count_elements<'a>(elements: impl IntoIterator<Item = &'a wire::Element>) -> usize {
    let count = |element: &wire::Element| {
        let texts = element.classes.len() + element.row.len();
        let classes: usize = element
            .ancestors
            .iter()
            .map(|above| above.classes.len())
            .sum();
        1 + element.ancestors.len() + element.attributes.len().min(1) + (texts + classes) / 24
    };
    elements.into_iter().map(count).sum()
}

pub fn count_sighted(sighting: &wire::Sighting) -> usize {
    count_elements(sighting.control.iter().chain(&sighting.neighbours))
}
