//! Joins what a failing step looked for with what a change touched.

use super::diff::{self, DiffError, File, Kind};
use super::element::{self, Element};
use super::needle::{self, Needle, Sought, is_on_page, tokens};
use super::units::{self, HOLE, Place, Unit};
use crate::words::{contains_phrase, label, quote, terms};
use decision_broker_proto::v1::{Change, Evidence, StepRecord, TestRecord};
use lazy_regex::regex_is_match;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

const OLD: usize = 0;
const NEW: usize = 1;
const MAX_EVIDENCE: usize = 4;
/// How many pieces of source one needle is tried against.
const MAX_CANDIDATES: usize = 2000;

struct Located {
    unit: Unit,
    file: usize,
    hunk: usize,
    side: usize,
    /// The change as a whole removed it (on the old side) or added it. What only moved or was reformatted is neither.
    is_net: bool,
}

/// A change, ready to be asked about any number of failures.
pub struct Index {
    pub description: String,
    files: Vec<File>,
    units: Vec<Located>,
    by_word: HashMap<String, Vec<usize>>,
    /// Each unit under its rarest word alone, for finding those that a needle holds or fills.
    by_rarest: HashMap<String, Vec<usize>>,
    /// All net units, one a line, and where each starts, so that a regular expression makes one pass.
    net_text: String,
    net_starts: Vec<(usize, usize)>,
    /// The terms of each changed file's path and changed lines.
    file_terms: HashMap<String, Vec<usize>>,
}

pub struct Overlap {
    pub evidence: Evidence,
    /// The texts involved, to see whether the description speaks of them.
    pub texts: String,
    /// The change puts other text in its place, and the failing page shows neither.
    pub is_doubtful: bool,
    pub hunk: String,
}

fn words_of(text: &str) -> HashSet<String> {
    tokens(text).filter(|token| token.starts_with(char::is_alphanumeric)).map(str::to_lowercase).collect()
}

/// The first five letters, so that "renewal" meets "renew".
pub fn stems(text: &str) -> impl Iterator<Item = String> + '_ {
    terms(text).filter(|term| term.len() > 2).map(|term| term.chars().take(5).collect())
}

