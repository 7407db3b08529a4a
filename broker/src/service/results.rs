//! Keeps what a run's tests did, and the verdicts on them.

use super::broker::{Broker, now_ms};
use crate::access::Access;
use crate::store::{Judgement, Report, RunKey, StoreError, Tally, TestResult};
use crate::wire;
use decision_broker_engine::protocol::Run;
use decision_broker_engine::text::key;
use decision_broker_engine::verdict::{self, TestRecord, Verdict, quarantine};
use std::collections::{BTreeMap, HashMap, HashSet};

const MAX_ERROR: usize = 4000;
const MAX_SUITE: usize = 400;
/// Of one result.
const MAX_FAILURES: usize = 10;

pub fn results_of(tests: &[TestRecord]) -> Vec<TestResult> {
    let mut results: BTreeMap<String, TestResult> = BTreeMap::new();
    for record in tests {
        let full_name = record.test.full_name();
        let result = results.entry(full_name.clone()).or_default();
        result.full_name = full_name;
        if record.phase.is_none() {
            result.name = record.test.name();
        }
        if let Some(in_suite) = record.test.without_suite() {
            result.suite = key(&record.test.suite, MAX_SUITE);
            result.name_in_suite = in_suite.name();
        }
        let reported = &mut result.reported;
        reported.passed |= record.passed;
        reported.failed |= record.failed;
        reported.did_not_run |= record.did_not_run;
        reported.is_excused |= record.excuse.as_ref().is_some_and(|it| it.is_excused);
        result.tries += i64::from(record.try_count());
        result.failed_tries += record.failed_tries.len() as i64;
        for failure in quarantine::failures_of(record) {
            let is_new = result.failures.iter().all(|other| other.id != failure.id);
            if is_new && result.failures.len() < MAX_FAILURES {
                result.failures.push(failure);
            }
        }
        if result.failure_signatures.is_empty() {
            result.failure_signatures = verdict::failure_signatures(record);
        }
        if result.error.is_empty() {
            result.error = error_of(record);
        }
    }
    results.into_values().collect()
}

fn error_of(record: &TestRecord) -> String {
    let failed_steps = record.steps.iter().filter(|step| step.failed);
    let mut errors = [&record.error]
        .into_iter()
        .chain(failed_steps.map(|step| &step.error));
    let error = errors.find(|error| !error.is_empty());
    wire::paragraph(error.map_or("", String::as_str), MAX_ERROR)
}

pub async fn keep_results(
    broker: &Broker,
    report: &Report<'_>,
    results: Vec<TestResult>,
) -> Result<(), StoreError> {
    let failures = results.iter().filter(|result| result.reported.failed);
    let failed: HashSet<&str> = failures.map(|result| result.full_name.as_str()).collect();
    broker
        .lent_routes
        .withdraw(&report.key, |test| failed.contains(test));
    let changes = broker.store.put_results(report, &results).await?;
    broker.branches.note(report);
    // A fork's tests can be searched for, and count for nothing.
    let is_trusted = report.key.owner.is_empty();
    let counted = |change| if is_trusted { change } else { Tally::default() };
    let names = results.into_iter().map(|result| result.name);
    let tallies = names.zip(changes.into_iter().map(counted));
    let of_tests = tallies.filter(|(name, _)| !name.is_empty());
    broker.journal.tally_for(&report.key.project, of_tests);
    Ok(())
}

/// For each test that failed, the commit on which it last passed.
pub async fn last_green(
    broker: &Broker,
    access: &Access,
    run: &Run,
    tests: &[TestRecord],
) -> Result<Vec<Option<String>>, StoreError> {
    let mut commits = Vec::new();
    for record in tests {
        let mut past = Vec::new();
        if record.failed {
            past = broker
                .store
                .past(&access.project, &record.test, run, "")
                .await?;
        }
        commits.push(verdict::last_green(&past, run).map(str::to_owned));
    }
    Ok(commits)
}

/// The errors of the tests that head verdicts, by their full names.
#[derive(Default)]
pub struct Errors(HashMap<String, String>);

impl Errors {
    pub(super) fn note(&mut self, record: &TestRecord) {
        self.0.insert(record.test.full_name(), error_of(record));
    }
}

pub async fn keep_verdicts(
    broker: &Broker,
    access: &Access,
    run: &Run,
    verdicts: &[Verdict],
    Errors(mut errors): Errors,
) {
    let mut judgements = Vec::new();
    for verdict in verdicts {
        let first = verdict.tests.first();
        let error = first.and_then(|test| errors.remove(&test.full_name()));
        judgements.push(Judgement {
            tests: &verdict.tests,
            verdict: wire::verdict::verdict(verdict),
            error: error.unwrap_or_default(),
        });
    }
    let key = RunKey::new(access, &run.id);
    let putting = broker.store.put_verdicts(&key, run, &judgements, now_ms());
    if let Err(error) = putting.await {
        tracing::warn!(%error, "verdicts were given but not stored");
    }
}
