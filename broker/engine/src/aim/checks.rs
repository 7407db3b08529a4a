//! What a check rests on.

use super::instruction::expected_text;
use super::purpose::Subject;
use crate::text::quotes::{outside_quotes, quotations, read, unquote};
use crate::text::words::words;
use lazy_regex::{regex, regex_is_match};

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

/// The texts that the page has to show, if that is all that the check asks.
pub fn expected_texts(check: &str) -> Vec<&str> {
    match expected_text(check) {
        Some(text) => vec![text],
        None if asks_only_for_text(check) && Subject::all_in(check).is_empty() => quotations(check),
        None => Vec::new(),
    }
}

/// The text that must not show, if that is all that the check asks.
pub fn absent_text(check: &str) -> Option<&str> {
    let form = regex!(
        r"(?xi) ^(?:(?:check|verify|confirm|ensure|expect|make\ sure)\ (?:that\ )?)?
        (?:the\ )?(?:text\ |message\ )?(\W_+\W)\ (?:is|should|to)\ (?:be\ )?
        (?:gone|(?:not|no\ longer)\ (?:be\ )?(?:shown|visible|displayed))[.!]*$"
    );
    read(form, check).map(|[text]| unquote(text))
}

/// It says that what it quotes is on the page, so it cannot hold where that is missing.
pub fn needs_its_quotations(check: &str) -> bool {
    let words = outside_quotes(check);
    let is_open = regex_is_match!(
        r"(?xi) \b( not? | never | none | nothing | cannot | without | gone | hidden | closed | removed | deleted
            | disappear\w* | absent | missing | empty | or | if | whether | unless | like | such | similar | e\.g
            | from | instead | than | was | were | renamed | replaced )\b | n['’]t\b",
        &words
    );
    let shows_it = regex_is_match!(
        r"(?xi) \b( shows? | says? | reads? | contains? | displays? | lists? | see )\ \W_+\W
        | \W_+\W\ (\w+\ )?( appears? | (is|be)\ (shown|visible|displayed|listed) )\b",
        &words
    );
    shows_it && !is_open && quotations(check).len() == 1
}

/// Besides what it asks to be done, the part says how things should then be.
pub fn holds_a_check(part: &str) -> bool {
    regex_is_match!(
        r"(?xi) \b( (check|confirm|see)\ (that|whether|if) | make\ sure
            | verify | ensure | expect | assert | should | must )\b",
        &regex!(r"(?i)^(click|press|tap)( on| the)? \S+").replace(&outside_quotes(part), "")
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;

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
    fn a_quotation_is_needed_only_where_the_check_says_that_it_shows() {
        tells(
            needs_its_quotations,
            &[
                r#"Check that the log shows "Signed in""#,
                r#"The "Paid" badge is visible"#,
            ],
            &[
                r#"Check that the list does not show "Ada""#,
                r#"The page says "Saved" or the like"#,
                r#"Check that "Ada" has left"#,
            ],
        );
        assert_eq!(
            absent_text(r#"Check that "Ada" is no longer shown"#),
            Some("Ada")
        );
        assert_eq!(
            absent_text(r#"Check that "Ada" is not shown in Admins"#),
            None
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
            &["Check the box", r#"Click "Verify""#, "click Verify"],
        );
    }
}
