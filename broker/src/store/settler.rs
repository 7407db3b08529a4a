//! Settles calls behind their answers, many to a transaction, so that a call waits for one write and
//! not two. Until then a call stays charged at its reservation, so a crash overspends nothing.

use super::{Settlement, Store, TIMEOUT};
use backon::{ConstantBuilder, Retryable};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::timeout;

/// How long, and for how many calls, settling waits out a store that is down. Past that they stay
/// unconfirmed.
const RETRY_SECONDS: usize = 600;
const MAX_WAITING: usize = 10_000;
/// Small, since reservations wait for the transaction to end.
const PER_TRANSACTION: usize = 64;
/// How long settlements gather while nobody waits for one.
const LINGER: Duration = Duration::from_millis(5);

enum SettlerMessage {
    Settlement(Box<Settlement>),
    Flush(oneshot::Sender<()>),
}

#[derive(Default)]
struct SettlerSignals {
    hurry: Notify,
    unsettled: AtomicUsize,
}

#[derive(Clone)]
pub struct Settler {
    entries: mpsc::Sender<SettlerMessage>,
    signals: Arc<SettlerSignals>,
}

impl Settler {
    pub fn start(store: Store) -> Self {
        let (entries, receiver) = mpsc::channel(MAX_WAITING);
        let signals = Arc::<SettlerSignals>::default();
        tokio::spawn(settle_all(store, receiver, signals.clone()));
        Settler { entries, signals }
    }

    pub fn note(&self, settlement: Settlement) {
        let Ok(place) = self.entries.try_reserve() else {
            let call = settlement.reservation.id;
            tracing::debug!(
                call,
                "a call stays charged at its reservation, as the store is behind"
            );
            return;
        };
        self.signals.unsettled.fetch_add(1, SeqCst);
        place.send(SettlerMessage::Settlement(Box::new(settlement)));
    }

    pub fn is_behind(&self) -> bool {
        self.signals.unsettled.load(SeqCst) > 0
    }

    /// Waits, for a bounded time, until everything noted so far is settled.
    pub async fn flush(&self) {
        let (done, settled) = oneshot::channel();
        if self.is_behind() && self.entries.try_send(SettlerMessage::Flush(done)).is_ok() {
            self.signals.hurry.notify_one();
            let _ = timeout(TIMEOUT, settled).await;
        }
    }
}

async fn settle_all(
    store: Store,
    mut receiver: mpsc::Receiver<SettlerMessage>,
    signals: Arc<SettlerSignals>,
) {
    while let Some(first) = receiver.recv().await {
        if matches!(first, SettlerMessage::Settlement(_)) && receiver.len() < PER_TRANSACTION {
            let _ = timeout(LINGER, signals.hurry.notified()).await;
        }
        let rest = std::iter::from_fn(|| receiver.try_recv().ok());
        let mut settlements = Vec::new();
        let mut waiting = Vec::new();
        for entry in [first].into_iter().chain(rest).take(PER_TRANSACTION) {
            match entry {
                SettlerMessage::Settlement(settlement) => settlements.push(*settlement),
                SettlerMessage::Flush(done) => waiting.push(done),
            }
        }
        if !settlements.is_empty() {
            settle(&store, &settlements).await;
        }
        signals.unsettled.fetch_sub(settlements.len(), SeqCst);
        for done in waiting {
            let _ = done.send(());
        }
    }
}

async fn settle(store: &Store, settlements: &[Settlement]) {
    let patience = ConstantBuilder::new()
        .with_delay(Duration::from_secs(1))
        .with_max_times(RETRY_SECONDS);
    if let Err(error) = (|| store.settle(settlements)).retry(patience).await {
        let calls = settlements.len();
        tracing::warn!(calls, %error, "calls stay charged at their reservations");
    }
}
