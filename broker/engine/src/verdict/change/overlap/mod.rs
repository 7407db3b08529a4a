//! Finds what a failing step looked for in what a change touched. Each module finds one kind of
//! overlap.

mod component;
mod element;
mod folded;
mod keys;
mod looks;
mod loss;
mod number;
mod options;
pub mod own_code;
mod page;
mod structure;
mod touched;
mod written;

use super::diff::{Age, HunkId};
use super::index::{Index, Located};
use super::query::{Query, QueryFit};
use super::source::description::speaks_of;
use crate::text::template::HOLE;
use crate::verdict::evidence::{Detail, Evidence};
use crate::verdict::mismatch::Mismatch;
use crate::verdict::playwright::action::Compared;
use crate::verdict::playwright::selector::Chain;
use crate::verdict::playwright::{action, asking, error, locator};
use crate::verdict::record::{StepRecord, TestRecord};
use page::PageFacts;
use std::collections::HashSet;
use std::ops::Range;

const MAX_EVIDENCE: usize = 4;

/// How well an overlap shows that the test went stale, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// The failing page bears the change out.
    Proven,
    /// Something took the place of what the step looks for.
    Likely,
    /// So it did, but the failing page shows neither.
    Doubtful,
    /// The change wrote another figure, which a mistake would do too.
    Figure,
    /// It came or went, and nothing took its place. A lost feature looks the same.
    Bare,
    /// The control is still there, and has lost its name. No test should follow that.
    Unnamed,
}

pub struct Overlap {
    pub evidence: Evidence,
    pub strength: Strength,
    /// The texts involved, before and after, to see whether the description speaks of them.
    pub old: String,
    pub new: String,
    /// For a model.
    pub hunk: String,
    /// The element that lost a name keeps texts in the source, and the failing page has none of them.
    pub is_unshown: bool,
}

impl Overlap {
    fn between(self, old: &str, new: &str) -> Overlap {
        Overlap {
            old: old.into(),
            new: new.into(),
            ..self
        }
    }
}

/// A query, with the pieces of the diff that it fits, by hunk.
struct QueryHits<'a> {
    query: Query,
    found: Vec<(&'a Located, QueryFit)>,
    /// The element of the locator that asks for it.
    compound: Option<usize>,
}

impl<'a> QueryHits<'a> {
    fn of(index: &'a Index, query: Query, compound: Option<usize>) -> Self {
        QueryHits {
            found: index.matching(&query),
            query,
            compound,
        }
    }

    fn is_added(&self) -> bool {
        // A plain word in some string of the code is seldom a class or an id.
        self.net(Age::New).iter().any(|(located, fit)| match fit {
            QueryFit::Whole => true,
            QueryFit::Partial => self.query.is_text() || located.unit.text.contains(HOLE),
            QueryFit::Piece => false,
        })
    }

    /// What the change removed of it, or added.
    fn net(&self, age: Age) -> Vec<(&'a Located, QueryFit)> {
        let counts = |located: &Located| {
            located.is_net && located.age == age && self.query.suits(&located.unit)
        };
        self.found
            .iter()
            .copied()
            .filter(|(located, _)| counts(located))
            .collect()
    }
}

/// How the step's locator fared.
#[derive(Clone, Copy, PartialEq)]
enum MatchCount {
    Nothing,
    One,
    Several,
}

/// One failure beside one change.
pub struct OverlapSearch<'a> {
    index: &'a Index,
    record: &'a TestRecord,
    /// The step that failed.
    step: &'a StepRecord,
    chain: Chain,
    located: Vec<QueryHits<'a>>,
    expected: Vec<QueryHits<'a>>,
    page: PageFacts<'a>,
    found: MatchCount,
    pub mismatch: Option<Mismatch>,
}

