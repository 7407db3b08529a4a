//! The webhooks' outbox. A project's alerts leave in order, each under one replica's lease.

use super::statement::row;
use super::{Result, Store, TIMEOUT, bounded};
use sqlx::{Any, Executor};

/// An alert that has waited this long is no news any more.
const MAX_WAIT_MS: i64 = 86_400_000;

pub struct NewAlert {
    pub project: String,
    /// Equal on every replica that sees the event.
    pub key: String,
    /// The key of an alert that must not follow this one.
    pub outdates: Option<String>,
    pub body: String,
    pub at_ms: i64,
}

row! {
    pub struct LeasedAlert {
        pub project: String,
        pub key: String,
        pub id: String,
        pub body: String,
        // With this one.
        pub tries: i64,
    }
}

/// Returns whether the key is new. With no body, it only takes the key.
pub(super) async fn insert(
    db: impl Executor<'_, Database = Any>,
    alert: &NewAlert,
    key: &str,
    body: &str,
) -> sqlx::Result<bool> {
    let sql = "INSERT INTO alerts (project, key, id, body, at_ms, is_waiting, number)
        VALUES ($1, $2, $3, $4, $5, $6, (SELECT COALESCE(MAX(number), 0) + 1 FROM alerts WHERE project = $1))
        ON CONFLICT (project, key) DO NOTHING";
    let query = sqlx::query(sql)
        .bind(&alert.project)
        .bind(key)
        .bind(format!("msg_{}", uuid::Uuid::now_v7().simple()))
        .bind(body)
        .bind(alert.at_ms)
        .bind(i64::from(!body.is_empty()));
    Ok(query.execute(db).await?.rows_affected() > 0)
}

impl Store {
    /// Does nothing if the project has had an alert with this key.
    pub async fn add_alert(&self, alert: &NewAlert) -> Result<()> {
        bounded(TIMEOUT, async {
            let is_new = insert(&self.writer, alert, &alert.key, &alert.body).await?;
            if let Some(key) = alert.outdates.as_ref().filter(|_| is_new) {
                insert(&self.writer, alert, key, "").await?;
            }
            Ok(())
        })
        .await
    }

    /// The projects whose next alert may be tried now.
    pub async fn projects_to_alert(&self, now_ms: i64) -> Result<Vec<String>> {
        let sql = "SELECT project FROM alerts WHERE is_waiting = 1 AND at_ms > $1
            GROUP BY project HAVING MAX(due_ms) <= $2";
        let query = sqlx::query_scalar(sql).bind(now_ms - MAX_WAIT_MS);
        bounded(TIMEOUT, query.bind(now_ms).fetch_all(&self.pages)).await
    }

    /// The project's first waiting alert, unless it is leased or not yet due.
    pub async fn lease_alert(
        &self,
        project: &str,
        now_ms: i64,
        until_ms: i64,
    ) -> Result<Option<LeasedAlert>> {
        let sql = "UPDATE alerts SET due_ms = $3, tries = tries + 1
            WHERE project = $1 AND is_waiting = 1 AND due_ms <= $2 AND key = (
                SELECT key FROM alerts WHERE project = $1 AND is_waiting = 1 AND at_ms > $4 ORDER BY number, id LIMIT 1
            ) RETURNING project, key, id, body, tries";
        let query = sqlx::query_as(sql)
            .bind(project)
            .bind(now_ms)
            .bind(until_ms)
            .bind(now_ms - MAX_WAIT_MS);
        Ok(bounded(TIMEOUT, query.fetch_all(&self.writer)).await?.pop())
    }

    /// Ends the lease. With no time for another try, the alert is done with.
    pub async fn release_alert(&self, alert: &LeasedAlert, again_ms: Option<i64>) -> Result<()> {
        let sql = "UPDATE alerts SET is_waiting = $3, due_ms = $4
            WHERE project = $1 AND key = $2 AND is_waiting = 1 AND ($3 = 0 OR tries = $5)";
        let query = sqlx::query(sql)
            .bind(&alert.project)
            .bind(&alert.key)
            .bind(i64::from(again_ms.is_some()))
            .bind(again_ms.unwrap_or(0))
            .bind(alert.tries);
        bounded(TIMEOUT, query.execute(&self.writer))
            .await
            .map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Retention;
    use crate::store::OpenMode;

    #[tokio::test]
    async fn a_lease_holds_back_later_alerts_until_it_ends_and_a_key_counts_until_it_is_swept() {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}", folder.path().join("store.db").display());
        let store = Store::open(&url, OpenMode::Migrate).await.unwrap();
        let add = async |key: &str| {
            let alert = NewAlert {
                project: "shop".into(),
                key: key.into(),
                outdates: Some("outdated".into()),
                body: "{}".into(),
                at_ms: 0,
            };
            store.add_alert(&alert).await.unwrap();
        };
        let lease = async |now| store.lease_alert("shop", now, now + 30).await.unwrap();
        for key in ["b", "outdated", "a", "b"] {
            add(key).await;
        }

        let lost = lease(0).await.unwrap();
        assert!(lease(29).await.is_none());
        assert!(store.projects_to_alert(29).await.unwrap().is_empty());
        let again = lease(30).await.unwrap();
        assert_eq!((&*again.key, &again.id, again.tries), ("b", &lost.id, 2));
        store.release_alert(&lost, Some(0)).await.unwrap();
        assert!(lease(31).await.is_none());
        store.release_alert(&again, None).await.unwrap();
        assert!(lease(MAX_WAIT_MS).await.is_none());
        let next = lease(31).await.unwrap();
        assert_eq!(next.key, "a");
        store.release_alert(&next, None).await.unwrap();
        assert!(lease(100).await.is_none());

        let retention = Retention::default();
        store.sweep(&retention, chrono::Utc::now()).await.unwrap();
        add("b").await;
        assert_eq!(lease(100).await.unwrap().key, "b");
    }
}
