//! What Jev is shown and asked. The state holds the page and the history, and the aim travels in the questions, so
//! that attempts on the same page can share a call. Instructions are short because each added rule costs accuracy.

use crate::attempt::{Attempt, Purpose};
use crate::page::{Argument, Choice, Page, Relevance};
use crate::words::{clip, quote, words};
use decision_broker_proto::v1::Verb;
use indexmap::IndexMap;
use serde_json::{Map, Value, json};

pub const WAIT: &str = "wait";
pub const FINISH: &str = "finish";
pub const STOP: &str = "stop";
pub const NONE: &str = "none";
/// How much of the parts still to come is shown.
const MAX_LATER: usize = 600;

/// `page_bytes` bounds the page, and half of it the history.
pub fn state(attempt: &Attempt, page: &Page, page_bytes: usize) -> Value {
    let about = format!("{} {}", attempt.part_text(), attempt.aim.success.join(" "));
    let mut state = json!({
        "url": clip(&page.url, 300),
        "title": clip(&page.title, 200),
        "page": page.excerpt(&Relevance::new(&page.spell_out(&about)), page_bytes),
    });
    if let Some(dialog) = &page.dialog {
        state["dialog"] = json!(format!("{}: {}", clip(&dialog.kind, 20), clip(&dialog.message, 500)));
    }
    let lines = attempt.history();
    if !lines.is_empty() {
        let fits = lines.iter().map(String::len).sum::<usize>() <= page_bytes / 2;
        let share = if fits { usize::MAX } else { page_bytes / 2 / lines.len() };
        let numbered = lines.iter().enumerate().map(|(at, line)| format!("{}. {}", at + 1, clip(line, share)));
        state["history"] = numbered.collect();
    }
    state
}

/// The parts in the range that have, or have not, only a setting to give.
fn parts(attempt: &Attempt, range: std::ops::Range<usize>, are_settings: bool) -> Vec<&str> {
    let is_wanted = |&part: &usize| (attempt.aim.purpose(part) == Purpose::Setting) == are_settings;
    range.filter(is_wanted).map(|part| attempt.aim.parts[part].as_str()).collect()
}

/// The task, and what it takes to read it: the setting, and the values that the page shows unmasked.
fn opening(attempt: &Attempt, page: &Page, task: &str) -> String {
    let mut lines = vec![format!("Task: {task}")];
    lines.extend(parts(attempt, 0..attempt.part(), true).iter().map(|setting| format!("Setting: {setting}")));
    for input in page.shown_inputs() {
        let mask = format!("{{{}}}", input.name);
        if task.contains(&mask) || attempt.aim.success.iter().any(|it| it.contains(&mask)) {
            lines.push(format!("{mask} is {}", quote(&input.value)));
        }
    }
    lines.join("\n")
}

/// The current part, placed between the finished ones and those to come.
fn task(attempt: &Attempt, page: &Page) -> String {
    let part = attempt.part();
    let mut task = opening(attempt, page, attempt.part_text());
    if attempt.on_last_part() && !attempt.aim.success.is_empty() {
        task += &format!("\nSuccess means: {}", attempt.aim.success.join("; "));
    }
    if let Some(before) = parts(attempt, 0..part, false).last() {
        let earlier = attempt.steps.iter().filter(|step| step.part < part).count();
        let span = if earlier == 0 { String::new() } else { format!(" (`history` up to {earlier})") };
        task += &format!("\nFinished before it{span}: {before}");
    }
    let later = parts(attempt, part + 1..attempt.aim.parts.len(), false);
    if !later.is_empty() {
        task += &format!("\nLeft for later: {}", clip(&later.join("; "), MAX_LATER));
    }
    task
}

/// The id and question that judge completion: of the whole aim on the last part, and of the part before then.
pub fn completion(attempt: &Attempt, page: &Page) -> (String, Value) {
    let (id, subject) = if attempt.on_last_part() {
        let whole = parts(attempt, 0..attempt.aim.parts.len(), false).join("; ");
        let criteria: String = attempt.aim.success.iter().map(|it| format!("\nSuccess means: {it}")).collect();
        ("done".to_owned(), opening(attempt, page, &whole) + &criteria)
    } else {
        (format!("part_{}", attempt.part() + 1), task(attempt, page))
    };
    let question = "`history` has what was done; `page` has how things stand now.\nIs the task complete?";
    (id, json!({"type": "noul", "instructions": format!("{subject}\n{question}")}))
}

