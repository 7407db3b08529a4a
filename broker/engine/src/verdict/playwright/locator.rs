//! What a locator looks for.

use super::part::{MAX_PARTS, Part, Sought, TextMatch, unquoted};
use super::selector::{Chain, Combinator};
use crate::protocol::Role;
use crate::text::template::Strictness;
use lazy_regex::{regex, regex_captures, regex_is_match};

const MAX_NESTING: usize = 4;

/// From a locator as code, from a selector, or from the words given to `describe()`.
pub fn parse(locator: &str) -> Chain {
    let mut chain = Chain::default();
    if is_code(locator) {
        add_calls(&mut chain, locator, 0);
    } else if is_description(locator) {
        chain.ask(Part::new(
            locator,
            Sought::Text,
            TextMatch::Words(Strictness::LOOSE),
        ));
    } else {
        chain.add_selector(locator);
    }
    chain
}

fn is_code(locator: &str) -> bool {
    regex_is_match!(r"(^|\.)(getBy\w+|locator|frameLocator)\(", locator)
}

pub fn is_description(locator: &str) -> bool {
    regex_is_match!(r"^\p{Lu}[\w ',-]*$", locator)
}

/// Splits code at each `separator` that is outside all brackets and literals.
fn split(code: &str, separator: &str) -> Vec<String> {
    let token = regex!(
        r#"(?sx) '(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*" | `[^`]*`
        | /(?:\[[^\]]*\]|[^/\\]|\\.)+/ | ."#
    );
    let mut pieces = Vec::new();
    let mut piece = String::new();
    let mut depth = 0;
    for token in token.find_iter(code).map(|found| found.as_str()) {
        match token {
            "(" | "{" => depth += 1,
            ")" | "}" => depth -= 1,
            _ => {}
        }
        if token == separator && depth == 0 {
            pieces.push(std::mem::take(&mut piece));
        } else {
            piece += token;
        }
    }
    pieces.push(piece);
    pieces.truncate(MAX_PARTS);
    pieces
}

struct Arguments {
    first: String,
    options: Vec<(String, String)>,
}

impl Arguments {
    fn of(code: &str) -> Self {
        let arguments = split(code, ",");
        let arguments = || arguments.iter().map(|argument| argument.trim());
        let object = arguments().find_map(|argument| argument.strip_prefix('{')?.strip_suffix('}'));
        let option = |entry: &String| {
            let (name, value) = entry.split_once(':')?;
            Some((name.trim().to_owned(), value.trim().to_owned()))
        };
        let entries = split(object.unwrap_or_default(), ",");
        Arguments {
            first: arguments().next().unwrap_or_default().into(),
            options: entries.iter().filter_map(option).collect(),
        }
    }

    fn option(&self, name: &str) -> Option<&str> {
        let found = self.options.iter().find(|(given, _)| given == name);
        found.map(|(_, value)| value.as_str())
    }

    fn text(&self, literal: &str) -> Option<Part> {
        let strictness = match self.option("exact") {
            Some("true") => Strictness::EXACT,
            _ => Strictness::LOOSE,
        };
        Part::of_literal(literal, Sought::Text, TextMatch::Words(strictness))
    }
}

fn add_calls(chain: &mut Chain, code: &str, nesting: usize) {
    if nesting > MAX_NESTING {
        return;
    }
    for call in split(code, ".") {
        let Some((_, method, code)) = regex_captures!(r"(?s)^\s*(\w+)\((.*)\)\s*$", &call) else {
            continue;
        };
        let arguments = Arguments::of(code);
        add_call(chain, method, &arguments, nesting);
        if let Some(literal) = arguments.option("hasText") {
            chain.ask(arguments.text(literal));
        }
        if let Some(code) = arguments.option("has") {
            let mut inner = Chain::default();
            add_calls(&mut inner, code, nesting + 1);
            chain.narrow_by(inner);
        }
    }
}

