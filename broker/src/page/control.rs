//! Finds the controls of a page, and words that tell each from its twins.

use super::context::{Clue, context, scope, texts_of};
use super::label::label;
use super::{Page, gesture};
use crate::words::{clip, quote};
use decision_broker_proto::v1::{Node, Toggle};
use std::collections::{HashMap, HashSet};

/// How far a search through neighbouring nodes goes, so that describing a page takes linear time.
pub(super) const REACH: usize = 60;
const MAX_ANCHORS: usize = 4;
const MAX_CARD_ANCHORS: usize = 2;

#[derive(Debug, Default)]
pub struct Control {
    pub node: usize,
    /// The accessible name or, failing that, the text that a person would take for the label.
    pub name: String,
    /// The text outside it that names a field with no name of its own.
    pub labelled_by: Option<usize>,
    /// Role and name, with hints where the name says little: `button "A" (opens menu)`.
    pub label: String,
    /// Where it is: ` in row "Ada | Admin"`. Empty if that goes without saying.
    pub context: String,
    /// The row or card that identifies it; otherwise the node itself.
    pub scope: usize,
    /// The texts of `scope` that `context` quotes.
    pub anchors: Vec<usize>,
    /// The heading that it stands under.
    pub heading: Option<usize>,
    /// What the section around its row or card begins with, where nothing nearer tells it from its twins.
    pub section: Option<usize>,
    /// Other controls have the same label.
    pub has_twins: bool,
    /// It is plain text, and a target only for a gesture that the aim or the page speaks of.
    pub is_surface: bool,
    /// The control next to it does the same: it is a field's label, or a link said twice.
    pub is_redundant: bool,
}

impl Control {
    pub fn describe(&self) -> String {
        format!("{}{}", self.label, self.context)
    }
}

pub(super) fn is_control(node: &Node) -> bool {
    let handled = node.clickable || node.editable || node.hoverable || node.draggable || node.droppable;
    let gestured = node.double_clickable || node.right_clickable;
    handled || gestured || node.more_above || node.more_below || !node.input_type.is_empty()
}

pub(super) fn is_field(node: &Node) -> bool {
    node.editable || !node.input_type.is_empty() || node.checked() != Toggle::Unspecified
}

pub(super) fn is_prose(node: &Node) -> bool {
    matches!(node.role.as_str(), "text" | "heading") && !node.name.is_empty()
}

/// A link that goes somewhere by its address, and not by a script.
pub fn leads_somewhere(node: &Node) -> bool {
    node.role == "link" && !matches!(node.url.as_str(), "" | "#") && !node.url.starts_with("javascript:")
}

pub(super) fn find(page: &Page, aim: &str) -> Vec<Control> {
    let (headings, surfaces) = (headings(page), gesture::surfaces(page, aim));
    let control = |node: usize| {
        let (name, labelled_by, label) = label(page, node);
        let (heading, is_surface) = (headings[node], surfaces.contains(&node));
        Control { node, name, labelled_by, label, scope: node, heading, is_surface, ..Control::default() }
    };
    let nodes = (0..page.nodes.len()).filter(|node| is_control(&page.nodes[*node]) || surfaces.contains(node));
    let mut controls: Vec<Control> = nodes.map(control).collect();
    let title = page.nodes.iter().position(|node| node.role == "heading");
    for twins in groups(&controls, |control| control.label.clone()) {
        place(page, &mut controls, &twins, title);
    }
    tell_apart(page, &mut controls, title);
    mark_labels(page, &mut controls);
    controls
}

/// Gives each of the controls that share a label its row or card, and its context.
fn place(page: &Page, controls: &mut [Control], twins: &[usize], title: Option<usize>) {
    let nodes: Vec<usize> = twins.iter().map(|&at| controls[at].node).collect();
    let scopes: Vec<usize> = (0..nodes.len()).map(|position| scope(page, &nodes, position)).collect();
    let texts: Vec<Vec<usize>> =
        nodes.iter().zip(&scopes).map(|(&node, &scope)| texts_of(page, &nodes, node, scope)).collect();
    let uses = uses(page, &texts);
    let lead_apart = nodes.iter().any(|&node| page.nodes[node].url != page.nodes[nodes[0]].url);
    for ((&at, scope), mut anchors) in twins.iter().zip(scopes).zip(texts) {
        // The first text is usually the title; after it, the rarer a text, the better it identifies.
        if let Some(rest) = anchors.get_mut(1..) {
            rest.sort_by_key(|&text| uses.get(page.clue_text(text)));
        }
        let is_row = page.nodes[scope].role == "row";
        anchors.truncate(if is_row { MAX_ANCHORS } else { MAX_CARD_ANCHORS });
        anchors.sort_unstable();
        let control = &mut controls[at];
        (control.scope, control.anchors, control.has_twins) = (scope, anchors, twins.len() > 1);
        control.context = context(page, control, title);
        if lead_apart && !is_row {
            control.context += &destination(&page.nodes[control.node]);
        }
    }
}

