//! The values that one spelling of a text masks, and another shows.

use super::wording::MASK;
use lazy_regex::regex::{self, Regex, RegexBuilder};

/// A shorter value is not masked within a text.
const MIN_VALUE: usize = 4;
const MAX_MASKS: usize = 8;

pub struct HiddenValues(Regex);

impl HiddenValues {
    /// What stands in `plain` where `masked` has its masks.
    pub fn between(masked: &str, plain: &str) -> Option<Self> {
        let pieces = Vec::from_iter(masked.split(MASK).map(regex::escape));
        if !(2..=MAX_MASKS + 1).contains(&pieces.len()) {
            return None;
        }
        let outline = Regex::new(&format!("^{}$", pieces.join("(.+?)"))).ok()?;
        let found = outline.captures(plain)?;
        let values = found.iter().skip(1).flatten().map(|value| value.as_str());
        let shown =
            values.filter(|value| !value.contains(MASK) && value.chars().count() >= MIN_VALUE);
        let choices = Vec::from_iter(shown.map(regex::escape));
        if choices.is_empty() {
            return None;
        }
        let mut pattern = RegexBuilder::new(&choices.join("|"));
        pattern.case_insensitive(true).build().ok().map(Self)
    }

    pub fn mask(&self, text: &str) -> String {
        self.0.replace_all(text, MASK).into_owned()
    }
}
