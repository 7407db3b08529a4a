//! The keys and constants that a change uses more often than before, less often, or elsewhere.

use super::diff::{Age, File, HunkId, hunks_of};
use super::source::files::{FileKind, is_translation};
use super::source::names::name_words;
use super::source::references;
use super::source::references::{ReferenceKind, last_segment};
use indexmap::IndexMap;
use std::collections::HashMap;
use std::ops::Range;

const MAX_NAMESAKES: usize = 200;

type Occurrence = (HunkId, Range<usize>, ReferenceKind);

pub struct Use {
    pub name: String,
    pub form: ReferenceKind,
    pub hunk: HunkId,
    /// Old if it was lost, and new if it was gained.
    pub age: Age,
    pub span: Range<usize>,
}

/// It is used as often as before, on lines that changed.
pub struct Moved {
    pub name: String,
    /// The hunk and the offset of its first use, by age.
    pub spots: [(HunkId, usize); 2],
}

#[derive(Default)]
pub struct Uses {
    /// Under their last segment.
    moved: HashMap<String, Vec<Moved>>,
    /// By hunk.
    net: Vec<Use>,
    /// Under each word of their last segment.
    by_word: HashMap<String, Vec<usize>>,
}

impl Uses {
    pub fn of(files: &[File]) -> Self {
        let mut all: IndexMap<&str, [Vec<Occurrence>; 2]> = IndexMap::new();
        let in_code = |file: &File| file.kind == FileKind::Source && !is_translation(&file.path);
        for (id, hunk) in hunks_of(files, in_code) {
            for age in [Age::Old, Age::New] {
                for (start, line) in hunk.side(age).changed_lines() {
                    for (span, form) in references::in_line(line) {
                        let place = (id, start + span.start..start + span.end, form);
                        all.entry(&line[span]).or_default()[age as usize].push(place);
                    }
                }
            }
        }
        let mut uses = Uses::default();
        for (name, [old, new]) in all {
            if old.len() == new.len() {
                let namesakes = uses.moved.entry(last_segment(name).into()).or_default();
                namesakes.extend(old.first().zip(new.first()).map(|(old, new)| Moved {
                    name: name.into(),
                    spots: [old, new].map(|(hunk, span, _)| (*hunk, span.start)),
                }));
                continue;
            }
            let (age, more, fewer) = match old.len() > new.len() {
                true => (Age::Old, old, new),
                false => (Age::New, new, old),
            };
            let is_alone =
                |hunk: &HunkId| fewer.binary_search_by_key(hunk, |other| other.0).is_err();
            let place = more
                .iter()
                .find(|(hunk, ..)| is_alone(hunk))
                .or(more.last());
            uses.net
                .extend(place.cloned().map(|(hunk, span, form)| Use {
                    name: name.into(),
                    form,
                    hunk,
                    age,
                    span,
                }));
        }
        uses.net.sort_by_key(|used| used.hunk);
        for (at, used) in uses.net.iter().enumerate() {
            for word in name_words(last_segment(&used.name)) {
                uses.by_word.entry(word).or_default().push(at);
            }
        }
        uses
    }

    /// Those whose last segment shares a word with the name or the text.
    pub fn like(&self, name: &str) -> impl Iterator<Item = &Use> {
        let words = name_words(name).into_iter().take(8);
        let namesakes = words.filter_map(|word| self.by_word.get(&word));
        let numbers = namesakes.flat_map(|numbers| numbers.iter().take(MAX_NAMESAKES));
        numbers.map(|at| &self.net[*at])
    }

    /// Those that end as the key does.
    pub fn moved(&self, key: &str) -> impl Iterator<Item = &Moved> + use<'_> {
        let namesakes = self.moved.get(last_segment(key));
        namesakes.into_iter().flatten().take(MAX_NAMESAKES)
    }

    pub fn in_hunk(&self, hunk: HunkId) -> impl Iterator<Item = &Use> {
        let first = self.net.partition_point(|used| used.hunk < hunk);
        let later = self.net[first..].iter().take(MAX_NAMESAKES);
        later.take_while(move |used| used.hunk == hunk)
    }
}
