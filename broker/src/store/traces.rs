//! Attempts and their decisions, kept for a while.

use super::packing::{PackedStep, unpack};
use super::statement::row;
use super::{Connection, Result, Store, TIMEOUT, bounded, placeholders};
use crate::ledger::Caller;
use decision_broker_proto::v1::{GetTraceResponse, OutcomeKind, TraceStep};
use prost::Message;
use sqlx::AssertSqlSafe;
use std::sync::Arc;

/// No decision has it, so it marks the step that says where an attempt ended.
pub const END_NUMBER: u32 = 0;
/// Time for a replica that is alive to store the outcome itself. One that is later still has the
/// last word.
const OVERDUE_MS: i64 = 3000;
/// Each number of rows is a statement of its own to prepare and keep.
const ROWS_PER_STATEMENT: usize = 16;

/// A row only ever moves to a later stream, or within one to a later stage, whichever replica's
/// write lands last. Once it has ended, no later stream changes it.
#[derive(Clone, Copy, PartialEq)]
pub enum AttemptStage {
    UnderWay = 0,
    WorkerGone = 1,
    // 2 is what `end_overdue` sets.
    Ended = 3,
}

/// Where in its run an attempt was made.
pub struct AttemptOrigin {
    pub job: String,
    pub try_number: u32,
    /// The Playwright project.
    pub browser: String,
    pub retry: u32,
    /// Empty if it began with no stored route.
    pub followed_route: String,
}

row! {
    pub struct Overdue {
        pub project: String,
        pub owner: String,
        pub run: String,
        pub test: String,
        /// One departure a line.
        pub healed: String,
    }
}

#[derive(Clone)]
pub struct AttemptRow {
    pub caller: Arc<Caller>,
    pub place: Arc<AttemptOrigin>,
    pub aim: String,
    pub started_ms: i64,
    pub deadline_ms: i64,
    /// How far into the attempt its stream began.
    pub resumed_ms: i64,
    pub stage: AttemptStage,
    pub outcome: OutcomeKind,
    pub reason: String,
    pub healed: Vec<String>,
    pub warnings: Vec<String>,
    /// The route that it has learned, or else follows, or else would leave.
    pub route: String,
    pub variant: String,
}

