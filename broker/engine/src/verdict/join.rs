//! Joins what a failing step looked for with what a change touched.

use super::diff::Age;
use super::evidence::{Detail, Evidence, EvidenceKind};
use super::index::{HunkId, Index, Located};
use super::needle::Needle;
use super::record::{StepRecord, TestRecord};
use crate::language::playwright::{action, error};
use crate::language::source::element::{self, Element};
use crate::language::source::template::{HOLE, fixed_pieces};
use crate::language::source::units::{Place, Unit};
use crate::language::words::contains_phrase;
use std::collections::HashSet;
use std::ops::Range;

const MAX_EVIDENCE: usize = 4;

pub struct Overlap {
    pub evidence: Evidence,
    /// The texts involved, to see whether the description speaks of them.
    pub texts: String,
    /// The change puts other text in its place, and the failing page shows neither.
    pub is_doubtful: bool,
    /// For a model.
    pub hunk: String,
}

impl Overlap {
    /// The failing page bears the change out.
    pub fn is_proven(&self) -> bool {
        self.evidence.kind() == EvidenceKind::Renamed
    }
}

/// One failure beside one change.
pub struct Join<'a> {
    pub index: &'a Index,
    pub record: &'a TestRecord,
    /// The step that failed.
    pub step: &'a StepRecord,
}

