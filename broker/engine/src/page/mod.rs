//! One observation: its tree, the controls in that, and the menu of what can be done to them.

mod choice;
mod clause;
mod context;
mod control;
mod diff;
mod drag;
mod find;
#[cfg(test)]
pub mod fixture;
mod forms;
mod gesture;
mod label;
mod menu;
mod naming;
mod presses;
mod rank;
mod row_subject;
mod sketch;
mod summary;
mod text;
mod twins;
mod user;

pub use choice::{Choice, Needed};
pub use clause::Clue;
pub use control::Control;
pub use diff::{ChangedItem, PageDiff};
pub use menu::{dialog_choice, menu};
pub use naming::{is_called, named};
pub use rank::{Relevance, best_first};
pub use summary::{Item, PageSummary, Prominence, States};
pub use user::{asks_for_user, may_name_person, users_name_in};

use crate::aim::purpose::Subject;
use crate::hash::Fingerprint;
use crate::protocol::{Dialog, Node, Observation, Role, ShortInput, Tab, Trouble};
use crate::text::dates::timeless;
use crate::text::masks::{mask, names_input};
use crate::text::words::contains_phrase;
use std::ops::Range;
use std::sync::Arc;

pub const MAX_NODES: usize = 200_000;
pub const MAX_DEPTH: u32 = 256;
pub const MAX_TROUBLES: usize = 48;
/// How far a search through neighbouring nodes goes, so that describing a page takes linear time.
pub const REACH: usize = 60;
const MAX_TABS: usize = 64;
const MAX_NAMES: usize = 100;
const MAX_SHORT_BYTES: usize = 12;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PageError {
    #[error("the observation has no tree; send at least its root node")]
    Empty,
    #[error(
        "the tree has {0} nodes and the limit is {MAX_NODES}; confine the attempt with `within`"
    )]
    TooLarge(usize),
    #[error(
        "node {0} of the tree is nested more than {MAX_DEPTH} levels deep; leave out wrapper elements"
    )]
    TooDeep(usize),
    #[error(
        "node {0} of the tree has no parent; only the first has depth 0, and depth rises by at \
         most 1 a node"
    )]
    Orphan(usize),
}

#[derive(Debug)]
pub struct Page {
    pub url: String,
    pub title: String,
    pub nodes: Vec<Node>,
    /// In document order.
    pub controls: Vec<Control>,
    pub dialog: Option<Dialog>,
    pub tabs: Vec<Tab>,
    pub short_inputs: Vec<ShortInput>,
    pub troubles: Vec<Trouble>,
    /// The names whose values the worker has not found yet.
    pub deferred: Vec<String>,
    /// Equal for pages that differ only in focus and in what changes by itself.
    pub fingerprint: u64,
    pub summary: Arc<PageSummary>,
    main_heading: Option<usize>,
    parents: Vec<usize>,
    ends: Vec<usize>,
}

impl Page {
    /// `aim` decides which plain texts count as controls.
    pub fn new(mut observation: Observation, aim: &str) -> Result<Self, PageError> {
        let (parents, ends) = link(&observation.nodes)?;
        observation.tabs.truncate(MAX_TABS);
        observation
            .short_inputs
            .retain(|input| input.value.len() <= MAX_SHORT_BYTES);
        observation.short_inputs.truncate(MAX_NAMES);
        observation.deferred.truncate(MAX_NAMES);
        observation.troubles.truncate(MAX_TROUBLES);
        let is_heading = |node: &Node| node.role == Role::Heading;
        let mut page = Page {
            main_heading: observation.nodes.iter().position(is_heading),
            url: observation.url,
            title: observation.title,
            nodes: observation.nodes,
            controls: Vec::new(),
            dialog: observation.dialog,
            tabs: observation.tabs,
            short_inputs: observation.short_inputs,
            troubles: observation.troubles,
            deferred: observation.deferred,
            fingerprint: 0,
            summary: Arc::default(),
            parents,
            ends,
        };
        page.controls = find::controls(&page, aim);
        page.fingerprint = page.hash();
        page.summary = Arc::new(PageSummary::of(&page));
        Ok(page)
    }

    pub fn path(&self) -> String {
        path(&self.url)
    }

    pub fn subject(&self, subject: Subject) -> &str {
        match subject {
            Subject::Title => &self.title,
            Subject::Url => &self.url,
        }
    }

    /// The node of the control at this index.
    pub fn node_of(&self, control: usize) -> &Node {
        &self.nodes[self.controls[control].node]
    }

    pub fn control_at(&self, node: usize) -> Option<&Control> {
        let found = self
            .controls
            .binary_search_by_key(&node, |control| control.node);
        self.controls.get(found.ok()?)
    }

    /// The first heading, which is over everything.
    pub fn main_heading(&self) -> Option<usize> {
        self.main_heading
    }

    /// The short inputs that a page has shown.
    pub fn shown_inputs(&self) -> impl Iterator<Item = &ShortInput> {
        self.short_inputs
            .iter()
            .filter(|input| !input.value.is_empty())
    }

    /// Whether the text holds an input, masked or short.
    pub fn has_input_in(&self, text: &str) -> bool {
        let is_shown = |input: &ShortInput| contains_phrase(text, &input.value);
        names_input(text) || self.shown_inputs().any(is_shown)
    }

    /// The aim's words as this page would have them: a short input is not masked there.
    pub fn spell_out(&self, words: &str) -> String {
        let mut spelled = words.to_owned();
        for input in self.shown_inputs() {
            spelled = spelled.replace(&mask(&input.name), &input.value);
        }
        spelled
    }

