//! From the evidence to the categories that it allows, and the default among them.

use super::join::{Index, Overlap, stems};
use crate::words::{label, quote};
use decision_broker_proto::v1::{Evidence, Run, StepRecord, TestRecord, Verdict};
use lazy_regex::{regex, regex_captures};

pub const STALE_TEST: &str = "stale_test";
pub const REGRESSION: &str = "regression";
pub const FLAKY: &str = "flaky";
pub const ENVIRONMENT: &str = "environment";
pub const UNDETERMINED: &str = "undetermined";
pub const CATEGORIES: [&str; 5] = [STALE_TEST, REGRESSION, FLAKY, ENVIRONMENT, UNDETERMINED];
const STORY_STEPS: usize = 8;

/// A test's result in one run.
pub struct Past {
    pub commit: String,
    pub run: String,
    pub branch: String,
    pub passed: bool,
    pub failed: bool,
}

#[derive(Default)]
pub struct History {
    passed_in_this_run: bool,
    /// Another run in which this very commit passed.
    green_before: Option<String>,
    /// The commit on which the base fails.
    red_on_base: Option<String>,
}

impl History {
    /// `past` is latest first.
    pub fn new(past: &[Past], run: &Run, base_commit: &str) -> Self {
        let passes = || past.iter().filter(|it| it.passed && !run.commit.is_empty() && it.commit == run.commit);
        let on_base_commit: Vec<&Past> =
            past.iter().filter(|it| it.commit == base_commit && it.run != run.id).collect();
        let on_base_branch = past.iter().find(|it| it.branch == run.base_branch && run.branch != run.base_branch);
        let base = if on_base_commit.is_empty() { on_base_branch.into_iter().collect() } else { on_base_commit };
        History {
            passed_in_this_run: passes().any(|it| it.run == run.id),
            green_before: passes().next().map(|it| it.run.clone()),
            red_on_base: base
                .first()
                .filter(|_| base.iter().all(|it| it.failed && !it.passed))
                .map(|it| it.commit.clone()),
        }
    }
}

pub fn last_green<'a>(past: &'a [Past], run: &Run) -> Option<&'a str> {
    let on = |branch: &str| past.iter().find(|it| it.passed && it.branch == branch);
    on(&run.branch).or_else(|| on(&run.base_branch)).map(|it| it.commit.as_str())
}

/// The rules' verdict, and what a model may be shown and may choose.
#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: Verdict,
    pub allowed: Vec<&'static str>,
    /// Equal for failures that have one cause.
    pub cause: String,
    pub failure: String,
    pub hunks: Vec<String>,
    pub description: String,
}

/// The step that failed, filled in from Playwright's own error where the record is silent.
fn failing_step(record: &TestRecord) -> StepRecord {
    let mut step = record.steps.iter().find(|step| step.failed).cloned().unwrap_or_default();
    if step.error.is_empty() || !step.error.contains('\n') {
        step.error = format!("{}\n{}", step.error, record.error);
    }
    step.error = regex!(r"\x1b\[[\d;]*m").replace_all(&crate::words::clip(&step.error, 8000), "").into_owned();
    let line = |pattern: &lazy_regex::Regex| Some(pattern.captures(&step.error)?.get(1)?.as_str().trim().to_owned());
    let value = |text: String| serde_json::from_str(&text).unwrap_or(text);
    if step.selector.is_empty() {
        step.selector = line(regex!(r"(?m)(?:^\s*Locator: +|waiting for |strict mode violation: )((?:getBy|locator|frameLocator).*?)(?: resolved to .*| to be \w+)?$")).unwrap_or_default();
    }
    if let Some((_, not, matcher)) = regex_captures!(r"expect\(\w+\)\.(not\.)?(\w+)", &step.error)
        .filter(|_| matches!(step.action.as_str(), "" | "intent"))
    {
        step.action = format!("{not}{matcher}");
        step.expected = line(regex!(r"(?m)^\s*Expected(?: \w+)?: +(.+)$")).map(value);
        step.actual = line(regex!(r"(?m)^\s*Received(?: \w+)?: +([^<\s].*)$")).map(value);
    }
    step.selector = label(&step.selector, 2000);
    step
}

