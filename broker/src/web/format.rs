//! Figures, times and names in words. Templates pass numbers by value or by reference.

use crate::ledger::dollars;
use crate::store::{RunRow, Totals};
use crate::telemetry::short_name;
use chrono::DateTime;
use decision_broker_engine::text;
use decision_broker_proto::v1::{OutcomeKind, Test};
use std::borrow::Borrow;

/// Writes amounts with one number of decimals, so that those of a column line up.
pub struct Amounts {
    decimals: usize,
}

impl Amounts {
    /// Cents where each has any, and otherwise enough decimals to show a single call.
    pub fn rounded(all: impl IntoIterator<Item = impl Borrow<i64>>) -> Self {
        let has_small = (all.into_iter()).any(|nanos| (1..100_000_000).contains(nanos.borrow()));
        let decimals = if has_small { 5 } else { 2 };
        Amounts { decimals }
    }

    /// To the last digit that any has.
    pub fn exact(all: impl IntoIterator<Item = impl Borrow<i64>>) -> Self {
        let decimals_of = |nanos| exact(nanos).rsplit('.').next().map_or(0, str::len);
        let decimals = all.into_iter().map(decimals_of).max().unwrap_or(2);
        Amounts { decimals }
    }

    pub fn of_runs(runs: &[RunRow]) -> Self {
        Amounts::rounded(runs.iter().map(|run| run.cost))
    }

    pub fn of_tests(tests: &[Totals]) -> Self {
        Amounts::rounded(tests.iter().map(|totals| totals.tally.cost))
    }

    pub fn usd(&self, nanos: impl Borrow<i64>) -> String {
        format!("${:.*}", self.decimals, *nanos.borrow() as f64 / 1e9)
    }
}

pub fn usd(nanos: impl Borrow<i64>) -> String {
    Amounts::rounded([*nanos.borrow()]).usd(nanos)
}

/// To the last digit, as `decision-broker spend` prints it.
pub fn exact(nanos: impl Borrow<i64>) -> String {
    format!("${}", dollars(nanos.borrow().unsigned_abs()))
}

pub fn time(ms: impl Borrow<i64>) -> String {
    let time = DateTime::from_timestamp_millis(*ms.borrow()).unwrap_or_default();
    time.format("%Y-%m-%d %H:%M UTC").to_string()
}

pub fn percent(part: impl Borrow<i64>, whole: impl Borrow<i64>) -> i64 {
    part.borrow() * 100 / (*whole.borrow()).max(1)
}

pub fn counted(count: impl Borrow<i64>, noun: &str) -> String {
    text::counted(*count.borrow(), noun)
}

pub fn outcome(kind: impl Borrow<OutcomeKind>) -> String {
    match kind.borrow() {
        OutcomeKind::Unspecified => "running".into(),
        kind => short_name(kind.as_str_name()),
    }
}

/// An earlier release stored errors with their colour codes.
pub fn lines(text: &str) -> String {
    crate::wire::paragraph(text, usize::MAX)
}

pub fn or<'a>(text: &'a str, otherwise: &'a str) -> &'a str {
    if text.is_empty() { otherwise } else { text }
}

pub fn short_commit(commit: &str) -> String {
    commit.chars().take(10).collect()
}

pub fn placed_name(test: &Test) -> String {
    crate::wire::test(test.clone()).placed_name()
}

pub fn test_name(test: &Test) -> String {
    crate::wire::test(test.clone()).name()
}

/// As far as they are known.
pub fn job_and_try(job: &str, try_number: impl Borrow<i64>) -> String {
    match (job, try_number.borrow()) {
        ("", 0) => String::new(),
        ("", number) => format!("try {number}"),
        (job, 0) => format!("job {job}"),
        (job, number) => format!("job {job}, try {number}"),
    }
}

pub fn result(run: &RunRow) -> &str {
    match run.result.as_str() {
        "unreported" => "no report",
        result => result,
    }
}

/// Failures first, and no count of nothing.
pub fn counts(run: &RunRow) -> String {
    let tests = [
        (run.failed, "failed"),
        (run.excused, "excused"),
        (run.flaky, "flaky"),
        (run.passed, "passed"),
        (run.skipped, "skipped"),
        (run.not_run, "did not run"),
    ];
    let tests = tests.map(|(count, word)| (count, format!("{count} {word}")));
    let others = [
        (
            run.errors,
            counted(run.errors, "error") + " outside the tests",
        ),
        (
            run.missing_shards,
            counted(run.missing_shards, "shard") + " missing",
        ),
        (
            i64::from(run.failed + run.errors == 0) * run.red_commands,
            "and Playwright failed the run".into(),
        ),
    ];
    let all = tests
        .into_iter()
        .chain(others)
        .filter(|(count, _)| *count > 0);
    all.map(|(_, words)| words).collect::<Vec<_>>().join(", ")
}
