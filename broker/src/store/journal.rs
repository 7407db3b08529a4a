//! Writes what no decision has to wait for, many records to a statement. Paid calls never pass
//! through here.

use super::{AttemptRow, RunKey, RunNews, Store, TIMEOUT, Tally, Totals};
use super::{bounded, ledger, routes, traces};
use crate::ledger::{Caller, Share};
use backon::{ConstantBuilder, Retryable};
use chrono::{DateTime, Utc};
use decision_broker_proto::v1::TraceStep;
use prost::Message;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{sync::Arc, time::Duration};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::time::timeout;

const MAX_BYTES: usize = 48 << 20;
const MAX_RECORDS: usize = 50_000;
/// Small, since on SQLite a reservation waits for the transaction to end.
const PER_TRANSACTION: usize = 256;
const TALLIES_PER_RECORD: usize = 8;
/// How long records gather while nobody waits for one.
const LINGER: Duration = Duration::from_millis(50);
/// How long an attempt waits for its own row.
const SLOW_STORE: Duration = Duration::from_secs(2);
/// How long a batch waits out a store that is down.
const RETRY_SECONDS: usize = 120;

pub enum Record {
    Attempt(AttemptRow),
    Tallies(Vec<Totals>),
    Run(RunKey, RunNews),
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
    Record {
        record: Box<Record>,
        _room: OwnedSemaphorePermit,
    },
    Flush(oneshot::Sender<()>),
}

#[derive(Default)]
struct Signals {
    hurry: Notify,
    is_failing: AtomicBool,
}

#[derive(Clone)]
pub struct Journal {
    entries: mpsc::Sender<Entry>,
    room: Arc<Semaphore>,
    signals: Arc<Signals>,
}

impl Journal {
    pub fn start(store: Store) -> Self {
        let ((entries, receiver), signals) =
            (mpsc::channel(MAX_RECORDS), Arc::<Signals>::default());
        tokio::spawn(write_all(store, receiver, signals.clone()));
        Journal {
            entries,
            room: Arc::new(Semaphore::new(MAX_BYTES)),
            signals,
        }
    }

    /// Drops the record if the store has fallen too far behind.
    pub fn note(&self, record: Record) {
        let bytes = match &record {
            Record::Decision { step, .. } => step.encoded_len(),
            Record::Tallies(all) => all.iter().map(|totals| totals.test.len()).sum(),
            Record::Attempt(_)
            | Record::Saving { .. }
            | Record::RouteUsed { .. }
            | Record::Run(..) => 0,
        };
        let room = self.room.clone().try_acquire_many_owned(bytes as u32).ok();
        if room.is_none_or(|_room| {
            self.entries
                .try_send(Entry::Record {
                    record: Box::new(record),
                    _room,
                })
                .is_err()
        }) {
            tracing::debug!("a trace record was dropped, as the store is behind");
        }
    }

    /// Waits for the row to be written, so that what a worker is told survives the replica. A store
    /// that is down holds nobody up, since replays must go on without it.
    pub async fn keep(&self, row: AttemptRow) {
        self.note(Record::Attempt(row));
        if !self.signals.is_failing.load(Relaxed) {
            let _ = timeout(SLOW_STORE, self.flush()).await;
        }
    }

    /// Adds to today's totals for the caller's test.
    pub fn tally(&self, caller: &Caller, tally: Tally) {
        self.tally_for(&caller.access.project, [(caller.test.clone(), tally)]);
    }

    pub fn tally_for(&self, project: &str, tests: impl IntoIterator<Item = (String, Tally)>) {
        let day = crate::ledger::day(Utc::now());
        let totals = |(test, tally)| Totals {
            day: day.clone(),
            project: project.into(),
            test,
            tally,
        };
        let mut tests = tests.into_iter().map(totals).peekable();
        while tests.peek().is_some() {
            let some = tests.by_ref().take(TALLIES_PER_RECORD);
            self.note(Record::Tallies(some.collect()));
        }
    }

