//! What a recording learns from another passing run: slots where the two differed, and lines that
//! only one of them had.

use super::join::{Bearing, join};
use super::line::{Kind, Line, Slot, Times};
use super::lines::{Lines, MAX_LINES};
use crate::text::shape::Occasion;
use crate::text::words::share_a_term;
use std::ops::Range;

/// How many lines near it are searched for a line's like.
const REACH: usize = 8;

/// What a difference between two runs may be taken for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Licence {
    Variation,
    /// A judgement rested on the lines, so only who or which may vary.
    Identities,
    /// The app has changed. What was learned before is kept where it still fits.
    Nothing,
}

pub(super) struct Learned {
    pub lines: Lines,
    /// Lines that the recording always had, and of which this run had no likeness.
    pub lost: Vec<Line>,
    /// This run's lines of which the recording had no likeness.
    pub gained: Vec<Line>,
}

struct Lesson<'a> {
    old: &'a [Line],
    new: &'a [Line],
    licence: Licence,
    occasion: Occasion<'a>,
    has_steady_evidence: bool,
    /// For each new line, the old one that it stands for, and what that has become.
    heirs: Vec<Option<(usize, Line)>>,
}

pub(super) fn shows(line: &Line) -> bool {
    matches!(line.kind, Kind::Came | Kind::Announced | Kind::Shown)
}

impl Lines {
    pub(super) fn learn(&self, seen: &Lines, licence: Licence, occasion: Occasion) -> Learned {
        let ordered = self.pair(seen, self.is_unordered, occasion);
        let unordered = self.pair(seen, true, occasion);
        let is_reordered = unordered.missing.len() < ordered.missing.len();
        let heir = |old: &Option<usize>| old.map(|old| (old, self.lines[old].clone()));
        let is_steady = |&old: &usize| {
            let line = &self.lines[old];
            shows(line) && line.times == Times::Once
        };
        let mut lesson = Lesson {
            old: &self.lines,
            new: &seen.lines,
            licence,
            occasion,
            has_steady_evidence: unordered.explained_by.iter().flatten().any(is_steady),
            heirs: unordered.explained_by.iter().map(heir).collect(),
        };
        let lost = lesson.join_missing(unordered.missing);
        let gained = (0..seen.lines.len()).filter(|&new| lesson.heirs[new].is_none());
        let gained: Vec<Line> = gained.map(|new| seen.lines[new].clone()).collect();
        let is_free = licence == Licence::Variation;
        Learned {
            lines: Lines {
                lines: lesson.into_lines(),
                is_unordered: self.is_unordered || (is_reordered && is_free),
            },
            lost: lost
                .into_iter()
                .map(|old| self.lines[old].clone())
                .collect(),
            gained,
        }
    }

    /// The lines of a first run.
    pub(super) fn with_assumptions(&self, occasion: Occasion) -> Lines {
        Lines {
            lines: self
                .lines
                .iter()
                .map(|line| first_seen(line, occasion))
                .collect(),
            ..*self
        }
    }
}

fn first_seen(line: &Line, occasion: Occasion) -> Line {
    let depends_on_timing = matches!(line.kind, Kind::Flashed | Kind::Unanswered);
    Line {
        times: if depends_on_timing {
            Times::Maybe
        } else {
            line.times
        },
        ..line.with_assumptions(occasion)
    }
}

fn is_of_figures(line: &Line) -> bool {
    let is_figure = |slot: &Slot| slot.shape.is_some_and(|shape| !shape.is_of_words());
    line.slots().all(is_figure)
}

