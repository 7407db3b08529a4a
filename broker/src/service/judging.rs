//! Gives failures their history, and has the rules and the LLM judge them.

use super::broker::Broker;
use super::close_calls;
use crate::access::Access;
use crate::ledger::Caller;
use crate::store::StoreError;
use crate::telemetry::metrics;
use crate::upstream::chat::{self, Prompt};
use decision_broker_engine::text::label;
use decision_broker_engine::verdict::{
    self, Change, DiffError, Finding, History, Index, Succession, TestRecord, Verdict, explain,
};
use decision_broker_engine::worker::{Run, TestId};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

const MAX_EXPLAINED: usize = 20;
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
