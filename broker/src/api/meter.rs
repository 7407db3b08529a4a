//! Claims memory for a request's body as it arrives.

use crate::service::{MemoryBudget, MemoryClaim};
use axum::body::Body;
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use bytes::Bytes;
use futures::{Stream, StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, timeout_at};
use tonic::Status;

/// A body is held as it arrived, as it was decoded, and as it is sent on.
const COPIES: usize = 3;
const BODY_TIME: Duration = Duration::from_secs(60);
const GRPC_HEADER_BYTES: usize = 5;
const STREAMS: [&str; 2] = ["/Attempt", "/JudgeInParts"];

/// The claim of a request's body.
#[derive(Clone)]
pub struct Meter(Arc<Mutex<MemoryClaim>>);

impl Meter {
    /// The next message of a stream reuses the buffer of the last.
    pub fn rewind(&self) {
        self.0.lock().rewind();
    }
}

fn too_slow() -> Status {
    let seconds = BODY_TIME.as_secs();
    Status::deadline_exceeded(format!(
        "the request did not arrive within {seconds} seconds"
    ))
}

/// tonic adds room for a whole message once it has read its length, even if the message came along
/// with that. A stream would then keep a buffer of four times its messages' size.
fn with_length_apart(mut chunk: Bytes) -> impl Stream<Item = Result<Bytes, tower::BoxError>> {
    let header = chunk.split_to(chunk.len().min(GRPC_HEADER_BYTES));
    stream::iter([Ok(header), Ok(chunk)])
}

/// The body fails with a `Status` if there is no memory, or if it is too slow.
pub async fn meter(State(memory): State<MemoryBudget>, request: Request, next: Next) -> Response {
    let (mut head, body) = request.into_parts();
    let meter = Meter(Arc::new(Mutex::new(memory.claim())));
    // A stream has a clock of its own.
    let is_stream = STREAMS.iter().any(|name| head.uri.path().ends_with(name));
    let deadline = (!is_stream).then(|| Instant::now() + BODY_TIME);
    let reading = (body.into_data_stream(), meter.clone());
    let chunks = stream::try_unfold(reading, move |(mut chunks, meter)| async move {
        let chunk = match deadline {
            None => chunks.next().await,
            Some(deadline) => timeout_at(deadline, chunks.next())
                .await
                .map_err(|_| too_slow())?,
        };
        let Some(chunk) = chunk.transpose()? else {
            return Ok::<_, tower::BoxError>(None);
        };
        meter
            .0
            .lock()
            .grow(COPIES * chunk.len())
            .map_err(Status::from)?;
        Ok(Some((chunk, (chunks, meter))))
    });
    head.extensions.insert(meter.clone());
    let body = match is_stream {
        true => Body::from_stream(chunks.map_ok(with_length_apart).try_flatten().fuse()),
        false => Body::from_stream(chunks.fuse()),
    };
    let request = Request::from_parts(head, body);
    let response = next.run(request).await;
    drop(meter);
    response
}
