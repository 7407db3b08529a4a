//! Makes other people's text safe to hold and to show.

use std::borrow::Cow;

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
    fn quoting_keeps_page_text_inside_the_quotes() {
        assert_eq!(quote("a\" in \n"), r#""a\" in \n""#);
    }
}
