//! SQLite and PostgreSQL, through sqlx. Both run the same statements.

mod dialect;
mod journal;
mod ledger;
mod lines;
mod replicas;
mod results;
mod routes;
mod run_list;
mod runs;
mod sightings;
mod statement;
mod sweep;
mod tallies;
mod tls;
mod tokens;
mod totals;
mod traces;
mod verdicts;

pub use journal::{Journal, Record};
pub use ledger::Reserved;
pub use lines::{AttemptLine, AttemptsOf, ResultLine};
pub use results::{Report, TestResult};
pub use routes::{FoundRoute, RouteQuery};
pub use run_list::{JobRow, RunFilter, RunQuery, RunRow};
pub use runs::{RunKey, RunNews};
pub use statement::Window;
pub use sweep::first_recent_day;
pub use tallies::{RECENT_DAYS, Tally, Totals};
pub use totals::{Ranking, TestQuery};
pub use traces::{AttemptRow, END_NUMBER, Overdue, Place, Stage};
pub use verdicts::{Judgement, VerdictRow};

use anyhow::{Context, bail, ensure};
use dialect::Dialect;
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AnyPool, AssertSqlSafe, SqlSafeStr};
use std::{path::Path, time::Duration};

pub const DEFAULT_URL: &str = "sqlite://decision-broker.db";
const TIMEOUT: Duration = Duration::from_secs(5);
const REPORT_TIMEOUT: Duration = Duration::from_secs(60);

/// SQLite's own checkpoints hold up the writer, so they are put off to 64 MiB, which `checkpoint`
/// keeps out of reach.
const SQLITE_SETTINGS: &str = "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 16000";

/// A released migration never changes; later ones are appended.
const MIGRATIONS: &[(&str, &str)] = &[
    ("fleet", include_str!("migrations/0001_fleet.sql")),
    ("routes", include_str!("migrations/0002_routes.sql")),
    ("results", include_str!("migrations/0003_results.sql")),
    ("overview", include_str!("migrations/0004_overview.sql")),
    ("sightings", include_str!("migrations/0005_sightings.sql")),
    ("runs", include_str!("migrations/0006_runs.sql")),
];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the broker's store is unavailable ({0})")]
pub struct StoreError(String);

type Result<T> = std::result::Result<T, StoreError>;

#[derive(Clone, Copy, PartialEq)]
pub enum Opening {
    /// Create the store, or bring it up to date.
    Migrate,
    /// Leave it as it is, since a running broker may be using it.
    AsItIs,
}

#[derive(Clone)]
pub struct Store {
    /// SQLite gets one writing connection, since queueing for it is far quicker than its own
    /// busy-waiting.
    writer: AnyPool,
    reader: AnyPool,
    dialect: Dialect,
}

impl Store {
    /// The file that a `sqlite:` URL names.
    pub fn file(url: &str) -> Option<&Path> {
        url.strip_prefix("sqlite:")
            .map(|rest| Path::new(rest.strip_prefix("//").unwrap_or(rest)))
    }

    pub async fn open(url: &str, opening: Opening) -> anyhow::Result<Self> {
        let store = Store::connect(url, opening).await?;
        if opening == Opening::AsItIs {
            let version = store.version().await?;
            ensure!(
                version == MIGRATIONS.len(),
                "the store is of an older version; start `decision-broker serve` on it to upgrade it"
            );
            return Ok(store);
        }
        let migration = |(at, (name, sql)): (usize, &(&'static str, &'static str))| {
            Migration::new(
                at as i64 + 1,
                (*name).into(),
                MigrationType::Simple,
                AssertSqlSafe(store.dialect.spell(sql)).into_sql_str(),
                false,
            )
        };
        match Migrator::with_migrations(MIGRATIONS.iter().enumerate().map(migration).collect())
            .run(&store.writer)
            .await
        {
            Err(MigrateError::VersionMissing(version)) => return Err(too_new(version)),
            migrated => migrated.context("cannot bring the store up to date")?,
        }
        if !store.is_shared() {
            sqlx::raw_sql("PRAGMA journal_mode = WAL")
                .execute(&store.writer)
                .await?;
        }
        Ok(store)
    }

