//! A copy of an SQLite store for a CI's cache, which more people can read than the run's log.

use super::{OpenMode, Store};
use anyhow::{Context, Result, ensure};
use decision_broker_engine::verdict::sightings;
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection};
use sqlx::{ConnectOptions, Connection};
use std::path::Path;

const FORGET: &str = "DELETE FROM decisions; DELETE FROM attempts; DELETE FROM judged;
    DELETE FROM verdicts; DELETE FROM tokens; DELETE FROM replicas; DELETE FROM alerts;
    UPDATE results SET error = ''; UPDATE failures SET step = ''; UPDATE quarantine SET step = ''";

async fn hash_exceptions(db: &mut SqliteConnection) -> sqlx::Result<()> {
    let finding = "SELECT id FROM sightings WHERE instr(body, 'EFFECT_KIND_EXCEPTION')";
    for id in sqlx::query_scalar::<_, String>(finding)
        .fetch_all(&mut *db)
        .await?
    {
        let reading = sqlx::query_scalar("SELECT body FROM sightings WHERE id = $1").bind(&id);
        let body: String = reading.fetch_one(&mut *db).await?;
        sqlx::query("UPDATE sightings SET body = $1 WHERE id = $2")
            .bind(sightings::without_error_text(&body))
            .bind(&id)
            .execute(&mut *db)
            .await?;
    }
    Ok(())
}

impl Store {
    /// A broker may be using `from`. Every row is read, so a damaged store fails here.
    pub async fn copy_for_cache(from: &Path, to: &Path) -> Result<()> {
        let [source, copy] = [from, to].map(|file| SqliteConnectOptions::new().filename(file));
        let [from_name, to_name] = [from, to].map(|file| file.display().to_string());
        ensure!(!to.exists(), "{to_name} exists already; name a new file");
        let copying = async {
            let mut db = source.read_only(true).connect().await?;
            // An empty file is a valid database.
            let is_store = sqlx::query("SELECT 1 FROM _sqlx_migrations");
            is_store.fetch_one(&mut db).await?;
            let vacuum = sqlx::query("VACUUM INTO $1").bind(&to_name);
            vacuum.execute(&mut db).await?;
            db.close().await
        };
        let cannot_copy = || format!("cannot copy {from_name}; check that it is a whole store");
        copying.await.with_context(cannot_copy)?;
        let upgraded = Store::open(&format!("sqlite://{to_name}"), OpenMode::Migrate).await?;
        upgraded.close().await;

        let mut db = copy.connect().await?;
        let mut forgetting = db.begin().await?;
        sqlx::raw_sql(FORGET).execute(&mut *forgetting).await?;
        hash_exceptions(&mut forgetting).await?;
        forgetting.commit().await?;
        // Deleted rows stay in the file's free pages.
        let rewriting = sqlx::raw_sql("PRAGMA journal_mode = DELETE; VACUUM");
        rewriting.execute(&mut db).await?;
        Ok(db.close().await?)
    }
}
