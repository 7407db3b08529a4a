//! What tags and attributes mean for a page.

use crate::worker::Role;
use lazy_regex::regex_is_match;

/// Too common in code to mean a control when they stand alone in a string.
const GENERIC: &str = "btn button row col item items text input link label name value title data \
    list table cell form container wrapper content active true false error status default primary \
    main page icon div span";

pub fn is_generic(text: &str) -> bool {
    let is_listed = || GENERIC.split(' ').any(|word| word == text);
    text.len() < 3 || !text.contains(char::is_alphabetic) || is_listed()
}

pub fn is_test_id(attribute: &str) -> bool {
    regex_is_match!(r"(?i)test[-_]?id$|^data-(test|cy|qa|pw|e2e)$", attribute)
}

/// Its value may be shown, or be a control's name.
pub fn is_shown(attribute: &str) -> bool {
    let is_technical = regex_is_match!(
        r"(?x) ^( class(name)? | id|type|href|to|src|key | (html)?for | role|name|style|variant
            | action|method | data-.* | on.* )$",
        attribute
    );
    !is_technical && !is_test_id(attribute)
}

/// A string in code that is more likely for people than for the program.
pub fn reads_like_prose(string: &str) -> bool {
    string.contains(' ')
        || string.starts_with(|letter: char| letter.is_uppercase() || !letter.is_ascii())
}

/// False where the tag is plainly not that of the role.
pub fn suits(role: &Role, tag: &str) -> bool {
    use Role::*;
    match tag {
        "button" => matches!(role, Button | Tab | MenuItem | Option | Switch | Combobox),
        "a" => matches!(role, Link | Tab | MenuItem),
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => matches!(role, Heading | Link | Region | Dialog),
        "p" | "title" | "td" | "th" => matches!(
            role,
            Cell | Row | ColumnHeader | RowHeader | Alert | Status | ListItem
        ),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::tells;

    #[test]
    fn what_is_for_the_program_is_told_from_what_is_for_people() {
        tells(is_generic, &["btn", "ok", "404"], &["checkout"]);
        tells(
            is_test_id,
            &["data-testid", "data-cy"],
            &["id", "data-label"],
        );
        tells(
            is_shown,
            &["placeholder", "aria-label"],
            &["classname", "onclick", "testid"],
        );
        tells(reads_like_prose, &["Save", "buy now", "保存"], &["save"]);
    }

    #[test]
    fn an_unknown_tag_suits_any_role() {
        tells(
            |tag| suits(&Role::Button, tag),
            &["button", "Fancy"],
            &["a", "h1", "td"],
        );
    }
}
