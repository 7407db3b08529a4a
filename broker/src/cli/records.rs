//! Reads step records from disk: the reporter's own, and razo's, whose fields they share.

use super::half_characters;
use crate::wire::verdict::intent_ending_in;
use anyhow::{Context, Result, anyhow, bail, ensure};
use decision_broker_engine::protocol::TestId;
use decision_broker_engine::verdict::{
    IntentEnding, RunPhase, ServerError, StepRecord, TestRecord, sightings,
};
use indexmap::IndexMap;
use indexmap::map::Entry;
use serde::Deserialize;
use serde_json::Value;
use std::io::Read;
use std::path::{Path, PathBuf};

const NAMES: [&str; 2] = ["step-records.json", "razo-steps.json"];
const FORMAT: u32 = 1;
const MAX_RECORD_BYTES: u64 = 48 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RecordV1 {
    format: Option<u32>,
    test: String,
    suite: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    project: Option<String>,
    /// For an error outside the tests.
    phase: Option<String>,
    status: String,
    error: Option<String>,
    steps: Vec<StepV1>,
    page: Option<Vec<String>>,
    app_errors: Option<Vec<String>>,
    server_error: Option<ServerError>,
    app_had_answered: Option<bool>,
    passed_unexpectedly: Option<bool>,
    effects: Option<Value>,
    /// Values that an earlier release left in this record, which are masked before it goes anywhere.
    typed: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StepV1 {
    action: String,
    status: String,
    name: Option<String>,
    selector: Option<String>,
    sentence: Option<String>,
    detail: Option<Value>,
    expected: Option<Value>,
    actual: Option<Value>,
    error: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    sighting: Option<Value>,
    failing_page: Option<Value>,
    /// These three are an intent's.
    missing: Option<Vec<String>>,
    outcome: Option<String>,
    reason: Option<String>,
}

/// A text file as an editor or a shell may have saved it.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() as u64 <= limit,
        "{} is larger than the limit of {} MiB",
        path.display(),
        limit >> 20
    );
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

impl StepV1 {
    fn has_failed(&self) -> bool {
        self.status.trim().eq_ignore_ascii_case("failed")
    }

    fn typed(&self) -> Option<String> {
        let types = matches!(self.action.as_str(), "fill" | "type");
        self.detail.clone().filter(|_| types).map(text)
    }

    fn intent_ending(&self) -> Option<IntentEnding> {
        match (&self.outcome, &self.reason) {
            (Some(outcome), Some(reason)) => Some(IntentEnding {
                kind: outcome.parse().ok()?,
                reason: reason.clone(),
            }),
            _ => intent_ending_in(self.error.as_ref()?),
        }
    }

    fn open(self) -> Result<StepRecord> {
        let failed = self.has_failed();
        let sighting = self.sighting.map(sightings::read_sighting).transpose();
        let failing_page = self
            .failing_page
            .map(sightings::read_failing_page)
            .transpose();
        Ok(StepRecord {
            failed,
            action: self.action,
            name: self.name.unwrap_or_default(),
            selector: self.selector.unwrap_or_default(),
            sentence: self.sentence.unwrap_or_default(),
            expected: self.expected.map(text),
            actual: self.actual.map(text),
            error: self.error.unwrap_or_default(),
            missing: self.missing.unwrap_or_default(),
            sighting: sighting
                .context("a step's `sighting` is malformed")?
                .flatten()
                .map(Box::new),
            failing_page: failing_page.context("a step's `failingPage` is malformed")?,
            file: self.file.unwrap_or_default(),
            line: self.line.unwrap_or_default(),
            pick: None,
        })
    }
}

