//! What an author has put in quotation marks.

use lazy_regex::{Regex, regex};
use std::ops::Range;

/// The spans between quotation marks. An apostrophe inside a word opens and closes nothing, nor
/// does an inch mark open anything. With a space on its inner side, `»` or `›` is an arrow.
fn quoted_spans(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let quotation = regex!(
        r#"(?sx) \d"
        | "([^"]*)" | “([^”]*)” | «([^»]*)» | `([^`]*)` | \B['‘](.+?)['’]\B
        | „([^“”"]*)[“”"] | \B‚([^‘’]+)[‘’] | \B”([^”]*)”
        | 「([^」]*)」 | 『([^』]*)』 | ＂([^＂]*)＂
        | \B»([^\s«»](?:[^«»]*[^\s«»])?)« | \B[‹›]([^\s‹›](?:[^‹›]*[^\s‹›])?)[‹›]"#
    );
    quotation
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
pub fn read<'a, const N: usize>(pattern: &Regex, text: &'a str) -> Option<[&'a str; N]> {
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

    #[test]
    fn other_languages_quote_with_other_marks() {
        assert_eq!(
            quotations("„a, b“ “c” „d” ‚e‘ 「f。」を『g』 »h« »i j« ‹k› ”l”"),
            ["a, b", "c", "d", "e", "f。", "g", "h", "i j", "k", "l"]
        );
        assert_eq!(unquote("「保存」"), "保存");
    }

    #[test]
    fn inches_and_arrows_quote_nothing() {
        assert_eq!(quotations("Choose 15\" in Size, type \"A4\""), ["A4"]);
        assert!(quotations("Click Next » and then « Back, or Home › Shop › Cups").is_empty());
    }
}
