//! The Playwright call for a recorded action.

use super::Writer;
use crate::route::locator::Label;
use crate::route::{Action, Way};
use decision_broker_proto::v1::Verb;

/// An ISO date, with its digits in the order of the field's segments.
fn reordered(date: &str, order: &str) -> String {
    let group = |part| match part {
        'y' => "$1",
        'm' => "$2",
        _ => "$3",
    };
    format!(r"{date}.replace(/^(\d+)-(\d+)-(\d+)$/, '{}')", order.chars().map(group).collect::<String>())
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

impl Writer<'_> {
    pub(super) fn action(&self, action: &Action) -> String {
        let argument = self.argument(action);
        let Some(control) = action.target.as_deref() else {
            return match action.verb {
                Verb::Open => format!("page.goto({argument})"),
                Verb::Run => format!("{argument}()"),
                Verb::SwitchTab => format!("page.context().pages()[{argument}]"),
                Verb::CloseTab => "page.close()".into(),
                Verb::Back => "page.goBack()".into(),
                Verb::Forward => "page.goForward()".into(),
                Verb::Reload => "page.reload()".into(),
                _ => format!("page.keyboard.press({argument})"),
            };
        };
        let (target, destination) = (self.locator(control), action.destination.as_ref());
        // A label may have a link in the middle of its text.
        let is_label = control.locator.label == Some(Label::Instead);
        let edge = match action.way {
            _ if is_label => "{ position: { x: 6, y: 9 } }",
            Some(Way::Cover) => "{ force: true }",
            _ => "",
        };
        if action.way == Some(Way::Parent) && !is_label {
            return format!("{target}.locator('..').click()");
        }
        let call = match action.verb {
            Verb::Fill if control.role == "slider" && control.locator.input_type.is_empty() => {
                return slide(&target, &argument);
            }
            Verb::Fill => match &action.way {
                Some(Way::Date(order)) => return format!("type({target}, {})", reordered(&argument, order)),
                Some(Way::Keys | Way::Boxes) => return format!("type({target}, {argument})"),
                _ => format!("fill({argument})"),
            },
            Verb::Append => return format!("append({target}, {argument})"),
            Verb::Press | Verb::Shortcut => format!("press({argument})"),
            Verb::Upload => format!("setInputFiles({argument})"),
            Verb::Select => match self.text(destination.map_or("", |it| &it.name)) {
                // `selectOption` would drop what is selected already.
                option if control.role == "listbox" => format!(
                    "getByRole('option', {{ name: {option}, exact: true }}).click({{ modifiers: ['ControlOrMeta'] }})"
                ),
                option => format!("selectOption({{ label: {option} }})"),
            },
            Verb::Drag => {
                return format!("drag({target}, {})", destination.map(|it| self.locator(it)).unwrap_or_default());
            }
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
            Verb::DoubleClick => "dblclick()".into(),
            Verb::RightClick => "click({ button: 'right' })".into(),
            Verb::ControlClick => "click({ modifiers: ['ControlOrMeta'] })".into(),
            Verb::ShiftClick => "click({ modifiers: ['Shift'] })".into(),
            _ if is_label => "click()".into(),
            _ => format!("click({edge})"),
        };
        format!("{target}.{call}")
    }

    /// Playwright wants dialogs answered by handlers that are in place beforehand.
    pub(super) fn handlers(&self, answers: &[&Action]) -> Option<String> {
        let (first, rest) = answers.split_first()?;
        let argument = self.argument(first);
        let (event, answer) = match first.verb {
            Verb::Upload => ("filechooser", format!("it.setFiles({argument})")),
            Verb::Accept => ("dialog", format!("it.accept({argument})")),
            _ => ("dialog", "it.dismiss()".into()),
        };
        let body = self.handlers(rest).map_or(answer.clone(), |next| format!("{{ {next} return {answer}; }}"));
        let awaits = if argument.contains("await ") { "async " } else { "" };
        Some(format!("page.once('{event}', {awaits}(it) => {body});"))
    }
}
