//! A change, ready to be asked about any number of failures.

use super::diff::{self, Age, DiffError, File, Hunk, HunkId, HunkSide, hunks_of};
use super::lookup::{MAX_CANDIDATES, UnitLookup};
use super::ownership::FileOwnership;
use super::query::{Query, QueryFit};
use super::search::{self, Mention};
use super::shapes::Shapes;
use super::source::files::FileKind;
use super::source::unit::Unit;
use super::source::units;
use super::suspects::{ChangedRuns, Clue, Suspect};
use super::swaps::Swaps;
use super::uses::Uses;
use crate::text::clip;
use crate::text::words::contains_phrase;
use crate::verdict::record::CodeChange;
use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

pub(crate) struct Located {
    pub unit: Unit,
    pub hunk: HunkId,
    pub age: Age,
    /// The change as a whole removed or added it. What only moved or was reformatted is neither.
    pub is_net: bool,
}

pub struct Index {
    pub(crate) description: String,
    pub(crate) files: Vec<File>,
    /// By hunk, the old side first, and then in the order of the source.
    units: Vec<Located>,
    /// The numbers of the net units on new sides.
    added: Vec<usize>,
    lookup: UnitLookup,
    mentions: Vec<Mention>,
    mention_lookup: UnitLookup,
    uses: OnceLock<Uses>,
    shapes: OnceLock<Shapes>,
    swaps: OnceLock<Swaps>,
    runs: OnceLock<ChangedRuns>,
}

fn locate(files: &[File]) -> Vec<Located> {
    let mut located = Vec::new();
    for (id, hunk) in hunks_of(files, |file| {
        matches!(file.kind, FileKind::Source | FileKind::Style)
    }) {
        for age in [Age::Old, Age::New] {
            let units = units::find(&files[id.file].path, &hunk.side(age).text);
            located.extend(units.into_iter().map(|unit| Located {
                unit,
                hunk: id,
                age,
                is_net: true,
            }));
        }
    }
    located
}

#[derive(Clone, Copy, PartialEq)]
enum ChangeScope {
    Run,
    Hunk,
    Change,
}

/// Leaves as net only what the other side has no match for, within the scope.
fn cancel_out(units: &mut [Located], files: &[File], scope: ChangeScope) {
    let side_of =
        |located: &Located| files[located.hunk.file].hunks[located.hunk.hunk].side(located.age);
    let sign = |located: &Located| if located.age == Age::Old { 1 } else { -1 };
    let mut groups = HashMap::new();
    let mut surpluses: Vec<i64> = Vec::new();
    let mut members = Vec::new();
    for (at, located) in units
        .iter()
        .enumerate()
        .filter(|(_, located)| located.is_net)
    {
        let Unit { text, place, .. } = &located.unit;
        let side = side_of(located);
        let within = match scope {
            ChangeScope::Run if side.changed_part(&located.unit).is_none() => continue,
            ChangeScope::Run => Some((located.hunk, side.run_of(&located.unit))),
            ChangeScope::Hunk => Some((located.hunk, 0)),
            ChangeScope::Change => None,
        };
        let key = (text, place, within);
        let group = *groups.entry(key).or_insert(surpluses.len());
        surpluses.resize(groups.len(), 0);
        surpluses[group] += sign(located);
        members.push((at, group));
    }
    for (at, group) in members {
        let located = &mut units[at];
        let side = side_of(located);
        located.is_net =
            surpluses[group] * sign(located) > 0 && side.changed_part(&located.unit).is_some();
        if located.is_net {
            surpluses[group] -= sign(located);
        }
    }
}

impl Index {
    pub fn new(change: &CodeChange) -> Result<Self, DiffError> {
        let ownership = FileOwnership::of(change).map_err(|error| DiffError::BadPath(error.msg))?;
        let mut files = diff::parse(&change.diff, &ownership)?;
        let mut units = locate(&files);
        // The narrowest first, so that what is left over lies where the change is.
        for scope in [ChangeScope::Run, ChangeScope::Hunk, ChangeScope::Change] {
            cancel_out(&mut units, &files, scope);
        }
        // Inside a text, a space or a comma is no formatting.
        for located in units.iter().filter(|located| located.is_net) {
            files[located.hunk.file].is_changed = true;
        }

        let (net, others): (Vec<usize>, Vec<usize>) =
            (0..units.len()).partition(|at| units[*at].is_net);
        let net_first = net.iter().chain(&others).map(|at| (*at, &units[*at].unit));
        let mentions = search::mentions(&change.mentions, &ownership);
        Ok(Index {
            description: clip(&change.description, 4000).into(),
            files,
            lookup: UnitLookup::of(net_first),
            added: net
                .into_iter()
                .filter(|at| units[*at].age == Age::New)
                .collect(),
            units,
            mention_lookup: UnitLookup::of(
                mentions.iter().map(|mention| &mention.unit).enumerate(),
            ),
            mentions,
            uses: OnceLock::new(),
            shapes: OnceLock::new(),
            swaps: OnceLock::new(),
            runs: OnceLock::new(),
        })
    }

