//! How much an element of a later page is like one that was sighted. No single property is enough.

use super::wording::{Words, markup_words, overlap, wording};
use crate::protocol::{Ancestor, Element};

/// A property that only one of the two has counts this much against them.
const WEIGHT_OF_ABSENCE: f64 = 0.3;
/// A neighbour comes with no more ancestors than this.
const NEAR: usize = 2;
/// How many described elements may lie between a wrapper and what it wraps.
const MAX_NESTING: u32 = 10;
/// The attributes that are some control's own.
const KEYS: [&str; 3] = ["name", "href", "for"];

/// What one does with an element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interaction {
    Filled,
    Ticked,
    Pressed,
    Read,
}

impl Interaction {
    pub fn of(element: &Element) -> Interaction {
        match element.role.as_str() {
            "textbox" | "searchbox" | "spinbutton" | "combobox" | "listbox" | "slider" => {
                Interaction::Filled
            }
            "checkbox" | "radio" | "switch" => Interaction::Ticked,
            "button" | "link" | "tab" | "option" | "treeitem" => Interaction::Pressed,
            role if role.starts_with("menuitem") => Interaction::Pressed,
            _ if matches!(element.tag.as_str(), "a" | "summary") => Interaction::Pressed,
            _ => Interaction::Read,
        }
    }
}

/// What a person would call it.
pub fn called(element: &Element) -> &str {
    let placeholder = element.attributes.get("placeholder");
    let names = [&element.name, &element.text]
        .into_iter()
        .chain(placeholder);
    let mut names = names.chain([&element.text_before]);
    names.find(|name| !name.is_empty()).map_or("", |name| name)
}

fn words_of(ancestor: &Ancestor) -> Words {
    let markup = [&ancestor.tag, &ancestor.id, &ancestor.test_id]
        .into_iter()
        .chain(&ancestor.classes);
    let mut words: Words = markup.flat_map(|name| markup_words(name)).collect();
    words.extend(wording(&ancestor.name));
    words
}

/// An element's properties as words, worked out once.
pub struct ElementFeatures<'a> {
    pub element: &'a Element,
    pub sort: Interaction,
    pub name: Words,
    pub row: Words,
    pub heading: Words,
    pub text: Words,
    test_id: Words,
    id: Words,
    classes: Words,
    attributes: Words,
    text_before: Words,
    near: Words,
    far: Words,
}

/// A weighted mean of the properties that either has.
#[derive(Default)]
struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    fn add(&mut self, weight: f64, score: f64) {
        self.sum += weight * score;
        self.weight += weight;
    }

    fn compare(&mut self, weight: f64, one: &Words, other: &Words) {
        match (one.is_empty(), other.is_empty()) {
            (true, true) => {}
            (false, false) => self.add(weight, overlap(one, other)),
            _ => self.add(weight * WEIGHT_OF_ABSENCE, 0.0),
        }
    }

    fn value(&self) -> f64 {
        self.sum / self.weight
    }
}

impl<'a> ElementFeatures<'a> {
    pub fn of(element: &'a Element) -> Self {
        let classes = element.classes.iter();
        let values = element.attributes.values();
        let ancestors = element.ancestors.iter();
        ElementFeatures {
            element,
            sort: Interaction::of(element),
            name: wording(called(element)),
            text: wording(&element.text),
            row: wording(&element.row.join(" ")),
            heading: wording(&element.heading),
            test_id: markup_words(&element.test_id),
            id: markup_words(&element.id),
            classes: classes.flat_map(|class| markup_words(class)).collect(),
            attributes: values.flat_map(|value| markup_words(value)).collect(),
            text_before: wording(&element.text_before),
            near: ancestors.clone().take(NEAR).flat_map(words_of).collect(),
            far: ancestors.skip(NEAR).flat_map(words_of).collect(),
        }
    }

    fn mean(&self, other: &ElementFeatures) -> Mean {
        let (one, two) = (self.element, other.element);
        let mut mean = Mean::default();
        if !self.name.is_empty() || !other.name.is_empty() {
            mean.add(4.0, self.of_names(other));
        }
        mean.compare(1.0, &self.text, &other.text);
        mean.compare(2.5, &self.test_id, &other.test_id);
        mean.compare(2.0, &self.id, &other.id);
        mean.compare(2.0, &self.attributes, &other.attributes);
        mean.compare(2.0, &self.row, &other.row);
        mean.compare(1.5, &self.classes, &other.classes);
        mean.compare(1.5, &self.near, &other.near);
        mean.compare(1.0, &self.heading, &other.heading);
        mean.compare(1.0, &self.text_before, &other.text_before);
        mean.add(0.5, f64::from(one.tag == two.tag));
        mean.add(0.5, f64::from(one.role == two.role));
        mean.add(1.0, f64::from(self.sort == other.sort));
        mean
    }

    /// From 0 to 1, by what is known of a neighbour too.
    pub fn nearby(&self, other: &ElementFeatures) -> f64 {
        self.mean(other).value()
    }

    /// From 0 to 1, by all that is known of a control.
    pub fn in_full(&self, other: &ElementFeatures) -> f64 {
        let mut mean = self.mean(other);
        mean.compare(1.5, &self.far, &other.far);
        mean.value()
    }

    /// By name or by text, since a label may come or go while the text stays.
    pub fn of_names(&self, other: &ElementFeatures) -> f64 {
        overlap(&self.name, &other.name).max(overlap(&self.text, &other.text))
    }

    /// By ids and classes alone.
    pub fn of_markup(&self, other: &ElementFeatures) -> f64 {
        let markup = |features: &ElementFeatures| {
            let words = [&features.id, &features.test_id, &features.classes];
            words.into_iter().flatten().cloned().collect()
        };
        overlap(&markup(self), &markup(other))
    }

    pub fn of_holders(&self, other: &ElementFeatures) -> f64 {
        let are_both_bare = self.near.is_empty() && other.near.is_empty();
        overlap(&self.near, &other.near).max(f64::from(are_both_bare))
    }

    /// The ids and attributes by which a page's author tells it from the rest.
    pub fn keys(&self) -> impl Iterator<Item = (&'static str, &'a str)> + '_ {
        let element = self.element;
        let id = (!self.id.is_empty()).then_some(("id", element.id.as_str()));
        let attribute = |key| Some((key, element.attributes.get(key)?.as_str()));
        let keys = KEYS.into_iter().filter_map(attribute);
        keys.chain([("test id", element.test_id.as_str())])
            .chain(id)
            .filter(|(_, value)| value.len() > 1 && !value.starts_with("javascript:"))
    }

    /// Whether the other is only a piece of this one, or a wrapper that says no more.
    pub fn is_nested_with(&self, other: &ElementFeatures) -> bool {
        let encloses = |outer: &Element, inner: &Element| {
            let is_outer = |ancestor: &Ancestor| {
                (&ancestor.tag, &ancestor.id, &ancestor.classes)
                    == (&outer.tag, &outer.id, &outer.classes)
            };
            let is_close = (1..=MAX_NESTING).contains(&inner.order.saturating_sub(outer.order));
            is_close && outer.text.contains(&inner.text) && inner.ancestors.iter().any(is_outer)
        };
        encloses(self.element, other.element)
            || (encloses(other.element, self.element) && self.element.text == other.element.text)
    }
}
