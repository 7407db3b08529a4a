//! The words by which a part may call a control.

use super::LocatorTraits;
use crate::page::{Control, Page};
use crate::protocol::{InputType, Role};
use crate::text::exact::{names_place, same_name};
use crate::text::masks::mask;
use crate::text::names::{without_aside, without_marks};
use crate::text::quotes::unquote;
use indexmap::IndexSet;

/// A longer text is content, and names nothing.
const MAX_TEXT_BYTES: usize = 200;
const MAX_TERMS: usize = 16;

/// The plainest first, among those that ask as much of the control as the locator does.
pub fn references(
    page: &Page,
    control: &Control,
    locator: &LocatorTraits,
    inputs: &[String],
) -> Vec<String> {
    let leads: &[&str] = if locator.is_exact {
        &["exactly "]
    } else {
        &["", "exactly "]
    };
    let names = names(page, control, locator, inputs);
    let places = places(page, control, locator, inputs);
    let mut references = Vec::new();
    for name in &names {
        for place in &places {
            references.extend(leads.iter().map(|lead| format!("{lead}{name}{place}")));
        }
    }
    references
}

/// In marks that the text does not hold. Braces that are no input's would be read as one, or hide a
/// secret.
pub fn quoted(text: &str, inputs: &[String]) -> Option<String> {
    let unmasked =
        (inputs.iter()).fold(text.to_owned(), |text, name| text.replace(&mask(name), ""));
    if text.is_empty() || text.len() > MAX_TEXT_BYTES || unmasked.contains(['{', '}']) {
        return None;
    }
    [('"', '"'), ('“', '”'), ('«', '»')]
        .into_iter()
        .map(|(open, close)| format!("{open}{text}{close}"))
        .find(|quoted| unquote(quoted) == text)
}

fn names(
    page: &Page,
    control: &Control,
    locator: &LocatorTraits,
    inputs: &[String],
) -> IndexSet<String> {
    let node = &page.nodes[control.node];
    let kind = match node.role {
        // A file input has the role of a button.
        _ if node.input_type == InputType::File => None,
        Role::Button | Role::Link | Role::Tab => Some(node.role.name()),
        _ if control.is_surface => Some("text"),
        _ => None,
    };
    let called = |text: &str| {
        let name = quoted(text, inputs)?;
        Some(kind.map_or(name.clone(), |kind| format!("the {name} {kind}")))
    };
    let is_term = |text: &&str| locator.terms.iter().any(|term| same_name(term, text));
    // The script did not depend on the count in "Inbox (3)".
    let short = Some(without_aside(&control.name)).filter(is_term);
    let heading = control.heading.filter(|_| node.editable);
    let own = [
        without_marks(&control.name),
        &control.name,
        &node.placeholder,
    ];
    let borrowed: [&str; 2] = [&node.column, heading.map_or("", |at| &page.nodes[at].name)];

    let thing = kind.unwrap_or(if node.is_field() { "field" } else { "control" });
    let marked = |mark: &str| Some(format!("the {thing} marked {}", quoted(mark, inputs)?));
    let mut names = IndexSet::from_iter(short.into_iter().chain(own).filter_map(called));
    names.extend(control.marks(page).into_iter().filter_map(marked));
    names.extend(borrowed.into_iter().filter_map(called));
    if node.is_field() && control.name.is_empty() {
        names.insert("the unnamed field".into());
    }
    names
}

/// Each with a space before it. A place that the locator names comes before none at all.
fn places(
    page: &Page,
    control: &Control,
    locator: &LocatorTraits,
    inputs: &[String],
) -> IndexSet<String> {
    let for_text = |text: &str| Some(format!(" for {}", quoted(text, inputs)?));
    let in_kind = |kind: &str| format!(" in the {kind}");
    let texts = control.place_texts(page);
    let kinds = control.place_kinds(page);
    let terms = || {
        let terms = locator.terms.iter().take(MAX_TERMS).map(String::as_str);
        terms.filter(|term| !names_place(&control.name, term))
    };
    let is_in_text = |term: &&str| texts.iter().any(|text| names_place(text, term));
    let has_term = |text: &&str| terms().any(|term| names_place(text, term));
    let is_term = |kind: &&str| *kind != "row" && terms().any(|term| term == *kind);

    let mut places = IndexSet::new();
    places.extend(terms().filter(is_in_text).filter_map(for_text));
    places.extend(texts.iter().copied().filter(has_term).filter_map(for_text));
    places.extend(kinds.iter().copied().filter(is_term).map(in_kind));
    places.insert(String::new());
    places.extend(texts.iter().copied().filter_map(for_text));
    places.extend(kinds.iter().copied().map(in_kind));
    if locator.is_positional {
        places.extend(control.position().and_then(|words| for_text(&words)));
    }
    places
}