impl Join<'_> {
    /// Where the change touches what the step looked for, the proven first.
    pub fn overlaps(&self) -> Vec<Overlap> {
        let step = self.step;
        let located = Needle::from_locator(&step.selector);
        let counts = action::counts(&step.action);
        let was_found = step
            .actual
            .as_deref()
            .is_some_and(|actual| !(counts && actual == "0"));
        let mut overlaps: Vec<Overlap> = Vec::new();
        // A locator that found its element, now or in an earlier step, has not lost its name.
        if !was_found {
            let passed = self.found_earlier();
            let may_be_lost =
                |needle: &&Needle| !passed.iter().any(|found| found.is_same_as(needle));
            overlaps.extend(
                located
                    .iter()
                    .filter(may_be_lost)
                    .filter_map(|needle| self.removal(needle)),
            );
        }
        if was_found || !step.missing.is_empty() || !error::found_nothing(&step.error) {
            let expected = Needle::from_expectation(step);
            overlaps.extend(expected.iter().filter_map(|needle| self.removal(needle)));
        }
        if counts || error::found_several(&step.error) || action::wants_absence(&step.action) {
            overlaps.extend(
                located
                    .iter()
                    .filter_map(|needle| self.other_number(needle)),
            );
        }
        overlaps.extend(
            located
                .iter()
                .filter_map(|needle| self.element_change(needle)),
        );

        overlaps.sort_by_key(|overlap| !overlap.is_proven());
        let mut lines = HashSet::new();
        overlaps.retain(|overlap| {
            let quote = overlap.evidence.quote.as_ref();
            lines.insert(quote.map(|quote| (quote.file.clone(), quote.line)))
        });
        overlaps.truncate(MAX_EVIDENCE);
        overlaps
    }

    fn found_earlier(&self) -> Vec<Needle> {
        let found_element = |step: &&StepRecord| {
            !step.failed
                && step.selector.len() < 500
                && !action::passes_without_element(&step.action)
        };
        let latest = self
            .record
            .steps
            .iter()
            .rev()
            .filter(found_element)
            .take(50);
        latest
            .flat_map(|step| Needle::from_locator(&step.selector))
            .collect()
    }

    fn overlap(
        &self,
        id: HunkId,
        age: Age,
        span: Range<usize>,
        detail: Detail,
        texts: String,
    ) -> Option<Overlap> {
        let (hunk, path) = self.index.hunk(id);
        let quote = hunk.quote(path, age, span.clone())?;
        let around = |text: &str| {
            let from = text.floor_char_boundary(span.start.saturating_sub(700));
            let to = text.floor_char_boundary(span.start + 900);
            text[from..to].to_owned()
        };
        Some(Overlap {
            evidence: Evidence {
                quote: Some(quote),
                detail,
            },
            texts,
            is_doubtful: false,
            hunk: hunk.show(path, around),
        })
    }

    /// What the change removed of the needle, and what it added.
    fn net(&self, needle: &Needle) -> (Vec<&Located>, Vec<&Located>) {
        let net = self
            .index
            .matching(needle)
            .into_iter()
            .filter(|located| located.is_net);
        net.partition(|located| located.age == Age::Old)
    }

    fn page(&self) -> impl Iterator<Item = &String> {
        self.record.page.iter().chain(&self.step.actual)
    }

    /// Whether any of the page's texts could have come from the unit.
    fn is_on_page(&self, unit: &Unit) -> bool {
        let pieces: Vec<&str> = fixed_pieces(&unit.text).collect();
        self.page()
            .any(|text| pieces.iter().all(|piece| contains_phrase(text, piece)))
    }

    fn removal(&self, needle: &Needle) -> Option<Overlap> {
        let (removed, added) = self.net(needle);
        if removed.len() <= added.len() {
            return None;
        }
        removed
            .into_iter()
            .take(20)
            .filter_map(|old| self.explain_removal(old, needle))
            .min_by_key(|overlap| !overlap.is_proven())
    }

    /// The nearest thing of its kind that the same hunk added.
    fn replacement(&self, old: &Located) -> Option<&Unit> {
        let is_alike = |new: &&Unit| match (&old.unit.place, &new.place) {
            (Place::Markup(_), Place::Markup(_)) => true,
            (old, new) => old == new,
        };
        let added = self.index.added_in(old.hunk).map(|located| &located.unit);
        added
            .filter(is_alike)
            .min_by_key(|new| new.span.start.abs_diff(old.unit.span.start))
    }

    fn explain_removal(&self, located: &Located, needle: &Needle) -> Option<Overlap> {
        let old = &located.unit;
        let new = self.replacement(located);
        let is_proven = needle.is_text() && new.is_some_and(|new| self.is_on_page(new));
        let is_unproven_text = needle.is_text() && !is_proven;
        // If the page still shows the old text and not the new, the change was to some other page.
        if is_unproven_text && !needle.is_expected && self.is_on_page(old) {
            return None;
        }
        let shown = |unit: &Unit| unit.text.replace(HOLE, "…");
        let detail = match new {
            None => Detail::Removed(shown(old)),
            Some(new) if new.text == old.text => Detail::OtherElement(shown(old)),
            Some(new) if is_proven => Detail::Renamed {
                old: shown(old),
                new: shown(new),
            },
            Some(new) => Detail::Replaced {
                old: shown(old),
                new: shown(new),
            },
        };
        let texts = format!("{} {}", old.text, new.map_or("", |new| &new.text));
        let overlap = self.overlap(located.hunk, Age::Old, old.span.clone(), detail, texts)?;
        let has_page = self.page().next().is_some();
        Some(Overlap {
            is_doubtful: is_unproven_text && new.is_some() && has_page,
            ..overlap
        })
    }

    fn other_number(&self, needle: &Needle) -> Option<Overlap> {
        let (removed, added) = self.net(needle);
        let name = needle.part.text.clone();
        let (located, detail) = if added.len() > removed.len() {
            (added.first()?, Detail::OneMore(name))
        } else {
            (removed.get(added.len())?, Detail::OneFewer(name))
        };
        let Unit { text, span, .. } = located.unit.clone();
        self.overlap(located.hunk, located.age, span, detail, text)
    }

    /// A change to the control's own element, whose line need not be among those that changed.
    fn element_change(&self, needle: &Needle) -> Option<Overlap> {
        let is_in_element = |located: &&Located| {
            matches!(located.unit.place, Place::Markup(_) | Place::Attribute(_))
        };
        let matching = self.index.matching(needle);
        let by_hunk = matching.chunk_by(|one, other| one.hunk == other.hunk);
        by_hunk.take(10).find_map(|in_hunk| {
            let in_elements = in_hunk.iter().copied().filter(is_in_element);
            let (old, new): (Vec<_>, Vec<_>) =
                in_elements.partition(|located| located.age == Age::Old);
            if old.len() != new.len() {
                return None;
            }
            let mut pairs = old.into_iter().zip(new).take(5);
            pairs.find_map(|(old, new)| self.compare_elements(old, new, &needle.part.text))
        })
    }

    fn element(&self, located: &Located) -> Option<Element> {
        let (hunk, _) = self.index.hunk(located.hunk);
        element::at(&hunk.side(located.age).text, located.unit.span.start)
    }

    fn compare_elements(&self, old: &Located, new: &Located, name: &str) -> Option<Overlap> {
        let step = self.step;
        let before = self.element(old)?;
        let after = self.element(new)?;
        let lost = only_in(&before, &after);
        let gained = only_in(&after, &before);
        let texts = format!("{name} {} {}", before.texts.join(" "), gained.join(" "));

        let counts = action::counts(&step.action);
        let reads_content = step.actual.is_some() && action::reads_content(&step.action);
        let expected_lost = holds(&step.expected, &lost) && !holds(&step.actual, &lost);
        let found_gained = holds(&step.actual, &gained) && !holds(&step.expected, &gained);
        let name = name.to_owned();
        let contents = [(Age::Old, before.content), (Age::New, after.content)];
        let (detail, spans) = if before.state != after.state && !reads_content {
            let detail = Detail::StateChanged {
                name,
                old: before.state,
                new: after.state,
            };
            (
                detail,
                [(Age::New, after.opening), (Age::Old, before.opening)],
            )
        } else if counts && before.items != after.items {
            (
                Detail::ItemsChanged {
                    name,
                    old: before.items,
                    new: after.items,
                },
                contents,
            )
        } else if !counts && (expected_lost || found_gained) {
            (Detail::TextChanged(name), contents)
        } else {
            return None;
        };
        let overlap =
            |(age, span)| self.overlap(old.hunk, age, span, detail.clone(), texts.clone());
        spans.into_iter().find_map(overlap)
    }
}

fn only_in(one: &Element, other: &Element) -> Vec<String> {
    one.texts
        .iter()
        .filter(|text| !other.texts.contains(text))
        .cloned()
        .collect()
}

/// Whether the value has words of one of the templates.
fn holds(value: &Option<String>, templates: &[String]) -> bool {
    let mut pieces = templates.iter().flat_map(|template| fixed_pieces(template));
    value
        .as_ref()
        .is_some_and(|value| pieces.any(|piece| contains_phrase(value, piece)))
}