fn add_call(chain: &mut Chain, method: &str, arguments: &Arguments, nesting: usize) {
    let first = arguments.first.as_str();
    match method {
        "locator" | "and" | "or" if is_code(first) => {
            if method != "locator" {
                chain.begin(Combinator::Unrelated);
            }
            add_calls(chain, first, nesting + 1);
        }
        "locator" | "frameLocator" => chain.add_selector(&unquoted(first)),
        "nth" | "first" | "last" => chain.edit(|compound| compound.is_positional = true),
        "getByRole" => {
            let role = Some(Role::named(&unquoted(first)));
            let level = arguments.option("level");
            let name = arguments.option("name");
            chain.begin(Combinator::Inside);
            chain.edit(|compound| {
                compound.role = role.clone();
                compound.tag = level.map(|level| format!("h{level}"));
            });
            let part = name.and_then(|name| arguments.text(name));
            chain.ask(part.map(|part| Part { role, ..part }));
        }
        "getByTestId" => {
            chain.begin(Combinator::Inside);
            chain.ask(Part::of_literal(first, Sought::TestId, TextMatch::Whole));
        }
        _ if method.starts_with("getBy") => {
            chain.begin(Combinator::Inside);
            chain.ask(arguments.text(first));
        }
        _ => {}
    }
}

/// What to search a repository for, given a step's locator and what it expected: the innermost
/// quoted texts, plain patterns, and each id and class.
pub fn search_terms(selector: &str, expected: &str) -> Vec<String> {
    let term = regex!(
        r#"["']([^"'\\=#.\[(/][^"'\\=\[(]*)\\?["']|[#.]([A-Za-z][\w-]*)(\()?|[ (]/\^?([\w ]+)\$?/"#
    );
    let terms = term.captures_iter(selector).filter_map(|found| {
        let is_call = found.get(3).is_some();
        found
            .get(1)
            .or(found.get(4))
            .or(found.get(2).filter(|_| !is_call))
    });
    let without_roles = terms.filter(|term| !selector[..term.start()].ends_with("getByRole('"));
    without_roles
        .map(|term| term.as_str())
        .chain([expected])
        .map(str::trim)
        .filter(|term| regex_is_match!(r"^[^\x00-\x1f]{3,200}$", term))
        .filter(|term| term.contains(char::is_alphabetic))
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::playwright::cases;

    #[test]
    fn a_locator_names_the_control_that_the_reporter_says_it_does() {
        for case in cases("locators") {
            let locator = case["locator"].as_str().unwrap();
            let last = parse(locator).parts().last().unwrap().clone();
            assert_eq!(last.text, case["name"], "{locator}");
            assert_eq!(
                last.role,
                case["role"].as_str().map(Role::named),
                "{locator}"
            );
        }
    }

    #[test]
    fn the_repository_is_searched_for_what_the_reporter_searches_it_for() {
        for case in cases("searches") {
            let text = |key: &str| case[key].as_str().unwrap_or_default();
            let terms = search_terms(text("selector"), text("expected"));
            assert_eq!(serde_json::Value::from(terms), case["terms"]);
        }
    }

    /// Each element as its link, tag, role and texts.
    fn outline(locator: &str) -> String {
        let compounds = parse(locator).compounds.into_iter().map(|compound| {
            let mut words = vec![format!("{:?}", compound.link)];
            words.extend(compound.tag);
            words.extend(compound.role.map(|role| role.name().to_owned()));
            words.extend(compound.parts.into_iter().map(|part| part.text));
            words.dedup();
            words.join(" ")
        });
        compounds.collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn a_locator_is_a_chain_of_elements() {
        for (locator, expected) in [
            (
                "#cart .pay[name=card] >> nth=2",
                "Inside cart; Inside pay card",
            ),
            (
                "nav.top>a:not(.off) + b",
                "Inside nav top; Child a; Sibling b",
            ),
            (r".md\:wide, x-card", "Inside md:wide; Unrelated x-card"),
            (
                r#"li:has(.tick):has-text("A > b")"#,
                "Inside li A > b; Inside tick",
            ),
            ("text=Don't go >> css=b", "Inside Don't go; Inside b"),
            (
                r#"label="Town" role=link[name="Map"]"#,
                "Inside Town; Inside link Map",
            ),
            (
                r#"//ul[contains(@class, "menu")]/li[text()='Tea']"#,
                "Inside ul menu; Child li Tea",
            ),
            (
                "getByRole('row').filter({ has: getByText('A.b'), hasNotText: 'C' }).locator('td')",
                "Inside row; Inside A.b; Unrelated td",
            ),
            (
                r#"locator('[data-a^=\'b\']', { hasText: /c\)d e+fg/ }).first()"#,
                r"Inside b /c\)d e+fg/",
            ),
            ("Pay now", "Inside Pay now"),
        ] {
            assert_eq!(outline(locator), expected);
        }
    }
}
