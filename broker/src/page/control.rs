//! Finds the controls of a page, and words that tell each from its twins.

use super::Page;
use crate::words::quote;
use decision_broker_proto::v1::{Node, Toggle};
use std::collections::HashMap;

/// How far a search through neighbouring nodes goes, so that describing a page takes linear time.
const REACH: usize = 60;
const MAX_ANCHORS: usize = 4;

#[derive(Debug)]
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
    /// Other controls have the same label.
    pub has_twins: bool,
}

impl Control {
    pub fn describe(&self) -> String {
        format!("{}{}", self.label, self.context)
    }
}

fn is_control(node: &Node) -> bool {
    let handled = node.clickable || node.editable || node.hoverable || node.draggable || node.droppable;
    handled || node.more_above || node.more_below || !node.input_type.is_empty()
}

fn is_prose(node: &Node) -> bool {
    matches!(node.role.as_str(), "text" | "heading") && !node.name.is_empty()
}

pub(super) fn find(page: &Page) -> Vec<Control> {
    let headings = headings(page);
    let title = page.nodes.iter().position(|node| node.role == "heading");
    let mut controls: Vec<Control> = (0..page.nodes.len())
        .filter(|&node| is_control(&page.nodes[node]))
        .map(|node| {
            let (name, labelled_by, label) = label(page, node);
            let (context, anchors) = Default::default();
            Control {
                node,
                name,
                labelled_by,
                label,
                context,
                scope: node,
                anchors,
                heading: headings[node],
                has_twins: false,
            }
        })
        .collect();
    for group in groups(&controls, |control| control.label.clone()) {
        let nodes: Vec<usize> = group.iter().map(|&at| controls[at].node).collect();
        let scopes: Vec<usize> = (0..nodes.len()).map(|position| scope(page, &nodes, position)).collect();
        let texts: Vec<Vec<usize>> =
            nodes.iter().zip(&scopes).map(|(&node, &scope)| texts_of(page, &nodes, node, scope)).collect();
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for &text in texts.iter().flatten() {
            *uses.entry(&page.nodes[text].name).or_default() += 1;
        }
        for ((&at, scope), mut anchors) in group.iter().zip(scopes).zip(texts) {
            // The first text is usually the title; after it, the rarer a text, the better it identifies.
            if let Some(rest) = anchors.get_mut(1..) {
                rest.sort_by_key(|&text| uses.get(page.nodes[text].name.as_str()));
            }
            anchors.truncate(if page.nodes[scope].role == "row" { MAX_ANCHORS } else { 2 });
            anchors.sort_unstable();
            let control = &mut controls[at];
            (control.scope, control.anchors, control.has_twins) = (scope, anchors, group.len() > 1);
            control.context = context(page, control, title);
        }
    }
    for group in groups(&controls, Control::describe).filter(|group| group.len() > 1) {
        for (position, &at) in group.iter().enumerate() {
            controls[at].context += &format!(" ({} of {})", position + 1, group.len());
        }
    }
    controls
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

fn label(page: &Page, index: usize) -> (String, Option<usize>, String) {
    let node = &page.nodes[index];
    if index == 0 {
        return (String::new(), None, "the page".into());
    }
    let is_field = node.editable || !node.input_type.is_empty() || node.checked() != Toggle::Unspecified;
    let beside = if !node.name.is_empty() {
        None
    } else if is_field || node.role == "combobox" {
        // A heading names a whole section, so a placeholder says more.
        let is_label = |&at: &usize| node.placeholder.is_empty() || page.nodes[at].role == "text";
        column(page, index).or_else(|| neighbour(page, index).filter(is_label))
    } else if node.more_above || node.more_below {
        None
    } else {
        page.subtree(index).take(REACH).find(|&at| is_prose(&page.nodes[at]))
    };
    let labelled_by = beside.filter(|at| !page.subtree(index).contains(at));
    let beside = beside.map(|at| page.nodes[at].name.trim_end_matches([':', '*', ' ']));
    let name =
        [Some(node.name.as_str()), beside, Some(&node.placeholder)].into_iter().flatten().find(|name| !name.is_empty());
    let name = name.unwrap_or_default();

    let mut hints = Vec::new();
    if beside.is_some() && !node.placeholder.is_empty() {
        hints.push(format!("placeholder {}", quote(&node.placeholder)));
    }
    if matches!(node.input_type.as_str(), "date" | "time" | "datetime-local" | "month" | "week" | "color") {
        hints.push(node.input_type.clone());
    }
    if name.chars().filter(|c| c.is_alphanumeric()).map(char::len_utf8).sum::<usize>() <= 2 {
        hints.extend((!node.test_id.is_empty()).then(|| format!("test id {}", quote(&node.test_id))));
        hints.extend((!node.hint.is_empty()).then(|| crate::words::clip(&node.hint, 120).into_owned()));
        hints.extend((!node.popup.is_empty()).then(|| format!("opens {}", crate::words::clip(&node.popup, 60))));
        hints.extend((!node.url.is_empty()).then(|| format!("to {}", quote(&node.url))));
    }
    let mut label = match (node.role.as_str(), node.input_type.as_str()) {
        (_, "file") => "file input".to_owned(),
        ("generic" | "text", _) => "element".to_owned(),
        (role, _) => crate::words::clip(role, 30).into_owned(),
    };
    if !name.is_empty() {
        label = format!("{label} {}", quote(name));
    }
    if !hints.is_empty() {
        label = format!("{label} ({})", hints.join(", "));
    }
    (name.to_owned(), labelled_by, label)
}

/// The header of the table column that the node stands in.
fn column(page: &Page, node: usize) -> Option<usize> {
    let cell = page.ancestors(node).find(|&at| page.nodes[at].role.ends_with("cell"))?;
    let row = page.parents[cell];
    let position = page.children(row).take(REACH).position(|at| at == cell)?;
    let header = page.children(page.children(page.parents[row]).next()?).nth(position)?;
    (page.nodes[header].role == "columnheader").then_some(())?;
    page.subtree(header).take(REACH).find(|&at| is_prose(&page.nodes[at]))
}

/// The text that labels a field by standing next to it: after a checkbox, before anything else.
fn neighbour(page: &Page, node: usize) -> Option<usize> {
    let first = |side: &mut dyn Iterator<Item = usize>| {
        side.take(6)
            .find(|&at| is_prose(&page.nodes[at]) || is_control(&page.nodes[at]))
            .filter(|&at| is_prose(&page.nodes[at]))
    };
    let (before, after) = (first(&mut (0..node).rev()), first(&mut (page.ends[node]..page.nodes.len())));
    let sides = if page.nodes[node].checked() == Toggle::Unspecified { [before, after] } else { [after, before] };
    let siblings = page.subtree(page.parents[node]);
    sides.into_iter().flatten().find(|at| siblings.contains(at)).or(before)
}

/// For a twin, the largest subtree that holds none of the others. For a control without twins, its row.
fn scope(page: &Page, twins: &[usize], position: usize) -> usize {
    let node = twins[position];
    let others = [position.checked_sub(1), Some(position + 1)].map(|at| at.and_then(|at| twins.get(at)));
    let mut largest = node;
    for ancestor in page.ancestors(node) {
        if others.iter().flatten().any(|other| page.subtree(ancestor).contains(other)) {
            break;
        }
        let is_item = matches!(page.nodes[ancestor].role.as_str(), "row" | "listitem" | "article");
        if is_item && !texts_of(page, twins, node, ancestor).is_empty() {
            return ancestor;
        }
        if twins.len() > 1 && page.subtree(ancestor).len() <= REACH {
            largest = ancestor;
        }
    }
    if largest == node && twins.len() > 1 { page.parents[node] } else { largest }
}

/// The texts in `scope` that say what the node belongs to.
fn texts_of(page: &Page, twins: &[usize], node: usize, scope: usize) -> Vec<usize> {
    let own = &page.nodes[node];
    let says = |&at: &usize| {
        let other = &page.nodes[at];
        let is_title = is_prose(other) || matches!(other.role.as_str(), "link" | "img");
        is_title && !other.restless && other.name != own.name && other.name.contains(char::is_alphanumeric)
    };
    let is_twin = |at: usize| at != node && twins.binary_search(&at).is_ok();
    let outside = |at: &usize| !page.subtree(node).contains(at);
    let span = page.subtree(scope);
    if span.len() <= REACH && !span.clone().any(is_twin) {
        return span.filter(outside).filter(says).collect();
    }
    // In a flat list, a twin's texts are those since the twin before it.
    let mut since: Vec<usize> =
        (scope..node).rev().take(REACH).take_while(|&at| !is_twin(at)).filter(says).take(3).collect();
    since.reverse();
    since
}

fn context(page: &Page, control: &Control, title: Option<usize>) -> String {
    let node = &page.nodes[control.node];
    let mut context = String::new();
    let mut said: Vec<&str> = control.anchors.iter().map(|&at| page.nodes[at].name.as_str()).collect();
    if !said.is_empty() {
        let texts: Vec<_> = said.iter().map(|text| crate::words::clip(text, 48)).collect();
        let place = if page.nodes[control.scope].role == "row" { "in row" } else { "for" };
        context = format!(" {place} {}", serde_json::Value::from(texts.join(" | ")));
    }
    said.push(&control.name);
    let is_plain = !control.has_twins && control.name.len() > 2;
    let mut named = 0;
    for ancestor in page.ancestors(control.node).filter(|&at| at > 0).map(|at| &page.nodes[at]) {
        let role = ancestor.role.as_str();
        let always = matches!(role, "dialog" | "alertdialog" | "iframe" | "group" | "radiogroup" | "listbox" | "menu");
        let is_landmark = matches!(role, "banner" | "navigation" | "contentinfo" | "complementary" | "dialog");
        if named == 2 || (is_plain && !always) || (!ancestor.name.is_empty() && said.contains(&ancestor.name.as_str()))
        {
            continue;
        }
        if !ancestor.name.is_empty() {
            context += &format!(" in {} {}", if role == "iframe" { "frame" } else { role }, quote(&ancestor.name));
            said.push(&ancestor.name);
            named += 1;
        } else if is_landmark {
            context += &format!(" in {role}");
        }
    }
    // The page's first heading is over everything, so it tells no button from another.
    let wants_heading = !is_plain || (node.role == "button" && context.is_empty() && control.heading != title);
    if let Some(heading) = control.heading.map(|at| page.nodes[at].name.as_str())
        && wants_heading
        && !said.contains(&heading)
    {
        context += &format!(" under {}", quote(heading));
    }
    context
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
    fn an_unlabelled_field_takes_the_text_beside_it() {
        let outline = "text City:\ntextbox\ngeneric\n  checkbox\n  text Remember me";
        assert_eq!(described(outline), [r#"textbox "City""#, r#"checkbox "Remember me""#]);
    }
}