    /// Something changed besides docs, tests, comments and formatting.
    pub(crate) fn changes_app(&self) -> bool {
        self.files.iter().any(File::changes_app)
    }

    /// A line that the change adds to the app holds the text.
    pub(crate) fn writes(&self, text: &str) -> bool {
        let hunks = hunks_of(&self.files, File::changes_app);
        let mut lines = hunks.flat_map(|(_, hunk)| hunk.new.changed_lines());
        lines.any(|(_, line)| contains_phrase(line, text))
    }

    /// The hunk, and its file's path.
    pub(crate) fn hunk(&self, id: HunkId) -> (&Hunk, &str) {
        let file = &self.files[id.file];
        (&file.hunks[id.hunk], &file.path)
    }

    pub(crate) fn side(&self, located: &Located) -> &HunkSide {
        self.hunk(located.hunk).0.side(located.age)
    }

    pub(crate) fn uses(&self) -> &Uses {
        self.uses.get_or_init(|| Uses::of(&self.files))
    }

    pub(crate) fn shapes(&self) -> &Shapes {
        self.shapes.get_or_init(|| Shapes::of(&self.files))
    }

    pub(crate) fn swaps(&self) -> &Swaps {
        self.swaps.get_or_init(|| Swaps::of(&self.files))
    }

    pub(crate) fn suspects(&self, clues: &[Clue]) -> Vec<Suspect> {
        let runs = self.runs.get_or_init(|| ChangedRuns::of(&self.files));
        runs.suspects(&self.files, clues)
    }

    /// The net units of one side that have any of the words, in whichever letter case.
    pub(crate) fn with_any_word<'a>(
        &self,
        words: impl Iterator<Item = &'a str>,
        age: Age,
    ) -> Vec<&Located> {
        let numbers = BTreeSet::from_iter(words.flat_map(|word| self.lookup.with_word(word)));
        let units = numbers.into_iter().map(|at| &self.units[at]);
        units.filter(|it| it.is_net && it.age == age).collect()
    }

    /// The net units on new sides, the first of them.
    pub(crate) fn added(&self) -> impl Iterator<Item = &Located> {
        self.added
            .iter()
            .take(MAX_CANDIDATES)
            .map(|at| &self.units[*at])
    }

    /// The net units that were added among the same changed lines as this one.
    pub(crate) fn added_beside(&self, to: &Located) -> impl Iterator<Item = &Located> {
        let place = |located: &Located| (located.hunk, self.side(located).run_of(&located.unit));
        let from = place(to);
        let first = self.added.partition_point(|at| {
            let located = &self.units[*at];
            (
                located.hunk,
                self.side(located)
                    .run_at(located.unit.span.end.saturating_sub(1)),
            ) < from
        });
        let later = self.added[first..].iter().take(MAX_CANDIDATES / 10);
        later
            .map(|at| &self.units[*at])
            .filter(move |located| place(located) == from)
    }

    /// The net units that were removed along with this one, itself among them.
    pub(crate) fn removed_beside(&self, to: &Located) -> impl Iterator<Item = &Located> {
        let (hunk, run) = (to.hunk, self.side(to).run_of(&to.unit));
        let side = &self.hunk(hunk).0.old;
        let start = match to.age {
            Age::Old => side.run_span(run).start.min(to.unit.span.start),
            Age::New => side.run_span(run).start,
        };
        let from = (hunk, Age::Old, start);
        let first = self
            .units
            .partition_point(|located| (located.hunk, located.age, located.unit.span.start) < from);
        let later = self.units[first..].iter().take(MAX_CANDIDATES / 10);
        later.filter(move |located| {
            located.is_net
                && (located.hunk, located.age) == (hunk, Age::Old)
                && side.run_of(&located.unit) == run
        })
    }

    pub(crate) fn matching(&self, query: &Query) -> Vec<(&Located, QueryFit)> {
        let candidates = self.lookup.candidates(&query.part).into_iter();
        let fitting = |at: usize| Some((&self.units[at], query.fit(&self.units[at].unit)?));
        candidates.filter_map(fitting).collect()
    }

    /// Where the app's source holds all of the query, as it is now.
    pub(crate) fn mentions_of(&self, query: &Query) -> Vec<&Mention> {
        let candidates = self.mention_lookup.candidates(&query.part).into_iter();
        let mentions = candidates.map(|at| &self.mentions[at]);
        mentions
            .filter(|mention| query.fit(&mention.unit) == Some(QueryFit::Whole))
            .collect()
    }
}
