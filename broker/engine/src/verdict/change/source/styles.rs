//! The classes that a style sheet has rules for.

use super::unit::{Unit, UnitPlace};
use crate::text::template::HOLE;
use lazy_regex::regex;

const MAX_NAME: usize = 200;

/// `&__title` is joined to the class around it, or to a hole if that lies before the hunk.
pub(super) fn classes(text: &str) -> Vec<Unit> {
    let token = regex!(r"[{};]|\.[A-Za-z_][A-Za-z0-9_-]*|&[_-][A-Za-z0-9_-]+");
    let mut units = Vec::new();
    let mut around: Vec<String> = Vec::new();
    let mut selector: Vec<Unit> = Vec::new();
    for found in token.find_iter(text) {
        let (mark, name) = found.as_str().split_at(1);
        let outer = || around.last().cloned().unwrap_or(HOLE.into());
        match mark {
            "{" => {
                let own = selector.last().filter(|unit| unit.text.len() < MAX_NAME);
                around.push(own.map_or_else(outer, |unit| unit.text.clone()));
                units.append(&mut selector);
            }
            "." => selector.push(Unit::new(name, UnitPlace::Rule, found.range())),
            "&" => selector.push(Unit::new(&(outer() + name), UnitPlace::Rule, found.range())),
            "}" => {
                selector.clear();
                around.pop();
            }
            _ => selector.clear(),
        }
    }
    units
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_suffix_is_joined_to_its_block() {
        let sheet = ".card { background: url(a.png); &__title { &--big { top: 0 } } .tag {} }";
        let names: Vec<String> = classes(sheet).into_iter().map(|unit| unit.text).collect();
        assert_eq!(names, ["card", "card__title", "card__title--big", "tag"]);
    }
}
