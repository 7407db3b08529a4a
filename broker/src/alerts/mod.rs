//! Tells a project's webhook what has happened. An event becomes a row in the store's outbox, and
//! any replica sends it from there, so no request waits for a receiver.

mod body;
mod branch;
mod event;
mod order;
mod post;
mod sender;

pub use branch::BranchWatch;
pub use event::{BudgetNews, Event, Quarantined};
pub use sender::AlertSender;

use crate::config::Config;
use crate::store::Store;

/// Does nothing for a project without a webhook, or for an event that has been raised before.
pub async fn raise(config: &Config, store: &Store, project: &str, event: Event) {
    if !config.has_webhook(project) {
        return;
    }
    let alert = body::alert(config, project, &event, chrono::Utc::now());
    if let Err(error) = store.add_alert(&alert).await {
        tracing::warn!(project, event = event.name(), %error, "an alert was not stored");
    }
}
