//! Finds runs for the web pages.

use super::statement::{Values, row};
use super::{Result, RunKey, Store};

/// Past this many results and attempts, the tests that are sought are in most runs.
const FEW_ROWS: i64 = 500;
const MAX_NAMESAKES: usize = 20;
const MAX_REPORTS: usize = 1000;

/// Where no job has reported its tests, only the attempts can tell.
const RESULT: &str =
    "CASE WHEN failed + errors > 0 OR (jobs = 0 AND failed_attempts > 0) THEN 'failed'
    WHEN missing_shards > 0 THEN 'incomplete' WHEN jobs = 0 THEN 'unreported' ELSE 'passed' END";
const COST: &str = "COALESCE((SELECT used FROM accounts WHERE project = runs.project AND key = 'run/' || runs.owner || '/' || runs.id), 0)";

row! {
    pub struct RunRow {
        pub project: String,
        pub owner: String,
        pub id: String,
        pub branch: String,
        pub commit_id: String,
        pub job: String,
        pub try_number: i64,
        pub started_ms: i64,
        /// `failed`, `incomplete`, `unreported` or `passed`.
        pub result: String,
        pub jobs: i64,
        pub missing_shards: i64,
        pub passed: i64,
        pub flaky: i64,
        pub failed: i64,
        pub skipped: i64,
        pub errors: i64,
        pub attempts: i64,
        pub failed_attempts: i64,
        pub healed: i64,
        pub cost: i64,
    }
}

impl RunRow {
    pub fn key(&self) -> RunKey {
        RunKey {
            project: self.project.clone(),
            owner: self.owner.clone(),
            id: self.id.clone(),
        }
    }
}

row! {
    pub struct JobRow {
        pub job: String,
        pub try_number: i64,
        pub shards: i64,
        pub reported: i64,
    }
}

#[derive(Clone, Copy)]
pub enum RunFilter {
    Failed,
    Passed,
    /// It has a flaky test, whatever its result.
    Flaky,
    Incomplete,
    Unreported,
}

#[derive(Default)]
pub struct RunQuery<'a> {
    pub project: Option<&'a str>,
    pub branch: Option<&'a str>,
    pub result: Option<RunFilter>,
    pub started_ms: Option<std::ops::Range<i64>>,
    /// Part of a run's id, of its commit or of a test's name.
    pub search: &'a str,
    /// When the last run of the page before began, and which it is.
    pub before: Option<(i64, RunKey)>,
}

fn select(rest: String) -> String {
    format!("SELECT *, try AS try_number, {RESULT} AS result, {COST} AS cost FROM ({rest}) AS runs")
}

/// The runs in which a test with such a name has a result or an attempt, as a subquery.
fn runs_of_tests(values: &mut Values, query: &RunQuery) -> String {
    let tests = format!(
        "SELECT project, test FROM test_totals WHERE {} AND {}",
        values.equal("project", query.project),
        values.holding(&["test"], query.search),
    );
    format!(
        "SELECT project, owner, run FROM results WHERE (project, name) IN ({tests})
         UNION ALL SELECT project, owner, run FROM attempts WHERE (project, test) IN ({tests})"
    )
}

impl Store {
    /// A rare test leads to its few runs, and a common one is soon met by going through the runs.
    async fn searching(&self, values: &mut Values, query: &RunQuery<'_>) -> Result<String> {
        if query.search.is_empty() {
            return Ok("true".into());
        }
        let mut counting = Values::default();
        let rows = runs_of_tests(&mut counting, query);
        let sql = format!("SELECT COUNT(*) FROM ({rows} LIMIT {FEW_ROWS}) AS found");
        let count = self.browse::<(i64,)>(sql, counting).await?.pop();
        let by_name = values.holding(&["id", "commit_id"], query.search);
        let own = "project = runs.project AND owner = runs.owner AND run = runs.id";
        Ok(match count.unwrap_or_default() {
            (0,) => by_name,
            (..FEW_ROWS,) => format!(
                "({by_name} OR (project, owner, id) IN ({}))",
                runs_of_tests(values, query)
            ),
            // The offset keeps PostgreSQL from reading either table whole, to hash it.
            _ => format!(
                "({by_name} OR EXISTS (SELECT 1 FROM results WHERE {own} AND {} LIMIT 1 OFFSET 0)
                 OR EXISTS (SELECT 1 FROM attempts WHERE {own} AND {} LIMIT 1 OFFSET 0))",
                values.holding(&["name"], query.search),
                values.holding(&["test"], query.search),
            ),
        })
    }

    /// Latest first.
    pub async fn runs(&self, query: RunQuery<'_>, limit: usize) -> Result<Vec<RunRow>> {
        let mut values = Values::default();
        let mut conditions = vec![
            values.equal("project", query.project),
            values.equal("branch", query.branch),
        ];
        conditions.extend(query.result.map(|filter| match filter {
            RunFilter::Failed => format!("{RESULT} = 'failed'"),
            RunFilter::Passed => format!("{RESULT} = 'passed'"),
            RunFilter::Incomplete => "missing_shards > 0".into(),
            RunFilter::Unreported => "jobs = 0".into(),
            RunFilter::Flaky => "flaky > 0".into(),
        }));
        if let Some(range) = &query.started_ms {
            let [from, until] = [range.start, range.end].map(|ms| values.bind(ms));
            conditions.push(format!("started_ms >= {from} AND started_ms < {until}"));
        }
        if let Some((started_ms, key)) = &query.before {
            let started = values.bind(*started_ms);
            let key = key.bind(&mut values).join(", ");
            conditions.push(format!(
                "started_ms <= {started} AND (started_ms < {started} OR (project, owner, id) < ({key}))"
            ));
        }
        conditions.push(self.searching(&mut values, &query).await?);
        let order = "ORDER BY started_ms DESC, project DESC, owner DESC, id DESC";
        let found = format!(
            "SELECT * FROM runs WHERE {} {order} LIMIT {limit}",
            conditions.join(" AND ")
        );
        self.browse(format!("{} {order}", select(found)), values)
            .await
    }

    /// The runs that have this id. One of `project` and `owner` comes first, then a trusted one.
    pub async fn runs_named(&self, wanted: &RunKey, only: Option<&str>) -> Result<Vec<RunRow>> {
        let mut values = Values::default();
        let [project, owner, id] = wanted.bind(&mut values);
        let within = values.equal("project", only);
        let sql = format!(
            "{} ORDER BY project <> {project}, owner <> {owner}, owner <> '', started_ms DESC LIMIT {MAX_NAMESAKES}",
            select(format!("SELECT * FROM runs WHERE id = {id} AND {within}")),
        );
        self.browse(sql, values).await
    }

    pub async fn jobs(&self, run: &RunKey) -> Result<Vec<JobRow>> {
        let mut values = Values::default();
        let sql = format!(
            "SELECT job, MAX(try) AS try_number, MAX(shards) AS shards, COUNT(*) FILTER (WHERE shard > 0) AS reported
             FROM reports WHERE {} GROUP BY job ORDER BY job LIMIT {MAX_REPORTS}",
            run.condition(&mut values),
        );
        self.browse(sql, values).await
    }
}
