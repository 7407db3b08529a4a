//! Which attribute a string is given to, however a framework or the DOM spells that.

use super::names::name_words;
use super::unit::{Unit, UnitPlace};
use crate::text::template::{closing, rendered};
use crate::verdict::markup::{is_address, is_shown, is_test_id};
use lazy_regex::{regex, regex_is_match};
use std::ops::Range;

/// `:title`, `[attr.title]` and `v-bind:title` are all `title`.
pub(super) fn plain_name(name: &str) -> String {
    let name = name.trim_matches(['[', ']', '?', '.']);
    let name = name.rsplit([':', '.']).next().unwrap_or(name);
    let name = name.to_lowercase();
    match name.ends_with("class") || name.ends_with("classname") || name == "classes" {
        true => "class".into(),
        false => name,
    }
}

/// The attribute or property that a value after `lead` is given to.
pub(super) fn given_to(lead: &str) -> Option<String> {
    let is_in_name = |mark: char| mark.is_alphanumeric() || matches!(mark, '-' | '_');
    let named = lead.strip_suffix(['=', ':', ','])?;
    let named = named.trim_end_matches(['"', '\'', ' ', ']']);
    let before = named.trim_end_matches(is_in_name);
    let name = Some(&named[before.len()..]).filter(|name| !name.is_empty())?;
    if lead.ends_with(',') {
        let sets = regex_is_match!(r#"(setAttribute|\.attr)\(["']$"#, before);
        return sets.then(|| plain_name(name));
    }
    if before.ends_with("dataset.") {
        return Some(data_attribute(name));
    }
    let name = plain_name(name);
    let is_in_tag = lead.ends_with('=') && !lead.ends_with(" =");
    let is_known = regex_is_match!(r"^((data|aria)-.+|class|id|type|role)$", &name)
        || is_test_id(&name)
        || is_address(&name)
        || is_shown(&name);
    (is_in_tag || is_known).then_some(name)
}

fn data_attribute(property: &str) -> String {
    format!("data-{}", name_words(property).join("-"))
}

/// An expression that gives an element its classes, its id or its test id.
struct Expression {
    attribute: String,
    span: Range<usize>,
}

fn expressions(text: &str) -> Vec<Expression> {
    let opening = regex!(
        r#"(?x) (?<name> [A-Za-z-]*(?:[cC]lass(?:Name|es)?|[tT]est-?[iI][dD]) | data-(?:test|cy|qa) | [\ :\[]id )
          \]? = [{"]
        | (?: classList\.[a-z]+ | (?-u:\b)(?:clsx|cn|cx|class[nN]ames|classMap|(?:add|toggle)Class) ) \("#
    );
    let mut found: Vec<Expression> = Vec::new();
    for opening in opening.captures_iter(text) {
        let Some(whole) = opening.get(0) else {
            continue;
        };
        let is_nested = found.last().is_some_and(|last| last.span.end > whole.end());
        let Some(end) = closing(text, whole.end() - 1).filter(|_| !is_nested) else {
            continue;
        };
        let name = opening.name("name").map_or("class", |name| name.as_str());
        found.push(Expression {
            attribute: plain_name(name.trim()),
            span: whole.end()..end,
        });
    }
    found
}

/// The value of `:title="…"` is code, and only the strings inside it are text.
fn is_bound(text: &str, unit: &Unit) -> bool {
    let before = text[..unit.span.start].strip_suffix('=');
    let name = before.and_then(|before| before.rsplit(char::is_whitespace).next());
    let is_quoted = text[unit.span.start..].starts_with('"');
    is_quoted && name.is_some_and(|name| regex_is_match!(r"^([:\[(@*#]|[vx]-)", name))
}

/// Places the strings inside expressions, splits lists of classes, and adds the names that stand
/// in no string.
pub(super) fn refine(text: &str, strings: Vec<Unit>) -> Vec<Unit> {
    let expressions = expressions(text);
    let mut units = bare_names(text);
    for mut unit in strings.into_iter().filter(|unit| !is_bound(text, unit)) {
        let after = expressions.partition_point(|found| found.span.start <= unit.span.start);
        let around = after.checked_sub(1).map(|at| &expressions[at]);
        let is_compared = text[..unit.span.start].trim_end().ends_with("==");
        if let Some(around) = around.filter(|found| unit.span.end <= found.span.end && !is_compared)
        {
            unit.place = UnitPlace::Attribute(around.attribute.clone());
        }
        match &unit.place {
            UnitPlace::Attribute(name) if name == "class" => units.extend(each_class(&unit)),
            _ => units.push(unit),
        }
    }
    for expression in expressions
        .iter()
        .filter(|found| found.attribute == "class")
    {
        units.extend(unquoted_classes(text, expression.span.clone()));
    }
    units
}

fn each_class(list: &Unit) -> Vec<Unit> {
    let class = |class: &str| Unit {
        text: class.into(),
        place: list.place.clone(),
        span: list.span.clone(),
        constant: list.constant.clone(),
    };
    list.text.split(' ').map(class).collect()
}

/// Keys, as in `{ open: isOpen }`, members of a CSS module, and a list of several lines.
fn unquoted_classes(text: &str, span: Range<usize>) -> Vec<Unit> {
    let place = || UnitPlace::Attribute("class".into());
    let code = &text[span.clone()];
    if text[..span.start].ends_with(" class=\"") && code.contains('\n') {
        return each_class(&Unit::new(&rendered(code), place(), span));
    }
    let name = regex!(
        r#"(?x) [{,] \s* ["']? ([A-Za-z][A-Za-z0-9_\ -]*) ["']? :
        | (?: [sS]tyles? | css | classes ) \. ([A-Za-z][A-Za-z0-9_]*)"#
    );
    let names = name.captures_iter(code);
    let names = names.filter_map(|found| found.get(1).or(found.get(2)));
    let unit = |name: lazy_regex::regex::Match| {
        let at = span.start + name.start()..span.start + name.end();
        each_class(&Unit::new(name.as_str(), place(), at))
    };
    names.flat_map(unit).collect()
}

fn bare_names(text: &str) -> Vec<Unit> {
    let name = regex!(
        r#"(?x) (?: \ class: | \[class\. ) [A-Za-z][A-Za-z0-9_-]*
        | (?: [\ \t\n] [a-z]+ | ["'] data ) - [a-z][a-z0-9-]*
        | class(?:Name)?="[^"\n]*"
        | dataset\. [A-Za-z]+
        | < (?: [A-Z][A-Za-z0-9.]+ | [a-z]+-[a-z0-9-]+ )
        | createElement\(["'] [a-z]+-[a-z0-9-]+"#
    );
    let unit = |found: lazy_regex::regex::Match| {
        let code = found.as_str();
        let last = code.rsplit([':', '.', '"', '\'']).next().unwrap_or(code);
        let (name, place) = match code {
            _ if code.starts_with('<') => (code[1..].into(), UnitPlace::Tag),
            _ if code.starts_with("dataset.") => (data_attribute(last), UnitPlace::AttributeName),
            _ if code.starts_with("create") => (last.into(), UnitPlace::Tag),
            _ if code.starts_with(" class:") || code.starts_with('[') => {
                (last.into(), UnitPlace::Attribute("class".into()))
            }
            _ => (code[1..].into(), UnitPlace::AttributeName),
        };
        Unit::new(&name, place, found.start() + 1..found.end())
    };
    // A list of classes is matched only so that its names are not taken for attributes.
    let names = name
        .find_iter(text)
        .filter(|found| !found.as_str().ends_with('"'));
    names.map(unit).collect()
}

/// `button.big#pay` in Pug, Haml and Slim.
pub(super) fn shorthands(text: &str) -> Vec<Unit> {
    let heads = regex!(r"(?m)^[ \t]*%?[a-z0-9]*(?:[.#][\w-]+)+").find_iter(text);
    let units = heads.flat_map(|head| {
        let names = regex!(r"[.#][\w-]+").find_iter(head.as_str());
        names.map(move |name| {
            let (mark, name) = name.as_str().split_at(1);
            let attribute = if mark == "#" { "id" } else { "class" };
            Unit::new(name, UnitPlace::Attribute(attribute.into()), head.range())
        })
    });
    units.collect()
}

#[cfg(test)]
mod tests {
    use super::super::units::find;
    use super::*;
    use crate::tells;

    #[test]
    fn a_class_is_found_however_it_is_given() {
        let gives_class = |source: &str| {
            let is_it = |unit: &Unit| {
                unit.text == "open" && unit.place == UnitPlace::Attribute("class".into())
            };
            find("a.js", source).iter().any(is_it)
        };
        tells(
            gives_class,
            &[
                "<a className={clsx('big', on && 'open')}>",
                "<a :class=\"{ open: on }\">",
                "<a [class.open]=\"on\">",
                "<a class:open={on}>",
                "<a class=\"big {{if on 'open'}}\">",
                "<a class=\"big\n  open\">",
                "<a className={styles.open}>",
                "a.classList.toggle('open', on)",
                "a.setAttribute('class', 'big open')",
            ],
            &[
                "<a className={state === 'open' ? 'a' : 'b'}>",
                "<a :class=\"open\">",
                "go('open')",
            ],
        );
    }

    #[test]
    fn a_dataset_property_is_a_data_attribute() {
        assert_eq!(given_to("a.dataset.rowKind =").unwrap(), "data-row-kind");
        assert_eq!(given_to("const kind ="), None);
    }
}
