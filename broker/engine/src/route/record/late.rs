//! A value that the test gives as a function is masked only from its first use. What the page
//! showed of it before must not go into a route.

use crate::page::Page;
use crate::text::masks::masks;
use std::collections::BTreeSet;

/// Shorter values are not masked at all.
const MIN_LENGTH: usize = 4;
const MAX_TEXTS: usize = 100;

/// What masking has taken off a page.
pub struct Unmasked {
    /// The texts that the page no longer has.
    pub texts: Vec<String>,
    /// Each value that they held, and its mask.
    pub values: Vec<(String, String)>,
}

pub fn texts_of(page: &Page) -> BTreeSet<String> {
    let items = page
        .summary
        .items()
        .flat_map(|item| [item.name, item.value]);
    let texts = items.chain([page.url.as_str(), &page.title]);
    texts
        .filter(|text| text.len() >= MIN_LENGTH)
        .map(String::from)
        .collect()
}

impl Unmasked {
    pub fn between(before: &BTreeSet<String>, after: &BTreeSet<String>) -> Self {
        let texts: Vec<String> = before.difference(after).take(MAX_TEXTS).cloned().collect();
        let mut values = Vec::new();
        for masked in after.difference(before).take(MAX_TEXTS) {
            for span in masks(masked).take(MAX_TEXTS) {
                let (start, end) = (&masked[..span.start], &masked[span.end..]);
                let held = texts
                    .iter()
                    .filter_map(|text| text.strip_prefix(start)?.strip_suffix(end));
                // A mask with nothing around it fits every text, and its value is in them all.
                let value = held
                    .filter(|value| value.len() >= MIN_LENGTH)
                    .min_by_key(|value| value.len());
                values.extend(value.map(|value| (value.to_owned(), masked[span].to_owned())));
            }
        }
        values.sort();
        values.dedup();
        values.truncate(MAX_TEXTS);
        Unmasked { texts, values }
    }
}
