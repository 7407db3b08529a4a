//! The one grammar of ids. How sure a caller must be depends on what it does with one.

use lazy_regex::regex_is_match;

#[derive(Clone, Copy)]
pub enum Certainty {
    /// Enough in a path, where little but an id has a digit. Route keys depend on it.
    Possible,
    /// Enough to find a control by the words around it.
    Likely,
    /// Enough to accept another in its place with no run having shown that it varies.
    Certain,
}

pub fn is_hex(word: &str) -> bool {
    word.chars()
        .all(|letter| letter.is_ascii_hexdigit() || letter == '-')
}

pub fn is_id(word: &str, certainty: Certainty) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let is_number = digits == word.len();
    match certainty {
        Certainty::Possible => {
            let is_name = || regex_is_match!(r"^v\d$|^[a-z]{3,}-?\d$|^\d[a-z]+$|^https?:", word);
            (digits > 0 && !is_name())
                || regex_is_match!(r"^([0-9a-f]{8,}|[A-Za-z_-]*[a-z][A-Z][\w-]{14,})$", word)
        }
        // A shorter one is a count, or a word with a digit in it. A hexadecimal one may happen to
        // have no digit.
        Certainty::Likely => {
            let is_long = word.starts_with('#') || word.len() >= if is_number { 4 } else { 6 };
            is_long && (digits > 0 || regex_is_match!(r"\d|[a-f]{8}", word))
        }
        Certainty::Certain => {
            let is_long = word.len() >= 20 && digits >= 2 && word.is_ascii();
            digits > 0 && !is_number && (is_long || (word.len() >= 8 && is_hex(word)))
        }
    }
}
