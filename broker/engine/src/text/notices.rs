//! What kind of text a page shows: progress, an error, a clock or a record.

use super::words::words;
use lazy_regex::{regex, regex_is_match};
use std::borrow::Cow;

/// A text with an input and more words than this is a record, not a message.
const MAX_MESSAGE_WORDS: usize = 4;

/// The text with clock readings and ages replaced, since they change without anyone acting.
pub fn timeless(text: &str) -> Cow<'_, str> {
    // Every text of a page passes through here, and the search is far quicker than the expression.
    let is_cue =
        |four: &[u8]| four.eq_ignore_ascii_case(b" ago") || four.eq_ignore_ascii_case(b" now");
    if !text.contains(':') && !text.as_bytes().windows(4).any(is_cue) {
        return text.into();
    }
    let reading = regex!(
        r"(?xi) \d{1,2}:\d\d:\d\d(\.\d+)?
        | \b(\d+|an?)\ ?(s|secs?|seconds?|m|mins?|minutes?|hours?)\ ago\b
        | \bjust\ now\b"
    );
    reading.replace_all(text, "<time>")
}

/// "Saving…" shows only if the app happens to be slow.
pub fn is_progress(text: &str) -> bool {
    let trails_off = (text.ends_with('…') && text.len() < 40) || text.ends_with("...");
    trails_off || regex_is_match!(r"(?i-u)^(please wait|\w+ing)$", text)
}

pub fn reads_like_error(text: &str) -> bool {
    regex_is_match!(
        r"(?xi-u) \b( errors? | fail(ed|ure)? | declined | invalid | denied | wrong | unable
            | couldn('|(?u:’))t | could\ not | cannot | not\ (saved|sent|found|allowed) )\b",
        text
    )
}

/// What a program prints where it has no value.
pub fn reads_like_no_value(text: &str) -> bool {
    regex_is_match!(
        r"(?-u)\b(NaN|undefined|null|None|Infinity)\b|\[object ",
        text
    )
}

pub fn has_amount(text: &str) -> bool {
    regex_is_match!(r"\p{Sc}", text)
}

/// "Saved {name}" holds for any value. "{name}, 3.2.0, updated by Ada" holds for one.
pub fn is_record(pattern: &str) -> bool {
    let fixed = regex!(r#"\{[^\s{}"][^{}"]*\}|<[^>]*>"#).replace_all(pattern, " ");
    let has_figure = fixed.contains(|letter: char| letter.is_ascii_digit());
    has_figure || words(&fixed).count() > MAX_MESSAGE_WORDS
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;

    #[test]
    fn running_clocks_are_taken_out_and_appointments_are_not() {
        assert_eq!(timeless("At 10:00:01, 5 mins ago"), "At <time>, <time>");
        assert_eq!(timeless("Buy now, open at 9:30"), "Buy now, open at 9:30");
    }

    #[test]
    fn a_text_is_told_by_its_wording() {
        tells(
            is_progress,
            &["Saving…", "Loading", "Please wait", "One moment..."],
            &["Saved", "Saving failed"],
        );
        tells(
            reads_like_error,
            &["Card declined", "Couldn’t save", "Not found"],
            &["Saved", "Terror stories"],
        );
        tells(
            reads_like_no_value,
            &["NaN USD", "Hi undefined"],
            &["Nan", "annulled"],
        );
        tells(has_amount, &["Total €5"], &["Total 5"]);
        tells(
            is_record,
            &["{name} 3.2.0", "{name} was made by Ada in Leeds"],
            &["Saved {name} as <id>"],
        );
    }
}
