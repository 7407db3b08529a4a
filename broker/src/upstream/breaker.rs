//! Fails fast while Jev is down or the account is empty, and lets one call through now and then to
//! see if that is over.

use super::call::{Call, Settled};
use super::{Stack, UpstreamError};
use parking_lot::Mutex;
use std::{sync::Arc, time::Duration};
use tokio::time::Instant;
use tower::ServiceExt;

/// An outage is this many failures in a row, over at least this long. Retries ride out anything
/// shorter.
const OUTAGE_FAILURES: u32 = 5;
const OUTAGE_TIME: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub enum BreakerState {
    #[default]
    Working,
    Failing {
        count: u32,
        since: Instant,
    },
    Paused {
        cause: UpstreamError,
        until: Instant,
    },
}

impl BreakerState {
    fn admit(&mut self, now: Instant) -> Result<(), UpstreamError> {
        match self {
            BreakerState::Paused { cause, until } if now < *until => {
                return Err(UpstreamError::Suspended(Box::new(cause.clone())));
            }
            BreakerState::Paused { until, .. } => *until = now + PAUSE,
            _ => {}
        }
        Ok(())
    }

    fn record(&mut self, error: Option<&UpstreamError>, now: Instant) {
        use UpstreamError::*;
        let was_paused = matches!(self, BreakerState::Paused { .. });
        let pause = |cause: &UpstreamError| BreakerState::Paused {
            cause: cause.clone(),
            until: now + PAUSE,
        };
        *self = match (error, &*self) {
            (Some(error), _) if error.is_brokers_own() => return,
            (Some(cause @ Billing), _) => pause(cause),
            (Some(cause @ (Outage { .. } | Unreachable(_) | Lost(_))), state) => match *state {
                BreakerState::Working => BreakerState::Failing {
                    count: 1,
                    since: now,
                },
                BreakerState::Failing { count, since }
                    if count + 1 < OUTAGE_FAILURES || now < since + OUTAGE_TIME =>
                {
                    BreakerState::Failing {
                        count: count.saturating_add(1),
                        since,
                    }
                }
                _ => pause(cause),
            },
            _ => BreakerState::Working,
        };
        match self {
            BreakerState::Paused { cause, .. } if !was_paused => {
                tracing::error!(%cause, "model calls are paused")
            }
            BreakerState::Working if was_paused => tracing::info!("model calls have resumed"),
            _ => {}
        }
    }
}

pub struct Breaker {
    pub state: Mutex<BreakerState>,
    pub inner: Stack<Arc<Call>, Settled>,
}

impl Breaker {
    pub async fn serve(self: Arc<Self>, call: Arc<Call>) -> Result<Settled, UpstreamError> {
        self.state.lock().admit(Instant::now())?;
        let result = self.inner.clone().oneshot(call).await;
        self.state
            .lock()
            .record(result.as_ref().err(), Instant::now());
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_of_failures_is_no_outage_but_a_lasting_one_is_until_a_probe_succeeds() {
        let mut state = BreakerState::Working;
        let start = Instant::now();
        let down = UpstreamError::Lost(String::new());
        (0..50).for_each(|_| state.record(Some(&down), start));
        assert!(state.admit(start).is_ok());

        state.record(Some(&down), start + OUTAGE_TIME);
        assert!(state.admit(start + OUTAGE_TIME).is_err());
        let later = start + OUTAGE_TIME + PAUSE;
        assert_eq!(
            [state.admit(later).is_ok(), state.admit(later).is_ok()],
            [true, false]
        );
        state.record(None, later);
        assert!(state.admit(later).is_ok());
    }
}