/// Options under descriptive names, which bias the model less than numbers do.
pub fn named<'a>(choices: impl IntoIterator<Item = &'a Choice>) -> IndexMap<String, &'a Choice> {
    let mut options = IndexMap::new();
    for choice in choices {
        let name = choice.description.split('"').nth(1).unwrap_or_default();
        let name = words(name).filter(|word| word.is_ascii() && word.len() <= 12).take(2);
        let mut stem = name.collect::<Vec<_>>().join("_");
        // Most options are clicks, which go by their control's name alone.
        if choice.verb != Verb::Click || ["", WAIT, FINISH, STOP].contains(&stem.as_str()) {
            stem = words(&choice.description).take(1).chain(words(&stem)).collect::<Vec<_>>().join("_");
        }
        let names = (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}_{number}") });
        let free = names.take(options.len() + 1).find(|name| !options.contains_key(name));
        options.insert(free.unwrap_or(stem), choice);
    }
    options
}

fn choice_among(instructions: String, options: &IndexMap<String, &Choice>, reserved: &[(&str, &str)]) -> Value {
    let described = options.iter().map(|(name, choice)| (name.as_str(), choice.description.as_str()));
    let criteria: Map<String, Value> =
        described.chain(reserved.iter().copied()).map(|(name, text)| (name.into(), text.into())).collect();
    json!({"type": "choice", "instructions": instructions, "criteria": criteria})
}

fn next_action(attempt: &Attempt, page: &Page) -> String {
    format!("{}\nNext action on `page`, after `history`?", task(attempt, page))
}

pub fn next(attempt: &Attempt, page: &Page, options: &IndexMap<String, &Choice>) -> Value {
    let reserved = [(WAIT, "Still loading"), (FINISH, "Task complete"), (STOP, "Task impossible")];
    // A native dialog freezes the page until it is answered.
    let reserved = if page.dialog.is_some() { &reserved[2..] } else { &reserved[..] };
    choice_among(next_action(attempt, page), options, reserved)
}

/// One chunk of a long menu.
pub fn chunk(attempt: &Attempt, page: &Page, options: &IndexMap<String, &Choice>) -> Value {
    choice_among(next_action(attempt, page), options, &[(STOP, "None of these")])
}

/// The values that a field may take, by option name: an input's own name, or `text_1` and so on for quoted text.
pub fn value_options<'a>(choice: &'a Choice, limit: usize) -> IndexMap<String, &'a Argument> {
    let scores = Relevance::new(&choice.description).score(choice.values.iter().map(Argument::to_string));
    let mut kept = crate::page::best_first(&scores);
    kept.truncate(limit - 1);
    kept.sort_unstable();
    let taken = |name: &String| choice.values.contains(&Argument::Name(name.clone()));
    let mut spare = (1..).map(|number| format!("text_{number}")).filter(|name| !taken(name));
    let name = |value: &'a Argument| match value {
        Argument::Name(name) if name != NONE => (name.clone(), value),
        _ => (spare.next().unwrap_or_default(), value),
    };
    kept.into_iter().map(|at| &choice.values[at]).map(name).collect()
}

/// The id of the value question that goes with an option.
pub fn value_id(option: &str, choice: &Choice) -> String {
    match choice.verb {
        Verb::Accept => "value_prompt".into(),
        _ => option.strip_prefix("fill").map_or_else(|| format!("value-{option}"), |field| format!("value{field}")),
    }
}

pub fn value(attempt: &Attempt, page: &Page, choice: &Choice, options: &IndexMap<String, &Argument>) -> Value {
    let field = choice.control.map_or_else(|| "the prompt dialog".to_owned(), |at| page.controls[at].describe());
    let values = options.iter().map(|(name, value)| (name.clone(), value.to_string().into()));
    let criteria: Map<String, Value> = values.chain([(NONE.into(), "None of these".into())]).collect();
    let instructions = format!("{}\nWhich value goes in {field}?", opening(attempt, page, attempt.part_text()));
    json!({"type": "choice", "instructions": instructions, "criteria": criteria})
}
