//! What a failing step was looking for, and whether a piece of source is that, as Playwright would match it.

use super::units::{HOLE, Place, Unit};
use crate::words::terms;
use decision_broker_proto::v1::StepRecord;
use lazy_regex::{Regex, RegexBuilder, regex, regex_is_match};

const MAX_NEEDLES: usize = 16;
const MAX_TOKENS: usize = 80;
/// Too common in code to mean a control when they stand alone in a string.
const GENERIC: &str = "btn button row col item items text input link label name value title data list table cell form container \
    wrapper content active true false error status default primary main page icon div span";

#[derive(Clone, Debug)]
pub enum Sought {
    /// `whole` and `cased` are Playwright's `exact`; assertions have other mixtures of the two.
    Text {
        whole: bool,
        cased: bool,
    },
    Pattern(Regex),
    TestId,
    Class,
    Attribute(String),
    Path,
}

#[derive(Clone, Debug)]
pub struct Needle {
    pub text: String,
    pub sought: Sought,
    pub role: String,
    /// It is what an assertion expected, and not a part of the locator.
    pub is_expected: bool,
}

/// Words, single marks and holes.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    regex!(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{Alphabetic}\p{N}--\p{Han}--\p{Hiragana}--\p{Katakana}]+|\S")
        .find_iter(text)
        .map(|it| it.as_str())
}

fn is_generic(text: &str) -> bool {
    text.len() < 3 || !text.contains(char::is_alphabetic) || GENERIC.split(' ').any(|word| word == text)
}

/// A string or a regular expression, as JavaScript writes it.
fn needle(literal: &str, sought: Sought, role: &str) -> Option<Needle> {
    let unescaped =
        |text: &str| regex!(r"\\(.)").replace_all(text, "$1").split_whitespace().collect::<Vec<_>>().join(" ");
    let (text, sought) = match regex!(r"^/(.+)/([a-z]*)$").captures(literal) {
        Some(found) => (literal.to_owned(), pattern(&found[1], &found[2])?),
        None => (unescaped(literal.get(1..literal.len().checked_sub(1)?)?), sought),
    };
    (!text.is_empty()).then(|| Needle { text, sought, role: role.into(), is_expected: false })
}

fn pattern(source: &str, flags: &str) -> Option<Sought> {
    let built = RegexBuilder::new(source)
        .case_insensitive(flags.contains('i'))
        .multi_line(true)
        .size_limit(1 << 20)
        .build()
        .ok()?;
    // One that matches anything says nothing.
    regex_is_match!(r"(^|[^\\])\p{L}{2}", source).then_some(Sought::Pattern(built))
}

fn from_selector(selector: &str) -> Vec<Needle> {
    let mut needles = Vec::new();
    let parts = regex!(
        r#"(?x) role=(?<role>\w+) | (?<key>[\w:-]+) \s* [*^$~]? [=(] \s* (?<value>"(?:[^"\\]|\\.)*"|'[^']*'|/[^/]+/[a-z]*|[^\]\)"'>=\[\#.\s][^\]\)>]*) | \#(?<id>[\w-]+) | \.(?<class>[A-Za-z_][\w-]*)"#
    );
    let mut role = "";
    for found in parts.captures_iter(selector.trim_start_matches("css=")) {
        let group = |name| found.name(name).map(|it| it.as_str().trim());
        role = group("role").unwrap_or(role);
        needles.extend(group("id").and_then(|id| needle(&format!("'{id}'"), Sought::Attribute("id".into()), "")));
        needles.extend(group("class").and_then(|class| needle(&format!("'{class}'"), Sought::Class, "")));
        let Some((key, value)) = group("key").zip(group("value")) else { continue };
        let literal = if value.starts_with(['"', '\'', '/']) { value.to_owned() } else { format!("'{value}'") };
        let key = key.rsplit(':').next().unwrap_or(key);
        match key {
            _ if is_test_id(key) => needles.extend(needle(&literal, Sought::TestId, "")),
            // Clients differ on whether these match whole, so both are tried.
            "name" | "text" | "label" | "has-text" | "text-is" if key != "name" || !role.is_empty() => {
                needles.extend(
                    [true, false]
                        .into_iter()
                        .filter_map(|whole| needle(&literal, Sought::Text { whole, cased: whole }, role)),
                );
            }
            "nth" | "nth-child" | "nth-of-type" | "not" | "has" | "xpath" | "visible" => {}
            _ => needles.extend(needle(&literal, Sought::Attribute(key.to_lowercase()), "")),
        }
    }
    needles
}

