//! Drops what has outlived its retention.

use super::branches::JOB_LIFETIME;
use super::tallies::RECENT_DAYS;
use super::{Result, Store, TIMEOUT, bounded};
use crate::config::Retention;
use crate::ledger::day;
use chrono::{DateTime, Days, Utc};
use sqlx::AssertSqlSafe;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// A budget's total is dropped this long after its last call.
const ACCOUNTS: Duration = Duration::from_secs(35 * 86_400);
/// An alert's key is not raised again for this long.
const ALERTS: Duration = ACCOUNTS;
/// Few, since on SQLite a paid call waits for the statement to end.
const ROWS_PER_STATEMENT: u64 = 200;

/// The first of the days that the tests' totals cover.
pub fn first_recent_day(now: DateTime<Utc>) -> String {
    day(now
        .checked_sub_days(Days::new(RECENT_DAYS - 1))
        .unwrap_or(now))
}

impl Store {
    pub async fn sweep(&self, retention: &Retention, now: DateTime<Utc>) -> Result<()> {
        self.age_totals(&first_recent_day(now)).await?;
        let runs = retention.results.max(retention.traces);
        let totals = runs.max(ACCOUNTS);
        let expired = [
            ("decisions", "at_ms < $1", retention.traces),
            ("attempts", "started_ms < $1", retention.traces),
            ("judged", "at_ms < $1", retention.traces),
            ("verdicts", "at_ms < $1", retention.traces),
            ("results", "at_ms < $1", retention.results),
            ("failures", "at_ms < $1", retention.results),
            (
                "quarantine",
                "expires_ms < $1 AND removed_ms < $1",
                ACCOUNTS,
            ),
            ("reports", "at_ms < $1", runs),
            ("runs", "started_ms < $1 AND seen_ms < $1", runs),
            ("routes", "used_ms < $1", retention.routes),
            ("sightings", "used_ms < $1", retention.sightings),
            // A run's account is its cost, and stays while the run does.
            (
                "accounts",
                "touched_ms < $1 AND key NOT LIKE 'run/%'",
                ACCOUNTS,
            ),
            ("accounts", "touched_ms < $1", totals),
            ("alerts", "at_ms < $1", ALERTS),
            ("branch_jobs", "at_ms < $1", JOB_LIFETIME),
            ("branches", "at_ms < $1", totals),
            ("test_totals", "day < {day_of}$1{end_day_of}", totals),
        ];
        for (table, condition, kept) in expired {
            let before_ms = now.timestamp_millis() - kept.as_millis() as i64;
            self.remove(table, condition, before_ms).await?;
        }
        Ok(())
    }

    async fn remove(&self, table: &str, condition: &str, before_ms: i64) -> Result<()> {
        let sql = self.dialect.spell(&format!(
            "DELETE FROM {table} WHERE {{row}} IN (SELECT {{row}} FROM {table} WHERE {condition} LIMIT {ROWS_PER_STATEMENT})"
        ));
        loop {
            let began = Instant::now();
            let query = sqlx::query(AssertSqlSafe(sql.clone())).bind(before_ms);
            let done = bounded(TIMEOUT, query.execute(&self.writer)).await?;
            if done.rows_affected() < ROWS_PER_STATEMENT {
                return Ok(());
            }
            // It takes at most half of the writer's time.
            sleep(began.elapsed()).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::OpenMode;

    #[tokio::test]
    async fn the_writer_is_free_between_small_parts_of_a_sweep() {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}", folder.path().join("store.db").display());
        let store = Store::open(&url, OpenMode::Migrate).await.unwrap();
        let filling = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
            INSERT INTO decisions (attempt, project, number, at_ms, source, trace) SELECT i, 'p', 1, 0, '', x'' FROM n";
        sqlx::query(filling).execute(&store.writer).await.unwrap();

        let watching = async {
            let mut counts = vec![2000_i64];
            while counts.last() != Some(&0) {
                let count = sqlx::query_scalar("SELECT COUNT(*) FROM decisions");
                counts.push(count.fetch_one(&store.writer).await.unwrap());
            }
            counts
        };
        let retention = Retention::default();
        let sweeping = async { store.sweep(&retention, Utc::now()).await.unwrap() };
        let (counts, ()) = tokio::join!(watching, sweeping);
        assert!(
            counts.windows(2).all(|pair| pair[0] - pair[1] <= 400),
            "{counts:?}"
        );
    }
}
