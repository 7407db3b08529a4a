//! The two directions of one attempt's stream.

use super::meter::Meter;
use crate::service::{Busy, MemoryBudget, MemoryClaim};
use decision_broker_engine::attempt::Breach;
use decision_broker_proto::v1::attempt_request::Message;
use decision_broker_proto::v1::{AttemptRequest, AttemptResponse, Observation, attempt_response};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio_stream::{StreamExt, wrappers::ReceiverStream};
use tonic::{Code, Status, Streaming, codegen::BoxStream};

/// A worker that has stopped reading is given up on after this long.
const SEND_TIMEOUT: Duration = Duration::from_secs(10);

/// What a node takes once it is a control with its options.
pub const NODE_BYTES: usize = 600;

/// Why a stream is over before its attempt has an outcome.
pub enum Over {
    /// The worker broke the protocol, or there is no memory for what it sent.
    Refused(Status),
    /// The worker went away. It may resume.
    Gone,
}

impl Over {
    pub fn invalid(problem: impl ToString) -> Self {
        Over::Refused(Status::invalid_argument(problem.to_string()))
    }
}

impl From<Breach> for Over {
    fn from(breach: Breach) -> Self {
        Over::invalid(breach)
    }
}

impl From<Busy> for Over {
    fn from(busy: Busy) -> Self {
        Over::Refused(Status::resource_exhausted(busy.to_string()))
    }
}

pub struct AttemptStream {
    requests: Streaming<AttemptRequest>,
    /// Boxed, since a channel sets aside room for 32 messages whatever its bound.
    responses: mpsc::Sender<Box<Result<AttemptResponse, Status>>>,
    memory: MemoryBudget,
    meter: Meter,
    /// For the pages of the last message.
    pages: MemoryClaim,
    /// Of the last two pages, which the attempt compares.
    nodes: [usize; 2],
}

fn count_nodes(message: &Message) -> usize {
    let nodes = |page: &Observation| page.tree.as_ref().map_or(0, |tree| tree.nodes.len());
    match message {
        Message::Observation(page) => nodes(page),
        Message::Start(start) => {
            let resumes = start.resume.iter();
            let pages = resumes.flat_map(|resume| resume.first.iter().chain(&resume.previous));
            pages.map(nodes).sum()
        }
        Message::Verification(_) | Message::GiveUp(_) => 0,
    }
}

impl AttemptStream {
    pub fn new(
        requests: Streaming<AttemptRequest>,
        memory: MemoryBudget,
        meter: Meter,
    ) -> (Box<Self>, BoxStream<AttemptResponse>) {
        let (responses, receiver) = mpsc::channel(4);
        let link = AttemptStream {
            requests,
            responses,
            pages: memory.claim(),
            nodes: [0; 2],
            memory,
            meter,
        };
        let unboxed = ReceiverStream::new(receiver).map(|response| *response);
        (Box::new(link), Box::pin(unboxed))
    }

    pub async fn receive(&mut self) -> Result<Box<Message>, Over> {
        self.pages = self.memory.claim();
        let message = self.next().await?;
        let nodes = count_nodes(&message);
        if nodes > 0 {
            self.nodes = [self.nodes[1], nodes];
        }
        let grown = self.pages.grow(nodes * NODE_BYTES);
        grown.map_err(|full| Over::Refused(full.into()))?;
        Ok(message)
    }

    /// How large the pages are that the attempt has in hand.
    pub fn count_nodes(&self) -> usize {
        self.nodes.iter().sum()
    }

    async fn next(&mut self) -> Result<Box<Message>, Over> {
        let received = self.requests.message().await;
        self.meter.rewind();
        let status = match received {
            Ok(Some(AttemptRequest {
                message: Some(message),
            })) => return Ok(Box::new(message)),
            Ok(Some(_)) => Status::invalid_argument(
                "the message is empty, or of a kind that this broker does not know",
            ),
            Ok(None) => return Err(Over::Gone),
            Err(status) => status,
        };
        Err(match status.code() {
            Code::OutOfRange => Over::invalid(format!(
                "the observation is too large; confine the attempt with `within` ({})",
                status.message()
            )),
            Code::InvalidArgument | Code::ResourceExhausted => Over::Refused(status),
            _ => Over::Gone,
        })
    }

    /// Resolves if the worker speaks or hangs up while it should be waiting for a decision.
    pub async fn interruption(&mut self) -> Result<Box<Message>, Over> {
        let next = self.next().await;
        // A worker may close its side and go on listening, as grpcurl does.
        if matches!(next, Err(Over::Gone)) {
            self.responses.closed().await;
        }
        next
    }

    pub async fn send(&mut self, message: attempt_response::Message) -> Result<(), Over> {
        let response = Box::new(Ok(AttemptResponse {
            message: Some(message),
        }));
        let sent = self.responses.send_timeout(response, SEND_TIMEOUT).await;
        sent.map_err(|_| Over::Gone)
    }

    pub async fn refuse(self, status: Status) {
        // If this fails, nobody is left to tell.
        let _ = self
            .responses
            .send_timeout(Box::new(Err(status)), SEND_TIMEOUT)
            .await;
    }
}
