//! The `Attempt` call: one task per stream, so that nothing one worker does can hold up another.

use super::{Broker, conversation, link::Link};
use decision_broker_proto::v1::{AttemptRequest, AttemptResponse, attempt_service_server::AttemptService};
use std::sync::Arc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status, Streaming};

pub struct Attempts(pub Arc<Broker>);

#[tonic::async_trait]
impl AttemptService for Attempts {
    type AttemptStream = ReceiverStream<Result<AttemptResponse, Status>>;

    async fn attempt(
        &self,
        request: Request<Streaming<AttemptRequest>>,
    ) -> Result<Response<Self::AttemptStream>, Status> {
        let (link, responses) = Link::new(request.into_inner());
        tokio::spawn(conversation::hold(self.0.clone(), link));
        Ok(Response::new(responses))
    }
}