impl RecordV1 {
    fn open(self, secrets: &[String]) -> Result<TestRecord> {
        ensure!(
            self.format.is_none_or(|format| format <= FORMAT),
            "it is from a newer reporter; upgrade decision-broker"
        );
        let (passed, failed) = match self.status.trim().to_lowercase().as_str() {
            "passed" => (true, false),
            "flaky" => (true, true),
            "failed" | "timedout" => (false, true),
            "skipped" | "interrupted" => (false, false),
            other => bail!(
                "its status is {other:?}, \
                 and must be passed, failed, timedOut, flaky, skipped or interrupted"
            ),
        };
        let mut typed = self.typed.unwrap_or_default();
        typed.extend(self.steps.iter().filter_map(StepV1::typed));
        typed.extend_from_slice(secrets);
        let error = self.error.unwrap_or_default();
        let failing = self.steps.iter().find(|step| step.has_failed());
        let effects = self.effects.map(sightings::read_effects).transpose();
        let record = TestRecord {
            test: TestId {
                title: self.test,
                suite: self.suite.unwrap_or_default(),
                file: self.file.unwrap_or_default(),
                project: self.project.unwrap_or_default(),
                line: self.line.unwrap_or_default(),
            },
            phase: self
                .phase
                .map(|name| name.parse().unwrap_or(RunPhase::Elsewhere)),
            passed,
            failed,
            intent: failing
                .and_then(StepV1::intent_ending)
                .or_else(|| intent_ending_in(&error)),
            error,
            steps: self
                .steps
                .into_iter()
                .map(StepV1::open)
                .collect::<Result<_>>()?,
            page: self.page.unwrap_or_default(),
            app_errors: self.app_errors.unwrap_or_default(),
            effects: effects
                .context("its `effects` are malformed")?
                .map(Box::new),
            trial: None,
            server_error: self.server_error,
            app_had_answered: self.app_had_answered.unwrap_or_default(),
            passed_unexpectedly: self.passed_unexpectedly.unwrap_or_default(),
            ..TestRecord::default()
        };
        // Only a failure is judged, so nothing else needs to be kept, or masked.
        if !failed {
            return Ok(TestRecord {
                test: record.test,
                passed,
                ..TestRecord::default()
            });
        }
        record
            .masked(&typed)
            .context("it has too many typed values to mask")
    }
}

fn read(path: &Path, secrets: &[String]) -> Result<TestRecord> {
    let text = read_text(path, MAX_RECORD_BYTES)?;
    let parsed =
        serde_json::from_str(&half_characters::replaced(text)).map_err(anyhow::Error::from);
    parsed
        .and_then(|record: RecordV1| record.open(secrets))
        .with_context(|| format!("{} is not a step record", path.display()))
}

/// Playwright gives each retry a folder of its own, named like the first with `-retry1` after it.
fn first_try_of(path: &Path) -> PathBuf {
    let without_retry = |name: &std::ffi::OsStr| {
        let name = name.to_string_lossy();
        match name.rsplit_once("-retry") {
            Some((first, number)) if number.parse::<u32>().is_ok() => first.to_owned(),
            _ => name.into_owned(),
        }
    };
    path.iter().map(without_retry).collect()
}

/// The texts are those of the last try that failed.
fn join_tries(known: &mut TestRecord, later: TestRecord) {
    let passed = known.passed || later.passed;
    if later.failed {
        *known = later;
    }
    known.passed = passed;
}

/// A failure that stands for what could not be read, since that may be a failure's record. The
/// cause may quote a secret, so it is only printed.
fn unread(path: &Path) -> TestRecord {
    let file = path.display().to_string();
    TestRecord {
        error: format!("{file} cannot be read"),
        test: TestId {
            file,
            title: "a step record".into(),
            ..TestId::default()
        },
        phase: Some(RunPhase::Unread),
        failed: true,
        ..TestRecord::default()
    }
}

/// One record for each test under `paths`, and one for each file or folder that cannot be read.
pub fn read_all(paths: &[PathBuf], secrets: &[String]) -> Result<Vec<TestRecord>> {
    let mut records: IndexMap<(PathBuf, TestId), TestRecord> = IndexMap::new();
    let mut problems: Vec<(PathBuf, anyhow::Error)> = Vec::new();
    for entry in paths
        .iter()
        .flat_map(|path| walkdir::WalkDir::new(path).sort_by_file_name())
    {
        let entry = match entry {
            Err(error) if error.depth() > 0 => {
                let path = error.path().map(Path::to_path_buf).unwrap_or_default();
                problems.push((path, error.into()));
                continue;
            }
            entry => entry.context("cannot read the step records")?,
        };
        let is_named = NAMES
            .iter()
            .any(|name| entry.file_name().eq_ignore_ascii_case(name));
        if entry.path().is_dir() || !(is_named || entry.depth() == 0) {
            continue;
        }
        match read(entry.path(), secrets) {
            Err(error) => problems.push((entry.into_path(), error)),
            Ok(record) => match records.entry((first_try_of(entry.path()), record.test.clone())) {
                Entry::Occupied(known) => join_tries(known.into_mut(), record),
                Entry::Vacant(place) => drop(place.insert(record)),
            },
        }
    }

    if records.is_empty() {
        let [own, razos] = NAMES;
        let none = anyhow!(
            "there is no {own} or {razos} under the paths given; \
             add the reporter to the Playwright configuration"
        );
        return Err(problems.into_iter().next().map_or(none, |(_, error)| error));
    }
    for (_, error) in &problems {
        eprintln!("decision-broker: {error:#}");
    }
    let unread = problems.iter().map(|(path, _)| unread(path));
    Ok(unread.chain(records.into_values()).collect())
}
