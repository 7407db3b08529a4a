//! A cap on the memory that large requests hold together. Small ones never ask for room, so a flood cannot shut them out.

use axum::body::Body;
use axum::extract::{Request, State};
use futures::{StreamExt, stream};
use parking_lot::Mutex;
use std::{sync::Arc, time::Duration};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout_at};
use tonic::Status;

const FREE_BYTES: usize = 64 << 10;
/// A body is held as it arrived, as it was decoded, and as it is sent on.
const COPIES: usize = 3;
const BODY_TIME: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Room(Arc<Semaphore>);

impl Room {
    pub fn new(bytes: usize) -> Self {
        Room(Arc::new(Semaphore::new(bytes.min(Semaphore::MAX_PERMITS))))
    }

    pub fn claim(&self) -> Claim {
        Claim { room: self.clone(), permit: None, bytes: 0 }
    }
}

/// Holds the most that it has ever needed, until it is dropped.
pub struct Claim {
    room: Room,
    permit: Option<OwnedSemaphorePermit>,
    bytes: usize,
}

impl Claim {
    pub fn grow(&mut self, bytes: usize) -> Result<(), Status> {
        self.bytes = self.bytes.saturating_add(bytes);
        let held = FREE_BYTES + self.permit.as_ref().map_or(0, OwnedSemaphorePermit::num_permits);
        let Some(lacking @ 1..) = self.bytes.checked_sub(held) else { return Ok(()) };
        let more = u32::try_from(lacking).ok().and_then(|it| self.room.0.clone().try_acquire_many_owned(it).ok());
        let more = more.ok_or_else(|| {
            Status::resource_exhausted(
                "the broker has no room for another large request; try again, or raise server.request_bytes",
            )
        })?;
        match &mut self.permit {
            Some(permit) => permit.merge(more),
            None => self.permit = Some(more),
        }
        Ok(())
    }
}

/// The claim of a request's body.
#[derive(Clone)]
pub struct Meter(Arc<Mutex<Claim>>);

impl Meter {
    /// The next message of a stream reuses the buffer of the last.
    pub fn rewind(&self) {
        self.0.lock().bytes = 0;
    }
}

/// Claims room for the body as it arrives. The body then fails with a `Status` if there is none, or if it is too slow.
pub async fn meter(
    State(room): State<Room>,
    request: Request,
    next: axum::middleware::Next,
) -> axum::response::Response {
    let ((mut head, body), meter) = (request.into_parts(), Meter(Arc::new(Mutex::new(room.claim()))));
    // An attempt has a clock of its own.
    let deadline = (!head.uri.path().ends_with("/Attempt")).then(|| Instant::now() + BODY_TIME);
    let chunks = stream::try_unfold((body.into_data_stream(), meter.clone()), move |(mut chunks, meter)| async move {
        let chunk = match deadline {
            None => chunks.next().await,
            Some(deadline) => timeout_at(deadline, chunks.next()).await.map_err(|_| {
                Status::deadline_exceeded(format!("the request did not arrive within {} seconds", BODY_TIME.as_secs()))
            })?,
        };
        let Some(chunk) = chunk.transpose()? else { return Ok::<_, tower::BoxError>(None) };
        meter.0.lock().grow(COPIES * chunk.len())?;
        Ok(Some((chunk, (chunks, meter))))
    });
    head.extensions.insert(meter.clone());
    let response = next.run(Request::from_parts(head, Body::from_stream(chunks.fuse()))).await;
    drop(meter);
    response
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn claims_never_hold_more_than_the_room_and_give_it_all_back(sizes in prop::collection::vec(0..400_000usize, 0..40)) {
            let room = Room::new(1 << 20);
            let granted = |&bytes: &usize| {
                let mut claim = room.claim();
                claim.grow(bytes / 2).and_then(|()| claim.grow(bytes - bytes / 2)).ok().map(|()| claim)
            };
            let claims: Vec<Claim> = sizes.iter().filter_map(granted).collect();
            prop_assert!(claims.iter().map(|it| it.bytes.saturating_sub(FREE_BYTES)).sum::<usize>() <= 1 << 20);
            prop_assert!(room.claim().grow(FREE_BYTES).is_ok());
            drop(claims);
            prop_assert!(room.claim().grow(FREE_BYTES + (1 << 20)).is_ok());
        }
    }
}
