//! Test history and verdicts over gRPC.

use super::gate::access_of;
use super::meter::Meter;
use super::status::GrpcResult;
use crate::access::Access;
use crate::links::run_path;
use crate::service::{self, Broker, MemoryClaim, VerdictSession, blocking_if_large, now_ms};
use crate::store::{Report, RunKey};
use crate::wire::{self, sighting::ELEMENT_BYTES};
use decision_broker_engine::protocol;
use decision_broker_engine::text::label;
use decision_broker_engine::verdict::report::render;
use decision_broker_proto::v1::{verdict_service_server::VerdictService, *};
use prost::Message;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, timeout_at};
use tonic::{Request, Response, Status, Streaming};

const MAX_TESTS: usize = 100_000;
const MAX_FAILURES: usize = 5000;
const MAX_SHARDS: u32 = 10_000;
const PARTS_TIME: Duration = Duration::from_secs(600);

/// What a test or a step takes in memory, or four lines of a page.
const ITEM_BYTES: usize = 300;
/// What a cause's finding takes, with its verdict in each form of the reply.
const CAUSE_BYTES: usize = 16 << 10;
/// So many times its size on the wire is held of a change, or of a test's name, until the reply.
const KEPT_COPIES: usize = 3;
/// Reading a failure's errors, or writing its verdict, is about as much work as so many items.
const ITEMS_PER_FAILURE: usize = 20;

fn count_items(record: &TestRecord) -> usize {
    let elements: usize = record.steps.iter().map(wire::verdict::count_elements).sum();
    let own = if record.failed { ITEMS_PER_FAILURE } else { 1 };
    own + record.steps.len() + record.page.len() + elements + wire::effects::count(record)
}

async fn next_part(
    parts: &mut Streaming<JudgeInPartsRequest>,
    deadline: Instant,
) -> Result<JudgeInPartsRequest, Status> {
    let minutes = PARTS_TIME.as_secs() / 60;
    let too_slow = |_| {
        Status::deadline_exceeded(format!(
            "the last part did not arrive within {minutes} minutes"
        ))
    };
    let part = timeout_at(deadline, parts.message())
        .await
        .map_err(too_slow)??;
    part.ok_or_else(|| {
        Status::invalid_argument("the stream ended early; set `is_last` in its last part")
    })
}

pub(super) fn admit(broker: &Broker, tests: &[TestRecord]) -> Result<MemoryClaim, Status> {
    let failures = tests.iter().filter(|record| record.failed).count();
    if tests.len() > MAX_TESTS || failures > MAX_FAILURES {
        let limits =
            format!("send at most {MAX_TESTS} tests and {MAX_FAILURES} failures at a time");
        return Err(Status::invalid_argument(limits));
    }
    let items = |record: &TestRecord| {
        1 + record.steps.len()
            + record.failed_tries.len()
            + record.page.len() / 4
            + wire::effects::count(record)
    };
    let mut claim = broker.memory.claim();
    claim.grow(ITEM_BYTES * tests.iter().map(items).sum::<usize>())?;
    let steps = tests.iter().flat_map(|record| &record.steps);
    claim.grow(ELEMENT_BYTES * steps.map(wire::verdict::count_elements).sum::<usize>())?;
    Ok(claim)
}

pub struct VerdictsApi(pub Arc<Broker>);

impl VerdictsApi {
    /// Returns how many new causes the part has.
    async fn add_part(
        &self,
        session: &mut VerdictSession<'_>,
        part: JudgeRequest,
    ) -> Result<usize, Status> {
        let _claim = admit(&self.0, &part.tests)?;
        let changes = part.changes.into_iter().map(wire::verdict::change);
        session.add_changes(changes.collect()).await?;

        let with_change = |record: TestRecord| {
            let change = record.change as usize;
            (wire::verdict::record(record), change)
        };
        let items = part.tests.iter().map(count_items).sum();
        let failed = part.tests.into_iter().filter(|record| record.failed);
        let failures = blocking_if_large(items, || failed.map(with_change).collect()).await?;
        Ok(session.add_failures(failures).await?)
    }

    async fn conclude(
        &self,
        session: VerdictSession<'_>,
        access: &Access,
        run: &protocol::Run,
        keep_nothing: bool,
    ) -> Result<JudgeResponse, Status> {
        let (verdicts, errors) = session.conclude().await;
        if !run.id.is_empty() && !keep_nothing {
            service::keep_verdicts(&self.0, access, run, &verdicts, errors).await;
        }
        let page = run_path(&access.project, access.run_owner(), &run.id);
        let items = verdicts
            .iter()
            .map(|verdict| ITEMS_PER_FAILURE + verdict.tests.len());
        let writing = blocking_if_large(items.sum(), || JudgeResponse {
            verdicts: verdicts.iter().map(wire::verdict::verdict).collect(),
            text: render::text(&verdicts),
            markdown: render::markdown(&verdicts),
            json: render::json(&verdicts),
            url: self.0.config.link(&page),
        });
        Ok(writing.await?)
    }
}

