//! What every request shares, and the work that goes on between requests.

use super::lent_routes::LentRoutes;
use super::memory_budget::MemoryBudget;
use super::revocations::Revocations;
use super::served::ServedRoutes;
use crate::alerts::{AlertSender, BranchWatch};
use crate::config::{Config, Decides};
use crate::store::{Journal, Overdue, Record, RunKey, RunNews, Store, Tally};
use crate::telemetry::metrics;
use crate::upstream::{Http, Upstream};
use decision_broker_engine::attempt::Chooser;
use decision_broker_engine::decider::Model;
use decision_broker_engine::protocol::OutcomeKind;
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

const HEARTBEAT: Duration = Duration::from_secs(1);
const SWEEP: Duration = Duration::from_secs(60);
const LLM_OPTIONS: usize = 255;

pub struct Broker {
    pub config: Arc<Config>,
    pub store: Store,
    pub journal: Journal,
    /// Absent without a Jev key or base URL.
    pub jev: Option<Upstream>,
    /// The same stack over the LLM, if one is configured.
    pub llm: Option<Upstream>,
    pub memory: MemoryBudget,
    pub revocations: Revocations,
    pub routes: ServedRoutes,
    pub lent_routes: LentRoutes,
    pub branches: BranchWatch,
    pub attempts: TaskTracker,
    /// No new work is taken.
    pub draining: CancellationToken,
    /// Attempts still open are to go on elsewhere.
    pub handing_over: CancellationToken,
    calls: TaskTracker,
    replica: String,
}

pub fn now_ms() -> i64 {
    chrono::Utc::now().timestamp_millis()
}

impl Broker {
    pub fn new(config: Config, store: Store, jev: Option<Http>, llm: Option<Http>) -> Arc<Self> {
        let config = Arc::new(config);
        let journal = Journal::start(store.clone());
        let calls = TaskTracker::new();
        let upstream = |http| Upstream::new(http, &config, &store, &journal, &calls);
        Arc::new(Broker {
            jev: jev.map(upstream),
            llm: llm.map(upstream),
            memory: MemoryBudget::new(config.server.request_bytes),
            routes: ServedRoutes::default(),
            lent_routes: LentRoutes::default(),
            revocations: Revocations::default(),
            branches: BranchWatch::start(config.clone(), store.clone()),
            config,
            store,
            journal,
            attempts: TaskTracker::new(),
            draining: CancellationToken::new(),
            handing_over: CancellationToken::new(),
            calls,
            replica: uuid::Uuid::new_v4().to_string(),
        })
    }

    /// The way to a model, and its configured name.
    pub fn model(&self, model: Model) -> Option<(&Upstream, &str)> {
        match model {
            Model::Jev => Some((self.jev.as_ref()?, &self.config.jev.model)),
            Model::Llm => Some((self.llm.as_ref()?, &self.config.llm.as_ref()?.model)),
        }
    }

    pub fn chooser(&self) -> Chooser {
        match self.config.decides() {
            Decides::Always => Chooser::Model {
                first: Model::Llm,
                second_opinion: false,
                max_options: LLM_OPTIONS,
            },
            decides if self.jev.is_some() => Chooser::Model {
                first: Model::Jev,
                second_opinion: decides == Decides::InDoubt,
                max_options: self.config.jev.max_options,
            },
            _ => Chooser::Literal,
        }
    }

    /// Whether a model chooses actions, and not the literal decider.
    pub fn has_deciding_model(&self) -> bool {
        !matches!(self.chooser(), Chooser::Literal)
    }

    /// Joins the other replicas, and starts the heartbeat, the alerts and the sweeping of old records.
    pub async fn start(self: &Arc<Self>, alerts: Option<Arc<AlertSender>>) {
        self.beat().await;
        if let Some(alerts) = alerts {
            tokio::spawn(
                self.draining
                    .clone()
                    .run_until_cancelled_owned(alerts.keep_sending()),
            );
        }
        let broker = self.clone();
        tokio::spawn(
            self.handing_over
                .clone()
                .run_until_cancelled_owned(async move {
                    loop {
                        sleep(HEARTBEAT).await;
                        broker.beat().await;
                    }
                }),
        );
        let broker = self.clone();
        tokio::spawn(self.draining.clone().run_until_cancelled_owned(async move {
            loop {
                if let Err(error) = broker
                    .store
                    .sweep(&broker.config.retention, chrono::Utc::now())
                    .await
                {
                    tracing::warn!(%error, "old records could not be removed");
                }
                sleep(broker.config.retention.traces.clamp(HEARTBEAT, SWEEP)).await;
            }
        }));
    }

    async fn beat(&self) {
        self.revocations.refresh(&self.store).await;
        // While the store is down nothing is bought, so the last count will do.
        if let Ok(alive) = self.store.heartbeat(&self.replica, now_ms()).await {
            for upstream in self.jev.iter().chain(&self.llm) {
                upstream.set_replicas(alive);
            }
        }
        for overdue in self.store.end_overdue(now_ms()).await.unwrap_or_default() {
            let Overdue {
                project,
                owner,
                run,
                test,
                healed,
            } = overdue;
            let run = RunKey {
                project,
                owner,
                id: run,
            };
            let heals = healed.lines().count();
            count_attempt(&self.journal, run, test, OutcomeKind::Unavailable, heals);
        }
        let _ = self.store.checkpoint().await;
    }

    /// Attempts get the first half of the drain time to finish. The rest is for calls to settle,
    /// alerts to be sent and records to be written.
    pub async fn drain(&self, listeners: impl Future<Output = ()>, alerts: Option<&AlertSender>) {
        let began = Instant::now();
        let time = self.config.server.drain;
        self.draining.cancel();
        self.attempts.close();
        self.calls.close();
        let _ = timeout_at(began + time / 2, self.attempts.wait()).await;
        self.handing_over.cancel();
        let _ = timeout_at(began + time.mul_f64(0.9), async {
            tokio::join!(self.attempts.wait(), self.calls.wait(), listeners);
            self.branches.flush().await;
            if let Some(alerts) = alerts {
                alerts.finish().await;
            }
        })
        .await;
        let tidy = async {
            self.journal.flush().await;
            let _ = self.store.leave(&self.replica, now_ms()).await;
            self.store.close().await;
        };
        let _ = timeout_at(began + time, tidy).await;
    }
}

/// For an attempt that can no longer be resumed, so that it counts once however many streams it
/// took.
pub fn count_attempt(
    journal: &Journal,
    run: RunKey,
    test: String,
    outcome: OutcomeKind,
    heals: usize,
) {
    metrics::ended(&run.project, outcome, heals);
    let has_failed = outcome != OutcomeKind::Completed;
    let has_healed = heals > 0;
    let tally = Tally {
        attempts: 1,
        unstable: (has_failed || has_healed).into(),
        healed: has_healed.into(),
        ..Tally::default()
    };
    let tally = if run.owner.is_empty() {
        tally
    } else {
        Tally::default()
    };
    journal.tally_for(&run.project, [(test, tally)]);
    let news = RunNews {
        at_ms: now_ms(),
        attempts: 1,
        failed_attempts: has_failed.into(),
        healed: has_healed.into(),
        ..RunNews::default()
    };
    journal.note(Record::Run(run, news));
}
