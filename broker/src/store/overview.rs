//! What the web pages read. No statement here grows with the ledger.

use super::{Result, Store, TIMEOUT, bounded};
use decision_broker_proto::v1::{OutcomeKind, Verdict};
use prost::Message;
use sqlx::{AnyConnection, AssertSqlSafe};

/// What a test adds to the running totals of a day.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub test: String,
    pub cost: i64,
    pub saved: i64,
    pub decisions: i64,
    pub replayed: i64,
    pub attempts: i64,
    /// Attempts that failed or healed.
    pub unstable: i64,
}

impl std::ops::AddAssign<&Tally> for Tally {
    fn add_assign(&mut self, more: &Tally) {
        self.cost += more.cost;
        self.saved += more.saved;
        self.decisions += more.decisions;
        self.replayed += more.replayed;
        self.attempts += more.attempts;
        self.unstable += more.unstable;
    }
}

pub struct RunRow {
    pub project: String,
    pub run: String,
    pub last_ms: i64,
    pub attempts: i64,
    pub failed: i64,
    pub healed: i64,
}

pub struct AttemptLine {
    pub id: String,
    pub test: String,
    pub aim: String,
    pub outcome: OutcomeKind,
    pub healed: Vec<String>,
    pub cost: u64,
}

pub(super) async fn add(
    db: &mut AnyConnection,
    project: &str,
    day: &str,
    tally: &Tally,
) -> sqlx::Result<()> {
    let query = sqlx::query(
        "INSERT INTO tallies (day, project, test, cost, saved, decisions, replayed, attempts, unstable) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
         ON CONFLICT (day, project, test) DO UPDATE SET cost = tallies.cost + $4, saved = tallies.saved + $5, decisions = tallies.decisions + $6,
         replayed = tallies.replayed + $7, attempts = tallies.attempts + $8, unstable = tallies.unstable + $9",
    );
    let Tally {
        test,
        cost,
        saved,
        decisions,
        replayed,
        attempts,
        unstable,
    } = tally;
    query
        .bind(day)
        .bind(project)
        .bind(test)
        .bind(cost)
        .bind(saved)
        .bind(decisions)
        .bind(replayed)
        .bind(attempts)
        .bind(unstable)
        .execute(db)
        .await
        .map(drop)
}

impl Store {
    /// Project, day and spend, from the same totals that budgets are held to.
    pub async fn daily_spend(
        &self,
        project: Option<&str>,
        since: &str,
    ) -> Result<Vec<(String, String, i64)>> {
        let query = "SELECT project, substr(key, 5), used FROM accounts WHERE key >= $2 AND key <= 'day/9999-12-31' AND ($1 = '' OR project = $1)";
        bounded(
            TIMEOUT,
            sqlx::query_as(query)
                .bind(project.unwrap_or(""))
                .bind(format!("day/{since}"))
                .fetch_all(&self.reader),
        )
        .await
    }

    /// One for each test, since a day.
    pub async fn tallies(&self, project: Option<&str>, since: &str) -> Result<Vec<Tally>> {
        let sums = [
            "cost",
            "saved",
            "decisions",
            "replayed",
            "attempts",
            "unstable",
        ]
        .map(|column| format!("CAST(SUM({column}) AS BIGINT)"))
        .join(", ");
        let query = format!(
            "SELECT test, {sums} FROM tallies WHERE day >= $2 AND ($1 = '' OR project = $1) GROUP BY test ORDER BY 2 DESC LIMIT 100000"
        );
        let rows = bounded(
            TIMEOUT,
            sqlx::query_as(AssertSqlSafe(query))
                .bind(project.unwrap_or(""))
                .bind(since)
                .fetch_all(&self.reader),
        )
        .await?;
        let tally = |(test, cost, saved, decisions, replayed, attempts, unstable)| Tally {
            test,
            cost,
            saved,
            decisions,
            replayed,
            attempts,
            unstable,
        };
        Ok(rows.into_iter().map(tally).collect())
    }

    /// The runs of the latest attempts and verdicts.
    pub async fn recent_runs(&self, project: Option<&str>) -> Result<Vec<RunRow>> {
        let query = "SELECT project, run, MAX(at_ms), CAST(SUM(attempt) AS BIGINT), CAST(SUM(failed) AS BIGINT), CAST(SUM(healed) AS BIGINT) FROM (
              SELECT * FROM (SELECT project, run, started_ms AS at_ms, 1 AS attempt,
                  CASE WHEN stage > 0 AND outcome <> 'OUTCOME_KIND_COMPLETED' THEN 1 ELSE 0 END AS failed, CASE WHEN healed <> '' THEN 1 ELSE 0 END AS healed
                FROM attempts WHERE $1 = '' OR project = $1 ORDER BY started_ms DESC LIMIT 20000) AS latest
              UNION ALL SELECT project, run, at_ms, 0, 0, 0 FROM verdicts WHERE $1 = '' OR project = $1
            ) AS events GROUP BY project, run ORDER BY 3 DESC LIMIT 12";
        let rows = bounded(
            TIMEOUT,
            sqlx::query_as(query)
                .bind(project.unwrap_or(""))
                .fetch_all(&self.reader),
        )
        .await?;
        Ok(rows
            .into_iter()
            .map(|(project, run, last_ms, attempts, failed, healed)| RunRow {
                project,
                run,
                last_ms,
                attempts,
                failed,
                healed,
            })
            .collect())
    }

    /// Those that failed or healed come first.
    pub async fn run_attempts(
        &self,
        project: &str,
        run: &str,
        limit: i64,
    ) -> Result<Vec<AttemptLine>> {
        let query = "SELECT id, test, aim, outcome, healed,
              (SELECT CAST(COALESCE(SUM(cost), 0) AS BIGINT) FROM ledger WHERE attempt <> '' AND attempt = shown.id AND project = $1)
            FROM (SELECT * FROM attempts WHERE project = $1 AND run = $2 ORDER BY outcome = 'OUTCOME_KIND_COMPLETED', healed = '', started_ms LIMIT $3) AS shown
            ORDER BY outcome = 'OUTCOME_KIND_COMPLETED', healed = '', started_ms";
        let rows = bounded(
            TIMEOUT,
            sqlx::query_as(query)
                .bind(project)
                .bind(run)
                .bind(limit)
                .fetch_all(&self.reader),
        )
        .await?;
        let line = |(id, test, aim, outcome, healed, cost): (_, _, _, String, String, i64)| {
            let outcome = OutcomeKind::from_str_name(&outcome).unwrap_or_default();
            AttemptLine {
                id,
                test,
                aim,
                outcome,
                healed: healed.lines().map(String::from).collect(),
                cost: cost as u64,
            }
        };
        Ok(rows.into_iter().map(line).collect())
    }

    pub async fn run_verdicts(&self, project: &str, run: &str) -> Result<Vec<Verdict>> {
        let query = sqlx::query_scalar::<_, Vec<u8>>(
            "SELECT verdict FROM verdicts WHERE project = $1 AND run = $2 ORDER BY at_ms, test LIMIT 200",
        );
        let rows = bounded(
            TIMEOUT,
            query.bind(project).bind(run).fetch_all(&self.reader),
        )
        .await?;
        Ok(rows
            .iter()
            .filter_map(|bytes| Verdict::decode(bytes.as_slice()).ok())
            .collect())
    }
}
