//! Routes, by project and branch.

use super::{Result, Store, TIMEOUT, bounded};
use decision_broker_proto::v1::RouteSummary;
use sqlx::AnyConnection;

type Row = (String, String, String, String, String, i64, i64);

fn summary((id, project, branch, aim, path, steps, used_ms): Row) -> RouteSummary {
    RouteSummary {
        id,
        project,
        branch,
        aim,
        path,
        steps: steps as u32,
        used_ms,
    }
}

pub(super) async fn touch(db: &mut AnyConnection, id: &str, at_ms: i64) -> sqlx::Result<()> {
    sqlx::query("UPDATE routes SET used_ms = $1 WHERE id = $2 AND used_ms < $1")
        .bind(at_ms)
        .bind(id)
        .execute(db)
        .await
        .map(drop)
}

impl Store {
    /// The id and body of the first of two routes that exists and was used after `since_ms`.
    pub async fn find_route(
        &self,
        project: &str,
        [own, base]: &[String; 2],
        since_ms: i64,
    ) -> Result<Option<(String, String)>> {
        let query = "SELECT id, body FROM routes WHERE id IN ($1, $2) AND project = $3 AND used_ms >= $4 ORDER BY id = $1 DESC LIMIT 1";
        bounded(
            TIMEOUT,
            sqlx::query_as(query)
                .bind(own)
                .bind(base)
                .bind(project)
                .bind(since_ms)
                .fetch_optional(&self.reader),
        )
        .await
    }

    pub async fn put_route(&self, route: &RouteSummary, body: &str) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO routes (id, project, branch, aim, path, steps, body, used_ms) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
             ON CONFLICT (id) DO UPDATE SET steps = $6, body = $7, used_ms = $8 WHERE routes.project = $2",
        );
        let query = query
            .bind(&route.id)
            .bind(&route.project)
            .bind(&route.branch)
            .bind(&route.aim)
            .bind(&route.path);
        bounded(
            TIMEOUT,
            query
                .bind(i64::from(route.steps))
                .bind(body)
                .bind(route.used_ms)
                .execute(&self.writer),
        )
        .await
        .map(drop)
    }

    pub async fn routes(
        &self,
        project: Option<&str>,
        branch: Option<&str>,
    ) -> Result<Vec<RouteSummary>> {
        let query = sqlx::query_as(
            "SELECT id, project, branch, aim, path, steps, used_ms FROM routes
             WHERE ($1 = '' OR project = $1) AND ($2 = 0 OR branch = $3) ORDER BY used_ms DESC, id LIMIT 10000",
        );
        let query = query
            .bind(project.unwrap_or(""))
            .bind(i64::from(branch.is_some()))
            .bind(branch.unwrap_or(""));
        Ok(bounded(TIMEOUT, query.fetch_all(&self.reader))
            .await?
            .into_iter()
            .map(summary)
            .collect())
    }

    pub async fn route(
        &self,
        project: Option<&str>,
        id: &str,
    ) -> Result<Option<(RouteSummary, String)>> {
        let query = "SELECT id, project, branch, aim, path, steps, used_ms, body FROM routes WHERE id = $1 AND ($2 = '' OR project = $2)";
        let row = bounded(
            TIMEOUT,
            sqlx::query_as(query)
                .bind(id)
                .bind(project.unwrap_or(""))
                .fetch_optional(&self.reader),
        )
        .await?;
        Ok(
            row.map(|(id, project, branch, aim, path, steps, used_ms, body)| {
                (
                    summary((id, project, branch, aim, path, steps, used_ms)),
                    body,
                )
            }),
        )
    }

    /// False if there is no such route.
    pub async fn forget_route(&self, project: Option<&str>, id: &str) -> Result<bool> {
        let query = sqlx::query("DELETE FROM routes WHERE id = $1 AND ($2 = '' OR project = $2)")
            .bind(id)
            .bind(project.unwrap_or(""));
        Ok(bounded(TIMEOUT, query.execute(&self.writer))
            .await?
            .rows_affected()
            > 0)
    }
}
