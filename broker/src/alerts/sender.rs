//! Sends what waits in the outbox. Each project has a task of its own, so a receiver that hangs
//! holds up no other's alerts.

use super::post::{self, post};
use crate::config::Webhook;
use crate::store::{Store, StoreError};
use crate::telemetry::metrics;
use backon::{ConstantBuilder, Retryable};
use std::collections::HashMap;
use std::{sync::Arc, time::Duration};
use tokio::sync::Mutex;
use tokio::time::sleep;

const POLL: Duration = Duration::from_millis(500);
/// Time for a try, and for noting how it went.
const LEASE: Duration = post::TIMEOUT.saturating_mul(3);
const RELEASE_RETRIES: usize = 15;

struct Destination {
    webhook: Webhook,
    /// Held while this replica sends there.
    turn: Mutex<()>,
}

pub struct AlertSender {
    store: Store,
    client: reqwest::Client,
    destinations: HashMap<String, Destination>,
}

fn ms_from_now(time: Duration) -> i64 {
    chrono::Utc::now().timestamp_millis() + time.as_millis() as i64
}

impl AlertSender {
    /// `None` if there is no webhook.
    pub fn new(
        store: &Store,
        webhooks: Vec<(String, Webhook)>,
    ) -> anyhow::Result<Option<Arc<Self>>> {
        if webhooks.is_empty() {
            return Ok(None);
        }
        let mut destinations = HashMap::new();
        for (project, webhook) in webhooks {
            metrics::declare_webhook(&project);
            let turn = Mutex::new(());
            destinations.insert(project, Destination { webhook, turn });
        }
        Ok(Some(Arc::new(AlertSender {
            store: store.clone(),
            client: post::client()?,
            destinations,
        })))
    }

    /// Never returns. Tries that have begun go on when it is dropped.
    pub async fn keep_sending(self: Arc<Self>) {
        loop {
            for project in self.due().await {
                let sender = self.clone();
                tokio::spawn(async move {
                    let destination = sender.destinations.get(&project);
                    if let Some(to) = destination
                        && let Ok(_turn) = to.turn.try_lock()
                    {
                        let _ = sender.send_due(&project, &to.webhook).await;
                    }
                });
            }
            sleep(POLL).await;
        }
    }

    /// Waits for the tries that have begun, and sends what is due.
    pub async fn finish(&self) {
        let due = &self.due().await;
        let finishing = self.destinations.iter().map(|(project, to)| async move {
            let _turn = to.turn.lock().await;
            if due.contains(project) {
                let _ = self.send_due(project, &to.webhook).await;
            }
        });
        futures::future::join_all(finishing).await;
    }

    /// The store logs its own errors, and the next poll tries again.
    async fn due(&self) -> Vec<String> {
        let projects = self.store.projects_to_alert(ms_from_now(Duration::ZERO));
        projects.await.unwrap_or_default()
    }

    async fn send_due(&self, project: &str, webhook: &Webhook) -> Result<(), StoreError> {
        let lease = || {
            let [now_ms, until_ms] = [Duration::ZERO, LEASE].map(ms_from_now);
            self.store.lease_alert(project, now_ms, until_ms)
        };
        while let Some(alert) = lease().await? {
            let failure = post(&self.client, webhook, &alert).await.err();
            let wait = failure.as_ref().and_then(|why| why.wait(alert.tries));
            let (id, tries) = (&alert.id, alert.tries);
            let result = match (failure, wait) {
                (None, _) => "sent",
                (Some(why), Some(wait)) => {
                    tracing::warn!(project, id, tries, %why, ?wait, "an alert will be tried again");
                    "retried"
                }
                (Some(why), None) => {
                    tracing::warn!(project, id, tries, %why, "an alert was given up; check the project's webhook");
                    "given_up"
                }
            };
            metrics::alerted(project, result);
            // An alert whose lease runs out is sent again.
            let patience = ConstantBuilder::new().with_max_times(RELEASE_RETRIES);
            let again_ms = wait.map(ms_from_now);
            (|| self.store.release_alert(&alert, again_ms))
                .retry(patience)
                .await?;
        }
        Ok(())
    }
}
