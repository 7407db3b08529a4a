//! The only layer that tries again.

use super::{Call, Reply, Stack, UpstreamError};
use backon::{ExponentialBuilder, Retryable};
use std::time::Duration;
use tokio::time::Instant;
use tower::ServiceExt;

const RETRIES: usize = 3;

pub async fn retry(inner: Stack<Call, Reply>, call: Call) -> Result<Reply, UpstreamError> {
    let backoff = ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(200))
        .with_max_delay(Duration::from_secs(4))
        .with_max_times(RETRIES)
        .with_jitter();
    (|| inner.clone().oneshot(call.clone()))
        .retry(backoff)
        .when(UpstreamError::is_transient)
        .adjust(|error, delay| {
            // The backoff is added to a hint, so that callers told the same time do not all return at once.
            let delay = delay?.saturating_add(error.retry_after().unwrap_or_default());
            (delay < call.deadline.saturating_duration_since(Instant::now())).then_some(delay)
        })
        .notify(|error, delay| tracing::debug!(%error, ?delay, "trying Jev again"))
        .await
}
