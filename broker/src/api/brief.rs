//! Shorter aims over gRPC.

use super::gate::access_of;
use super::status::GrpcResult;
use crate::service::{self, Broker, NoBrief};
use crate::wire;
use decision_broker_engine::convert::brief::{Brief, Steps};
use decision_broker_proto::v1::{brief_service_server::BriefService, *};
use std::sync::Arc;
use tonic::{Request, Response, Status};

pub struct BriefApi(pub Arc<Broker>);

#[tonic::async_trait]
impl BriefService for BriefApi {
    async fn get_models(
        &self,
        request: Request<GetModelsRequest>,
    ) -> GrpcResult<GetModelsResponse> {
        access_of(&request)?;
        let no_price = self.0.config.require_llm_price().err();
        Ok(Response::new(GetModelsResponse {
            has_jev: self.0.has_deciding_model(),
            has_llm: self.0.llm.is_some(),
            llm_problem: no_price.map(|why| why.to_string()).unwrap_or_default(),
        }))
    }

    async fn write_brief(
        &self,
        request: Request<WriteBriefRequest>,
    ) -> GrpcResult<WriteBriefResponse> {
        let access = access_of(&request)?;
        let WriteBriefRequest { run, test, parts } = request.into_inner();
        let steps = Steps::new(parts).map_err(|bad| Status::invalid_argument(bad.to_string()))?;
        let test = wire::test(test.unwrap_or_default());

        let mut response = WriteBriefResponse::default();
        match service::write_brief(&self.0, &access, &wire::run(run), &test, &steps).await {
            Ok(Brief { aim, success }) => (response.aim, response.success) = (aim, success),
            Err(why @ NoBrief::NoLlm) => return Err(Status::failed_precondition(why.to_string())),
            Err(why) => response.problem = why.to_string(),
        }
        Ok(Response::new(response))
    }
}
