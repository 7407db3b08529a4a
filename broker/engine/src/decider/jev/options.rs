//! Names a question's options. Descriptive names bias the model less than numbers do.

use crate::page::{Choice, Page, Relevance, best_first};
use crate::protocol::{Argument, Verb};
use crate::text::words::words;
use indexmap::IndexMap;
use std::collections::HashMap;

pub const WAIT: &str = "wait";
pub const FINISH: &str = "finish";
pub const STOP: &str = "stop";
pub const RESERVED: [&str; 3] = [WAIT, FINISH, STOP];
pub const NONE: &str = "none";

pub struct Offered<'a> {
    pub choice: &'a Choice,
    /// The id of the question that chooses its value, if it takes one.
    pub value_id: Option<String>,
}

/// By name.
pub type Options<'a> = IndexMap<String, Offered<'a>>;

/// The first short words of what the option is about.
fn subject(choice: &Choice, page: &Page) -> Vec<String> {
    // The name of a file or a URL says little, and is in the description.
    let is_about_name =
        choice.control.is_none() && matches!(choice.verb, Verb::Open | Verb::Upload);
    let text = choice
        .texts(page)
        .into_iter()
        .find(|_| !is_about_name)
        .unwrap_or_default();
    words(text)
        .filter(|word| word.is_ascii() && word.len() <= 12)
        .take(2)
        .collect()
}

pub fn named<'a>(choices: impl IntoIterator<Item = &'a Choice>, page: &Page) -> Options<'a> {
    let mut options = Options::new();
    let mut last_numbers: HashMap<String, usize> = HashMap::new();
    for choice in choices {
        let subject = subject(choice, page);
        // Most options are clicks, which go by their control's name alone.
        let is_reserved = matches!(subject.as_slice(), [word] if RESERVED.contains(&word.as_str()));
        let needs_verb = choice.verb != Verb::Click || subject.is_empty() || is_reserved;
        let verb = words(choice.lead).next().filter(|_| needs_verb);

        let numbered = |number: usize| {
            let suffix = (number > 1).then(|| number.to_string());
            subject.iter().cloned().chain(suffix).collect::<Vec<_>>()
        };
        let join = |first: Option<&str>, rest: &[String]| {
            let pieces = first.into_iter().chain(rest.iter().map(String::as_str));
            pieces.collect::<Vec<_>>().join("_")
        };
        let number = last_numbers
            .entry(join(verb.as_deref(), &subject))
            .or_insert(1);
        while options.contains_key(&join(verb.as_deref(), &numbered(*number))) {
            *number += 1;
        }
        let rest = numbered(*number);
        let name = join(verb.as_deref(), &rest);
        let value_id = (!choice.values.is_empty()).then(|| match choice.verb {
            Verb::Accept => "value_prompt".into(),
            Verb::Fill => join(Some("value"), &rest),
            _ => format!("value-{name}"),
        });
        options.insert(name, Offered { choice, value_id });
    }
    options
}

/// The values that a field may take, by option name: an input's own, or `text_1` and so on.
pub fn values(choice: &Choice, limit: usize) -> IndexMap<String, &Argument> {
    let texts = choice.values.iter().map(Argument::to_string);
    let mut kept = best_first(&Relevance::new(&choice.description).score(texts));
    // One place is for `none`.
    kept.truncate(limit - 1);
    kept.sort_unstable();

    let is_taken = |name: &String| choice.values.contains(&Argument::Name(name.clone()));
    let mut spare_names = (1..)
        .map(|number| format!("text_{number}"))
        .filter(|name| !is_taken(name));
    let mut named = IndexMap::new();
    for at in kept {
        let value = &choice.values[at];
        let name = match value {
            Argument::Name(name) if name != NONE => name.clone(),
            _ => spare_names.next().unwrap_or_default(),
        };
        named.insert(name, value);
    }
    named
}
