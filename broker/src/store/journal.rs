//! Writes what no answer has to wait for, off the hot path and many records to a transaction. Paid calls never pass
//! through here.

use super::{AttemptRow, Store, TIMEOUT, Tally, bounded, ledger, overview, routes, traces};
use crate::ledger::{Caller, Share};
use backon::{ConstantBuilder, Retryable};
use chrono::{DateTime, Utc};
use decision_broker_proto::v1::TraceStep;
use prost::Message;
use std::{sync::Arc, time::Duration};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};

const MAX_BYTES: usize = 48 << 20;
const MAX_RECORDS: usize = 50_000;
/// Small, since on SQLite a reservation waits for the transaction to end.
const PER_TRANSACTION: usize = 64;
/// How long a batch waits out a store that is down.
const RETRY_SECONDS: usize = 120;

pub enum Record {
    Attempt(AttemptRow),
    Tally {
        project: String,
        day: String,
        tally: Tally,
    },
    RouteUsed {
        id: String,
        at_ms: i64,
    },
    Decision {
        caller: Arc<Caller>,
        at_ms: i64,
        step: TraceStep,
    },
    /// An answer that cost nothing, and what it would have.
    Saving {
        id: String,
        at: DateTime<Utc>,
        model: String,
        share: Share,
    },
}

enum Entry {
    Record { record: Box<Record>, _room: OwnedSemaphorePermit },
    Flush(oneshot::Sender<()>),
}

#[derive(Clone)]
pub struct Journal {
    entries: mpsc::Sender<Entry>,
    room: Arc<Semaphore>,
}

impl Journal {
    pub fn start(store: Store) -> Self {
        let (entries, receiver) = mpsc::channel(MAX_RECORDS);
        tokio::spawn(write_all(store, receiver));
        Journal { entries, room: Arc::new(Semaphore::new(MAX_BYTES)) }
    }

    /// Drops the record if the store has fallen too far behind.
    pub fn note(&self, record: Record) {
        let bytes = match &record {
            Record::Decision { step, .. } => step.encoded_len(),
            Record::Attempt(row) => row.aim.len() + row.reason.len(),
            Record::Saving { .. } | Record::RouteUsed { .. } | Record::Tally { .. } => 0,
        };
        let room = self.room.clone().try_acquire_many_owned(bytes as u32).ok();
        if room.is_none_or(|_room| self.entries.try_send(Entry::Record { record: Box::new(record), _room }).is_err()) {
            tracing::debug!("a trace record was dropped, as the store is behind");
        }
    }

    /// Adds to today's totals for the caller's test.
    pub fn tally(&self, caller: &Caller, tally: Tally) {
        let (project, day) = (caller.access.project.clone(), crate::ledger::day(Utc::now()));
        self.note(Record::Tally { project, day, tally: Tally { test: caller.test.clone(), ..tally } });
    }

    /// Waits, for a bounded time, until everything noted so far is written.
    pub async fn flush(&self) {
        let (done, written) = oneshot::channel();
        if self.entries.try_send(Entry::Flush(done)).is_ok() {
            let _ = tokio::time::timeout(TIMEOUT, written).await;
        }
    }
}

async fn write_all(store: Store, mut receiver: mpsc::Receiver<Entry>) {
    let mut batch = Vec::new();
    while receiver.recv_many(&mut batch, PER_TRANSACTION).await > 0 {
        let patience = ConstantBuilder::new().with_delay(Duration::from_secs(1)).with_max_times(RETRY_SECONDS);
        if let Err(error) = (|| bounded(TIMEOUT, write(&store, &batch))).retry(patience).await {
            tracing::warn!(%error, records = batch.len(), "trace records were lost");
        }
        for entry in batch.drain(..) {
            if let Entry::Flush(done) = entry {
                let _ = done.send(());
            }
        }
    }
}

async fn write(store: &Store, batch: &[Entry]) -> sqlx::Result<()> {
    let mut db = store.writer.begin().await?;
    for entry in batch {
        let Entry::Record { record, .. } = entry else { continue };
        match &**record {
            Record::RouteUsed { id, at_ms } => routes::touch(&mut db, id, *at_ms).await?,
            Record::Tally { project, day, tally } => overview::add(&mut db, project, day, tally).await?,
            Record::Attempt(row) => traces::put_attempt(&mut db, row).await?,
            Record::Decision { caller, at_ms, step } => traces::put_decision(&mut db, caller, *at_ms, step).await?,
            Record::Saving { id, at, model, share } => {
                ledger::insert(&mut db, (id, *at, model), "cached", std::slice::from_ref(share)).await?
            }
        }
    }
    db.commit().await
}
