//! From a worker's first message to `accepted`: the attempt's route, and what it resumes.

use super::AttemptSession;
use super::lending::Lending;
use crate::access::Access;
use crate::ledger::Caller;
use crate::service::attempt_id;
use crate::service::blocking::{Busy, blocking_if_large};
use crate::service::broker::{Broker, now_ms};
use crate::service::questioner::Questioner;
use crate::service::resumption::{self, Resumability};
use crate::service::routes::{RouteLookup, Unreadable, find_route};
use crate::service::trace::Trace;
use crate::store::{
    AttemptOrigin, AttemptRow, AttemptStage, Record, RunKey, RunNews, StoreError, Tally,
};
use crate::telemetry::spans;
use decision_broker_engine::aim::AimError;
use decision_broker_engine::attempt::{Attempt, Breach, Opening, Resume};
use decision_broker_engine::protocol::{Run, Start, TestId};
use decision_broker_engine::text::label;
use decision_broker_proto::v1;
use opentelemetry::Context;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, timeout_at};
use uuid::Uuid;

/// For all the waits on the store before `accepted`. Released clients allow eight seconds, which
/// must also cover the token's lookup and the network.
const ACCEPT_WITHIN: Duration = Duration::from_secs(4);

/// What a worker asks for in its first message.
pub struct AttemptRequest {
    pub start: Start,
    pub test: TestId,
    /// 0 on the test's first try.
    pub retry: u32,
    pub run: Run,
    pub resumption: Option<Resumption>,
}

pub struct Resumption {
    pub id: Uuid,
    pub elapsed: Duration,
    pub kept: Resume,
}

#[derive(Debug, thiserror::Error)]
pub enum BeginError {
    #[error(transparent)]
    Aim(#[from] AimError),
    #[error(transparent)]
    Resume(#[from] Breach),
    #[error("the attempt was begun with another token, so this one cannot resume it")]
    Foreign,
    #[error(transparent)]
    Store(#[from] StoreError),
    /// What its worker is to hear.
    #[error("the attempt has ended")]
    Ended(Box<(v1::Accepted, v1::Outcome)>),
    #[error(transparent)]
    Busy(#[from] Busy),
    #[error(transparent)]
    Route(#[from] Unreadable),
}

fn accepted(broker: &Broker, attempt: &Attempt, id: &str) -> v1::Accepted {
    v1::Accepted {
        attempt_id: id.into(),
        timeout_ms: attempt.time_limit().as_millis() as u32,
        brisk: attempt.is_brisk(),
        may_start_early: attempt.may_start_early(),
        url: broker.config.link(&format!("/attempts/{id}")),
    }
}

impl AttemptSession {
    pub async fn begin(
        broker: Arc<Broker>,
        access: Access,
        parent: &Context,
        request: AttemptRequest,
    ) -> Result<Self, BeginError> {
        let arrived = Instant::now();
        let accept_by = arrived + ACCEPT_WITHIN;
        let resumability = match &request.resumption {
            Some(resumed) => resumption::resumability(&broker, &access, resumed.id).await?,
            None => Resumability::Open,
        };
        if matches!(resumability, Resumability::Foreign) {
            return Err(BeginError::Foreign);
        }
        let opening = Opening::new(&request.start, broker.config.limits)?;
        let mut lookup = find_route(&broker, &opening, &access, &request.run).await?;
        let own_route_id = || opening.route_id(&access.project, &request.run.branch);
        let route_id = lookup.id().or_else(own_route_id).unwrap_or_default();
        let is_first_try = request.retry == 0 && request.resumption.is_none();
        let lending = match lookup {
            RouteLookup::Absent if is_first_try => {
                let handle =
                    broker
                        .lent_routes
                        .handle(&access, &request.run, &request.test, &route_id);
                Lending::new(&broker, &request.start, handle)
            }
            _ => None,
        };
        let mut attempt = opening.begin(lookup.route(), broker.chooser(), now_ms() / 1000);

        let mut usage = v1::Usage::default();
        let (id, elapsed) = match request.resumption {
            None => (
                attempt_id::new(&access, now_ms()).to_string(),
                Duration::ZERO,
            ),
            Some(Resumption { id, elapsed, kept }) => {
                let pages = kept.first.iter().chain(&kept.previous);
                let nodes = pages.map(|page| page.nodes.len()).sum();
                blocking_if_large(nodes, || attempt.resume(kept)).await??;
                let id = id.to_string();
                if let Resumability::Ended(mut outcome) = resumability {
                    outcome.steps = attempt.count_steps() as u32;
                    let told = (accepted(&broker, &attempt, &id), *outcome);
                    return Err(BeginError::Ended(Box::new(told)));
                }
                // The store holds the budget, so without it only the reported figure is short.
                let spent = broker.store.attempt_usage(&access.project, &id);
                if let Ok(Ok(spent)) = timeout_at(accept_by, spent).await {
                    usage = spent;
                }
                (id, elapsed)
            }
        };
        // Only resuming can have set the route aside by now.
        if lookup.route().is_some() && !attempt.has_route() {
            lookup = RouteLookup::Unreadable(Unreadable::Resumed);
        }
        let run_key = RunKey::new(&access, &request.run.id);
        let test = request.test.full_name();
        // A retry shows that its test has failed, even if its worker has not said so.
        if request.retry > 0 {
            broker
                .lent_routes
                .withdraw(&run_key, |lender| lender == test);
        }
        broker
            .journal
            .on_behalf_of(&access)
            .note(Record::Run(run_key, RunNews::of(&request.run, now_ms())));
        let place = Arc::new(AttemptOrigin {
            job: request.run.job,
            try_number: request.run.try_number,
            browser: label(&request.test.project, 200),
            retry: request.retry,
            followed_route: lookup.id().unwrap_or_default(),
        });
        let caller = Arc::new(Caller {
            access,
            run: request.run.id,
            test: request.test.name(),
            attempt: id,
        });
        let time_limit = attempt.time_limit();
        let deadline = arrived + time_limit.saturating_sub(elapsed);
        let resumed_ms = elapsed.as_millis() as i64;
        let started_ms = now_ms() - resumed_ms;
        let row = AttemptRow {
            caller: caller.clone(),
            place,
            aim: label(&attempt.aim(), 1000),
            started_ms,
            deadline_ms: started_ms + time_limit.as_millis() as i64,
            resumed_ms,
            stage: AttemptStage::UnderWay,
            outcome: v1::OutcomeKind::Unspecified,
            reason: String::new(),
            healed: Vec::new(),
            warnings: Vec::from_iter(lookup.warning()),
            route: route_id,
            variant: String::new(),
        };
        let trace = Trace::new(broker.journal.clone(), caller.clone());
        let span = spans::attempt(parent, &caller);
        let questioner = Questioner::new(caller, deadline, request.retry > 0);
        let _ = timeout_at(accept_by, broker.journal.keep(row.clone())).await;
        Ok(AttemptSession {
            broker,
            attempt,
            row,
            deadline,
            questioner,
            usage,
            tally: Tally::default(),
            trace,
            route_cost: lookup.cost(),
            route_warning: lookup.warning(),
            lending,
            test,
            branch: request.run.branch,
            span,
            step_span: None,
        })
    }

    pub fn accepted(&self) -> v1::Accepted {
        accepted(&self.broker, &self.attempt, &self.row.caller.attempt)
    }
}