    /// From the node's parent up to the root.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        let parent = |&at: &usize| (at > 0).then(|| self.parents[at]);
        std::iter::successors(Some(node), parent).skip(1)
    }

    /// The node and all below it.
    pub fn subtree(&self, node: usize) -> Range<usize> {
        node..self.ends[node]
    }

    fn children(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        let next_sibling = |&at: &usize| self.ends.get(at).copied();
        std::iter::successors(Some(node + 1), next_sibling)
            .take_while(move |&at| at < self.ends[node])
    }

    /// The innermost frame around the node.
    pub fn frame_of(&self, node: usize) -> Option<usize> {
        self.ancestors(node)
            .find(|&at| self.nodes[at].role == Role::Iframe)
    }

    /// Whether the document that holds the node is closed to secrets.
    pub fn is_foreign(&self, node: usize) -> bool {
        self.nodes[self.frame_of(node).unwrap_or(0)].foreign
    }

    fn hash(&self) -> u64 {
        let mut hash = Fingerprint::default();
        hash.text(&self.url).count(self.dialog.iter().count());
        if let Some(dialog) = &self.dialog {
            hash.text(&dialog.message);
        }
        hash.count(self.tabs.len());
        for node in self.nodes.iter().filter(|node| !node.restless) {
            hash.text(node.role.name()).text(&timeless(&node.name));
            hash.text(&node.value).text(&node.validation_message);
            hash.code(node.checked as u32).code(node.expanded as u32);
            hash.flags([node.selected, node.disabled, node.invalid, node.busy]);
        }
        hash.finish()
    }
}

/// The address without its query and fragment, unless the fragment is a route, as in `/#/cart`.
pub fn path(url: &str) -> String {
    let bare = |text: &str| text.split(['?', '#']).next().unwrap_or_default().to_owned();
    match url.split_once('#') {
        Some((_, route)) if route.starts_with(['/', '!']) => {
            format!("{}#{}", bare(url), bare(route))
        }
        _ => bare(url),
    }
}

/// Each node's parent, and the index at which its subtree ends.
fn link(nodes: &[Node]) -> Result<(Vec<usize>, Vec<usize>), PageError> {
    match nodes.len() {
        0 => return Err(PageError::Empty),
        count if count > MAX_NODES => return Err(PageError::TooLarge(count)),
        _ => {}
    }
    let mut parents = vec![0; nodes.len()];
    let mut ends = vec![nodes.len(); nodes.len()];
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
    use crate::aim::supplies::Supplies;
    use crate::protocol::{Argument, Names, Verb};
    use proptest::prelude::*;
    use std::collections::HashSet;

    #[test]
    fn a_ticking_clock_is_the_same_page_and_a_counter_is_not() {
        assert_eq!(
            page("text 10:00:01").fingerprint,
            page("text 10:00:02").fingerprint
        );
        assert_ne!(
            page("text Quantity 1").fingerprint,
            page("text Quantity 2").fingerprint
        );
    }

    /// For each node: how many levels it climbs, its role, its name and what it takes.
    fn tree(shape: Vec<(u32, &str, String, [bool; 4])>) -> Vec<Node> {
        let mut nodes: Vec<Node> = Vec::new();
        for (up, role, name, [clickable, editable, draggable, droppable]) in shape {
            let depth = nodes
                .last()
                .map_or(0, |last| (last.depth + 1).saturating_sub(up).max(1));
            let role = Role::named(role);
            nodes.push(Node {
                depth,
                role,
                name,
                clickable,
                editable,
                draggable,
                droppable,
                ..Node::default()
            });
        }
        nodes
    }

    const ROLES: &[&str] = &[
        "button", "row", "cell", "text", "heading", "textbox", "option", "iframe", "generic",
    ];

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_menu_of_what_is_needed_has_each_such_option_of_the_whole(
            shape in prop::collection::vec(
                (0u32..4, prop::sample::select(ROLES), "[ab]{0,2}", any::<[bool; 4]>()),
                1..20,
            ),
        ) {
            let part = "Drag a, double-click b, hover, append, press Enter or Ctrl+S, go back";
            let observation = Observation { nodes: tree(shape), ..Observation::default() };
            let page = Page::new(observation, part).unwrap();
            let supplies = Supplies {
                part,
                values: vec![Argument::text("a")],
                names: &Names::default(),
                verbs: &[Verb::DoubleClick, Verb::Shortcut, Verb::Append, Verb::Back],
            };
            for option in menu(&page, &supplies, Needed::default()) {
                let needed = Needed { verb: Some(option.verb), control: option.control };
                let is_it = |other: &Choice| other.description == option.description;
                prop_assert!(menu(&page, &supplies, needed).iter().any(is_it), "{:?}", option);
            }
        }

        #[test]
        fn any_tree_gives_a_menu_of_distinct_options_or_an_error(
            shape in prop::collection::vec(
                (0u32..4, prop::sample::select(ROLES), "[aé \"]{0,3}", any::<[bool; 4]>()),
                0..40,
            ),
        ) {
            let observation = Observation { nodes: tree(shape), ..Observation::default() };
            if let Ok(page) = Page::new(observation, "Drag a") {
                let options = fixture::options(&page);
                let distinct: HashSet<_> = options.iter().collect();
                prop_assert_eq!(distinct.len(), options.len(), "{:#?}", options);
                prop_assert!(page.excerpt(&Relevance::new("a"), 200).len() <= 300);
            }
        }
    }
}