    /// Errors never quote the URL, which may hold a password.
    pub async fn connect(url: &str, opening: Opening) -> anyhow::Result<Self> {
        sqlx::any::install_default_drivers();
        let options = |connections| {
            AnyPoolOptions::new()
                .max_connections(connections)
                .acquire_timeout(TIMEOUT)
        };
        if let Some(file) = Store::file(url) {
            let name = file.display().to_string();
            ensure!(
                !name.is_empty() && !name.contains(['?', '#']) && name != ":memory:",
                "--store must name a file: sqlite://FILE"
            );
            ensure!(
                opening == Opening::Migrate || file.exists(),
                "there is no store at {name}; check the path in --store"
            );
            let url = format!("sqlite:{}?mode=rwc", name.replace('%', "%25"));
            let pool = |connections| {
                options(connections)
                    .test_before_acquire(false)
                    .after_connect(|connection, _| {
                        Box::pin(async {
                            sqlx::raw_sql(SQLITE_SETTINGS)
                                .execute(connection)
                                .await
                                .map(drop)
                        })
                    })
            };
            let writer = pool(1).connect(&url).await.with_context(|| {
                format!("cannot open {name}; check that its folder exists and is writable")
            })?;
            return Ok(Store {
                writer,
                reader: pool(4).connect_lazy(&url)?,
                dialect: Dialect::Sqlite,
            });
        }
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            bail!("--store must be sqlite://FILE or postgres://USER:PASSWORD@HOST/DATABASE");
        }
        let url = &tls::as_libpq_reads(url)?;
        let writer = options(8)
            .connect(url)
            .await
            .context("cannot connect to PostgreSQL; check --store, and that the server is up")?;
        Ok(Store {
            writer,
            reader: options(4).connect_lazy(url)?,
            dialect: Dialect::Postgres,
        })
    }

    fn is_shared(&self) -> bool {
        self.dialect == Dialect::Postgres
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

    pub async fn ping(&self) -> Result<()> {
        bounded(TIMEOUT, sqlx::query("SELECT 1").execute(&self.reader))
            .await
            .map(drop)
    }

    /// Copies SQLite's write-ahead log to the file beside the writer, which has only to finish, so
    /// that the log starts over.
    pub async fn checkpoint(&self) -> Result<()> {
        for pool in [&self.reader, &self.reader, &self.writer]
            .into_iter()
            .filter(|_| !self.is_shared())
        {
            bounded(
                TIMEOUT,
                sqlx::query("PRAGMA wal_checkpoint(PASSIVE)").execute(pool),
            )
            .await?;
        }
        Ok(())
    }

    /// Lets SQLite fold its write-ahead log back into the file.
    pub async fn close(&self) {
        self.reader.close().await;
        self.writer.close().await;
    }
}

fn too_new(version: i64) -> anyhow::Error {
    let known = MIGRATIONS.len();
    anyhow::anyhow!(
        "the store is from a newer decision-broker (format {version}, and this one knows {known}), so it was left untouched; upgrade"
    )
}

async fn bounded<T>(limit: Duration, work: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    let cause = match tokio::time::timeout(limit, work).await {
        Ok(Ok(done)) => return Ok(done),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "it did not answer in time".into(),
    };
    crate::telemetry::metrics::store_failed();
    Err(StoreError(cause))
}

/// `($1, $2), ($3, $4)` for two rows of two columns.
fn placeholders(rows: usize, columns: usize) -> String {
    let row = |row: usize| {
        (1..=columns)
            .map(|column| format!("${}", row * columns + column))
            .collect::<Vec<_>>()
            .join(", ")
    };
    (0..rows)
        .map(|at| format!("({})", row(at)))
        .collect::<Vec<_>>()
        .join(", ")
}
