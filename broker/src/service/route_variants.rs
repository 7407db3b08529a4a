//! A stored route as people look at it: its variants, and the tests that take each.

use crate::store::{Store, StoreError};
use decision_broker_engine::route::Route;
use decision_broker_proto::v1::RouteSummary;
use std::collections::HashSet;

const MAX_ROUTES_OF_A_TEST: usize = 50;

pub struct RouteVariant<'a> {
    /// From 1, the latest first.
    pub number: usize,
    /// With its route's.
    pub id: String,
    pub route: &'a Route,
    pub tests: Vec<String>,
}

/// The route's id, and the variant's own part if there is one.
pub fn split_route_id(id: &str) -> (&str, Option<&str>) {
    match id.split_once('.') {
        Some((route, variant)) => (route, Some(variant)),
        None => (id, None),
    }
}

fn joined_id(route_id: &str, variant: &Route) -> String {
    format!("{route_id}.{}", variant.variant_id())
}

pub async fn variants_of<'a>(
    store: &Store,
    route_id: &str,
    route: &'a Route,
) -> Result<Vec<RouteVariant<'a>>, StoreError> {
    let mut variants = Vec::new();
    for (number, route) in (1..).zip(route.variants()) {
        variants.push(RouteVariant {
            number,
            id: joined_id(route_id, route),
            tests: store.tests_taking(route_id, &route.variant_id()).await?,
            route,
        });
    }
    Ok(variants)
}

/// The variant that an attempt took, if it is stored. An earlier release did not say which that
/// was, so its attempts have the whole route.
pub async fn taken_variant(
    store: &Store,
    project: &str,
    (route_id, variant_id): (&str, &str),
) -> Result<Option<RouteSummary>, StoreError> {
    let Some((summary, body)) = store.route(Some(project), route_id).await? else {
        return Ok(None);
    };
    if variant_id.is_empty() {
        return Ok(Some(summary));
    }
    let route = Route::parse(body.as_bytes());
    let mut variants = route.iter().flat_map(Route::variants);
    let taken = variants.find(|variant| variant.variant_id() == variant_id);
    Ok(taken.map(|variant| RouteSummary {
        id: joined_id(route_id, variant),
        steps: variant.count_actions() as u32,
        ..summary
    }))
}

/// Of each route, the variant that the test took last. The latest come first.
pub async fn routes_of_test(
    store: &Store,
    project: &str,
    test: &str,
) -> Result<Vec<RouteSummary>, StoreError> {
    let taken = store.routes_taken_by(project, test).await?;
    let (mut routes, mut tried, mut found) = (Vec::new(), HashSet::new(), HashSet::new());
    for (route, variant) in &taken {
        let is_new = !route.is_empty() && !found.contains(route);
        if is_new
            && tried.len() < MAX_ROUTES_OF_A_TEST
            && tried.insert((route, variant))
            && let Some(summary) = taken_variant(store, project, (route, variant)).await?
        {
            found.insert(route);
            routes.push(summary);
        }
    }
    Ok(routes)
}