/// In how many of the lists each text stands.
fn uses<'a>(page: &'a Page, lists: &[Vec<usize>]) -> HashMap<&'a str, usize> {
    let mut uses = HashMap::new();
    for &text in lists.iter().flatten() {
        *uses.entry(page.clue_text(text)).or_default() += 1;
    }
    uses
}

fn destination(node: &Node) -> String {
    if leads_somewhere(node) { format!(" to {}", quote(&node.url)) } else { String::new() }
}

fn hint(node: &Node) -> String {
    if node.hint.is_empty() { String::new() } else { format!(" ({})", clip(&node.hint, 120)) }
}

fn test_id(node: &Node) -> String {
    if node.test_id.is_empty() { String::new() } else { format!(" (test id {})", quote(&node.test_id)) }
}

fn alike(controls: &[Control]) -> impl Iterator<Item = Vec<usize>> + use<> {
    groups(controls, Control::describe).filter(|group| group.len() > 1)
}

/// Adds the mark to controls that read the same, where it differs among them.
fn mark_apart(page: &Page, controls: &mut [Control], mark: fn(&Node) -> String) {
    for group in alike(controls) {
        let marks: Vec<String> = group.iter().map(|&at| mark(&page.nodes[controls[at].node])).collect();
        if marks.iter().any(|mark| *mark != marks[0]) {
            group.iter().zip(marks).for_each(|(&at, mark)| controls[at].context += &mark);
        }
    }
}

/// Adds to the context of controls that still read the same. A number is the last resort, as it says nothing.
fn tell_apart(page: &Page, controls: &mut [Control], title: Option<usize>) {
    mark_apart(page, controls, hint);
    for group in alike(controls) {
        anchor_by_neighbours(page, controls, &group, title);
    }
    mark_apart(page, controls, destination);
    mark_apart(page, controls, test_id);
    for group in alike(controls) {
        name_sections(page, controls, &group);
    }
    for group in alike(controls) {
        for (position, &at) in group.iter().enumerate() {
            controls[at].context += &format!(" ({} of {})", position + 1, group.len());
            controls[at].is_redundant = position > 0 && leads_somewhere(&page.nodes[controls[at].node]);
        }
    }
}

fn anchor_by_neighbours(page: &Page, controls: &mut [Control], alike: &[usize], title: Option<usize>) {
    let nodes: HashSet<usize> = alike.iter().map(|&at| controls[at].node).collect();
    let neighbours_of = |&at: &usize| {
        let span = page.subtree(controls[at].scope);
        let is_own = span.len() <= REACH && span.clone().filter(|node| nodes.contains(node)).count() == 1;
        let is_neighbour =
            |node: &usize| !nodes.contains(node) && matches!(page.clue(*node), Some((Clue::Neighbour, _)));
        if is_own { span.filter(is_neighbour).collect() } else { Vec::new() }
    };
    let neighbours: Vec<Vec<usize>> = alike.iter().map(neighbours_of).collect();
    let uses = uses(page, &neighbours);
    for (&at, neighbours) in alike.iter().zip(neighbours) {
        let Some(own) = neighbours.into_iter().find(|&node| uses.get(page.clue_text(node)) == Some(&1)) else {
            continue;
        };
        controls[at].anchors.push(own);
        controls[at].context = context(page, &controls[at], title);
    }
}

