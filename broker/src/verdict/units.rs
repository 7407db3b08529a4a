//! The pieces of source that can reach a page as text: markup text, attribute values, strings and translations. A hunk
//! is only a fragment of a file in any language, so they are found by their delimiters and not by parsing.

use lazy_regex::{Captures, regex, regex_is_match};
use std::ops::Range;

/// Stands for an interpolated expression.
pub const HOLE: char = '\u{1}';
const MAX_UNIT: usize = 600;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// Text in markup, with the tag that opens just before it.
    Markup(String),
    /// The value of this attribute or property, in lower case.
    Attribute(String),
    Translation,
    Code,
}

#[derive(Clone, Debug)]
pub struct Unit {
    pub text: String,
    pub place: Place,
    pub span: Range<usize>,
}

/// Text as a page would show it, with a hole for each expression.
pub fn rendered(source: &str) -> String {
    let mut text = source.to_owned();
    if text.contains(['{', '%', '<', '@']) {
        text = regex!(r#"\{\s*["'] ["']\s*\}"#).replace_all(&text, " ").into_owned();
        let expression = regex!(
            r"(?s)<[%?].*?[%?]>|[$#%]?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|%(?:\d\$|\(\w+\))?[sd]\b|\B@[A-Z]\w*(?:\.\w+)+"
        );
        text = expression.replace_all(&text, HOLE.to_string()).into_owned();
    }
    let text = html_escape::decode_html_entities(&text).replace("\\'", "'").replace("\\\"", "\"");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Blanks the angle brackets that belong to code, byte for byte, so that those left are tags.
pub fn only_tags(text: &str) -> String {
    let blank = |found: &Captures| match &found[0] {
        block if block.starts_with("<%") || block.starts_with("<?") => format!("{{{}}}", " ".repeat(block.len() - 2)),
        operator => operator.replace(['<', '>'], "="),
    };
    regex!(r"(?s)<[%?].*?[%?]>|[=-]>| [<>]=+ | < |[\w)] > [\w(]").replace_all(text, blank).into_owned()
}

fn markup(text: &str, units: &mut Vec<Unit>, is_markup_file: bool) {
    let mut from = is_markup_file.then_some((0, ""));
    // A hunk may begin inside a tag, or end inside a text.
    let tags = regex!(r"<(/?)([A-Za-z][\w.:-]*|)[^<>]*>|\A[^<>]*>|<[^<>]*\z|\z");
    for found in tags.captures_iter(text) {
        let Some(tag) = found.get(0) else { continue };
        if let Some((start, name)) =
            from.filter(|(start, _)| tag.start() > *start && (is_markup_file || !tag.is_empty()))
        {
            let source = &text[start..tag.start()];
            let lead = source.len() - source.trim_start().len();
            let span = start + lead..start + source.trim_end().len().max(lead);
            if !span.is_empty() && span.len() <= 4 * MAX_UNIT {
                let is_prose = |piece: &&str| !regex_is_match!(r"[=`]|&&|;\s*$|^\s*[()]|[(]\s*$|\w\(", piece);
                let pieces = rendered(source);
                let pieces = pieces.split(['{', '}']).filter(is_prose);
                units.extend(pieces.map(|piece| Unit {
                    text: piece.trim().into(),
                    place: Place::Markup(name.to_owned()),
                    span: span.clone(),
                }));
            }
        }
        let name = found.get(2).filter(|_| found.get(1).is_some_and(|slash| slash.is_empty()));
        from = Some((tag.end(), name.map_or("", |name| name.as_str())));
    }
}

fn strings(text: &str, units: &mut Vec<Unit>, is_translation: bool) {
    // One pass for each kind of quote finds an attribute within a string within a template.
    let quotes = [
        ('"', regex!(r#""(?:[^"\\\n]|\\.)*""#)),
        ('\'', regex!(r"(?:(?-u:\B)|(?-u:\b)[fru])'(?:[^'\\\n]|\\.)*'")),
        ('`', regex!(r"`[^`\n]*`")),
    ];
    for (quote, found) in quotes
        .into_iter()
        .filter(|(quote, _)| text.contains(*quote))
        .flat_map(|(quote, it)| it.find_iter(text).map(move |it| (quote, it)))
    {
        let inner = found.as_str().split_once(quote).map_or("", |(_, rest)| &rest[..rest.len() - 1]);
        let before = &text[text[..found.start()].rfind('\n').map_or(0, |at| at + 1)..found.start()];
        let after = text[found.end()..].trim_start_matches(' ');
        let is_key = after.starts_with(':') && (before.trim().is_empty() || before.trim_end().ends_with(['{', ',']));
        if inner.len() > MAX_UNIT
            || is_key
            || regex_is_match!(r"<[A-Za-z/]", inner)
            || regex_is_match!(r"^\s*import |(from|require\()\s*$|(console|log|logger|logging)\.\w+\(", before)
        {
            continue;
        }
        let lead = before.trim_end_matches([' ', '{']);
        let name = lead
            .strip_suffix(['=', ':'])
            .map(|lead| lead.trim_end_matches(['"', '\'', ' ']))
            .and_then(|lead| lead.rsplit(|c: char| !(c.is_alphanumeric() || c == '-' || c == '_')).next());
        let is_attribute = |name: &&str| {
            !name.is_empty()
                && ((lead.ends_with('=') && !lead.ends_with(" ="))
                    || regex_is_match!(r"(?i)^(test_?id|data-\S+|class(name)?|id|type|role)$", name))
        };
        let place = match name.filter(is_attribute) {
            _ if is_translation => Place::Translation,
            Some(name) => Place::Attribute(name.to_lowercase()),
            None => Place::Code,
        };
        let hole = |joined: bool| if joined { "{}" } else { "" };
        let text = rendered(&format!("{}{inner}{}", hole(lead.ends_with('+')), hole(after.starts_with('+'))));
        units.push(Unit { text, place, span: found.range() });
    }
}

pub fn find(path: &str, text: &str) -> Vec<Unit> {
    let mut units = Vec::new();
    let is_translation = regex_is_match!(
        r"(?i)\.(properties|ftl|po|arb|strings|ya?ml|json|toml|ini)$|(^|/)(locales?|i18n|lang|translations?)/",
        path
    );
    let is_markup_file = regex_is_match!(
        r"\.(x?html?|[jt]sx|vue|svelte|astro|erb|ejs|hbs|handlebars|mustache|njk|jinja2?|j2|twig|liquid|cshtml|razor|h?eex|tmpl|gohtml|php)$",
        path
    );
    strings(text, &mut units, is_translation);
    if text.contains('>') || is_markup_file {
        let tags = only_tags(text);
        markup(&tags, &mut units, is_markup_file);
        // "Place <b>order</b>" reads as one text too.
        let inline = regex!(r"</?(?:b|strong|em|i|span|mark|small|code|u)(?:\s[^<>]*)?>");
        if inline.is_match(&tags) {
            let mut joined = Vec::new();
            markup(
                &inline.replace_all(&tags, |found: &Captures| " ".repeat(found[0].len())),
                &mut joined,
                is_markup_file,
            );
            units.extend(joined.into_iter().filter(|unit| inline.is_match(&tags[unit.span.clone()])));
        }
    }
    let bare = if regex_is_match!(r"\.(properties|ftl|ya?ml|ini)$", path) {
        Some((regex!(r#"(?m)^[ \t-]*[\w.-]+[ \t]*[:=][ \t]*([^\s"'|>].*)$"#), Place::Translation))
    } else {
        regex_is_match!(r"\.(pug|jade|haml|slim)$", path).then(|| {
            (
                regex!(r"(?m)^[ \t]*(?:\||[%\w.#-]+(?:\([^)\n]*\)|\{[^}\n]*\})?) +([^=\s].*)$"),
                Place::Markup(String::new()),
            )
        })
    };
    if let Some((pattern, place)) = bare {
        let values = pattern.captures_iter(text).filter_map(|found| found.get(1));
        units.extend(values.map(|value| Unit {
            text: rendered(value.as_str()),
            place: place.clone(),
            span: value.range(),
        }));
    }
    units.retain(|unit| unit.text.len() <= MAX_UNIT && unit.text.contains(char::is_alphanumeric));
    units
}
