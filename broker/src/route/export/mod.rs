//! A route as plain Playwright code. Text from pages and aims enters it only as string literals.

mod action;
mod assertion;
mod helpers;
mod locator;

use super::fact::Fact;
use super::{Action, Route, tie};
use crate::page::Argument;
use decision_broker_proto::v1::Verb;
use lazy_regex::{regex, regex_is_match};

const EDITOR_PAUSE: &str = "await page.waitForTimeout(300); // An editor copies its text into the form a moment later.";

pub fn export(route: &Route) -> String {
    // Exported code takes its values as arguments.
    let route = route.for_other_values().rewritten(|text| tie::untie(text, |name| Some(format!("{{{name}}}"))));
    let uploaded = |action: &Action| match &action.argument {
        Some(Argument::Name(name)) if action.verb == Verb::Upload => Some(name.clone()),
        _ => None,
    };
    let files = route.steps.iter().filter_map(|step| uploaded(step.action.as_ref()?)).collect();
    let writer = Writer { names: &route.names, late: &route.late, files };
    let mut lines = Vec::new();
    let (aim, mut tabs) = (route.parts.join("; "), 1);
    for (at, step) in route.steps.iter().enumerate() {
        if at == 0 || route.steps[at - 1].part != step.part {
            lines.extend((at > 0).then(String::new));
            lines.push(comment(route.parts.get(step.part).map_or("", String::as_str)));
        }
        if let Some(action) = step.action.as_ref().filter(|action| !answers_dialog(action)) {
            let answers: Vec<&Action> = route.steps[at + 1..]
                .iter()
                .map_while(|it| it.action.as_ref().filter(|it| answers_dialog(it)))
                .collect();
            lines.extend(writer.handlers(&answers));
            let now = step
                .effect
                .iter()
                .find_map(|fact| if let Fact::Tabs(count) = fact { Some(*count) } else { None })
                .unwrap_or(tabs);
            let code = writer.action(action);
            match now.cmp(&std::mem::replace(&mut tabs, now)) {
                std::cmp::Ordering::Greater => {
                    lines.push(format!("[page] = await Promise.all([page.waitForEvent('popup'), {code}]);"))
                }
                std::cmp::Ordering::Less => {
                    lines.push(format!("await Promise.all([page.waitForEvent('close'), {code}]);"));
                    lines.push("page = page.context().pages().at(-1);".into());
                }
                _ if action.verb == Verb::SwitchTab => lines.push(format!("page = {code};")),
                _ => lines.push(format!("await {code};")),
            }
        }
        let follows_selection = at > 0 && route.steps[at - 1].action.as_ref().is_some_and(selects_text);
        if follows_selection || step.action.as_ref().is_some_and(types_in_editor) {
            lines.push(EDITOR_PAUSE.into());
        }
        lines.extend(writer.assertions(step, &aim));
    }
    let takes = if route.names.is_empty() {
        String::new()
    } else {
        comment(&format!("`inputs` holds: {}", route.names.join(", "))) + "\n"
    };
    if !route.late.is_empty() {
        lines.insert(0, "inputs = { ...inputs };".into());
    }
    let body: String =
        lines.iter().map(|line| if line.is_empty() { "\n".into() } else { format!("  {line}\n") }).collect();
    let starts = comment(&format!("Starts on {}", route.path));
    let helpers = helpers::of(&route);
    format!(
        "import {{ expect }} from '@playwright/test';\n\n{starts}\n{takes}export default async function route(page, inputs = {{}}) {{\n{body}}}{helpers}"
    )
}

fn is_in_editor(action: &Action) -> bool {
    action.target.as_ref().is_some_and(|target| target.locator.input_type == "contenteditable")
}

fn types_in_editor(action: &Action) -> bool {
    is_in_editor(action) && matches!(action.verb, Verb::Fill | Verb::Append)
}

fn selects_text(action: &Action) -> bool {
    is_in_editor(action) && action.argument == Some(Argument::Text("ControlOrMeta+a".into()))
}

fn answers_dialog(action: &Action) -> bool {
    matches!(action.verb, Verb::Accept | Verb::Dismiss) || (action.verb == Verb::Upload && action.target.is_none())
}

fn comment(text: &str) -> String {
    format!("// {}", text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " "))
}

fn literal(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    if text.contains(['\'', '"']) { json } else { json.replace('"', "'") }
}

fn input(name: &str) -> String {
    if regex_is_match!(r"^[A-Za-z_][A-Za-z0-9_]*$", name) {
        format!("inputs.{name}")
    } else {
        format!("inputs[{}]", literal(name))
    }
}

struct Writer<'a> {
    names: &'a [String],
    /// The names whose values the test gave as functions.
    late: &'a [String],
    /// The names that stand for files. In text, such a name is the file's own.
    files: Vec<String>,
}

impl Writer<'_> {
    /// An expression for the named value.
    fn value(&self, name: &str) -> String {
        let input = input(name);
        if self.late.iter().any(|late| late == name) {
            format!("({input} = typeof {input} === 'function' ? await {input}() : {input})")
        } else {
            input
        }
    }

    /// An expression for the text, with the inputs that it names filled in.
    fn text(&self, text: &str) -> String {
        let mut pieces = Vec::new();
        let mut from = 0;
        for found in regex!(r"\{[^{}]+\}").find_iter(text) {
            let name = &text[found.start() + 1..found.end() - 1];
            if self.names.iter().any(|known| known == name) {
                pieces.extend((found.start() > from).then(|| literal(&text[from..found.start()])));
                pieces.push(if self.files.iter().any(|file| file == name) {
                    format!(r"[{}].flat().map((it) => it.name ?? it.replace(/.*[\\/]/, ''))[0]", input(name))
                } else {
                    format!("String({})", self.value(name))
                });
                from = found.end();
            }
        }
        pieces.extend((from < text.len() || pieces.is_empty()).then(|| literal(&text[from..])));
        pieces.join(" + ")
    }

    fn argument(&self, action: &Action) -> String {
        match &action.argument {
            Some(Argument::Name(name)) if matches!(action.verb, Verb::Fill | Verb::Append | Verb::Accept) => {
                format!("String({})", self.value(name))
            }
            Some(Argument::Name(name)) => self.value(name),
            Some(Argument::Text(text)) => self.text(text),
            Some(Argument::Tab(number) | Argument::WaitMs(number)) => number.to_string(),
            None => String::new(),
        }
    }
}
