//! The actions on offer for one page.

use super::{Control, Page, drag, gesture};
use crate::words::{contains_phrase, quote};
use decision_broker_proto::v1::{self as wire, Node, Toggle, Verb};
use lazy_regex::{regex, regex_is_match};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Argument {
    /// An input, secret, file, URL or action that the test supplied.
    Name(String),
    /// Text from the aim, or a key.
    Text(String),
    Tab(u32),
    WaitMs(u32),
}

impl fmt::Display for Argument {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Argument::Name(name) => write!(out, "{{{name}}}"),
            Argument::Text(text) => out.write_str(&quote(text)),
            Argument::Tab(number) | Argument::WaitMs(number) => write!(out, "{number}"),
        }
    }
}

/// What the test allows in the current part.
#[derive(Default)]
pub struct Supplies<'a> {
    pub part: &'a str,
    pub values: Vec<Argument>,
    pub secrets: &'a [String],
    pub files: &'a [String],
    pub urls: &'a [String],
    pub actions: &'a [String],
    /// The verbs that the worker knows, of those that not every worker does.
    pub verbs: &'a [Verb],
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub verb: Verb,
    /// An index into the page's controls.
    pub control: Option<usize>,
    pub destination: Option<wire::Target>,
    pub argument: Option<Argument>,
    /// What may be typed. The decider picks one as the argument.
    pub values: Vec<Argument>,
    pub seek: Vec<String>,
    pub description: String,
}

impl Choice {
    pub fn new(verb: Verb, description: impl Into<String>) -> Self {
        let (control, destination, argument, values, seek) = Default::default();
        Choice { verb, control, destination, argument, values, seek, description: description.into() }
    }

    /// An action on the page's control at this index. `words` go before the control's description.
    pub(super) fn on(page: &Page, control: usize, verb: Verb, words: &str) -> Self {
        Choice { control: Some(control), ..Choice::new(verb, format!("{words} {}", page.controls[control].describe())) }
    }

    pub fn with(self, argument: Argument) -> Self {
        Choice { argument: Some(argument), ..self }
    }

    /// It types something, and nothing has been chosen. A prompt can be accepted as it stands.
    pub fn lacks_value(&self) -> bool {
        !self.values.is_empty() && self.argument.is_none() && self.verb != Verb::Accept
    }

    /// Another option does the same.
    pub fn is_redundant(&self, page: &Page) -> bool {
        self.verb == Verb::Click && self.control.is_some_and(|at| page.controls[at].is_redundant)
    }

    /// The description, with the value once one is chosen.
    pub fn sentence(&self) -> String {
        match &self.argument {
            Some(value) if !self.values.is_empty() => format!("{} with {value}", self.description),
            _ => self.description.clone(),
        }
    }

    pub fn action(&self, page: &Page) -> wire::Action {
        wire::Action {
            verb: self.verb.into(),
            target: self.control.map(|at| target(&page.controls[at])),
            destination: self.destination.clone(),
            argument: self.argument.clone().map(|argument| match argument {
                Argument::Name(name) => wire::action::Argument::Name(name),
                Argument::Text(text) => wire::action::Argument::Text(text),
                Argument::Tab(tab) => wire::action::Argument::Tab(tab),
                Argument::WaitMs(time) => wire::action::Argument::WaitMs(time),
            }),
            seek: self.seek.clone(),
            resolve: Vec::new(),
        }
    }
}

pub(super) fn target(control: &Control) -> wire::Target {
    let anchors = control.anchors.iter().map(|&at| at as u32).collect();
    wire::Target { node: control.node as u32, scope: control.scope as u32, anchors }
}

