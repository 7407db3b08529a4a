//! What a page says, and as much of it as the next step has to remember.

use super::Page;
use super::clause::Clue;
use crate::protocol::{InputType, Node, Role, Toggle};
use crate::text::masks::names_input;

/// How a text stands on its page, the most prominent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// In an alert or status region.
    Announced,
    Heading,
    Text,
    /// The name of a control.
    Label,
}

/// Something that the page says.
#[derive(Clone, Copy, Debug)]
pub struct Shown<'a> {
    pub text: &'a str,
    pub standing: Standing,
    /// It changes by itself.
    pub restless: bool,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Item<'a> {
    /// The text that its row or list entry is known by. Empty outside any.
    pub row: &'a str,
    pub name: &'a str,
    pub value: &'a str,
    pub states: States,
    pub is_field: bool,
    pub is_announced: bool,
    pub restless: bool,
}

/// An open attempt keeps this between steps, since the tree takes twenty times the memory.
#[derive(Debug, Default)]
pub struct Recap {
    pub url: String,
    pub title: String,
    pub fingerprint: u64,
    pub tabs: usize,
    /// Every node's name and value, end to end.
    texts: String,
    marks: Vec<Mark>,
}

#[derive(Debug)]
struct Mark {
    start: u32,
    name_end: u32,
    value_end: u32,
    /// The mark of the text that its row is known by.
    row: Option<u32>,
    /// Absent for a name that does not show: the root's, or an option's in a closed select.
    standing: Option<Standing>,
    states: States,
    is_field: bool,
    restless: bool,
}

fn has_mark(node: &Node) -> bool {
    !node.name.is_empty() || !node.value.is_empty() || States::of(node) != States::default()
}

/// The node that names a row: one with an input, or else its first text.
fn row_title(page: &Page, row: usize) -> Option<usize> {
    let titles = || {
        let inside = page.subtree(row).take(super::REACH);
        inside.filter(|&at| matches!(page.clue(at), Some((Clue::Title, _))))
    };
    let with_input = titles().find(|&at| names_input(&page.nodes[at].name));
    with_input.or_else(|| titles().next())
}

/// For each node, the mark of its innermost row's title.
fn rows(page: &Page) -> Vec<Option<u32>> {
    let count_marks = |count: &mut u32, node| {
        let own = *count;
        *count += u32::from(has_mark(node));
        Some(own)
    };
    let marks: Vec<u32> = page.nodes.iter().scan(0, count_marks).collect();
    let mut rows = vec![None; page.nodes.len()];
    for (at, node) in page.nodes.iter().enumerate().skip(1) {
        rows[at] = if node.role.is_item() {
            row_title(page, at).map(|title| marks[title])
        } else {
            rows[page.parents[at]]
        };
    }
    rows
}

impl Recap {
    pub(super) fn of(page: &Page) -> Self {
        let length = |node: &Node| node.name.len() + node.value.len();
        let mut texts = String::with_capacity(page.nodes.iter().map(length).sum());
        let mut marks = Vec::with_capacity(page.nodes.iter().filter(|node| has_mark(node)).count());
        let rows = rows(page);
        let mut live_until = 0;
        let mut hidden_until = 1;
        for (index, node) in page.nodes.iter().enumerate() {
            if index > 0 && matches!(node.role, Role::Alert | Role::Status) {
                live_until = live_until.max(page.ends[index]);
            }
            let standing = match node.role {
                _ if index < hidden_until => None,
                _ if index < live_until => Some(Standing::Announced),
                Role::Heading => Some(Standing::Heading),
                Role::Text => Some(Standing::Text),
                _ => Some(Standing::Label),
            };
            if node.input_type == InputType::Select {
                hidden_until = page.ends[index];
            }
            if !has_mark(node) {
                continue;
            }
            let start = texts.len() as u32;
            texts += &node.name;
            let name_end = texts.len() as u32;
            texts += &node.value;
            marks.push(Mark {
                start,
                name_end,
                value_end: texts.len() as u32,
                row: rows[index],
                standing,
                states: States::of(node),
                is_field: node.is_field(),
                restless: node.restless,
            });
        }
        Recap {
            url: page.url.clone(),
            title: page.title.clone(),
            fingerprint: page.fingerprint,
            tabs: page.tabs.len(),
            texts,
            marks,
        }
    }

    fn text(&self, from: u32, to: u32) -> &str {
        self.texts.get(from as usize..to as usize).unwrap_or("")
    }

    fn name(&self, mark: &Mark) -> &str {
        self.text(mark.start, mark.name_end)
    }

    fn marked(&self) -> impl Iterator<Item = (&str, &Mark)> {
        let named = self.marks.iter().filter(|mark| mark.name_end > mark.start);
        named.map(|mark| (self.name(mark), mark))
    }

    /// All that a person can see, in order.
    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.marks.iter().filter_map(|mark| {
            let title = mark.row.and_then(|row| self.marks.get(row as usize));
            Some(Item {
                row: title.map_or("", |title| self.name(title)),
                name: self.name(mark),
                value: self.text(mark.name_end, mark.value_end),
                states: mark.states,
                is_field: mark.is_field,
                is_announced: mark.standing? == Standing::Announced,
                restless: mark.restless,
            })
        })
    }

    /// About how much memory it takes.
    pub fn count_bytes(&self) -> usize {
        self.texts.len() + self.marks.len() * size_of::<Mark>()
    }

    /// Whether any node's name holds the text, shown or not.
    pub fn mentions(&self, text: &str) -> bool {
        self.marked().any(|(name, _)| name.contains(text))
    }

    /// Texts, headings and the names of controls. Not the values of fields: those are the attempt's
    /// own doing.
    pub fn shown(&self) -> impl Iterator<Item = Shown<'_>> {
        self.marked().filter_map(|(text, mark)| {
            Some(Shown {
                text,
                standing: mark.standing?,
                restless: mark.restless,
            })
        })
    }
}
