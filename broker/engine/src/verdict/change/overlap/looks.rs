//! A screenshot differs, and the change is one of looks.

use super::{Overlap, OverlapSearch, Strength};
use crate::verdict::change::diff::{Age, HunkId};
use crate::verdict::change::index::Located;
use crate::verdict::change::source::files::{FileKind, substance};
use crate::verdict::change::source::unit::UnitPlace;
use crate::verdict::evidence::Detail;
use crate::verdict::playwright::action;
use crate::verdict::playwright::action::Compared;
use std::ops::Range;

impl OverlapSearch<'_> {
    pub(super) fn other_looks(&self) -> Option<Overlap> {
        if action::subject(&self.step.action) != Compared::Looks {
            return None;
        }
        let overlap = self
            .own_markup()
            .or_else(|| self.own_rule())
            .or_else(|| self.page_looks())?;
        Some(overlap.between(&self.step.name, ""))
    }

    fn restyled(&self, id: HunkId, age: Age, span: Range<usize>) -> Option<Overlap> {
        self.overlap(id, age, span, Detail::Restyled, Strength::Likely)
    }

    /// Something other than code changed inside the element.
    fn own_markup(&self) -> Option<Overlap> {
        let mut pairs = self.located.iter().flat_map(|hits| self.pairs(hits));
        pairs.find_map(|pair| {
            let is_same = substance(pair.old.source()).eq(substance(pair.new.source()));
            let span = pair.new.own().span();
            let is_inside =
                |new: &&Located| new.hunk == pair.hunk && span.contains(&new.unit.span.start);
            let added = self.index.added().find(is_inside).filter(|_| !is_same)?;
            self.overlap_at(added, Detail::Restyled, Strength::Likely)
        })
    }

    /// A line changed in the rule of one of the locator's classes.
    fn own_rule(&self) -> Option<Overlap> {
        let found = self.located.iter().flat_map(|hits| &hits.found);
        let mut rules = found
            .filter(|(located, _)| located.unit.place == UnitPlace::Rule)
            .take(20);
        rules.find_map(|(rule, _)| {
            let block = self.index.side(rule).block_after(rule.unit.span.start)?;
            self.restyled(rule.hunk, rule.age, block)
        })
    }

    /// Styles are all that changed, or the styles or texts of a file that the test is about did.
    fn page_looks(&self) -> Option<Overlap> {
        let files = &self.index.files;
        let is_all_looks = files
            .iter()
            .all(|file| !file.changes_app() || file.kind != FileKind::Source);
        let is_relevant = |path: &str| is_all_looks || self.concerns(path);
        let mut sheets = files
            .iter()
            .enumerate()
            .filter(|(_, file)| file.kind == FileKind::Style && file.is_changed);
        let by_style = sheets
            .find(|(_, file)| is_relevant(&file.path))
            .and_then(|(file, _)| {
                let id = HunkId { file, hunk: 0 };
                let hunk = files[file].hunks.first()?;
                [Age::New, Age::Old]
                    .into_iter()
                    .find_map(|age| self.restyled(id, age, 0..hunk.side(age).text.len()))
            });
        by_style.or_else(|| {
            let is_seen = |place: &UnitPlace| {
                matches!(place, UnitPlace::Markup(_))
                    || *place == UnitPlace::Attribute("class".into())
            };
            let mut seen = self
                .index
                .added()
                .filter(|new| is_seen(&new.unit.place))
                .take(50);
            let is_sole = files.iter().filter(|file| file.changes_app()).count() == 1;
            let new = seen.find(|new| is_sole || self.concerns(self.index.hunk(new.hunk).1))?;
            self.overlap_at(new, Detail::Restyled, Strength::Likely)
        })
    }
}
