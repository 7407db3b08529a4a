//! Pages for tests, written as an indented outline: `role name`, with `= value` after a field's
//! name. `[id TEST-ID]`, `[opens]` and `[ignored]` may follow, in that order.

use super::PageDiff;
use super::{Needed, Page, menu};
use crate::aim::supplies::Supplies;
use crate::protocol::ActionReport;
use crate::protocol::{Argument, InputType, Names, Node, Observation, Role, Toggle};
use crate::text::moment::Moment;

fn node<'a>(line: &'a str, depth: usize) -> Node {
    let flag = |line: &'a str, flag| {
        line.strip_suffix(flag)
            .map_or((line, false), |rest| (rest, true))
    };
    let (line, ignored) = flag(line, " [ignored]");
    let (line, opens) = flag(line, " [opens]");
    let (line, test_id) = line.split_once(" [id ").unwrap_or((line, ""));
    let (kind, rest) = line.split_once(' ').unwrap_or((line, ""));
    let (name, value) = rest.split_once(" = ").unwrap_or((rest, ""));
    let is_select = kind == "select";
    let is_box = matches!(kind, "checkbox" | "radio");
    Node {
        depth: depth as u32,
        role: if is_select {
            Role::Combobox
        } else {
            Role::named(kind)
        },
        input_type: if is_select {
            InputType::Select
        } else {
            InputType::Absent
        },
        name: name.into(),
        value: value.into(),
        clickable: is_box || matches!(kind, "button" | "link"),
        editable: kind == "textbox",
        checked: if is_box { Toggle::Off } else { Toggle::Absent },
        test_id: test_id.trim_end_matches(']').into(),
        popup: opens.then_some(Role::Menu),
        ignored,
        foreign: kind == "iframe",
        ..Node::default()
    }
}

pub fn observation(outline: &str) -> Observation {
    let lines: Vec<&str> = outline
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let margin = lines.iter().map(|line| indent(line)).min().unwrap_or(0);
    let mut nodes = vec![node("document", 0)];
    for line in lines {
        nodes.push(node(line.trim(), 1 + (indent(line) - margin) / 2));
    }
    Observation {
        url: "/".into(),
        nodes,
        ..Observation::default()
    }
}

pub fn page(outline: &str) -> Page {
    Page::new(observation(outline), "").unwrap()
}

pub fn options(page: &Page) -> Vec<String> {
    let supplies = Supplies {
        part: "",
        values: vec![Argument::Name("email".into())],
        names: &Names::default(),
        verbs: &[],
    };
    menu(page, &supplies, Needed::default())
        .into_iter()
        .map(|choice| choice.description)
        .collect()
}

pub fn diff<'a>(before: &'a Page, after: &'a Page, report: &'a ActionReport) -> PageDiff<'a> {
    PageDiff::between(&before.summary, after, &report.flashed, Moment::default())
}