/// Every action that the page allows, in document order. `wait`, `finish` and `stop` are the decider's to add.
pub fn menu(page: &Page, supplies: &Supplies) -> Vec<Choice> {
    if let Some(dialog) = &page.dialog {
        return dialog_menu(dialog, supplies);
    }
    let usable = |&at: &usize| {
        let node = &page.nodes[page.controls[at].node];
        !node.disabled && !node.off_menu
    };
    let controls: Vec<usize> = (0..page.controls.len()).filter(usable).collect();
    let fields = page.nodes.iter().filter(|node| node.editable).count();
    let mut menu: Vec<Choice> = controls.iter().flat_map(|&at| control_menu(page, at, supplies, fields)).collect();
    menu.extend(drag::menu(page, &controls, supplies.part));
    let is_known = |choice: &Choice| choice.verb <= Verb::LookAgain || supplies.verbs.contains(&choice.verb);
    menu.extend(gesture::menu(page, &controls, supplies).into_iter().filter(is_known));
    let named = |verb, name: &String, description| Choice::new(verb, description).with(Argument::Name(name.clone()));
    menu.extend(supplies.urls.iter().map(|name| named(Verb::Open, name, format!("Open URL {{{name}}}"))));
    menu.extend(supplies.actions.iter().map(|name| named(Verb::Run, name, format!("Run action {}", quote(name)))));
    for (index, tab) in page.tabs.iter().enumerate() {
        let title = quote(&tab.title);
        if !tab.current {
            let description = format!("Switch to browser tab {} {title}", index + 1);
            menu.push(Choice::new(Verb::SwitchTab, description).with(Argument::Tab(index as u32)));
        } else if index > 0 {
            menu.push(Choice::new(Verb::CloseTab, "Close this browser tab"));
        }
    }
    menu.push(Choice::new(Verb::Press, "Press Escape").with(Argument::Text("Escape".into())));
    menu
}

pub(super) fn typeable(supplies: &Supplies, foreign: bool) -> Vec<Argument> {
    let is_secret = |value: &Argument| match value {
        Argument::Name(name) => supplies.secrets.contains(name),
        Argument::Text(text) => supplies.secrets.iter().any(|name| text.contains(&format!("{{{name}}}"))),
        _ => false,
    };
    supplies.values.iter().filter(|value| !(foreign && is_secret(value))).cloned().collect()
}

fn uploads(supplies: &Supplies, place: &str) -> Vec<Choice> {
    let upload = |name: &String| {
        Choice::new(Verb::Upload, format!("Upload {{{name}}} to {place}")).with(Argument::Name(name.clone()))
    };
    supplies.files.iter().map(upload).collect()
}

fn dialog_menu(dialog: &wire::Dialog, supplies: &Supplies) -> Vec<Choice> {
    let label = format!("{} dialog {}", crate::words::clip(&dialog.kind, 20), quote(&dialog.message));
    let mut menu = match dialog.kind.as_str() {
        "file" => uploads(supplies, "the file chooser"),
        "prompt" => {
            let values = typeable(supplies, dialog.foreign);
            vec![Choice { values, ..Choice::new(Verb::Accept, format!("Accept {label}")) }]
        }
        _ => vec![Choice::new(Verb::Accept, format!("Accept {label}"))],
    };
    if dialog.kind != "alert" {
        menu.push(Choice::new(Verb::Dismiss, format!("Dismiss {label}")));
    }
    menu
}