    /// Waits, for a bounded time, until everything noted so far is written.
    pub async fn flush(&self) {
        let (done, written) = oneshot::channel();
        if self.entries.try_send(Entry::Flush(done)).is_ok() {
            self.signals.hurry.notify_one();
            let _ = timeout(TIMEOUT, written).await;
        }
    }
}

async fn write_all(store: Store, mut receiver: mpsc::Receiver<Entry>, signals: Arc<Signals>) {
    let mut batch = Vec::new();
    while receiver.recv_many(&mut batch, PER_TRANSACTION).await > 0 {
        if batch.len() < PER_TRANSACTION
            && !batch.iter().any(|entry| matches!(entry, Entry::Flush(_)))
        {
            let _ = timeout(LINGER, signals.hurry.notified()).await;
            batch.extend(std::iter::from_fn(|| receiver.try_recv().ok()).take(PER_TRANSACTION));
        }
        let patience = ConstantBuilder::new()
            .with_delay(Duration::from_secs(1))
            .with_max_times(RETRY_SECONDS);
        let written = (|| bounded(TIMEOUT, write(&store, &batch)))
            .retry(patience)
            .notify(|error, _| {
                if !signals.is_failing.swap(true, Relaxed) {
                    tracing::warn!(%error, "traces cannot be written, and wait in memory");
                }
            });
        match written.await {
            Ok(()) => signals.is_failing.store(false, Relaxed),
            Err(error) => tracing::warn!(%error, records = batch.len(), "trace records were lost"),
        }
        for entry in batch.drain(..) {
            if let Entry::Flush(done) = entry {
                let _ = done.send(());
            }
        }
    }
}

/// A statement may touch a row only once, and rows are locked in the order of their keys, so no two
/// replicas deadlock.
async fn write(store: &Store, batch: &[Entry]) -> sqlx::Result<()> {
    let (mut attempts, mut decisions, mut uses) =
        (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    let (mut tallies, mut savings) = (Vec::new(), Vec::new());
    let mut runs: BTreeMap<&RunKey, RunNews> = BTreeMap::new();
    for entry in batch {
        let Entry::Record { record, .. } = entry else {
            continue;
        };
        match &**record {
            Record::Attempt(row) => {
                let latest = attempts
                    .entry((&row.caller.attempt, &row.caller.access.project))
                    .or_insert(row);
                *latest =
                    std::cmp::max_by_key(*latest, row, |row| (row.resumed_ms, row.stage as i64));
            }
            Record::Decision {
                caller,
                at_ms,
                step,
            } => {
                decisions.insert(
                    (&caller.attempt, &caller.access.project, step.number),
                    (&**caller, *at_ms, step),
                );
            }
            Record::RouteUsed { id, at_ms } => drop(uses.insert(id, *at_ms)),
            Record::Tallies(all) => tallies.extend(all),
            Record::Run(key, news) => {
                runs.entry(key)
                    .and_modify(|earlier| earlier.join(news))
                    .or_insert_with(|| news.clone());
            }
            Record::Saving {
                id,
                at,
                model,
                share,
            } => savings.push(((id.as_str(), *at, model.as_str()), share)),
        }
    }
    if batch.iter().all(|entry| matches!(entry, Entry::Flush(_))) {
        return Ok(());
    }
    let mut db = store.writer.begin().await?;
    traces::put_attempts(&mut db, &Vec::from_iter(attempts.into_values())).await?;
    traces::put_decisions(&mut db, &Vec::from_iter(decisions.into_values())).await?;
    for (call, share) in savings {
        ledger::put(&mut db, call, "cached", std::slice::from_ref(share)).await?;
    }
    for (id, at_ms) in uses {
        routes::touch(&mut db, id, at_ms).await?;
    }
    store.add_tallies(&mut db, &tallies).await?;
    store.add_to_days(&mut db, &tallies).await?;
    for (key, news) in runs {
        store.touch_run(&mut db, key, &news).await?;
    }
    db.commit().await
}
