//! The tokens that were revoked lately, so that what is already open under one can be ended.

use crate::access::Access;
use crate::store::Store;
use std::collections::HashSet;
use tokio::sync::watch;

const MAX_KNOWN: usize = 1000;

#[derive(Clone, Default)]
pub struct Revocations(watch::Sender<HashSet<String>>);

impl Revocations {
    /// While the store is down, what is known stays.
    pub async fn refresh(&self, store: &Store) {
        if let Ok(latest) = store.latest_revoked(MAX_KNOWN).await
            && *self.0.borrow() != latest
        {
            self.0.send_replace(latest);
        }
    }

    pub fn includes(&self, access: &Access) -> bool {
        self.0.borrow().contains(&access.token_id)
    }

    /// Resolves once the token is revoked.
    pub async fn of(&self, token_id: &str) {
        let mut known = self.0.subscribe();
        // It fails only without a sender, and this is one.
        let _ = known.wait_for(|ids| ids.contains(token_id)).await;
    }
}
