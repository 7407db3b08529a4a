//! One observation: tree -> controls -> menu. No I/O.

mod context;
mod control;
mod drag;
#[cfg(test)]
pub mod fixture;
mod gesture;
mod keys;
mod label;
mod menu;
mod rank;
mod recap;
mod text;

pub use context::Clue;
pub use control::{Control, leads_somewhere};
pub use keys::Keys;
pub use menu::{Argument, Choice, Supplies, menu};
pub use rank::{Relevance, best_first};
pub use recap::{Recap, Standing};

use crate::words::timeless;
use decision_broker_proto::v1::{Dialog, Node, Observation, ShortInput, Tab, Trouble};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

pub const MAX_NODES: usize = 200_000;
pub const MAX_DEPTH: u32 = 256;
const MAX_TABS: usize = 64;
const MAX_NAMES: usize = 100;
const MAX_SHORT_BYTES: usize = 12;
pub const MAX_TROUBLES: usize = 48;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PageError {
    #[error("the observation has no tree; send at least its root node")]
    Empty,
    #[error("the tree has {0} nodes and the limit is {MAX_NODES}; confine the attempt with `within`")]
    TooLarge(usize),
    #[error("node {0} of the tree is nested more than {MAX_DEPTH} levels deep; leave out wrapper elements")]
    TooDeep(usize),
    #[error("node {0} of the tree has no parent; only the first has depth 0, and depth rises by at most 1 a node")]
    Orphan(usize),
}

#[derive(Debug)]
pub struct Page {
    pub url: String,
    pub title: String,
    pub nodes: Vec<Node>,
    pub controls: Vec<Control>,
    pub dialog: Option<Dialog>,
    pub tabs: Vec<Tab>,
    pub short_inputs: Vec<ShortInput>,
    pub troubles: Vec<Trouble>,
    /// The names whose values the worker has not found yet.
    pub deferred: Vec<String>,
    /// Equal for pages that differ only in focus and in what changes by itself.
    pub fingerprint: u64,
    pub recap: Recap,
    parents: Vec<usize>,
    ends: Vec<usize>,
}

impl Page {
    /// `aim` decides which plain texts count as controls.
    pub fn new(mut observation: Observation, aim: &str) -> Result<Self, PageError> {
        let nodes = observation.tree.map(|tree| tree.nodes).unwrap_or_default();
        let (parents, ends) = link(&nodes)?;
        observation.tabs.truncate(MAX_TABS);
        observation.short_inputs.retain(|input| input.value.len() <= MAX_SHORT_BYTES);
        observation.short_inputs.truncate(MAX_NAMES);
        observation.deferred.truncate(MAX_NAMES);
        observation.troubles.truncate(MAX_TROUBLES);
        let mut page = Page {
            url: observation.url,
            title: observation.title,
            nodes,
            controls: Vec::new(),
            dialog: observation.dialog,
            tabs: observation.tabs,
            short_inputs: observation.short_inputs,
            troubles: observation.troubles,
            deferred: observation.deferred,
            fingerprint: 0,
            recap: Recap::default(),
            parents,
            ends,
        };
        page.controls = control::find(&page, aim);
        page.fingerprint = page.hash();
        page.recap = Recap::of(&page);
        Ok(page)
    }

    pub fn path(&self) -> String {
        path(&self.url)
    }

    /// The short inputs that a page has shown.
    pub fn shown_inputs(&self) -> impl Iterator<Item = &ShortInput> {
        self.short_inputs.iter().filter(|input| !input.value.is_empty())
    }

    /// The aim's words as this page would have them: a short input is not masked there.
    pub fn spell_out(&self, words: &str) -> String {
        self.shown_inputs()
            .fold(words.into(), |words, input| words.replace(&format!("{{{}}}", input.name), &input.value))
    }

