//! Keeps a row for each run, with the counts that its lists show.

use super::statement::BoundValues;
use super::{Connection, Store};
use crate::access::Access;
use decision_broker_engine::protocol::Run;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunKey {
    pub project: String,
    /// The read-only token that made it, or nothing. A fork's build may give any id.
    pub owner: String,
    pub id: String,
}

impl RunKey {
    pub fn new(access: &Access, id: &str) -> Self {
        RunKey {
            project: access.project.clone(),
            owner: access.run_owner().into(),
            id: id.into(),
        }
    }

    /// A condition for any table whose rows belong to a run.
    pub(super) fn condition(&self, values: &mut BoundValues) -> String {
        let [project, owner, id] = self.bind(values);
        format!("project = {project} AND owner = {owner} AND run = {id}")
    }

    pub(super) fn bind(&self, values: &mut BoundValues) -> [String; 3] {
        [&self.project, &self.owner, &self.id].map(|text| values.bind(text.as_str()))
    }
}

/// Something that has happened in a run.
#[derive(Clone, Debug, Default)]
pub struct RunNews {
    /// Of its texts, the first that is not empty is kept.
    pub run: Run,
    pub at_ms: i64,
    pub attempts: i64,
    pub failed_attempts: i64,
    pub healed: i64,
}

impl RunNews {
    pub fn of(run: &Run, at_ms: i64) -> Self {
        RunNews {
            run: run.clone(),
            at_ms,
            ..RunNews::default()
        }
    }

    pub(super) fn join(&mut self, later: &RunNews) {
        if self.run.id.is_empty() || self.run.try_number < later.run.try_number {
            self.run = later.run.clone();
        }
        self.attempts += later.attempts;
        self.failed_attempts += later.failed_attempts;
        self.healed += later.healed;
    }
}

impl Store {
    /// On PostgreSQL this also locks the run until the transaction ends.
    pub(super) async fn touch_run(
        &self,
        db: &mut Connection,
        key: &RunKey,
        news: &RunNews,
    ) -> sqlx::Result<()> {
        let mut values = BoundValues::default();
        key.bind(&mut values);
        let Run {
            branch,
            commit,
            job,
            try_number,
            ..
        } = &news.run;
        for text in [branch, commit, job] {
            values.bind(text.as_str());
        }
        let counts = [news.attempts, news.failed_attempts, news.healed];
        for number in [i64::from(*try_number), news.at_ms]
            .into_iter()
            .chain(counts)
        {
            values.bind(number);
        }
        let sql = "INSERT INTO runs (project, owner, id, branch, commit_id, job, try, started_ms, seen_ms, attempts, failed_attempts, healed)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $8, $9, $10, $11) ON CONFLICT (project, owner, id) DO UPDATE SET
            branch = COALESCE(NULLIF(runs.branch, ''), $4), commit_id = COALESCE(NULLIF(runs.commit_id, ''), $5),
            job = COALESCE(NULLIF(runs.job, ''), $6), try = {greatest}(runs.try, $7), seen_ms = {greatest}(runs.seen_ms, $8),
            attempts = runs.attempts + $9, failed_attempts = runs.failed_attempts + $10, healed = runs.healed + $11";
        values.execute(db, self.dialect.spell(sql)).await.map(drop)
    }
}

/// Where no job has reported, each test with a verdict counts as failed.
pub(super) async fn recount(db: &mut Connection, key: &RunKey) -> sqlx::Result<()> {
    let mut values = BoundValues::default();
    let own = key.condition(&mut values);
    let count =
        |standing| format!("COUNT(*) FILTER (WHERE name <> '' AND standing = '{standing}')");
    let [passed, flaky, failed, skipped, excused, not_run] =
        ["passed", "flaky", "failed", "skipped", "excused", "not_run"].map(count);
    let sql = format!(
        "UPDATE runs SET (passed, flaky, failed, skipped, excused, not_run, errors) = (
            SELECT {passed}, {flaky}, {failed} + (
                SELECT COUNT(*) FROM judged WHERE {own} AND category <> 'flaky' AND NOT EXISTS (SELECT 1 FROM reports WHERE {own})
            ), {skipped}, {excused}, {not_run}, COUNT(*) FILTER (WHERE name = '') FROM results WHERE {own} AND is_latest = 1
         ), (jobs, missing_shards, red_commands, job) = (
            SELECT COUNT(*), COALESCE(SUM(missing), 0), COALESCE(SUM(red), 0), COALESCE(MIN(job), runs.job) FROM (
                SELECT job, MAX(shards) - COUNT(DISTINCT NULLIF(shard, 0)) AS missing, SUM(is_red) AS red
                FROM reports WHERE {own} GROUP BY job
            ) AS each_job
         ) WHERE project = $1 AND owner = $2 AND id = $3"
    );
    values.execute(db, sql).await.map(drop)
}
