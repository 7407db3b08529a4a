//! What a route is stored under. Stored routes are found by it, so nothing here may change.

use crate::aim::Aim;
use crate::text::ids::{Certainty, is_id};
use lazy_regex::{Captures, regex};

/// It holds all that could make the same words mean other actions, and no value.
pub fn of(aim: &Aim, names: &[Vec<String>], within: &str, path: &str, occurrence: u32) -> String {
    let options = (&aim.success, aim.verify, aim.allow_errors, general(within));
    let mut identity = serde_json::json!([aim.parts, names, options, path, occurrence]);
    if !aim.verified_parts.is_empty() {
        identity = serde_json::json!([identity, aim.verified_parts]);
    }
    blake3::hash(identity.to_string().as_bytes()).to_string()
}

/// The locator without what differs between runs. This is part of the key's format, and so cannot
/// follow `text::dates`.
fn general(locator: &str) -> String {
    if locator.is_empty() {
        return String::new();
    }
    let varying = regex!(
        r"(?x) \p{Sc}\s?\d[\d,.]*
        | (?<email> [\w.+-]+@[\w-]+(?:\.[\w-]+)+ )
        | (?<time> \d{4}-\d\d-\d\d(?:[T\ ][\d:.]+Z?)? | \b\d{1,2}[/.]\d{1,2}[/.]\d{2,4}\b
            | \b\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:\ ?[AaPp][Mm]\b)?
            | (?:\b\d{1,2}\ )?\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?
              \ \d{1,4}\b(?:,\ \d{4})?
            | \b\d+\ (?:day|week|month|year)s?\ ago\b | \b[Jj]ust\ now\b
            | (?i:\b(?:\d+|an?)\ ?(?:s|secs?|seconds?|m|mins?|minutes?|hours?)\ ago\b) )
        | \b\d+[.,]\d[\d.,]*
        | (?<id> \#\d+ | \b[\w-]*(?:\d|[a-f]{8})[\w-]* )"
    );
    let replaced = varying.replace_all(locator, |found: &Captures| {
        let mut kinds = ["email", "time", "id"].into_iter();
        let kind = kinds.find(|kind| found.name(kind).is_some());
        let kind = kind.filter(|&kind| kind != "id" || is_id(&found[0], Certainty::Likely));
        kind.map_or_else(|| found[0].into(), |kind| format!("<{kind}>"))
    });
    replaced.into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_locator_is_keyed_as_the_releases_keyed_it() {
        assert_eq!(
            super::general("getByText('Market 3, #17, $1200, row-1042, 2 mins ago').nth(2)"),
            "getByText('<time>, <id>, $1200, <id>, <time>').nth(2)"
        );
    }
}
