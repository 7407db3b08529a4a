//! The elements of a hunk, as a tree. A hunk is a fragment, so an element may lack its end, and an
//! end its element.

use super::attributes::plain_name;
use super::roles::{is_component, role_of};
use crate::text::template::{HOLE, closing, only_tags, rendered};
use crate::verdict::markup::is_test_id;
use lazy_regex::{regex, regex_captures, regex_find, regex_is_match};
use std::fmt;
use std::ops::Range;

const MAX_DEPTH: usize = 100;
const MAX_ATTRIBUTES: usize = 100;
/// How much of an element's content is read for its texts.
const MAX_CONTENT: usize = 20_000;

/// A tag, with those of its fixed attributes that hide it, disable it or change its role.
#[derive(Clone, Debug, PartialEq)]
pub struct TagState {
    pub tag: String,
    pub role: String,
    /// Sorted.
    pub flags: Vec<String>,
}

impl TagState {
    /// Of the element that a line of DOM code creates.
    pub fn created_in(line: &str) -> Option<TagState> {
        let (_, tag) = regex_captures!(r#"createElement\(["']([a-z][a-z0-9]*)"#, line)?;
        Some(state(tag, &[]))
    }

    /// Whether the page has it as this tag, as far as its name tells.
    pub fn may_be(&self, tag: &str) -> bool {
        let acts_so =
            is_component(&self.tag) && !self.role.is_empty() && self.role == role_of(tag, "");
        self.tag == tag || acts_so
    }
}

impl fmt::Display for TagState {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "<{}", self.tag)?;
        for flag in &self.flags {
            write!(out, " {flag}")?;
        }
        if self.role != role_of(&self.tag, "") {
            write!(out, " role={}", self.role)?;
        }
        out.write_str(">")
    }
}

#[derive(Debug)]
pub struct SourceElement {
    pub opening: Range<usize>,
    /// As far as the hunk goes.
    pub content: Range<usize>,
    /// The nearest around it that the page has too.
    pub parent: Option<usize>,
    pub state: TagState,
    /// Names and values, with a hole for each expression.
    pub attributes: Vec<(String, String)>,
}

impl SourceElement {
    /// A row, an item or an option.
    pub fn is_item(&self) -> bool {
        regex_is_match!(
            r"^(tr|li|option|article|\w*(Row|Item|Card))$",
            &self.state.tag
        )
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(own, _)| own == name);
        found.map(|(_, value)| value.as_str())
    }

    /// An option's value as the source has it, be that an expression. Without one, its content.
    pub fn written_value<'a>(&self, source: &'a str) -> &'a str {
        let name = regex!(r"[\s:\[]value\]?=").find(&source[self.opening.clone()]);
        let value = name.and_then(|name| {
            let start = self.opening.start + name.end();
            source.get(start..value_end(source, start)?)
        });
        let content = || source[self.content.clone()].trim();
        value.unwrap_or_else(content).trim_matches(['"', '\''])
    }

    pub fn span(&self) -> Range<usize> {
        self.opening.start..self.content.end
    }

    /// The texts inside it, with a hole for each expression.
    pub fn texts(&self, source: &str) -> Vec<String> {
        let content = &source[self.content.clone()];
        let content = only_tags(&content[..content.floor_char_boundary(MAX_CONTENT)]);
        let texts = regex!(r"<[^<>]*>").split(&content).map(rendered);
        texts
            .filter(|text| text.contains(char::is_alphanumeric))
            .collect()
    }

    /// A table or a list that a locator could tell from others.
    pub fn is_named_list(&self) -> bool {
        let is_named = self
            .attributes
            .iter()
            .any(|(name, _)| name == "id" || is_test_id(name));
        is_named && matches!(self.state.role.as_str(), "table" | "list")
    }
}

/// In the order of the source.
#[derive(Debug, Default)]
pub struct Tree(pub Vec<SourceElement>);

impl Tree {
    pub fn of(source: &str) -> Tree {
        let mut elements: Vec<SourceElement> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        for found in regex!(r"</?[A-Za-z][A-Za-z0-9_.:-]*").find_iter(source) {
            if let Some(tag) = found.as_str().strip_prefix("</") {
                let own = open.iter().rposition(|at| elements[*at].state.tag == tag);
                for at in open.split_off(own.unwrap_or_default()) {
                    let content = &mut elements[at].content;
                    content.end = found.start().max(content.start);
                }
                continue;
            }
            let Some(mut element) = opened(source, found.range()) else {
                continue;
            };
            let mut around = open.iter().rev().copied();
            element.parent = around.find(|at| is_rendered(&elements[*at].state.tag));
            // Such a component renders no tag of its own, and gives its role to its child.
            let lender = element
                .parent
                .map(|at| &elements[at])
                .filter(|parent| parent.attribute("aschild").is_some());
            if let Some(lender) =
                lender.filter(|lender| !matches!(lender.state.role.as_str(), "" | "button"))
            {
                element.state.role = lender.state.role.clone();
            }
            if !element.content.is_empty() && open.len() < MAX_DEPTH {
                open.push(elements.len());
            }
            elements.push(element);
        }
        Tree(elements)
    }

    /// The element and those around it, innermost first.
    pub fn outwards(&self, at: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(at), |at| self.0[*at].parent)
    }

    /// The innermost element whose opening tag or content holds the offset.
    pub fn around(&self, offset: usize) -> Option<usize> {
        let after = self
            .0
            .partition_point(|element| element.opening.start <= offset);
        let mut outwards = self.outwards(after.checked_sub(1)?);
        outwards.find(|at| self.0[*at].span().contains(&offset))
    }

    pub fn inside(&self, at: usize) -> &[SourceElement] {
        let end = self.0[at].content.end;
        let later = &self.0[at + 1..];
        &later[..later.partition_point(|element| element.opening.start < end)]
    }
}

