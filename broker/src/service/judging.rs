//! Gives failures their history, has the rules and the LLM judge them, and keeps the verdicts.

use super::broker::{Broker, now_ms};
use super::close_calls;
use crate::access::Access;
use crate::ledger::Caller;
use crate::store::{StoreError, TestResult};
use crate::telemetry::metrics;
use crate::upstream::chat::{self, Prompt};
use crate::wire;
use decision_broker_engine::text::label;
use decision_broker_engine::verdict::{
    self, Change, DiffError, Finding, History, Index, Succession, TestRecord, Verdict, explain,
};
use decision_broker_engine::worker::{Run, TestId};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

const MAX_EXPLAINED: usize = 20;
const MAX_STORED: usize = 200;
const DEADLINE: Duration = Duration::from_secs(90);

/// Joining takes a core and several times the diff's size in memory.
static JOINS: Semaphore = Semaphore::const_new(2);

#[derive(Debug, thiserror::Error)]
pub enum JudgeError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Diff(#[from] DiffError),
    #[error("the broker is busy judging; try again")]
    Busy,
    #[error("the join failed")]
    Crashed,
}

/// Returns the last green commit of each test that failed.
pub async fn record_results(
    broker: &Broker,
    access: &Access,
    run: &Run,
    tests: &[TestRecord],
) -> Result<Vec<Option<String>>, StoreError> {
    let store = &broker.store;
    if !access.is_read_only() && !run.commit.is_empty() {
        let mut results: BTreeMap<String, TestResult> = BTreeMap::new();
        for record in tests.iter().filter(|record| record.phase.is_none()) {
            let result = results.entry(record.test.full_name()).or_default();
            result.passed |= record.passed;
            result.failed |= record.failed;
            if result.manners.is_empty() {
                result.manners = verdict::manners(record);
            }
        }
        store
            .put_results(&access.project, run, &results, now_ms())
            .await?;
    }
    let mut last_green = Vec::new();
    for record in tests {
        let mut past = Vec::new();
        if record.failed {
            past = store.past(&access.project, &record.test, run, "").await?;
        }
        last_green.push(verdict::last_green(&past, run).map(str::to_owned));
    }
    Ok(last_green)
}

/// Each failure comes with the index of its change, which must be among `changes`.
pub async fn judge(
    broker: &Broker,
    access: &Access,
    run: &Run,
    mut failures: Vec<(TestRecord, usize)>,
    changes: Vec<Change>,
) -> Result<Vec<Verdict>, JudgeError> {
    let mut histories = Vec::new();
    for (record, change) in &failures {
        let base = label(&changes[*change].base_commit, 64);
        let mut past = Vec::new();
        if !run.id.is_empty() {
            past = broker
                .store
                .past(&access.project, &record.test, run, &base)
                .await?;
        }
        histories.push(History::new(&past, run, &base, &verdict::manners(record)));
    }

    let records = failures.iter_mut().map(|(record, _)| record);
    close_calls::settle(broker, access, run, records).await;

    let joining = joined(move || {
        let indexes: Vec<Index> = changes.iter().map(Index::new).collect::<Result<_, _>>()?;
        let cases = failures.iter().zip(histories);
        let cases = cases.map(|((record, change), history)| (record, &indexes[*change], history));
        Ok::<_, DiffError>(verdict::judge(cases))
    });
    let findings = joining.await?;
    let ranked = findings.into_iter().enumerate();
    let explaining = ranked.map(|(rank, finding)| consult(broker, access, run, finding, rank));
    let verdicts = futures::future::join_all(explaining).await;

    for verdict in &verdicts {
        metrics::judged(&access.project, verdict);
    }
    if let Err(error) = keep(broker, access, run, &verdicts).await {
        tracing::warn!(%error, "verdicts were given but not stored");
    }
    Ok(verdicts)
}

/// `record` has the one step that failed.
pub async fn find_successor(
    broker: &Broker,
    access: &Access,
    run: &Run,
    mut record: TestRecord,
    change: Change,
) -> Result<Succession, JudgeError> {
    close_calls::settle(broker, access, run, [&mut record].into_iter()).await;
    joined(move || verdict::succession(&record, &change)).await
}

async fn joined<T: Send + 'static>(
    join: impl FnOnce() -> Result<T, DiffError> + Send + 'static,
) -> Result<T, JudgeError> {
    let permit = timeout(DEADLINE, JOINS.acquire())
        .await
        .map_err(|_| JudgeError::Busy)?;
    let joining = tokio::task::spawn_blocking(move || {
        let _permit = permit;
        join()
    });
    Ok(joining.await.map_err(|_| JudgeError::Crashed)??)
}

async fn consult(
    broker: &Broker,
    access: &Access,
    run: &Run,
    finding: Finding,
    rank: usize,
) -> Verdict {
    // With one category allowed there is nothing for a model to choose.
    let (Some(llm), Some(upstream), 2..) = (&broker.config.llm, &broker.llm, finding.allowed.len())
    else {
        return finding.verdict;
    };
    if rank >= MAX_EXPLAINED {
        let why = format!("only the {MAX_EXPLAINED} largest groups are put to it");
        return explain::conclude(finding, &llm.model, Err(why));
    }
    let caller = Arc::new(Caller {
        access: access.clone(),
        run: run.id.clone(),
        test: finding
            .verdict
            .tests
            .first()
            .map(TestId::name)
            .unwrap_or_default(),
        attempt: String::new(),
    });
    let prompt = Prompt {
        name: "verdict".into(),
        instructions: explain::INSTRUCTIONS.into(),
        schema: explain::schema(),
        text: explain::prompt(&finding),
    };
    let ask = chat::ask(&llm.model, caller, &prompt, Instant::now() + DEADLINE);
    let answered = upstream.ask(ask).await;
    explain::conclude(finding, &llm.model, chat::text(&answered))
}

async fn keep(
    broker: &Broker,
    access: &Access,
    run: &Run,
    verdicts: &[Verdict],
) -> Result<(), StoreError> {
    if access.is_read_only() || run.id.is_empty() {
        return Ok(());
    }
    for verdict in verdicts.iter().take(MAX_STORED) {
        let Some(test) = verdict.tests.first() else {
            continue;
        };
        let stored = wire::verdict::verdict(verdict);
        broker
            .store
            .put_verdict(&access.project, &run.id, test, &stored, now_ms())
            .await?;
    }
    Ok(())
}
