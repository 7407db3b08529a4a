//! When two failures are the same: at one step of one test, in one way, with one received value.

use crate::hash::{digest, short_hex};
use crate::text::label;
use crate::text::words::words;
use crate::verdict::mismatch::{Extent, Mismatch};
use crate::verdict::playwright::error;
use crate::verdict::playwright::page::role_and_text;
use crate::verdict::record::credentials::HIDDEN;
use crate::verdict::record::failure::StepFailure;
use crate::verdict::record::signature::lasting;
use crate::verdict::record::{FailedTry, StepRecord, TestRecord};
use lazy_regex::{regex, regex_is_match};
use std::collections::BTreeSet;

const MAX_HASHES: usize = 200;
const MAX_PAGE_LINES: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// It is stored, so what it is a hash of may not change.
    pub id: String,
    /// For people.
    pub step: String,
    pub activity: AppActivity,
}

/// What else the app did in a failed try, as hashes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AppActivity {
    pub app_errors: BTreeSet<String>,
    /// With any text that the page showed in place of one that the step looked for.
    pub effects: BTreeSet<String>,
    /// The page's texts, for a failure that has no received value to be told by.
    pub page: BTreeSet<String>,
}

pub(super) fn hash_of_error(text: &str) -> String {
    short_hex(digest(&[lasting(text).as_bytes()]))
}

/// Each text of the failing page with a hash of it and its role, which leaves out figures, dates and ids.
pub(super) fn page_texts(record: &TestRecord) -> impl Iterator<Item = (&str, String)> {
    record.page.iter().take(MAX_PAGE_LINES).filter_map(|line| {
        let (role, text) = role_and_text(line);
        let has_no_digit = |word: &String| !word.contains(char::is_numeric);
        let lasting = Vec::from_iter(words(text).filter(has_no_digit)).join(" ");
        (!role.is_empty() && !lasting.is_empty()).then(|| {
            (
                text,
                short_hex(digest(&[role, &lasting].map(str::as_bytes))),
            )
        })
    })
}

/// The error's own lines, and of its call logs, which count their polls, only what they found.
fn split(error: &str) -> (Vec<&str>, BTreeSet<&str>) {
    let found = regex!(
        r"(?x) resolved\ to\ (?:\w+\ )?< | element\ (?:is|was)\ [a-z\ ]+ | intercepts\ pointer\ events
        | did\ not\ find\ some\ options | waiting\ for\ (?:scheduled\ )?navigations?"
    );
    let (mut lines, mut states, mut is_in_log) = (Vec::new(), BTreeSet::new(), false);
    for line in error.lines().filter(|line| !line.trim().is_empty()) {
        is_in_log = line.trim() == "Call log:" || (is_in_log && line.starts_with([' ', '\t']));
        match is_in_log {
            true => states.extend(found.find(line).map(|state| state.as_str())),
            false => lines.push(line),
        }
    }
    (lines, states)
}

/// Without the ports and time limits that differ between machines.
fn portable(line: &str) -> String {
    let line = regex!(r"(//(?:localhost|127\.0\.0\.1|\[::1\])):\d+").replace_all(line, "$1");
    let limit = regex!(r"(?i)(timeout(?: of|:)?) +\d+ms");
    match regex_is_match!(r"^\s*(Received|\+ )", &line) {
        true => line.into_owned(),
        false => limit.replace_all(&line, "$1").into_owned(),
    }
}

/// A step that finds nothing has received no value, but the page may show "12 books" for its "11 books".
fn nearest_texts(record: &TestRecord) -> impl Iterator<Item = String> {
    StepFailure::all_in(record)
        .into_iter()
        .filter_map(|failure| {
            // Results come without sightings.
            let step = StepRecord {
                sighting: None,
                ..failure.step
            };
            let nearest =
                Mismatch::of(record, &step).filter(|it| it.extent == Extent::NearestText)?;
            Some(nearest.received)
        })
}

/// `None` if it cannot be told from another: it has no text, or a masked value may be what it received.
pub(super) fn failure_of(record: &TestRecord, failed: &FailedTry) -> Option<Failure> {
    let text = error::without_colours(&failed.error);
    let (lines, states) = split(&text);
    let is_asked = |line: &str| regex_is_match!(r"^\s*(Locator|Expected|- )", line);
    if lines.iter().any(|it| it.contains(HIDDEN) && !is_asked(it)) {
        return None;
    }
    let first_line = *lines.first()?;
    let way = Vec::from_iter(lines.into_iter().map(portable)).join("\n");
    let states = Vec::from_iter(states).join("\n");
    let parts = [&record.test.full_name(), &failed.place, &way, &states];
    let received = error::comparison(&text).and_then(|compared| compared.actual);
    let texts = page_texts(record).filter(|_| received.is_none());
    let page = texts.map(|(_, hash)| hash).collect();
    let step = match (failed.step.as_str(), received) {
        ("", None) => first_line.into(),
        ("", Some(received)) => format!("{first_line}, received {received}"),
        (step, None) => step.into(),
        (step, Some(received)) => format!("{step}, received {received}"),
    };
    let effects = failed.effects.iter().take(MAX_HASHES).cloned();
    let effects = effects.chain(nearest_texts(record));
    let app_errors = failed.app_errors.iter().take(MAX_HASHES);
    Some(Failure {
        id: short_hex(digest(&parts.map(String::as_bytes))),
        step: label(&step, 300),
        activity: AppActivity {
            page,
            app_errors: app_errors.map(|it| hash_of_error(it)).collect(),
            effects: effects
                .map(|it| short_hex(digest(&[it.as_bytes()])))
                .collect(),
        },
    })
}

/// Those of its failed tries that can be told apart.
pub fn failures_of(record: &TestRecord) -> impl Iterator<Item = Failure> {
    let tries = record.failed_tries.iter();
    tries.filter_map(|failed| failure_of(record, failed))
}
