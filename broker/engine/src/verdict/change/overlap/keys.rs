//! The text is still defined, but the change no longer uses its translation key or its constant.

use super::{Overlap, OverlapSearch, QueryHits, Strength};
use crate::verdict::change::diff::Age;
use crate::verdict::change::index::Located;
use crate::verdict::change::query::QueryFit;
use crate::verdict::change::search::key_of;
use crate::verdict::change::source::files::is_translation;
use crate::verdict::change::source::names::is_compound;
use crate::verdict::change::source::references::{ReferenceKind, last_segment, leads_to, spells};
use crate::verdict::change::uses::{Moved, Use};
use crate::verdict::evidence::Detail;

const MAX_DEFINITIONS: usize = 30;

impl<'a> OverlapSearch<'a> {
    /// The keys that have the query as their value, each with its file.
    fn definitions(&self, hits: &QueryHits<'a>) -> Vec<(String, &'a str)> {
        let is_kept = |(located, fit): &&(&Located, QueryFit)| {
            located.age == Age::New && *fit == QueryFit::Whole
        };
        let in_diff = hits
            .found
            .iter()
            .filter(is_kept)
            .filter_map(|(located, _)| {
                let key = key_of(&located.unit, &self.index.side(located).text)?;
                Some((key, self.index.hunk(located.hunk).1))
            });
        let mentions = self.index.mentions_of(&hits.query).into_iter();
        let in_tree =
            mentions.filter_map(|mention| Some((mention.key.clone()?, mention.path.as_str())));
        in_diff.chain(in_tree).take(MAX_DEFINITIONS).collect()
    }

    /// The uses of the query's keys that the change lost, or gained.
    pub(super) fn uses_of(&self, hits: &QueryHits<'a>, age: Age) -> Vec<&'a Use> {
        let text = &hits.query.part.text;
        let uses = self.index.uses();
        let definitions = self.definitions(hits);
        let mut found = Vec::new();
        for (key, path) in &definitions {
            let may_reach = |used: &Use| match is_translation(path) {
                true => {
                    used.form == ReferenceKind::Key || used.name.contains('.') || is_compound(key)
                }
                // A local name means something else in another file.
                false => {
                    self.index.hunk(used.hunk).1 == *path
                        || !key.contains(char::is_lowercase)
                        || (is_compound(key) && used.name != *key)
                }
            };
            let leads =
                |used: &&Use| used.age == age && may_reach(used) && leads_to(&used.name, key, text);
            found.extend(uses.like(last_segment(key)).filter(leads));
        }
        // Without the translations at hand, a key's own words have to do.
        if definitions.is_empty()
            && hits.query.is_text()
            && hits.found.iter().all(|(located, _)| !located.is_net)
        {
            let is_spelled = |used: &&Use| {
                used.age == age && used.form == ReferenceKind::Key && spells(&used.name, text)
            };
            found.extend(uses.like(text).filter(is_spelled));
        }
        found
    }

    /// The query's translation keys that the change uses as often as before.
    pub(super) fn moved_keys(&self, hits: &QueryHits<'a>) -> Vec<&'a Moved> {
        let text = &hits.query.part.text;
        let mut found = Vec::new();
        for (key, path) in self.definitions(hits) {
            if is_translation(path) {
                let namesakes = self.index.uses().moved(&key);
                found.extend(namesakes.filter(|moved| leads_to(&moved.name, &key, text)));
            }
        }
        found
    }

    pub(super) fn lost_key(&self, hits: &QueryHits<'a>) -> Option<Overlap> {
        let lost = *self.uses_of(hits, Age::Old).first()?;
        let is_made_up_for = !self.uses_of(hits, Age::New).is_empty() || hits.is_added();
        if is_made_up_for || self.page.values(&hits.query).has_query() {
            return None;
        }
        let (hunk, _) = self.index.hunk(lost.hunk);
        let run = hunk.old.run_at(lost.span.start);
        let takes_its_place = |used: &Use| {
            let is_beside =
                lost.form == ReferenceKind::Key || hunk.new.run_at(used.span.start) == run;
            used.age == Age::New && used.form == lost.form && is_beside
        };
        let is_swapped = self.index.uses().in_hunk(lost.hunk).any(takes_its_place);
        let text = &hits.query.part.text;
        let detail = Detail::Unused {
            key: lost.name.clone(),
            text: text.clone(),
        };
        let strength = if is_swapped {
            Strength::Likely
        } else {
            Strength::Bare
        };
        let overlap = self.overlap(lost.hunk, Age::Old, lost.span.clone(), detail, strength)?;
        Some(overlap.between(text, ""))
    }
}
