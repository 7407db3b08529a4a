//! SQLite and PostgreSQL, through sqlx. Both run the same statements.

mod address;
mod alerts;
mod branches;
mod cache;
mod claims;
mod connect;
mod dialect;
mod error;
mod journal;
mod ledger;
mod lines;
mod migrate;
mod packing;
mod pool;
mod quarantine;
mod replicas;
mod results;
mod routes;
mod run_list;
mod runs;
mod search;
mod settler;
mod sightings;
mod statement;
mod sweep;
mod tallies;
mod test_history;
mod tls;
mod tokens;
mod totals;
mod traces;
mod verdicts;

pub use alerts::{LeasedAlert, NewAlert};
pub use branches::{BranchChange, BranchJob, LOCAL_RUN, RunAgain};
pub use error::StoreError;
pub use journal::{Journal, Record};
pub use ledger::{Reserved, Settlement};
pub use lines::{AttemptLine, AttemptsOf, ResultLine};
pub use packing::{PackedStep, Packer};
pub use quarantine::{AddedRow, FLAKE_MS, FailureRow};
pub use results::{Report, TestResult};
pub use routes::{FoundRoute, RouteQuery};
pub use run_list::{JobRow, RunFilter, RunQuery, RunRow};
pub use runs::{RunKey, RunNews};
pub use statement::Window;
pub use sweep::first_recent_day;
pub use tallies::{RECENT_DAYS, Tally, Totals};
pub use test_history::{BranchCounts, EarlierName, KnownTest, ResultMark, ResultsOf};
pub use totals::{Ranking, TestQuery};
pub use traces::{AttemptOrigin, AttemptRow, AttemptStage, END_NUMBER, Overdue};
pub use verdicts::{Judgement, VerdictRow};

use dialect::Dialect;
use error::{Fault, Result, bounded};
use pool::{Connection, Pool};
use std::time::Duration;

pub const DEFAULT_URL: &str = "sqlite://decision-broker.db";
const TIMEOUT: Duration = Duration::from_secs(5);
const REPORT_TIMEOUT: Duration = Duration::from_secs(60);
/// 32 MiB.
const LONG_LOG_PAGES: i64 = 8000;

#[derive(Clone, Copy, PartialEq)]
pub enum OpenMode {
    /// Create the store, or bring it up to date.
    Migrate,
    /// Leave it as it is, since a running broker may be using it.
    AsItIs,
}

#[derive(Clone)]
pub struct Store {
    writer: Pool,
    /// For what a worker waits for, and nothing else.
    reader: Pool,
    pages: Pool,
    reports: Pool,
    dialect: Dialect,
}

impl Store {
    fn is_shared(&self) -> bool {
        self.dialect == Dialect::Postgres
    }

    pub async fn ping(&self) -> Result<()> {
        bounded(TIMEOUT, sqlx::query("SELECT 1").execute(&self.reader))
            .await
            .map(drop)
    }

    /// Copies SQLite's write-ahead log to the file, beside the writer. A log that is never at rest
    /// starts over only if the writer finishes the copy, and paid calls then wait for the disk.
    pub async fn checkpoint(&self) -> Result<()> {
        let copy = |pool| {
            let query = sqlx::query_as::<_, (i64, i64, i64)>("PRAGMA wal_checkpoint(PASSIVE)");
            bounded(TIMEOUT, query.fetch_one(pool))
        };
        if self.is_shared() {
            return Ok(());
        }
        let (_, log_pages, _) = copy(&self.reader).await?;
        if log_pages > LONG_LOG_PAGES {
            copy(&self.reader).await?;
            copy(&self.writer).await?;
        }
        Ok(())
    }

    /// Lets SQLite fold its write-ahead log back into the file.
    pub async fn close(&self) {
        for pool in [&self.reports, &self.pages, &self.reader, &self.writer] {
            pool.close().await;
        }
    }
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