impl Index {
    pub fn new(change: &Change) -> Result<Self, DiffError> {
        let files = diff::parse(&change.diff)?;
        let mut units = Vec::new();
        let mut file_terms: HashMap<String, Vec<usize>> = HashMap::new();
        for (file, it) in files.iter().enumerate().filter(|(_, it)| it.is_changed) {
            let sample = it
                .hunks
                .iter()
                .flatten()
                .take(8)
                .map(|side| crate::words::clip(&side.text, 1500))
                .collect::<Vec<_>>()
                .join(" ");
            for stem in stems(&sample).collect::<HashSet<_>>().into_iter().chain(stems(&it.path)).chain(stems(&it.path))
            {
                file_terms.entry(stem).or_default().push(file);
            }
        }
        for (file, it) in files.iter().enumerate().filter(|(_, it)| it.kind == Kind::Source) {
            for (hunk, sides) in it.hunks.iter().enumerate() {
                for (side, text) in sides.iter().enumerate() {
                    units.extend(units::find(&it.path, &text.text).into_iter().map(|unit| Located {
                        unit,
                        file,
                        hunk,
                        side,
                        is_net: false,
                    }));
                }
            }
        }
        // First within each hunk, so that what is left over lies where the change is; then across the change.
        for is_local in [true, false] {
            let key =
                |it: &Located| (it.unit.text.clone(), it.unit.place.clone(), is_local.then_some((it.file, it.hunk)));
            let mut balance: HashMap<_, i64> = HashMap::new();
            for it in units.iter().filter(|it| is_local || it.is_net) {
                *balance.entry(key(it)).or_default() += if it.side == OLD { 1 } else { -1 };
            }
            for it in units.iter_mut().filter(|it| is_local || it.is_net) {
                let sign = if it.side == OLD { 1 } else { -1 };
                let is_touched = files[it.file].hunks[it.hunk][it.side].changed_line(it.unit.span.clone()).is_some();
                it.is_net = balance
                    .get_mut(&key(it))
                    .filter(|left| **left * sign > 0 && is_touched)
                    .map(|left| *left -= sign)
                    .is_some();
            }
        }

        let words: Vec<HashSet<String>> = units.iter().map(|it| words_of(&it.unit.text)).collect();
        let (mut by_word, mut by_rarest) = (HashMap::<String, Vec<usize>>::new(), HashMap::<String, Vec<usize>>::new());
        for (at, word) in words.iter().enumerate().flat_map(|(at, words)| words.iter().map(move |word| (at, word))) {
            by_word.entry(word.clone()).or_default().push(at);
        }
        let (mut net_text, mut net_starts) = (String::new(), Vec::new());
        for (at, it) in units.iter().enumerate() {
            let rarest = words[at].iter().min_by_key(|word| (by_word.get(*word).map(Vec::len), *word));
            // A needle may fill only a stretch of a template, so any of its words may be the one.
            for word in words[at].iter().filter(|word| Some(*word) == rarest || it.unit.text.contains(HOLE)) {
                by_rarest.entry(word.clone()).or_default().push(at);
            }
            if it.is_net {
                net_starts.push((net_text.len(), at));
                net_text += &it.unit.text.replace(HOLE, "0");
                net_text.push('\n');
            }
        }
        Ok(Index {
            description: label(&change.description, 4000),
            files,
            units,
            by_word,
            by_rarest,
            net_text,
            net_starts,
            file_terms,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Something changed besides docs, tests, comments and formatting.
    pub fn changes_app(&self) -> bool {
        self.files.iter().any(|file| file.is_changed)
    }

    fn matching(&self, needle: &Needle) -> Vec<&Located> {
        let mut candidates: Vec<usize> = if let Sought::Pattern(pattern) = &needle.sought {
            let unit_at = |offset| {
                self.net_starts.get(self.net_starts.partition_point(|(start, _)| *start <= offset).checked_sub(1)?)
            };
            pattern
                .find_iter(&self.net_text)
                .filter_map(|found| Some(unit_at(found.start())?.1))
                .take(MAX_CANDIDATES)
                .collect()
        } else {
            let words = words_of(&needle.text);
            let postings = |index: &'_ HashMap<String, Vec<usize>>, word| {
                index.get(word).map_or(Vec::new(), |all| all.iter().copied().take(MAX_CANDIDATES).collect())
            };
            let rarest = words.iter().min_by_key(|word| (self.by_word.get(*word).map(Vec::len), *word));
            let rare_enough =
                words.iter().filter(|word| self.by_rarest.get(*word).is_some_and(|all| all.len() <= MAX_CANDIDATES));
            rarest
                .into_iter()
                .flat_map(|word| postings(&self.by_word, word))
                .chain(rare_enough.flat_map(|word| postings(&self.by_rarest, word)))
                .collect()
        };
        candidates.sort_unstable();
        candidates.dedup();
        candidates.into_iter().map(|at| &self.units[at]).filter(|it| needle.matches(&it.unit)).collect()
    }

    fn overlap(
        &self,
        it: &Located,
        (side, span): (usize, Range<usize>),
        kind: &str,
        detail: String,
        texts: String,
    ) -> Option<Overlap> {
        let (file, sides) = (&self.files[it.file], &self.files[it.file].hunks[it.hunk]);
        let (line, text) = sides[side].changed_line(span.clone())?;
        let quote = format!("{} {}", ["-", "+"][side], label(text, 200));
        let around = |text: &str| {
            text.get(
                text.floor_char_boundary(span.start.saturating_sub(700))..text.floor_char_boundary(span.start + 900),
            )
            .unwrap_or_default()
            .to_owned()
        };
        let hunk =
            format!("{}, before:\n{}\nafter:\n{}", file.path, around(&sides[OLD].text), around(&sides[NEW].text));
        Some(Overlap {
            evidence: Evidence { kind: kind.into(), file: file.path.clone(), line, quote, detail },
            texts,
            is_doubtful: false,
            hunk,
        })
    }

    /// Where the change touches what the step looked for.
    pub fn overlaps(&self, record: &TestRecord, step: &StepRecord) -> Vec<Overlap> {
        let located = needle::from_locator(&step.selector);
        // A locator that found its element, now or in an earlier step, has not lost its name.
        let counts = step.action.to_lowercase().contains("count");
        let was_found = step.actual.as_deref().is_some_and(|actual| !(counts && actual == "0"));
        let passed: Vec<Needle> = record
            .steps
            .iter()
            .filter(|it| !it.failed && it.selector.len() < 500 && !regex_is_match!(r"(?i)not|hidden|count", &it.action))
            .rev()
            .take(50)
            .flat_map(|it| needle::from_locator(&it.selector))
            .collect();
        let may_be_lost =
            |needle: &&Needle| !was_found && !passed.iter().any(|it| it.text == needle.text && it.role == needle.role);
        let expected = needle::from_expectation(step);
        let expected = expected.iter().filter(|_| {
            was_found || !step.missing.is_empty() || !regex_is_match!(r"not found|waiting for", &step.error)
        });
        let wants_fewer = counts
            || regex_is_match!(r"strict mode violation", &step.error)
            || regex_is_match!(r"(?i)^not\b|hidden", &step.action);

        let mut overlaps: Vec<Overlap> = Vec::new();
        overlaps.extend(
            located.iter().filter(may_be_lost).chain(expected).filter_map(|needle| self.removal(needle, record, step)),
        );
        overlaps.extend(located.iter().filter(|_| wants_fewer).filter_map(|needle| self.addition(needle)));
        overlaps.extend(located.iter().filter_map(|needle| self.element_change(needle, step, counts)));
        overlaps.sort_by_key(|it| it.evidence.kind != "renamed");
        let mut seen = HashSet::new();
        overlaps.retain(|it| seen.insert((it.evidence.file.clone(), it.evidence.line)));
        overlaps.truncate(MAX_EVIDENCE);
        overlaps
    }

    fn net(&self, needle: &Needle) -> (Vec<&Located>, Vec<&Located>) {
        self.matching(needle).into_iter().filter(|it| it.is_net).partition(|it| it.side == OLD)
    }

    fn removal(&self, needle: &Needle, record: &TestRecord, step: &StepRecord) -> Option<Overlap> {
        let (removed, added) = self.net(needle);
        if removed.len() <= added.len() {
            return None;
        }
        let page = || record.page.iter().chain(&step.actual);
        let is_text = matches!(needle.sought, Sought::Text { .. } | Sought::Pattern(_));
        let explain = |old: &Located| {
            let hunk = self.units.partition_point(|it| (it.file, it.hunk, it.side) < (old.file, old.hunk, NEW));
            let same_hunk = self.units[hunk..]
                .iter()
                .take(MAX_CANDIDATES)
                .take_while(|it| (it.file, it.hunk) == (old.file, old.hunk));
            let is_alike = |it: &&Located| {
                it.unit.place == old.unit.place
                    || matches!((&it.unit.place, &old.unit.place), (Place::Markup(_), Place::Markup(_)))
            };
            let new = same_hunk
                .filter(|it| it.is_net)
                .filter(is_alike)
                .min_by_key(|it| it.unit.span.start.abs_diff(old.unit.span.start));
            let is_proven = is_text && new.is_some_and(|new| is_on_page(&new.unit, page()));
            // If the page still shows the old text and not the new, the change was to some other page.
            if is_text && !is_proven && !needle.is_expected && is_on_page(&old.unit, page()) {
                return None;
            }
            let shown = |it: &Located| quote(&it.unit.text.replace(HOLE, "…"));
            let (kind, detail) = match new {
                Some(new) if new.unit.text == old.unit.text => {
                    ("element", format!("{} is now another kind of element", shown(old)))
                }
                Some(new) if is_proven => {
                    ("renamed", format!("{} became {}, which the failing page shows", shown(old), shown(new)))
                }
                Some(new) => ("removed", format!("{} became {}", shown(old), shown(new))),
                None => ("removed", format!("{} was removed", shown(old))),
            };
            let texts = format!("{} {}", old.unit.text, new.map_or("", |new| &new.unit.text));
            let is_doubtful = is_text && new.is_some() && !is_proven && page().next().is_some();
            Some(Overlap { is_doubtful, ..self.overlap(old, (OLD, old.unit.span.clone()), kind, detail, texts)? })
        };
        removed.into_iter().take(20).filter_map(explain).min_by_key(|it| it.evidence.kind != "renamed")
    }

    fn addition(&self, needle: &Needle) -> Option<Overlap> {
        let (removed, added) = self.net(needle);
        let (side, it) =
            if added.len() > removed.len() { (NEW, added.first()?) } else { (OLD, removed.get(added.len())?) };
        let (kind, words) = if side == NEW { ("added", "one more") } else { ("removed", "one fewer") };
        self.overlap(
            it,
            (side, it.unit.span.clone()),
            kind,
            format!("there is now {words} {}", quote(&needle.text)),
            it.unit.text.clone(),
        )
    }

    /// A change to the control's own element, whose line need not be among those that changed.
    fn element_change(&self, needle: &Needle, step: &StepRecord, counts: bool) -> Option<Overlap> {
        let matching = self.matching(needle);
        let of = |it: &Located| element::at(&self.files[it.file].hunks[it.hunk][it.side].text, it.unit.span.start);
        let on = |side, hunk| {
            matching.iter().filter(move |it| {
                it.side == side
                    && (it.file, it.hunk) == hunk
                    && matches!(it.unit.place, Place::Markup(_) | Place::Attribute(_))
            })
        };
        let mut hunks: Vec<_> = matching.iter().map(|it| (it.file, it.hunk)).collect();
        hunks.dedup();
        hunks
            .into_iter()
            .take(10)
            .filter(|&hunk| on(OLD, hunk).count() == on(NEW, hunk).count())
            .flat_map(|hunk| on(OLD, hunk).zip(on(NEW, hunk)).take(5))
            .find_map(|(old, new)| {
                let (before, after) = (of(old)?, of(new)?);
                let only_in = |a: &Element, b: &Element| {
                    a.texts.iter().filter(|text| !b.texts.contains(text)).cloned().collect::<Vec<_>>()
                };
                let (lost, gained) = (only_in(&before, &after), only_in(&after, &before));
                let holds = |whole: &Option<String>, texts: &[String]| {
                    let mut pieces = texts
                        .iter()
                        .flat_map(|text| text.split(HOLE))
                        .map(str::trim)
                        .filter(|piece| piece.contains(char::is_alphanumeric));
                    whole.as_ref().is_some_and(|whole| pieces.any(|piece| contains_phrase(whole, piece)))
                };
                let reads_text =
                    step.actual.is_some() && regex_is_match!(r"(?i)text|contain|value|count", &step.action);
                let name = quote(&needle.text);
                let (detail, spans) = if before.state != after.state && !reads_text {
                    (
                        format!(
                            "the element {name} changed from <{}> to <{}>",
                            before.state.join(" "),
                            after.state.join(" ")
                        )
                        .replace("= ", " ")
                        .replace("=>", ">"),
                        [(NEW, after.opening), (OLD, before.opening)],
                    )
                } else if counts && before.items != after.items {
                    (
                        format!("the items written inside {name} went from {} to {}", before.items, after.items),
                        [(OLD, before.content), (NEW, after.content)],
                    )
                } else if !counts
                    && ((holds(&step.expected, &lost) && !holds(&step.actual, &lost))
                        || (holds(&step.actual, &gained) && !holds(&step.expected, &gained)))
                {
                    (format!("the text inside {name} changed"), [(OLD, before.content), (NEW, after.content)])
                } else {
                    return None;
                };
                let texts = format!("{} {} {}", needle.text, before.texts.join(" "), gained.join(" "));
                spans.into_iter().find_map(|span| self.overlap(old, span, "element", detail.clone(), texts.clone()))
            })
    }

    /// The changed files that share the most words with `about`, and the first of their hunks.
    pub fn guesses(&self, about: &str) -> Vec<(Evidence, String)> {
        let mut scores: Vec<f64> = self
            .files
            .iter()
            .map(|file| {
                if !file.is_changed {
                    -1.0
                } else if file.kind == Kind::Source {
                    0.01
                } else {
                    0.0
                }
            })
            .collect();
        for files in
            stems(about).collect::<std::collections::BTreeSet<_>>().iter().filter_map(|stem| self.file_terms.get(stem))
        {
            files.iter().for_each(|&file| scores[file] += (files.len() as f64).recip().sqrt());
        }
        let guess = |at: usize| {
            let file = &self.files[at];
            let sides = file.hunks.first().filter(|_| file.kind == Kind::Source);
            let changed = sides.and_then(|sides| {
                [NEW, OLD]
                    .into_iter()
                    .find_map(|side| Some((side, sides[side].changed_line(0..sides[side].text.len())?)))
            });
            let (line, quote) = changed
                .map(|(side, (line, text))| (line, format!("{} {}", ["-", "+"][side], label(text, 200))))
                .unwrap_or_default();
            let hunk = sides.map(|[old, new]| {
                format!(
                    "{}, before:\n{}\nafter:\n{}",
                    file.path,
                    crate::words::clip(&old.text, 3000),
                    crate::words::clip(&new.text, 3000)
                )
            });
            (
                Evidence {
                    kind: "guess".into(),
                    file: file.path.clone(),
                    line,
                    quote,
                    detail: "a guess at what is involved".into(),
                },
                hunk.unwrap_or_default(),
            )
        };
        crate::page::best_first(&scores).into_iter().filter(|&at| scores[at] >= 0.0).take(3).map(guess).collect()
    }
}
