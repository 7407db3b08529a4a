//! Attempts and their decisions, kept for a while.

use super::{REPORT_TIMEOUT, Result, Store, TIMEOUT, bounded, placeholders};
use crate::config::Retention;
use crate::ledger::Caller;
use decision_broker_proto::v1::{GetTraceResponse, OutcomeKind, TraceStep};
use prost::Message;
use sqlx::{AnyConnection, AssertSqlSafe};
use std::sync::Arc;

/// A run's total is dropped this long after its last call.
const ACCOUNT_MS: i64 = 35 * 86_400_000;
/// Time for a replica that is alive to store the outcome itself. One that is later still has the
/// last word.
const OVERDUE_MS: i64 = 3000;
/// Each number of rows is a statement of its own to prepare and keep.
const ROWS_PER_STATEMENT: usize = 16;

/// A row only ever moves to a later stream, or within one to a later stage, whichever replica's
/// write lands last.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    UnderWay = 0,
    WorkerGone = 1,
    // 2 is what `end_overdue` sets.
    Ended = 3,
}

#[derive(Clone)]
pub struct AttemptRow {
    pub caller: Arc<Caller>,
    pub aim: String,
    pub started_ms: i64,
    pub deadline_ms: i64,
    /// How far into the attempt its stream began.
    pub resumed_ms: i64,
    pub stage: Stage,
    pub outcome: OutcomeKind,
    pub reason: String,
    pub healed: Vec<String>,
}

pub(super) async fn put_attempts(db: &mut AnyConnection, rows: &[&AttemptRow]) -> sqlx::Result<()> {
    for rows in rows.chunks(ROWS_PER_STATEMENT) {
        let mut query = sqlx::query(AssertSqlSafe(format!(
            "INSERT INTO attempts (id, project, run, test, aim, started_ms, deadline_ms, resumed_ms, stage, outcome, reason, healed)
             VALUES {} ON CONFLICT (id, project) DO UPDATE SET resumed_ms = excluded.resumed_ms, stage = excluded.stage,
             outcome = excluded.outcome, reason = excluded.reason, healed = excluded.healed
             WHERE (attempts.resumed_ms, attempts.stage) < (excluded.resumed_ms, excluded.stage)",
            placeholders(rows.len(), 12)
        )));
        for row in rows {
            let Caller {
                access,
                run,
                test,
                attempt,
            } = &*row.caller;
            query = query
                .bind(attempt)
                .bind(&access.project)
                .bind(run)
                .bind(test)
                .bind(&row.aim);
            query = query
                .bind(row.started_ms)
                .bind(row.deadline_ms)
                .bind(row.resumed_ms)
                .bind(row.stage as i64);
            query = query
                .bind(row.outcome.as_str_name())
                .bind(&row.reason)
                .bind(row.healed.join("\n"));
        }
        query.execute(&mut *db).await?;
    }
    Ok(())
}

/// A decision that never reached its worker is made again under the same number, and replaces the
/// first.
pub(super) async fn put_decisions(
    db: &mut AnyConnection,
    rows: &[(&Caller, i64, &TraceStep)],
) -> sqlx::Result<()> {
    for rows in rows.chunks(ROWS_PER_STATEMENT) {
        let mut query = sqlx::query(AssertSqlSafe(format!(
            "INSERT INTO decisions (attempt, project, number, at_ms, source, trace) VALUES {}
             ON CONFLICT (attempt, project, number) DO UPDATE SET at_ms = excluded.at_ms, source = excluded.source, trace = excluded.trace
             WHERE decisions.at_ms <= excluded.at_ms",
            placeholders(rows.len(), 6)
        )));
        for (caller, at_ms, step) in rows {
            query = query
                .bind(&caller.attempt)
                .bind(&caller.access.project)
                .bind(i64::from(step.number))
                .bind(at_ms);
            query = query
                .bind(step.source().as_str_name())
                .bind(step.encode_to_vec());
        }
        query.execute(&mut *db).await?;
    }
    Ok(())
}

type TraceHeading = (String, String, String, String, String, String, String);

impl Store {
    pub async fn trace(&self, project: Option<&str>, id: &str) -> Result<Option<GetTraceResponse>> {
        bounded(TIMEOUT, async {
            let query = "SELECT project, aim, test, run, outcome, reason, healed FROM attempts
                WHERE id = $1 AND ($2 = '' OR project = $2) ORDER BY started_ms";
            let row = sqlx::query_as::<_, TraceHeading>(query)
                .bind(id)
                .bind(project.unwrap_or(""));
            let Some((project, aim, test, run, outcome, reason, healed)) =
                row.fetch_optional(&self.reader).await?
            else {
                return Ok(None);
            };
            let query =
                "SELECT trace FROM decisions WHERE attempt = $1 AND project = $2 ORDER BY number";
            let steps = sqlx::query_scalar::<_, Vec<u8>>(query)
                .bind(id)
                .bind(&project)
                .fetch_all(&self.reader)
                .await?;
            let steps = steps
                .iter()
                .filter_map(|bytes| TraceStep::decode(bytes.as_slice()).ok())
                .collect();
            let outcome = OutcomeKind::from_str_name(&outcome)
                .unwrap_or_default()
                .into();
            Ok(Some(GetTraceResponse {
                project,
                aim,
                test,
                run,
                outcome,
                reason,
                steps,
                healed: healed.lines().map(String::from).collect(),
            }))
        })
        .await
    }

    /// Gives up on the attempts that nobody resumed in time, and returns each one's project, test
    /// and number of heals. Only one replica is told of each.
    pub async fn end_overdue(&self, now_ms: i64) -> Result<Vec<(String, String, usize)>> {
        let query = sqlx::query_as::<_, (String, String, String)>(
            "UPDATE attempts SET stage = 2, outcome = 'OUTCOME_KIND_UNAVAILABLE',
             reason = CASE stage WHEN 0 THEN 'its replica went away, and its worker did not resume' ELSE reason END
             WHERE stage < 2 AND deadline_ms < $1 RETURNING project, test, healed",
        );
        let rows = bounded(
            TIMEOUT,
            query.bind(now_ms - OVERDUE_MS).fetch_all(&self.writer),
        )
        .await?;
        Ok(rows
            .into_iter()
            .map(|(project, test, healed)| (project, test, healed.lines().count()))
            .collect())
    }

    /// Drops what has outlived its retention.
    pub async fn sweep(&self, retention: &Retention, now_ms: i64) -> Result<()> {
        let traces_ms = now_ms - retention.traces.as_millis() as i64;
        let statements = [
            ("DELETE FROM decisions WHERE at_ms < $1", traces_ms),
            ("DELETE FROM attempts WHERE started_ms < $1", traces_ms),
            ("DELETE FROM verdicts WHERE at_ms < $1", traces_ms),
            (
                "DELETE FROM results WHERE at_ms < $1",
                now_ms - retention.results.as_millis() as i64,
            ),
            (
                "DELETE FROM routes WHERE used_ms < $1",
                now_ms - retention.routes.as_millis() as i64,
            ),
            (
                "DELETE FROM sightings WHERE used_ms < $1",
                now_ms - retention.sightings.as_millis() as i64,
            ),
            (
                "DELETE FROM accounts WHERE touched_ms < $1",
                now_ms - ACCOUNT_MS,
            ),
        ];
        for (statement, before_ms) in statements {
            bounded(
                REPORT_TIMEOUT,
                sqlx::query(statement).bind(before_ms).execute(&self.writer),
            )
            .await?;
        }
        Ok(())
    }
}
