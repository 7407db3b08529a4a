//! The gRPC services and HTTP routes. They are thin: judgement lives in `attempt`, `page` and `decider`.

mod attempts;
mod conversation;
mod link;

use crate::config::Config;
use crate::upstream::Upstream;
use axum::routing::get;
use decision_broker_proto::v1::attempt_service_server::AttemptServiceServer;
use std::sync::Arc;
use tonic::service::Routes;

/// Room for the largest tree that a page may have.
const MAX_MESSAGE_BYTES: usize = 16 << 20;

/// What every request shares.
pub struct Broker {
    pub config: Config,
    /// Absent without a Jev key or base URL.
    pub upstream: Option<Upstream>,
}

pub async fn grpc(broker: Arc<Broker>) -> anyhow::Result<Routes> {
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_serving::<AttemptServiceServer<attempts::Attempts>>().await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(decision_broker_proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    Ok(Routes::new(AttemptServiceServer::new(attempts::Attempts(broker)).max_decoding_message_size(MAX_MESSAGE_BYTES))
        .add_service(health)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?))
}

pub fn http() -> axum::Router {
    axum::Router::new().route("/healthz", get("ok\n")).route("/readyz", get("ok\n"))
}
