//! Finds the controls of a page.

use super::control::Control;
use super::label::Label;
use super::{Page, forms, gesture, twins};
use crate::protocol::{InputType, Node, Role};

pub(super) fn controls(page: &Page, aim: &str) -> Vec<Control> {
    let headings = headings(page);
    let surfaces = gesture::surfaces(page, aim);
    let control = |node: usize| {
        let Label {
            name,
            labelled_by,
            text,
        } = Label::of(page, node);
        Control {
            node,
            name,
            labelled_by,
            label: text,
            scope: node,
            heading: headings[node],
            is_surface: surfaces.contains(&node),
            ..Control::default()
        }
    };
    let is_control = |node: &usize| page.nodes[*node].is_control() || surfaces.contains(node);
    let mut controls: Vec<Control> = (0..page.nodes.len())
        .filter(is_control)
        .map(control)
        .collect();
    twins::tell_apart(page, &mut controls);
    forms::name_sections(page, &mut controls);
    for at in 0..controls.len() {
        controls[at].is_redundant |= is_label(page, &controls, at);
    }
    controls
}

/// The control only names the field next to it.
fn is_label(page: &Page, controls: &[Control], at: usize) -> bool {
    let control = &controls[at];
    let node = &page.nodes[control.node];
    let is_named_so = |field: &Control| {
        let other = &page.nodes[field.node];
        let is_field = other.is_field() || other.role == Role::Combobox;
        let is_usable = other.is_usable() && other.input_type != InputType::File;
        is_field
            && is_usable
            && field.name == control.name
            && field.node.abs_diff(control.node) <= 3
    };
    let is_plain =
        node.role == Role::Generic && !node.is_field() && !node.draggable && node.popup.is_none();
    let mut beside = [at.wrapping_sub(1), at + 1]
        .into_iter()
        .filter_map(|at| controls.get(at));
    is_plain && !control.name.is_empty() && beside.any(is_named_so)
}

/// For each node, the nearest earlier heading among its own and its ancestors' siblings.
fn headings(page: &Page) -> Vec<Option<usize>> {
    let mut current: Vec<Option<usize>> = vec![None; page.nodes.len()];
    let mut found = current.clone();
    for (index, node) in page.nodes.iter().enumerate().skip(1) {
        let parent = page.parents[index];
        found[index] = current[parent];
        current[index] = current[parent].filter(|_| !node.role.is_dialog());
        if node.role != Role::Heading || node.name.is_empty() {
            continue;
        }
        current[parent] = Some(index);
        // A wrapper around a title and its subtitle heads what follows it.
        let wrapped = &page.nodes[page.subtree(parent)];
        let is_wrapper = page.nodes[parent].role == Role::Generic && wrapped.len() <= 4;
        if is_wrapper && !wrapped.iter().any(Node::is_control) {
            current[page.parents[parent]] = Some(index);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::page::fixture::page;

    fn described(outline: &str) -> Vec<String> {
        page(outline)
            .controls
            .iter()
            .map(super::Control::describe)
            .collect()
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
        assert_eq!(
            described(outline),
            [
                r#"button "Buy" for "Basic | $5""#,
                r#"button "Buy" for "Plus | $5""#
            ]
        );
    }

    #[test]
    fn twins_in_a_flat_list_take_the_text_before_them() {
        let outline = "heading Drafts\nbutton Clear\nheading Sent\nbutton Clear";
        assert_eq!(
            described(outline),
            [
                r#"button "Clear" for "Drafts""#,
                r#"button "Clear" for "Sent""#
            ]
        );
    }

    #[test]
    fn twins_that_nothing_tells_apart_are_numbered() {
        assert_eq!(
            described("button Add\nbutton Add"),
            [r#"button "Add" (1 of 2)"#, r#"button "Add" (2 of 2)"#]
        );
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
        assert_eq!(
            described(outline),
            [r#"textbox "City""#, r#"checkbox "Remember me""#]
        );
    }
}
