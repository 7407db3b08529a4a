//! An element in a hunk, reduced to what a test could depend on. Expressions, styling and layout are left out.

use super::units::{HOLE, only_tags, rendered};
use lazy_regex::{regex, regex_is_match};
use std::ops::Range;

#[derive(Debug, PartialEq)]
pub struct Element {
    pub opening: Range<usize>,
    /// As far as the hunk goes.
    pub content: Range<usize>,
    /// The tag's name, and those of its fixed attributes that hide it, disable it or change its role.
    pub state: Vec<String>,
    /// How many rows, items and options it holds.
    pub items: usize,
    pub texts: Vec<String>,
}

/// The element whose opening tag holds `offset`, or is the last before it.
pub fn at(source: &str, offset: usize) -> Option<Element> {
    let text = only_tags(source);
    let start = text.get(..offset)?.rfind('<')?;
    let found = regex!(r"\A<([A-Za-z][\w.:-]*)([^<>]*)>").captures(&text[start..])?;
    let (name, attributes, opening) = (&found[1], &found[2], start..start + found[0].len());

    let mut depth = usize::from(!attributes.ends_with('/') && !matches!(name, "input" | "img" | "br" | "hr"));
    let mut end = if depth == 0 { opening.end } else { text.len() };
    let same_tags = regex!(r"<(/?)([A-Za-z][\w.:-]*)[^<>]*>")
        .captures_iter(&text[opening.end..end])
        .filter(|tag| &tag[2] == name && !tag[0].ends_with("/>"));
    for tag in same_tags {
        depth = if tag[1].is_empty() { depth + 1 } else { depth - 1 };
        if depth == 0 {
            end = opening.end + tag.get(0)?.start();
            break;
        }
    }

    let fixed = rendered(attributes).replace('\'', "\"");
    let mut state = vec![name.to_owned()];
    for attribute in regex!(r#"([\w:@.-]+)(?:=("[^"]*"|\S+))?"#).captures_iter(&fixed) {
        let value = attribute.get(2).map_or("", |it| it.as_str().trim_matches('"'));
        let hides = matches!(&attribute[1], "class" | "className" | "style")
            && regex_is_match!(r"(^|\s)(hidden|invisible|d-none)(\s|$)|display:\s*none|visibility:\s*hidden", value);
        let matters = matches!(
            &attribute[1],
            "hidden"
                | "disabled"
                | "readonly"
                | "readOnly"
                | "checked"
                | "role"
                | "aria-hidden"
                | "aria-disabled"
                | "aria-label"
        );
        if hides || (matters && !value.contains(HOLE)) {
            state.push(if hides { "hidden".into() } else { format!("{}={value}", &attribute[1]) });
        }
    }
    state[1..].sort_unstable();
    let content = &text[opening.end..end];
    let items = regex!(r"<(tr|li|option|article|\w*(Row|Item|Card))\b").find_iter(content).count();
    let texts =
        regex!(r"<[^<>]*>").split(content).map(rendered).filter(|text| text.contains(char::is_alphanumeric)).collect();
    Some(Element { content: opening.end..end, opening, state, items, texts })
}
