//! The gRPC services and HTTP routes: authenticate, convert, call.

mod admin;
mod attempt_stream;
mod attempts;
mod brief;
mod conversation;
mod convert;
mod gate;
mod history;
mod meter;
mod quarantine;
mod routes;
mod sightings;
mod status;
mod systemone;
mod verdicts;

pub use gate::Gate;

use crate::access::{Access, DEFAULT_PROJECT};
use crate::service::Broker;
use crate::{ledger::day, telemetry::metrics};
use axum::{Extension, Router, extract::State, http::StatusCode, middleware, routing::get};
use decision_broker_proto::v1::admin_service_server::AdminServiceServer;
use decision_broker_proto::v1::attempt_service_server::AttemptServiceServer;
use decision_broker_proto::v1::brief_service_server::BriefServiceServer;
use decision_broker_proto::v1::convert_service_server::ConvertServiceServer;
use decision_broker_proto::v1::quarantine_service_server::QuarantineServiceServer;
use decision_broker_proto::v1::route_service_server::RouteServiceServer;
use decision_broker_proto::v1::sighting_service_server::SightingServiceServer;
use decision_broker_proto::v1::verdict_service_server::VerdictServiceServer;
use metrics_exporter_prometheus::PrometheusHandle;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;
use tonic::service::Routes;

/// Room for the largest tree that a page may have.
const MAX_MESSAGE_BYTES: usize = 16 << 20;

const MAX_JUDGE_BYTES: usize = 64 << 20;

/// The gRPC services that need an `Access`.
pub fn services(broker: &Arc<Broker>) -> Routes {
    let services = Routes::new(
        AttemptServiceServer::new(attempts::AttemptsApi(broker.clone()))
            .max_decoding_message_size(MAX_MESSAGE_BYTES),
    )
    .add_service(BriefServiceServer::new(brief::BriefApi(broker.clone())))
    .add_service(AdminServiceServer::new(admin::AdminApi(broker.clone())))
    .add_service(
        ConvertServiceServer::new(convert::ConvertApi(broker.clone()))
            .max_decoding_message_size(MAX_MESSAGE_BYTES),
    )
    .add_service(
        QuarantineServiceServer::new(quarantine::QuarantineApi(broker.clone()))
            .max_decoding_message_size(MAX_JUDGE_BYTES),
    )
    .add_service(RouteServiceServer::new(routes::RoutesApi(broker.clone())))
    .add_service(
        SightingServiceServer::new(sightings::SightingsApi(broker.clone()))
            .max_decoding_message_size(MAX_MESSAGE_BYTES),
    )
    .add_service(
        VerdictServiceServer::new(verdicts::VerdictsApi(broker.clone()))
            .max_decoding_message_size(MAX_JUDGE_BYTES),
    );
    services
        .into_axum_router()
        .layer(middleware::from_fn_with_state(
            broker.memory.clone(),
            meter::meter,
        ))
        .into()
}

pub async fn grpc(broker: &Arc<Broker>, gate: Gate) -> anyhow::Result<Router> {
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter
        .set_serving::<AttemptServiceServer<attempts::AttemptsApi>>()
        .await;
    let draining = broker.draining.clone();
    tokio::spawn(async move {
        draining.cancelled().await;
        reporter
            .set_not_serving::<AttemptServiceServer<attempts::AttemptsApi>>()
            .await;
        reporter
            .set_service_status("", tonic_health::ServingStatus::NotServing)
            .await;
    });
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(decision_broker_proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let guarded = services(broker)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?);
    let guarded = guarded
        .into_axum_router()
        .layer(middleware::from_fn_with_state(Arc::new(gate), gate::guard));
    Ok(Routes::from(guarded)
        .add_service(health)
        .prepare()
        .into_axum_router())
}

/// `pages` are served behind the same gate.
pub fn http(
    broker: &Arc<Broker>,
    gate: Gate,
    pages: Router<Arc<Broker>>,
    recorder: PrometheusHandle,
) -> Router {
    systemone::routes(broker.memory.clone())
        .merge(pages)
        .route("/metrics", get(scrape).layer(Extension(recorder)))
        .layer(middleware::from_fn_with_state(Arc::new(gate), gate::guard))
        .route("/healthz", get("ok\n"))
        .route("/servingz", get(serving))
        .route("/readyz", get(readiness))
        .with_state(broker.clone())
}

async fn scrape(
    State(broker): State<Arc<Broker>>,
    Extension(access): Extension<Access>,
    Extension(recorder): Extension<PrometheusHandle>,
) -> String {
    let now = chrono::Utc::now();
    // Yesterday's projects are read too, so that their gauges fall to zero at midnight.
    let yesterday = day(now - chrono::Days::new(1));
    let today = day(now);
    let patience = Duration::from_secs(2);
    let (spend, tokens) = tokio::join!(
        tokio::time::timeout(patience, broker.store.daily_spend(None, &yesterday)),
        tokio::time::timeout(patience, broker.store.tokens()),
    );
    let tokens = tokens.ok().and_then(Result::ok).unwrap_or_default();
    let projects = tokens
        .iter()
        .filter(|token| !token.revoked)
        .map(|token| token.project.as_str());
    for project in projects.chain([DEFAULT_PROJECT]).collect::<HashSet<_>>() {
        metrics::declare_project(&broker.config, project);
    }
    let mut spend = spend.ok().and_then(Result::ok).unwrap_or_default();
    spend.sort_unstable();
    for (project, day, used) in spend {
        metrics::budget(
            &project,
            if day == today { used as u64 } else { 0 },
            broker.config.budget(&project).day,
        );
    }
    metrics::render(&recorder, broker.attempts.len(), access.confined_to())
}

/// For a load balancer. Replays and cached answers go on while the store is down, so that must not
/// take every replica out.
async fn serving(State(broker): State<Arc<Broker>>) -> (StatusCode, &'static str) {
    if broker.draining.is_cancelled() {
        (StatusCode::SERVICE_UNAVAILABLE, "stopping\n")
    } else {
        (StatusCode::OK, "ok\n")
    }
}

async fn readiness(State(broker): State<Arc<Broker>>) -> (StatusCode, &'static str) {
    if broker.draining.is_cancelled() {
        (StatusCode::SERVICE_UNAVAILABLE, "stopping\n")
    } else if broker.store.ping().await.is_err() {
        (
            StatusCode::SERVICE_UNAVAILABLE,
            "the store is unavailable\n",
        )
    } else {
        (StatusCode::OK, "ok\n")
    }
}
