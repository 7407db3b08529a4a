//! What a page says, and as much of it as the next step has to remember.

use super::Page;
use super::clause::Clue;
use crate::protocol::{InputType, Node, Role, Toggle};
use crate::text::masks::names_input;

/// How a text stands on its page, the most prominent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prominence {
    /// In an alert or status region.
    Announced,
    Heading,
    Text,
    /// The name of a control.
    Label,
}

/// How a control stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct States {
    pub checked: Toggle,
    pub expanded: Toggle,
    pub selected: bool,
    pub disabled: bool,
    pub invalid: bool,
}

impl States {
    pub fn of(node: &Node) -> Self {
        States {
            checked: node.checked,
            expanded: node.expanded,
            selected: node.selected,
            disabled: node.disabled,
            invalid: node.invalid,
        }
    }
}

/// A node that says something, holds something or has a state.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    /// Its index in its page's tree.
    pub node: usize,
    /// The text that its row or list entry is known by. Empty outside any.
    pub row: &'a str,
    pub name: &'a str,
    pub value: &'a str,
    pub states: States,
    pub is_field: bool,
    pub prominence: Prominence,
    /// It changes by itself.
    pub restless: bool,
    /// The test has left it out of what a route compares.
    pub ignored: bool,
    pub is_in_header: bool,
    pub names_user: bool,
    /// It is in an entry of a table, a list or a tree, or is the text of something that takes clicks.
    pub is_listed: bool,
}

impl<'a> Item<'a> {
    pub fn is_announced(&self) -> bool {
        self.prominence == Prominence::Announced
    }

