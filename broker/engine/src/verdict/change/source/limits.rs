//! The limits of a form's fields, which a library or the browser puts into its own messages.

use lazy_regex::{regex, regex_is_match};

pub struct Limit<'a> {
    /// As `min` or `maxLength`.
    pub name: &'a str,
    pub number: &'a str,
}

pub fn in_line(line: &str) -> impl Iterator<Item = Limit<'_>> {
    let limit = regex!(
        r#"(?x) (Math\.)? (?-u:\b) ( (?:[mM](?:in|ax)|M(?:IN|AX)) (?:imum|length|[_A-Z][A-Za-z_]*)? )
        ["']? \ * [(:=] \ * ["'{]? ([0-9]+)"#
    );
    let limits = limit.captures_iter(line);
    limits
        .filter(|found| found.get(1).is_none())
        .filter_map(|found| {
            Some(Limit {
                name: found.get(2)?.as_str(),
                number: found.get(3)?.as_str(),
            })
        })
}

pub fn states_a_limit(text: &str) -> bool {
    regex_is_match!(
        r"(?i)[<>≤≥]=? ?\d|\b(at (least|most)|(less|more|fewer|greater|longer|shorter) than|m(in|ax)imum|characters?)\b",
        text
    )
}
