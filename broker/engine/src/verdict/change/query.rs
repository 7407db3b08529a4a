//! What a failing step was looking for, and whether a piece of source is that, as Playwright would
//! match it.

use super::source::names::{
    builds, is_class_of, is_compound, is_piece, is_utility, name_words, sample_path, segments,
};
use super::source::unit::{Unit, UnitPlace};
use crate::text::template::{HOLE, Strictness, counts_within, fills};
use crate::text::words::{contains_phrase, tokens};
use crate::verdict::markup::{
    is_address, is_generic, is_shown, is_technical, is_test_id, reads_like_prose, suits,
};
use crate::verdict::playwright::part::{MAX_PARTS, Part, Sought, TextMatch};
use crate::verdict::playwright::{action, error, expectation};
use crate::verdict::record::StepRecord;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum QueryFit {
    Whole,
    /// It holds the query among more, or may give it.
    Partial,
    /// It is only a piece of the query, to which code may add the rest.
    Piece,
}

#[derive(Clone)]
pub struct Query {
    pub part: Part,
    /// It is what an assertion expected, and not a part of the locator.
    pub is_expected: bool,
}

impl Query {
    pub fn located(part: &Part) -> Query {
        Query {
            part: part.clone(),
            is_expected: false,
        }
    }

    /// From what an assertion expected, and from what an intent's route looked for.
    pub fn from_expectation(step: &StepRecord) -> Vec<Query> {
        let expected = step.expected.as_deref().or(error::awaited_url(&step.error));
        let expected = expected
            .filter(|_| !action::is_negated(&step.action))
            .into_iter()
            .flat_map(|expected| expectation::parse(&step.action, expected));
        let exactly =
            |text: &String| Part::new(text, Sought::Text, TextMatch::Words(Strictness::EXACT));
        expected
            .chain(step.missing.iter().filter_map(exactly))
            .take(MAX_PARTS)
            .map(|part| Query {
                part,
                is_expected: true,
            })
            .collect()
    }

    pub fn is_text(&self) -> bool {
        self.part.sought == Sought::Text
    }

    /// Few things in an app have it, so that losing one of them means something.
    pub fn is_telling(&self) -> bool {
        let text = &self.part.text;
        match &self.part.sought {
            Sought::Text | Sought::TestId | Sought::Path | Sought::Tag => true,
            Sought::Class => !is_generic(text) && !is_utility(text),
            Sought::AttributeName => text.contains('-') && !text.starts_with("aria-"),
            Sought::Attribute(name) => name != "type" && !is_generic(text),
        }
    }

    /// Whether such a unit could hold what the query looks for, whatever its text.
    pub fn may_lie_in(&self, unit: &Unit) -> bool {
        let is_one_word = !unit.text.contains(' ');
        match (&self.part.sought, &unit.place) {
            (Sought::Text, UnitPlace::Markup(_) | UnitPlace::Translation) => true,
            (Sought::Text, UnitPlace::Attribute(name)) => {
                is_shown(name) || (!is_technical(name) && reads_like_prose(&unit.text))
            }
            (Sought::Text, UnitPlace::Code) => reads_like_prose(&unit.text),
            (Sought::TestId, UnitPlace::Attribute(name)) => is_test_id(name),
            (Sought::Class, UnitPlace::Attribute(name)) => name == "class",
            (Sought::Attribute(wanted), UnitPlace::Attribute(name)) => passes_to(name, wanted),
            (Sought::Path, UnitPlace::Attribute(name)) if is_address(name) => is_one_word,
            (Sought::Path, UnitPlace::Attribute(_) | UnitPlace::Code | UnitPlace::Translation) => {
                is_one_word
                    && unit
                        .text
                        .trim_start_matches([HOLE, '#'])
                        .starts_with(['/', '?'])
            }
            (Sought::AttributeName, UnitPlace::AttributeName) | (Sought::Tag, UnitPlace::Tag) => {
                true
            }
            _ => false,
        }
    }

    pub fn fit(&self, unit: &Unit) -> Option<QueryFit> {
        let is_in_place = self.may_lie_in(unit);
        match &self.part.sought {
            Sought::Text if is_in_place => self.text_fit(unit),
            Sought::Path if is_in_place => self.path_fit(unit),
            // A segment or a parameter's name may stand alone in code.
            Sought::Path if unit.place == UnitPlace::Code => segments(&self.part.text)
                .contains(&unit.text.as_str())
                .then_some(QueryFit::Piece),
            Sought::Text | Sought::Path => None,
            Sought::Tag => (is_in_place && name_words(&unit.text) == name_words(&self.part.text))
                .then_some(QueryFit::Whole),
            Sought::Class if unit.place == UnitPlace::Tag => {
                is_class_of(&unit.text, &self.part.text).then_some(QueryFit::Partial)
            }
            Sought::Class if unit.place == UnitPlace::Rule => {
                self.is_name(&unit.text).then_some(QueryFit::Partial)
            }
            _ if is_in_place && self.is_name(&unit.text) => Some(QueryFit::Whole),
            _ => self.indirect_fit(unit),
        }
    }

