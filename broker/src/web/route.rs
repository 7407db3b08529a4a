//! The list of routes, and one route.

use super::format;
use super::paging::{Paged, Paging};
use super::problem::Problem;
use super::render::{Frame, page};
use super::visit::Visit;
use crate::service::{RouteVariant, split_route_id, variants_of};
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
struct RoutePage<'a> {
    frame: Frame,
    summary: RouteSummary,
    cost: i64,
    variants: Vec<RouteVariant<'a>>,
    /// The id of the only variant to show in full.
    chosen: Option<&'a str>,
    attempts: Paged<AttemptLine>,
}

impl RoutePage<'_> {
    fn is_in_full(&self, variant: &RouteVariant) -> bool {
        self.chosen.is_none_or(|id| variant.id == id)
    }

    fn code_of(&self, variant: &RouteVariant) -> String {
        export(variant.route)
    }

    fn code_id(&self, variant: &RouteVariant) -> String {
        match variant.number {
            number if number > 1 && self.chosen.is_none() => format!("code-{number}"),
            _ => "code".into(),
        }
    }
}

pub async fn show(visit: Visit, Path(id): Path<String>) -> Result<Response, Problem> {
    let unknown = || Problem::not_found("There is no such route");
    let (store, id) = (visit.store(), label(&id, 64));
    let (route_id, variant_id) = split_route_id(&id);
    let found = store.route(visit.access.confined_to(), route_id).await?;
    let (summary, body) = found.ok_or_else(unknown)?;
    let route = Route::parse(body.as_bytes()).ok_or_else(unknown)?;
    let mut variants = variants_of(store, route_id, &route).await?;
    if variant_id.is_some() {
        let chosen = variants.iter().position(|variant| variant.id == id);
        let gone = || Problem::not_found("This variant of the route is no longer stored");
        variants[..=chosen.ok_or_else(gone)?].rotate_right(1);
    }
    let paging = Paging::new(&visit, "attempts", ATTEMPTS_PER_PAGE)?;
    let own = AttemptsOf::Route {
        id: route_id,
        variant: variant_id.filter(|_| variants.len() > 1),
    };
    let (cost, attempts) = tokio::try_join!(
        store.route_cost(route_id),
        store.attempts(own, paging.window()),
    )?;
    Ok(page(RoutePage {
        frame: visit.frame.clone(),
        chosen: variant_id.and(Some(&id)),
        attempts: paging.of(attempts),
        summary,
        cost,
        variants,
    }))
}
