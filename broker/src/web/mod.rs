//! The web pages: rendered on the server, with no script and no outside asset. Templates escape every value.

mod chart;

use crate::access::Access;
use crate::broker::Broker;
use crate::ledger::day;
use crate::route::Route;
use crate::store::{AttemptLine, RunRow, StoreError, Tally};
use crate::telemetry::short_name;
use crate::verdict::render::test_label;
use crate::words::label;
use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::{Extension, Router, routing::get};
use chrono::{DateTime, Days, Utc};
use decision_broker_proto::v1::{GetTraceResponse, OutcomeKind, RouteSummary, Verdict};
use std::{collections::BTreeSet, sync::Arc};

const DAYS: u64 = 30;
const TOP_TESTS: usize = 6;
const MAX_LISTED: usize = 500;
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";

type Shared = State<Arc<Broker>>;

pub fn routes() -> Router<Arc<Broker>> {
    Router::new()
        .route("/", get(overview))
        .route("/run", get(run))
        .route("/attempts/{id}", get(attempt))
        .route("/routes", get(route_list))
        .route("/routes/{id}", get(route))
}

/// A run's id is any text, so it travels in the query.
pub fn run_path(project: &str, run: &str) -> String {
    format!(
        "/run?{}",
        url::form_urlencoded::Serializer::new(String::new())
            .append_pair("project", project)
            .append_pair("id", run)
            .finish()
    )
}

/// Cents where there are any, and otherwise enough decimals to show a single call.
fn usd(nanos: u64) -> String {
    format!("${:.*}", if nanos == 0 || nanos >= 100_000_000 { 2 } else { 5 }, nanos as f64 / 1e9)
}

fn time(ms: i64) -> String {
    DateTime::from_timestamp_millis(ms).unwrap_or_default().format("%Y-%m-%d %H:%M UTC").to_string()
}

fn percent(part: i64, whole: i64) -> i64 {
    part * 100 / whole.max(1)
}

fn outcome(kind: OutcomeKind) -> String {
    if kind == OutcomeKind::Unspecified { "running".into() } else { short_name(kind.as_str_name()) }
}

fn page(status: StatusCode, template: impl Template) -> Response {
    match template.render() {
        Ok(html) => {
            (status, [(header::CONTENT_SECURITY_POLICY, POLICY), (header::CACHE_CONTROL, "no-store")], Html(html))
                .into_response()
        }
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
        crate::api::scope(access, &self.project).map(|project| project.map(String::from)).map_err(|_| NOT_FOUND)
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
    let (project, store, now) = (asked.scope(&access)?, &broker.store, Utc::now());
    let dates: Vec<String> =
        (0..DAYS).rev().map(|ago| day(now.checked_sub_days(Days::new(ago)).unwrap_or(now))).collect();
    broker.journal.flush().await;
    let (spend, mut tests, runs) = tokio::try_join!(
        store.daily_spend(access.confined_to(), &dates[0]),
        store.tallies(project.as_deref(), &dates[0]),
        store.recent_runs(project.as_deref())
    )?;

    let projects: BTreeSet<String> = spend.iter().map(|(project, ..)| project.clone()).collect();
    let is_shown = |name: &String| project.as_ref().is_none_or(|only| only == name);
    let on = |date: String| {
        (date.clone(), spend.iter().filter(|(name, day, _)| *day == date && is_shown(name)).map(|it| it.2 as u64).sum())
    };
    let days: Vec<(String, u64)> = dates.into_iter().map(on).collect();
    let budgets = projects.iter().filter(|name| is_shown(name)).map(|name| broker.config.budget(name).day);
    let budget = budgets
        .reduce(u64::saturating_add)
        .unwrap_or_else(|| broker.config.budget(project.as_ref().unwrap_or(&access.project)).day);

    let sum = |field: fn(&Tally) -> i64| tests.iter().map(field).sum();
    let total = Tally {
        saved: sum(|it| it.saved),
        decisions: sum(|it| it.decisions),
        replayed: sum(|it| it.replayed),
        attempts: sum(|it| it.attempts),
        unstable: sum(|it| it.unstable),
        ..Tally::default()
    };
    tests.retain(|it| !it.test.is_empty());
    let costliest = tests.iter().filter(|it| it.cost > 0).take(TOP_TESTS).cloned().collect();
    tests.sort_by_key(|it| std::cmp::Reverse((it.unstable, percent(it.unstable, it.attempts))));
    let unstable = tests.into_iter().filter(|it| it.unstable > 0).take(TOP_TESTS).collect();
    let (today, month, chart) =
        (days.last().map_or(0, |it| it.1), days.iter().map(|it| it.1).sum(), chart::chart(&days, budget));
    Ok(page(
        StatusCode::OK,
        Overview {
            project: project.unwrap_or_default(),
            projects,
            today,
            budget,
            month,
            total,
            chart,
            costliest,
            unstable,
            runs,
        },
    ))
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
    let (project, run) = (asked.scope(&access)?.unwrap_or(access.project), label(&asked.id, 201));
    broker.journal.flush().await;
    let (attempts, verdicts) = tokio::try_join!(
        broker.store.run_attempts(&project, &run, MAX_LISTED as i64),
        broker.store.run_verdicts(&project, &run)
    )?;
    Ok(page(StatusCode::OK, RunPage { project, run, attempts, verdicts }))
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
    let trace = broker.store.trace(access.confined_to(), &id).await?.ok_or(NOT_FOUND)?;
    let cost = broker.store.attempt_usage(&trace.project, &id).await?.cost_nano_usd;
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
    Ok(page(StatusCode::OK, RouteList { routes: broker.store.routes(asked.scope(&access)?.as_deref(), None).await? }))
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
    let (summary, body) = broker.store.route(access.confined_to(), &label(&id, 64)).await?.ok_or(NOT_FOUND)?;
    Ok(page(StatusCode::OK, RoutePage { summary, route: Route::parse(body.as_bytes()).ok_or(NOT_FOUND)? }))
}
