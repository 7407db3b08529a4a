//! What a control is called: its own name, or the text that a person would take for it.

use super::Page;
use super::control::{REACH, is_control, is_field, is_prose};
use crate::words::quote;
use decision_broker_proto::v1::{Node, Toggle};

/// A field with two labels that say the same has them both in its accessible name.
fn said_once(name: &str) -> &str {
    let Some((first, rest)) = name.split_at_checked(name.len() / 2) else { return name };
    if rest.strip_prefix(' ') == Some(first) && !first.is_empty() { first } else { name }
}

/// A label that is not tied to its field, and that listens for the click itself.
fn is_caption(node: &Node) -> bool {
    node.role == "generic" && node.clickable && !node.name.is_empty() && node.popup.is_empty()
}

/// The name, the node outside the control that it comes from, and the label.
pub(super) fn label(page: &Page, index: usize) -> (String, Option<usize>, String) {
    let node = &page.nodes[index];
    if index == 0 {
        return (String::new(), None, "the page".into());
    }
    let is_field = is_field(node);
    let own_name = if is_field { said_once(&node.name) } else { &node.name };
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
    let name = [Some(own_name), beside, Some(&node.placeholder)].into_iter().flatten().find(|name| !name.is_empty());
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
    // A header that sorts its column is a link or a button.
    page.subtree(header).take(REACH).find(|&at| !page.nodes[at].name.is_empty() && !is_field(&page.nodes[at]))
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
    let caption = || {
        let is_lone_caption = |&at: &usize| siblings.len() == 3 && at != node && is_caption(&page.nodes[at]);
        siblings.clone().skip(1).take(2).find(is_lone_caption)
    };
    sides.into_iter().flatten().find(|at| siblings.contains(at)).or_else(caption).or(before)
}
