//! Writes what no decision has to wait for, many records to a statement. Reservations never pass
//! through here.

use super::settler::Settler;
use super::{
    AttemptRow, AttemptStage, Fault, PackedStep, RunKey, RunNews, Store, TIMEOUT, Tally, Totals,
    bounded, ledger, routes, tokens, traces,
};
use crate::access::Access;
use crate::ledger::{Caller, Share};
use backon::{ConstantBuilder, Retryable};
use chrono::{DateTime, Utc};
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
        step: PackedStep,
    },
    /// An answer that cost nothing, and what it would have.
    Saving {
        id: String,
        at: DateTime<Utc>,
        model: String,
        share: Share,
    },
}

impl Record {
    fn access(&self) -> Option<&Access> {
        match self {
            Record::Attempt(AttemptRow { caller, .. })
            | Record::Decision { caller, .. }
            | Record::Saving {
                share: Share { caller, .. },
                ..
            } => Some(&caller.access),
            Record::Tallies(_) | Record::Run(..) | Record::RouteUsed { .. } => None,
        }
    }
}

struct Noted {
    record: Record,
    /// The token that it was made with, if that went unchecked. It is checked before the write.
    unchecked: Option<String>,
    _memory: OwnedSemaphorePermit,
}

fn unchecked(access: &Access) -> Option<String> {
    access.is_remembered.then(|| access.token_id.clone())
}

enum JournalMessage {
    Record(Box<Noted>),
    Flush(oneshot::Sender<()>),
}

#[derive(Default)]
struct JournalSignals {
    hurry: Notify,
    is_failing: AtomicBool,
}

#[derive(Clone)]
pub struct Journal {
    entries: mpsc::Sender<JournalMessage>,
    memory: Arc<Semaphore>,
    signals: Arc<JournalSignals>,
    pub settler: Settler,
    unchecked: Option<String>,
    /// A fork's tests can be searched for, and count for nothing.
    is_read_only: bool,
}

impl Journal {
    pub fn start(store: Store) -> Self {
        let ((entries, receiver), signals) =
            (mpsc::channel(MAX_RECORDS), Arc::<JournalSignals>::default());
        tokio::spawn(write_all(store.clone(), receiver, signals.clone()));
        Journal {
            entries,
            memory: Arc::new(Semaphore::new(MAX_BYTES)),
            signals,
            settler: Settler::start(store),
            unchecked: None,
            is_read_only: false,
        }
    }

    /// For records that do not say whose they are.
    pub fn on_behalf_of(&self, access: &Access) -> Self {
        Journal {
            unchecked: unchecked(access),
            is_read_only: access.is_read_only(),
            ..self.clone()
        }
    }

