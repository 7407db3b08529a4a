//! Whether a base branch is red, and the jobs that say so. Kept only for projects with a webhook.

use super::alerts::{NewAlert, insert};
use super::statement::{IS_TRUSTED, row};
use super::{REPORT_TIMEOUT, Result, RunKey, Store, TIMEOUT, bounded};
use sqlx::AssertSqlSafe;

/// How the client's id for a run outside CI begins.
pub const LOCAL_RUN: &str = "local-";
/// A job that has not reported for this long was renamed or removed. A weekly one still counts.
pub(super) const JOB_LIFETIME: std::time::Duration = std::time::Duration::from_secs(8 * 86_400);
const MAX_JOBS: usize = 2000;

row! {
    #[derive(Clone, Default)]
    pub struct BranchJob {
        pub run: String,
        pub job: String,
        pub started_ms: i64,
        pub commit_id: String,
        // The commit's first run on the branch.
        pub first_run: String,
        pub first_ms: i64,
        pub is_red: i64,
    }
}

row! {
    /// The tests that a job ran, and how many of them it ran again in another run.
    pub struct RunAgain {
        pub tests: i64,
        pub tests_again: i64,
        pub failed: i64,
        pub failed_again: i64,
    }
}

pub struct BranchState {
    pub is_red: bool,
    pub version: i64,
    pub jobs: Vec<BranchJob>,
}

pub struct BranchChange<'a> {
    pub project: &'a str,
    pub branch: &'a str,
    /// That of the state which it was worked out from.
    pub version: i64,
    pub is_red: bool,
    pub removed: Vec<BranchJob>,
    pub added: Vec<BranchJob>,
    pub alert: Option<NewAlert>,
    pub at_ms: i64,
}

impl Store {
    pub async fn branch(&self, project: &str, branch: &str, now_ms: i64) -> Result<BranchState> {
        bounded(TIMEOUT, async {
            let sql = "SELECT is_red, version FROM branches WHERE project = $1 AND branch = $2";
            let query = sqlx::query_as::<_, (i64, i64)>(sql)
                .bind(project)
                .bind(branch);
            let (is_red, version) = query.fetch_optional(&self.pages).await?.unwrap_or_default();
            let query = sqlx::query_as(AssertSqlSafe(format!(
                "SELECT * FROM branch_jobs WHERE project = $1 AND branch = $2 AND at_ms >= $3
                 ORDER BY is_red DESC, at_ms DESC LIMIT {MAX_JOBS}"
            )));
            let since_ms = now_ms - JOB_LIFETIME.as_millis() as i64;
            let query = query.bind(project).bind(branch).bind(since_ms);
            Ok(BranchState {
                is_red: is_red > 0,
                version,
                jobs: query.fetch_all(&self.pages).await?,
            })
        })
        .await
    }

    /// The id and the start of the commit's first run in CI on this branch.
    pub async fn first_run(
        &self,
        project: &str,
        branch: &str,
        commit: &str,
    ) -> Result<Option<(String, i64)>> {
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT id, started_ms FROM runs WHERE project = $1 AND branch = $2 AND commit_id = $3
             AND {IS_TRUSTED} AND id NOT LIKE '{LOCAL_RUN}%' ORDER BY started_ms, id LIMIT 1"
        )));
        let query = query.bind(project).bind(branch).bind(commit);
        bounded(REPORT_TIMEOUT, query.fetch_optional(&self.reports)).await
    }

    pub async fn run_again(&self, project: &str, job: &BranchJob, run: &str) -> Result<RunAgain> {
        let sql = "SELECT COUNT(*) AS tests, COUNT(*) FILTER (WHERE again) AS tests_again,
                COUNT(*) FILTER (WHERE standing = 'failed') AS failed,
                COUNT(*) FILTER (WHERE standing = 'failed' AND again) AS failed_again
            FROM (
                SELECT standing, test IN (
                    SELECT test FROM results WHERE project = $1 AND owner = '' AND run = $4 AND job = $3 AND standing NOT IN ('skipped', 'not_run')
                ) AS again FROM results WHERE project = $1 AND owner = '' AND run = $2 AND job = $3
                AND is_latest = 1 AND name <> '' AND standing NOT IN ('skipped', 'not_run')
            ) AS earlier";
        let query = sqlx::query_as(sql).bind(project).bind(&job.run);
        let query = query.bind(&job.job).bind(run);
        bounded(REPORT_TIMEOUT, query.fetch_one(&self.reports)).await
    }

    /// The run's jobs in which anything failed, if only once.
    pub async fn jobs_with_failures(&self, run: &RunKey) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT job FROM results
            WHERE project = $1 AND owner = '' AND run = $2 AND is_latest = 1 AND failed > 0";
        let query = sqlx::query_scalar(sql).bind(&run.project).bind(&run.id);
        bounded(REPORT_TIMEOUT, query.fetch_all(&self.reports)).await
    }

    /// The full names of the run's first failed tests.
    pub async fn failed_test_names(&self, run: &RunKey, limit: i64) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT test FROM results WHERE project = $1 AND owner = '' AND run = $2
            AND is_latest = 1 AND name <> '' AND standing = 'failed' ORDER BY test LIMIT $3";
        let query = sqlx::query_scalar(sql).bind(&run.project).bind(&run.id);
        bounded(REPORT_TIMEOUT, query.bind(limit).fetch_all(&self.reports)).await
    }

    /// Writes nothing, and returns `false`, if another replica has changed the branch meanwhile.
    pub async fn change_branch(&self, change: &BranchChange<'_>) -> Result<bool> {
        let of_branch = |sql| sqlx::query(sql).bind(change.project).bind(change.branch);
        bounded(TIMEOUT, async {
            let mut db = self.writer.begin().await?;
            let claim = of_branch(
                "INSERT INTO branches (project, branch, is_red, version, at_ms) VALUES ($1, $2, $3, $4 + 1, $5)
                 ON CONFLICT (project, branch) DO UPDATE SET is_red = $3, version = $4 + 1, at_ms = $5 WHERE branches.version = $4",
            );
            let claim = claim.bind(i64::from(change.is_red)).bind(change.version);
            if claim.bind(change.at_ms).execute(&mut db).await?.rows_affected() == 0 {
                return Ok(false);
            }
            // An added job may have a row that has expired and is not yet swept.
            for job in change.removed.iter().chain(&change.added) {
                let removal = of_branch(
                    "DELETE FROM branch_jobs WHERE project = $1 AND branch = $2 AND run = $3 AND job = $4",
                );
                removal.bind(&job.run).bind(&job.job).execute(&mut db).await?;
            }
            for job in &change.added {
                of_branch(
                    "INSERT INTO branch_jobs (project, branch, run, job, started_ms, commit_id, first_run, first_ms, is_red, at_ms)
                     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
                )
                .bind(&job.run)
                .bind(&job.job)
                .bind(job.started_ms)
                .bind(&job.commit_id)
                .bind(&job.first_run)
                .bind(job.first_ms)
                .bind(job.is_red)
                .bind(change.at_ms)
                .execute(&mut db)
                .await?;
            }
            if let Some(alert) = &change.alert {
                insert(&mut db, alert, &alert.key, &alert.body).await?;
            }
            db.commit().await.map(|()| true)
        })
        .await
    }
}
