//! What the description of a change says of it.

use super::names::name_words;
use crate::text::quotes::quotations;
use crate::text::words::stems;
use crate::verdict::markup::is_generic;
use lazy_regex::regex_is_match;
use std::collections::BTreeSet;

fn stems_of(text: &str) -> BTreeSet<String> {
    let mut words = name_words(text);
    words.retain(|word| !is_generic(word) || !word.is_ascii());
    stems(&words.join(" ")).collect()
}

pub fn speaks_of(description: &str, texts: &str) -> bool {
    !stems_of(description).is_disjoint(&stems_of(texts))
}

/// It quotes one of the texts, or has two of the words in which they differ. One may be chance.
pub fn announces(description: &str, old: &str, new: &str) -> bool {
    let said = stems_of(description);
    let differing = &stems_of(old) ^ &stems_of(new);
    let quotes = quotations(description)
        .into_iter()
        .any(|quoted| quoted == new || quoted == old);
    !undoes(description) && (quotes || said.intersection(&differing).count() > 1)
}

/// One of its lines says that the thing was taken away, or put there.
pub fn announces_coming_or_going(description: &str, texts: &str) -> bool {
    let says_so = |line: &&str| {
        regex_is_match!(
            r"(?i)\b(remov|drop|delet|retir|hid(e|ing)|replac|no longer|optional|add|show)",
            line
        )
    };
    let mut lines = description.lines().filter(says_so);
    !undoes(description) && lines.any(|line| speaks_of(line, texts))
}

/// Git's words for a revert, which repeat those of the change that it undoes.
fn undoes(description: &str) -> bool {
    regex_is_match!(r"(?im)^revert\b|This reverts commit", description)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;

    #[test]
    fn one_shared_word_announces_nothing() {
        tells(
            |description| announces(description, "Place hold", "Reserve"),
            &["Say reserve instead of hold", "Call it \"Reserve\""],
            &["Faster holds", "Revert \"Say hold, not reserve\""],
        );
        tells(
            |description| announces_coming_or_going(description, "export-button"),
            &["Remove the export"],
            &["Faster export", "Remove a button"],
        );
        tells(
            |description| speaks_of(description, "renewAll"),
            &["Renewals"],
            &["Fines"],
        );
    }
}
