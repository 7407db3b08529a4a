//! A step's account as a whole.

use super::gap::Gap;
use super::learn::{Learned, Licence, shows};
use super::line::{Kind, Line, Slot};
use super::lines::Lines;
use super::observed::page_lines;
use crate::page::Page;
use crate::text::shape::{Occasion, Shape};
use crate::text::token::single;
use std::borrow::Cow;

/// With fewer like it, a line that holds an input's value is taken to follow that.
const LEAST_SIBLINGS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    /// The control, and what stood around it.
    pub setting: Lines,
    /// What a judgement was made on: a check's page, or the things that an action chose among.
    pub judged: Lines,
    pub change: Lines,
    /// Absent if the worker did not tell of writes.
    pub writes: Option<Lines>,
}

/// How the page stands to what an action rested on.
#[derive(Debug, PartialEq)]
pub enum Footing {
    Same,
    /// Figures or surroundings differ. The same choice may well be right.
    Varied,
    /// It is another control, another question or the opposite state.
    Other(Gap),
}

impl Account {
    pub fn of_check(rests_on_page: bool, page: &Page) -> Account {
        Account {
            judged: if rests_on_page {
                page_lines(page)
            } else {
                Lines::default()
            },
            ..Account::default()
        }
    }

    pub fn footing(&self, now: &Account, occasion: Occasion) -> Footing {
        let gap = Gap::between(&self.setting, &now.setting, occasion);
        if gap.is_empty() {
            let is_same = Gap::between(&self.judged, &now.judged, occasion).is_empty();
            return if is_same {
                Footing::Same
            } else {
                Footing::Varied
            };
        }
        let is_vital = |line: &Line| matches!(line.kind, Kind::Own | Kind::Question | Kind::Named);
        let learned = self
            .setting
            .learn(&now.setting, Licence::Variation, occasion);
        let is_wording = |slot: &Slot| matches!(slot.shape, None | Some(Shape::Name(1)));
        let is_reworded = |line: &Line| {
            is_vital(line) && line.slots().any(is_wording) && !self.setting.lines.contains(line)
        };
        let asks_more = learned
            .gained
            .iter()
            .any(|line| line.kind == Kind::Question);
        if asks_more
            || learned.lost.iter().any(is_vital)
            || learned.lines.required().any(is_reworded)
        {
            Footing::Other(gap)
        } else {
            Footing::Varied
        }
    }

    pub fn gap_in_change(&self, seen: &Account, occasion: Occasion) -> Gap {
        let change = self.comparable(&seen.change, occasion);
        Gap::between(&self.change, &change, occasion).and(self.gap_in_writes(seen, occasion))
    }

    fn comparable<'a>(&self, change: &'a Lines, occasion: Occasion) -> Cow<'a, Lines> {
        let restored = self.change.with_masks_in_place(change, occasion);
        restored.map_or(Cow::Borrowed(change), Cow::Owned)
    }

    fn gap_in_writes(&self, seen: &Account, occasion: Occasion) -> Gap {
        match (&self.writes, &seen.writes) {
            (Some(recorded), Some(seen)) => Gap::between(recorded, seen, occasion),
            _ => Gap::default(),
        }
    }

    /// Set if a recorded write was not sent, or was answered otherwise.
    pub fn lost_writes(&self, seen: &Account, occasion: Occasion) -> Option<Gap> {
        let learned =
            self.writes
                .as_ref()?
                .learn(seen.writes.as_ref()?, Licence::Variation, occasion);
        let is_open = |line: &Line| {
            let is_known = self.writes.iter().any(|writes| writes.lines.contains(line));
            is_known || line.slots().all(|slot| slot.shape.is_some())
        };
        let is_lost = !learned.lost.is_empty() || !learned.lines.required().all(is_open);
        is_lost.then(|| self.gap_in_writes(seen, occasion))
    }

    pub fn has_writes(&self) -> bool {
        self.writes
            .iter()
            .any(|writes| writes.of_kind(Kind::Accepted).next().is_some())
    }

    pub fn leads_elsewhere(&self) -> bool {
        self.change.of_kind(Kind::Address).next().is_some()
    }

    /// This run's account as a route will hold it.
    pub fn after(&self, old: Option<&Account>, licence: Licence, occasion: Occasion) -> Account {
        let learn = |old: Option<&Lines>, seen: &Lines, licence| match old {
            Some(old) => old.learn(seen, licence, occasion).lines,
            None => seen.with_assumptions(occasion),
        };
        let for_judged = if licence == Licence::Nothing {
            licence
        } else {
            Licence::Identities
        };
        let change = old.map_or(Cow::Borrowed(&self.change), |old| {
            old.comparable(&self.change, occasion)
        });
        let old_writes = old.and_then(|old| old.writes.as_ref());
        let writes = self
            .writes
            .as_ref()
            .map(|seen| learn(old_writes, seen, licence));
        Account {
            setting: learn(old.map(|old| &old.setting), &self.setting, licence),
            judged: learn(old.map(|old| &old.judged), &self.judged, for_judged),
            change: learn(old.map(|old| &old.change), &change, licence),
            writes: writes.or_else(|| old_writes.cloned()),
        }
    }

    /// False if it ended another way altogether, as a refused sign-in does beside a good one.
    pub fn ends_like(&self, seen: &Account, occasion: Occasion) -> bool {
        let Learned { lost, gained, .. } =
            self.change
                .learn(&seen.change, Licence::Variation, occasion);
        let leads_elsewhere = |line: &Line| matches!(line.kind, Kind::Address | Kind::Question);
        let has_lost_notice = lost.iter().any(|line| line.kind == Kind::Announced);
        let shown = self.change.required().filter(|line| shows(line)).count();
        let has_lost_all = shown > 0 && lost.iter().filter(|line| shows(line)).count() == shown;
        let has_other_way = lost.iter().chain(&gained).any(leads_elsewhere);
        !(has_other_way
            || has_lost_notice
            || has_lost_all
            || self.lost_writes(seen, occasion).is_some())
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Lines> {
        [&mut self.setting, &mut self.judged, &mut self.change]
            .into_iter()
            .chain(&mut self.writes)
    }

    /// Ties a short input into the lines, except where it is only one entry of a list that came or
    /// went whole, as a day of a calendar is.
    pub fn tie(&mut self, value: &str, tie: &impl Fn(&str) -> String) {
        let is_sibling = |line: &Line, other: &Line| {
            let (text, other_text) = (line.text(), other.text());
            let ends = text.split_once(value).filter(|_| other.is_kin_of(line));
            let other_value =
                ends.and_then(|(start, end)| other_text.strip_prefix(start)?.strip_suffix(end));
            let class = |text: &str| single(text).map(|token| token.class);
            other_value.is_some_and(|other| other != value && class(other) == class(value))
        };
        let untied = self.change.clone();
        self.rewrite(tie);
        for (line, plain) in self.change.lines.iter_mut().zip(&untied.lines) {
            let is_entry = matches!(plain.kind, Kind::Came | Kind::Went) && line != plain;
            let siblings = untied
                .lines
                .iter()
                .filter(|other| is_entry && is_sibling(plain, other));
            if siblings.count() >= LEAST_SIBLINGS {
                *line = plain.clone();
            }
        }
    }

    pub fn rewrite(&mut self, rewrite: &impl Fn(&str) -> String) {
        for line in self.all_mut().flat_map(|lines| &mut lines.lines) {
            line.rewrite(rewrite);
        }
    }
}
