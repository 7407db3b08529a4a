//! The assertions for what a recorded step made true.

use super::{Writer, answers_dialog, literal};
use crate::route::RouteStep;
use crate::route::fact::Fact;
use crate::route::pattern::fixed_part;
use lazy_regex::regex;

impl Writer<'_> {
    pub(super) fn assertions(&self, step: &RouteStep, aim: &str) -> Vec<String> {
        let moved = step.effect.iter().any(|fact| matches!(fact, Fact::Path(_)));
        let target = step.action.as_ref().and_then(|action| action.target.as_deref()).filter(|_| !moved);
        let document = target.map_or_else(|| "page".into(), Writer::document);
        let is_alert = step.action.as_ref().is_some_and(answers_dialog) && step.sentence.starts_with("Accept alert");
        let assertion = |fact: &Fact| match fact {
            _ if fact.is_initials(aim) => None,
            Fact::Path(path) => Some(format!("await expect(page).toHaveURL(/{}([?#]|$)/);", expression(path))),
            Fact::Url(url) => Some(format!("await expect(page).toHaveURL(/{}$/);", expression(url))),
            Fact::Title(title) if fixed_part(title) == title => {
                Some(format!("await expect(page).toHaveTitle({});", self.text(title)))
            }
            Fact::Title(title) => {
                Some(format!("await expect.poll(() => page.title()).toContain({});", self.text(fixed_part(title))))
            }
            Fact::Text(text)
                if fixed_part(text).contains(char::is_alphanumeric) && !(is_alert && step.sentence.contains(text)) =>
            {
                let role = step.named.iter().find(|named| named.name == *text).map(|named| named.role.as_str());
                let shown = self.shown(&document, text, role);
                Some(format!("await expect({shown}.filter({{ visible: true }}).first()).toBeVisible();"))
            }
            _ => None,
        };
        step.effect.iter().filter_map(assertion).collect()
    }

    /// An element's name may come from an attribute, where a search for text does not look.
    fn shown(&self, document: &str, pattern: &str, role: Option<&str>) -> String {
        let text = self.text(fixed_part(pattern));
        match role {
            None => format!("{document}.getByText({text})"),
            Some("text") => format!("{document}.getByText(spaced({text}))"),
            Some("generic" | "iframe") => format!(
                "{document}.getByText({text}).or({document}.getByLabel({text})).or({document}.getByTitle({text}))"
            ),
            Some(role) => {
                format!("{document}.getByRole({}, {{ name: {text} }}).or({document}.getByText({text}))", literal(role))
            }
        }
    }
}

/// The source of a regular expression for an address, without its origin.
fn expression(pattern: &str) -> String {
    let pattern = regex!(r"^\w+://[^/]*").replace(pattern, "");
    let pieces = regex!(r"<(?:id|any|time|email)>|\{[^{}]+\}").split(&pattern);
    let pieces: Vec<_> = pieces.map(|piece| regex!(r"[^A-Za-z0-9_-]").replace_all(piece, escape)).collect();
    pieces.join("[^/]+")
}

/// One character, as a regular expression literal holds it.
fn escape(found: &lazy_regex::Captures) -> String {
    let one = |c: char| {
        if c.is_ascii_punctuation() {
            format!("\\{c}")
        } else {
            c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
        }
    };
    found[0].chars().map(one).collect()
}
