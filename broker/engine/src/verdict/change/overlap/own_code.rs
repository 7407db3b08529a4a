//! The change wrote the failing step itself.

use super::{Overlap, OverlapSearch, Strength};
use crate::text::words::contains_phrase;
use crate::verdict::change::diff::{Age, File, HunkId, hunks_of};
use crate::verdict::change::source::files::{FileKind, kind_of, substance};
use crate::verdict::evidence::Detail;

#[derive(Clone, Copy, PartialEq)]
pub enum Edit {
    /// The step was there, and asked for something else.
    Rewritten,
    Added,
    /// Another line of the test's file.
    Elsewhere,
}

/// One of the paths may be relative to a folder of the other.
fn is_same_file(one: &str, other: &str) -> bool {
    let ends_in = |long: &str, short: &str| {
        long.strip_suffix(short)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    let other = other.trim_start_matches("../");
    !other.is_empty() && (ends_in(one, other) || ends_in(other, one))
}

impl OverlapSearch<'_> {
    /// The changed line of test code that the failure is nearest to.
    pub fn own_edit(&self) -> Option<(Overlap, Edit)> {
        let own_files = [&self.record.test.file, &self.step.file];
        let is_own = |file: &File| own_files.iter().any(|own| is_same_file(&file.path, own));
        // Another spec is never loaded by this one, but a page object may be.
        let may_be_loaded = |file: &File| {
            file.kind == FileKind::Test
                && file.is_changed
                && (is_own(file) || kind_of(&file.path) != FileKind::Test)
        };
        let hunks = || {
            hunks_of(&self.index.files, may_be_loaded)
                .map(|(id, _)| id)
                .take(200)
        };
        let by_place = hunks().find_map(|id| self.edited_line(id));
        by_place
            .or_else(|| hunks().find_map(|id| self.edited_step(id)))
            .or_else(|| {
                let id = hunks().find(|id| is_own(&self.index.files[id.file]))?;
                let (hunk, _) = self.index.hunk(id);
                let anywhere = |age| {
                    self.overlap(
                        id,
                        age,
                        0..hunk.side(age).text.len(),
                        Detail::TestEdited,
                        Strength::Bare,
                    )
                };
                Some((
                    anywhere(Age::New).or_else(|| anywhere(Age::Old))?,
                    Edit::Elsewhere,
                ))
            })
    }

    /// The app's change brought in what the step looks for, so the test only followed it.
    pub fn follows_app(&self) -> bool {
        let mut all_hits = self.located.iter().chain(&self.expected);
        all_hits.any(|hits| hits.is_added())
    }

    /// The step's own line, where the record says which that is.
    fn edited_line(&self, id: HunkId) -> Option<(Overlap, Edit)> {
        let (hunk, path) = self.index.hunk(id);
        let (start, line) = hunk.new.changed_line_numbered(self.step.line)?;
        let before: String = substance(hunk.old.run(hunk.new.run_at(start))).collect();
        let is_reformatted = before.contains(&substance(line).collect::<String>());
        if is_reformatted || !is_same_file(path, &self.step.file) {
            return None;
        }
        self.edit_at(id, start, line)
    }

    fn edited_step(&self, id: HunkId) -> Option<(Overlap, Edit)> {
        let (hunk, _) = self.index.hunk(id);
        let parts = self
            .located
            .iter()
            .chain(&self.expected)
            .map(|hits| &hits.query.part.text);
        let texts: Vec<&String> = parts.chain(&self.step.expected).collect();
        let (start, line) = hunk.new.changed_lines().take(2000).find(|(start, line)| {
            let before = hunk.old.run(hunk.new.run_at(*start));
            let is_new =
                |text: &&String| contains_phrase(line, text) && !contains_phrase(before, text);
            let is_named = |text: &&String| text.len() > 2 && contains_phrase(line, text);
            texts.iter().any(is_new) && texts.iter().any(is_named)
        })?;
        self.edit_at(id, start, line)
    }

    fn edit_at(&self, id: HunkId, start: usize, line: &str) -> Option<(Overlap, Edit)> {
        let (hunk, _) = self.index.hunk(id);
        let before = hunk.old.run(hunk.new.run_at(start));
        let edit = if substance(before).next().is_some() {
            Edit::Rewritten
        } else {
            Edit::Added
        };
        let overlap = self.overlap(
            id,
            Age::New,
            start..start + line.len(),
            Detail::StepEdited,
            Strength::Likely,
        )?;
        Some((overlap, edit))
    }
}
