//! Sightings and failing pages.

use decision_broker_engine::protocol::{Ancestor, Element, FailingPage, ScriptedStep, Sighting};
use decision_broker_proto::v1 as wire;

/// What an element or an ancestor takes in memory, in both of its forms, without its texts.
pub const ELEMENT_BYTES: usize = 600;

/// Both ways between two structs whose fields have the same names and types.
macro_rules! same_fields {
    ($name:ident, $from_wire:ident, $to_wire:ident, { $($field:ident),* $(,)? }) => {
        pub fn $from_wire(value: wire::$name) -> $name {
            $name { $($field: value.$field),* }
        }

        pub fn $to_wire(value: $name) -> wire::$name {
            wire::$name { $($field: value.$field),* }
        }
    };
}

same_fields!(ScriptedStep, step, step_to_wire, {
    action, locator, locator_use, file, line, statement, statement_use,
});

same_fields!(Ancestor, ancestor, ancestor_to_wire, { tag, role, name, test_id, id, classes });

fn element(element: wire::Element) -> Element {
    Element {
        tag: element.tag,
        role: element.role,
        name: element.name,
        text: element.text,
        test_id: element.test_id,
        id: element.id,
        classes: element.classes,
        attributes: element.attributes.into_iter().collect(),
        text_before: element.text_before,
        heading: element.heading,
        row: element.row,
        ancestors: element.ancestors.into_iter().map(ancestor).collect(),
        disabled: element.disabled,
        hidden: element.hidden,
        covered: element.covered,
        is_found: element.is_found,
        order: element.order,
    }
}

fn element_to_wire(element: Element) -> wire::Element {
    let ancestors = element.ancestors.into_iter().map(ancestor_to_wire);
    wire::Element {
        tag: element.tag,
        role: element.role,
        name: element.name,
        text: element.text,
        test_id: element.test_id,
        id: element.id,
        classes: element.classes,
        attributes: element.attributes.into_iter().collect(),
        text_before: element.text_before,
        heading: element.heading,
        row: element.row,
        ancestors: ancestors.collect(),
        disabled: element.disabled,
        hidden: element.hidden,
        covered: element.covered,
        is_found: element.is_found,
        order: element.order,
    }
}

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
