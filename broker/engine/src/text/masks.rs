//! The `{name}` that stands for a value wherever the broker would otherwise see it.

use lazy_regex::regex;
use std::ops::Range;

/// Begins the mask of a value from an earlier attempt of the test.
const EARLIER: &str = "{earlier ";

pub fn mask(name: &str) -> String {
    format!("{{{name}}}")
}

/// The masks in a page's text. JSON that a page prints is none.
pub fn masks(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    regex!(r#"\{[^\s{}"][^{}"]*\}"#)
        .find_iter(text)
        .map(|found| found.range())
}

/// The text holds the mask of one of this attempt's values.
pub fn names_input(text: &str) -> bool {
    text.contains('{') && masks(text).any(|span| !text[span].starts_with(EARLIER))
}

/// Whatever stands in braces: where the braces are, and what they hold.
pub fn braced(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    regex!(r"\{[^{}]+\}").find_iter(text).map(|found| {
        let inner = &text[found.start() + 1..found.end() - 1];
        (found.range(), inner)
    })
}

/// The names that an author's text asks for.
pub fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    regex!(r"\{([\p{L}_][\w.-]*)\}")
        .captures_iter(text)
        .filter_map(|found| Some(found.get(1)?.as_str()))
}
