//! Pages for unit tests, written as an indented outline: `role name`, with `= value` after a field's name.

use super::{Argument, Page, Supplies, menu};
use decision_broker_proto::v1::{Node, Observation, Toggle, Tree};

pub fn observation(outline: &str) -> Observation {
    let lines: Vec<_> = outline.lines().filter(|line| !line.trim().is_empty()).collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let margin = lines.iter().map(|line| indent(line)).min().unwrap_or(0);
    let mut nodes = vec![Node { role: "document".into(), ..Node::default() }];
    for line in lines {
        let (role, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        let (name, value) = rest.split_once(" = ").unwrap_or((rest, ""));
        nodes.push(Node {
            depth: 1 + (indent(line) - margin) as u32 / 2,
            role: if role == "select" { "combobox" } else { role }.into(),
            input_type: if role == "select" { role } else { "" }.into(),
            name: name.into(),
            value: value.into(),
            clickable: matches!(role, "button" | "link" | "checkbox" | "radio"),
            editable: role == "textbox",
            checked: if matches!(role, "checkbox" | "radio") { Toggle::Off } else { Toggle::Unspecified }.into(),
            foreign: role == "iframe",
            ..Node::default()
        });
    }
    Observation { url: "/".into(), tree: Some(Tree { nodes }), ..Observation::default() }
}

pub fn page(outline: &str) -> Page {
    Page::new(observation(outline), "").unwrap()
}

pub fn options(page: &Page) -> Vec<String> {
    let supplies = Supplies { values: vec![Argument::Name("email".into())], ..Supplies::default() };
    menu(page, &supplies).into_iter().map(|choice| choice.description).collect()
}