    /// False where text in that place is plainly not the name of something with the role.
    pub fn suits(&self, unit: &Unit) -> bool {
        match (&self.part.role, &unit.place) {
            (Some(role), UnitPlace::Markup(tag)) => suits(role, tag),
            _ => true,
        }
    }

    fn is_name(&self, template: &str) -> bool {
        let wanted = &self.part.text;
        match self.part.text_match {
            TextMatch::Whole => builds(template, wanted),
            _ => self.part.accepts(&template.replace(HOLE, "0")) || builds(template, wanted),
        }
    }

    /// A name may reach its attribute through a constant or a property of any other name.
    fn indirect_fit(&self, unit: &Unit) -> Option<QueryFit> {
        let wanted = &self.part.text;
        let is_free = match &unit.place {
            UnitPlace::Code | UnitPlace::Translation => true,
            UnitPlace::Attribute(name) => !is_technical(name) && !is_shown(name),
            _ => false,
        };
        let is_a_stem = self.part.sought != Sought::Class && self.may_lie_in(unit);
        let is_listed = self.part.sought == Sought::Class && !reads_like_prose(&unit.text);
        let mut names = unit.text.split(|mark| is_listed && mark == ' ');
        if is_free && self.is_telling() && names.any(|name| self.is_name(name)) {
            let is_plain = is_compound(wanted) && !unit.text.contains(HOLE);
            return Some(if is_plain {
                QueryFit::Whole
            } else {
                QueryFit::Partial
            });
        }
        ((is_free || is_a_stem) && is_piece(&unit.text, wanted)).then_some(QueryFit::Piece)
    }

    fn path_fit(&self, unit: &Unit) -> Option<QueryFit> {
        let wanted = segments(&self.part.text);
        let own = segments(&unit.text);
        let is_stretch = !own.is_empty() && wanted.windows(own.len()).any(|stretch| stretch == own);
        match () {
            _ if !own.is_empty() && own == wanted => Some(QueryFit::Whole),
            _ if self.part.accepts(&sample_path(&unit.text)) => Some(QueryFit::Partial),
            _ if is_stretch => Some(QueryFit::Piece),
            _ => None,
        }
    }

    fn text_fit(&self, unit: &Unit) -> Option<QueryFit> {
        let text = &self.part.text;
        let mut strictness = match &self.part.text_match {
            TextMatch::Words(strictness) => *strictness,
            TextMatch::Pattern(pattern) => {
                let sample = unit.text.replace(HOLE, "0");
                let is_most = 2 * pattern.find(&sample)?.len() > sample.len();
                return Some(if is_most {
                    QueryFit::Whole
                } else {
                    QueryFit::Partial
                });
            }
            _ => Strictness::LOOSE,
        };
        let whole = Strictness {
            whole: true,
            ..strictness
        };
        let bare = unit.text.trim_matches(|mark: char| !mark.is_alphanumeric());
        let is_same = match strictness.cased {
            true => bare == text,
            false => bare.to_lowercase() == text.to_lowercase(),
        };
        let is_bare = !strictness.whole && is_same;
        if unit.text == *text || is_bare || fills(&unit.text, text, whole) {
            return Some(QueryFit::Whole);
        }
        let unit_words = unit.text.split(' ').count();
        // One word is found in many a sentence that is no control.
        let is_lone = tokens(text).nth(1).is_none();
        strictness.whole |= is_generic(&text.to_lowercase()) || (is_lone && unit_words > 4);
        // An element's text may be made of several pieces of source.
        let is_much = 2 * bare.len() > text.len() || (self.is_expected && unit_words > 1);
        if !strictness.whole && fills(&unit.text, text, strictness) {
            return Some(QueryFit::Partial);
        }
        let is_held = is_much && contains_phrase(text, bare);
        (is_held || counts_within(&unit.text, text)).then_some(QueryFit::Piece)
    }
}

/// Whether a value given as `name` may end up in the attribute: `inputId` in `id`, `to` in `href`.
fn passes_to(name: &str, attribute: &str) -> bool {
    let plain = |name: &str| name.replace('-', "");
    let is_property = !name.starts_with("data-");
    attribute.is_empty()
        || plain(name) == plain(attribute)
        || (is_property && is_test_id(name) && is_test_id(attribute))
        || (is_address(name) && is_address(attribute))
        || (is_property && attribute == "id" && name.ends_with("id") && !is_test_id(name))
}
