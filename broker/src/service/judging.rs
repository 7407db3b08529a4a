//! Gives failures their history, and has the rules and the LLM judge them.

use super::blocking::{Busy, blocking};
use super::broker::Broker;
use super::close_calls::CloseCalls;
use super::results::Errors;
use crate::access::Access;
use crate::ledger::Caller;
use crate::store::StoreError;
use crate::telemetry::metrics;
use crate::upstream::chat::{self, Prompt};
use decision_broker_engine::protocol::{Run, TestId};
use decision_broker_engine::text::key;
use decision_broker_engine::verdict::{
    self, CodeChange, DiffError, History, Index, RuleFinding, RuleFindings, SuccessorReport,
    TestRecord, Verdict, report::explain,
};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

const MAX_CHANGES: usize = 20;
const MAX_EXPLAINED: usize = 20;
const DEADLINE: Duration = Duration::from_secs(90);

/// Finding overlaps takes a core and several times the diff's size in memory.
static DIFF_TURNS: Semaphore = Semaphore::const_new(2);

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

pub(super) struct IndexedChange {
    pub base_commit: String,
    pub index: Index,
}

pub(super) async fn index_changes(
    indexed: &mut Vec<IndexedChange>,
    changes: Vec<CodeChange>,
) -> Result<(), JudgeError> {
    if indexed.len() + changes.len() > MAX_CHANGES {
        return Err(JudgeError::Changes);
    }
    for change in changes {
        indexed.push(IndexedChange {
            base_commit: key(&change.base_commit, 64),
            index: work_on_diff(|| Index::new(&change)).await??,
        });
    }
    Ok(())
}

/// The judging of one run's failures, which may come a part at a time.
pub struct VerdictSession<'a> {
    broker: &'a Broker,
    access: &'a Access,
    run: &'a Run,
    changes: Vec<IndexedChange>,
    close_calls: CloseCalls,
    findings: RuleFindings,
    errors: Errors,
}

impl<'a> VerdictSession<'a> {
    pub fn new(broker: &'a Broker, access: &'a Access, run: &'a Run) -> Self {
        VerdictSession {
            broker,
            access,
            run,
            changes: Vec::new(),
            close_calls: CloseCalls::default(),
            findings: RuleFindings::default(),
            errors: Errors::default(),
        }
    }

    pub async fn add_changes(&mut self, changes: Vec<CodeChange>) -> Result<(), JudgeError> {
        index_changes(&mut self.changes, changes).await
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
            self.add_changes(vec![CodeChange::default()]).await?;
        }
        let (mut records, indices): (Vec<_>, Vec<_>) = failures.into_iter().unzip();
        let changes: Option<Vec<_>> = indices.iter().map(|&at| self.changes.get(at)).collect();
        let changes = changes.ok_or(JudgeError::Changes)?;

        let signatures: Vec<_> =
            blocking(|| records.iter().map(verdict::failure_signatures).collect()).await?;
        let mut histories = Vec::new();
        for (at, signatures) in signatures.iter().enumerate() {
            let history = self.history(&records[at].test, &changes[at].base_commit, signatures);
            histories.push(history.await?);
        }
        self.close_calls
            .settle(self.broker, self.access, self.run, &mut records)
            .await?;

        let judging = work_on_diff(|| {
            let mut causes = 0;
            for ((record, change), history) in records.into_iter().zip(changes).zip(histories) {
                if self.findings.add(&record, &change.index, &history) {
                    self.errors.note(&record);
                    causes += 1;
                }
            }
            causes
        });
        Ok(judging.await?)
    }

    async fn history(
        &self,
        test: &TestId,
        base_commit: &str,
        signatures: &[String],
    ) -> Result<History, StoreError> {
        let (broker, access, run) = (self.broker, self.access, self.run);
        let mut past = Vec::new();
        if !run.id.is_empty() {
            past = broker
                .store
                .past(&access.project, test, run, base_commit)
                .await?;
        }
        Ok(History::new(&past, run, base_commit, signatures))
    }

    pub async fn conclude(self) -> (Vec<Verdict>, Errors) {
        let (broker, access, run) = (self.broker, self.access, self.run);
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
    change: CodeChange,
) -> Result<SuccessorReport, JudgeError> {
    CloseCalls::default()
        .settle(broker, access, run, std::slice::from_mut(&mut record))
        .await?;
    Ok(work_on_diff(|| verdict::find_successor(&record, &change)).await??)
}

pub(super) async fn work_on_diff<T>(work: impl FnOnce() -> T) -> Result<T, Busy> {
    let _permit = timeout(DEADLINE, DIFF_TURNS.acquire())
        .await
        .map_err(|_| Busy)?;
    blocking(work).await
}

async fn consult(
    broker: &Broker,
    access: &Access,
    run: &Run,
    finding: RuleFinding,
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
    let first = finding.verdict.tests.first();
    let caller = Arc::new(Caller {
        access: access.clone(),
        run: run.id.clone(),
        test: first.map(TestId::name).unwrap_or_default(),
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
