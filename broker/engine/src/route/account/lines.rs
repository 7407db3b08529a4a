//! Lines in the page's order, and how one run's are held against a recording's.

use super::align::align;
use super::line::{Kind, Line, Times, seal};
use crate::text::shape::Occasion;

/// What is beyond this must be just as it was.
pub const MAX_LINES: usize = 400;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lines {
    pub lines: Vec<Line>,
    /// Passing runs have had them in different orders.
    pub is_unordered: bool,
}

/// Which recorded line explains which seen one.
pub(super) struct Pairing {
    /// For each seen line, the index of the recorded one.
    pub explained_by: Vec<Option<usize>>,
    /// Lines that the recording always had, and that were not seen.
    pub missing: Vec<usize>,
}

impl FromIterator<Line> for Lines {
    fn from_iter<Source: IntoIterator<Item = Line>>(source: Source) -> Self {
        let mut source = source.into_iter();
        let mut lines: Vec<Line> = source.by_ref().take(MAX_LINES).collect();
        let whole = |line: Line| format!("{line}{}\n", line.text());
        let rest: String = source.map(whole).collect();
        if !rest.is_empty() {
            lines.push(Line::new(Kind::Rest, &seal(&rest)));
        }
        Lines {
            lines,
            is_unordered: false,
        }
    }
}

impl Lines {
    pub(super) fn pair(&self, seen: &Lines, is_unordered: bool, occasion: Occasion) -> Pairing {
        let (recorded, seen) = (&self.lines, &seen.lines);
        let explains = |old: usize, new: usize| recorded[old].explains(&seen[new], occasion);
        let is_required = |&at: &usize| recorded[at].times == Times::Once;
        let (required, optional): (Vec<usize>, Vec<usize>) =
            (0..recorded.len()).partition(is_required);

        let mut explained_by = vec![None; seen.len()];
        let mut is_used = vec![false; recorded.len()];
        let in_order = align(required.len(), seen.len(), &|old, new| {
            explains(required[old], new)
        });
        for (old, new) in in_order.pairs {
            explained_by[new] = Some(required[old]);
            is_used[required[old]] = true;
        }

        for new in 0..seen.len() {
            if explained_by[new].is_some() {
                continue;
            }
            // What has flashed has no place on the page.
            let may_stand_anywhere = is_unordered || seen[new].kind == Kind::Flashed;
            let displaced = required.iter().filter(|_| may_stand_anywhere);
            let is_free = |old: usize| !is_used[old] || recorded[old].times == Times::Any;
            let mut candidates = displaced.chain(&optional).copied();
            explained_by[new] = candidates.find(|&old| is_free(old) && explains(old, new));
            if let Some(old) = explained_by[new] {
                is_used[old] = true;
            }
        }
        Pairing {
            explained_by,
            missing: required.into_iter().filter(|&old| !is_used[old]).collect(),
        }
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(move |line| line.kind == kind)
    }

    /// The lines that every passing run has had.
    pub fn required(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.times == Times::Once)
    }
}
