//! The only layer that tries again.

use super::call::{Call, Settled};
use super::{Stack, UpstreamError};
use backon::{ExponentialBuilder, Retryable};
use std::{sync::Arc, time::Duration};
use tokio::time::Instant;
use tower::ServiceExt;

const RETRIES: usize = 3;
/// A 429 is no failure of Jev's, and the pace drops with each, so it gets more patience.
const RETRIES_WHEN_LIMITED: usize = 8;

pub struct Retry {
    pub inner: Stack<Arc<Call>, Settled>,
}

impl Retry {
    pub async fn serve(self: Arc<Self>, call: Arc<Call>) -> Result<Settled, UpstreamError> {
        let backoff = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(200))
            .with_max_delay(Duration::from_secs(2))
            .with_max_times(RETRIES_WHEN_LIMITED)
            .with_jitter();
        let mut failures = 0;
        (|| self.inner.clone().oneshot(call.clone()))
            .retry(backoff)
            .when(|error| {
                failures += usize::from(!matches!(error, UpstreamError::RateLimited { .. }));
                error.is_transient() && failures <= RETRIES && !call.is_single_try()
            })
            .adjust(|error, delay| {
                // The backoff is added to a hint, so that callers told the same time do not all
                // return at once.
                let delay = delay?.saturating_add(error.retry_after().unwrap_or_default());
                (delay < call.deadline().saturating_duration_since(Instant::now())).then_some(delay)
            })
            .notify(|error, delay| tracing::debug!(%error, ?delay, "trying again"))
            .await
    }
}
