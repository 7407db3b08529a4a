//! Small rules about text that menus, history and routes share.

use lazy_regex::{regex, regex_is_match};
use std::borrow::Cow;

const FILLER: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "has", "i", "in", "into", "is", "it", "its", "my",
    "of", "on", "or", "that", "the", "then", "this", "to", "was", "with", "you", "your",
];

/// Lower-case runs of letters and digits.
pub fn words(text: &str) -> impl Iterator<Item = String> + '_ {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// The words that carry meaning, without a plural `s`. Scripts without spaces count by character.
pub fn terms(text: &str) -> impl Iterator<Item = String> + '_ {
    regex!(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{Alphabetic}\p{N}--\p{Han}--\p{Hiragana}--\p{Katakana}]+")
        .find_iter(text)
        .map(|word| word.as_str().to_lowercase())
        .filter(|word| !FILLER.contains(&word.as_str()))
        .map(|word| match word.strip_suffix('s') {
            Some(stem) if stem.len() > 2 => stem.to_owned(),
            _ => word,
        })
}

/// Whether `phrase` occurs in `text` other than as part of a longer word or number.
pub fn contains_phrase(text: &str, phrase: &str) -> bool {
    let joined = |a: Option<char>, b: Option<char>| {
        let spaced = |c: char| c.is_alphanumeric() && c < '\u{2e80}';
        a.is_some_and(spaced) && b.is_some_and(spaced)
    };
    !phrase.is_empty()
        && text.match_indices(phrase).any(|(at, _)| {
            !joined(text[..at].chars().next_back(), phrase.chars().next())
                && !joined(phrase.chars().next_back(), text[at + phrase.len()..].chars().next())
        })
}

/// At most `limit` characters, with an ellipsis where some were cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((at, _)) => format!("{}…", &text[..at]).into(),
        None => text.into(),
    }
}

/// A client's text made fit to store and print: bounded, and without control characters.
pub fn label(text: &str, limit: usize) -> String {
    clip(text, limit).replace(char::is_control, " ")
}

/// Quoted and escaped, so that page text cannot pose as the rest of a description.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(clip(text, 100)).to_string()
}

/// The text with clock readings and ages replaced, since they change without anyone acting.
pub fn timeless(text: &str) -> Cow<'_, str> {
    // Every text of every page passes through here, and this is many times quicker than the expression.
    let is_cue = |four: &[u8]| four.eq_ignore_ascii_case(b" ago") || four.eq_ignore_ascii_case(b" now");
    if !text.contains(':') && !text.as_bytes().windows(4).any(is_cue) {
        return text.into();
    }
    regex!(r"(?i)\d{1,2}:\d\d:\d\d(\.\d+)?|\b(\d+|an?) ?(s|secs?|seconds?|m|mins?|minutes?|hours?) ago\b|\bjust now\b")
        .replace_all(text, "<time>")
}

/// "Saving…" shows only if the app happens to be slow.
pub fn is_progress(text: &str) -> bool {
    text.ends_with(['…']) && text.len() < 40
        || text.ends_with("...")
        || regex_is_match!(r"(?i-u)^(please wait|\w+ing)$", text)
}

/// One or two capitals, as in an avatar. They are some user's own.
pub fn is_initials(name: &str) -> bool {
    (1..=2).contains(&name.chars().count())
        && name.chars().all(|c| c.is_uppercase() || c.is_ascii_digit())
        && name != "OK"
}

/// The `{name}`s in a text. JSON that a page prints is none.
pub fn masks(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> + '_ {
    regex!(r#"\{[^\s{}"][^{}"]*\}"#).find_iter(text).map(|found| found.range())
}

/// A hash that tells `["ab", "c"]` from `["a", "bc"]`.
pub fn digest(parts: &[&[u8]]) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    hasher.finalize().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_inside_a_longer_word_is_no_match() {
        assert!(contains_phrase("Place order now", "order"));
        assert!(!contains_phrase("reorder", "order"));
        assert!(!contains_phrase("Item 10", "Item 1"));
        assert!(contains_phrase("保存しました", "保存"));
    }

    #[test]
    fn quoting_keeps_page_text_inside_the_quotes() {
        assert_eq!(quote("a\" in \n"), r#""a\" in \n""#);
    }
}
