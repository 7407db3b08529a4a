//! What a scripted step touched when it was green, and the page on which it later failed.

use std::collections::BTreeMap;

/// One use of a locator by a test.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScriptedStep {
    pub action: String,
    pub locator: String,
    /// How many earlier steps of the test had this action and locator.
    pub locator_use: u32,
    pub file: String,
    pub line: u32,
    /// A hash of the file's name and the line's text.
    pub statement: String,
    /// How many earlier steps of the test had this statement.
    pub statement_use: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sighting {
    pub step: ScriptedStep,
    pub control: Element,
    /// The controls beside it, and those like it elsewhere on the page.
    pub neighbours: Vec<Element>,
    /// How many elements the locator found.
    pub count: u32,
    pub path: String,
    pub commit: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FailingPage {
    pub elements: Vec<Element>,
    pub path: String,
}

/// An element of the DOM, as a locator or a person might know it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Element {
    pub tag: String,
    pub role: String,
    pub name: String,
    pub text: String,
    pub test_id: String,
    pub id: String,
    pub classes: Vec<String>,
    pub attributes: BTreeMap<String, String>,
    pub text_before: String,
    pub heading: String,
    /// The texts of its row, list item or card.
    pub row: Vec<String>,
    /// Innermost first.
    pub ancestors: Vec<Ancestor>,
    pub disabled: bool,
    pub hidden: bool,
    pub covered: bool,
    /// The failing step's locator finds it.
    pub is_found: bool,
    /// Its place among the described elements of its document.
    pub order: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ancestor {
    pub tag: String,
    pub role: String,
    pub name: String,
    pub test_id: String,
    pub id: String,
    pub classes: Vec<String>,
}
