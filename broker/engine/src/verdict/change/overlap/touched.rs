//! Any changed line that may bear on the step, whether or not it explains the failure.

use super::OverlapSearch;
use crate::text::words::{contains_phrase, words};
use crate::verdict::change::diff::{Age, hunks_of};
use crate::verdict::evidence::Quote;

impl OverlapSearch<'_> {
    pub fn touched_line(&self) -> Option<Quote> {
        let own_edit = self.own_edit().map(|(overlap, _)| overlap);
        let mut overlaps = self.overlaps().into_iter().chain(own_edit);
        let explaining = overlaps.find_map(|overlap| overlap.evidence.quote);
        explaining.or_else(|| self.line_with_its_texts())
    }

    /// A changed line of the app that holds what the step looks for, expects or received.
    fn line_with_its_texts(&self) -> Option<Quote> {
        let mut texts = self.sought_texts();
        texts.extend(
            self.step
                .actual
                .as_deref()
                .filter(|_| !self.has_other_state()),
        );
        // A bare figure is on too many lines.
        texts.retain(|text| words(text).any(|word| word.contains(char::is_alphabetic)));
        let hunks = hunks_of(&self.index.files, |file| file.changes_app());
        let mut sides = hunks.flat_map(|(id, _)| [(id, Age::New), (id, Age::Old)]);
        sides.find_map(|(id, age)| {
            let (hunk, path) = self.index.hunk(id);
            let holds = |(_, line): &(_, &str)| texts.iter().any(|it| contains_phrase(line, it));
            let (start, line) = hunk.side(age).changed_lines().find(holds)?;
            hunk.quote(path, age, start..start + line.len())
        })
    }
}
