//! What a locator, or an assertion's expectation, looks for.

use super::action::{expects_text, expects_url, expects_whole_text};
use crate::language::source::markup::is_test_id;
use crate::language::source::template::Strictness;
use crate::text::single_spaced;
use crate::worker::Role;
use lazy_regex::{Regex, RegexBuilder, regex, regex_captures, regex_is_match};

pub const MAX_PARTS: usize = 16;

#[derive(Clone, Debug)]
pub enum Sought {
    Text(Strictness),
    Pattern(Regex),
    TestId,
    Class,
    Attribute(String),
    Path,
}

/// One thing that a locator asks of an element.
#[derive(Clone, Debug)]
pub struct Part {
    pub text: String,
    pub sought: Sought,
    pub role: Option<Role>,
}

impl Part {
    pub fn new(text: &str, sought: Sought) -> Option<Part> {
        let text = single_spaced(text);
        (!text.is_empty()).then_some(Part {
            text,
            sought,
            role: None,
        })
    }

    /// From a string or a regular expression, as JavaScript writes it.
    fn of_literal(literal: &str, sought: Sought) -> Option<Part> {
        match regex_captures!(r"^/(.+)/([a-z]*)$", literal) {
            Some((_, source, flags)) => Part::of_pattern(literal, source, flags),
            None => Part::new(&string_value(literal)?, sought),
        }
    }

    fn of_pattern(literal: &str, source: &str, flags: &str) -> Option<Part> {
        // One that matches anything says nothing.
        if !regex_is_match!(r"(^|[^\\])\p{L}{2}", source) {
            return None;
        }
        let mut builder = RegexBuilder::new(source);
        builder
            .case_insensitive(flags.contains('i'))
            .multi_line(true)
            .size_limit(1 << 20);
        Some(Part {
            text: literal.into(),
            sought: Sought::Pattern(builder.build().ok()?),
            role: None,
        })
    }

    fn with(self, role: &Option<Role>) -> Part {
        Part {
            role: role.clone(),
            ..self
        }
    }
}

fn string_value(literal: &str) -> Option<String> {
    let inner = literal.get(1..literal.len().checked_sub(1)?)?;
    Some(regex!(r"\\(.)").replace_all(inner, "$1").into_owned())
}

