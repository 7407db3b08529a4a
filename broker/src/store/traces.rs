//! Attempts and their decisions, kept for a while.

use super::{REPORT_TIMEOUT, Result, Store, TIMEOUT, bounded};
use crate::config::Retention;
use crate::ledger::Caller;
use decision_broker_proto::v1::{GetTraceResponse, OutcomeKind, TraceStep};
use prost::Message;
use sqlx::AnyConnection;
use std::sync::Arc;

/// A run's total is dropped this long after its last call.
const ACCOUNT_MS: i64 = 35 * 86_400_000;
/// Time for a replica that is alive to store the outcome itself.
const OVERDUE_MS: i64 = 30_000;

/// A row only ever moves to a later stage, whichever replica's write lands last.
#[derive(Clone, Copy)]
pub enum Stage {
    UnderWay = 0,
    WorkerGone = 1,
    Ended = 2,
}

#[derive(Clone)]
pub struct AttemptRow {
    pub caller: Arc<Caller>,
    pub aim: String,
    pub started_ms: i64,
    pub deadline_ms: i64,
    pub stage: Stage,
    pub outcome: OutcomeKind,
    pub reason: String,
    pub healed: Vec<String>,
}

pub(super) async fn put_attempt(db: &mut AnyConnection, row: &AttemptRow) -> sqlx::Result<()> {
    let Caller { access, run, test, attempt } = &*row.caller;
    let query = sqlx::query(
        "INSERT INTO attempts (id, project, run, test, aim, started_ms, deadline_ms, stage, outcome, reason, healed)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
         ON CONFLICT (id, project) DO UPDATE SET stage = $8, outcome = $9, reason = $10, healed = $11 WHERE attempts.stage < $8",
    );
    let query = query
        .bind(attempt)
        .bind(&access.project)
        .bind(run)
        .bind(test)
        .bind(&row.aim)
        .bind(row.started_ms)
        .bind(row.deadline_ms);
    query
        .bind(row.stage as i64)
        .bind(row.outcome.as_str_name())
        .bind(&row.reason)
        .bind(row.healed.join("\n"))
        .execute(db)
        .await
        .map(drop)
}

/// A decision that never reached its worker is made again under the same number, and replaces the first.
pub(super) async fn put_decision(
    db: &mut AnyConnection,
    caller: &Caller,
    at_ms: i64,
    step: &TraceStep,
) -> sqlx::Result<()> {
    let query = sqlx::query(
        "INSERT INTO decisions (attempt, project, number, at_ms, source, trace) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (attempt, project, number) DO UPDATE SET at_ms = $4, source = $5, trace = $6 WHERE decisions.at_ms <= $4",
    );
    let query = query.bind(&caller.attempt).bind(&caller.access.project).bind(i64::from(step.number)).bind(at_ms);
    query.bind(step.source().as_str_name()).bind(step.encode_to_vec()).execute(db).await.map(drop)
}

impl Store {
    pub async fn trace(&self, project: Option<&str>, id: &str) -> Result<Option<GetTraceResponse>> {
        bounded(TIMEOUT, async {
            let query = "SELECT project, aim, test, run, outcome, reason, healed FROM attempts WHERE id = $1 AND ($2 = '' OR project = $2) ORDER BY started_ms";
            let row = sqlx::query_as::<_, (String, String, String, String, String, String, String)>(query).bind(id).bind(project.unwrap_or(""));
            let Some((project, aim, test, run, outcome, reason, healed)) = row.fetch_optional(&self.reader).await? else { return Ok(None) };
            let query = "SELECT trace FROM decisions WHERE attempt = $1 AND project = $2 ORDER BY number";
            let steps = sqlx::query_scalar::<_, Vec<u8>>(query).bind(id).bind(&project).fetch_all(&self.reader).await?;
            let steps = steps.iter().filter_map(|bytes| TraceStep::decode(bytes.as_slice()).ok()).collect();
            let outcome = OutcomeKind::from_str_name(&outcome).unwrap_or_default().into();
            Ok(Some(GetTraceResponse { project, aim, test, run, outcome, reason, steps, healed: healed.lines().map(String::from).collect() }))
        })
        .await
    }

    /// Drops what has outlived its retention, and ends attempts that were lost with their replica.
    pub async fn sweep(&self, retention: &Retention, now_ms: i64) -> Result<()> {
        let traces_ms = now_ms - retention.traces.as_millis() as i64;
        let statements = [
            ("DELETE FROM decisions WHERE at_ms < $1", traces_ms),
            ("DELETE FROM attempts WHERE started_ms < $1", traces_ms),
            ("DELETE FROM verdicts WHERE at_ms < $1", traces_ms),
            ("DELETE FROM results WHERE at_ms < $1", now_ms - retention.results.as_millis() as i64),
            ("DELETE FROM routes WHERE used_ms < $1", now_ms - retention.routes.as_millis() as i64),
            ("DELETE FROM accounts WHERE touched_ms < $1", now_ms - ACCOUNT_MS),
            (
                "UPDATE attempts SET stage = 1, outcome = 'OUTCOME_KIND_UNAVAILABLE', reason = 'its replica died, and its worker did not resume'
                 WHERE stage = 0 AND deadline_ms < $1",
                now_ms - OVERDUE_MS,
            ),
        ];
        for (statement, before_ms) in statements {
            bounded(REPORT_TIMEOUT, sqlx::query(statement).bind(before_ms).execute(&self.writer)).await?;
        }
        Ok(())
    }
}
