//! Confirming, listing and forgetting routes over gRPC.

use super::gate::access_of;
use super::status::GrpcResult;
use crate::service::{
    self, Broker, PricedRoute, find_test, now_ms, routes_of_test, split_route_id, variants_of,
};
use crate::store::{RouteQuery, RunKey};
use crate::wire::{self, branch_name};
use decision_broker_engine::route::{self, Route, export};
use decision_broker_engine::text::{label, quote};
use decision_broker_proto::v1::{route_service_server::RouteService, *};
use std::{sync::Arc, time::Duration};
use tonic::{Request, Response, Status};

const MAX_ROUTES_OF_A_TEST: usize = 200;
/// A worker waits five seconds for its confirmation.
const LOOKUP: Duration = Duration::from_secs(3);

pub struct RoutesApi(pub Arc<Broker>);

fn unknown(id: &str) -> Status {
    Status::not_found(format!(
        "there is no route {}; `decision-broker route list` shows the ids",
        quote(id)
    ))
}

fn in_words(variant: &service::RouteVariant) -> RouteVariant {
    let step = |step: &route::RouteStep| RouteStep {
        description: label(&step.sentence, 500),
        effects: (step.awaited_in_words().iter())
            .map(|words| label(words, 500))
            .collect(),
    };
    RouteVariant {
        id: variant.id.clone(),
        tests: variant.tests.clone(),
        steps: variant.route.steps.iter().map(step).collect(),
        has_evidence: variant.route.has_evidence,
    }
}

#[tonic::async_trait]
impl RouteService for RoutesApi {
    async fn confirm_routes(
        &self,
        request: Request<ConfirmRoutesRequest>,
    ) -> GrpcResult<ConfirmRoutesResponse> {
        let access = access_of(&request)?;
        let ConfirmRoutesRequest {
            run,
            routes,
            keep_existing,
        } = request.into_inner();
        if access.is_read_only() {
            return Ok(Response::new(ConfirmRoutesResponse { stored: 0 }));
        }
        if routes.len() > MAX_ROUTES_OF_A_TEST {
            return Err(Status::invalid_argument(format!(
                "confirm at most {MAX_ROUTES_OF_A_TEST} routes at a time"
            )));
        }
        let parsed: Option<Vec<PricedRoute>> =
            routes.iter().map(|json| PricedRoute::parse(json)).collect();
        let parsed = parsed.ok_or_else(|| {
            Status::invalid_argument(
                "a route is not one that a broker sent; pass each outcome's `route` back unchanged",
            )
        })?;
        let run = wire::run(run);
        let branch = &run.branch;
        let since_ms = now_ms() - self.0.config.retention.routes.as_millis() as i64;
        let mut stored = 0;
        for PricedRoute { route, cost } in &parsed {
            if keep_existing {
                let ids = [branch, &run.base_branch].map(|on| route.id(&access.project, on));
                let existing = self
                    .0
                    .store
                    .find_route(&access.project, &ids, since_ms, LOOKUP);
                if existing.await?.is_some() {
                    continue;
                }
            }
            let summary = RouteSummary {
                id: route.id(&access.project, branch),
                project: access.project.clone(),
                branch: branch.clone(),
                aim: label(&route.parts.join("; "), 1000),
                path: label(&route.path, 300),
                steps: route.count_actions() as u32,
                used_ms: now_ms(),
            };
            self.0
                .store
                .put_route(&summary, &route.to_json(), *cost)
                .await?;
            self.0.routes.forget(&summary.id);
            stored += 1;
        }
        Ok(Response::new(ConfirmRoutesResponse { stored }))
    }

    async fn withdraw_routes(
        &self,
        request: Request<WithdrawRoutesRequest>,
    ) -> GrpcResult<WithdrawRoutesResponse> {
        let access = access_of(&request)?;
        let WithdrawRoutesRequest { run, test } = request.into_inner();
        let test = test.ok_or_else(|| Status::invalid_argument("send the `test` that failed"))?;
        let failed = wire::test(test).full_name();
        let run = RunKey::new(&access, &wire::run(run).id);
        self.0.lent_routes.withdraw(&run, |test| test == failed);
        Ok(Response::new(WithdrawRoutesResponse {}))
    }

    async fn list_routes(
        &self,
        request: Request<ListRoutesRequest>,
    ) -> GrpcResult<ListRoutesResponse> {
        let access = access_of(&request)?;
        let asked = request.get_ref();
        let branch = asked.branch.as_deref().map(branch_name);
        let (store, project) = (&self.0.store, access.scope(&asked.project)?);
        let routes = if asked.test.is_empty() {
            let query = RouteQuery {
                project,
                branch: branch.as_deref(),
                search: "",
            };
            store.routes(query, None).await?
        } else {
            self.0.journal.flush().await;
            let test = find_test(store, project, &asked.test).await?;
            let mut routes = routes_of_test(store, &test.project, &test.name).await?;
            routes.retain(|route| branch.as_ref().is_none_or(|only| route.branch == *only));
            routes
        };
        Ok(Response::new(ListRoutesResponse { routes }))
    }

    async fn get_route(&self, request: Request<GetRouteRequest>) -> GrpcResult<GetRouteResponse> {
        let access = access_of(&request)?;
        let id = label(&request.get_ref().id, 64);
        let (route_id, variant_id) = split_route_id(&id);
        let (summary, body) = self
            .0
            .store
            .route(access.confined_to(), route_id)
            .await?
            .ok_or_else(|| unknown(&id))?;
        let route = Route::parse(body.as_bytes()).ok_or_else(|| {
            Status::failed_precondition("the route is from a newer decision-broker; upgrade")
        })?;
        let mut variants = variants_of(&self.0.store, route_id, &route).await?;
        variants.retain(|variant| variant_id.is_none() || variant.id == id);
        let first = variants.first().ok_or_else(|| {
            Status::not_found(format!(
                "there is no variant {}; `decision-broker route show {route_id}` shows those that there are",
                quote(&id)
            ))
        })?;
        Ok(Response::new(GetRouteResponse {
            summary: Some(summary),
            steps: in_words(first).steps,
            has_evidence: first.route.has_evidence,
            code: export(first.route),
            variants: variants.iter().map(in_words).collect(),
        }))
    }

    async fn forget_route(
        &self,
        request: Request<ForgetRouteRequest>,
    ) -> GrpcResult<ForgetRouteResponse> {
        let access = access_of(&request)?;
        let id = label(&request.get_ref().id, 64);
        if access.is_read_only() {
            return Err(Status::permission_denied(
                "a read-only token cannot forget routes",
            ));
        }
        if let (route_id, Some(_)) = split_route_id(&id) {
            return Err(Status::invalid_argument(format!(
                "a route is forgotten with all its variants; give only {}",
                quote(route_id)
            )));
        }
        if !self.0.store.forget_route(access.confined_to(), &id).await? {
            return Err(unknown(&id));
        }
        self.0.routes.forget(&id);
        self.0.lent_routes.forget(&id);
        Ok(Response::new(ForgetRouteResponse {}))
    }
}
