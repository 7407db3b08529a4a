//! The failures that results had, the flakes among them, and what people put in quarantine.

use super::statement::{BoundValues, IS_TRUSTED, row};
use super::{REPORT_TIMEOUT, Result, RunKey, Store, TIMEOUT, bounded};
use decision_broker_engine::protocol::Run;
use decision_broker_engine::verdict::quarantine::{FLAKE_DAYS, RecentResult, ResultKey};
use decision_broker_engine::verdict::{TestStatus, is_green};

pub const FLAKE_MS: i64 = FLAKE_DAYS * 86_400_000;
const MAX_ENTRIES: usize = 1000;
const MAX_FAILURES: usize = 200;
const MAX_RESULTS: usize = 500;
/// An outage makes every test flake at once.
const MAX_ANNOUNCED: usize = 10;

row! {
    pub struct FlakeRow {
        pub run: String,
        pub job: String,
        pub try_number: i64,
        pub commit_id: String,
        pub app_errors: String,
        pub effects: String,
        pub page: String,
    }
}

row! {
    /// A failure, over the results that had it.
    pub struct FailureRow {
        pub project: String,
        pub id: String,
        pub test: String,
        pub name: String,
        pub step: String,
        pub times: i64,
        pub seen_ms: i64,
    }
}

row! {
    pub struct AddedRow {
        pub project: String,
        pub id: String,
        pub test: String,
        pub name: String,
        pub step: String,
        pub app_errors: String,
        pub effects: String,
        pub page: String,
        pub reason: String,
        pub added_ms: i64,
        pub expires_ms: i64,
    }
}

row! {
    pub struct RecentRow {
        pub owner: String,
        pub run: String,
        pub job: String,
        pub try_number: i64,
        pub commit_id: String,
        pub branch: String,
        pub standing: String,
        pub passed: i64,
        pub tries: i64,
        pub failed_tries: i64,
        pub times: i64,
        pub at_ms: i64,
    }
}

impl FlakeRow {
    pub fn key(&self) -> ResultKey {
        ResultKey {
            run: self.run.clone(),
            job: self.job.clone(),
            try_number: self.try_number as u32,
            commit: self.commit_id.clone(),
        }
    }
}

/// A condition on a row of `failures`. Its test's pass is one that `is_green`, of the same job.
fn is_flake(values: &mut BoundValues, now_ms: i64) -> String {
    format!(
        "failures.base <> '' AND failures.at_ms > {since} AND failures.at_ms > COALESCE((
            SELECT removed_ms FROM quarantine WHERE project = failures.project AND id = failures.id
         ), 0) AND EXISTS (
            SELECT 1 FROM results WHERE project = failures.project AND test = failures.test AND at_ms > {since}
            AND {IS_TRUSTED} AND commit_id = failures.commit_id AND branch = failures.base AND job = failures.job
            AND passed > 0 AND (try = 0 OR standing IN ('passed', 'flaky'))
         )",
        since = values.bind(now_ms - FLAKE_MS),
    )
}

fn summed(condition: String, rest: &str) -> String {
    format!(
        "SELECT project, id, test, name, MAX(step) AS step, COUNT(*) AS times, MAX(at_ms) AS seen_ms
         FROM failures WHERE {condition} GROUP BY project, id, test, name {rest}"
    )
}

impl Store {
    /// The results on `base` in which the failure was a flake.
    pub async fn flakes(
        &self,
        (project, id): (&str, &str),
        base: &str,
        now_ms: i64,
    ) -> Result<Vec<FlakeRow>> {
        let mut values = BoundValues::default();
        let [project, id, base] = [project, id, base].map(|text| values.bind(text));
        let sql = format!(
            "SELECT run, job, try AS try_number, commit_id, app_errors, effects, page FROM failures
             WHERE project = {project} AND id = {id} AND base = {base} AND {} ORDER BY at_ms DESC LIMIT {MAX_RESULTS}",
            is_flake(&mut values, now_ms),
        );
        self.browse(sql, values).await
    }

    /// All failures that are flakes, or the one with this id.
    pub async fn flaking(
        &self,
        project: Option<&str>,
        id: Option<&str>,
        now_ms: i64,
    ) -> Result<Vec<FailureRow>> {
        let mut values = BoundValues::default();
        let [project, id] =
            [("project", project), ("id", id)].map(|(column, it)| values.equal(column, it));
        let condition = format!("{project} AND {id} AND {}", is_flake(&mut values, now_ms));
        let sql = summed(
            condition,
            &format!("ORDER BY seen_ms DESC LIMIT {MAX_ENTRIES}"),
        );
        self.browse(sql, values).await
    }