/// From a locator as code, or a selector.
pub fn from_locator(locator: &str) -> Vec<Needle> {
    let calls = regex!(
        r#"(?x) (?: (?<method>getBy\w+|locator|frameLocator)\( | (?<option>name|hasText):\s* )
           (?<literal> '(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*" | /(?:[^/\\]|\\.)+/[a-z]* ) (?<exact> ,\s*\{?\s*exact:\s*true )?"#
    );
    if !calls.is_match(locator) {
        return from_selector(locator).into_iter().take(MAX_NEEDLES).collect();
    }
    let mut needles = Vec::new();
    let mut role = String::new();
    for found in calls.captures_iter(locator).take(MAX_NEEDLES) {
        let (literal, whole) = (&found["literal"], found.name("exact").is_some());
        let text = Sought::Text { whole, cased: whole };
        match found.name("method").or(found.name("option")).map_or("", |it| it.as_str()) {
            "getByRole" => role = literal.trim_matches(['\'', '"']).into(),
            "getByTestId" => needles.extend(needle(literal, Sought::TestId, "")),
            "locator" | "frameLocator" => needles
                .extend(needle(literal, text, "").iter().flat_map(|it| from_selector(&it.text)).take(MAX_NEEDLES)),
            "name" => needles.extend(needle(literal, text, &role)),
            _ => needles.extend(needle(literal, text, "")),
        }
    }
    needles
}

/// From what an assertion expected, and from what an intent's route looked for.
pub fn from_expectation(step: &StepRecord) -> Vec<Needle> {
    let action = step.action.to_lowercase();
    let expected = step
        .expected
        .as_deref()
        .filter(|_| !regex_is_match!(r"count|visible|hidden|enabled|disabled|checked|css|attached", &action));
    let texts = expected
        .map(|text| serde_json::from_str::<Vec<String>>(text).unwrap_or_else(|_| vec![text.to_owned()]))
        .unwrap_or_default();
    let one = |text: &String| {
        let (text, sought) = match regex!(r"^/(.+)/([imsu]*)$").captures(text) {
            Some(found) => (text.clone(), pattern(&found[1], &found[2])?),
            None if action.contains("url") => (regex!(r"^\w+://[^/]+").replace(text, "").into_owned(), Sought::Path),
            None => (
                text.split_whitespace().collect::<Vec<_>>().join(" "),
                Sought::Text { whole: regex_is_match!(r"have(text|title|value)", &action), cased: true },
            ),
        };
        Some(Needle { text, sought, role: String::new(), is_expected: true })
    };
    let missing = step.missing.iter().map(|text| Needle {
        text: text.clone(),
        sought: Sought::Text { whole: true, cased: true },
        role: String::new(),
        is_expected: true,
    });
    texts.iter().filter_map(one).chain(missing).filter(|it| !it.text.is_empty()).take(MAX_NEEDLES).collect()
}

fn is_test_id(attribute: &str) -> bool {
    regex_is_match!(r"(?i)test[-_]?id$|^data-(test|cy|qa|pw|e2e)$", attribute)
}

/// Whether `text` can come from `template`: all of it if `whole`, or else some stretch of it. A word that means
/// something must be matched outside the holes.
fn fills(template: &str, text: &str, whole: bool, cased: bool) -> bool {
    let (template, text): (Vec<&str>, Vec<&str>) =
        (tokens(template).take(4 * MAX_TOKENS).collect(), tokens(text).take(MAX_TOKENS).collect());
    // For each length of the text: 0 if it cannot have been produced yet, 1 if it can, 2 if with such a word.
    let mut reach = vec![0_u8; text.len() + 1];
    reach[0] = 1;
    for token in template {
        let mut next = vec![0; reach.len()];
        for at in 0..text.len() {
            if token.starts_with(HOLE) {
                next[at + 1] = reach[at].max(next[at]);
            } else if reach[at] > 0
                && (token == text[at] || (!cased && token.to_lowercase() == text[at].to_lowercase()))
            {
                next[at + 1] =
                    if token.contains(char::is_alphabetic) && terms(token).next().is_some() { 2 } else { reach[at] };
            }
        }
        if token.starts_with(HOLE) {
            next.iter_mut().zip(&reach).for_each(|(now, before)| *now = (*now).max(*before));
        }
        if !whole && next[text.len()] == 2 {
            return true;
        }
        next[0] = next[0].max(u8::from(!whole));
        reach = next;
    }
    reach[text.len()] == 2
}

/// False where the tag is plainly not that of the role.
fn suits(role: &str, tag: &str) -> bool {
    let own = match tag {
        "button" => "button tab menuitem option switch combobox link",
        "a" => "link tab menuitem",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading link region dialog",
        "p" | "title" | "td" | "th" => "cell row columnheader rowheader alert status listitem",
        _ => return true,
    };
    role.is_empty() || own.split(' ').any(|it| it == role && !(tag == "button" && role == "link"))
}

impl Needle {
    pub fn matches(&self, unit: &Unit) -> bool {
        let attribute = if let Place::Attribute(name) = &unit.place { name.as_str() } else { "" };
        let is_same =
            || unit.text == self.text || (unit.text.contains(HOLE) && fills(&unit.text, &self.text, true, true));
        let is_shown = match &unit.place {
            Place::Markup(tag) => suits(&self.role, tag),
            Place::Attribute(name) => {
                !is_test_id(name)
                    && !regex_is_match!(
                        r"^(class(name)?|id|type|href|to|src|key|(html)?for|role|name|style|variant|action|method|data-.*|on.*)$",
                        name
                    )
            }
            Place::Translation => true,
            Place::Code => {
                unit.text.contains(' ') || unit.text.starts_with(|c: char| c.is_uppercase() || !c.is_ascii())
            }
        };
        match &self.sought {
            Sought::TestId => {
                (is_test_id(attribute) || (unit.place == Place::Code && self.text.contains(['-', '_']))) && is_same()
            }
            Sought::Class => {
                attribute.starts_with("class")
                    && !is_generic(&self.text)
                    && unit.text.split(' ').any(|class| class == self.text)
            }
            Sought::Attribute(name) => attribute == name && is_same(),
            Sought::Path => self.text.len() > 1 && is_same(),
            Sought::Pattern(pattern) => {
                (is_shown || unit.text.starts_with('/')) && pattern.is_match(&unit.text.replace(HOLE, "0"))
            }
            Sought::Text { .. } if !is_shown => false,
            Sought::Text { whole, cased } => {
                // One word is found in many a sentence that is no control.
                let is_lone = tokens(&self.text).nth(1).is_none();
                let whole =
                    *whole || is_generic(&self.text.to_lowercase()) || (is_lone && unit.text.split(' ').count() > 4);
                // An element's text may be made of several pieces of source.
                let is_piece = self.is_expected
                    && unit.text.split(' ').count() > 1
                    && crate::words::contains_phrase(&self.text, &unit.text);
                unit.text == self.text || is_piece || fills(&unit.text, &self.text, whole, *cased)
            }
        }
    }
}

/// Whether any of the page's texts could have come from the unit.
pub fn is_on_page<'a>(unit: &Unit, mut page: impl Iterator<Item = &'a String>) -> bool {
    let pieces: Vec<&str> =
        unit.text.split(HOLE).map(str::trim).filter(|piece| piece.contains(char::is_alphanumeric)).collect();
    page.any(|text| pieces.iter().all(|piece| crate::words::contains_phrase(text, piece)))
}
