//! Finds runs for the web pages.

use super::statement::{BoundValues, row};
use super::{Result, RunKey, Store};

/// Up to this many results and attempts, the tests that are sought lead to their runs.
const FEW_ROWS: i64 = 200;
/// Up to this many tests, each is looked up in each run.
const FEW_TESTS: usize = 20;
/// A run's times may lag behind those of its attempts by as long as the journal waits.
const LAG_MS: i64 = 600_000;
const MAX_NAMESAKES: usize = 20;
const MAX_REPORTS: usize = 1000;

/// Where no job has reported its tests, only the attempts can tell.
const RESULT: &str =
    "CASE WHEN failed + errors + red_commands > 0 OR (jobs = 0 AND failed_attempts > 0) THEN 'failed'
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
        pub excused: i64,
        pub not_run: i64,
        pub errors: i64,
        pub red_commands: i64,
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
    /// A branch's name, or else part of one.
    pub branch: Option<&'a str>,
    pub result: Option<RunFilter>,
    pub started_ms: Option<std::ops::Range<i64>>,
    /// Part of a run's id, commit or branch, or what names one of its tests.
    pub search: &'a str,
    /// When the last run of the page before began, and which it is.
    pub before: Option<(i64, RunKey)>,
}

fn select(rest: String) -> String {
    format!("SELECT *, try AS try_number, {RESULT} AS result, {COST} AS cost FROM ({rest}) AS runs")
}

/// A condition on a table whose `column` has a test's name.
fn of_tests(values: &mut BoundValues, tests: &[(String, String)], column: &str) -> String {
    let (projects, names): (Vec<_>, Vec<_>) = (tests.iter())
        .map(|(project, name)| (values.bind(project.as_str()), values.bind(name.as_str())))
        .unzip();
    format!(
        "project IN ({}) AND {column} IN ({})",
        projects.join(", "),
        names.join(", ")
    )
}

/// The runs in which the tests have a result or an attempt, as a subquery.
fn runs_of(values: &mut BoundValues, tests: &[(String, String)]) -> String {
    format!(
        "SELECT project, owner, run FROM results WHERE {} UNION ALL SELECT project, owner, run FROM attempts WHERE {}",
        of_tests(values, tests, "name"),
        of_tests(values, tests, "test"),
    )
}

/// A run's attempts matter only if it has no report. The offset keeps PostgreSQL from reading either
/// table whole, to hash it.
fn has_either(result: String, attempt: String) -> String {
    format!(
        "EXISTS (SELECT 1 FROM results WHERE {result} LIMIT 1 OFFSET 0)
         OR (jobs = 0 AND EXISTS (SELECT 1 FROM attempts WHERE {attempt} LIMIT 1 OFFSET 0))"
    )
}

impl Store {
    /// A condition on a run: it has a test with such a name. Each way is quick for its own case.
    async fn having_test(&self, values: &mut BoundValues, query: &RunQuery<'_>) -> Result<String> {
        let mut naming = BoundValues::default();
        let sql = format!(
            "SELECT project, test FROM test_totals WHERE {} AND {} LIMIT {}",
            naming.equal("project", query.project),
            naming.naming_test("test", query.search),
            FEW_TESTS + 1,
        );
        let tests: Vec<(String, String)> = self.browse(sql, naming).await?;
        if tests.is_empty() {
            return Ok("false".into());
        }
        if tests.len() > FEW_TESTS {
            let own = "project = runs.project AND owner = runs.owner AND run = runs.id";
            let [result, attempt] = ["name", "test"]
                .map(|column| format!("{own} AND {}", values.naming_test(column, query.search)));
            return Ok(has_either(result, attempt));
        }

        let mut counting = BoundValues::default();
        let rows = runs_of(&mut counting, &tests);
        let sql = format!("SELECT COUNT(*) FROM ({rows} LIMIT {FEW_ROWS}) AS found");
        if self.browse::<(i64,)>(sql, counting).await?.pop() < Some((FEW_ROWS,)) {
            return Ok(format!(
                "(project, owner, id) IN ({})",
                runs_of(values, &tests)
            ));
        }
        // By the test's own index, at the time of the run. Joined texts keep the run's out of it.
        let own = "project || '/' || owner || '/' || run = runs.project || '/' || runs.owner || '/' || runs.id";
        let [result, attempt] = [("name", "at_ms"), ("test", "started_ms")].map(|(column, time)| {
            let tests = of_tests(values, &tests, column);
            format!("{tests} AND {time} BETWEEN runs.started_ms - {LAG_MS} AND runs.seen_ms + {LAG_MS} AND {own}")
        });
        Ok(has_either(result, attempt))
    }

    /// A whole name means that branch alone, so that `main` does not bring `maintenance`.
    async fn on_branch(&self, values: &mut BoundValues, query: &RunQuery<'_>) -> Result<String> {
        let Some(branch) = query.branch else {
            return Ok("true".into());
        };
        let mut exactly = BoundValues::default();
        let sql = format!(
            "SELECT started_ms FROM runs WHERE {} AND {} ORDER BY started_ms DESC LIMIT 1",
            exactly.equal("branch", query.branch),
            exactly.equal("project", query.project),
        );
        if !self.browse::<(i64,)>(sql, exactly).await?.is_empty() {
            return Ok(values.equal("branch", query.branch));
        }
        let name = branch.trim_start_matches("refs/heads/");
        Ok(values.holding(&["branch"], name.trim_start_matches("origin/")))
    }

    /// Latest first.
    pub async fn runs(&self, query: RunQuery<'_>, limit: usize) -> Result<Vec<RunRow>> {
        let mut values = BoundValues::default();
        let mut conditions = vec![
            values.equal("project", query.project),
            self.on_branch(&mut values, &query).await?,
        ];
        conditions.extend(query.result.map(|filter| match filter {
            RunFilter::Failed => format!("{RESULT} = 'failed'"),
            RunFilter::Passed => format!("{RESULT} = 'passed'"),
            RunFilter::Incomplete => "missing_shards > 0".into(),
            RunFilter::Unreported => "jobs = 0".into(),
            RunFilter::Flaky => "flaky + excused > 0".into(),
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
        if !query.search.is_empty() {
            let by_name = values.holding(&["id", "commit_id", "branch"], query.search);
            let by_commit = values.naming_commit("commit_id", query.search);
            let by_test = self.having_test(&mut values, &query).await?;
            conditions.push(format!("({by_name} OR {by_commit} OR {by_test})"));
        }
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
        let mut values = BoundValues::default();
        let [project, owner, id] = wanted.bind(&mut values);
        let within = values.equal("project", only);
        let sql = format!(
            "{} ORDER BY project <> {project}, owner <> {owner}, owner <> '', started_ms DESC LIMIT {MAX_NAMESAKES}",
            select(format!("SELECT * FROM runs WHERE id = {id} AND {within}")),
        );
        self.browse(sql, values).await
    }

    pub async fn jobs(&self, run: &RunKey) -> Result<Vec<JobRow>> {
        let mut values = BoundValues::default();
        let sql = format!(
            "SELECT job, MAX(try) AS try_number, MAX(shards) AS shards, COUNT(DISTINCT NULLIF(shard, 0)) AS reported
             FROM reports WHERE {} GROUP BY job ORDER BY job LIMIT {MAX_REPORTS}",
            run.condition(&mut values),
        );
        self.browse(sql, values).await
    }
}
