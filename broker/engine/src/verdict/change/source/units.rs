//! The pieces of source that can reach a page as text: markup text, attribute values, strings and
//! translations.

use super::unit::{Unit, UnitPlace};
use super::{attributes, files, markdown, styles};
use crate::text::template::{only_tags, rendered};
use lazy_regex::{Captures, Regex, regex, regex_is_match};
use std::collections::HashMap;
use std::ops::Range;

const MAX_UNIT: usize = 600;

/// In the order of the source.
pub fn find(path: &str, text: &str) -> Vec<Unit> {
    let mut units = match files::is_style(path) {
        true => styles::classes(text),
        false => in_code(path, text),
    };
    units.retain(|unit| unit.text.len() <= MAX_UNIT && unit.text.contains(char::is_alphanumeric));
    units.sort_by_key(|unit| unit.span.start);
    units
}

fn in_code(path: &str, text: &str) -> Vec<Unit> {
    let is_markup_file = files::is_markup(path);
    let is_translation = files::is_translation(path);
    let mut units = strings(text, is_translation);
    if !is_translation {
        units = attributes::refine(text, units);
    }
    if is_markup_file || text.contains('>') {
        let tags = only_tags(text);
        units.extend(markup(&tags, is_markup_file));
        units.extend(across_inline_tags(&tags, is_markup_file));
    }
    if files::has_bare_values(path) {
        let value = regex!(r#"(?m)^[ \t-]*[\w.-]+[ \t]*[:=][ \t]*([^\s"'|>].*)$"#);
        units.extend(bare(text, value, UnitPlace::Translation));
    } else if files::has_bare_tags(path) {
        let content =
            regex!(r"(?m)^[ \t]*(?:\||[%\w.#-]+(?:\([^)\n]*\)|\{[^}\n]*\})?) +([^=\s].*)$");
        units.extend(bare(text, content, UnitPlace::Markup(String::new())));
        units.extend(attributes::shorthands(text));
    } else if files::is_markdown(path) {
        units.extend(markdown::units(text));
    }
    units
}

/// The strings that have a name, each with where it stands.
struct Constants<'a>(HashMap<&'a str, (&'a str, Range<usize>)>);

impl<'a> Constants<'a> {
    fn of(text: &'a str) -> Self {
        let definition = regex!(
            r#"(?:const|let|var|readonly|final|set) +([A-Za-z_$][A-Za-z0-9_]*)(?: *: *string)? *= *["'`]([^"'`$\n]+)["'`]"#
        );
        let definitions = definition.captures_iter(text).filter_map(|found| {
            let value = found.get(2)?;
            Some((found.get(1)?.as_str(), (value.as_str(), value.range())))
        });
        Constants(definitions.collect())
    }

    /// With the constants' values in the place of their names, and where the first is defined.
    fn fill(&self, template: &str) -> (String, Option<Range<usize>>) {
        if self.0.is_empty() || !template.contains('{') {
            return (template.into(), None);
        }
        let mut defined = None;
        let hole = regex!(r"\{\{ *([A-Za-z0-9_]+) *\}\}|[$#]?\{ *([A-Za-z0-9_]+) *\}");
        let filled = hole.replace_all(template, |found: &Captures| {
            let name = found.get(1).or(found.get(2));
            let Some((value, span)) = name.and_then(|name| self.0.get(name.as_str())) else {
                return found[0].to_owned();
            };
            defined.get_or_insert(span.clone());
            (*value).to_owned()
        });
        (filled.into_owned(), defined)
    }
}

fn bare(text: &str, pattern: &Regex, place: UnitPlace) -> Vec<Unit> {
    let values = pattern.captures_iter(text).filter_map(|found| found.get(1));
    values
        .map(|value| Unit::new(&rendered(value.as_str()), place.clone(), value.range()))
        .collect()
}

/// `Place <b>order</b>` reads as one text too.
fn across_inline_tags(text: &str, is_markup_file: bool) -> Vec<Unit> {
    let inline = regex!(r"</?(?:b|strong|em|i|span|mark|small|code|u)(?:\s[^<>]*)?>");
    if !inline.is_match(text) {
        return Vec::new();
    }
    let blanked = inline.replace_all(text, |found: &Captures| " ".repeat(found[0].len()));
    let mut units = markup(&blanked, is_markup_file);
    units.retain(|unit| inline.is_match(&text[unit.span.clone()]));
    units
}

fn markup(text: &str, is_markup_file: bool) -> Vec<Unit> {
    // A hunk may begin inside a tag, or end inside a text.
    let tags = regex!(r"<(/?)([A-Za-z][\w.:-]*|)[^<>]*>|\A[^<>]*>|<[^<>]*\z|\z");
    let mut units = Vec::new();
    // Where the last tag ended, and its name if it opened an element.
    let mut last = is_markup_file.then_some((0, ""));
    for found in tags.captures_iter(text) {
        let Some(tag) = found.get(0) else { continue };
        if let Some((start, name)) = last
            && tag.start() > start
            && (is_markup_file || !tag.is_empty())
        {
            units.extend(between_tags(text, start..tag.start(), name));
        }
        let opens = found.get(1).is_some_and(|slash| slash.is_empty());
        let name = found
            .get(2)
            .filter(|_| opens && !tag.as_str().contains("role="))
            .map_or("", |name| name.as_str());
        last = Some((tag.end(), name));
    }
    units
}

fn between_tags(text: &str, between: Range<usize>, tag: &str) -> Vec<Unit> {
    let source = &text[between.clone()];
    let start = between.end - source.trim_start().len();
    let span = start..start + source.trim().len();
    if span.is_empty() || span.len() > 4 * MAX_UNIT {
        return Vec::new();
    }
    let is_code = |piece: &str| regex_is_match!(r"[=`]|&&|;\s*$|^\s*[()]|[(]\s*$|\w\(", piece);
    let unit = |piece: &str| Unit::new(piece.trim(), UnitPlace::Markup(tag.into()), span.clone());
    rendered(source)
        .split(['{', '}'])
        .filter(|piece| !is_code(piece))
        .map(unit)
        .collect()
}

fn strings(text: &str, is_translation: bool) -> Vec<Unit> {
    // One pass for each kind of quote finds an attribute within a string within a template.
    let kinds = [
        ('"', regex!(r#""(?:[^"\\\n]|\\.)*""#)),
        (
            '\'',
            regex!(r"(?:(?-u:\B)|(?-u:\b)[fru])'(?:[^'\\\n]|\\.)*'"),
        ),
        ('`', regex!(r"`[^`\n]*`")),
    ];
    let constants = Constants::of(text);
    let mut units = Vec::new();
    for (quote, literal) in kinds.into_iter().filter(|(quote, _)| text.contains(*quote)) {
        let spans = literal.find_iter(text).map(|found| found.range());
        units
            .extend(spans.filter_map(|span| string(text, span, quote, is_translation, &constants)));
    }
    units
}

fn string(
    text: &str,
    span: Range<usize>,
    quote: char,
    is_translation: bool,
    constants: &Constants,
) -> Option<Unit> {
    let (_prefix, rest) = text[span.clone()].split_once(quote)?;
    let inner = rest.strip_suffix(quote)?;
    let before = text[..span.start].rsplit('\n').next()?;
    let after = text[span.end..].trim_start_matches(' ');

    // A key may be a class, as in `{ 'is-open': open }`; `attributes` finds those.
    let begins_entry = before.trim().is_empty() || before.trim_end().ends_with(['{', ',']);
    let is_key = begins_entry && after.starts_with(':');
    let holds_markup = || regex_is_match!(r"<[A-Za-z/]", inner);
    let is_never_shown = || {
        regex_is_match!(
            r"^\s*import |(from|require\()\s*$|(console|log|logger|logging)\.\w+\(",
            before
        )
    };
    if inner.len() > MAX_UNIT || is_key || holds_markup() || is_never_shown() {
        return None;
    }
    let lead = before.trim_end_matches([' ', '{']);
    let place = match attributes::given_to(lead) {
        _ if is_translation => UnitPlace::Translation,
        Some(name) => UnitPlace::Attribute(name),
        None => UnitPlace::Code,
    };
    let joined_to = lead.strip_suffix('+').map(|rest| {
        let mut names = rest
            .trim_end()
            .rsplit(|mark: char| !mark.is_alphanumeric() && mark != '_');
        format!("{{{}}}", names.next().unwrap_or_default())
    });
    let ending = if after.starts_with('+') { "{}" } else { "" };
    let (template, constant) =
        constants.fill(&[&joined_to.unwrap_or_default(), inner, ending].concat());
    Some(Unit {
        text: rendered(&template),
        place,
        span,
        constant,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(path: &str, text: &str) -> Vec<(String, UnitPlace)> {
        find(path, text)
            .into_iter()
            .map(|unit| (unit.text, unit.place))
            .collect()
    }

    #[test]
    fn what_can_reach_a_page_is_found_with_its_place() {
        for (path, source, text, place) in [
            (
                "a.html",
                "<p>Hello</p>",
                "Hello",
                UnitPlace::Markup("p".into()),
            ),
            (
                "a.html",
                "<input title='Town'>",
                "Town",
                UnitPlace::Attribute("title".into()),
            ),
            ("a.js", "const a = 'Saved'", "Saved", UnitPlace::Code),
            ("en.yml", "buy: Buy now", "Buy now", UnitPlace::Translation),
        ] {
            assert_eq!(found(path, source), [(text.into(), place)]);
        }
    }

    #[test]
    fn keys_imports_logs_and_code_are_left_out() {
        for source in [
            "{ 'Save': 1 }",
            "import a from 'Save'",
            "console.log('Save')",
            "<b>a && b</b>",
        ] {
            assert_eq!(found("a.js", source), [], "{source}");
        }
    }
}
