//! The things that can be said of where a control is.

use super::Page;
use crate::protocol::Role;
use crate::text::{clip, quote};

/// What kind of thing says which row or card this is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clue {
    /// Text, whether or not it takes a click.
    Title,
    /// A button's or a field's name, or in a row, a field's value. It serves where no title does.
    Neighbour,
}

impl Page {
    /// What the node says of the row or card that it is in.
    pub fn clue(&self, at: usize) -> Option<(Clue, &str)> {
        use Role::{Button, Cell, Generic, GridCell, Heading, Img, Link, RowHeader, Text};
        let node = &self.nodes[at];
        let is_in_row = || {
            self.ancestors(at)
                .take(4)
                .any(|above| self.nodes[above].role == Role::Row)
        };
        let (clue, text) = match node.role {
            Text | Heading | Link | Img | Cell | GridCell | RowHeader | Generic => {
                (Clue::Title, &node.name)
            }
            Button => (Clue::Neighbour, &node.name),
            _ if node.editable && is_in_row() => (Clue::Neighbour, &node.value),
            _ if node.is_field() => (Clue::Neighbour, &node.name),
            _ => return None,
        };
        (!node.restless && !text.is_empty()).then_some((clue, text))
    }

    pub fn clue_text(&self, at: usize) -> &str {
        self.clue(at).map_or("", |(_, text)| text)
    }
}

/// One clause of a control's context. Its numbers are those of nodes.
#[derive(Clone, Debug)]
pub enum Clause {
    Row(Vec<usize>),
    Card(Vec<usize>),
    Column(usize),
    /// A dialog, group, frame or landmark around it.
    Within(usize),
    Under(usize),
    /// The text that its section begins with.
    Section(usize),
    Destination(usize),
    Hint(usize),
    TestId(usize),
    /// Which of how many, from 1.
    Number {
        position: usize,
        count: usize,
    },
}

impl Clause {
    /// The word for the kind of place, if the clause has one.
    pub fn kind<'a>(&self, page: &'a Page) -> Option<&'a str> {
        match *self {
            Clause::Row(_) => Some("row"),
            Clause::Column(_) => Some("column"),
            Clause::Within(at) if page.nodes[at].role == Role::Iframe => Some("frame"),
            Clause::Within(at) => Some(page.nodes[at].role.name()),
            _ => None,
        }
    }

    /// The page's own texts that the clause gives.
    pub fn texts<'a>(&self, page: &'a Page) -> Vec<&'a str> {
        let text = match *self {
            Clause::Row(ref anchors) | Clause::Card(ref anchors) => {
                return anchors.iter().map(|&at| page.clue_text(at)).collect();
            }
            Clause::Column(at) => &page.nodes[at].column,
            Clause::Within(at) | Clause::Under(at) => &page.nodes[at].name,
            Clause::Section(at) => page.clue_text(at),
            Clause::Destination(at) if page.nodes[at].leads_somewhere() => &page.nodes[at].url,
            Clause::Hint(at) => &page.nodes[at].hint,
            Clause::TestId(at) => &page.nodes[at].test_id,
            Clause::Destination(_) | Clause::Number { .. } => "",
        };
        if text.is_empty() {
            Vec::new()
        } else {
            vec![text]
        }
    }

    /// With a space before it. Empty if the clause has nothing to say.
    pub fn render(&self, page: &Page) -> String {
        let texts = self.texts(page);
        let kind = self.kind(page).unwrap_or_default();
        let listed = || {
            let clipped: Vec<_> = texts.iter().map(|text| clip(text, 48)).collect();
            serde_json::to_string(&clipped.join(" | ")).unwrap_or_default()
        };
        match (self, texts.first()) {
            (Clause::Number { position, count }, _) => format!(" ({position} of {count})"),
            (Clause::Within(_), None) => format!(" in {kind}"),
            (_, None) => String::new(),
            (Clause::Row(_), _) => format!(" in row {}", listed()),
            (Clause::Card(_), _) => format!(" for {}", listed()),
            (Clause::Column(_) | Clause::Within(_), Some(text)) => {
                format!(" in {kind} {}", quote(text))
            }
            (Clause::Under(_), Some(text)) => format!(" under {}", quote(text)),
            (Clause::Section(_), Some(text)) => format!(" for {}", quote(text)),
            (Clause::Destination(_), Some(text)) => format!(" to {}", quote(text)),
            (Clause::Hint(_), Some(text)) => format!(" ({})", clip(text, 120)),
            (Clause::TestId(_), Some(text)) => format!(" (test id {})", quote(text)),
        }
    }
}