    /// What makes it the same item on another page.
    pub fn content(&self) -> ([&'a str; 3], States, [bool; 3]) {
        let texts = [self.row, self.name, self.value];
        let flags = [self.is_field, self.is_announced(), self.ignored];
        (texts, self.states, flags)
    }
}

/// An open attempt keeps this between steps, since the tree takes twenty times the memory.
#[derive(Debug, Default)]
pub struct PageSummary {
    pub url: String,
    pub title: String,
    pub fingerprint: u64,
    pub tabs: usize,
    /// Every node's name and value, end to end.
    texts: String,
    entries: Vec<SummaryEntry>,
}

#[derive(Debug)]
struct SummaryEntry {
    node: u32,
    start: u32,
    name_end: u32,
    value_end: u32,
    /// The entry of the text that its row is known by.
    row: Option<u32>,
    /// Absent for a name that does not show: the root's, or an option's in a closed select.
    prominence: Option<Prominence>,
    states: States,
    is_field: bool,
    restless: bool,
    ignored: bool,
    is_in_header: bool,
    names_user: bool,
    is_listed: bool,
}

fn has_entry(node: &Node) -> bool {
    !node.name.is_empty() || !node.value.is_empty() || States::of(node) != States::default()
}

/// The node that names a row: one with an input, or else its first text.
fn row_title(page: &Page, row: usize) -> Option<usize> {
    let titles = || {
        let inside = page.subtree(row).take(super::REACH);
        let inside = inside.filter(|&at| page.nodes[row].ignored || !page.nodes[at].ignored);
        inside.filter(|&at| matches!(page.clue(at), Some((Clue::Title, _))))
    };
    let with_input = titles().find(|&at| names_input(&page.nodes[at].name));
    with_input.or_else(|| titles().next())
}

/// For each node, the entry of its innermost row's title.
fn rows(page: &Page) -> Vec<Option<u32>> {
    let count_entries = |count: &mut u32, node| {
        let own = *count;
        *count += u32::from(has_entry(node));
        Some(own)
    };
    let entries: Vec<u32> = page.nodes.iter().scan(0, count_entries).collect();
    let mut rows = vec![None; page.nodes.len()];
    for (at, node) in page.nodes.iter().enumerate().skip(1) {
        rows[at] = if node.role.is_item() {
            row_title(page, at).map(|title| entries[title])
        } else {
            rows[page.parents[at]]
        };
    }
    rows
}

impl PageSummary {
    pub(super) fn of(page: &Page) -> Self {
        let length = |node: &Node| node.name.len() + node.value.len();
        let mut texts = String::with_capacity(page.nodes.iter().map(length).sum());
        let mut entries =
            Vec::with_capacity(page.nodes.iter().filter(|node| has_entry(node)).count());
        let rows = rows(page);
        let mut live_until = 0;
        let mut hidden_until = 1;
        let (mut header_until, mut listed_until) = (0, 0);
        let (mut alert_until, mut row_until) = (0, 0);
        for (index, node) in page.nodes.iter().enumerate() {
            if index > 0 && matches!(node.role, Role::Alert | Role::Status) {
                live_until = live_until.max(page.ends[index]);
            }
            match node.role {
                Role::Alert => alert_until = alert_until.max(page.ends[index]),
                Role::Status => row_until = 0,
                Role::Row => row_until = page.ends[index],
                _ => {}
            }
            // A spinner's wrapper may make a status region of a whole table, which is no message.
            let is_live = index < alert_until || (index < live_until && index >= row_until);
            let prominence = match node.role {
                _ if index < hidden_until => None,
                _ if is_live => Some(Prominence::Announced),
                Role::Heading => Some(Prominence::Heading),
                Role::Text => Some(Prominence::Text),
                _ => Some(Prominence::Label),
            };
            if node.input_type == InputType::Select {
                hidden_until = page.ends[index];
            }
            let is_in_header = index < header_until && index >= live_until;
            if node.role.is_item() || matches!(node.role, Role::Option | Role::TreeItem) {
                listed_until = listed_until.max(page.ends[index]);
            }
            let is_caption = node.role == Role::Text
                && page
                    .ancestors(index)
                    .take(2)
                    .any(|at| page.nodes[at].clickable);
            if node.role == Role::Banner {
                header_until = header_until.max(page.ends[index]);
            }
            if !has_entry(node) {
                continue;
            }
            let start = texts.len() as u32;
            texts += &node.name;
            let name_end = texts.len() as u32;
            texts += &node.value;
            entries.push(SummaryEntry {
                node: index as u32,
                start,
                name_end,
                value_end: texts.len() as u32,
                row: rows[index],
                prominence,
                states: States::of(node),
                is_field: node.is_field(),
                restless: node.restless,
                ignored: node.ignored,
                is_in_header,
                is_listed: index < listed_until || is_caption,
                names_user: page.names_user(index, is_in_header),
            });
        }
        PageSummary {
            url: page.url.clone(),
            title: page.title.clone(),
            fingerprint: page.fingerprint,
            tabs: page.tabs.len(),
            texts,
            entries,
        }
    }

    fn text(&self, from: u32, to: u32) -> &str {
        self.texts.get(from as usize..to as usize).unwrap_or("")
    }

    fn name(&self, entry: &SummaryEntry) -> &str {
        self.text(entry.start, entry.name_end)
    }

    /// All that a person can see, in order.
    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.entries.iter().filter_map(|entry| {
            let title = entry.row.and_then(|row| self.entries.get(row as usize));
            Some(Item {
                node: entry.node as usize,
                // Not "", which has no address: glibc's `memcmp` is very slow on such a text.
                row: title.map_or(self.text(0, 0), |title| self.name(title)),
                name: self.name(entry),
                value: self.text(entry.name_end, entry.value_end),
                states: entry.states,
                is_field: entry.is_field,
                prominence: entry.prominence?,
                restless: entry.restless,
                ignored: entry.ignored,
                is_in_header: entry.is_in_header,
                names_user: entry.names_user,
                is_listed: entry.is_listed,
            })
        })
    }

    /// No fewer than its items.
    pub fn count_entries(&self) -> usize {
        self.entries.len()
    }

    /// Whether any node's name holds the text, shown or not.
    pub fn mentions(&self, text: &str) -> bool {
        (self.entries.iter()).any(|entry| self.name(entry).contains(text))
    }

    /// Texts, headings and the names of controls. Not the values of fields: those are the attempt's
    /// own doing.
    pub fn shown(&self) -> impl Iterator<Item = Item<'_>> {
        self.items().filter(|item| !item.name.is_empty())
    }
}
