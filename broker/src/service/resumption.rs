//! Whether an attempt may go on, on a new stream.

use super::attempt_id;
use super::broker::Broker;
use crate::access::Access;
use crate::store::StoreError;
use decision_broker_proto::v1;
use indexmap::IndexSet;
use std::time::Duration;
use tokio::time::timeout;
use uuid::Uuid;

/// Replays go on while the store is down.
const SLOW_STORE: Duration = Duration::from_secs(1);

pub enum Resumability {
    Open,
    /// Its worker never heard how.
    Ended(Box<v1::Outcome>),
    Foreign,
}

pub async fn resumability(
    broker: &Broker,
    access: &Access,
    id: Uuid,
) -> Result<Resumability, StoreError> {
    if !attempt_id::is_own(id, access) {
        return Ok(Resumability::Foreign);
    }
    let name = id.to_string();
    // Unheard, the store still keeps an ended attempt's row as it is.
    let has_ended = broker.store.has_attempt_ended(&access.project, &name);
    Ok(match timeout(SLOW_STORE, has_ended).await {
        Ok(Ok(true)) => {
            Resumability::Ended(Box::new(outcome(broker, &access.project, &name).await?))
        }
        _ => Resumability::Open,
    })
}

/// As far as the store has it. The route that it learned is lost.
async fn outcome(broker: &Broker, project: &str, id: &str) -> Result<v1::Outcome, StoreError> {
    let trace = broker
        .store
        .trace(Some(project), id)
        .await?
        .unwrap_or_default();
    let steps = trace.steps.into_iter().chain(trace.end);
    let asked: IndexSet<String> = steps.flat_map(|step| step.asked).collect();
    Ok(v1::Outcome {
        asked: asked.into_iter().collect(),
        kind: trace.outcome,
        reason: trace.reason,
        usage: Some(broker.store.attempt_usage(project, id).await?),
        healed: trace.healed,
        warnings: trace.warnings,
        ..v1::Outcome::default()
    })
}
