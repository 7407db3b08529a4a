//! Follows each base branch's colour, behind the reports that change it.
//!
//! A failed run marks all its jobs red, and the branch is red until each has been replaced by that
//! job in a run that passed. So a quick job, or another workflow, cannot turn it green.

use super::body;
use super::event::{BranchTurn, Event};
use super::order::{is_older, is_replaced};
use crate::config::Config;
use crate::store::{BranchChange, BranchJob, LOCAL_RUN, Report, RunKey, RunRow, Store, StoreError};
use backon::{ExponentialBuilder, Retryable};
use std::{sync::Arc, time::Duration};
use tokio::sync::{mpsc, oneshot};

const MAX_WAITING: usize = 10_000;
/// About three minutes, for a store that is down.
const RETRIES: usize = 20;
const NAMED_TESTS: i64 = 5;

struct ReportedRun {
    key: RunKey,
    branch: String,
    commit: String,
}

enum WatchMessage {
    Reported(ReportedRun),
    Flush(oneshot::Sender<()>),
}

#[derive(Debug, thiserror::Error)]
enum Unwritten {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("other replicas kept changing the branch")]
    Overtaken,
}

pub struct BranchWatch {
    config: Arc<Config>,
    messages: mpsc::Sender<WatchMessage>,
}

/// A report with no commit is of an edited tree.
fn speaks_for_base(Report { key, run, .. }: &Report) -> bool {
    let is_in_ci = !key.id.is_empty() && !key.id.starts_with(LOCAL_RUN);
    let is_on_base = !run.branch.is_empty() && run.branch == run.base_branch;
    key.owner.is_empty() && is_in_ci && is_on_base && !run.commit.is_empty()
}

impl BranchWatch {
    pub fn start(config: Arc<Config>, store: Store) -> Self {
        let (messages, receiver) = mpsc::channel(MAX_WAITING);
        tokio::spawn(follow_all(config.clone(), store, receiver));
        BranchWatch { config, messages }
    }

    /// For a report that is in the store.
    pub fn note(&self, report: &Report) {
        let project = &report.key.project;
        if !self.config.has_webhook(project) || !speaks_for_base(report) {
            return;
        }
        let reported = WatchMessage::Reported(ReportedRun {
            key: report.key.clone(),
            branch: report.run.branch.clone(),
            commit: report.run.commit.clone(),
        });
        if self.messages.try_send(reported).is_err() {
            tracing::warn!(project, "a run raises no alert, as the store is behind");
        }
    }

    /// Waits until the reports noted so far have raised their alerts.
    pub async fn flush(&self) {
        let (done, followed) = oneshot::channel();
        if self.messages.try_send(WatchMessage::Flush(done)).is_ok() {
            let _ = followed.await;
        }
    }
}

async fn follow_all(config: Arc<Config>, store: Store, mut messages: mpsc::Receiver<WatchMessage>) {
    let patience = ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(10))
        .with_max_delay(Duration::from_secs(15))
        .with_max_times(RETRIES)
        .with_jitter();
    while let Some(message) = messages.recv().await {
        match message {
            WatchMessage::Flush(done) => drop(done.send(())),
            WatchMessage::Reported(run) => {
                if let Err(error) = (|| follow(&config, &store, &run)).retry(patience).await {
                    tracing::warn!(project = run.key.project, %error, "a run raises no alert");
                }
            }
        }
    }
}

async fn jobs_of(
    store: &Store,
    reported: &ReportedRun,
    run: &RunRow,
    is_red: bool,
) -> Result<Vec<BranchJob>, StoreError> {
    let first = store.first_run(&run.project, &reported.branch, &reported.commit);
    let (first_run, first_ms) = first.await?.unwrap_or((run.id.clone(), run.started_ms));
    let jobs = store.jobs(&reported.key).await?.into_iter();
    let placed = jobs.map(|row| BranchJob {
        run: run.id.clone(),
        job: row.job,
        started_ms: run.started_ms,
        commit_id: reported.commit.clone(),
        first_run: first_run.clone(),
        first_ms,
        is_red: is_red.into(),
    });
    Ok(placed.collect())
}

async fn replaces(
    store: &Store,
    project: &str,
    later: &BranchJob,
    earlier: &BranchJob,
) -> Result<bool, StoreError> {
    if later.job != earlier.job || !is_older(earlier, later) {
        return Ok(false);
    }
    let again = store.run_again(project, earlier, &later.run).await?;
    Ok(is_replaced(&again, later.commit_id == earlier.commit_id))
}

/// Parts `jobs` into those that stand, and those that one of `others` replaces.
async fn sift(
    store: &Store,
    project: &str,
    jobs: Vec<BranchJob>,
    others: &[BranchJob],
) -> Result<(Vec<BranchJob>, Vec<BranchJob>), StoreError> {
    let (mut standing, mut replaced) = (Vec::new(), Vec::new());
    'jobs: for job in jobs {
        for other in others {
            if replaces(store, project, other, &job).await? {
                replaced.push(job);
                continue 'jobs;
            }
        }
        standing.push(job);
    }
    Ok((standing, replaced))
}

async fn follow(config: &Config, store: &Store, reported: &ReportedRun) -> Result<(), Unwritten> {
    let ReportedRun { key, branch, .. } = reported;
    let (project, now) = (key.project.as_str(), chrono::Utc::now());
    // Before the run, so that a result which is out of date by the write has an old version too.
    let before = store
        .branch(project, branch, now.timestamp_millis())
        .await?;
    let namesakes = store.runs_named(key, Some(project)).await?;
    let Some(run) = namesakes.into_iter().find(|run| run.key() == *key) else {
        return Ok(());
    };
    let has_failed = match run.result.as_str() {
        "failed" => true,
        "passed" => false,
        _ => return Ok(()),
    };

    let (mut removed, others): (Vec<_>, Vec<_>) =
        before.jobs.into_iter().partition(|job| job.run == key.id);
    let own = jobs_of(store, reported, &run, has_failed).await?;
    let (mut added, late) = sift(store, project, own, &others).await?;
    if has_failed && !late.is_empty() {
        // The failure may be in a job that a later commit has passed.
        let failing = store.jobs_with_failures(key).await?;
        added.retain(|job| failing.contains(&job.job));
    }
    let (others, replaced) = sift(store, project, others, &added).await?;
    removed.extend(replaced);

    let has_red_job = others.iter().chain(&added).any(|job| job.is_red > 0);
    let turns = has_red_job != before.is_red && has_red_job == has_failed;
    let mut alert = None;
    if turns {
        let turn = Event::BranchTurned(BranchTurn {
            branch: branch.clone(),
            is_red: has_failed,
            version: before.version,
            run: run.id,
            commit: reported.commit.clone(),
            failed: run.failed,
            errors: run.errors,
            failed_tests: store.failed_test_names(key, NAMED_TESTS).await?,
        });
        alert = Some(body::alert(config, project, &turn, now));
    }
    let change = BranchChange {
        project,
        branch,
        version: before.version,
        is_red: before.is_red != turns,
        removed,
        added,
        alert,
        at_ms: now.timestamp_millis(),
    };
    let is_written = store.change_branch(&change).await?;
    is_written.then_some(()).ok_or(Unwritten::Overtaken)
}
