//! Begins an attempt from its `start`, or takes one up that began on another stream.

use super::Broker;
use super::conversation::{Conversation, HistoryEntry};
use super::link::{Link, Over};
use super::routes::branch_name;
use crate::access::Access;
use crate::attempt::{Aim, Attempt, Signs};
use crate::broker::now_ms;
use crate::decider::jev::{Bought, Jev};
use crate::ledger::Caller;
use crate::page::Page;
use crate::route::{Route, Router};
use crate::store::{AttemptRow, Record, Stage};
use crate::words::label;
use decision_broker_proto::v1::attempt_request::Message as Request;
use decision_broker_proto::v1::{OutcomeKind, Resume, RouteMode, Start};
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, timeout};
use uuid::Uuid;

const START_TIMEOUT: Duration = Duration::from_secs(30);

pub async fn begin(
    broker: Arc<Broker>,
    access: Access,
    parent: &opentelemetry::Context,
    link: &mut Link,
) -> Result<Conversation, Over> {
    let mut start: Start = match timeout(START_TIMEOUT, link.receive()).await {
        Ok(Ok(Request::Start(start))) => start,
        Ok(Ok(other)) => return Err(Over::out_of_order("`start`", &other)),
        Ok(Err(over)) => return Err(over),
        Err(_) => return Err(Over::invalid("no `start` arrived; send it as soon as the stream opens")),
    };
    let mut limits = broker.config.limits;
    limits.steps = start.max_steps.map_or(limits.steps, |steps| steps.min(limits.steps));
    limits.time = start.timeout_ms.map_or(limits.time, |time| Duration::from_millis(time.into()).min(limits.time));
    let attempt = Attempt::new(Aim::new(&start).map_err(Over::invalid)?, limits);

    let resume = start.resume.take();
    let id = resume.as_ref().map_or_else(|| Ok(Uuid::now_v7()), |resume| Uuid::try_parse(&resume.attempt_id));
    let id = id.map_err(|_| Over::invalid("`resume.attempt_id` is not an id that a broker gave"))?;
    let elapsed = Duration::from_millis(resume.as_ref().map_or(0, |resume| resume.elapsed_ms.into()));
    let deadline = Instant::now() + limits.time.saturating_sub(elapsed);
    let (router, is_strict) =
        (router(&broker, &access.project, &start, &attempt).await?, start.routes() == RouteMode::Strict);
    let (run, test) = (start.run.unwrap_or_default(), start.test.unwrap_or_default());
    let caller =
        Arc::new(Caller { access, run: label(&run.id, 200), test: super::test_name(&test), attempt: id.to_string() });

    let started_ms = now_ms() - elapsed.as_millis() as i64;
    let row = AttemptRow {
        caller: caller.clone(),
        aim: label(&attempt.aim.text(), 1000),
        started_ms,
        deadline_ms: started_ms + limits.time.as_millis() as i64,
        resumed_ms: elapsed.as_millis() as i64,
        stage: Stage::UnderWay,
        outcome: OutcomeKind::Unspecified,
        reason: String::new(),
        healed: Vec::new(),
    };
    let jev = broker.upstream.clone().map(|upstream| {
        let (config, fresh) = (broker.config.clone(), test.retry > 0);
        Jev { upstream, config, caller, deadline, fresh, bought: Bought::default(), used: Vec::new() }
    });
    let (decisions, page, closing, usage, candidates, tally) = Default::default();
    let span = crate::telemetry::spans::attempt(parent, &row.caller);
    let mut conversation = Conversation {
        broker,
        row,
        attempt,
        deadline,
        jev,
        router,
        is_strict,
        decisions,
        page,
        closing,
        usage,
        candidates,
        tally,
        span,
    };
    if let Some(resume) = resume {
        take_up(&mut conversation, resume).await?;
    }
    conversation.broker.journal.keep(conversation.row.clone()).await;
    Ok(conversation)
}

/// A branch reads its own route, and then its base's.
async fn router(broker: &Broker, project: &str, start: &Start, attempt: &Attempt) -> Result<Option<Router>, Over> {
    if start.routes() == RouteMode::Off {
        return Ok(None);
    }
    let (blank, run) = (Route::blank(start, &attempt.aim), start.run.clone().unwrap_or_default());
    let ids = [&run.branch, &run.base_branch].map(|branch| blank.id(project, &branch_name(branch)));
    let since_ms = now_ms() - broker.config.retention.routes.as_millis() as i64;
    let found = match broker.store.find_route(project, &ids, since_ms).await {
        // Without the route, a departure could not be seen.
        Err(error) if start.routes() == RouteMode::Strict => return Err(Over::Refused(error.into())),
        found => found.unwrap_or_default(),
    };
    let route = found.and_then(|(id, body)| {
        broker.journal.note(Record::RouteUsed { id, at_ms: now_ms() });
        broker.routes.optionally_get_with_by_ref(&body, || Route::parse(body.as_bytes()).map(Arc::new))
    });
    Ok(Some(Router::new(blank, route, attempt)))
}

async fn take_up(conversation: &mut Conversation, resume: Resume) -> Result<(), Over> {
    for (at, bytes) in resume.history.iter().enumerate() {
        let bad = || {
            Over::invalid(format!(
                "entry {} of the history is not one that a broker sent; pass each `history_entry` back unchanged",
                at + 1
            ))
        };
        let entry: HistoryEntry = serde_json::from_slice(bytes).map_err(|_| bad())?;
        if conversation.closing.is_some() || !conversation.attempt.restore(entry.attempt) {
            return Err(bad());
        }
        conversation.closing = entry.closing;
        if let Some((router, progress)) = conversation.router.as_mut().zip(entry.route) {
            router.restore(progress);
        }
    }
    conversation.decisions = resume.history.len() as u32;
    if !conversation.attempt.steps.is_empty() {
        let aim = conversation.attempt.aim.text();
        let page = |observation: Option<_>| {
            let missing = || Over::invalid("`resume` needs the `first` and the `previous` observation");
            Page::new(observation.ok_or_else(missing)?, &aim).map_err(Over::invalid)
        };
        let (first, previous) = (page(resume.first)?, page(resume.previous)?);
        if let Some(router) = &mut conversation.router {
            router.begin(&first);
            router.take_values(&previous);
        }
        conversation.attempt.signs = Signs::of(&previous);
        conversation.page = Some(previous.recap);
    }
    // The budget is held in the store, so without the store only the reported figure is short.
    let caller = &conversation.row.caller;
    conversation.usage =
        conversation.broker.store.attempt_usage(&caller.access.project, &caller.attempt).await.unwrap_or_default();
    Ok(())
}
