//! Test history and verdicts over gRPC.

use super::gate::access_of;
use super::status::Reply;
use crate::links::run_path;
use crate::service::{self, Broker, Claim};
use crate::wire::{self, sighting::ELEMENT_BYTES};
use decision_broker_engine::verdict::render;
use decision_broker_proto::v1::{verdict_service_server::VerdictService, *};
use std::sync::Arc;
use tonic::{Request, Response, Status};

const MAX_TESTS: usize = 100_000;
const MAX_FAILURES: usize = 5000;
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
        let RecordResultsRequest { run, tests } = request.into_inner();
        let _claim = self.admit(&tests)?;
        let tests: Vec<_> = tests.into_iter().map(wire::verdict::record).collect();
        let commits = service::record_results(&self.0, &access, &wire::run(run), &tests).await?;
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
        let failures = tests.into_iter().map(with_change).collect();
        let changes = changes.into_iter().map(wire::verdict::change).collect();
        let verdicts = service::judge(&self.0, &access, &run, failures, changes).await?;
        Ok(Response::new(JudgeResponse {
            verdicts: verdicts.iter().map(wire::verdict::verdict).collect(),
            text: render::text(&verdicts),
            markdown: render::markdown(&verdicts),
            json: render::json(&verdicts),
            url: self.0.config.link(&run_path(&access.project, &run.id)),
        }))
    }
}
