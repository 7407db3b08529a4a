//! An element in a hunk, reduced to what a test could depend on. Expressions, styling and layout
//! are left out.

use super::template::{HOLE, only_tags, rendered};
use lazy_regex::{regex, regex_is_match};
use std::fmt;
use std::ops::Range;

const STATE_ATTRIBUTES: [&str; 9] = [
    "hidden",
    "disabled",
    "readonly",
    "readOnly",
    "checked",
    "role",
    "aria-hidden",
    "aria-disabled",
    "aria-label",
];

/// A tag, with those of its fixed attributes that hide it, disable it or change its role.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    tag: String,
    /// Names and values, sorted.
    attributes: Vec<(String, String)>,
}

impl fmt::Display for State {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "<{}", self.tag)?;
        for (name, value) in &self.attributes {
            let sign = if value.is_empty() { "" } else { "=" };
            write!(out, " {name}{sign}{value}")?;
        }
        out.write_str(">")
    }
}

#[derive(Debug, PartialEq)]
pub struct Element {
    pub opening: Range<usize>,
    /// As far as the hunk goes.
    pub content: Range<usize>,
    pub state: State,
    /// How many rows, items and options it holds.
    pub items: usize,
    pub texts: Vec<String>,
}

/// The element whose opening tag holds `offset`, or is the last before it.
pub fn at(source: &str, offset: usize) -> Option<Element> {
    let text = only_tags(source);
    let start = text.get(..offset)?.rfind('<')?;
    let found = regex!(r"\A<([A-Za-z][\w.:-]*)([^<>]*)>").captures(&text[start..])?;
    let (whole, [tag, attributes]) = found.extract();
    let opening = start..start + whole.len();

    let is_void = attributes.ends_with('/') || matches!(tag, "input" | "img" | "br" | "hr");
    let rest = &text[opening.end..];
    let content = if is_void {
        ""
    } else {
        up_to_closing(rest, tag)
    };
    let items = regex!(r"<(tr|li|option|article|\w*(Row|Item|Card))\b").find_iter(content);
    let texts = regex!(r"<[^<>]*>").split(content).map(rendered);
    Some(Element {
        content: opening.end..opening.end + content.len(),
        opening,
        state: state(tag, attributes),
        items: items.count(),
        texts: texts
            .filter(|text| text.contains(char::is_alphanumeric))
            .collect(),
    })
}

fn up_to_closing<'a>(rest: &'a str, tag: &str) -> &'a str {
    let mut depth = 1;
    for found in regex!(r"<(/?)([A-Za-z][\w.:-]*)[^<>]*>").captures_iter(rest) {
        let (whole, [slash, name]) = found.extract();
        if name != tag || whole.ends_with("/>") {
            continue;
        }
        depth += if slash.is_empty() { 1 } else { -1 };
        if let Some(closing) = found.get(0).filter(|_| depth == 0) {
            return &rest[..closing.start()];
        }
    }
    rest
}

fn state(tag: &str, source: &str) -> State {
    let fixed = rendered(source).replace('\'', "\"");
    let hiding =
        regex!(r"(^|\s)(hidden|invisible|d-none)(\s|$)|display:\s*none|visibility:\s*hidden");
    let mut attributes = Vec::new();
    for found in regex!(r#"([\w:@.-]+)(?:=("[^"]*"|\S+))?"#).captures_iter(&fixed) {
        let name = &found[1];
        let value = found
            .get(2)
            .map_or("", |value| value.as_str().trim_matches('"'));
        if regex_is_match!(r"^(class|className|style)$", name) && hiding.is_match(value) {
            attributes.push(("hidden".into(), String::new()));
        } else if STATE_ATTRIBUTES.contains(&name) && !value.contains(HOLE) {
            attributes.push((name.into(), value.into()));
        }
    }
    attributes.sort_unstable();
    State {
        tag: tag.into(),
        attributes,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_elements_state_has_only_what_is_fixed_and_matters() {
        let state = |source| at(source, 1).unwrap().state.to_string();
        assert_eq!(
            state("<a role='tab' class='big d-none' disabled>"),
            "<a disabled hidden role=tab>"
        );
        assert_eq!(state("<a class='big' disabled={busy}>"), "<a>");
    }

    #[test]
    fn its_content_ends_at_its_own_closing_tag() {
        let element = at("<ul><li>A<ul><li>B</ul></ul><li>C", 1).unwrap();
        assert_eq!(
            (element.items, element.texts),
            (2, vec!["A".into(), "B".into()])
        );
    }
}
