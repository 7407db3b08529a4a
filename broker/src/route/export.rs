//! A route as plain Playwright code. Text from pages and aims enters it only as string literals.

use super::fact::Fact;
use super::locator::Label;
use super::pattern::fixed_part;
use super::target::Target;
use super::{Action, Route, RouteStep};
use crate::page::Argument;
use decision_broker_proto::v1::Verb;
use lazy_regex::{regex, regex_is_match};

/// In CSS, what may open an account's menu.
const OPENERS: &str = "'[aria-haspopup], [aria-expanded], [popovertarget]'";
/// In XPath, what a text beside it may label.
const FIELDS: &str = r#"self::input[not(@type="hidden")] or self::textarea or self::select or @contenteditable or @aria-checked or @aria-valuenow or @role="combobox""#;

pub fn export(route: &Route) -> String {
    let uploaded = |action: &Action| match &action.argument {
        Some(Argument::Name(name)) if action.verb == Verb::Upload => Some(name.clone()),
        _ => None,
    };
    let files = route.steps.iter().filter_map(|step| uploaded(step.action.as_ref()?)).collect();
    let writer = Writer { names: &route.names, files };
    let mut lines = Vec::new();
    let mut tabs = 1;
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
        lines.extend(writer.assertions(step));
    }
    let takes = if route.names.is_empty() {
        String::new()
    } else {
        comment(&format!("`inputs` holds: {}", route.names.join(", "))) + "\n"
    };
    let body: String =
        lines.iter().map(|line| if line.is_empty() { "\n".into() } else { format!("  {line}\n") }).collect();
    let starts = comment(&format!("Starts on {}", route.path));
    format!(
        "import {{ expect }} from '@playwright/test';\n\n{starts}\n{takes}export default async function route(page, inputs = {{}}) {{\n{body}}}"
    )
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

/// A slider that is no native input moves only by its keys.
fn slide(slider: &str, value: &str) -> String {
    format!(
        "expect.poll(async () => {{
    const slider = {slider};
    const gap = Number({value}) - Number(await slider.getAttribute('aria-valuenow'));
    if (gap !== 0) await slider.press(gap > 0 ? 'ArrowRight' : 'ArrowLeft');
    return gap;
  }}, {{ intervals: [10], timeout: 30_000 }}).toBe(0)"
    )
}

struct Writer<'a> {
    names: &'a [String],
    /// The names that stand for files. In text, such a name is the file's own.
    files: Vec<String>,
}

