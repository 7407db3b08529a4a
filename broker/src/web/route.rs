//! The list of routes, and one route.

use super::format;
use super::paging::{Paged, Paging};
use super::problem::Problem;
use super::render::{Frame, page};
use super::visit::Visit;
use crate::store::{AttemptLine, AttemptsOf, RouteQuery};
use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use decision_broker_engine::route::{Route, export};
use decision_broker_engine::text::label;
use decision_broker_proto::v1::RouteSummary;

const ROUTES_PER_PAGE: usize = 50;
const ATTEMPTS_PER_PAGE: usize = 10;

#[derive(Template)]
#[template(path = "routes.html")]
struct RouteList {
    frame: Frame,
    search: String,
    branch: String,
    routes: Paged<RouteSummary>,
}

pub async fn list(visit: Visit) -> Result<Response, Problem> {
    let paging = Paging::new(&visit, "page", ROUTES_PER_PAGE)?;
    let query = RouteQuery {
        project: visit.scope.as_deref(),
        branch: visit.filter("branch"),
        search: visit.typed("q"),
        test: None,
    };
    let routes = visit.store().routes(query, Some(paging.window())).await?;
    Ok(page(RouteList {
        frame: visit.frame.clone(),
        search: visit.typed("q").into(),
        branch: visit.typed("branch").into(),
        routes: paging.of(routes),
    }))
}

#[derive(Template)]
#[template(path = "route.html")]
struct RoutePage {
    frame: Frame,
    summary: RouteSummary,
    cost: i64,
    code: String,
    route: Route,
    attempts: Paged<AttemptLine>,
}

pub async fn show(visit: Visit, Path(id): Path<String>) -> Result<Response, Problem> {
    let unknown = || Problem::not_found("There is no such route");
    let (store, id) = (visit.store(), &label(&id, 64));
    let found = store.route(visit.access.confined_to(), id).await?;
    let (summary, body) = found.ok_or_else(unknown)?;
    let route = Route::parse(body.as_bytes()).ok_or_else(unknown)?;
    let paging = Paging::new(&visit, "attempts", ATTEMPTS_PER_PAGE)?;
    let (cost, attempts) = tokio::try_join!(
        store.route_cost(id),
        store.attempts(AttemptsOf::Route(id), paging.window()),
    )?;
    Ok(page(RoutePage {
        frame: visit.frame.clone(),
        code: export(&route),
        attempts: paging.of(attempts),
        summary,
        cost,
        route,
    }))
}