fn found_by(step: &StepRecord) -> MatchCount {
    let is_told_by_actual = match (action::subject(&step.action), step.actual.as_deref()) {
        (_, None) => false,
        (Compared::Count, Some(actual)) => actual != "0",
        // A read of a whole list gives an empty one where its locator finds nothing.
        (_, Some("[]" | r#"["Array []"]"#)) => false,
        // Named controls call an element hidden that is not there at all.
        (Compared::State, _) => step.action.starts_with("to") || step.action.starts_with("not"),
        _ => true,
    };
    match () {
        _ if error::found_several(&step.error) => MatchCount::Several,
        _ if error::found_none(&step.error) => MatchCount::Nothing,
        _ if is_told_by_actual || error::found_one(&step.error) => MatchCount::One,
        _ => MatchCount::Nothing,
    }
}

impl<'a> OverlapSearch<'a> {
    pub fn new(index: &'a Index, record: &'a TestRecord, step: &'a StepRecord) -> Self {
        let behind_description =
            error::locator(&step.error).filter(|_| locator::is_description(&step.selector));
        let chain = locator::parse(behind_description.unwrap_or(&step.selector));
        let mut located = Vec::new();
        for (at, compound) in chain.compounds.iter().enumerate() {
            let parts = compound.parts.iter().take(4);
            located.extend(parts.map(|part| QueryHits::of(index, Query::located(part), Some(at))));
        }
        let expected = Query::from_expectation(step).into_iter();
        OverlapSearch {
            expected: expected
                .map(|query| QueryHits::of(index, query, None))
                .collect(),
            page: PageFacts::of(record, step),
            found: found_by(step),
            mismatch: Mismatch::of(record, step),
            index,
            record,
            step,
            chain,
            located,
        }
    }

    /// Where the change touches what the step looked for, the best first.
    pub fn overlaps(&self) -> Vec<Overlap> {
        let mut overlaps: Vec<Overlap> = Vec::new();
        for hits in self.may_be_lost() {
            let overlap = self
                .loss(hits)
                .into_iter()
                .chain(self.lost_key(hits))
                .chain(self.lost_component(hits));
            overlaps.extend(overlap.chain(self.moved_route(hits)));
        }
        overlaps.extend(self.written_difference());
        if self.found == MatchCount::Nothing {
            overlaps.extend(self.other_structure());
        }
        overlaps.extend(self.other_number());
        overlaps.extend(
            self.located
                .iter()
                .filter_map(|hits| self.element_change(hits)),
        );
        overlaps.extend(self.folded_away());
        overlaps.extend(self.other_options());
        overlaps.extend(self.other_looks());

        overlaps.sort_by_key(|overlap| overlap.strength);
        let mut lines = HashSet::new();
        overlaps.retain(|overlap| {
            let quote = overlap.evidence.quote.as_ref();
            lines.insert(quote.map(|quote| (quote.file.clone(), quote.line)))
        });
        overlaps.truncate(MAX_EVIDENCE);
        overlaps
    }

    /// An assertion found its one element, in a state that it does not expect.
    pub fn has_other_state(&self) -> bool {
        let action = &self.step.action;
        let is_of_state = action::subject(action) == Compared::State || action::is_negated(action);
        self.found == MatchCount::One && asking::asserts(action) && is_of_state
    }

    /// The texts and names in the locator and the expectation.
    pub fn sought_texts(&self) -> Vec<&str> {
        let all_hits = self.located.iter().chain(&self.expected);
        all_hits.map(|hits| hits.query.part.text.as_str()).collect()
    }

    fn may_be_lost(&self) -> Vec<&QueryHits<'a>> {
        let step = self.step;
        let mut all_hits = Vec::new();
        // A locator that found its element, now or in an earlier step, has not lost its name.
        let needs_element = error::found_none(&step.error) || !action::wants_absence(&step.action);
        if self.found == MatchCount::Nothing && needs_element {
            let passed = self.found_earlier();
            let was_found = |hits: &QueryHits| {
                let own = &hits.query.part;
                let mut parts = passed.iter().flat_map(Chain::parts);
                parts.any(|part| {
                    part.text == own.text && part.role == own.role && part.sought == own.sought
                })
            };
            all_hits.extend(self.located.iter().filter(|hits| !was_found(hits)));
        }
        let says_it_compared =
            !error::found_none(&step.error) && error::comparison(&step.error).is_some();
        let was_compared =
            self.found == MatchCount::One || self.located.is_empty() || says_it_compared;
        if was_compared || !step.missing.is_empty() || !error::found_nothing(&step.error) {
            all_hits.extend(&self.expected);
        }
        if self.has_computed_value() {
            all_hits.retain(|hits| !hits.query.is_text());
        }
        all_hits
    }

    fn found_earlier(&self) -> Vec<Chain> {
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
        latest.map(|step| locator::parse(&step.selector)).collect()
    }

    /// Whether the file's path shares a word with the test or its step.
    fn concerns(&self, path: &str) -> bool {
        let test = &self.record.test;
        let name = |path: &'_ str| path.rsplit('/').take(2).collect::<Vec<_>>().join(" ");
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let parts: Vec<&str> = self.chain.parts().map(|part| part.text.as_str()).collect();
        speaks_of(
            &name(stem),
            &format!("{} {} {}", test.title, name(&test.file), parts.join(" ")),
        )
    }

    /// With the first changed line of the span.
    fn overlap(
        &self,
        id: HunkId,
        age: Age,
        span: Range<usize>,
        detail: Detail,
        strength: Strength,
    ) -> Option<Overlap> {
        let (hunk, path) = self.index.hunk(id);
        let quote = hunk.quote(path, age, span.clone())?;
        Some(Overlap {
            evidence: Evidence {
                quote: Some(quote),
                detail,
            },
            strength,
            old: String::new(),
            new: String::new(),
            hunk: hunk.show(path, span.start),
            is_unshown: false,
        })
    }

    fn overlap_at(&self, located: &Located, detail: Detail, strength: Strength) -> Option<Overlap> {
        let span = self.index.side(located).changed_part(&located.unit)?;
        self.overlap(located.hunk, located.age, span, detail, strength)
    }
}
