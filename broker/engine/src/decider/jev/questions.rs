//! What Jev is shown and asked. The state holds the page and the history, and the aim travels in
//! the questions, so that attempts on the same page can share a call. Instructions are short
//! because each added rule costs accuracy.

use super::options::{FINISH, NONE, Options, STOP, WAIT};
use crate::aim::purpose::Purpose;
use crate::page::{Choice, Page, Relevance};
use crate::progress::Progress;
use crate::protocol::Argument;
use crate::text::masks::mask;
use crate::text::{clip, quote};
use indexmap::IndexMap;
use serde_json::{Map, Value, json};
use std::ops::Range;
use std::sync::Arc;

/// How much of the parts still to come is shown.
const MAX_LATER: usize = 600;

pub struct ModelState {
    pub json: Arc<str>,
    /// The page's text in it.
    pub page: String,
    /// That is the whole page, and so the same for every part.
    pub is_whole: bool,
}

impl ModelState {
    /// `page_bytes` bounds the page, and half of it the history.
    pub fn of(progress: &Progress, page: &Page, page_bytes: usize) -> ModelState {
        let about = format!(
            "{} {}",
            progress.part_text(),
            progress.aim.success.join(" ")
        );
        let text = page.excerpt(&Relevance::new(&page.spell_out(&about)), page_bytes);
        let mut state = json!({
            "url": clip(&page.url, 300),
            "title": clip(&page.title, 200),
            "page": text,
        });
        if let Some(dialog) = &page.dialog {
            let message = clip(&dialog.message, 500);
            state["dialog"] = format!("{}: {message}", dialog.kind.name()).into();
        }
        if !progress.steps.is_empty() {
            state["history"] = history(progress, page_bytes / 2).into();
        }
        ModelState {
            json: state.to_string().into(),
            is_whole: text.len() < page_bytes * 3 / 4,
            page: text,
        }
    }
}

fn history(progress: &Progress, bytes: usize) -> Vec<String> {
    let lines = progress.history();
    let fits = lines.iter().map(String::len).sum::<usize>() <= bytes;
    let share = if fits {
        usize::MAX
    } else {
        bytes / lines.len()
    };
    (1..)
        .zip(&lines)
        .map(|(number, line)| format!("{number}. {}", clip(line, share)))
        .collect()
}

/// The parts in the range that only set the scene, and the others.
fn settings_and_tasks(progress: &Progress, range: Range<usize>) -> [Vec<&str>; 2] {
    let is_setting = |&part: &usize| progress.aim.purpose(part) == Purpose::Setting;
    let (settings, tasks): (Vec<usize>, Vec<usize>) = range.partition(is_setting);
    let text = |part: usize| progress.aim.parts[part].as_str();
    [settings, tasks].map(|parts| parts.into_iter().map(text).collect())
}

/// The task, and what it takes to read it: the setting, and the values that the page shows
/// unmasked.
fn opening(progress: &Progress, page: &Page, task: &str) -> String {
    let mut text = format!("Task: {task}");
    let [settings, _] = settings_and_tasks(progress, 0..progress.part());
    for setting in settings {
        text += &format!("\nSetting: {setting}");
    }
    for input in page.shown_inputs() {
        let mask = mask(&input.name);
        let is_in_criteria = progress
            .aim
            .success
            .iter()
            .any(|criterion| criterion.contains(&mask));
        if is_in_criteria || task.contains(&mask) {
            text += &format!("\n{mask} is {}", quote(&input.value));
        }
    }
    text
}

/// The current part, placed between the finished ones and those to come.
fn task(progress: &Progress, page: &Page) -> String {
    let part = progress.part();
    let mut task = opening(progress, page, progress.part_text());
    if progress.on_last_part() && !progress.aim.success.is_empty() {
        task += &format!("\nSuccess means: {}", progress.aim.success.join("; "));
    }
    let [_, finished] = settings_and_tasks(progress, 0..part);
    if let Some(before) = finished.last() {
        let span = match progress
            .steps
            .iter()
            .filter(|step| step.part < part)
            .count()
        {
            0 => String::new(),
            earlier => format!(" (`history` up to {earlier})"),
        };
        task += &format!("\nFinished before it{span}: {before}");
    }
    let [_, later] = settings_and_tasks(progress, part + 1..progress.aim.parts.len());
    if !later.is_empty() {
        task += &format!("\nLeft for later: {}", clip(&later.join("; "), MAX_LATER));
    }
    task
}

pub fn completion_id(progress: &Progress) -> String {
    if progress.on_last_part() {
        "done".into()
    } else {
        format!("part_{}", progress.part() + 1)
    }
}

/// Asks about the whole aim on the last part, and about the part before then.
pub fn completion(progress: &Progress, page: &Page) -> Value {
    let mut instructions = if progress.on_last_part() {
        whole_aim(progress, page)
    } else {
        task(progress, page)
    };
    instructions += "\n`history` has what was done; `page` has how things stand now.";
    instructions += "\nIs the task complete?";
    json!({"type": "noul", "instructions": instructions})
}

fn whole_aim(progress: &Progress, page: &Page) -> String {
    let [_, tasks] = settings_and_tasks(progress, 0..progress.aim.parts.len());
    let mut text = opening(progress, page, &tasks.join("; "));
    for criterion in &progress.aim.success {
        text += &format!("\nSuccess means: {criterion}");
    }
    text
}

fn action_among(
    progress: &Progress,
    page: &Page,
    options: &Options,
    reserved: &[(&str, &str)],
) -> Value {
    let instructions = task(progress, page) + "\nNext action on `page`, after `history`?";
    let criteria: Map<String, Value> = options
        .iter()
        .map(|(name, option)| (name.as_str(), option.choice.description.as_str()))
        .chain(reserved.iter().copied())
        .map(|(name, description)| (name.into(), description.into()))
        .collect();
    json!({"type": "choice", "instructions": instructions, "criteria": criteria})
}

pub fn next(progress: &Progress, page: &Page, options: &Options, may_finish: bool) -> Value {
    let stop = (STOP, "Task impossible");
    let reserved: &[_] = match page.dialog {
        // A native dialog freezes the page until it is answered.
        Some(_) => &[stop],
        None if !may_finish => &[(WAIT, "Still loading"), stop],
        None => &[(WAIT, "Still loading"), (FINISH, "Task complete"), stop],
    };
    action_among(progress, page, options, reserved)
}

/// One chunk of a long menu.
pub fn chunk(progress: &Progress, page: &Page, options: &Options) -> Value {
    action_among(progress, page, options, &[(STOP, "None of these")])
}

pub fn value(
    progress: &Progress,
    page: &Page,
    choice: &Choice,
    values: &IndexMap<String, &Argument>,
) -> Value {
    let field = match choice.control(page) {
        Some(control) => control.describe(),
        None => "the prompt dialog".into(),
    };
    let task = opening(progress, page, progress.part_text());
    let instructions = format!("{task}\nWhich value goes in {field}?");
    let mut criteria: Map<String, Value> = values
        .iter()
        .map(|(name, value)| (name.clone(), value.to_string().into()))
        .collect();
    criteria.insert(NONE.into(), "None of these".into());
    json!({"type": "choice", "instructions": instructions, "criteria": criteria})
}
