//! Makes other people's text safe to hold and to show.

pub(crate) mod dates;
pub(crate) mod exact;
pub(crate) mod ids;
pub(crate) mod keys;
pub(crate) mod masks;
pub(crate) mod moment;
pub(crate) mod names;
pub(crate) mod notices;
pub(crate) mod outcomes;
pub(crate) mod pattern;
pub(crate) mod quotes;
pub(crate) mod shape;
pub(crate) mod template;
pub(crate) mod token;
pub(crate) mod words;

use crate::hash::{digest, short_hex};
use std::borrow::Cow;

/// At most `limit` characters, with an ellipsis where some were cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    #[cfg(test)]
    crate::effort::note_look();
    if text.len() <= limit {
        return text.into();
    }
    match text.char_indices().nth(limit) {
        Some((at, _)) => format!("{}…", &text[..at]).into(),
        None => text.into(),
    }
}

/// A client's text made fit to store and print: bounded, and without control characters.
pub fn label(text: &str, limit: usize) -> String {
    clip(text, limit).replace(char::is_control, " ")
}

/// As `label`, for a name that something is known by. One that is too long ends in a hash of all of
/// it, so that it stays apart from others that begin alike. A key is its own key.
pub fn key(name: &str, limit: usize) -> String {
    if name.chars().nth(limit).is_none() {
        return label(name, limit);
    }
    let hash = short_hex(digest(&[name.as_bytes()]));
    label(name, limit.saturating_sub(hash.len() + 1)) + &hash
}

/// Quoted and escaped, so that page text cannot pose as the rest of a description.
pub fn quote(text: &str) -> String {
    serde_json::to_string(&clip(text, 100)).unwrap_or_default()
}

pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// With each run of white space as one space, and none at the ends.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// As the start of a sentence.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_fits_is_its_key_and_longer_ones_stay_apart() {
        let fitting = "é".repeat(40);
        assert_eq!(key(&fitting, 40), fitting);
        assert_eq!(key("a\0b", 40), "a b");
        let [one, other] = ["1", "2"].map(|end| key(&format!("{fitting}{end}"), 40));
        assert_ne!(one, other);
        assert_eq!(one.chars().count(), 40);
        assert_eq!(key(&one, 40), one);
    }

    #[test]
    fn quoting_keeps_page_text_inside_the_quotes() {
        assert_eq!(quote("a\" in \n"), r#""a\" in \n""#);
    }
}
