//! What the step looks for lies in a component that did not change, but is used more or less often.

use super::{Join, Overlap, Standing, Trace};
use crate::verdict::diff::Age;
use crate::verdict::evidence::Detail;
use crate::verdict::index::Located;
use crate::verdict::needle::{Fit, Needle};
use crate::verdict::playwright::part::{Part, Sought, Wanted};
use crate::verdict::source::files::component_of;
use crate::verdict::source::names::name_words;
use crate::verdict::source::unit::Place;
use std::collections::BTreeSet;

/// Where more components hold a name than this, only one that is called so counts.
const MAX_HOLDERS: usize = 3;

impl<'a> Join<'a> {
    /// A use that the side has and the other lacks, of a component that holds the needle.
    pub(super) fn component_use(&self, trace: &Trace<'a>, age: Age) -> Option<&'a Located> {
        let mentions = self.index.mentions_of(&trace.needle).into_iter();
        let kept = trace
            .found
            .iter()
            .filter(|(located, fit)| !located.is_net && *fit == Fit::Whole);
        let in_diff = kept.map(|(located, _)| self.index.hunk(located.hunk).1);
        let mut holders: BTreeSet<&str> = mentions
            .map(|mention| mention.path.as_str())
            .chain(in_diff)
            .collect();
        if holders.len() > MAX_HOLDERS {
            let own_name = name_words(&trace.needle.part.text).join("-");
            holders.retain(|path| component_of(path).is_some_and(|name| name == own_name));
        }
        if !trace.needle.is_telling() {
            return None;
        }
        holders
            .into_iter()
            .find_map(|path| self.surplus_use(path, age))
    }

    /// A use of the file's component that the side has and the other lacks.
    pub(super) fn surplus_use(&self, path: &str, age: Age) -> Option<&'a Located> {
        let tag = Part::new(&component_of(path)?, Sought::Tag, Wanted::Whole)?;
        let uses = Trace::of(self.index, Needle::located(&tag), None);
        let (located, _) = *uses.net(age).get(uses.net(age.other()).len())?;
        Some(located)
    }

    pub(super) fn lost_component(&self, trace: &Trace<'a>) -> Option<Overlap> {
        let lost = self.component_use(trace, Age::Old)?;
        if trace.is_added() || self.page.values(&trace.needle).has_needle() {
            return None;
        }
        let is_swapped = self
            .index
            .added_near(lost, 0)
            .any(|new| new.unit.place == Place::Tag);
        let standing = if is_swapped {
            Standing::Likely
        } else {
            Standing::Bare
        };
        let text = &trace.needle.part.text;
        let detail = Detail::Unused {
            key: lost.unit.text.clone(),
            text: text.clone(),
        };
        Some(
            self.overlap_at(lost, detail, standing)?
                .between(&format!("{} {text}", lost.unit.text), ""),
        )
    }
}
