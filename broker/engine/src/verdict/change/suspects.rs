//! The changed lines that may have caused a failure, ranked by the words that they share with it.

use super::diff::{Age, File, Hunk, HunkId, hunks_of};
use super::source::files::{FileKind, is_code, substance};
use super::source::imports::is_import;
use super::source::names::name_words;
use crate::page::best_first;
use crate::text::words::stems;
use crate::verdict::evidence::Quote;
use std::collections::{BTreeMap, HashMap, HashSet};

const MAX_SUSPECTS: usize = 3;
const MAX_RUNS: usize = 5000;
/// How much of the source before and after a changed line says what it is a part of, in bytes.
const REACH: [usize; 2] = [900, 300];
/// What a word counts for, by where a run has it.
const IN_LINES: f64 = 1.0;
const IN_PATH: f64 = 0.8;
const NEARBY: f64 = 0.35;
/// A run with this many words has half the claim to each.
const MANY_WORDS: f64 = 120.0;

/// A text about the failure, and how much its words say of the cause.
pub type Clue = (String, f64);

#[derive(Clone)]
pub struct Suspect {
    pub quote: Quote,
    /// For a model.
    pub hunk: String,
}

/// Changed lines that stand together.
struct ChangedRun {
    hunk: HunkId,
    run: usize,
    may_act: bool,
}

#[derive(Default)]
pub struct ChangedRuns {
    runs: Vec<ChangedRun>,
    /// For each stem, the runs that have it, and what it counts for there.
    by_stem: HashMap<String, Vec<(usize, f64)>>,
}

fn stems_of(text: &str) -> HashSet<String> {
    stems(&name_words(text).join(" ")).collect()
}

/// With their sides and offsets. An import says what a file uses, and does nothing.
fn working_lines(hunk: &Hunk, run: usize) -> impl Iterator<Item = (Age, usize, &str)> {
    let sides = [Age::New, Age::Old].into_iter();
    let lines = sides.flat_map(move |age| {
        let lines = hunk.side(age).lines_of(run);
        lines.map(move |(offset, line)| (age, offset, line))
    });
    lines.filter(|(age, offset, line)| {
        line.contains(char::is_alphanumeric) && !is_import(&hunk.side(*age).text, *offset)
    })
}

/// Settings and word lists hold many words, and do little.
fn may_act(file: &File) -> bool {
    file.kind == FileKind::Style || is_code(&file.path)
}

impl ChangedRuns {
    pub fn of(files: &[File]) -> Self {
        let hunks = hunks_of(files, |it| it.changes_app() && it.kind != FileKind::Opaque);
        let runs = hunks.flat_map(|(id, hunk)| hunk.runs().map(move |run| (id, hunk, run)));
        let runs = runs.filter(|(_, hunk, run)| {
            !substance(hunk.old.run(*run)).eq(substance(hunk.new.run(*run)))
                && working_lines(hunk, *run).next().is_some()
        });
        let mut all = ChangedRuns::default();
        for (at, (id, hunk, run)) in runs.take(MAX_RUNS).enumerate() {
            let file = &files[id.file];
            let lines = Vec::from_iter(working_lines(hunk, run).map(|(.., line)| line));
            let own = stems_of(&lines.join(" "));
            let share = 1.0 / (1.0 + own.len() as f64 / MANY_WORDS);
            let nearby = stems_of(hunk.new.near(hunk.new.run_span(run), REACH));
            let mut counts: HashMap<String, f64> = HashMap::new();
            counts.extend(nearby.into_iter().map(|stem| (stem, NEARBY * share)));
            counts.extend(own.into_iter().map(|stem| (stem, IN_LINES * share)));
            for stem in stems_of(&file.path) {
                *counts.entry(stem).or_default() += IN_PATH;
            }
            for (stem, count) in counts {
                all.by_stem.entry(stem).or_default().push((at, count));
            }
            all.runs.push(ChangedRun {
                hunk: id,
                run,
                may_act: may_act(file),
            });
        }
        all
    }

    /// The likeliest line of each of the likeliest files.
    pub fn suspects(&self, files: &[File], clues: &[Clue]) -> Vec<Suspect> {
        let worth = self.worth_of(clues);
        let mut scores = vec![0.0; self.runs.len()];
        for (stem, worth) in &worth {
            for (at, count) in self.by_stem.get(stem).into_iter().flatten() {
                scores[*at] += worth * count;
            }
        }
        let mut seen = HashSet::new();
        let mut ranked = Vec::from_iter(best_first(&scores).into_iter().map(|at| &self.runs[at]));
        ranked.sort_by_key(|run| !run.may_act);
        let ranked = ranked.into_iter().filter(|run| seen.insert(run.hunk.file));
        let lines = ranked.filter_map(|run| suspect(&files[run.hunk.file], run, &worth));
        lines.chain(unread(files)).take(MAX_SUSPECTS).collect()
    }

    /// A stem is worth the less, the more files have it.
    fn worth_of(&self, clues: &[Clue]) -> BTreeMap<String, f64> {
        let mut worth: BTreeMap<String, f64> = BTreeMap::new();
        for (text, weight) in clues {
            for stem in stems_of(text) {
                let holders = self.by_stem.get(&stem).into_iter().flatten();
                let files =
                    HashSet::<usize>::from_iter(holders.map(|it| self.runs[it.0].hunk.file));
                let known = worth.entry(stem).or_default();
                *known = known.max(weight / (files.len().max(1) as f64).sqrt());
            }
        }
        worth
    }
}

fn suspect(file: &File, run: &ChangedRun, worth: &BTreeMap<String, f64>) -> Option<Suspect> {
    let hunk = file.hunks.get(run.hunk.hunk)?;
    let lines = Vec::from_iter(working_lines(hunk, run.run));
    let score = |(.., line): &(Age, usize, &str)| -> f64 {
        let own = stems_of(line);
        let held = worth.iter().filter(|(stem, _)| own.contains(*stem));
        held.map(|(_, worth)| worth).sum()
    };
    let best = *best_first(&Vec::from_iter(lines.iter().map(score))).first()?;
    let (age, offset, _) = lines[best];
    Some(Suspect {
        quote: hunk.quote(&file.path, age, offset..offset + 1)?,
        hunk: hunk.show(&file.path, offset),
    })
}

/// Lock files, binaries and files that only moved have no line to quote.
fn unread(files: &[File]) -> impl Iterator<Item = Suspect> {
    let is_unread = |file: &&File| file.kind == FileKind::Opaque || file.hunks.is_empty();
    let files = files.iter().filter(|file| file.changes_app());
    files.filter(is_unread).map(|file| Suspect {
        quote: Quote {
            file: file.path.clone(),
            ..Quote::default()
        },
        hunk: String::new(),
    })
}