impl Lesson<'_> {
    fn joined(&self, old: &Line, new: usize, bearing: Bearing) -> Option<Line> {
        let is_evidence = match old.kind {
            Kind::Went | Kind::Moved | Kind::Title => false,
            Kind::Came | Kind::Shown | Kind::Flashed => !self.has_steady_evidence,
            _ => true,
        };
        let bearing = if is_evidence {
            Bearing::Evidence
        } else {
            bearing
        };
        join(old, &self.new[new], bearing, self.occasion)
    }

    fn is_allowed(&self, joined: &Line) -> bool {
        let identifies = |slot: &Slot| slot.shape.is_some_and(|shape| shape.only_identifies());
        match self.licence {
            Licence::Variation => true,
            Licence::Identities => {
                joined.slots().all(identifies) && !share_a_term(&joined.text(), self.occasion.aim)
            }
            Licence::Nothing => false,
        }
    }

    /// Joins the missing lines with the unexplained ones, the closest likenesses first. Returns
    /// those that have no likeness.
    fn join_missing(&mut self, mut missing: Vec<usize>) -> Vec<usize> {
        let places = self.places();
        let rounds = [
            (true, Bearing::Evidence),
            (false, Bearing::Evidence),
            (true, Bearing::Aside),
        ];
        for (is_in_place, bearing) in rounds {
            missing.retain(|&old| {
                let is_candidate = |&new: &usize| {
                    let is_free =
                        self.heirs[new].is_none() && self.old[old].is_kin_of(&self.new[new]);
                    is_free && places[new].contains(&old) == is_in_place
                };
                let mut candidates = (0..self.new.len()).filter(is_candidate).take(REACH);
                let like =
                    candidates.find(|&new| self.joined(&self.old[old], new, bearing).is_some());
                like.inspect(|&new| self.inherit(old, new)).is_none()
            });
        }
        missing
    }

    fn inherit(&mut self, old: usize, new: usize) {
        let joined = self.joined(&self.old[old], new, Bearing::Aside);
        let allowed = joined.filter(|joined| self.is_allowed(joined));
        let fresh = || first_seen(&self.new[new], self.occasion);
        self.heirs[new] = Some((old, allowed.unwrap_or_else(fresh)));
    }

    /// For each new line, the old ones that stand between the same lines of both runs.
    fn places(&self) -> Vec<Range<usize>> {
        let stands_for = |heir: &Option<(usize, Line)>| match heir {
            Some((old, line)) if line.times == Times::Once => Some(*old),
            _ => None,
        };
        let place = |new: usize| {
            let before = self.heirs[..new].iter().rev().find_map(stands_for);
            let after = self.heirs[new..].iter().find_map(stands_for);
            before.unwrap_or(0)..after.unwrap_or(self.old.len())
        };
        (0..self.new.len()).map(place).collect()
    }

    fn into_lines(self) -> Vec<Line> {
        let mut is_kept = vec![false; self.old.len()];
        let mut lines = Vec::new();
        let mut gained = Vec::new();
        for (new, heir) in self.heirs.iter().enumerate() {
            match heir {
                Some((old, _)) if is_kept[*old] => {}
                Some((old, line)) => {
                    is_kept[*old] = true;
                    lines.push(line.clone());
                }
                None if self.licence == Licence::Variation => gained.push((new, lines.len())),
                None => lines.push(first_seen(&self.new[new], self.occasion)),
            }
        }

        let unseen = self.old.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept);
        for (line, _) in unseen {
            match (line.times, self.licence) {
                (Times::Once, Licence::Variation) => lines.push(Line {
                    times: Times::Maybe,
                    ..line.clone()
                }),
                (Times::Once, _) => {}
                _ => lines.push(line.clone()),
            }
        }
        for (new, place) in gained {
            if !self.add_to_its_like(new, place, &mut lines) {
                let line = first_seen(&self.new[new], self.occasion);
                lines.push(Line {
                    times: Times::Maybe,
                    ..line
                });
            }
        }
        // The required lines come first, so only what may be absent is cut.
        lines.truncate(2 * MAX_LINES);
        lines
    }

    /// A list that has grown. What goes is never taken to be of any number.
    fn add_to_its_like(&self, new: usize, place: usize, lines: &mut Vec<Line>) -> bool {
        let seen = &self.new[new];
        if !matches!(seen.kind, Kind::Came | Kind::Shown | Kind::Flashed) {
            return false;
        }
        let widened = |line: &Line| {
            if line.explains(seen, self.occasion) {
                return Some(line.clone());
            }
            let joined = join(line, seen, Bearing::Evidence, self.occasion)?;
            let is_open = joined.slots().all(|slot| slot.shape.is_some());
            (is_of_figures(&joined) || (is_open && line.times != Times::Once)).then_some(joined)
        };
        let latest = (0..lines.len()).rev().take(2 * REACH);
        let near = place.saturating_sub(REACH)..(place + REACH).min(lines.len());
        let Some((at, like)) = latest
            .chain(near)
            .find_map(|at| Some((at, widened(&lines[at])?)))
        else {
            return false;
        };
        let like = Line {
            times: Times::Any,
            ..like
        };
        match lines[at].times {
            Times::Once => lines.push(like),
            Times::Maybe | Times::Any => lines[at] = like,
        }
        true
    }
}
