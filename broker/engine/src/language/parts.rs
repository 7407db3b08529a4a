//! Where one part of an aim ends and the next begins.

use super::quotes::outside_quotes;
use lazy_regex::{regex, regex_is_match};

/// Words that begin a new clause after a comma or "and".
const STRONG_VERBS: &str = "add attach change check choose clear click confirm create delete drag \
    enter expect fill go hover invite log open pick press remove rename save scroll search select \
    set sign submit switch tick turn type uncheck untick upload verify";
/// These do so only after a comma: they are too common in labels such as "Save and continue".
const WEAK_VERBS: &str = "accept apply buy cancel close continue dismiss edit find make move pay \
    place put return see send update visit wait";
const LEAD_INS: &str = "after as at before for from if in inside on once to under using when \
    while with within without";

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn is_verb(word: &str) -> bool {
    is_listed(STRONG_VERBS, word) || is_listed(WEAK_VERBS, word)
}

fn first_word(text: &str) -> &str {
    let ends_word = |letter: char| !letter.is_alphanumeric() && letter != '{';
    text.split(ends_word).next().unwrap_or_default()
}

/// Whether the `joint` between a clause and the rest of the aim ends a part.
fn ends_part(clause: &str, joint: &str, rest: &str) -> bool {
    if regex_is_match!(r"[!?;]|then|finally|after that", joint) {
        return true;
    }
    let next = first_word(rest);
    if joint.starts_with('.') {
        let is_abbreviated = regex_is_match!(r"\b(\p{L}|Mrs?|Ms|Dr|St|No|Inc|Ltd|etc|vs)$", clause);
        return !is_abbreviated || is_verb(&next.to_lowercase()) || joint.contains("Then");
    }
    let opening = first_word(clause).to_lowercase();
    if is_listed(LEAD_INS, &opening) && !clause.contains(',') {
        return false;
    }
    if joint.contains('\n') {
        is_verb(&next.to_lowercase())
    } else if joint.starts_with(',') {
        is_verb(next)
    } else {
        is_listed(STRONG_VERBS, next)
    }
}

/// Splits at sentences and clauses outside quotes.
pub fn split(aim: &str) -> Vec<String> {
    let joints = regex!(
        r"(?x) (?: [.!?;]\s+ | \s*\n\s* | ,\s+ | \s+ )
        (?: [Aa]nd\s+ )?
        (?: (?:[Tt]hen|[Ff]inally|[Aa]fter\ that),?\s+ )?"
    );
    let outside = outside_quotes(aim);
    let mut parts = Vec::new();
    let mut from = 0;
    for joint in joints.find_iter(&outside) {
        let is_mere_space = joint.as_str().trim_matches([' ', '\t']).is_empty();
        let clause = &outside[from..joint.start()];
        if !is_mere_space && ends_part(clause, joint.as_str(), &outside[joint.end()..]) {
            parts.push(&aim[from..joint.start()]);
            from = joint.end();
        }
    }
    parts.push(aim[from..].trim_end_matches(['.', ';']));
    parts
        .into_iter()
        .map(str::trim)
        .filter(|part| part.contains(char::is_alphanumeric))
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::quotes::quotations;
    use proptest::prelude::*;

    #[test]
    fn an_aim_splits_at_sentences_and_clauses_outside_quotes() {
        let cases: &[(&str, &[&str])] = &[
            (
                "Open General, type {name} into Name, then click Save Changes",
                &[
                    "Open General",
                    "type {name} into Name",
                    "click Save Changes",
                ],
            ),
            (
                "Type \"Hi. Then, click\" into Note. Send it.",
                &["Type \"Hi. Then, click\" into Note", "Send it"],
            ),
            (
                "Sign in with {email}, {password} and {code}",
                &["Sign in with {email}, {password} and {code}"],
            ),
            (
                "In the Billing card, click Edit and type 'it's 4.5; ok' there",
                &[
                    "In the Billing card, click Edit",
                    "type 'it's 4.5; ok' there",
                ],
            ),
            (
                "Invite Dr. Smith. Choose plan B. Click Save and continue",
                &[
                    "Invite Dr. Smith",
                    "Choose plan B",
                    "Click Save and continue",
                ],
            ),
            (
                "Open Ada's page; open Bob's page\r\n\r\nSave",
                &["Open Ada's page", "open Bob's page", "Save"],
            ),
        ];
        for (aim, parts) in cases {
            assert_eq!(split(aim), *parts);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn splitting_keeps_every_quotation_whole(
            around in "([a-zé]{1,5}[,.;]? |then |and click ){0,6}",
            inner in "[a-zé .,;]{1,20}",
        ) {
            let parts = split(&format!("{around}type \"{inner}\" {around}"));
            let is_whole = parts.iter().any(|part| quotations(part) == [inner.as_str()]);
            prop_assert!(is_whole, "{parts:?}");
        }

        #[test]
        fn any_text_splits_without_a_panic(aim in "[\\PC\"'“”.,\n ]{0,60}") {
            prop_assert!(split(&aim).iter().all(|part| aim.contains(part.as_str())));
        }
    }
}
