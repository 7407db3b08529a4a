//! A test's history, from the queries behind its page.

use crate::service::TestSearchError;
use crate::store::{
    BranchCounts, KnownTest, ResultLine, ResultsOf, Store, VerdictRow, Window, first_recent_day,
};
use crate::wire::branch_name;
use decision_broker_proto::v1::*;
use tonic::Status;

const USUAL_LIMIT: u32 = 20;
const MAX_LIMIT: u32 = 200;

impl From<TestSearchError> for Status {
    fn from(error: TestSearchError) -> Self {
        match error {
            TestSearchError::Empty => Status::invalid_argument(error.to_string()),
            TestSearchError::Unknown(_) => Status::not_found(error.to_string()),
            TestSearchError::Several(..) => Status::failed_precondition(error.to_string()),
            TestSearchError::Store(error) => error.into(),
        }
    }
}

fn branch(BranchCounts { branch, standings }: BranchCounts) -> HistoryBranch {
    HistoryBranch {
        branch,
        standings: standings.into_iter().collect(),
    }
}

fn result(line: ResultLine) -> HistoryResult {
    let in_brackets = line.browser().strip_prefix('[');
    let project = in_brackets.and_then(|project| project.strip_suffix(']'));
    HistoryResult {
        playwright_project: project.unwrap_or_default().into(),
        standing: line.standing,
        run: Some(Run {
            id: line.run,
            branch: line.branch,
            commit: line.commit_id,
            job: line.job,
            r#try: line.try_number as u32,
            ..Run::default()
        }),
        at_ms: line.at_ms,
        error: line.error,
    }
}

fn verdict(row: VerdictRow) -> HistoryVerdict {
    HistoryVerdict {
        verdict: Some(row.decode()),
        run: Some(Run {
            id: row.run,
            job: row.job,
            r#try: row.try_number as u32,
            ..Run::default()
        }),
        at_ms: row.at_ms,
        stands: row.stands != 0,
    }
}

pub async fn history_of(
    store: &Store,
    KnownTest { project, name }: KnownTest,
    asked: &GetHistoryRequest,
) -> Result<GetHistoryResponse, Status> {
    let window = Window::first(match asked.limit {
        0 => USUAL_LIMIT,
        limit @ ..=MAX_LIMIT => limit,
        _ => {
            return Err(Status::invalid_argument(format!(
                "the limit is at most {MAX_LIMIT}"
            )));
        }
    } as usize);
    let since = first_recent_day(chrono::Utc::now());
    let on_branch = asked.branch.as_deref().map(branch_name);
    let earlier = store.earlier_name(&project, &name).await?;
    let own = ResultsOf {
        project: &project,
        name: &name,
        earlier: earlier.as_ref(),
        branch: on_branch.as_deref(),
    };
    let (totals, branches, results, verdicts) = tokio::try_join!(
        store.test_totals(&project, &name, &since),
        store.test_branches(own, window),
        store.test_results(own, window),
        store.test_verdicts(&project, &name, window),
    )?;
    let tally = totals.map(|totals| totals.tally).unwrap_or_default();
    Ok(GetHistoryResponse {
        project,
        test: name,
        totals: Some(HistoryTotals {
            since,
            results: tally.results,
            failures: tally.failures,
            flakes: tally.flaky,
            attempts: tally.attempts,
            healed: tally.healed,
        }),
        branches: branches.into_iter().map(branch).collect(),
        results: results.into_iter().map(result).collect(),
        verdicts: verdicts.into_iter().map(verdict).collect(),
    })
}
