//! What an author has put in quotation marks.

use lazy_regex::{Regex, regex};
use std::ops::Range;

/// The spans between quotation marks. An apostrophe inside a word opens and closes nothing.
fn quoted_spans(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    regex!(r#"(?s)"([^"]*)"|“([^”]*)”|«([^»]*)»|`([^`]*)`|\B['‘](.+?)['’]\B"#)
        .captures_iter(text)
        .filter_map(|found| found.iter().skip(1).flatten().next())
        .map(|inner| inner.range())
}

pub fn quotations(text: &str) -> Vec<&str> {
    quoted_spans(text)
        .map(|span| &text[span])
        .filter(|inner| !inner.is_empty())
        .collect()
}

/// The text with what it quotes blanked out, byte for byte, so that a pattern finds only the words
/// around the quotes.
pub fn outside_quotes(text: &str) -> String {
    let mut outside = text.to_owned();
    for span in quoted_spans(text) {
        let blank = "_".repeat(span.len());
        outside.replace_range(span, &blank);
    }
    outside
}

/// The text without its quotation marks, if it is one quotation.
pub fn unquote(text: &str) -> &str {
    match quotations(text).as_slice() {
        [inner] if inner.chars().count() + 2 == text.chars().count() => inner,
        _ => text,
    }
}

/// The pattern's groups, matched against the words outside quotes, in which quoted text reads
/// `___`.
pub(super) fn read<'a, const N: usize>(pattern: &Regex, text: &'a str) -> Option<[&'a str; N]> {
    let outside = outside_quotes(text);
    let found = pattern.captures(&outside)?;
    let group = |at: usize| text.get(found.get(at + 1)?.range());
    Some(std::array::from_fn(|at| group(at).unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotations_are_found_in_any_marks_and_apostrophes_are_none() {
        assert_eq!(
            quotations("Type \"a\", “b”, «c», `d` or 'it's'"),
            ["a", "b", "c", "d", "it's"]
        );
        assert!(quotations("Open Ada's and Bob's pages").is_empty());
        assert_eq!(outside_quotes("Say \"then\" then"), "Say \"____\" then");
        assert_eq!(
            [unquote("\"Save\""), unquote("\"Save\" now")],
            ["Save", "\"Save\" now"]
        );
    }
}
