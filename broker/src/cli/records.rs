//! Reads step records from disk: the reporter's own, and razo's, whose fields they share.

use anyhow::{Context, Result, bail, ensure};
use decision_broker_proto::v1::{StepRecord, Test, TestRecord};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use std::path::{Path, PathBuf};

const NAMES: [&str; 2] = ["step-records.json", "razo-steps.json"];
const FORMAT: u32 = 1;
const MAX_RECORD_BYTES: u64 = 16 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    format: Option<u32>,
    test: String,
    file: Option<String>,
    project: Option<String>,
    status: String,
    error: Option<String>,
    steps: Vec<Step>,
    page: Option<Vec<String>>,
    app_errors: Option<Vec<String>>,
    /// Values in this record that are masked before it goes anywhere.
    typed: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Step {
    action: String,
    status: String,
    name: Option<String>,
    selector: Option<String>,
    sentence: Option<String>,
    detail: Option<Value>,
    expected: Option<Value>,
    actual: Option<Value>,
    error: Option<String>,
    missing: Option<Vec<String>>,
}

/// A text file as an editor or a shell may have saved it.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    use std::io::Read;
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= limit, "{} is larger than the limit of {} MiB", path.display(), limit >> 20);
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn text(value: Value) -> String {
    if let Value::String(text) = value { text } else { value.to_string() }
}

fn convert(record: Record) -> Result<TestRecord> {
    ensure!(
        record.format.is_none_or(|format| format <= FORMAT),
        "it is from a newer reporter; upgrade decision-broker"
    );
    let (passed, failed) = match record.status.trim().to_lowercase().as_str() {
        "passed" => (true, false),
        "flaky" => (true, true),
        "failed" | "timedout" => (false, true),
        "skipped" | "interrupted" => (false, false),
        other => bail!("its status is {other:?}, and must be passed, failed, timedOut, flaky, skipped or interrupted"),
    };
    let typed = record
        .steps
        .iter()
        .filter(|step| matches!(step.action.as_str(), "fill" | "type"))
        .filter_map(|step| step.detail.clone().map(text));
    let mut typed: Vec<String> =
        typed.chain(record.typed.unwrap_or_default()).filter(|value| !value.trim().is_empty()).take(500).collect();
    typed.sort_by_key(|value| std::cmp::Reverse(value.len()));
    // A short value is masked only where it stands alone or in quotes, or it would blot out every number.
    let mask = |text: String| {
        typed.iter().fold(text, |text, value| match value.chars().count() {
            _ if text == *value => "••••".into(),
            ..4 => text.replace(&format!("\"{value}\""), "\"••••\"").replace(&format!("'{value}'"), "'••••'"),
            _ => text.replace(value, "••••"),
        })
    };
    let masked = |texts: Option<Vec<String>>| texts.unwrap_or_default().into_iter().map(mask).collect();
    let step = |step: Step| StepRecord {
        failed: step.status.trim().eq_ignore_ascii_case("failed"),
        action: step.action,
        name: mask(step.name.unwrap_or_default()),
        selector: mask(step.selector.unwrap_or_default()),
        sentence: mask(step.sentence.unwrap_or_default()),
        expected: step.expected.map(text).map(mask),
        actual: step.actual.map(text).map(mask),
        error: mask(step.error.unwrap_or_default()),
        missing: masked(step.missing),
    };
    let test = Test {
        title: record.test,
        file: record.file.unwrap_or_default(),
        playwright_project: record.project.unwrap_or_default(),
        retry: 0,
    };
    let (error, steps) = (mask(record.error.unwrap_or_default()), record.steps.into_iter().map(step).collect());
    Ok(TestRecord {
        test: Some(test),
        passed,
        failed,
        error,
        steps,
        page: masked(record.page),
        app_errors: masked(record.app_errors),
        change: 0,
    })
}

/// One record for each test under `paths`. Playwright gives each retry a folder of its own, and those are joined.
pub fn read_all(paths: &[PathBuf]) -> Result<Vec<TestRecord>> {
    let mut records: IndexMap<(String, String), TestRecord> = IndexMap::new();
    for entry in paths.iter().flat_map(|path| walkdir::WalkDir::new(path).sort_by_file_name()) {
        let entry = entry.context("cannot read the step records")?;
        let is_named = NAMES.iter().any(|name| entry.file_name().eq_ignore_ascii_case(name));
        if entry.path().is_dir() || !(is_named || entry.depth() == 0) {
            continue;
        }
        let path = entry.path();
        let parsed =
            serde_json::from_str(&read_text(path, MAX_RECORD_BYTES)?).map_err(anyhow::Error::from).and_then(convert);
        let record = parsed.with_context(|| format!("{} is not a step record", path.display()))?;
        let place = lazy_regex::regex!(r"-retry\d+").replace(&path.to_string_lossy(), "").into_owned();
        let known = records.entry((place, format!("{:?}", record.test))).or_insert_with(|| record.clone());
        let (passed, failed) = (known.passed || record.passed, known.failed || record.failed);
        *known = TestRecord { passed, failed, ..if record.failed { record } else { known.clone() } };
    }
    ensure!(
        !records.is_empty(),
        "there is no {} or {} under the paths given; add the reporter to the Playwright configuration",
        NAMES[0],
        NAMES[1]
    );
    Ok(records.into_values().collect())
}
