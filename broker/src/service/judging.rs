//! Gives failures their history, and has the rules and the LLM judge them.

use super::broker::Broker;
use super::close_calls::CloseCalls;
use super::heavy::{Busy, heavy};
use super::results::Errors;
use crate::access::Access;
use crate::ledger::Caller;
use crate::store::StoreError;
use crate::telemetry::metrics;
use crate::upstream::chat::{self, Prompt};
use decision_broker_engine::protocol::{Run, TestId};
use decision_broker_engine::text::key;
use decision_broker_engine::verdict::{
    self, Change, DiffError, Finding, Findings, History, Index, Succession, TestRecord, Verdict,
    explain,
};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

const MAX_CHANGES: usize = 20;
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
    #[error(transparent)]
    Busy(#[from] Busy),
    #[error("send at most {MAX_CHANGES} changes, and for each test the index of one")]
    Changes,
}

struct IndexedChange {
    base_commit: String,
    index: Index,
}

/// The judging of one run's failures, which may come a part at a time.
pub struct Hearing<'a> {
    broker: &'a Broker,
    access: &'a Access,
    run: &'a Run,
    changes: Vec<IndexedChange>,
    close_calls: CloseCalls,
    findings: Findings,
    errors: Errors,
}

impl<'a> Hearing<'a> {
    pub fn new(broker: &'a Broker, access: &'a Access, run: &'a Run) -> Self {
        Hearing {
            broker,
            access,
            run,
            changes: Vec::new(),
            close_calls: CloseCalls::default(),
            findings: Findings::default(),
            errors: Errors::default(),
        }
    }

    pub async fn add_changes(&mut self, changes: Vec<Change>) -> Result<(), JudgeError> {
        if self.changes.len() + changes.len() > MAX_CHANGES {
            return Err(JudgeError::Changes);
        }
        for change in changes {
            self.changes.push(IndexedChange {
                base_commit: key(&change.base_commit, 64),
                index: joined(|| Index::new(&change)).await??,
            });
        }
        Ok(())
    }

    /// Each failure comes with the index of its change. Returns how many new causes they have.
    pub async fn add_failures(
        &mut self,
        failures: Vec<(TestRecord, usize)>,
    ) -> Result<usize, JudgeError> {
        if failures.is_empty() {
            return Ok(0);
        }
        if self.changes.is_empty() {
            self.add_changes(vec![Change::default()]).await?;
        }
        let (mut records, indices): (Vec<_>, Vec<_>) = failures.into_iter().unzip();
        let changes: Option<Vec<_>> = indices.iter().map(|&at| self.changes.get(at)).collect();
        let changes = changes.ok_or(JudgeError::Changes)?;

        let manners: Vec<_> = heavy(|| records.iter().map(verdict::manners).collect()).await?;
        let mut histories = Vec::new();
        for (at, manners) in manners.iter().enumerate() {
            let history = self.history(&records[at].test, &changes[at].base_commit, manners);
            histories.push(history.await?);
        }
        self.close_calls
            .settle(self.broker, self.access, self.run, &mut records)
            .await?;

        let joining = joined(|| {
            let mut causes = 0;
            for ((record, change), history) in records.into_iter().zip(changes).zip(histories) {
                if self.findings.add(&record, &change.index, &history) {
                    self.errors.note(&record);
                    causes += 1;
                }
            }
            causes
        });
        Ok(joining.await?)
    }

    async fn history(
        &self,
        test: &TestId,
        base_commit: &str,
        manners: &[String],
    ) -> Result<History, StoreError> {
        let Hearing {
            broker,
            access,
            run,
            ..
        } = self;
        let mut past = Vec::new();
        if !run.id.is_empty() {
            past = broker
                .store
                .past(&access.project, test, run, base_commit)
                .await?;
        }
        Ok(History::new(&past, run, base_commit, manners))
    }

    pub async fn conclude(self) -> (Vec<Verdict>, Errors) {
        let Hearing {
            broker,
            access,
            run,
            ..
        } = self;
        let ranked = self.findings.ranked().into_iter().enumerate();
        let explaining = ranked.map(|(rank, finding)| consult(broker, access, run, finding, rank));
        let verdicts = futures::future::join_all(explaining).await;
        for verdict in &verdicts {
            metrics::judged(&access.project, verdict);
        }
        (verdicts, self.errors)
    }
}

/// `record` has the one step that failed.
pub async fn find_successor(
    broker: &Broker,
    access: &Access,
    run: &Run,
    mut record: TestRecord,
    change: Change,
) -> Result<Succession, JudgeError> {
    CloseCalls::default()
        .settle(broker, access, run, std::slice::from_mut(&mut record))
        .await?;
    Ok(joined(|| verdict::succession(&record, &change)).await??)
}

async fn joined<T>(join: impl FnOnce() -> T) -> Result<T, Busy> {
    let _permit = timeout(DEADLINE, JOINS.acquire()).await.map_err(|_| Busy)?;
    heavy(join).await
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
