//! What an assertion's expected value looks for.

use super::action::{Compared, expects_whole_text, subject};
use super::part::{MAX_PARTS, Part, Sought, TextMatch, is_pattern};
use crate::text::template::Strictness;
use lazy_regex::{regex, regex_is_match};

/// `expected` is one text, `/…/`, or a JSON list of those.
pub fn parse(matcher: &str, expected: &str) -> Vec<Part> {
    let texts: Vec<String> =
        serde_json::from_str(expected).unwrap_or_else(|_| vec![expected.into()]);
    let parts = texts.iter().flat_map(|text| parts(matcher, text));
    parts.flatten().take(MAX_PARTS).collect()
}

fn parts(matcher: &str, text: &str) -> Vec<Option<Part>> {
    let one = |sought, text_match| match is_pattern(text) {
        true => vec![Part::of_pattern(text, sought)],
        false => vec![Part::new(text, sought, text_match)],
    };
    let exactly = |text: &str| Part::new(text, Sought::Text, TextMatch::Words(Strictness::EXACT));
    match subject(matcher) {
        Compared::Text => {
            let whole = expects_whole_text(matcher);
            one(
                Sought::Text,
                TextMatch::Words(Strictness { whole, cased: true }),
            )
        }
        Compared::Outline => {
            let names = regex!(r#""([^"\n]+)"|(?m)\w: +([^"\n]+)$"#).captures_iter(text);
            let names = names.filter_map(|found| found.get(1).or(found.get(2)));
            names.map(|name| exactly(name.as_str())).collect()
        }
        // `/cart/` is a path as well as a pattern, and finds the same as either.
        Compared::Url if is_pattern(text) => one(Sought::Path, TextMatch::Whole),
        Compared::Url => {
            let path = regex!(r"^\w+://[^/]+").replace(text, "");
            vec![Part::new(&path, Sought::Path, TextMatch::Whole)]
        }
        Compared::Class if is_pattern(text) => one(Sought::Class, TextMatch::Whole),
        Compared::Class => {
            let class = |class| Part::new(class, Sought::Class, TextMatch::Whole);
            text.split_whitespace().map(class).collect()
        }
        Compared::Attribute if regex_is_match!(r"^\p{Lu}.*\s", text) => vec![exactly(text)],
        Compared::Attribute => one(Sought::Attribute(String::new()), TextMatch::Whole),
        Compared::Count | Compared::Looks | Compared::State => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expectation_is_read_by_its_matcher() {
        let texts = |matcher, expected| -> Vec<String> {
            let parts = parse(matcher, expected).into_iter();
            parts.map(|part| part.text).collect()
        };
        assert_eq!(texts("toHaveText", r#"["A b", "/paid/i"]"#).len(), 2);
        assert_eq!(texts("toHaveURL", "http://shop/cart"), ["/cart"]);
        assert_eq!(texts("toHaveClass", "tab on"), ["tab", "on"]);
        assert_eq!(texts("toMatchAriaSnapshot", "- link \"Map\""), ["Map"]);
        assert!(texts("toHaveCount", "2").is_empty());
        assert!(texts("toHaveText", r"/\d+/").is_empty());
    }
}
