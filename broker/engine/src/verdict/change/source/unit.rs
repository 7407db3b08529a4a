//! One piece of source that can reach a page.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum UnitPlace {
    /// Text in markup, with the tag that opens just before it.
    Markup(String),
    /// The value of this attribute or property, in lower case. Each class is a unit.
    Attribute(String),
    /// The name of an attribute that has a hyphen, and so is the app's own.
    AttributeName,
    /// The name of a component or a custom element.
    Tag,
    /// A class that a style sheet has a rule for.
    Rule,
    Translation,
    Code,
}

#[derive(Clone, Debug)]
pub struct Unit {
    pub text: String,
    pub place: UnitPlace,
    pub span: Range<usize>,
    /// Where a constant is defined that the text is built from.
    pub constant: Option<Range<usize>>,
}

impl Unit {
    pub(super) fn new(text: &str, place: UnitPlace, span: Range<usize>) -> Unit {
        Unit {
            text: text.into(),
            place,
            span,
            constant: None,
        }
    }
}
