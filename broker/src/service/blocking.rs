//! Keeps long computations off the async threads, so that one large page or diff holds up neither
//! other workers nor `/healthz`.

use std::sync::LazyLock;
use std::time::Duration;
use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::Semaphore;

/// Work on fewer nodes, elements or lines takes about a millisecond, so it never waits for a turn.
const FEW_ITEMS: usize = 1000;
/// More than work on diffs may take, so that pages always get a turn.
const MIN_TURNS: usize = 4;
const PATIENCE: Duration = Duration::from_secs(60);

static TURNS: LazyLock<Semaphore> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(0, usize::from);
    Semaphore::new(cores.max(MIN_TURNS))
});

#[derive(Debug, thiserror::Error)]
#[error("the broker is busy with other large requests; try again, or add a replica")]
pub struct Busy;

/// Waits for a turn, and hands this thread's other tasks to another while `work` runs. Futures that
/// are joined with this one in the same task do wait.
pub async fn blocking<T>(work: impl FnOnce() -> T) -> Result<T, Busy> {
    let waiting = tokio::time::timeout(PATIENCE, TURNS.acquire());
    let _turn = waiting.await.map_err(|_| Busy)?;
    Ok(match Handle::current().runtime_flavor() {
        RuntimeFlavor::MultiThread => tokio::task::block_in_place(work),
        _ => work(),
    })
}

/// As `blocking` for work on many nodes, elements or lines, and at once for work on few.
pub async fn blocking_if_large<T>(items: usize, work: impl FnOnce() -> T) -> Result<T, Busy> {
    if items < FEW_ITEMS {
        return Ok(work());
    }
    blocking(work).await
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::mpsc;

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn the_only_async_thread_serves_others_while_a_large_page_is_read() {
        let (tell, told) = mpsc::channel();
        let reading = tokio::spawn(blocking_if_large(FEW_ITEMS, move || {
            tokio::spawn(async move { tell.send(()) });
            told.recv_timeout(PATIENCE)
        }));
        assert_eq!(reading.await.unwrap().unwrap(), Ok(()));
    }
}