/// From a locator as code, or from a selector.
pub fn parse(locator: &str) -> Vec<Part> {
    let calls = regex!(
        r#"(?x) (?: (?<method>getBy\w+|locator|frameLocator)\( | (?<option>name|hasText):\s* )
        (?<literal> '(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*" | /(?:[^/\\]|\\.)+/[a-z]* )
        (?<exact> ,\s*\{?\s*exact:\s*true )?"#
    );
    if !calls.is_match(locator) {
        return parse_selector(locator);
    }
    let mut parts = Vec::new();
    let mut role = None;
    for found in calls.captures_iter(locator).take(MAX_PARTS) {
        let literal = &found["literal"];
        let is_exact = found.name("exact").is_some();
        let text = Sought::Text(if is_exact {
            Strictness::EXACT
        } else {
            Strictness::LOOSE
        });
        let taker = found.name("method").or(found.name("option"));
        match taker.map_or("", |taker| taker.as_str()) {
            "getByRole" => role = Some(Role::named(literal.trim_matches(['\'', '"']))),
            "getByTestId" => parts.extend(Part::of_literal(literal, Sought::TestId)),
            "locator" | "frameLocator" => {
                parts.extend(parse_selector(&string_value(literal).unwrap_or_default()))
            }
            "name" => parts.extend(Part::of_literal(literal, text).map(|part| part.with(&role))),
            _ => parts.extend(Part::of_literal(literal, text)),
        }
    }
    parts
}

fn parse_selector(selector: &str) -> Vec<Part> {
    let pieces = regex!(
        r#"(?x) role=(?<role>\w+)
        | (?<key>[\w:-]+) \s* [*^$~]? [=(] \s*
          (?<value> "(?:[^"\\]|\\.)*" | '[^']*' | /[^/]+/[a-z]* | [^\]\)"'>=\[\#.\s][^\]\)>]* )
        | \#(?<id>[\w-]+)
        | \.(?<class>[A-Za-z_][\w-]*)"#
    );
    let mut parts = Vec::new();
    let mut role = None;
    for found in pieces.captures_iter(selector.trim_start_matches("css=")) {
        let group = |name| found.name(name).map(|group| group.as_str().trim());
        if let Some(name) = group("role") {
            role = Some(Role::named(name));
        } else if let Some(id) = group("id") {
            parts.extend(Part::new(id, Sought::Attribute("id".into())));
        } else if let Some(class) = group("class") {
            parts.extend(Part::new(class, Sought::Class));
        } else if let Some((key, value)) = group("key").zip(group("value")) {
            parts.extend(condition(key, value, &role));
        }
    }
    parts.truncate(MAX_PARTS);
    parts
}

/// `[key=value]`, `key=value` or `:key(value)`.
fn condition(key: &str, value: &str, role: &Option<Role>) -> Vec<Part> {
    let is_literal = value.starts_with(['"', '\'', '/']);
    let literal = if is_literal {
        value.to_owned()
    } else {
        format!("'{value}'")
    };
    let part = |sought| Part::of_literal(&literal, sought);
    let key = key.rsplit(':').next().unwrap_or(key);
    let is_text = matches!(key, "text" | "label" | "has-text" | "text-is")
        || (key == "name" && role.is_some());
    match key {
        _ if is_test_id(key) => Vec::from_iter(part(Sought::TestId)),
        // Clients differ on whether these match whole, so both are tried.
        _ if is_text => [Strictness::EXACT, Strictness::LOOSE]
            .into_iter()
            .filter_map(|strictness| part(Sought::Text(strictness)))
            .map(|part| part.with(role))
            .collect(),
        "nth" | "nth-child" | "nth-of-type" | "not" | "has" | "xpath" | "visible" => Vec::new(),
        _ => Vec::from_iter(part(Sought::Attribute(key.to_lowercase()))),
    }
}

/// What a matcher looks for. `expected` is one text, `/…/`, or a JSON list of those.
pub fn expectation(matcher: &str, expected: &str) -> Vec<Part> {
    if !expects_text(matcher) {
        return Vec::new();
    }
    let texts: Vec<String> =
        serde_json::from_str(expected).unwrap_or_else(|_| vec![expected.into()]);
    let strictness = Strictness {
        whole: expects_whole_text(matcher),
        cased: true,
    };
    let part = |text: &String| match regex_captures!(r"^/(.+)/([imsu]*)$", text) {
        Some((_, source, flags)) => Part::of_pattern(text, source, flags),
        None if expects_url(matcher) => {
            Part::new(&regex!(r"^\w+://[^/]+").replace(text, ""), Sought::Path)
        }
        None => Part::new(text, Sought::Text(strictness)),
    };
    texts.iter().filter_map(part).take(MAX_PARTS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::playwright::cases;

    #[test]
    fn a_locator_names_the_control_that_the_reporter_says_it_does() {
        for case in cases("locators") {
            let locator = case["locator"].as_str().unwrap();
            let last = parse(locator).pop().unwrap();
            assert_eq!(last.text, case["name"], "{locator}");
            assert_eq!(
                last.role,
                case["role"].as_str().map(Role::named),
                "{locator}"
            );
        }
    }

    #[test]
    fn a_selector_gives_its_ids_classes_and_attributes_but_not_its_positions() {
        let texts: Vec<String> = parse("#cart .pay[name=card] >> nth=2")
            .into_iter()
            .map(|part| part.text)
            .collect();
        assert_eq!(texts, ["cart", "pay", "card"]);
    }

    #[test]
    fn an_expectation_is_text_unless_it_is_a_count_or_matches_anything() {
        assert_eq!(expectation("toHaveText", r#"["A b", "/paid/i"]"#).len(), 2);
        assert_eq!(
            expectation("toHaveURL", "http://shop/cart")[0].text,
            "/cart"
        );
        assert!(expectation("toHaveCount", "2").is_empty());
        assert!(expectation("toHaveText", r"/\d+/").is_empty());
    }
}
