//! The two directions of one attempt's stream.

use super::room::{Claim, Meter, Room};
use crate::attempt::Ending;
use decision_broker_proto::v1::{AttemptRequest, AttemptResponse, OutcomeKind, attempt_request, attempt_response};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio_stream::{StreamExt, wrappers::ReceiverStream};
use tonic::{Code, Status, Streaming, codegen::BoxStream};

/// A worker that has stopped reading is given up on after this long.
const SEND_TIMEOUT: Duration = Duration::from_secs(10);

/// What a node takes once it is a control with its options.
const NODE_BYTES: usize = 600;

/// Why a conversation is over.
pub enum Over {
    Ended(Ending),
    /// The worker broke the protocol, or there is no room for what it sent.
    Refused(Status),
    /// The worker went away. It may resume.
    Gone,
    /// This replica is stopping, and the worker is to resume on another.
    Stopping,
}

impl From<Ending> for Over {
    fn from(ending: Ending) -> Self {
        Over::Ended(ending)
    }
}

impl Over {
    pub fn invalid(problem: impl ToString) -> Self {
        Over::Refused(Status::invalid_argument(problem.to_string()))
    }

    pub fn out_of_order(expected: &str, got: &attempt_request::Message) -> Self {
        let got = match got {
            attempt_request::Message::Start(_) => "start",
            attempt_request::Message::Observation(_) => "observation",
            attempt_request::Message::Verification(_) => "verification",
            attempt_request::Message::GiveUp(_) => "give_up",
        };
        Over::invalid(format!("messages are out of order: expected {expected}, got `{got}`"))
    }
}

pub struct Link {
    requests: Streaming<AttemptRequest>,
    /// Boxed, since a channel sets aside room for 32 messages whatever its bound.
    responses: mpsc::Sender<Box<Result<AttemptResponse, Status>>>,
    room: Room,
    meter: Meter,
    /// For the pages of the last message.
    pages: Claim,
}

impl Link {
    pub fn new(requests: Streaming<AttemptRequest>, room: Room, meter: Meter) -> (Self, BoxStream<AttemptResponse>) {
        let (responses, receiver) = mpsc::channel(4);
        (
            Link { requests, responses, pages: room.claim(), room, meter },
            Box::pin(ReceiverStream::new(receiver).map(|it| *it)),
        )
    }

    pub async fn receive(&mut self) -> Result<attempt_request::Message, Over> {
        self.pages = self.room.claim();
        let message = self.next().await?;
        let pages = match &message {
            attempt_request::Message::Observation(page) => vec![page],
            attempt_request::Message::Start(start) => {
                start.resume.iter().flat_map(|it| it.first.iter().chain(&it.previous)).collect()
            }
            _ => Vec::new(),
        };
        let nodes: usize = pages.iter().flat_map(|page| &page.tree).map(|tree| tree.nodes.len()).sum();
        self.pages.grow(nodes * NODE_BYTES).map_err(Over::Refused)?;
        Ok(message)
    }

    async fn next(&mut self) -> Result<attempt_request::Message, Over> {
        let received = self.requests.message().await;
        self.meter.rewind();
        match received {
            Ok(Some(AttemptRequest { message: Some(attempt_request::Message::GiveUp(it)) })) => {
                Err(Ending::new(OutcomeKind::Timeout, crate::words::clip(&it.reason, 300)).into())
            }
            Ok(Some(AttemptRequest { message: Some(message) })) => Ok(message),
            Ok(Some(_)) => Err(Over::invalid("the message is empty, or of a kind that this broker does not know")),
            Err(status) if status.code() == Code::OutOfRange => Err(Over::invalid(format!(
                "the observation is too large; confine the attempt with `within` ({})",
                status.message()
            ))),
            Err(status) if matches!(status.code(), Code::InvalidArgument | Code::ResourceExhausted) => {
                Err(Over::Refused(status))
            }
            Ok(None) | Err(_) => Err(Over::Gone),
        }
    }

    /// Resolves if the worker hangs up or gives up while it should be waiting for a decision.
    pub async fn interrupted(&mut self) -> Over {
        match self.next().await {
            Ok(message) => Over::out_of_order("no message before the decision", &message),
            // A worker may close its side and go on listening, as grpcurl does.
            Err(Over::Gone) => {
                self.responses.closed().await;
                Over::Gone
            }
            Err(over) => over,
        }
    }

    pub async fn send(&mut self, message: attempt_response::Message) -> Result<(), Over> {
        let response = AttemptResponse { message: Some(message) };
        self.responses.send_timeout(Box::new(Ok(response)), SEND_TIMEOUT).await.map_err(|_| Over::Gone)
    }

    pub async fn refuse(self, status: Status) {
        // If this fails, nobody is left to tell.
        let _ = self.responses.send_timeout(Box::new(Err(status)), SEND_TIMEOUT).await;
    }
}