impl Writer<'_> {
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
                    format!("String({})", input(name))
                });
                from = found.end();
            }
        }
        pieces.extend((from < text.len() || pieces.is_empty()).then(|| literal(&text[from..])));
        pieces.join(" + ")
    }

    fn argument(&self, action: &Action) -> String {
        match &action.argument {
            Some(Argument::Name(name)) if matches!(action.verb, Verb::Fill | Verb::Accept) => {
                format!("String({})", input(name))
            }
            Some(Argument::Name(name)) => input(name),
            Some(Argument::Text(text)) => self.text(text),
            Some(Argument::Tab(number) | Argument::WaitMs(number)) => number.to_string(),
            None => String::new(),
        }
    }

    fn document(target: &Target) -> String {
        let frame = |at: &usize| format!(".locator('iframe:visible').nth({at}).contentFrame()");
        format!("page{}", target.locator.frames.iter().map(frame).collect::<String>())
    }

    fn control(&self, target: &Target) -> String {
        let Target { role, name, test_id, locator, .. } = target;
        let (text, exact) = (self.text(fixed_part(name)), if fixed_part(name) == name { ", exact: true" } else { "" });
        let option = if exact.is_empty() { "" } else { ", { exact: true }" };
        let nth = locator.nth.map(|at| format!(".nth({at})")).unwrap_or_default();
        let role_only = format!("getByRole({})", literal(role));
        let has_steady_id = !test_id.is_empty() && fixed_part(test_id) == test_id;
        if has_steady_id && locator.label != Some(Label::Instead) && (locator.nth.is_none() || !target.has_twins) {
            return format!("getByTestId({})", self.text(test_id));
        }
        let found = if let Some(peers) = &target.peers {
            let not = peers
                .iter()
                .filter(|it| !it.is_empty())
                .map(|peer| format!(".filter({{ hasNotText: {} }})", self.text(fixed_part(peer))));
            let personal = if target.places.iter().any(|place| place == "banner") {
                format!("getByRole('banner').{role_only}")
            } else {
                format!("{role_only}.and({}.locator({OPENERS}))", Writer::document(target))
            };
            format!("{personal}{}.first()", not.collect::<String>())
        } else if locator.input_type == "file" {
            if locator.is_unlabelled { "locator('input[type=file]')".into() } else { format!("getByLabel({text})") }
        } else if locator.label == Some(Label::Instead) {
            format!("locator('label').filter({{ hasText: {text} }})")
        } else if locator.is_unlabelled && !locator.placeholder.is_empty() {
            format!("getByPlaceholder({})", self.text(&locator.placeholder))
        } else if name.is_empty() {
            role_only
        } else if let Some(Label::InRow(place)) = locator.label {
            format!("{role_only}.nth({place})")
        } else if let Some(side) = locator.label {
            let (axis, end) = if side == Label::After { ("preceding", "last()") } else { ("following", "1") };
            format!("getByText({text}).locator('xpath=(descendant::* | {axis}::*)[{FIELDS}][{end}]')")
        } else if locator.has_hidden_text && locator.is_unlabelled {
            format!("getByText({text}).filter({{ visible: true }})")
        } else if matches!(role.as_str(), "generic" | "listitem" | "row" | "cell") || locator.is_unlabelled {
            format!("getByText({text}{option})")
        } else {
            format!("getByRole({}, {{ name: {text}{exact} }})", literal(role))
        };
        found + &nth
    }

    fn locator(&self, target: &Target) -> String {
        let (document, control) = (Writer::document(target), self.control(target));
        if target.role == "document" {
            return format!("{document}.locator('html')");
        }
        if target.anchors.is_empty() || target.locator.nth.is_some() {
            return format!("{document}.{control}");
        }
        let filter = |anchor: &String| match fixed_part(anchor) {
            fixed if fixed == anchor && target.locator.exact_anchors => {
                format!(".filter({{ has: {document}.getByText({}, {{ exact: true }}) }})", self.text(fixed))
            }
            fixed => format!(".filter({{ hasText: {} }})", self.text(fixed)),
        };
        let filters: String = target.anchors.iter().map(filter).collect();
        match target.locator.scope_role.as_str() {
            role @ ("row" | "listitem" | "article") => format!("{document}.getByRole('{role}'){filters}.{control}"),
            // The innermost element that holds both the text and such a control is the card.
            _ => format!("{document}.locator('*'){filters}.filter({{ has: {document}.{control} }}).last().{control}"),
        }
    }

    fn action(&self, action: &Action) -> String {
        let argument = self.argument(action);
        let Some(control) = action.target.as_deref() else {
            return match action.verb {
                Verb::Open => format!("page.goto({argument})"),
                Verb::Run => format!("{argument}()"),
                Verb::SwitchTab => format!("page.context().pages()[{argument}]"),
                Verb::CloseTab => "page.close()".into(),
                _ => format!("page.keyboard.press({argument})"),
            };
        };
        let (target, destination) = (self.locator(control), action.destination.as_ref());
        // A label may have a link in the middle of its text.
        let edge = if control.locator.label == Some(Label::Instead) { "{ position: { x: 6, y: 9 } }" } else { "" };
        let call = match action.verb {
            Verb::Fill if control.role == "slider" && control.locator.input_type.is_empty() => {
                return slide(&target, &argument);
            }
            Verb::Fill => format!("fill({argument})"),
            Verb::Press => format!("press({argument})"),
            Verb::Upload => format!("setInputFiles({argument})"),
            Verb::Select => match self.text(destination.map_or("", |it| &it.name)) {
                // `selectOption` would drop what is selected already.
                option if control.role == "listbox" => format!(
                    "getByRole('option', {{ name: {option}, exact: true }}).click({{ modifiers: ['ControlOrMeta'] }})"
                ),
                option => format!("selectOption({{ label: {option} }})"),
            },
            Verb::Drag => format!("dragTo({})", destination.map(|it| self.locator(it)).unwrap_or_default()),
            Verb::ScrollDown | Verb::ScrollUp => {
                let sign = if action.verb == Verb::ScrollUp { "-" } else { "" };
                let scroll = format!("{target}.evaluate((it) => it.scrollBy(0, {sign}it.clientHeight))");
                let Some(text) = action.seek.first().map(|text| self.text(text)) else { return scroll };
                return format!(
                    "expect.poll(() => {scroll}.then(() => {target}.innerText()), {{ intervals: [30], timeout: 60_000 }}).toContain({text})"
                );
            }
            Verb::Check => format!("check({edge})"),
            Verb::Uncheck => format!("uncheck({edge})"),
            Verb::Hover => "hover()".into(),
            _ => "click()".into(),
        };
        format!("{target}.{call}")
    }

    /// Playwright wants dialogs answered by handlers that are in place beforehand.
    fn handlers(&self, answers: &[&Action]) -> Option<String> {
        let (first, rest) = answers.split_first()?;
        let argument = self.argument(first);
        let (event, answer) = match first.verb {
            Verb::Upload => ("filechooser", format!("it.setFiles({argument})")),
            Verb::Accept => ("dialog", format!("it.accept({argument})")),
            _ => ("dialog", "it.dismiss()".into()),
        };
        let body = self.handlers(rest).map_or(answer.clone(), |next| format!("{{ {next} return {answer}; }}"));
        Some(format!("page.once('{event}', (it) => {body});"))
    }

    fn assertions(&self, step: &RouteStep) -> Vec<String> {
        let moved = step.effect.iter().any(|fact| matches!(fact, Fact::Path(_)));
        let target = step.action.as_ref().and_then(|action| action.target.as_deref()).filter(|_| !moved);
        let document = target.map_or_else(|| "page".into(), Writer::document);
        let is_alert = step.action.as_ref().is_some_and(answers_dialog) && step.sentence.starts_with("Accept alert");
        let assertion = |fact: &Fact| match fact {
            Fact::Path(path) => {
                let path = regex!(r"^\w+://[^/]*").replace(path, "");
                let pieces: Vec<String> = regex!(r"<id>|<any>")
                    .split(&path)
                    .map(|piece| regex!(r"[^A-Za-z0-9_-]").replace_all(piece, escape).into_owned())
                    .collect();
                Some(format!("await expect(page).toHaveURL(/{}([?#]|$)/);", pieces.join("[^/]+")))
            }
            Fact::Text(text)
                if fixed_part(text).contains(char::is_alphanumeric) && !(is_alert && step.sentence.contains(text)) =>
            {
                Some(format!(
                    "await expect({document}.getByText({}).filter({{ visible: true }}).first()).toBeVisible();",
                    self.text(fixed_part(text))
                ))
            }
            _ => None,
        };
        step.effect.iter().filter_map(assertion).collect()
    }
}

/// One character, as a regular expression literal holds it.
fn escape(found: &lazy_regex::Captures) -> String {
    let one = |c: char| {
        if c.is_ascii_punctuation() {
            format!("\\{c}")
        } else {
            c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
        }
    };
    found[0].chars().map(one).collect()
}
