//! The texts of a page that is written in Markdown.

use super::unit::{Unit, UnitPlace};
use crate::text::template::rendered;
use lazy_regex::{regex, regex_is_match};

pub(super) fn units(text: &str) -> Vec<Unit> {
    let line = regex!(r"(?m)^[ \t>]*(?<heading>#{1,6} +)?(?:[-*+] +|\d+\. +)?(?<content>\S.*)$");
    let link = regex!(r"!?\[(?<name>[^\[\]]*)\]\((?<address>[^()\s]*)[^()]*\)");
    let mut units = Vec::new();
    for found in line.captures_iter(text) {
        let content = found.name("content");
        let Some(content) = content.filter(|content| !is_code(content.as_str())) else {
            continue;
        };
        let unit = |source: &str, place| Unit::new(&shown(source), place, content.range());
        let links = link.captures_iter(content.as_str());
        for link in links {
            units.push(unit(&link["name"], UnitPlace::Markup("a".into())));
            units.push(unit(&link["address"], UnitPlace::Attribute("href".into())));
        }
        let tag = match found.name("heading") {
            Some(marks) => format!("h{}", marks.as_str().trim().len()),
            None => "p".into(),
        };
        let without_links = link.replace_all(content.as_str(), "$name");
        units.push(unit(&without_links, UnitPlace::Markup(tag)));
    }
    units
}

fn is_code(line: &str) -> bool {
    regex_is_match!(r"^(<|```|import |export )", line)
}

fn shown(source: &str) -> String {
    rendered(&regex!(r"[*`]+|~~|<[^<>]*>").replace_all(source, ""))
}
