//! A change, ready to be asked about any number of failures.

use super::diff::{self, Age, DiffError, File, Hunk};
use super::guess::FileTerms;
use super::needle::Needle;
use super::record::Change;
use crate::language::playwright::locator::Sought;
use crate::language::source::files::Kind;
use crate::language::source::template::HOLE;
use crate::language::source::units::{self, Unit};
use crate::language::words::tokens;
use crate::text::label;
use std::collections::{HashMap, HashSet};

/// How many pieces of source one needle is tried against.
const MAX_CANDIDATES: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct HunkId {
    file: usize,
    hunk: usize,
}

pub(super) struct Located {
    pub unit: Unit,
    pub hunk: HunkId,
    pub age: Age,
    /// The change as a whole removed or added it. What only moved or was reformatted is neither.
    pub is_net: bool,
}

/// The units that have each word.
type Postings = HashMap<String, Vec<usize>>;

pub struct Index {
    pub(super) description: String,
    pub(super) files: Vec<File>,
    pub(super) file_terms: FileTerms,
    /// By hunk, the old side first.
    units: Vec<Located>,
    by_word: Postings,
    /// Each unit under its rarest word alone, for finding those that a needle holds or fills.
    by_rarest: Postings,
    /// All net units, one a line, so that a regular expression makes one pass.
    net_text: String,
    /// Where each of those lines starts, and its unit.
    net_starts: Vec<(usize, usize)>,
}

fn words_of(text: &str) -> HashSet<String> {
    tokens(text)
        .filter(|token| token.starts_with(char::is_alphanumeric))
        .map(str::to_lowercase)
        .collect()
}

fn rarest<'a>(words: &'a HashSet<String>, by_word: &Postings) -> Option<&'a String> {
    words
        .iter()
        .min_by_key(|word| (by_word.get(*word).map(Vec::len), *word))
}

fn locate(files: &[File]) -> Vec<Located> {
    let mut located = Vec::new();
    for (file_at, file) in files
        .iter()
        .enumerate()
        .filter(|(_, file)| file.kind == Kind::Source)
    {
        for (hunk_at, hunk) in file.hunks.iter().enumerate() {
            let id = HunkId {
                file: file_at,
                hunk: hunk_at,
            };
            for age in [Age::Old, Age::New] {
                let units = units::find(&file.path, &hunk.side(age).text);
                located.extend(units.into_iter().map(|unit| Located {
                    unit,
                    hunk: id,
                    age,
                    is_net: true,
                }));
            }
        }
    }
    located
}

/// Leaves as net only what the other side has no match for, within one hunk or across the change.
fn cancel_out(units: &mut [Located], files: &[File], is_within_hunk: bool) {
    let key = |located: &Located| {
        let Unit { text, place, .. } = located.unit.clone();
        (text, place, is_within_hunk.then_some(located.hunk))
    };
    let sign = |located: &Located| if located.age == Age::Old { 1 } else { -1 };
    let mut surplus: HashMap<_, i64> = HashMap::new();
    for located in units.iter().filter(|located| located.is_net) {
        *surplus.entry(key(located)).or_default() += sign(located);
    }
    for located in units.iter_mut().filter(|located| located.is_net) {
        let side = files[located.hunk.file].hunks[located.hunk.hunk].side(located.age);
        let is_touched = side.changed_line(located.unit.span.clone()).is_some();
        match surplus.get_mut(&key(located)) {
            Some(left) if is_touched && *left * sign(located) > 0 => *left -= sign(located),
            _ => located.is_net = false,
        }
    }
}

fn postings(units: &[Located]) -> [Postings; 2] {
    let words: Vec<HashSet<String>> = units
        .iter()
        .map(|located| words_of(&located.unit.text))
        .collect();
    let mut by_word = Postings::new();
    for (at, words) in words.iter().enumerate() {
        for word in words {
            by_word.entry(word.clone()).or_default().push(at);
        }
    }
    let mut by_rarest = Postings::new();
    for (at, words) in words.iter().enumerate() {
        let rarest = rarest(words, &by_word);
        // A needle may fill only a stretch of a template, so any of its words may be the one.
        let is_template = units[at].unit.text.contains(HOLE);
        for word in words
            .iter()
            .filter(|word| is_template || Some(*word) == rarest)
        {
            by_rarest.entry(word.clone()).or_default().push(at);
        }
    }
    [by_word, by_rarest]
}

impl Index {
    pub fn new(change: &Change) -> Result<Self, DiffError> {
        let files = diff::parse(&change.diff)?;
        let mut units = locate(&files);
        // First within each hunk, so that what is left over lies where the change is.
        cancel_out(&mut units, &files, true);
        cancel_out(&mut units, &files, false);

        let [by_word, by_rarest] = postings(&units);
        let mut net_text = String::new();
        let mut net_starts = Vec::new();
        for (at, located) in units
            .iter()
            .enumerate()
            .filter(|(_, located)| located.is_net)
        {
            net_starts.push((net_text.len(), at));
            net_text += &located.unit.text.replace(HOLE, "0");
            net_text.push('\n');
        }
        Ok(Index {
            description: label(&change.description, 4000),
            file_terms: FileTerms::of(&files),
            files,
            units,
            by_word,
            by_rarest,
            net_text,
            net_starts,
        })
    }

    /// Something changed besides docs, tests, comments and formatting.
    pub(super) fn changes_app(&self) -> bool {
        self.files.iter().any(|file| file.is_changed)
    }

    /// The hunk, and its file's path.
    pub(super) fn hunk(&self, id: HunkId) -> (&Hunk, &str) {
        let file = &self.files[id.file];
        (&file.hunks[id.hunk], &file.path)
    }

    /// The net units on the new side of a hunk.
    pub(super) fn added_in(&self, hunk: HunkId) -> impl Iterator<Item = &Located> {
        let first = self
            .units
            .partition_point(|located| (located.hunk, located.age) < (hunk, Age::New));
        self.units[first..]
            .iter()
            .take(MAX_CANDIDATES)
            .take_while(move |located| located.hunk == hunk)
            .filter(|located| located.is_net)
    }

    pub(super) fn matching(&self, needle: &Needle) -> Vec<&Located> {
        let mut candidates = match &needle.part.sought {
            Sought::Pattern(pattern) => {
                let found = pattern.find_iter(&self.net_text).take(MAX_CANDIDATES);
                found
                    .filter_map(|found| self.net_unit_at(found.start()))
                    .collect()
            }
            _ => self.sharing_words(&needle.part.text),
        };
        candidates.sort_unstable();
        candidates.dedup();
        candidates
            .into_iter()
            .map(|at| &self.units[at])
            .filter(|located| needle.matches(&located.unit))
            .collect()
    }

    fn net_unit_at(&self, offset: usize) -> Option<usize> {
        let after = self
            .net_starts
            .partition_point(|(start, _)| *start <= offset);
        self.net_starts
            .get(after.checked_sub(1)?)
            .map(|(_, unit)| *unit)
    }

    /// The units that may hold the text, and those that the text may hold.
    fn sharing_words(&self, text: &str) -> Vec<usize> {
        let words = words_of(text);
        let holders = rarest(&words, &self.by_word).and_then(|word| self.by_word.get(word));
        let holders = holders.into_iter().flatten().take(MAX_CANDIDATES);
        let held = words.iter().filter_map(|word| self.by_rarest.get(word));
        let held = held.filter(|units| units.len() <= MAX_CANDIDATES).flatten();
        holders.chain(held).copied().collect()
    }
}
