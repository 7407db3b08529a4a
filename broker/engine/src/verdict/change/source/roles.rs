//! What a tag's name says of its element.

use super::names::name_words;

/// The role of an HTML tag, or the one that a component's name ends in. Empty if there is none.
pub fn role_of(tag: &str, input_type: &str) -> &'static str {
    let last_word = name_words(tag).pop().unwrap_or_default();
    match (last_word.as_str(), input_type) {
        ("button" | "btn", _) | ("input", "submit" | "button" | "reset") => "button",
        ("a" | "link" | "anchor", _) => "link",
        ("h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "heading", _) => "heading",
        ("checkbox", _) | ("input", "checkbox") => "checkbox",
        ("radio", _) | ("input", "radio") => "radio",
        ("input", "number") => "spinbutton",
        ("input", "search") => "searchbox",
        ("input", "range") | ("slider", _) => "slider",
        ("input" | "textarea" | "field", _) => "textbox",
        ("select" | "combobox", _) => "combobox",
        ("dialog" | "modal", _) => "dialog",
        ("item", _) if tag.to_lowercase().contains("menu") => "menuitem",
        ("li", _) => "listitem",
        ("ul" | "ol", _) => "list",
        ("tr" | "row", _) => "row",
        ("td" | "cell", _) => "cell",
        ("th", _) => "columnheader",
        ("nav", _) => "navigation",
        ("aside", _) => "complementary",
        ("img", _) => "img",
        ("table", _) => "table",
        ("option", _) => "option",
        ("switch", _) => "switch",
        ("tab", _) => "tab",
        ("menu", _) => "menu",
        ("main", _) => "main",
        ("article", _) => "article",
        _ => "",
    }
}

/// A component, which may render any tag.
pub fn is_component(tag: &str) -> bool {
    tag.contains(['-', '.', ':']) || tag.contains(char::is_uppercase)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;

    #[test]
    fn a_component_is_known_by_its_name() {
        tells(is_component, &["Menu.Item", "x-card"], &["div"]);
        tells(
            |tag| role_of(tag, "") == "button",
            &["button", "IconButton", "v-btn"],
            &["ButtonGroup"],
        );
    }
}
