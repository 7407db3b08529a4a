//! What can go wrong in the store, and the time limit on every call to it.

use parking_lot::Mutex;
use sqlx::error::{DatabaseError, ErrorKind};
use std::time::{Duration, Instant};

const BETWEEN_WARNINGS: Duration = Duration::from_secs(10);
static LAST_WARNING: Mutex<Option<Instant>> = Mutex::new(None);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// It will never take these values.
    Rejected,
    /// It gave up waiting for another transaction, and nothing was written.
    Contended,
    Down,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the broker's store is unavailable ({cause})")]
pub struct StoreError {
    pub(super) fault: Fault,
    cause: String,
}

pub type Result<T> = std::result::Result<T, StoreError>;

fn fault_of(error: &dyn DatabaseError) -> Fault {
    let code = error.code().unwrap_or_default();
    // PostgreSQL's codes have five characters, of which two are the class.
    let class = code.get(..2).filter(|_| code.len() == 5);
    match (&*code, class) {
        // A lock's or a statement's time limit, and a deadlock.
        ("55P03" | "57014" | "40P01", _) => Fault::Contended,
        // Bad data, and a value past one of its limits.
        (_, Some("22" | "54")) => Fault::Rejected,
        _ if error.kind() != ErrorKind::Other => Fault::Rejected,
        _ => Fault::Down,
    }
}

fn warn(error: &StoreError) {
    let mut last = LAST_WARNING.lock();
    if last.is_none_or(|last| last.elapsed() >= BETWEEN_WARNINGS) {
        *last = Some(Instant::now());
        tracing::warn!(cause = error.cause, "a call to the store failed");
    }
}

pub async fn bounded<T>(limit: Duration, work: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    let (fault, cause) = match tokio::time::timeout(limit, work).await {
        Ok(Ok(done)) => return Ok(done),
        Ok(Err(error)) => {
            let fault = error.as_database_error().map_or(Fault::Down, fault_of);
            (fault, error.to_string())
        }
        Err(_) => (Fault::Down, "it did not answer in time".into()),
    };
    let error = StoreError { fault, cause };
    crate::telemetry::metrics::store_failed();
    warn(&error);
    Err(error)
}
