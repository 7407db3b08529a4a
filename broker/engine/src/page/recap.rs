//! What a page says, and as much of it as the next step has to remember.

use super::Page;
use crate::worker::{InputType, Role};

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

/// An open attempt keeps this between steps, since the tree takes twenty times the memory.
#[derive(Debug, Default)]
pub struct Recap {
    pub url: String,
    pub fingerprint: u64,
    pub tabs: usize,
    /// Every node's name, end to end.
    names: String,
    marks: Vec<Mark>,
}

#[derive(Debug)]
struct Mark {
    length: usize,
    /// Absent for a name that does not show: the root's, or an option's in a closed select.
    standing: Option<Standing>,
    restless: bool,
}

impl Recap {
    pub(super) fn of(page: &Page) -> Self {
        let mut names = String::with_capacity(page.nodes.iter().map(|node| node.name.len()).sum());
        let mut marks = Vec::with_capacity(page.nodes.len());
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
            if !node.name.is_empty() {
                names += &node.name;
                marks.push(Mark {
                    length: node.name.len(),
                    standing,
                    restless: node.restless,
                });
            }
        }
        Recap {
            url: page.url.clone(),
            fingerprint: page.fingerprint,
            tabs: page.tabs.len(),
            names,
            marks,
        }
    }

    fn marked(&self) -> impl Iterator<Item = (&str, &Mark)> {
        self.marks.iter().scan(self.names.as_str(), |rest, mark| {
            let (name, later) = rest.split_at_checked(mark.length)?;
            *rest = later;
            Some((name, mark))
        })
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