fn story(record: &TestRecord) -> Vec<String> {
    let end = record.steps.iter().position(|step| step.failed).map_or(record.steps.len(), |at| at + 1);
    let sentence = |step: &StepRecord| {
        let words = if step.sentence.is_empty() {
            format!("{} {}", step.action, quote(&step.name))
        } else {
            step.sentence.clone()
        };
        format!("{}{}", label(&words, 300), if step.failed { " (failed)" } else { "" })
    };
    record.steps[end.saturating_sub(STORY_STEPS)..end].iter().map(sentence).collect()
}

fn fact(kind: &str, detail: String) -> Evidence {
    Evidence { kind: kind.into(), detail, ..Evidence::default() }
}

/// Category, confidence, summary and next step.
type Ruling = (&'static str, &'static str, String, String);

fn from_circumstances(record: &TestRecord, step: &StepRecord, history: &History) -> Option<(Ruling, Evidence)> {
    let outside = regex!(
        r"net::ERR_(?:CONNECTION_(?:REFUSED|RESET|TIMED_OUT)|NAME_NOT_RESOLVED|INTERNET_DISCONNECTED|ADDRESS_UNREACHABLE|CERT_\w+)|NS_ERROR_CONNECTION_REFUSED|ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENOSPC|Executable doesn't exist|browserType\.launch|intent (?:unavailable|model_error|over_budget)"
    );
    // Only the first lines: further down, an error quotes the page.
    let outside = step.error.lines().filter(|line| !line.trim().is_empty()).take(2).find_map(|line| outside.find(line));
    let (category, confidence, summary, next_step, evidence) = if record.passed || history.passed_in_this_run {
        let evidence =
            fact("history", "it passed and failed on the same code, in this run and Playwright project".into());
        (
            FLAKY,
            "high",
            "The test both passed and failed on the same code.".into(),
            "Find what the failing step races with, in the test or in the app.",
            evidence,
        )
    } else if let Some(found) = outside {
        let summary = format!("The test could not get at what it needs: {}.", found.as_str());
        (
            ENVIRONMENT,
            "high",
            summary,
            "Check that the app and its services are up and reachable, then run it again.",
            fact("error", found.as_str().into()),
        )
    } else if let Some(run) = &history.green_before {
        let summary = "It failed every try on code that was green before, so the cause is outside the diff.".into();
        (
            UNDETERMINED,
            "medium",
            summary,
            "Look at what changed outside the repository: data, services, the date.",
            fact("history", format!("this commit passed in run {}", quote(run))),
        )
    } else {
        let evidence = fact(
            "history",
            format!("it fails on the base too, at commit {}", label(history.red_on_base.as_ref()?, 12)),
        );
        (
            UNDETERMINED,
            "medium",
            "The test already fails on the base, so this change is not what broke it.".into(),
            "Fix it on the base branch first.",
            evidence,
        )
    };
    Some(((category, confidence, summary, next_step.into()), evidence))
}

fn from_overlap(overlap: &Overlap, what: &str, description: &str, has_app_errors: bool) -> Ruling {
    let Evidence { kind, file, detail, .. } = &overlap.evidence;
    let is_proven = kind == "renamed";
    if has_app_errors && !is_proven {
        let summary = format!("{what} The change touches that ({detail}), but the app also raised errors.");
        return (
            REGRESSION,
            "medium",
            summary,
            "Fix the app's errors first, then see whether the test needs updating.".into(),
        );
    }
    let is_stated = stems(description).any(|said| stems(&overlap.texts).any(|stem| stem == said));
    let confidence = match (is_stated, is_proven) {
        _ if has_app_errors || overlap.is_doubtful => "low",
        (true, _) if kind != "element" => "high",
        (true, _) | (_, true) => "medium",
        _ => "low",
    };
    let next_step = if overlap.is_doubtful {
        "Update the test and run it again: the failing page does not show the new text either, so something else may be broken too.".into()
    } else if is_stated {
        format!("Update the test to match the change in {file}.")
    } else {
        format!(
            "Was the change in {file} meant? Its description does not say. If so, update the test; if not, undo it."
        )
    };
    (STALE_TEST, confidence, format!("{what} In this change, {detail}."), next_step)
}

