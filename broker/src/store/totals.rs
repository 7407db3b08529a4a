//! Reads the running totals. No statement here grows with the ledger.

use super::statement::{BoundValues, Window};
use super::tallies::{COLUMNS, Totals};
use super::{Result, Store};

const MAX_DAYS_OF_PROJECTS: usize = 100_000;
/// Added to the total of each rate, so that 1 of 1 ranks below 21 of 140, and 6 of 6 above it.
const ASSUMED_PASSES: i64 = 10;

/// What a list of tests is ranked by. Those that have none of it are left out.
#[derive(Clone, Copy, PartialEq)]
pub enum Ranking {
    Name,
    Cost,
    /// By cost too, but with every row of `spend`: also those that were free, or of no test.
    Spend,
    Flakes,
    Heals,
    Failures,
    /// Attempts that failed or healed.
    Unstable,
}

impl Ranking {
    fn condition_and_order(self) -> (String, String) {
        let by_rate = |count: &str, total: &str| {
            let rate = format!("{count} * 1000000000 / ({total} + {ASSUMED_PASSES})");
            (
                format!("test <> '' AND {count} > 0"),
                format!("{rate} DESC, {count} DESC, test"),
            )
        };
        let by_cost = |condition: &str| (condition.into(), "cost DESC, test".into());
        match self {
            Ranking::Name => ("test <> ''".into(), "test".into()),
            Ranking::Cost => by_cost("test <> '' AND cost > 0"),
            Ranking::Spend => by_cost("cost + saved + replay_saved + attempts > 0"),
            Ranking::Flakes => by_rate("flaky", "results"),
            Ranking::Heals => by_rate("healed", "attempts"),
            Ranking::Failures => by_rate("failures", "results"),
            Ranking::Unstable => by_rate("unstable", "attempts"),
        }
    }
}

/// `test_totals` with the reservations that are still open, as the ledger counts those too.
fn with_unconfirmed(since: &str) -> String {
    let others = &COLUMNS[1..];
    let zeros = others
        .iter()
        .map(|column| format!("CAST(0 AS BIGINT) AS {column}"));
    format!(
        "WITH unconfirmed AS (
            SELECT project, test, CAST(SUM(cost) AS BIGINT) AS reserved FROM ledger
            WHERE state = 'unconfirmed' AND day >= {since} GROUP BY project, test
         ), totals AS (
            SELECT day, project, test, cost + COALESCE(reserved, 0) AS cost, {}
            FROM test_totals LEFT JOIN unconfirmed USING (project, test)
            UNION ALL SELECT '', project, test, reserved, {} FROM unconfirmed WHERE NOT EXISTS (
                SELECT 1 FROM test_totals WHERE project = unconfirmed.project AND test = unconfirmed.test
            )
         )",
        others.join(", "),
        zeros.collect::<Vec<_>>().join(", "),
    )
}

pub struct TestQuery<'a> {
    pub project: Option<&'a str>,
    /// Part of the name, or a line that has it.
    pub search: &'a str,
    pub ranking: Ranking,
    /// The first of the days that the totals cover.
    pub since: &'a str,
}

impl Store {
    /// Project, day and spend, from the same totals that budgets are held to.
    pub async fn daily_spend(
        &self,
        project: Option<&str>,
        since: &str,
    ) -> Result<Vec<(String, String, i64)>> {
        let mut values = BoundValues::default();
        let sql = format!(
            "SELECT project, substr(key, 5), used FROM accounts WHERE key >= {} AND key <= 'day/9999-12-31' AND {}
             LIMIT {MAX_DAYS_OF_PROJECTS}",
            values.bind(format!("day/{since}")),
            values.equal("project", project),
        );
        self.browse(sql, values).await
    }

    /// For each day and project, without their cost.
    pub async fn day_totals(&self, project: Option<&str>, since: &str) -> Result<Vec<Totals>> {
        let mut values = BoundValues::default();
        let sql = format!(
            "SELECT *, '' AS test FROM day_totals WHERE day >= {} AND {} LIMIT {MAX_DAYS_OF_PROJECTS}",
            values.bind(since),
            values.equal("project", project),
        );
        self.browse(sql, values).await
    }

    pub async fn ranked_tests(&self, query: TestQuery<'_>, window: Window) -> Result<Vec<Totals>> {
        let mut values = BoundValues::default();
        let (condition, order) = query.ranking.condition_and_order();
        let sql = format!(
            "{} SELECT * FROM totals WHERE {condition} AND {} AND {} ORDER BY {order}, project {}",
            with_unconfirmed(&values.bind(query.since)),
            values.equal("project", query.project),
            values.naming_test("test", query.search),
            values.window(window),
        );
        self.browse(sql, values).await
    }

    pub async fn test_totals(
        &self,
        project: &str,
        test: &str,
        since: &str,
    ) -> Result<Option<Totals>> {
        let mut values = BoundValues::default();
        let sql = format!(
            "{} SELECT * FROM totals WHERE project = {} AND test = {}",
            with_unconfirmed(&values.bind(since)),
            values.bind(project),
            values.bind(test),
        );
        Ok(self.browse(sql, values).await?.pop())
    }
}
