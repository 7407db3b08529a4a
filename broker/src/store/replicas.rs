//! Which replicas are alive.

use super::{Result, Store, TIMEOUT, bounded};

/// A replica that has missed a few heartbeats counts as dead.
const ALIVE_MS: i64 = 5000;

impl Store {
    /// Notes that this replica is alive, and returns how many are.
    pub async fn heartbeat(&self, replica: &str, now_ms: i64) -> Result<u32> {
        if !self.is_shared() {
            return Ok(1);
        }
        bounded(TIMEOUT, async {
            let beat = "INSERT INTO replicas (id, seen_ms) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET seen_ms = $2";
            sqlx::query(beat).bind(replica).bind(now_ms).execute(&self.writer).await?;
            let count = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM replicas WHERE seen_ms > $1");
            Ok(count.bind(now_ms - ALIVE_MS).fetch_one(&self.writer).await? as u32)
        })
        .await
    }

    /// Removes this replica, and any that died without a word.
    pub async fn leave(&self, replica: &str, now_ms: i64) -> Result<()> {
        let query = sqlx::query("DELETE FROM replicas WHERE id = $1 OR seen_ms < $2")
            .bind(replica)
            .bind(now_ms - 10 * ALIVE_MS);
        bounded(TIMEOUT, query.execute(&self.writer))
            .await
            .map(drop)
    }
}