pub(super) async fn put_attempts(db: &mut Connection, rows: &[&AttemptRow]) -> sqlx::Result<()> {
    for rows in rows.chunks(ROWS_PER_STATEMENT) {
        let mut query = sqlx::query(AssertSqlSafe(format!(
            "INSERT INTO attempts (id, project, run, test, aim, started_ms, deadline_ms, resumed_ms, stage, outcome, reason, healed,
             owner, job, try, browser, retry, followed_route, route, variant, warnings)
             VALUES {} ON CONFLICT (id, project) DO UPDATE SET resumed_ms = excluded.resumed_ms, stage = excluded.stage,
             outcome = excluded.outcome, reason = excluded.reason, healed = excluded.healed,
             route = excluded.route, variant = excluded.variant, warnings = excluded.warnings
             WHERE (attempts.resumed_ms, attempts.stage) < (excluded.resumed_ms, excluded.stage)
             AND (attempts.stage < 2 OR attempts.stage < excluded.stage)",
            placeholders(rows.len(), 21)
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
            let place = &row.place;
            query = query
                .bind(access.run_owner())
                .bind(&place.job)
                .bind(i64::from(place.try_number));
            query = query
                .bind(&place.browser)
                .bind(i64::from(place.retry))
                .bind(&place.followed_route);
            query = query
                .bind(&row.route)
                .bind(&row.variant)
                .bind(row.warnings.join("\n"));
        }
        query.execute(&mut *db).await?;
    }
    Ok(())
}

/// A decision that never reached its worker is made again under the same number, and replaces the
/// first.
pub(super) async fn put_decisions(
    db: &mut Connection,
    rows: &[(&Caller, i64, &PackedStep)],
) -> sqlx::Result<()> {
    for rows in rows.chunks(ROWS_PER_STATEMENT) {
        let mut query = sqlx::query(AssertSqlSafe(format!(
            "INSERT INTO decisions (attempt, project, number, at_ms, source, trace, packed, packed_on) VALUES {}
             ON CONFLICT (attempt, project, number) DO UPDATE SET at_ms = excluded.at_ms, source = excluded.source, trace = excluded.trace,
             packed = excluded.packed, packed_on = excluded.packed_on WHERE decisions.at_ms <= excluded.at_ms",
            placeholders(rows.len(), 8)
        )));
        for (caller, at_ms, step) in rows {
            query = query
                .bind(&caller.attempt)
                .bind(&caller.access.project)
                .bind(i64::from(step.outline.number))
                .bind(at_ms);
            query = query
                .bind(step.outline.source().as_str_name())
                .bind(step.outline.encode_to_vec())
                .bind(&step.packed)
                .bind(step.packed_on.map_or(-1, i64::from));
        }
        query.execute(&mut *db).await?;
    }
    Ok(())
}

row! {
    pub struct TraceHeading {
        pub project: String,
        pub aim: String,
        pub test: String,
        pub run: String,
        pub outcome: String,
        pub reason: String,
        pub healed: String,
        pub warnings: String,
    }
}

fn packed_step(
    (outline, packed, packed_on): (Vec<u8>, Option<Vec<u8>>, i64),
) -> Option<PackedStep> {
    Some(PackedStep {
        outline: TraceStep::decode(outline.as_slice()).ok()?,
        packed: packed.unwrap_or_default(),
        packed_on: packed_on.try_into().ok(),
    })
}

impl Store {
    pub async fn has_attempt_ended(&self, project: &str, id: &str) -> Result<bool> {
        let sql = "SELECT stage FROM attempts WHERE id = $1 AND project = $2";
        let query = sqlx::query_scalar::<_, i64>(sql).bind(id).bind(project);
        let stage = bounded(TIMEOUT, query.fetch_optional(&self.reader)).await?;
        Ok(stage > Some(AttemptStage::WorkerGone as i64))
    }

    pub async fn trace(&self, project: Option<&str>, id: &str) -> Result<Option<GetTraceResponse>> {
        bounded(TIMEOUT, async {
            let query = "SELECT project, aim, test, run, outcome, reason, healed, warnings FROM attempts
                WHERE id = $1 AND ($2 = '' OR project = $2) ORDER BY started_ms";
            let row = sqlx::query_as::<_, TraceHeading>(query)
                .bind(id)
                .bind(project.unwrap_or(""));
            let Some(heading) = row.fetch_optional(&self.pages).await?
            else {
                return Ok(None);
            };
            let query = "SELECT trace, packed, packed_on FROM decisions WHERE attempt = $1 AND project = $2 ORDER BY number";
            let query = sqlx::query_as(query).bind(id).bind(&heading.project);
            let rows = query.fetch_all(&self.pages).await?;
            let steps = unpack(rows.into_iter().filter_map(packed_step).collect());
            let (mut ends, steps): (Vec<_>, Vec<_>) = steps
                .into_iter()
                .partition(|step| step.number == END_NUMBER);
            let outcome = OutcomeKind::from_str_name(&heading.outcome)
                .unwrap_or_default()
                .into();
            Ok(Some(GetTraceResponse {
                project: heading.project,
                aim: heading.aim,
                test: heading.test,
                run: heading.run,
                outcome,
                reason: heading.reason,
                steps,
                end: ends.pop(),
                healed: heading.healed.lines().map(String::from).collect(),
                warnings: heading.warnings.lines().map(String::from).collect(),
            }))
        })
        .await
    }

    /// Gives up on the attempts that nobody resumed in time. Only one replica is told of each.
    pub async fn end_overdue(&self, now_ms: i64) -> Result<Vec<Overdue>> {
        let query = sqlx::query_as(
            "UPDATE attempts SET stage = 2, outcome = 'OUTCOME_KIND_UNAVAILABLE',
             reason = CASE stage WHEN 0 THEN 'its replica went away, and its worker did not resume' ELSE reason END
             WHERE stage < 2 AND deadline_ms < $1 RETURNING project, owner, run, test, healed",
        );
        let query = query.bind(now_ms - OVERDUE_MS);
        bounded(TIMEOUT, query.fetch_all(&self.writer)).await
    }
}
