//! The Playwright call for a recorded action.

use super::writer::Writer;
use crate::protocol::{Argument, InputType, Manner, Role, Verb};
use crate::route::action::RouteAction;
use crate::route::step::RouteStep;
use crate::route::target::{LabelSource, Target};
use crate::text::masks::mask;

/// An ISO date, with its digits in the order of the field's segments.
fn reordered(date: &str, order: &str) -> String {
    let group = |segment| match segment {
        'y' => "$1",
        'm' => "$2",
        _ => "$3",
    };
    let groups: String = order.chars().map(group).collect();
    format!(r"{date}.replace(/^(\d+)-(\d+)-(\d+)$/, '{groups}')")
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
    pub(super) fn action(&self, action: &RouteAction) -> String {
        let argument = self.argument(action);
        if let Some(control) = &action.target {
            return self.action_on(control, action, &argument);
        }
        match action.verb {
            Verb::Open => format!("page.goto({argument})"),
            Verb::Run => format!("{argument}()"),
            Verb::SwitchTab => format!("page.context().pages()[{argument}]"),
            Verb::CloseTab => "page.close()".into(),
            Verb::Back => "page.goBack()".into(),
            Verb::Forward => "page.goForward()".into(),
            Verb::Reload => "page.reload()".into(),
            _ => format!("page.keyboard.press({argument})"),
        }
    }

    fn action_on(&self, control: &Target, action: &RouteAction, argument: &str) -> String {
        let target = self.locator(control);
        let is_label = control.locator.label == Some(LabelSource::Instead);
        let options = match action.manner {
            // A label may have a link in the middle of its text.
            _ if is_label => "{ position: { x: 6, y: 9 } }",
            Some(Manner::Parent) => return format!("{target}.locator('..').click()"),
            Some(Manner::Cover) => "{ force: true }",
            _ => "",
        };
        let is_custom_slider =
            control.role == Role::Slider && control.locator.input_type == InputType::Absent;
        match action.verb {
            Verb::Fill if is_custom_slider => slide(&target, argument),
            Verb::Fill => match &action.manner {
                Some(Manner::Date(order)) => {
                    format!("type({target}, {})", reordered(argument, order))
                }
                Some(Manner::Keys | Manner::Boxes) => format!("type({target}, {argument})"),
                _ => format!("{target}.fill({argument})"),
            },
            Verb::Append => format!("append({target}, {argument})"),
            Verb::Press | Verb::Shortcut => format!("{target}.press({argument})"),
            Verb::Upload => format!("{target}.setInputFiles({argument})"),
            Verb::Select => self.select(&target, control, action),
            Verb::Drag => {
                let zone = action.destination.as_ref().map(|zone| self.locator(zone));
                format!("drag({target}, {})", zone.unwrap_or_default())
            }
            Verb::ScrollDown | Verb::ScrollUp => self.scroll(&target, action),
            Verb::Check => format!("{target}.check({options})"),
            Verb::Uncheck => format!("{target}.uncheck({options})"),
            Verb::Hover => format!("{target}.hover()"),
            Verb::DoubleClick => format!("{target}.dblclick()"),
            Verb::RightClick => format!("{target}.click({{ button: 'right' }})"),
            Verb::ControlClick => format!("{target}.click({{ modifiers: ['ControlOrMeta'] }})"),
            Verb::ShiftClick => format!("{target}.click({{ modifiers: ['Shift'] }})"),
            _ if is_label => format!("{target}.click()"),
            _ => format!("{target}.click({options})"),
        }
    }

    fn select(&self, target: &str, control: &Target, action: &RouteAction) -> String {
        let option = self.text(
            action
                .destination
                .as_ref()
                .map_or("", |option| &option.name),
        );
        if control.role != Role::Listbox {
            return format!("{target}.selectOption({{ label: {option} }})");
        }
        // `selectOption` would drop what is selected already.
        let option = format!("{target}.getByRole('option', {{ name: {option}, exact: true }})");
        format!("{option}.click({{ modifiers: ['ControlOrMeta'] }})")
    }

    fn scroll(&self, target: &str, action: &RouteAction) -> String {
        let sign = if action.verb == Verb::ScrollUp {
            "-"
        } else {
            ""
        };
        let scroll =
            format!("{target}.evaluate((list) => list.scrollBy(0, {sign}list.clientHeight))");
        let Some(sought) = action.seek.first() else {
            return scroll;
        };
        let read = format!("() => {scroll}.then(() => {target}.innerText())");
        let sought = self.text(sought);
        format!("expect.poll({read}, {{ intervals: [30], timeout: 60_000 }}).toContain({sought})")
    }

    /// Playwright wants dialogs answered by handlers that are in place beforehand.
    pub(super) fn handlers(&self, answers: &[&RouteStep]) -> Option<String> {
        let (step, rest) = answers.split_first()?;
        let first = step.action.as_ref()?;
        let argument = self.argument(first);
        let (event, subject, call) = match first.verb {
            Verb::Upload => ("filechooser", "chooser", format!("setFiles({argument})")),
            Verb::Accept => ("dialog", "dialog", format!("accept({argument})")),
            _ => ("dialog", "dialog", "dismiss()".into()),
        };
        let answer = match self.question(step).filter(|_| event == "dialog") {
            Some(test) => format!("(seen.asks(dialog, {test}) ? dialog.{call} : dialog.dismiss())"),
            None => format!("{subject}.{call}"),
        };
        let body = match self.handlers(rest) {
            Some(next) => format!("{{ {next} return {answer}; }}"),
            None => answer,
        };
        let is_late = |name: &String| match &first.argument {
            Some(Argument::Name(given)) => given == name,
            Some(Argument::Text(text)) => text.contains(&mask(name)),
            _ => false,
        };
        let awaits = if self.route.late.iter().any(is_late) {
            "async "
        } else {
            ""
        };
        Some(format!(
            "page.once('{event}', {awaits}({subject}) => {body});"
        ))
    }
}
