//! What the name of an action or a matcher says about its step.

use lazy_regex::regex_is_match;

pub fn counts(action: &str) -> bool {
    regex_is_match!(r"(?i)count", action)
}

/// It may pass though its locator finds nothing.
pub fn passes_without_element(action: &str) -> bool {
    regex_is_match!(r"(?i)not|hidden|count", action)
}

/// One more element could make it fail.
pub fn wants_absence(action: &str) -> bool {
    regex_is_match!(r"(?i)^not\b|hidden", action)
}

/// What it expected is text of the app's, and no state or number.
pub fn expects_text(action: &str) -> bool {
    !regex_is_match!(
        r"(?i)count|visible|hidden|enabled|disabled|checked|css|attached",
        action
    )
}

pub fn expects_whole_text(action: &str) -> bool {
    regex_is_match!(r"(?i)have(text|title|value)", action)
}

pub fn expects_url(action: &str) -> bool {
    regex_is_match!(r"(?i)url", action)
}

/// It is about what the element holds, and not about its state.
pub fn reads_content(action: &str) -> bool {
    regex_is_match!(r"(?i)text|contain|value|count", action)
}

pub fn reads_value(action: &str) -> bool {
    action.contains("Value")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::tells;

    #[test]
    fn a_matcher_is_known_by_its_name() {
        tells(counts, &["toHaveCount", "toHaveRowCount"], &["toHaveText"]);
        tells(
            passes_without_element,
            &["not.toBeVisible", "toBeHidden"],
            &["click"],
        );
        tells(
            wants_absence,
            &["not.toBeVisible", "toBeHidden"],
            &["toBeVisible", "notify"],
        );
        tells(
            expects_text,
            &["toContainText", "toHaveURL"],
            &["toBeChecked", "toHaveCSS"],
        );
        tells(expects_whole_text, &["toHaveText"], &["toContainText"]);
        tells(expects_url, &["toHaveURL"], &["toHaveTitle"]);
        tells(reads_content, &["toHaveValue"], &["toBeEnabled"]);
        tells(reads_value, &["toHaveValue"], &["evaluate"]);
    }
}
