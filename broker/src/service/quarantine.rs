//! Gives the rules of quarantine what the store knows, and lists what is in it.

use super::broker::{Broker, now_ms};
use super::judging::{IndexedChange, JudgeError, index_changes, work_on_diff};
use crate::access::Access;
use crate::alerts::{self, Event};
use crate::store::{AddedRow, FLAKE_MS, FailureRow, Report, RunKey, Store, StoreError};
use decision_broker_engine::protocol::Run;
use decision_broker_engine::verdict::quarantine::{self, AppActivity, Known, Question};
use decision_broker_engine::verdict::{CodeChange, Excuse, TestRecord};
use decision_broker_proto::v1::{QuarantineEntry, RecordedFailure};

async fn known(
    store: &Store,
    (project, id): (&str, &str),
    base: &str,
) -> Result<Known, StoreError> {
    let flakes = store.flakes((project, id), base, now_ms()).await?;
    let added = store.added(Some(project), Some(id), now_ms()).await?.pop();
    let stored = flakes
        .iter()
        .map(|it| [&it.app_errors, &it.effects, &it.page]);
    let stored = stored.chain(
        added
            .iter()
            .map(|it| [&it.app_errors, &it.effects, &it.page]),
    );
    let activity = |columns: [&String; 3]| {
        let [app_errors, effects, page] =
            columns.map(|it| it.split_whitespace().map(String::from).collect());
        AppActivity {
            app_errors,
            effects,
            page,
        }
    };
    Ok(Known {
        activities: stored.map(activity).collect(),
        flakes: flakes.iter().map(|flake| flake.key()).collect(),
        added: added.map(|added| (added.reason, added.added_ms)),
    })
}

/// Each test comes with the index of its change. `fails_run` says which need an excuse.
pub async fn excuse_failures(
    broker: &Broker,
    (access, run): (&Access, &Run),
    tests: &[(TestRecord, usize)],
    changes: Vec<CodeChange>,
    fails_run: impl Fn(&TestRecord) -> bool,
) -> Result<Vec<Option<Excuse>>, JudgeError> {
    let (store, key) = (&broker.store, RunKey::new(access, &run.id));
    let mut indexed = Vec::new();
    index_changes(&mut indexed, changes).await?;
    let mut answers = Vec::new();
    for (record, change) in tests {
        let failure = match fails_run(record).then(|| quarantine::failure_in(record)) {
            Some(Ok(failure)) => failure,
            Some(Err(refusal)) => {
                answers.push(Some((String::new(), Err(refusal))));
                continue;
            }
            None => {
                answers.push(None);
                continue;
            }
        };
        let name = record.test.full_name();
        let results = store
            .recent_results((&key, run), (&name, &failure.id), now_ms())
            .await?;
        // With no base and no green commit, the change is only the working tree's edits.
        let has_start = |it: &&IndexedChange| {
            !it.base_commit.is_empty() || results.iter().any(|it| it.is_green)
        };
        let records = tests.iter().map(|(other, _)| other);
        let is_repeat =
            |other: &&TestRecord| !std::ptr::eq(*other, record) && other.test.full_name() == name;
        let question = Question {
            run,
            record,
            repeats: records.filter(is_repeat).collect(),
            change: indexed.get(*change).filter(has_start).map(|it| &it.index),
            known: known(store, (&key.project, &failure.id), &run.base_branch).await?,
            results,
        };
        let answer = work_on_diff(|| question.answer(&failure)).await?;
        answers.push(Some((failure.id, answer)));
    }
    Ok(quarantine::excuses(answers))
}

pub fn recorded_failure(row: FailureRow) -> RecordedFailure {
    RecordedFailure {
        id: row.id,
        project: row.project,
        test: row.test,
        name: row.name,
        step: row.step,
        count: row.times as u32,
        seen_ms: row.seen_ms,
    }
}

fn flake_entry(row: FailureRow) -> QuarantineEntry {
    QuarantineEntry {
        reason: quarantine::flaked(row.times as usize),
        expires_ms: row.seen_ms + FLAKE_MS,
        was_added: false,
        failure: Some(recorded_failure(row)),
    }
}

fn added_entry(row: AddedRow) -> QuarantineEntry {
    QuarantineEntry {
        reason: row.reason,
        expires_ms: row.expires_ms,
        was_added: true,
        failure: Some(RecordedFailure {
            id: row.id,
            project: row.project,
            test: row.test,
            name: row.name,
            step: row.step,
            count: 0,
            seen_ms: row.added_ms,
        }),
    }
}

/// By test. A failure that was added and has flaked has an entry for each, the added one first.
pub async fn quarantine_entries(
    store: &Store,
    project: Option<&str>,
    id: Option<&str>,
) -> Result<Vec<QuarantineEntry>, StoreError> {
    let added = store.added(project, id, now_ms()).await?;
    let flaking = store.flaking(project, id, now_ms()).await?;
    let mut entries = Vec::from_iter(added.into_iter().map(added_entry));
    entries.extend(flaking.into_iter().map(flake_entry));
    entries.sort_by_cached_key(|entry| entry.failure.clone().map(|it| (it.project, it.test)));
    Ok(entries)
}

/// `occasion` tells this entry from an earlier one for the same failure.
pub async fn announce_entry(broker: &Broker, entry: &QuarantineEntry, occasion: &str) {
    let failure = entry.failure.clone().unwrap_or_default();
    let event = Event::Quarantined(alerts::Quarantined {
        key: format!("{} {occasion}", failure.id),
        test: failure.test,
        failure: failure.id,
        reason: entry.reason.clone(),
        expires_ms: entry.expires_ms,
    });
    alerts::raise(&broker.config, &broker.store, &failure.project, event).await;
}

/// Tells the project's webhook of the flakes that the report's commit is the first to show.
pub async fn announce_flakes(broker: &Broker, report: &Report<'_>) {
    let (project, commit) = (&report.key.project, &report.run.commit);
    if report.base_branch().is_none() || !broker.config.has_webhook(project) {
        return;
    }
    match broker.store.first_flaking(project, commit, now_ms()).await {
        Ok(rows) => {
            for row in rows {
                announce_entry(broker, &flake_entry(row), commit).await;
            }
        }
        Err(error) => tracing::warn!(%error, "the webhook was not told of new flakes"),
    }
}
