//! Test history and verdicts over gRPC.

use super::gate::access_of;
use super::status::Reply;
use crate::links::run_path;
use crate::service::{self, Broker, Claim, Errors, now_ms};
use crate::store::{Report, RunKey};
use crate::wire::{self, sighting::ELEMENT_BYTES};
use decision_broker_engine::text::label;
use decision_broker_engine::verdict::render;
use decision_broker_proto::v1::{verdict_service_server::VerdictService, *};
use std::sync::Arc;
use tonic::{Request, Response, Status};

const MAX_TESTS: usize = 100_000;
const MAX_FAILURES: usize = 5000;
const MAX_SHARDS: u32 = 10_000;
const MAX_CHANGES: usize = 20;

/// What a test or a step takes in memory, or four lines of a page.
const ITEM_BYTES: usize = 300;

pub struct Verdicts(pub Arc<Broker>);

impl Verdicts {
    fn admit(&self, tests: &[TestRecord]) -> Result<Claim, Status> {
        let failures = tests.iter().filter(|record| record.failed).count();
        if tests.len() > MAX_TESTS || failures > MAX_FAILURES {
            let limits =
                format!("send at most {MAX_TESTS} tests and {MAX_FAILURES} failures at a time");
            return Err(Status::invalid_argument(limits));
        }
        let items = |record: &TestRecord| 1 + record.steps.len() + record.page.len() / 4;
        let mut claim = self.0.room.claim();
        claim.grow(ITEM_BYTES * tests.iter().map(items).sum::<usize>())?;
        let steps = tests.iter().flat_map(|record| &record.steps);
        claim.grow(ELEMENT_BYTES * steps.map(wire::verdict::count_elements).sum::<usize>())?;
        Ok(claim)
    }
}

#[tonic::async_trait]
impl VerdictService for Verdicts {
    async fn record_results(
        &self,
        request: Request<RecordResultsRequest>,
    ) -> Reply<RecordResultsResponse> {
        let access = access_of(&request)?;
        let asked = request.into_inner();
        let _claim = self.admit(&asked.tests)?;
        if asked.shard > asked.shards || asked.shards > MAX_SHARDS {
            let limits = format!("`shard` must be at most `shards`, and that at most {MAX_SHARDS}");
            return Err(Status::invalid_argument(limits));
        }
        let tests: Vec<_> = asked.tests.into_iter().map(wire::verdict::record).collect();
        let run = wire::run(asked.run);
        let report = Report {
            key: RunKey::new(&access, &run.id),
            run: &run,
            head: &label(&asked.head, 64),
            shard: asked.shard,
            shards: asked.shards,
            at_ms: now_ms(),
        };
        let is_named = !run.id.is_empty() || !run.commit.is_empty();
        if is_named && !asked.keep_nothing {
            service::keep_results(&self.0, &report, &tests).await?;
        }
        let commits = service::last_green(&self.0, &access, &run, &tests).await?;
        let last_green = commits.into_iter().map(Option::unwrap_or_default).collect();
        Ok(Response::new(RecordResultsResponse { last_green }))
    }

    async fn find_successor(
        &self,
        request: Request<FindSuccessorRequest>,
    ) -> Reply<FindSuccessorResponse> {
        let access = access_of(&request)?;
        let FindSuccessorRequest {
            run,
            test,
            step,
            change,
        } = request.into_inner();
        let step = step.ok_or_else(|| Status::invalid_argument("send the `step` that failed"))?;
        let record = TestRecord {
            test,
            failed: true,
            steps: vec![StepRecord {
                failed: true,
                ..step
            }],
            ..TestRecord::default()
        };
        let _claim = self.admit(std::slice::from_ref(&record))?;
        let record = wire::verdict::record(record);
        let change = wire::verdict::change(change.unwrap_or_default());
        let run = wire::run(run);
        let found = service::find_successor(&self.0, &access, &run, record, change).await?;
        Ok(Response::new(wire::trial::succession_to_wire(found)))
    }

    async fn judge(&self, request: Request<JudgeRequest>) -> Reply<JudgeResponse> {
        let access = access_of(&request)?;
        let JudgeRequest {
            run,
            mut tests,
            mut changes,
            keep_nothing,
        } = request.into_inner();
        let _claim = self.admit(&tests)?;
        tests.retain(|record| record.failed);
        if changes.is_empty() {
            changes.push(Change::default());
        }
        let lacks_change = |record: &TestRecord| record.change as usize >= changes.len();
        if changes.len() > MAX_CHANGES || tests.iter().any(lacks_change) {
            let limits =
                format!("send at most {MAX_CHANGES} changes, and for each test the index of one");
            return Err(Status::invalid_argument(limits));
        }

        let run = wire::run(run);
        let with_change = |record: TestRecord| {
            let change = record.change as usize;
            (wire::verdict::record(record), change)
        };
        let failures: Vec<_> = tests.into_iter().map(with_change).collect();
        let errors = Errors::of(failures.iter().map(|(record, _)| record));
        let changes = changes.into_iter().map(wire::verdict::change).collect();
        let verdicts = service::judge(&self.0, &access, &run, failures, changes).await?;
        if !run.id.is_empty() && !keep_nothing {
            service::keep_verdicts(&self.0, &access, &run, &verdicts, errors).await;
        }
        Ok(Response::new(JudgeResponse {
            verdicts: verdicts.iter().map(wire::verdict::verdict).collect(),
            text: render::text(&verdicts),
            markdown: render::markdown(&verdicts),
            json: render::json(&verdicts),
            url: self
                .0
                .config
                .link(&run_path(&access.project, access.run_owner(), &run.id)),
        }))
    }
}
