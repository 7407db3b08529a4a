//! Brings a store up to date, or says why it cannot be used.

use super::pool::Pool;
use super::{OpenMode, Store};
use anyhow::{Context, ensure};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AssertSqlSafe, SqlSafeStr};

/// A released migration never changes; later ones are appended.
const MIGRATIONS: &[(&str, &str)] = &[
    ("fleet", include_str!("migrations/0001_fleet.sql")),
    ("routes", include_str!("migrations/0002_routes.sql")),
    ("results", include_str!("migrations/0003_results.sql")),
    ("overview", include_str!("migrations/0004_overview.sql")),
    ("sightings", include_str!("migrations/0005_sightings.sql")),
    ("runs", include_str!("migrations/0006_runs.sql")),
    ("packing", include_str!("migrations/0007_packing.sql")),
    ("suites", include_str!("migrations/0008_suites.sql")),
    ("quarantine", include_str!("migrations/0009_quarantine.sql")),
    ("alerts", include_str!("migrations/0010_alerts.sql")),
    ("attempts", include_str!("migrations/0011_attempts.sql")),
    ("flakes", include_str!("migrations/0012_flakes.sql")),
];

/// Replicas migrate one at a time. The lock is the transaction's, since behind a pooler a session's
/// lock would never be released. A large store needs more time than a worker's call has.
const MIGRATING: &str =
    "BEGIN; SET LOCAL statement_timeout = '30min'; SET LOCAL lock_timeout = '30min';
    SET LOCAL idle_in_transaction_session_timeout = '30s'; SELECT pg_advisory_xact_lock(74117412)";

fn too_new(version: i64) -> anyhow::Error {
    let known = MIGRATIONS.len();
    anyhow::anyhow!(
        "the store is from a newer decision-broker (format {version}, and this one knows {known}), so it was left untouched; upgrade"
    )
}

impl Store {
    /// The format that this broker writes.
    pub const VERSION: usize = MIGRATIONS.len();

    pub async fn open(url: &str, opening: OpenMode) -> anyhow::Result<Self> {
        let store = Store::connect(url, opening).await?;
        match opening {
            OpenMode::AsItIs => ensure!(
                store.version().await? == Store::VERSION,
                "the store is of an older version; start `decision-broker serve` on it to upgrade it"
            ),
            OpenMode::Migrate => match store.migrate().await {
                Err(MigrateError::VersionMissing(version)) => return Err(too_new(version)),
                migrated => migrated.context("cannot bring the store up to date")?,
            },
        }
        Ok(store)
    }

    async fn migrate(&self) -> Result<(), MigrateError> {
        let migration = |(version, (name, sql)): (i64, &(&'static str, &'static str))| {
            let sql = AssertSqlSafe(self.dialect.spell(sql)).into_sql_str();
            Migration::new(version, (*name).into(), MigrationType::Simple, sql, false)
        };
        let mut migrator =
            Migrator::with_migrations((1..).zip(MIGRATIONS).map(migration).collect());
        migrator.set_locking(false);
        match &self.writer {
            Pool::Sqlite(pool) => {
                migrator.run(pool).await?;
                let logging = sqlx::raw_sql("PRAGMA journal_mode = WAL");
                logging.execute(pool).await?;
            }
            Pool::Postgres { pool, .. } => {
                let mut db = pool.begin_with(MIGRATING).await?;
                migrator.run(&mut *db).await?;
                db.commit().await?;
            }
        }
        Ok(())
    }

    /// How many migrations the store has had.
    pub async fn version(&self) -> anyhow::Result<usize> {
        let version =
            match sqlx::query_scalar("SELECT COALESCE(MAX(version), 0) FROM _sqlx_migrations")
                .fetch_one(&self.reader)
                .await
            {
                Err(sqlx::Error::Database(error))
                    if error.message().contains("_sqlx_migrations") =>
                {
                    0_i64
                }
                version => version.context("cannot read the store")?,
            };
        if version > MIGRATIONS.len() as i64 {
            Err(too_new(version))
        } else {
            Ok(version as usize)
        }
    }

    /// Fails for a database that would reject some of the text that tests and pages hold.
    pub async fn require_unicode(&self) -> anyhow::Result<()> {
        if !self.is_shared() {
            return Ok(());
        }
        let query = sqlx::query_scalar("SELECT current_setting('server_encoding')");
        let encoding: String = query.fetch_one(&self.reader).await?;
        // SQL_ASCII keeps any bytes as they come.
        ensure!(
            matches!(encoding.as_str(), "UTF8" | "SQL_ASCII"),
            "the database's encoding is {encoding}, which cannot hold every test's name or aim; \
             use one made with `CREATE DATABASE … ENCODING 'UTF8' TEMPLATE template0`"
        );
        Ok(())
    }
}
