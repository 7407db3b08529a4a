//! A control by its meaning, and finding exactly that control on a later page.

mod anchors;
mod context;
mod describe;
mod find;
mod locator;
#[cfg(test)]
mod tests;

pub use context::{Landmark, is_meant, pattern_of};
pub use locator::{LabelSource, Locator};

use crate::protocol::Role;
use crate::text::names::is_search;

/// Names and anchors are patterns, or the exact text where a pattern would not tell the control
/// from its twins.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    /// As it was described then, for people.
    pub label: String,
    pub role: Role,
    pub name: String,
    /// The name without what goes with one value, as a version does with a package.
    pub loose_name: String,
    pub test_id: String,
    pub hint: String,
    /// What its row or card says.
    pub anchors: Vec<String>,
    /// The anchors include a button's name or a field's value.
    pub by_neighbours: bool,
    /// What the section around it begins with, if nothing nearer told it from its twins.
    pub section: String,
    /// Where a link leads, if nothing else told it from its twins.
    pub url: String,
    /// Set for a grid cell that is known by its column and row, whatever it holds.
    pub column: String,
    /// The section that it stood in. Empty if that was the whole page.
    pub heading: String,
    /// Innermost first.
    pub places: Vec<Landmark>,
    pub has_twins: bool,
    /// Which of how many, where nothing else told them apart.
    pub position: Option<(usize, usize)>,
    /// The number of nodes in its row or card.
    pub scope_size: usize,
    /// Set if its name is the user's own: the names of the controls beside it, which it is not.
    pub peers: Option<Vec<String>>,
    pub locator: Locator,
}

impl Target {
    /// The texts that say what the control is.
    fn own_texts(&self) -> impl Iterator<Item = &String> {
        let places = self.places.iter().map(|place| &place.name);
        [
            &self.name,
            &self.test_id,
            &self.hint,
            &self.locator.placeholder,
        ]
        .into_iter()
        .chain(&self.anchors)
        .chain(places)
    }

    /// Whether any text that it is found by holds this one.
    pub fn mentions(&self, text: &str) -> bool {
        let whereabouts = [&self.heading, &self.section, &self.url, &self.column];
        self.own_texts()
            .chain(whereabouts)
            .any(|own| own.contains(text))
    }

    pub fn searches(&self) -> bool {
        matches!(self.role, Role::Searchbox | Role::Combobox)
            || self.own_texts().any(|text| is_search(text))
    }

    /// Replaces each text that it is found by, in a replay or in exported code.
    pub fn rewrite(&mut self, rewrite: &impl Fn(&str) -> String) {
        let own = [
            &mut self.name,
            &mut self.test_id,
            &mut self.hint,
            &mut self.heading,
            &mut self.section,
            &mut self.url,
        ];
        let places = self.places.iter_mut().map(|place| &mut place.name);
        let selector = self
            .locator
            .finding
            .iter_mut()
            .map(|finding| &mut finding.selector);
        let for_export = selector.chain([&mut self.locator.accessible_name]);
        for text in own
            .into_iter()
            .chain(&mut self.anchors)
            .chain(places)
            .chain(for_export)
        {
            *text = rewrite(text);
        }
    }
}