    /// The failures that have flaked on this commit and on no other.
    pub async fn first_flaking(
        &self,
        project: &str,
        commit: &str,
        now_ms: i64,
    ) -> Result<Vec<FailureRow>> {
        let mut values = BoundValues::default();
        let [project, commit] = [project, commit].map(|text| values.bind(text));
        let condition = format!(
            "project = {project} AND id IN (
                SELECT id FROM failures WHERE project = {project} AND commit_id = {commit} AND base <> ''
             ) AND {}",
            is_flake(&mut values, now_ms),
        );
        let only_here = format!("HAVING MIN(commit_id) = {commit} AND MAX(commit_id) = {commit}");
        let sql = summed(
            condition,
            &format!("{only_here} ORDER BY id LIMIT {MAX_ANNOUNCED}"),
        );
        self.browse(sql, values).await
    }

    /// Those of trusted runs, the latest first. `test` is what someone typed.
    pub async fn failures(&self, project: Option<&str>, test: &str) -> Result<Vec<FailureRow>> {
        let mut values = BoundValues::default();
        let condition = format!(
            "{} AND {IS_TRUSTED} AND {}",
            values.equal("project", project),
            values.naming_test("name", test),
        );
        let sql = summed(
            condition,
            &format!("ORDER BY seen_ms DESC LIMIT {MAX_FAILURES}"),
        );
        self.browse(sql, values).await
    }

    /// What people have added and has not expired, or the one entry with this id.
    pub async fn added(
        &self,
        project: Option<&str>,
        id: Option<&str>,
        now_ms: i64,
    ) -> Result<Vec<AddedRow>> {
        let mut values = BoundValues::default();
        let [project, id] =
            [("project", project), ("id", id)].map(|(column, it)| values.equal(column, it));
        let sql = format!(
            "SELECT * FROM quarantine WHERE {project} AND {id} AND expires_ms > {} ORDER BY added_ms DESC LIMIT {MAX_ENTRIES}",
            values.bind(now_ms),
        );
        self.browse(sql, values).await
    }

    /// It does nothing if no trusted run has recorded the failure.
    pub async fn add_to_quarantine(
        &self,
        (project, id): (&str, &str),
        reason: &str,
        during_ms: std::ops::Range<i64>,
    ) -> Result<()> {
        let sql = format!(
            "INSERT INTO quarantine SELECT project, id, test, name, step, app_errors, effects, page, $3, $4, $5, 0 FROM failures
             WHERE project = $1 AND id = $2 AND {IS_TRUSTED} ORDER BY at_ms DESC LIMIT 1
             ON CONFLICT (project, id) DO UPDATE SET step = excluded.step, app_errors = excluded.app_errors,
                effects = excluded.effects, page = excluded.page, reason = $3, added_ms = $4, expires_ms = $5"
        );
        let query = sqlx::query(sqlx::AssertSqlSafe(sql)).bind(project).bind(id);
        let query = query.bind(reason).bind(during_ms.start).bind(during_ms.end);
        bounded(REPORT_TIMEOUT, query.execute(&self.writer))
            .await
            .map(drop)
    }

    pub async fn remove_from_quarantine(&self, project: &str, id: &str, now_ms: i64) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO quarantine VALUES ($1, $2, '', '', '', '', '', '', '', 0, 0, $3)
             ON CONFLICT (project, id) DO UPDATE SET expires_ms = 0, removed_ms = $3",
        );
        let query = query.bind(project).bind(id).bind(now_ms);
        bounded(TIMEOUT, query.execute(&self.writer))
            .await
            .map(drop)
    }

    /// The test's results on the run's branch and on its base, the latest first.
    pub async fn recent_results(
        &self,
        (key, run): (&RunKey, &Run),
        (test, failure): (&str, &str),
        now_ms: i64,
    ) -> Result<Vec<RecentResult>> {
        let mut values = BoundValues::default();
        let texts = [
            &*key.project,
            &key.owner,
            &run.branch,
            &run.base_branch,
            test,
            failure,
        ];
        let [project, owner, branch, base, test, failure] = texts.map(|text| values.bind(text));
        let sql = format!(
            "SELECT owner, run, job, try AS try_number, commit_id, branch, standing, passed, tries, failed_tries, at_ms, (
                SELECT COUNT(*) FROM failures WHERE project = results.project AND id = {failure} AND owner = results.owner
                AND run = results.run AND job = results.job AND try = results.try AND commit_id = results.commit_id
             ) AS times FROM results WHERE project = {project} AND test = {test} AND at_ms > {} AND passed + failed > 0
             AND (({IS_TRUSTED} AND branch = {base}) OR (owner || '/' || branch = {owner} || '/' || {branch}))
             ORDER BY at_ms DESC LIMIT {MAX_RESULTS}",
            values.bind(now_ms - FLAKE_MS),
        );
        let recent = |row: RecentRow| {
            let status: TestStatus = row.standing.parse().unwrap_or_default();
            let try_number = row.try_number as u32;
            RecentResult {
                at_ms: row.at_ms,
                is_on_base: row.owner.is_empty()
                    && row.branch == run.base_branch
                    && !row.commit_id.is_empty(),
                // Someone's edits say nothing of the branch's commits.
                is_on_own_branch: (&row.owner, &row.branch) == (&key.owner, &run.branch)
                    && row.commit_id.is_empty() == run.commit.is_empty(),
                is_green: is_green(row.passed > 0, try_number, status),
                tries: row.tries as u32,
                failed_tries: row.failed_tries as u32,
                has_failure: row.times > 0,
                key: ResultKey {
                    run: row.run,
                    job: row.job,
                    try_number,
                    commit: row.commit_id,
                },
            }
        };
        let rows = self.browse(sql, values).await?;
        Ok(rows.into_iter().map(recent).collect())
    }
}
