//! Each test's sightings, by project and branch.

use super::{Result, Store, TIMEOUT, bounded};
use decision_broker_engine::protocol::{Run, TestId};
use decision_broker_engine::verdict::sightings;

/// A test's sightings on one branch.
pub struct Kept {
    pub id: String,
    pub commit: String,
    /// Empty unless it was asked for.
    pub body: String,
    pub used_ms: i64,
}

impl Store {
    pub async fn put_sightings(
        &self,
        project: &str,
        run: &Run,
        test: &TestId,
        body: &str,
        at_ms: i64,
    ) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO sightings (id, project, branch, test, commit_id, body, used_ms) VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (id) DO UPDATE SET commit_id = $5, body = $6, used_ms = $7 WHERE sightings.project = $2",
        );
        let query = query
            .bind(sightings::id(project, &run.branch, test))
            .bind(project)
            .bind(&run.branch)
            .bind(test.full_name())
            .bind(&run.commit)
            .bind(body)
            .bind(at_ms);
        bounded(TIMEOUT, query.execute(&self.writer)).await?;
        Ok(())
    }

    /// Those of the run's branch and then those of its base, if they were used after `since_ms`.
    pub async fn sightings(
        &self,
        project: &str,
        run: &Run,
        test: &TestId,
        since_ms: i64,
        with_bodies: bool,
    ) -> Result<Vec<Kept>> {
        let query = sqlx::query_as::<_, (String, String, String, i64)>(
            "SELECT id, commit_id, CASE WHEN $5 = 0 THEN '' ELSE body END, used_ms FROM sightings
             WHERE id IN ($1, $2) AND project = $3 AND used_ms >= $4 ORDER BY id = $1 DESC",
        );
        let query = query
            .bind(sightings::id(project, &run.branch, test))
            .bind(sightings::id(project, &run.base_branch, test))
            .bind(project)
            .bind(since_ms)
            .bind(i64::from(with_bodies));
        let rows = bounded(TIMEOUT, query.fetch_all(&self.reader)).await?;
        let kept = |(id, commit, body, used_ms)| Kept {
            id,
            commit,
            body,
            used_ms,
        };
        Ok(rows.into_iter().map(kept).collect())
    }

    pub async fn touch_sightings(&self, id: &str, at_ms: i64) -> Result<()> {
        let query = sqlx::query("UPDATE sightings SET used_ms = $1 WHERE id = $2 AND used_ms < $1");
        bounded(TIMEOUT, query.bind(at_ms).bind(id).execute(&self.writer)).await?;
        Ok(())
    }
}