pub fn find(record: &TestRecord, index: &Index, history: &History) -> Finding {
    let (step, story) = (failing_step(record), story(record));
    let first_line =
        label(step.error.lines().find(|line| !line.trim().is_empty()).unwrap_or("no error was recorded"), 200);
    let what = match story.last().and_then(|last| last.strip_suffix(" (failed)")) {
        Some(sentence) => format!("It failed at: {sentence}."),
        None => format!("It failed with: {first_line}."),
    };
    let mut app_errors: Vec<Evidence> =
        record.app_errors.iter().take(3).map(|error| fact("app_error", label(error, 300))).collect();
    app_errors.extend(
        regex!(r"intent app_error: (.*)").captures(&step.error).map(|found| fact("app_error", label(&found[1], 300))),
    );
    let mut hunks = Vec::new();
    let mut cause = if step.selector.is_empty() {
        format!("{what} {first_line}")
    } else {
        format!("{} {:?}", step.selector, step.expected)
    };

    let (ruling, evidence, mut allowed): (Ruling, _, _) = if let Some((ruling, evidence)) =
        from_circumstances(record, &step, history)
    {
        // A change can keep the app from starting.
        let allowed =
            if ruling.0 == ENVIRONMENT && index.changes_app() { vec![REGRESSION, UNDETERMINED] } else { vec![] };
        cause = if ruling.0 == ENVIRONMENT { evidence.detail.clone() } else { cause + &evidence.detail };
        (ruling, vec![evidence], allowed)
    } else if !index.changes_app() {
        let (why, next_step) = match index.is_empty() {
            true => {
                ("There is no change to read.", "Give the change: the reporter's `base` option, or --diff or --base.")
            }
            false => (
                "The change touches only docs, tests, comments or formatting.",
                "If the test was edited, check that edit; otherwise look outside the diff.",
            ),
        };
        ((UNDETERMINED, "low", format!("{what} {why}"), next_step.into()), app_errors, vec![])
    } else {
        let overlaps = index.overlaps(record, &step);
        if let Some(first) = overlaps.first() {
            let ruling = from_overlap(first, &what, &index.description, !app_errors.is_empty());
            cause = format!("{}:{}", first.evidence.file, first.evidence.line);
            hunks.extend(overlaps.iter().map(|it| it.hunk.clone()));
            (
                ruling,
                overlaps.into_iter().map(|it| it.evidence).chain(app_errors).collect(),
                vec![REGRESSION, UNDETERMINED],
            )
        } else {
            let title = record.test.as_ref().map_or("", |test| &test.title);
            let about = format!(
                "{title} {} {} {}",
                story.join(" "),
                step.expected.as_deref().unwrap_or(""),
                record.app_errors.first().map_or("", String::as_str)
            );
            let guesses;
            (guesses, hunks) = index.guesses(&label(&about, 3000)).into_iter().unzip::<_, _, Vec<Evidence>, _>();
            let next_step = format!(
                "Look for the fault in the app; a guess is {}.",
                guesses.first().map_or("the change", |it| &it.file)
            );
            let (confidence, errors) =
                if app_errors.is_empty() { ("medium", "") } else { ("high", ", and the app raised errors") };
            let summary = format!("{what} The change does not touch what that step looks for{errors}.");
            (
                (REGRESSION, confidence, summary, next_step),
                app_errors.into_iter().chain(guesses).collect(),
                vec![UNDETERMINED],
            )
        }
    };
    let (category, confidence, summary, next_step) = ruling;
    allowed.retain(|it| *it != category);
    allowed.insert(0, category);
    let verdict = Verdict {
        tests: record.test.clone().into_iter().collect(),
        category: category.into(),
        confidence: confidence.into(),
        summary,
        evidence,
        next_step,
        story,
        decided_by: "rules".into(),
        note: String::new(),
    };
    let failure = format!("{} {}\n{}", step.name, step.selector, crate::words::clip(&step.error, 1500));
    Finding {
        verdict,
        allowed,
        cause: format!("{category} {cause}"),
        failure,
        hunks,
        description: index.description.clone(),
    }
}