    /// From the node's parent up to the root.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node), |&at| (at > 0).then(|| self.parents[at])).skip(1)
    }

    /// The node and all below it.
    pub fn subtree(&self, node: usize) -> Range<usize> {
        node..self.ends[node]
    }

    fn children(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node + 1), |&at| self.ends.get(at).copied())
            .take_while(move |&at| at < self.ends[node])
    }

    /// Whether the document that holds the node is closed to secrets.
    pub fn is_foreign(&self, node: usize) -> bool {
        let document = self.ancestors(node).find(|&at| self.nodes[at].role == "iframe").unwrap_or(0);
        self.nodes[document].foreign
    }

    fn hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.url, self.dialog.as_ref().map(|dialog| &dialog.message), self.tabs.len()).hash(&mut hasher);
        for node in self.nodes.iter().filter(|node| !node.restless) {
            (&node.role, timeless(&node.name), &node.value, &node.validation_message).hash(&mut hasher);
            (node.checked, node.expanded, node.selected, node.disabled, node.invalid, node.busy).hash(&mut hasher);
        }
        hasher.finish()
    }
}

/// The address without its query and fragment, unless the fragment is a route, as in `/#/cart`.
pub fn path(url: &str) -> String {
    let before = |text: &str| text.split(['?', '#']).next().unwrap_or_default().to_owned();
    match url.split_once('#') {
        Some((_, route)) if route.starts_with(['/', '!']) => format!("{}#{}", before(url), before(route)),
        _ => before(url),
    }
}

/// Each node's parent, and the index at which its subtree ends.
fn link(nodes: &[Node]) -> Result<(Vec<usize>, Vec<usize>), PageError> {
    match nodes.len() {
        0 => return Err(PageError::Empty),
        count if count > MAX_NODES => return Err(PageError::TooLarge(count)),
        _ => {}
    }
    let (mut parents, mut ends) = (vec![0; nodes.len()], vec![nodes.len(); nodes.len()]);
    let mut open: Vec<usize> = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let depth = node.depth as usize;
        if node.depth > MAX_DEPTH {
            return Err(PageError::TooDeep(index));
        }
        if depth > open.len() || (depth == 0 && index > 0) {
            return Err(PageError::Orphan(index));
        }
        for closed in open.drain(depth..) {
            ends[closed] = index;
        }
        parents[index] = open.last().copied().unwrap_or(0);
        open.push(index);
    }
    Ok((parents, ends))
}

#[cfg(test)]
mod tests {
    use super::{fixture::page, *};
    use decision_broker_proto::v1::Tree;
    use proptest::prelude::*;

    #[test]
    fn a_ticking_clock_is_the_same_page_and_a_counter_is_not() {
        assert_eq!(page("text 10:00:01").fingerprint, page("text 10:00:02").fingerprint);
        assert_ne!(page("text Quantity 1").fingerprint, page("text Quantity 2").fingerprint);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn any_tree_gives_a_menu_of_distinct_options_or_an_error(
            shape in prop::collection::vec((0u32..4, 0usize..9, "[aé \"]{0,3}", any::<[bool; 4]>()), 0..40),
        ) {
            let roles = ["button", "row", "cell", "text", "heading", "textbox", "option", "iframe", "generic"];
            let mut depth = 0;
            let nodes = shape.into_iter().enumerate().map(|(index, (up, role, name, flags))| {
                depth = if index == 0 { 0 } else { (depth + 1u32).saturating_sub(up).max(1) };
                let [clickable, editable, draggable, droppable] = flags;
                Node { depth, role: roles[role].into(), name, clickable, editable, draggable, droppable, ..Node::default() }
            });
            let tree = Some(Tree { nodes: nodes.collect() });
            if let Ok(page) = Page::new(Observation { tree, ..Observation::default() }, "Drag a") {
                let options = fixture::options(&page);
                let distinct: std::collections::HashSet<_> = options.iter().collect();
                prop_assert_eq!(distinct.len(), options.len(), "{:#?}", options);
                prop_assert!(page.excerpt(&Relevance::new("a"), 200).len() <= 300);
            }
        }
    }
}