fn control_menu(page: &Page, at: usize, supplies: &Supplies, fields: usize) -> Vec<Choice> {
    let control = &page.controls[at];
    let node = &page.nodes[control.node];
    let it = control.describe();
    let on = |verb, words: &str| Choice::new(verb, format!("{words} {it}"));
    let text = |text: &str| Argument::Text(text.into());
    let mut menu = Vec::new();
    match node.input_type.as_str() {
        "file" => menu = uploads(supplies, &it),
        "select" => {
            let mut seen = std::collections::HashSet::new();
            for option in page.subtree(control.node).skip(1) {
                let Node { name, role, disabled, off_menu, .. } = &page.nodes[option];
                let group = page.ancestors(option).next().filter(|&parent| parent != control.node);
                let group = group.map(|at| format!(" ({})", quote(&page.nodes[at].name))).unwrap_or_default();
                let words = format!("Select option {}{group} in", quote(name));
                if role == "option" && !disabled && !off_menu && seen.insert(words.clone()) {
                    let destination = wire::Target { node: option as u32, scope: option as u32, anchors: vec![] };
                    menu.push(Choice { destination: Some(destination), ..on(Verb::Select, &words) });
                }
            }
        }
        _ => {}
    }
    if node.clickable {
        let is_box = matches!(node.role.as_str(), "checkbox" | "switch" | "radio" | "menuitemcheckbox");
        menu.push(match node.checked() {
            Toggle::On if is_box && node.role != "radio" => on(Verb::Uncheck, "Uncheck"),
            _ if is_box => on(Verb::Check, "Check"),
            _ => on(Verb::Click, "Click"),
        });
    }
    if node.editable {
        let mut values = typeable(supplies, page.is_foreign(control.node));
        if node.role == "slider" {
            let mut numbers: Vec<_> =
                regex!(r"-?\d+(\.\d+)?").find_iter(supplies.part).map(|it| it.as_str()).take(4).collect();
            numbers.sort_unstable();
            numbers.dedup();
            let set = |number| Choice::new(Verb::Fill, format!("Set {it} to {number}")).with(text(number));
            menu.extend(numbers.into_iter().map(set));
            values.retain(|value| matches!(value, Argument::Name(_)));
            menu.push(on(Verb::Press, "Increase").with(text("ArrowRight")));
            menu.push(on(Verb::Press, "Decrease").with(text("ArrowLeft")));
        }
        if !values.is_empty() {
            menu.push(Choice { values, ..on(Verb::Fill, "Fill") });
        }
        if !node.value.is_empty() && node.role != "slider" {
            if node.focused || fields <= 3 {
                menu.push(on(Verb::Press, "Press Enter in").with(text("Enter")));
            }
            if regex_is_match!(r"(?i)\b(clear|empty|blank|erase|remove|delete|without)\b", supplies.part) {
                menu.push(on(Verb::Fill, "Clear").with(text("")));
            }
        }
    }
    menu.extend(node.hoverable.then(|| on(Verb::Hover, "Hover over")));
    if node.more_below || node.more_above {
        let seek = sought(page, supplies.part);
        let scroll = |verb, words| Choice { seek: seek.clone(), ..on(verb, words) };
        menu.extend(node.more_below.then(|| scroll(Verb::ScrollDown, "Scroll down")));
        // All of an ordinary page is in the tree already, so going back up is of use only in search of something.
        menu.extend(
            (node.more_above && (control.node > 0 || !seek.is_empty())).then(|| scroll(Verb::ScrollUp, "Scroll up")),
        );
    }
    menu.into_iter().map(|choice| Choice { control: Some(at), ..choice }).collect()
}

/// What the part names and the page does not show: quoted text, inputs, numbers and proper names.
fn sought(page: &Page, part: &str) -> Vec<String> {
    let shows = |term: &str| page.nodes.iter().any(|node| contains_phrase(&node.name, term));
    let after_verb = part.split_once(' ').map_or("", |(_, rest)| rest);
    regex!(r#""([^"]+)"|(\{[\w.-]+\}|\S+@\S+\w|[\w-]*\d[\w-]*|\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*)"#)
        .captures_iter(after_verb)
        .filter_map(|found| found.get(1).or(found.get(2)))
        .map(|found| found.as_str().to_owned())
        .take(8)
        .filter(|term| !shows(term) && !shows(&page.spell_out(term)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::fixture::{options, page};

    #[test]
    fn each_field_has_one_fill_and_each_select_option_is_a_complete_action() {
        let page = page("textbox Email\nselect Roast\n  option Light\n  option Dark\ncheckbox Gift");
        let expected = [
            r#"Fill textbox "Email""#,
            r#"Select option "Light" in combobox "Roast""#,
            r#"Select option "Dark" in combobox "Roast""#,
            r#"Check checkbox "Gift""#,
            "Press Escape",
        ];
        assert_eq!(options(&page), expected);
    }

    #[test]
    fn a_secret_is_not_offered_in_a_foreign_frame_even_inside_quoted_text() {
        let page = page("textbox Here\niframe\n  textbox There");
        let values =
            vec![Argument::Name("pin".into()), Argument::Text("my {pin}".into()), Argument::Name("city".into())];
        let menu = menu(&page, &Supplies { values, secrets: &["pin".into()], ..Supplies::default() });
        assert_eq!(menu[0].values.len(), 3);
        assert_eq!(menu[1].values, [Argument::Name("city".into())]);
    }
}
