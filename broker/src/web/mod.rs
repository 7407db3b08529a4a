//! The web pages: rendered on the server, with no script and no outside asset. Templates escape
//! every value.

mod chart;

use crate::access::Access;
use crate::ledger::day;
use crate::links::run_path;
use crate::service::Broker;
use crate::store::{AttemptLine, RunRow, StoreError, Tally};
use crate::telemetry::short_name;
use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::{Extension, Router, routing::get};
use chrono::{DateTime, Days, Utc};
use decision_broker_engine::route::{Route, export};
use decision_broker_engine::text::label;
use decision_broker_proto::v1::{GetTraceResponse, OutcomeKind, RouteSummary, Test, Verdict};
use std::{cmp::Reverse, collections::BTreeSet, sync::Arc};

const DAYS: u64 = 30;
const TOP_TESTS: usize = 6;
const MAX_LISTED: usize = 500;
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";

type Shared = State<Arc<Broker>>;

pub fn routes() -> Router<Arc<Broker>> {
    Router::new()
        .route("/", get(overview))
        .route("/run", get(run))
        .route("/attempts/{id}", get(attempt))
        .route("/routes", get(route_list))
        .route("/routes/{id}", get(route))
}

fn placed_name(test: &Test) -> String {
    crate::wire::test(test.clone()).placed_name()
}

/// Cents where there are any, and otherwise enough decimals to show a single call.
fn usd(nanos: u64) -> String {
    format!(
        "${:.*}",
        if nanos == 0 || nanos >= 100_000_000 {
            2
        } else {
            5
        },
        nanos as f64 / 1e9
    )
}

fn time(ms: i64) -> String {
    DateTime::from_timestamp_millis(ms)
        .unwrap_or_default()
        .format("%Y-%m-%d %H:%M UTC")
        .to_string()
}

fn percent(part: i64, whole: i64) -> i64 {
    part * 100 / whole.max(1)
}

fn outcome(kind: OutcomeKind) -> String {
    if kind == OutcomeKind::Unspecified {
        "running".into()
    } else {
        short_name(kind.as_str_name())
    }
}

