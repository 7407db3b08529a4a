//! The changed files that may be involved, where nothing shows which is.

use super::diff::{Age, File, HunkSide};
use super::source::files::FileKind;
use crate::page::best_first;
use crate::text::clip;
use crate::text::words::stems;
use crate::verdict::evidence::{Detail, Evidence, Quote};
use std::collections::{BTreeSet, HashMap, HashSet};

const MAX_GUESSES: usize = 3;

/// For each stem, the changed files that have it. A path counts twice.
pub struct FileTerms(HashMap<String, Vec<usize>>);

pub struct Guess {
    pub evidence: Evidence,
    /// The file's first hunk, for a model.
    pub hunk: String,
}

impl FileTerms {
    pub fn of(files: &[File]) -> Self {
        let mut terms: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, file) in files
            .iter()
            .enumerate()
            .filter(|(_, file)| file.changes_app())
        {
            let sides = file
                .hunks
                .iter()
                .take(4)
                .flat_map(|hunk| [&hunk.old, &hunk.new]);
            let samples: Vec<_> = sides
                .map(|side| clip(from_first_change(side), 1500))
                .collect();
            let in_text: HashSet<String> = stems(&samples.join(" ")).collect();
            let in_path = || stems(&file.path);
            for stem in in_text.into_iter().chain(in_path()).chain(in_path()) {
                terms.entry(stem).or_default().push(at);
            }
        }
        FileTerms(terms)
    }

    /// The changed files that share the most words with `about`.
    pub fn guess(&self, files: &[File], about: &str) -> Vec<Guess> {
        let head_start = |file: &File| {
            if file.kind == FileKind::Source {
                0.01
            } else {
                0.0
            }
        };
        let mut scores: Vec<f64> = files.iter().map(head_start).collect();
        let stems: BTreeSet<String> = stems(about).collect();
        for holders in stems.iter().filter_map(|stem| self.0.get(stem)) {
            for &file in holders {
                scores[file] += (holders.len() as f64).recip().sqrt();
            }
        }
        best_first(&scores)
            .into_iter()
            .map(|at| &files[at])
            .filter(|file| file.changes_app())
            .take(MAX_GUESSES)
            .map(guess)
            .collect()
    }
}

/// A hunk's context may be long.
fn first_change_of(side: &HunkSide) -> usize {
    side.changed_lines()
        .next()
        .map_or(side.text.len(), |(offset, _)| offset)
}

fn from_first_change(side: &HunkSide) -> &str {
    &side.text[side
        .text
        .floor_char_boundary(first_change_of(side).saturating_sub(300))..]
}

fn guess(file: &File) -> Guess {
    let hunk = file.hunks.first().filter(|_| file.kind != FileKind::Opaque);
    let first_change = hunk.and_then(|hunk| {
        let anywhere = |age| hunk.quote(&file.path, age, 0..hunk.side(age).text.len());
        anywhere(Age::New).or_else(|| anywhere(Age::Old))
    });
    let quote = first_change.unwrap_or_else(|| Quote {
        file: file.path.clone(),
        ..Quote::default()
    });
    let shown = hunk.map(|hunk| {
        hunk.show(
            &file.path,
            first_change_of(&hunk.new).min(first_change_of(&hunk.old)),
        )
    });
    Guess {
        evidence: Evidence {
            quote: Some(quote),
            detail: Detail::Guess,
        },
        hunk: shown.unwrap_or_default(),
    }
}