/// False for what a framework leaves out of the page.
fn is_rendered(tag: &str) -> bool {
    !regex_is_match!(
        r"^(template|ng-container|ng-template|slot|Show|For|Suspense|[Tt]ransition|.*(Fragment|Provider))$",
        tag
    )
}

/// The element whose `<name` lies in `head`.
fn opened(source: &str, head: Range<usize>) -> Option<SourceElement> {
    let tag = &source[head.start + 1..head.end];
    let is_type_argument = source[..head.start].ends_with(char::is_alphanumeric)
        && regex_is_match!(r"^([A-Z]|string|number|boolean|any|void|typeof)", tag);
    if is_type_argument {
        return None;
    }
    let (attributes, end) = attributes(source, head.end)?;
    let is_void = source[..end].ends_with("/>")
        || matches!(tag, "input" | "img" | "br" | "hr" | "meta" | "link");
    Some(SourceElement {
        opening: head.start..end,
        content: end..if is_void { end } else { source.len() },
        parent: None,
        state: state(tag, &attributes),
        attributes,
    })
}

/// The attributes from `at` on, and where their tag ends.
fn attributes(source: &str, mut at: usize) -> Option<(Vec<(String, String)>, usize)> {
    let mut attributes = Vec::new();
    for _ in 0..MAX_ATTRIBUTES {
        let rest =
            source[at..].trim_start_matches(|mark: char| mark.is_whitespace() || mark == '/');
        at = source.len() - rest.len();
        if rest.is_empty() || rest.starts_with('>') {
            return Some((attributes, source.len().min(at + 1)));
        }
        if let Some(end) = code_end(source, at) {
            at = end;
            continue;
        }
        let name = regex_find!(r#"^[^\s=<>/{"';,]+"#, rest)?;
        at += name.len();
        let mut value = String::new();
        if source[at..].starts_with('=') {
            let end = value_end(source, at + 1)?;
            value = rendered(source[at + 1..end].trim_matches(['"', '\'']));
            at = end;
        }
        if name.starts_with([':', '[', '?']) || name.starts_with("v-bind") {
            value = HOLE.into();
        }
        attributes.push((plain_name(name), value));
    }
    None
}

/// The end of the expression that starts at `at`, if one does.
fn code_end(source: &str, at: usize) -> Option<usize> {
    let rest = &source[at..];
    if rest.starts_with('{') || rest.starts_with("${") {
        return Some(closing(source, at + rest.find('{')?)? + 1);
    }
    regex_find!(r"(?s)^<[%?][^<]*?[%?]>", rest).map(|code| at + code.len())
}

fn value_end(source: &str, at: usize) -> Option<usize> {
    let rest = &source[at..];
    if rest.starts_with(['"', '\'']) {
        return Some(closing(source, at)? + 1);
    }
    code_end(source, at).or_else(|| Some(at + regex_find!(r"^[^\s<>]*", rest)?.len()))
}

fn state(tag: &str, attributes: &[(String, String)]) -> TagState {
    let hiding =
        regex!(r"(^|\s)(hidden|invisible|d-none)(\s|$)|display:\s*none|visibility:\s*hidden");
    let fixed = || attributes.iter().filter(|(_, value)| !value.contains(HOLE));
    let value = |wanted: &str| {
        fixed()
            .find(|(name, _)| name == wanted)
            .map(|(_, value)| value.as_str())
    };
    let flag = |(name, value): &(String, String)| match name.trim_start_matches("aria-") {
        "class" | "style" if hiding.is_match(value) => Some("hidden".to_owned()),
        flag @ ("hidden" | "disabled" | "readonly" | "checked") if value != "false" => {
            Some(flag.into())
        }
        _ => None,
    };
    let mut flags: Vec<String> = fixed().filter_map(flag).collect();
    flags.sort_unstable();
    flags.dedup();
    let rendered_as = value("as").or(value("component")).unwrap_or(tag);
    let implied = match role_of(rendered_as, value("type").unwrap_or_default()) {
        "button"
            if is_component(tag)
                && attributes
                    .iter()
                    .any(|(name, _)| name == "href" || name == "to") =>
        {
            "link"
        }
        role => role,
    };
    TagState {
        tag: tag.into(),
        role: value("role").unwrap_or(implied).into(),
        flags,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_elements_state_has_only_what_is_fixed_and_matters() {
        let state = |source| Tree::of(source).0[0].state.to_string();
        assert_eq!(
            state("<a role='tab' class='big d-none' disabled>"),
            "<a disabled hidden role=tab>"
        );
        assert_eq!(
            state("<a onClick={() => a > b} disabled={busy} :hidden='c'>"),
            "<a>"
        );
    }

    #[test]
    fn its_content_ends_at_its_own_closing_tag() {
        let source = "</p><ul><template><li>A<ul><li>B</ul></template></ul><li>C";
        let tree = Tree::of(source);
        assert_eq!(tree.0[0].texts(source), ["A", "B"]);
        assert_eq!(tree.inside(0).iter().filter(|it| it.is_item()).count(), 2);
        assert_eq!(tree.0[2].parent, Some(0));
        assert_eq!(tree.around(source.find('A').unwrap()), Some(2));
    }
}