fn page(status: StatusCode, template: impl Template) -> Response {
    match template.render() {
        Ok(html) => (
            status,
            [
                (header::CONTENT_SECURITY_POLICY, POLICY),
                (header::CACHE_CONTROL, "no-store"),
            ],
            Html(html),
        )
            .into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

#[derive(Template)]
#[template(path = "problem.html")]
struct Problem {
    status: StatusCode,
    advice: &'static str,
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        page(self.status, self)
    }
}

impl From<StoreError> for Problem {
    fn from(_: StoreError) -> Self {
        Problem {
            status: StatusCode::SERVICE_UNAVAILABLE,
            advice: "The broker's store is unavailable. This page will work again once it is back.",
        }
    }
}

const NOT_FOUND: Problem = Problem {
    status: StatusCode::NOT_FOUND,
    advice: "It may have expired, or belong to a project that your token cannot see.",
};

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Asked {
    project: String,
    id: String,
}

impl Asked {
    /// The project to show, or `None` for all.
    fn scope(&self, access: &Access) -> Result<Option<String>, Problem> {
        let project = access.scope(&self.project).map_err(|_| NOT_FOUND)?;
        Ok(project.map(String::from))
    }
}

#[derive(Template)]
#[template(path = "overview.html")]
struct Overview {
    project: String,
    projects: BTreeSet<String>,
    today: u64,
    budget: u64,
    month: u64,
    total: Tally,
    chart: chart::Chart,
    costliest: Vec<Tally>,
    unstable: Vec<Tally>,
    runs: Vec<RunRow>,
}

async fn overview(
    State(broker): Shared,
    Extension(access): Extension<Access>,
    Query(asked): Query<Asked>,
) -> Result<Response, Problem> {
    let project = asked.scope(&access)?;
    let now = Utc::now();
    let date = |ago| day(now.checked_sub_days(Days::new(ago)).unwrap_or(now));
    let dates: Vec<String> = (0..DAYS).rev().map(date).collect();
    broker.journal.flush().await;
    let (spend, mut tests, runs) = tokio::try_join!(
        broker.store.daily_spend(access.confined_to(), &dates[0]),
        broker.store.tallies(project.as_deref(), &dates[0]),
        broker.store.recent_runs(project.as_deref())
    )?;

    let projects: BTreeSet<String> = spend.iter().map(|(project, ..)| project.clone()).collect();
    let is_shown = |name: &String| project.as_ref().is_none_or(|only| only == name);
    let with_spend = |date: String| {
        let rows = spend
            .iter()
            .filter(|(name, day, _)| *day == date && is_shown(name));
        let spent = rows.map(|(.., used)| *used as u64).sum();
        (date, spent)
    };
    let days: Vec<(String, u64)> = dates.into_iter().map(with_spend).collect();
    let day_budget = |name: &String| broker.config.budget(name).day;
    let budgets = projects
        .iter()
        .filter(|name| is_shown(name))
        .map(day_budget);
    let own_budget = day_budget(project.as_ref().unwrap_or(&access.project));
    let budget = budgets.reduce(u64::saturating_add).unwrap_or(own_budget);

    let mut total = Tally::default();
    for tally in &tests {
        total += tally;
    }
    tests.retain(|tally| !tally.test.is_empty());
    let costliest = tests
        .iter()
        .filter(|tally| tally.cost > 0)
        .take(TOP_TESTS)
        .cloned()
        .collect();
    tests.retain(|tally| tally.unstable > 0);
    tests.sort_by_key(|tally| Reverse((tally.unstable, percent(tally.unstable, tally.attempts))));
    tests.truncate(TOP_TESTS);
    let overview = Overview {
        project: project.unwrap_or_default(),
        projects,
        today: days.last().map_or(0, |(_, spent)| *spent),
        budget,
        month: days.iter().map(|(_, spent)| spent).sum(),
        total,
        chart: chart::chart(&days, budget),
        costliest,
        unstable: tests,
        runs,
    };
    Ok(page(StatusCode::OK, overview))
}

#[derive(Template)]
#[template(path = "run.html")]
struct RunPage {
    project: String,
    run: String,
    attempts: Vec<AttemptLine>,
    verdicts: Vec<Verdict>,
}

async fn run(
    State(broker): Shared,
    Extension(access): Extension<Access>,
    Query(asked): Query<Asked>,
) -> Result<Response, Problem> {
    let project = asked.scope(&access)?.unwrap_or(access.project);
    let run = label(&asked.id, 201);
    broker.journal.flush().await;
    let (attempts, verdicts) = tokio::try_join!(
        broker.store.run_attempts(&project, &run, MAX_LISTED as i64),
        broker.store.run_verdicts(&project, &run)
    )?;
    Ok(page(
        StatusCode::OK,
        RunPage {
            project,
            run,
            attempts,
            verdicts,
        },
    ))
}

#[derive(Template)]
#[template(path = "attempt.html")]
struct AttemptPage {
    trace: GetTraceResponse,
    cost: u64,
}

async fn attempt(
    State(broker): Shared,
    Extension(access): Extension<Access>,
    Path(id): Path<String>,
) -> Result<Response, Problem> {
    let id = label(&id, 64);
    broker.journal.flush().await;
    let trace = broker
        .store
        .trace(access.confined_to(), &id)
        .await?
        .ok_or(NOT_FOUND)?;
    let cost = broker
        .store
        .attempt_usage(&trace.project, &id)
        .await?
        .cost_nano_usd;
    Ok(page(StatusCode::OK, AttemptPage { trace, cost }))
}

#[derive(Template)]
#[template(path = "routes.html")]
struct RouteList {
    routes: Vec<RouteSummary>,
}

async fn route_list(
    State(broker): Shared,
    Extension(access): Extension<Access>,
    Query(asked): Query<Asked>,
) -> Result<Response, Problem> {
    Ok(page(
        StatusCode::OK,
        RouteList {
            routes: broker
                .store
                .routes(asked.scope(&access)?.as_deref(), None)
                .await?,
        },
    ))
}

#[derive(Template)]
#[template(path = "route.html")]
struct RoutePage {
    summary: RouteSummary,
    route: Route,
}

async fn route(
    State(broker): Shared,
    Extension(access): Extension<Access>,
    Path(id): Path<String>,
) -> Result<Response, Problem> {
    let (summary, body) = broker
        .store
        .route(access.confined_to(), &label(&id, 64))
        .await?
        .ok_or(NOT_FOUND)?;
    Ok(page(
        StatusCode::OK,
        RoutePage {
            summary,
            route: Route::parse(body.as_bytes()).ok_or(NOT_FOUND)?,
        },
    ))
}
