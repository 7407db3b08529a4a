//! What a word is, and which words mean something.

use lazy_regex::regex;

const FILLER: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "has", "i", "in", "into", "is",
    "it", "its", "my", "of", "on", "or", "that", "the", "then", "this", "to", "was", "with", "you",
    "your",
];

/// Lower-case runs of letters and digits.
pub fn words(text: &str) -> impl Iterator<Item = String> + '_ {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// The words that carry meaning, without a plural `s`. Scripts without spaces count by character.
pub fn terms(text: &str) -> impl Iterator<Item = String> + '_ {
    let word = regex!(
        r"(?x) [\p{Han}\p{Hiragana}\p{Katakana}]
        | [\p{Alphabetic}\p{N}--\p{Han}--\p{Hiragana}--\p{Katakana}]+"
    );
    // Most texts are ASCII, and splitting is far quicker than the expression.
    let plain = text.is_ascii().then(|| words(text));
    let found = || {
        word.find_iter(text)
            .map(|word| word.as_str().to_lowercase())
    };
    let other = plain.is_none().then(found);
    (plain.into_iter().flatten())
        .chain(other.into_iter().flatten())
        .filter(|word| !FILLER.contains(&word.as_str()))
        .map(|mut word| {
            if word.len() > 3 && word.ends_with('s') {
                word.pop();
            }
            word
        })
}

/// The first five letters of each term, so that "renewal" meets "renew".
pub fn stems(text: &str) -> impl Iterator<Item = String> + '_ {
    terms(text).filter(|term| term.len() > 2).map(|mut term| {
        term.truncate(term.char_indices().nth(5).map_or(term.len(), |(at, _)| at));
        term
    })
}

/// Words and single marks.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let token = regex!(
        r"(?x) [\p{Han}\p{Hiragana}\p{Katakana}]
        | [\p{Alphabetic}\p{N}--\p{Han}--\p{Hiragana}--\p{Katakana}]+
        | \S"
    );
    token.find_iter(text).map(|found| found.as_str())
}

pub fn share_a_term(one: &str, other: &str) -> bool {
    terms(one).any(|term| terms(other).any(|said| said == term))
}

/// Whether `phrase` occurs in `text` other than as part of a longer word or number.
pub fn contains_phrase(text: &str, phrase: &str) -> bool {
    #[cfg(test)]
    crate::effort::note_look();
    // From this character on, scripts put no spaces between their words.
    let is_spaced = |letter: char| letter.is_alphanumeric() && letter < '\u{2e80}';
    let are_joined = |left: Option<char>, right: Option<char>| {
        left.is_some_and(is_spaced) && right.is_some_and(is_spaced)
    };
    let stands_alone = |at: usize| {
        let before = text[..at].chars().next_back();
        let after = text[at + phrase.len()..].chars().next();
        !are_joined(before, phrase.chars().next()) && !are_joined(phrase.chars().next_back(), after)
    };
    !phrase.is_empty() && text.match_indices(phrase).any(|(at, _)| stands_alone(at))
}

/// Whole and decimal numbers, with their sign.
pub fn numbers(text: &str) -> impl Iterator<Item = &str> {
    regex!(r"-?\d+(\.\d+)?")
        .find_iter(text)
        .map(|found| found.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;

    #[test]
    fn a_phrase_inside_a_longer_word_is_no_match() {
        assert!(contains_phrase("Place order now", "order"));
        assert!(!contains_phrase("reorder", "order"));
        assert!(!contains_phrase("Item 10", "Item 1"));
        assert!(contains_phrase("保存しました", "保存"));
    }

    #[test]
    fn terms_leave_out_fillers_and_plurals() {
        assert!(terms("The Orders of his 注文").eq(["order", "his", "注", "文"]));
        assert!(stems("Renewal is up").eq(["renew"]));
        assert!(tokens("Pay $5!").eq(["Pay", "$", "5", "!"]));
        tells(
            |text| share_a_term(text, "Open the orders"),
            &["Order 7"],
            &["The basket"],
        );
    }

    #[test]
    fn numbers_are_found_whole() {
        assert!(numbers("From -2.5 to 40%").eq(["-2.5", "40"]));
    }
}
