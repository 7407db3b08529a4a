//! Test history and verdicts over gRPC.

use super::admin::Reply;
use super::room::Claim;
use super::routes::branch_name;
use super::{Broker, gate::access_of};
use crate::access::Access;
use crate::broker::now_ms;
use crate::ledger::Caller;
use crate::upstream::chat;
use crate::verdict::{self, Finding, History, Index, explain, render};
use crate::words::label;
use decision_broker_proto::v1::{verdict_service_server::VerdictService, *};
use std::{collections::BTreeMap, sync::Arc, time::Duration};
use tokio::{sync::Semaphore, time::Instant};
use tonic::{Request, Response, Status};

const MAX_TESTS: usize = 100_000;
const MAX_FAILURES: usize = 5000;
const MAX_CHANGES: usize = 20;
const MAX_EXPLAINED: usize = 20;
const MAX_STORED: usize = 200;
const LLM_DEADLINE: Duration = Duration::from_secs(90);

/// What a test or a step takes in memory, or four lines of a page.
const ITEM_BYTES: usize = 300;

/// Joining takes a core and several times the diff's size in memory.
static JOINS: Semaphore = Semaphore::const_new(2);

pub struct Verdicts(pub Arc<Broker>);

fn key(record: &TestRecord) -> String {
    record.test.as_ref().map(render::test_label).unwrap_or_default()
}

fn tidy(run: Option<Run>) -> Run {
    let run = run.unwrap_or_default();
    Run {
        id: label(&run.id, 200),
        branch: branch_name(&run.branch),
        base_branch: branch_name(&run.base_branch),
        commit: label(&run.commit, 64),
    }
}

impl Verdicts {
    fn admit(&self, tests: &[TestRecord]) -> Result<Claim, Status> {
        if tests.len() > MAX_TESTS || tests.iter().filter(|it| it.failed).count() > MAX_FAILURES {
            let limits = format!("send at most {MAX_TESTS} tests and {MAX_FAILURES} failures at a time");
            return Err(Status::invalid_argument(limits));
        }
        let mut claim = self.0.room.claim();
        claim.grow(ITEM_BYTES * tests.iter().map(|it| 1 + it.steps.len() + it.page.len() / 4).sum::<usize>())?;
        Ok(claim)
    }
    /// With one category allowed there is nothing for a model to choose.
    async fn explain(&self, finding: Finding, rank: usize, access: &Access, run: &Run) -> Verdict {
        let Some((llm, upstream)) =
            self.0.config.llm.as_ref().zip(self.0.llm.as_ref()).filter(|_| finding.allowed.len() > 1)
        else {
            return finding.verdict;
        };
        if rank >= MAX_EXPLAINED {
            return explain::conclude(
                finding,
                &llm.model,
                Err(format!("only the {MAX_EXPLAINED} largest groups are put to it")),
            );
        }
        let test = finding.verdict.tests.first().map(super::test_name).unwrap_or_default();
        let caller = Arc::new(Caller { access: access.clone(), run: run.id.clone(), test, attempt: String::new() });
        let ask = chat::ask(
            llm,
            caller,
            (explain::INSTRUCTIONS, explain::schema()),
            &explain::prompt(&finding),
            Instant::now() + LLM_DEADLINE,
        );
        let answered = upstream.ask(ask).await.map(|answered| answered.answers.into_iter().next().unwrap_or_default());
        explain::conclude(finding, &llm.model, chat::text(answered.as_deref()))
    }
}

#[tonic::async_trait]
impl VerdictService for Verdicts {
    async fn record_results(&self, request: Request<RecordResultsRequest>) -> Reply<RecordResultsResponse> {
        let (access, RecordResultsRequest { run, tests }) = (access_of(&request)?, request.into_inner());
        let (run, store) = (tidy(run), &self.0.store);
        let _claim = self.admit(&tests)?;
        if !access.is_read_only() && !run.commit.is_empty() {
            let mut results: BTreeMap<String, (bool, bool)> = BTreeMap::new();
            for record in &tests {
                let (passed, failed) = results.entry(key(record)).or_default();
                (*passed, *failed) = (*passed || record.passed, *failed || record.failed);
            }
            store.put_results(&access.project, &run, &results, now_ms()).await?;
        }
        let mut last_green = Vec::new();
        for record in &tests {
            let past =
                if record.failed { store.past(&access.project, &key(record), &run, "").await? } else { Vec::new() };
            last_green.push(verdict::last_green(&past, &run).unwrap_or_default().to_owned());
        }
        Ok(Response::new(RecordResultsResponse { last_green }))
    }

    async fn judge(&self, request: Request<JudgeRequest>) -> Reply<JudgeResponse> {
        let (access, JudgeRequest { run, mut tests, mut changes }) = (access_of(&request)?, request.into_inner());
        let (run, store) = (tidy(run), &self.0.store);
        let _claim = self.admit(&tests)?;
        tests.retain(|record| record.failed);
        changes.extend(changes.is_empty().then(Change::default));
        if changes.len() > MAX_CHANGES || tests.iter().any(|record| record.change as usize >= changes.len()) {
            return Err(Status::invalid_argument(format!(
                "send at most {MAX_CHANGES} changes, and for each test the index of one"
            )));
        }
        let mut histories = Vec::new();
        for record in &tests {
            let base = label(&changes[record.change as usize].base_commit, 64);
            let past = if run.id.is_empty() {
                Vec::new()
            } else {
                store.past(&access.project, &key(record), &run, &base).await?
            };
            histories.push(History::new(&past, &run, &base));
        }

        let permit = tokio::time::timeout(LLM_DEADLINE, JOINS.acquire())
            .await
            .map_err(|_| Status::unavailable("the broker is busy judging; try again"))?;
        let findings = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            let indexes = changes.iter().map(Index::new).collect::<Result<Vec<_>, verdict::DiffError>>()?;
            Ok(verdict::judge(
                tests
                    .iter()
                    .zip(histories)
                    .map(|(record, history)| (record, &indexes[record.change as usize], history)),
            ))
        });
        let findings = findings
            .await
            .map_err(|_| Status::internal("the join failed"))?
            .map_err(|error: verdict::DiffError| Status::invalid_argument(error.to_string()))?;
        let explained =
            findings.into_iter().enumerate().map(|(rank, finding)| self.explain(finding, rank, &access, &run));
        let verdicts = futures::future::join_all(explained).await;

        verdicts.iter().for_each(|verdict| {
            crate::telemetry::metrics::judged(&access.project, verdict, explain::is_vetoed(verdict))
        });
        for verdict in verdicts.iter().take(MAX_STORED).filter(|_| !access.is_read_only() && !run.id.is_empty()) {
            let test = verdict.tests.first().map(render::test_label).unwrap_or_default();
            if let Err(error) = store.put_verdict(&access.project, &run.id, &test, verdict, now_ms()).await {
                tracing::warn!(%error, "verdicts were given but not stored");
                break;
            }
        }
        let (text, markdown, json) = (render::text(&verdicts), render::markdown(&verdicts), render::json(&verdicts));
        let url = self.0.config.link(&crate::web::run_path(&access.project, &run.id));
        Ok(Response::new(JudgeResponse { verdicts, text, markdown, json, url }))
    }
}
