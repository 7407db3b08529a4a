//! What a check rests on.

use super::quotes::{outside_quotes, quotations};
use super::words::words;
use lazy_regex::regex_is_match;

/// Any other word may ask for more than that a text is there.
const PLAIN_WORDS: &[&str] = &[
    "a",
    "address",
    "and",
    "appear",
    "appears",
    "assert",
    "be",
    "check",
    "confirm",
    "contain",
    "contains",
    "displayed",
    "ensure",
    "expect",
    "has",
    "have",
    "i",
    "is",
    "make",
    "message",
    "page",
    "path",
    "s",
    "say",
    "says",
    "see",
    "should",
    "show",
    "shown",
    "shows",
    "sure",
    "text",
    "that",
    "the",
    "title",
    "titled",
    "to",
    "url",
    "verify",
    "visible",
    "you",
];

/// It holds whenever the texts that it quotes are there.
pub fn asks_only_for_text(check: &str) -> bool {
    let rest = outside_quotes(check);
    let has_comparison = rest.contains(['<', '>', '≤', '≥', '≠']);
    let is_plain = |word: String| PLAIN_WORDS.contains(&word.as_str());
    !quotations(check).is_empty() && !has_comparison && words(&rest).all(is_plain)
}

/// Besides what it asks to be done, the part says how things should then be.
pub fn holds_a_check(part: &str) -> bool {
    regex_is_match!(
        r"(?xi) \b( (check|confirm|see)\ (that|whether|if) | make\ sure
            | verify | ensure | expect | assert | should | must )\b",
        &outside_quotes(part)
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::tells;

    #[test]
    fn a_check_rests_on_its_quotations_only_if_it_says_nothing_else() {
        tells(
            asks_only_for_text,
            &[
                r#"Expect "Not found""#,
                r#"The page should show "A" and "B""#,
            ],
            &[
                r#"Check that "Balance" is above 5000"#,
                r#"Check that "A" > "B""#,
                r#""Saved" is not shown"#,
                r#"Prüfe, dass "Fehler" fehlt"#,
                "Expect the page",
            ],
        );
    }

    #[test]
    fn a_task_may_hold_a_check() {
        tells(
            holds_a_check,
            &[
                "Open it and check that it is paid",
                "Pay, which should fail",
            ],
            &["Check the box", r#"Click "Verify""#],
        );
    }
}
