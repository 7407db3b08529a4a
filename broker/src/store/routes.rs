//! Routes, by project and branch.

use super::statement::{BoundValues, IS_TRUSTED, Window, row};
use super::{Connection, Result, Store, TIMEOUT, bounded};
use decision_broker_proto::v1::RouteSummary;
use sqlx::AssertSqlSafe;
use std::time::Duration;

const MAX_LISTED: usize = 10_000;
const MAX_SEARCHED_TESTS: usize = 1000;
/// How many of the latest attempts say which tests take which variants.
const LATEST_ATTEMPTS: usize = 200;

/// The route of the attempt called `shown`: the one that it learned if that has been stored, and
/// otherwise the one that it followed. Empty if neither is there.
pub(super) const STORED_ROUTE: &str = "COALESCE((SELECT id FROM routes WHERE id = shown.route),
    (SELECT id FROM routes WHERE id = shown.followed_route), '')";

/// An attempt that failed may have been on another test's variant.
const HAS_COMPLETED: &str = "outcome = 'OUTCOME_KIND_COMPLETED'";

row! {
    #[derive(Clone, PartialEq)]
    pub struct FoundRoute {
        pub id: String,
        pub body: String,
        /// What it cost to learn.
        pub cost: i64,
    }
}

pub struct RouteQuery<'a> {
    pub project: Option<&'a str>,
    pub branch: Option<&'a str>,
    /// Part of its aim, path, branch or id, or of the name of a test that took it.
    pub search: &'a str,
}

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

pub(super) async fn touch(db: &mut Connection, id: &str, at_ms: i64) -> sqlx::Result<()> {
    sqlx::query("UPDATE routes SET used_ms = $1 WHERE id = $2 AND used_ms < $1")
        .bind(at_ms)
        .bind(id)
        .execute(db)
        .await
        .map(drop)
}

impl Store {
    /// The first of the routes that exists and was used after `since_ms`.
    pub async fn find_route(
        &self,
        project: &str,
        ids: &[String],
        since_ms: i64,
        patience: Duration,
    ) -> Result<Option<FoundRoute>> {
        let places = (3..).take(ids.len());
        let listed: Vec<String> = places.clone().map(|at| format!("${at}")).collect();
        let ranks: Vec<String> = places.map(|at| format!("WHEN ${at} THEN {at}")).collect();
        let mut query = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT id, body, cost FROM routes WHERE project = $1 AND used_ms >= $2 AND id IN ({})
             ORDER BY CASE id {} END LIMIT 1",
            listed.join(", "),
            ranks.join(" ")
        )));
        query = query.bind(project).bind(since_ms);
        for id in ids {
            query = query.bind(id);
        }
        bounded(patience, query.fetch_optional(&self.reader)).await
    }

    /// A route that was learned again from the cache keeps the `cost` of the first time.
    pub async fn put_route(&self, route: &RouteSummary, body: &str, cost: i64) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO routes (id, project, branch, aim, path, steps, body, used_ms, cost) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
             ON CONFLICT (id) DO UPDATE SET steps = $6, body = $7, used_ms = $8,
             cost = CASE WHEN routes.cost > $9 THEN routes.cost ELSE $9 END WHERE routes.project = $2",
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
                .bind(cost)
                .execute(&self.writer),
        )
        .await
        .map(drop)
    }

    /// Those used last come first.
    pub async fn routes(
        &self,
        query: RouteQuery<'_>,
        window: Option<Window>,
    ) -> Result<Vec<RouteSummary>> {
        let mut values = BoundValues::default();
        let in_project = values.equal("project", query.project);
        let on_branch = values.equal("branch", query.branch);
        let mut is_found = values.holding(&["aim", "path", "branch", "id"], query.search);
        if !query.search.is_empty() {
            is_found += &format!(
                " OR id IN (SELECT {STORED_ROUTE} FROM (
                    SELECT DISTINCT route, followed_route FROM attempts WHERE {IS_TRUSTED} AND (project, test) IN (
                        SELECT project, test FROM test_totals WHERE {in_project} AND {} LIMIT {MAX_SEARCHED_TESTS}
                    )
                 ) AS shown)",
                values.naming_test("test", query.search),
            );
        }
        let sql = format!(
            "SELECT id, project, branch, aim, path, steps, used_ms FROM routes
             WHERE {in_project} AND {on_branch} AND ({is_found}) ORDER BY used_ms DESC, id {}",
            values.window(window.unwrap_or(Window::first(MAX_LISTED))),
        );
        let rows = self.browse(sql, values).await?;
        Ok(rows.into_iter().map(summary).collect())
    }

    /// The route and the variant of each of the test's latest attempts, latest first.
    pub async fn routes_taken_by(
        &self,
        project: &str,
        test: &str,
    ) -> Result<Vec<(String, String)>> {
        let mut values = BoundValues::default();
        let sql = format!(
            "SELECT {STORED_ROUTE}, variant FROM attempts AS shown
             WHERE project = {} AND test = {} AND {HAS_COMPLETED} AND {IS_TRUSTED}
             ORDER BY started_ms DESC LIMIT {LATEST_ATTEMPTS}",
            values.bind(project),
            values.bind(test),
        );
        self.browse(sql, values).await
    }

    pub async fn tests_taking(&self, route: &str, variant: &str) -> Result<Vec<String>> {
        let mut values = BoundValues::default();
        let sql = format!(
            "SELECT DISTINCT test FROM (
                SELECT test FROM attempts WHERE route <> '' AND route = {} AND variant = {} AND test <> ''
                AND {HAS_COMPLETED} AND {IS_TRUSTED} ORDER BY started_ms DESC LIMIT {LATEST_ATTEMPTS}
             ) AS latest ORDER BY test",
            values.bind(route),
            values.bind(variant),
        );
        let tests = self.browse(sql, values).await?;
        Ok(tests.into_iter().map(|(test,)| test).collect())
    }

    pub async fn route_cost(&self, id: &str) -> Result<i64> {
        let mut values = BoundValues::default();
        let sql = format!("SELECT cost FROM routes WHERE id = {}", values.bind(id));
        let found = self.browse::<(i64,)>(sql, values).await?.pop();
        Ok(found.unwrap_or_default().0)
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