fn name_sections(page: &Page, controls: &mut [Control], alike: &[usize]) {
    let nodes: Vec<usize> = alike.iter().map(|&at| controls[at].node).collect();
    let opening_texts = |position: usize| {
        let others = [position.wrapping_sub(1), position + 1].map(|at| nodes.get(at));
        let is_own = |&at: &usize| !others.iter().flatten().any(|other| page.subtree(at).contains(other));
        let section = page.ancestors(nodes[position]).take_while(is_own).last().unwrap_or(nodes[position]);
        (section..nodes[position]).take(REACH).filter(|&at| page.clue(at).is_some()).collect()
    };
    let texts: Vec<Vec<usize>> = (0..nodes.len()).map(opening_texts).collect();
    let uses = uses(page, &texts);
    for (&at, texts) in alike.iter().zip(texts) {
        let Some(own) = texts.into_iter().find(|&text| uses.get(page.clue_text(text)) == Some(&1)) else { continue };
        controls[at].section = Some(own);
        controls[at].context += &format!(" for {}", quote(page.clue_text(own)));
    }
}

fn mark_labels(page: &Page, controls: &mut [Control]) {
    for at in 0..controls.len() {
        let (control, node) = (&controls[at], &page.nodes[controls[at].node]);
        let names_it = |field: &Control| {
            let other = &page.nodes[field.node];
            let is_usable = !other.disabled && !other.off_menu && other.input_type != "file";
            (is_field(other) || other.role == "combobox")
                && is_usable
                && field.name == control.name
                && field.node.abs_diff(control.node) <= 3
        };
        let is_plain = node.role == "generic" && !is_field(node) && !node.draggable && node.popup.is_empty();
        let mut beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| controls.get(at));
        let is_label = is_plain && !control.name.is_empty() && beside.any(names_it);
        controls[at].is_redundant |= is_label;
    }
}

fn groups<F: Fn(&Control) -> String>(controls: &[Control], key: F) -> impl Iterator<Item = Vec<usize>> + use<F> {
    let mut groups: HashMap<String, Vec<usize>> = HashMap::with_capacity(controls.len());
    for (at, control) in controls.iter().enumerate() {
        groups.entry(key(control)).or_default().push(at);
    }
    groups.into_values()
}

/// For each node, the nearest earlier heading among its own and its ancestors' siblings.
fn headings(page: &Page) -> Vec<Option<usize>> {
    let mut current: Vec<Option<usize>> = vec![None; page.nodes.len()];
    let mut found = current.clone();
    for (index, node) in page.nodes.iter().enumerate().skip(1) {
        let parent = page.parents[index];
        found[index] = current[parent];
        current[index] = if node.role.ends_with("dialog") { None } else { current[parent] };
        if node.role == "heading" && !node.name.is_empty() {
            current[parent] = Some(index);
            // A wrapper around a title and its subtitle heads what follows it.
            let wrapper = page.subtree(parent);
            if page.nodes[parent].role == "generic" && wrapper.len() <= 4 && !page.nodes[wrapper].iter().any(is_control)
            {
                current[page.parents[parent]] = Some(index);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::page::fixture::page;

    fn described(outline: &str) -> Vec<String> {
        page(outline).controls.iter().map(super::Control::describe).collect()
    }

    #[test]
    fn twins_take_the_title_of_their_card_even_when_it_is_no_heading() {
        let outline = "
            generic
              text Basic
              generic
                text $5
                button Buy
            generic
              text Plus
              generic
                text $5
                button Buy";
        assert_eq!(described(outline), [r#"button "Buy" for "Basic | $5""#, r#"button "Buy" for "Plus | $5""#]);
    }

    #[test]
    fn twins_in_a_flat_list_take_the_text_before_them() {
        let outline = "heading Drafts\nbutton Clear\nheading Sent\nbutton Clear";
        assert_eq!(described(outline), [r#"button "Clear" for "Drafts""#, r#"button "Clear" for "Sent""#]);
    }

    #[test]
    fn twins_that_nothing_tells_apart_are_numbered() {
        assert_eq!(described("button Add\nbutton Add"), [r#"button "Add" (1 of 2)"#, r#"button "Add" (2 of 2)"#]);
    }

    #[test]
    fn twin_fields_take_the_button_of_their_form_and_a_label_said_twice_is_one_name() {
        let outline = "generic\n  textbox Email Email\n  button Sign in\ngeneric\n  textbox Email\n  button Subscribe";
        let described = described(outline);
        assert_eq!(described[0], r#"textbox "Email" for "Sign in""#);
        assert_eq!(described[2], r#"textbox "Email" for "Subscribe""#);
    }

    #[test]
    fn an_unlabelled_field_takes_the_text_beside_it() {
        let outline = "text City:\ntextbox\ngeneric\n  checkbox\n  text Remember me";
        assert_eq!(described(outline), [r#"textbox "City""#, r#"checkbox "Remember me""#]);
    }
}