    /// Drops the record if the store has fallen too far behind.
    pub fn note(&self, record: Record) {
        let bytes = match &record {
            Record::Decision { step, .. } => step.count_bytes(),
            Record::Tallies(all) => all.iter().map(|totals| totals.test.len()).sum(),
            Record::Attempt(_)
            | Record::Saving { .. }
            | Record::RouteUsed { .. }
            | Record::Run(..) => 0,
        };
        let unchecked = record
            .access()
            .map_or_else(|| self.unchecked.clone(), unchecked);
        let memory = self
            .memory
            .clone()
            .try_acquire_many_owned(bytes as u32)
            .ok();
        let noted = memory.map(|_memory| {
            Box::new(Noted {
                record,
                unchecked,
                _memory,
            })
        });
        if noted.is_none_or(|noted| {
            self.entries
                .try_send(JournalMessage::Record(noted))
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
        let journal = self.on_behalf_of(&caller.access);
        journal.tally_for(&caller.access.project, [(caller.test.clone(), tally)]);
    }

    pub fn tally_for(&self, project: &str, tests: impl IntoIterator<Item = (String, Tally)>) {
        let day = crate::ledger::day(Utc::now());
        let totals = |(test, tally)| Totals {
            day: day.clone(),
            project: project.into(),
            test,
            tally: if self.is_read_only {
                Tally::default()
            } else {
                tally
            },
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
        if self.entries.try_send(JournalMessage::Flush(done)).is_ok() {
            self.signals.hurry.notify_one();
            let _ = tokio::join!(timeout(TIMEOUT, written), self.settler.flush());
        }
    }
}

async fn write_all(
    store: Store,
    mut receiver: mpsc::Receiver<JournalMessage>,
    signals: Arc<JournalSignals>,
) {
    let mut batch = Vec::new();
    while receiver.recv_many(&mut batch, PER_TRANSACTION).await > 0 {
        if batch.len() < PER_TRANSACTION
            && !batch
                .iter()
                .any(|entry| matches!(entry, JournalMessage::Flush(_)))
        {
            let _ = timeout(LINGER, signals.hurry.notified()).await;
            batch.extend(std::iter::from_fn(|| receiver.try_recv().ok()).take(PER_TRANSACTION));
        }
        let mut records = Vec::new();
        let mut waiting = Vec::new();
        for entry in batch.drain(..) {
            match entry {
                JournalMessage::Record(noted) => records.push(*noted),
                JournalMessage::Flush(done) => waiting.push(done),
            }
        }
        write_what_is_taken(&store, &records, &signals).await;
        for done in waiting {
            let _ = done.send(());
        }
    }
}

/// A batch that the store rejects is halved, until only the records to blame are lost.
async fn write_what_is_taken(store: &Store, records: &[Noted], signals: &JournalSignals) {
    let mut batches = vec![records];
    while let Some(batch) = batches.pop().filter(|batch| !batch.is_empty()) {
        let patience = ConstantBuilder::new()
            .with_delay(Duration::from_secs(1))
            .with_max_times(RETRY_SECONDS);
        let written = (|| bounded(TIMEOUT, write(store, batch)))
            .retry(patience)
            .when(|error| error.fault != Fault::Rejected)
            .notify(|error, _| {
                if !signals.is_failing.swap(true, Relaxed) {
                    tracing::warn!(%error, "traces cannot be written, and wait in memory");
                }
            });
        match written.await {
            Ok(()) => signals.is_failing.store(false, Relaxed),
            Err(error) if error.fault == Fault::Rejected && batch.len() > 1 => {
                let (earlier, later) = batch.split_at(batch.len() / 2);
                batches.extend([later, earlier]);
            }
            Err(error) => tracing::warn!(%error, records = batch.len(), "trace records were lost"),
        }
    }
}

/// A statement may touch a row only once, and rows are locked in the order of their keys, so no two
/// replicas deadlock.
async fn write(store: &Store, batch: &[Noted]) -> sqlx::Result<()> {
    let unchecked = batch.iter().filter_map(|noted| noted.unchecked.as_deref());
    let revoked = tokens::revoked_among(&store.reader, unchecked.collect()).await?;
    let is_allowed = |noted: &&Noted| {
        noted
            .unchecked
            .as_ref()
            .is_none_or(|id| !revoked.contains(id))
    };
    let (mut attempts, mut decisions, mut uses) =
        (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    let (mut tallies, mut savings) = (Vec::new(), Vec::new());
    let mut runs: BTreeMap<&RunKey, RunNews> = BTreeMap::new();
    for Noted { record, .. } in batch.iter().filter(is_allowed) {
        match record {
            Record::Attempt(row) => {
                let latest = attempts
                    .entry((&row.caller.attempt, &row.caller.access.project))
                    .or_insert(row);
                if latest.stage != AttemptStage::Ended {
                    *latest = std::cmp::max_by_key(*latest, row, |row| {
                        (row.resumed_ms, row.stage as i64)
                    });
                }
            }
            Record::Decision {
                caller,
                at_ms,
                step,
            } => {
                decisions.insert(
                    (&caller.attempt, &caller.access.project, step.outline.number),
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
            } => savings.push(ledger::LedgerEntry {
                call_id: id,
                at: *at,
                model,
                state: "cached",
                shares: std::slice::from_ref(share),
            }),
        }
    }
    let mut db = store.writer.begin().await?;
    traces::put_attempts(&mut db, &Vec::from_iter(attempts.into_values())).await?;
    traces::put_decisions(&mut db, &Vec::from_iter(decisions.into_values())).await?;
    ledger::put(&mut db, &savings).await?;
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
