//! Something on a page that can be acted on.

use super::Page;
use super::clause::Clause;
use crate::protocol::Spot;
use crate::text::exact::{names_place, same_name};
use crate::text::names::says_little;
use crate::text::quotes::quotations;

#[derive(Debug, Default)]
pub struct Control {
    pub node: usize,
    /// The accessible name or, failing that, the text that a person would take for the label.
    pub name: String,
    /// The text outside it that names a field with no name of its own.
    pub labelled_by: Option<usize>,
    /// Role and name, with hints where the name says little: `button "A" (opens menu)`.
    pub label: String,
    /// The row or card that identifies it; otherwise the node itself.
    pub scope: usize,
    /// The texts of `scope` that its context quotes.
    pub anchors: Vec<usize>,
    /// The heading that it stands under.
    pub heading: Option<usize>,
    /// What the section around it begins with, where nothing nearer tells it from its twins.
    pub section: Option<usize>,
    /// Other controls have the same label.
    pub has_twins: bool,
    /// It is plain text, and a target only for a gesture that the aim or the page speaks of.
    pub is_surface: bool,
    /// The control next to it does the same: it is a field's label, or a link said twice.
    pub is_redundant: bool,
    /// Where it is. Empty if that goes without saying.
    pub(super) clauses: Vec<Clause>,
    /// The clauses in words, which every option on the control repeats.
    pub(super) context: String,
}

impl Control {
    pub fn describe(&self) -> String {
        [&*self.label, &self.context].concat()
    }

    pub fn spot(&self) -> Spot {
        Spot {
            node: self.node,
            scope: self.scope,
            anchors: self.anchors.clone(),
        }
    }

    pub(super) fn add_clause(&mut self, page: &Page, clause: Clause) {
        let words = clause.render(page);
        if !words.is_empty() {
            self.context += &words;
            self.clauses.push(clause);
        }
    }

    pub(super) fn set_clauses(&mut self, page: &Page, clauses: Vec<Clause>) {
        self.context = clauses.iter().map(|clause| clause.render(page)).collect();
        self.clauses = clauses;
    }

    /// The end of its description, if that names a place.
    pub fn last_place(&self, page: &Page) -> Option<String> {
        use Clause::{Card, Column, Row, Section, Under, Within};
        let clause = self.clauses.last()?;
        let is_place = matches!(
            clause,
            Row(_) | Card(_) | Column(_) | Within(_) | Under(_) | Section(_)
        );
        (is_place && !clause.texts(page).is_empty()).then(|| clause.render(page))
    }

    /// The page's own texts in its description, the most telling first.
    pub fn texts<'a>(&'a self, page: &'a Page) -> Vec<&'a str> {
        let node = &page.nodes[self.node];
        let mut texts = vec![self.name.as_str()];
        if node.name.is_empty() && node.placeholder != self.name {
            texts.push(&node.placeholder);
        }
        if says_little(&self.name) {
            texts.extend([node.test_id.as_str(), &node.hint, &node.url]);
        }
        texts.extend(self.clauses.iter().flat_map(|clause| clause.texts(page)));
        texts.retain(|text| !text.is_empty());
        texts
    }

    /// What it can be known by other than its name, the most telling first.
    pub fn marks<'a>(&self, page: &'a Page) -> Vec<&'a str> {
        let node = &page.nodes[self.node];
        let mut marks = quotations(&node.hint);
        marks.push(&node.test_id);
        if node.leads_somewhere() {
            marks.push(&node.url);
        }
        marks.retain(|mark| !mark.is_empty());
        marks
    }

    /// The page's own texts in its context.
    pub fn place_texts<'a>(&self, page: &'a Page) -> Vec<&'a str> {
        let clauses = self.clauses.iter();
        clauses.flat_map(|clause| clause.texts(page)).collect()
    }

    /// Such as "dialog" or "row".
    pub fn place_kinds<'a>(&self, page: &'a Page) -> Vec<&'a str> {
        let clauses = self.clauses.iter();
        clauses.filter_map(|clause| clause.kind(page)).collect()
    }

    /// "2 of 3", where nothing else tells it from its twins.
    pub fn position(&self) -> Option<String> {
        self.clauses.iter().find_map(|clause| match clause {
            Clause::Number { position, count } => Some(format!("{position} of {count}")),
            _ => None,
        })
    }

    /// Like `is_in`, for the whole of a text: "Bob" is not the row of Bob Smith.
    pub fn is_just_in(&self, page: &Page, place: &str) -> bool {
        let mut places = self.place_texts(page);
        places.extend(self.place_kinds(page));
        places.iter().any(|text| same_name(text, place))
            || self.position().is_some_and(|position| position == place)
    }

    /// Whether a clause of its context names this place.
    pub fn is_in(&self, page: &Page, place: &str) -> bool {
        let place = place.to_lowercase();
        self.clauses.iter().any(|clause| {
            if let Clause::Number { position, count } = clause {
                return place == format!("{position} of {count}");
            }
            let texts = clause.texts(page);
            let spans_texts = || place.contains(' ') && names_place(&texts.join(" "), &place);
            clause.kind(page) == Some(&place)
                || texts.iter().any(|text| names_place(text, &place))
                || spans_texts()
        })
    }
}
