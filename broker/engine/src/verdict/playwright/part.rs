//! One thing that a locator or an assertion asks of an element.

use crate::protocol::Role;
use crate::text::single_spaced;
use crate::text::template::Strictness;
use lazy_regex::{Regex, RegexBuilder, regex, regex_captures, regex_is_match};

pub const MAX_PARTS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Sought {
    Text,
    TestId,
    Class,
    /// The value of this attribute, or of any if the name is empty.
    Attribute(String),
    /// That there is an attribute of this name.
    AttributeName,
    /// A custom element.
    Tag,
    Path,
}

/// How the part's text is compared.
#[derive(Clone, Debug)]
pub enum TextMatch {
    Words(Strictness),
    Whole,
    Start,
    End,
    Within,
    Pattern(Regex),
}

#[derive(Clone, Debug)]
pub struct Part {
    pub text: String,
    pub sought: Sought,
    pub text_match: TextMatch,
    pub role: Option<Role>,
}

impl Part {
    pub fn new(text: &str, sought: Sought, text_match: TextMatch) -> Option<Part> {
        let text = single_spaced(text);
        (!text.is_empty()).then_some(Part {
            text,
            sought,
            text_match,
            role: None,
        })
    }

    /// From a regular expression as JavaScript writes it, or a string with or without its quotes.
    pub fn of_literal(literal: &str, sought: Sought, text_match: TextMatch) -> Option<Part> {
        match is_pattern(literal) {
            true => Part::of_pattern(literal, sought),
            false => Part::new(&unquoted(literal), sought, text_match),
        }
    }

    pub fn of_pattern(literal: &str, sought: Sought) -> Option<Part> {
        let (_, source, flags) = regex_captures!(r"^/(.+)/([a-z]*)$", literal)?;
        // One that matches anything says nothing.
        if !regex_is_match!(r"(^|[^\\])\p{L}{2}", source) {
            return None;
        }
        let pattern = compiled(source, flags.contains('i'))?;
        Part::new(literal, sought, TextMatch::Pattern(pattern))
    }

    /// As Playwright matches a text that is not `exact`: also inside a longer word.
    pub fn inside_words(&self) -> Option<Part> {
        let TextMatch::Words(Strictness::LOOSE) = self.text_match else {
            return None;
        };
        let pattern = compiled(&lazy_regex::regex::escape(&self.text), true)?;
        Some(Part {
            text_match: TextMatch::Pattern(pattern),
            ..self.clone()
        })
    }

    /// Whether a text or a name, as the page has it, is what the part wants.
    pub fn accepts(&self, value: &str) -> bool {
        let text = self.text.as_str();
        match &self.text_match {
            TextMatch::Words(Strictness { whole: true, .. }) | TextMatch::Whole => value == text,
            TextMatch::Words(Strictness { cased: true, .. }) | TextMatch::Within => {
                value.contains(text)
            }
            TextMatch::Words(_) => value.to_lowercase().contains(&text.to_lowercase()),
            TextMatch::Start => value.starts_with(text),
            TextMatch::End => value.ends_with(text),
            TextMatch::Pattern(pattern) => pattern.is_match(value),
        }
    }
}

fn compiled(source: &str, ignores_case: bool) -> Option<Regex> {
    let mut builder = RegexBuilder::new(source);
    builder
        .case_insensitive(ignores_case)
        .multi_line(true)
        .size_limit(1 << 20);
    builder.build().ok()
}

pub fn is_pattern(literal: &str) -> bool {
    regex_is_match!(r"^/.+/[gimsu]*$", literal)
}

pub fn unquoted(literal: &str) -> String {
    let inside = |quote| literal.strip_prefix(quote)?.strip_suffix(quote);
    match ['"', '\'', '`'].into_iter().find_map(inside) {
        Some(inner) => regex!(r"\\(.)").replace_all(inner, "$1").into_owned(),
        None => literal.into(),
    }
}
