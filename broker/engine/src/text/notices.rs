//! What kind of text a page shows: progress, an error or a record.

use super::words::words;
use lazy_regex::{regex, regex_is_match};

/// A text with an input and more words than this is a record, not a message.
const MAX_MESSAGE_WORDS: usize = 4;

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
