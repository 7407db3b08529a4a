//! What a control's name says about the control.

use super::words::words;
use lazy_regex::{regex, regex_is_match};

const MAX_IDENTIFIER_BYTES: usize = 60;

/// A field with two labels that say the same has them both in its accessible name.
pub fn said_once(name: &str) -> &str {
    match name.split_at_checked(name.len() / 2) {
        Some((first, rest)) if !first.is_empty() && rest.strip_prefix(' ') == Some(first) => first,
        _ => name,
    }
}

/// A label without the colon or the star that follows it.
pub fn without_marks(label: &str) -> &str {
    label.trim_end_matches([':', '*', ' '])
}

/// A name without what follows it as an aside: "Card Number (8 digits only)", "Inbox 3".
pub fn without_aside(name: &str) -> &str {
    let aside = regex!(r"\s*(\(.*\)|\[.*\]|[:,] .*| [-–—] .*| \d+)[\s*:]*$");
    aside
        .find(name)
        .map_or(name, |found| &name[..found.start()])
}

/// Too short to say what the control does.
pub fn says_little(name: &str) -> bool {
    let letters = name.chars().filter(|letter| letter.is_alphanumeric());
    letters.map(char::len_utf8).sum::<usize>() <= 2
}

/// One or two capitals, as in an avatar. They are some user's own.
pub fn is_initials(name: &str) -> bool {
    let are_capitals = || {
        name.chars()
            .all(|letter| letter.is_uppercase() || letter.is_ascii_digit())
    };
    (1..=2).contains(&name.chars().count()) && are_capitals() && name != "OK"
}

/// A lone capital, which is somebody's initial even if an aim has it too.
pub fn is_initial(name: &str) -> bool {
    regex_is_match!(r"^\p{Lu}$", name)
}

pub fn turns_page(name: &str) -> bool {
    regex_is_match!(r"(?i)^(next|previous) page$|^(show|load) more$", name)
}

/// It is rightly clicked many times over.
pub fn steps_through(name: &str) -> bool {
    regex_is_match!(
        r"(?i)^[+\-−<>‹›]$|\b(next|previous|back|more|increase|decrease|refresh)\b",
        name
    )
}

/// Two names such as a list gives its entries: "Buy sofa" and "Buy lamp", or two prices.
pub fn are_alternatives(one: &str, other: &str) -> bool {
    let has_digit = |name: &str| name.contains(char::is_numeric);
    let lead = |name| str::split_once(name, ' ').map(|(lead, _)| lead);
    (has_digit(one) && has_digit(other)) || (lead(one).is_some() && lead(one) == lead(other))
}

/// Such a button often counts as its form's submit only because it was given no type.
pub fn backs_out(name: &str) -> bool {
    regex_is_match!(r"(?i)^(close|cancel|back|dismiss|[×✕x])$", name)
}

/// A link can write too, by its address or by a script.
pub fn may_write(name: &str) -> bool {
    regex_is_match!(r"(?i)\b(delete|remove|cancel|log ?out|sign ?out)\b", name)
}

pub fn is_search(name: &str) -> bool {
    regex_is_match!(r"(?i)search|filter|find", name)
}

/// The name or locator of a field whose value must never be shown.
pub fn holds_secret(field: &str) -> bool {
    regex_is_match!(
        r"(?i)pass|pwd|secret|token|credential|api.?key|\bpin\b|otp|cv[cv]|security.?code|card.?n|ssn",
        field
    )
}

/// The label is the input's name written out: `firstName` and "First name".
pub fn spells_input(label: &str, input: &str) -> bool {
    words(label).collect::<String>() == words(input).collect::<String>()
}

/// The label has each word of the input's name: `email` and "Email address".
pub fn mentions_input(label: &str, input: &str) -> bool {
    let spaced = regex!(r"(\p{Ll})(\p{Lu})").replace_all(input, "$1 $2");
    words(&spaced).all(|word| words(label).any(|said| said == word))
}

/// A name for the value that goes into a field: `firstName` for "First name *".
pub fn identifier(label: &str) -> Option<String> {
    let unmasked = regex!(r"\{[^{}]*\}").replace_all(without_aside(label), " ");
    let lower = unmasked.to_lowercase().replace("e-mail", "email");
    let is_filler = |word: &&str| regex_is_match!(r"^(a|an|the|your|enter|please)$", word);
    let words = regex!(r"\p{L}[\p{L}\p{Nd}]{0,19}").find_iter(&lower);
    let mut words = words
        .map(|word| word.as_str())
        .filter(|word| !is_filler(word));
    let mut name = words.next()?.to_owned();
    for word in words.take(2) {
        let mut letters = word.chars();
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        name.extend(letters);
    }
    Some(name).filter(|name| name.len() <= MAX_IDENTIFIER_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;

    #[test]
    fn a_name_loses_only_what_repeats_or_trails_it() {
        assert_eq!(
            ["Email Email", "Email Address"].map(said_once),
            ["Email", "Email Address"]
        );
        assert_eq!(["City: *", "A*B"].map(without_marks), ["City", "A*B"]);
        let names = [
            "Inbox 3",
            "Phone - optional",
            "Card (8 digits)",
            "Save draft",
            "E-mail",
        ];
        assert_eq!(
            names.map(without_aside),
            ["Inbox", "Phone", "Card", "Save draft", "E-mail"]
        );
    }

    #[test]
    fn short_names_are_told_from_words() {
        tells(says_little, &["", "×", "Go"], &["Add", "保存"]);
        tells(is_initials, &["A", "ÉK"], &["OK", "Al", "ABC", ""]);
        tells(is_initial, &["A"], &["AB", "a"]);
    }

    #[test]
    fn a_name_hints_at_what_its_control_does() {
        tells(
            turns_page,
            &["Next page", "Load more"],
            &["Next", "Delete next page"],
        );
        tells(steps_through, &["+", "Next month"], &["Save", "Backup"]);
        tells(
            may_write,
            &["Sign out", "Delete all"],
            &["Deleted items", "Orders"],
        );
        tells(
            |name| are_alternatives(name, "Book BA 12"),
            &["Book the ferry", "LH 4, $90"],
            &["Book", "Cancel it"],
        );
        tells(backs_out, &["Close", "×"], &["Close account", "Save"]);
        tells(is_search, &["Search users", "Quick filter"], &["Name"]);
        tells(
            holds_secret,
            &["Password", "API key", "PIN"],
            &["Email", "Shipping"],
        );
    }

    #[test]
    fn a_label_is_matched_with_an_inputs_name() {
        tells(
            |label| spells_input(label, "firstName"),
            &["First name:"],
            &["First name again"],
        );
        tells(
            |label| mentions_input(label, "firstName"),
            &["Your first name"],
            &["Last name"],
        );
    }
}