#[tonic::async_trait]
impl VerdictService for VerdictsApi {
    async fn record_results(
        &self,
        request: Request<RecordResultsRequest>,
    ) -> GrpcResult<RecordResultsResponse> {
        let access = access_of(&request)?;
        let asked = request.into_inner();
        let _claim = admit(&self.0, &asked.tests)?;
        if asked.shard > asked.shards || asked.shards > MAX_SHARDS {
            let limits = format!("`shard` must be at most `shards`, and that at most {MAX_SHARDS}");
            return Err(Status::invalid_argument(limits));
        }
        let reading = blocking_if_large(asked.tests.iter().map(count_items).sum(), || {
            let tests: Vec<_> = asked.tests.into_iter().map(wire::verdict::record).collect();
            (service::results_of(&tests), tests)
        });
        let (results, tests) = reading.await?;
        let run = wire::run(asked.run);
        let report = Report {
            key: RunKey::new(&access, &run.id),
            run: &run,
            head: &label(&asked.head, 64),
            command: &label(&asked.command, 64),
            is_red: asked.is_red,
            shard: asked.shard,
            shards: asked.shards,
            at_ms: now_ms(),
        };
        let is_named = !run.id.is_empty() || !run.commit.is_empty();
        if is_named && !asked.keep_nothing {
            service::keep_results(&self.0, &report, results).await?;
            service::announce_flakes(&self.0, &report).await;
        }
        let commits = service::last_green(&self.0, &access, &run, &tests).await?;
        let last_green = commits.into_iter().map(Option::unwrap_or_default).collect();
        Ok(Response::new(RecordResultsResponse { last_green }))
    }

    async fn find_successor(
        &self,
        request: Request<FindSuccessorRequest>,
    ) -> GrpcResult<FindSuccessorResponse> {
        let access = access_of(&request)?;
        let FindSuccessorRequest {
            run,
            test,
            step,
            change,
            page,
        } = request.into_inner();
        let step = step.ok_or_else(|| Status::invalid_argument("send the `step` that failed"))?;
        let record = TestRecord {
            test,
            failed: true,
            page,
            steps: vec![StepRecord {
                failed: true,
                ..step
            }],
            ..TestRecord::default()
        };
        let _claim = admit(&self.0, std::slice::from_ref(&record))?;
        let record = wire::verdict::record(record);
        let change = wire::verdict::change(change.unwrap_or_default());
        let run = wire::run(run);
        let found = service::find_successor(&self.0, &access, &run, record, change).await?;
        Ok(Response::new(wire::trial::successor_to_wire(found)))
    }

    async fn judge(&self, request: Request<JudgeRequest>) -> GrpcResult<JudgeResponse> {
        let access = access_of(&request)?;
        let mut asked = request.into_inner();
        let run = wire::run(asked.run.take());
        let keep_nothing = asked.keep_nothing;
        let mut session = VerdictSession::new(&self.0, &access, &run);
        self.add_part(&mut session, asked).await?;
        let judged = self.conclude(session, &access, &run, keep_nothing).await?;
        Ok(Response::new(judged))
    }

    async fn judge_in_parts(
        &self,
        request: Request<Streaming<JudgeInPartsRequest>>,
    ) -> GrpcResult<JudgeInPartsResponse> {
        let access = access_of(&request)?;
        let meter = request.extensions().get::<Meter>().cloned();
        let meter = meter.ok_or_else(|| Status::internal("the request has no meter"))?;
        let mut parts = request.into_inner();
        let deadline = Instant::now() + PARTS_TIME;
        let mut next = next_part(&mut parts, deadline).await?;
        let first = next.part.get_or_insert_default();
        let run = wire::run(first.run.take());
        let keep_nothing = first.keep_nothing;

        let mut session = VerdictSession::new(&self.0, &access, &run);
        let mut kept = self.0.memory.claim();
        let mut tests = 0;
        loop {
            meter.rewind();
            if self.0.revocations.includes(&access) {
                return Err(Status::unauthenticated(crate::access::REVOKED));
            }
            let part = next.part.unwrap_or_default();
            tests += part.tests.len();
            if tests > MAX_TESTS {
                let limit = format!("send at most {MAX_TESTS} tests in all the parts");
                return Err(Status::invalid_argument(limit));
            }
            let names = part.tests.iter().flat_map(|record| &record.test);
            let changes = part.changes.iter().map(Message::encoded_len);
            let bytes: usize = names.map(Message::encoded_len).chain(changes).sum();
            kept.grow(KEPT_COPIES * bytes + ITEM_BYTES * part.tests.len())?;
            let causes = self.add_part(&mut session, part).await?;
            kept.grow(CAUSE_BYTES * causes)?;
            if next.is_last {
                break;
            }
            next = next_part(&mut parts, deadline).await?;
        }
        let judged = Some(self.conclude(session, &access, &run, keep_nothing).await?);
        Ok(Response::new(JudgeInPartsResponse { judged }))
    }
}
