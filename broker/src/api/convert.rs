//! Putting scripted actions into words over gRPC.

use super::attempt_stream::NODE_BYTES;
use super::gate::access_of;
use super::status::GrpcResult;
use crate::service::{Broker, blocking};
use crate::wire;
use decision_broker_engine::convert::phrase::phrase;
use decision_broker_proto::v1::{convert_service_server::ConvertService, *};
use std::sync::Arc;
use tonic::{Request, Response, Status};

/// The page, two copies that lack a control, and the one being tried.
const PAGE_COPIES: usize = 4;
const MAX_TEXTS: usize = 100;
const MAX_TEXT_BYTES: usize = 4000;

pub struct ConvertApi(pub Arc<Broker>);

/// Returns how many nodes the page has.
fn admit(request: &PhraseActionRequest) -> Result<usize, Status> {
    let terms = request
        .locator
        .as_ref()
        .map_or(&[][..], |traits| &traits.terms);
    let mut texts = (terms.iter().chain(&request.inputs)).chain([&request.argument]);
    if terms.len().max(request.inputs.len()) > MAX_TEXTS
        || texts.any(|text| text.len() > MAX_TEXT_BYTES)
    {
        return Err(Status::invalid_argument(format!(
            "send at most {MAX_TEXTS} inputs and terms, of at most {MAX_TEXT_BYTES} bytes each"
        )));
    }
    let tree = (request.observation.as_ref()).and_then(|seen| seen.tree.as_ref());
    Ok(tree.map_or(0, |tree| tree.nodes.len()))
}

#[tonic::async_trait]
impl ConvertService for ConvertApi {
    async fn phrase_action(
        &self,
        request: Request<PhraseActionRequest>,
    ) -> GrpcResult<PhraseActionResponse> {
        access_of(&request)?;
        let request = request.into_inner();
        let mut claim = self.0.memory.claim();
        claim.grow(PAGE_COPIES * NODE_BYTES * admit(&request)?)?;
        let phrasing = blocking(|| {
            let (observation, scripted) = wire::convert::scripted(request)
                .ok_or_else(|| Status::invalid_argument("the action has no verb; send one"))?;
            phrase(&observation, &scripted)
                .map_err(|error| Status::invalid_argument(error.to_string()))
        });
        let phrased = phrasing.await??;
        Ok(Response::new(wire::convert::phrased(phrased)))
    }
}
