//! Holds each try back until the schedule gives it a slot.

use super::call::{Call, Settled};
use super::schedule::Schedule;
use super::{Stack, UpstreamError};
use parking_lot::Mutex;
use std::sync::Arc;
use tokio::sync::{Notify, oneshot};
use tokio::time::{Instant, sleep_until};
use tower::ServiceExt;

pub struct Pace {
    pub schedule: Mutex<Schedule<oneshot::Sender<()>>>,
    pub queued: Notify,
    pub inner: Stack<Arc<Call>, Settled>,
}

impl Pace {
    pub async fn serve(self: Arc<Self>, call: Arc<Call>) -> Result<Settled, UpstreamError> {
        let (slot, granted) = oneshot::channel();
        let arrived = Instant::now();
        let tokens = call.likely_tokens();
        let lane = (
            call.leader.access.project.as_str(),
            call.leader.run.as_str(),
        );
        if !self
            .schedule
            .lock()
            .push(lane, tokens, call.deadline(), slot, Instant::now())
        {
            return Err(UpstreamError::Busy);
        }
        if self.grant().is_some() {
            self.queued.notify_one();
        }
        // The pace may have dropped since the call was let in.
        if granted.await.is_err() || Instant::now() > call.deadline() {
            return Err(UpstreamError::Busy);
        }
        crate::telemetry::metrics::queued(arrived.elapsed());
        self.schedule
            .lock()
            .grew(tokens, call.likely_tokens(), Instant::now());
        let result = self.inner.clone().oneshot(call).await;
        if let Err(UpstreamError::RateLimited { retry_after }) = result {
            self.schedule.lock().limited(retry_after, Instant::now());
        }
        result
    }

    /// Hands out the slots that are due, and says when the next one is.
    fn grant(&self) -> Option<Instant> {
        let mut schedule = self.schedule.lock();
        while let Some(slot) = schedule.pop(Instant::now()) {
            let _ = slot.send(());
        }
        schedule.next_at()
    }

    /// Runs for the life of the process.
    pub async fn keep_time(self: Arc<Self>) {
        loop {
            match self.grant() {
                Some(next) => sleep_until(next).await,
                None => self.queued.notified().await,
            }
        }
    }
}
