//! What a failing step was looking for, and whether a piece of source is that, as Playwright would
//! match it.

use super::record::StepRecord;
use crate::language::playwright::locator::{self, MAX_PARTS, Part, Sought};
use crate::language::source::markup::{is_generic, is_shown, is_test_id, reads_like_prose, suits};
use crate::language::source::template::{HOLE, Strictness, fills};
use crate::language::source::units::{Place, Unit};
use crate::language::words::{contains_phrase, tokens};

pub struct Needle {
    pub part: Part,
    /// It is what an assertion expected, and not a part of the locator.
    pub is_expected: bool,
}

impl Needle {
    pub fn from_locator(locator: &str) -> Vec<Needle> {
        let needle = |part| Needle {
            part,
            is_expected: false,
        };
        locator::parse(locator).into_iter().map(needle).collect()
    }

    /// From what an assertion expected, and from what an intent's route looked for.
    pub fn from_expectation(step: &StepRecord) -> Vec<Needle> {
        let expected = step
            .expected
            .iter()
            .flat_map(|expected| locator::expectation(&step.action, expected));
        let missing = step
            .missing
            .iter()
            .filter_map(|text| Part::new(text, Sought::Text(Strictness::EXACT)));
        expected
            .chain(missing)
            .take(MAX_PARTS)
            .map(|part| Needle {
                part,
                is_expected: true,
            })
            .collect()
    }

    pub fn is_text(&self) -> bool {
        matches!(self.part.sought, Sought::Text(_) | Sought::Pattern(_))
    }

    pub fn is_same_as(&self, other: &Needle) -> bool {
        self.part.text == other.part.text && self.part.role == other.part.role
    }

    pub fn matches(&self, unit: &Unit) -> bool {
        let text = &self.part.text;
        let attribute = match &unit.place {
            Place::Attribute(name) => name.as_str(),
            _ => "",
        };
        let is_template = unit.text.contains(HOLE);
        let is_same =
            || unit.text == *text || (is_template && fills(&unit.text, text, Strictness::EXACT));
        match &self.part.sought {
            Sought::TestId => {
                let is_id_in_code = unit.place == Place::Code && text.contains(['-', '_']);
                (is_id_in_code || is_test_id(attribute)) && is_same()
            }
            Sought::Class => {
                let has_class = || unit.text.split(' ').any(|class| class == text);
                attribute.starts_with("class") && !is_generic(text) && has_class()
            }
            Sought::Attribute(name) => attribute == name && is_same(),
            Sought::Path => text.len() > 1 && is_same(),
            Sought::Pattern(pattern) => {
                let may_be_meant = unit.text.starts_with('/') || self.may_show(unit);
                may_be_meant && pattern.is_match(&unit.text.replace(HOLE, "0"))
            }
            Sought::Text(strictness) => self.may_show(unit) && self.is_text_of(unit, *strictness),
        }
    }

    fn may_show(&self, unit: &Unit) -> bool {
        match &unit.place {
            Place::Markup(tag) => self.part.role.as_ref().is_none_or(|role| suits(role, tag)),
            Place::Attribute(name) => is_shown(name),
            Place::Translation => true,
            Place::Code => reads_like_prose(&unit.text),
        }
    }

    fn is_text_of(&self, unit: &Unit, mut strictness: Strictness) -> bool {
        let text = &self.part.text;
        let unit_words = unit.text.split(' ').count();
        // One word is found in many a sentence that is no control.
        let is_lone = tokens(text).nth(1).is_none();
        strictness.whole |= is_generic(&text.to_lowercase()) || (is_lone && unit_words > 4);
        // An element's text may be made of several pieces of source.
        let is_piece = self.is_expected && unit_words > 1 && contains_phrase(text, &unit.text);
        unit.text == *text || is_piece || fills(&unit.text, text, strictness)
    }
}
