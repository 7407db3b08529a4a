//! One test, over all its runs and Playwright projects.

use super::expiry;
use super::format;
use super::paging::{Paged, Paging};
use super::problem::Problem;
use super::render::{Frame, page};
use super::visit::Visit;
use crate::service::{now_ms, routes_of_test};
use crate::store::{
    AttemptLine, AttemptsOf, BranchCounts, EarlierName, ResultLine, ResultMark, ResultsOf, Tally,
    VerdictRow,
};
use askama::Template;
use axum::response::Response;
use decision_broker_proto::v1::RouteSummary;
use indexmap::IndexMap;

const RESULTS_PER_PAGE: usize = 30;
const ATTEMPTS_PER_PAGE: usize = 10;
const VERDICTS_PER_PAGE: usize = 5;
const BRANCHES_PER_PAGE: usize = 50;
const MARKS_PER_BRANCH: usize = 100;

/// What the standings mean. The store may hold others, which are shown by their names alone.
const STANDINGS: [(&str, &str); 6] = [
    ("passed", "passed"),
    ("failed", "failed"),
    ("flaky", "flaky: failed and passed"),
    ("excused", "excused: failed, and quarantine excused it"),
    ("skipped", "skipped"),
    ("not_run", "did not run"),
];

#[derive(Template)]
#[template(path = "test.html")]
struct TestPage {
    frame: Frame,
    project: String,
    name: String,
    earlier: Option<EarlierName>,
    branch: String,
    tally: Tally,
    branches: Paged<BranchCounts>,
    marks: Vec<ResultMark>,
    results: Paged<ResultLine>,
    verdicts: Paged<VerdictRow>,
    expired_verdicts: Option<String>,
    attempts: Paged<AttemptLine>,
    routes: Vec<RouteSummary>,
}

impl TestPage {
    /// Oldest first.
    fn marks_on(&self, branch: &str) -> Vec<&ResultMark> {
        (self.marks.iter())
            .filter(|mark| mark.branch == branch)
            .collect()
    }

    fn in_words(&self, BranchCounts { standings, .. }: &BranchCounts) -> String {
        let counts: Vec<String> = (standings.iter())
            .map(|(standing, count)| format!("{count} {}", standing.replace('_', " ")))
            .collect();
        let counts = counts.join(", ");
        if standings.values().sum::<i64>() > MARKS_PER_BRANCH as i64 {
            return format!("{counts}; the latest {MARKS_PER_BRANCH} have a mark");
        }
        counts
    }

    fn legend(&self) -> IndexMap<&str, &str> {
        let mut legend = IndexMap::from(STANDINGS);
        for ResultMark { standing, .. } in &self.marks {
            legend.entry(standing).or_insert(standing);
        }
        legend
    }
}

pub async fn show(visit: Visit) -> Result<Response, Problem> {
    let (store, project, name) = (visit.store(), visit.project(), visit.named("name"));
    let branch = visit.filter("branch");
    let of_results = Paging::new(&visit, "results", RESULTS_PER_PAGE)?;
    let of_verdicts = Paging::new(&visit, "verdicts", VERDICTS_PER_PAGE)?;
    let of_attempts = Paging::new(&visit, "attempts", ATTEMPTS_PER_PAGE)?;
    let of_branches = Paging::new(&visit, "branches", BRANCHES_PER_PAGE)?;
    let earlier = store.earlier_name(project, name).await?;
    let own = ResultsOf {
        project,
        name,
        earlier: earlier.as_ref(),
        branch,
    };
    let (totals, branches, results, verdicts, attempts, routes) = tokio::try_join!(
        store.test_totals(project, name, &visit.since),
        store.test_branches(own, of_branches.window()),
        store.test_results(own, of_results.window()),
        store.test_verdicts(project, name, of_verdicts.window()),
        store.attempts(AttemptsOf::Test { project, name }, of_attempts.window()),
        routes_of_test(store, project, name),
    )?;
    let branches = of_branches.of(branches);
    let marks = store
        .test_marks(own, &branches.rows, MARKS_PER_BRANCH)
        .await?;
    let has_lines = results.len() + verdicts.len() + attempts.len() > 0;
    if name.is_empty() || (totals.is_none() && !has_lines) {
        return Err(Problem::not_found("There is no such test"));
    }
    let kept = visit.broker.config.retention.traces;
    let expired_verdicts = (results.iter())
        .filter(|result| matches!(&*result.standing, "failed" | "flaky" | "excused"))
        .find_map(|result| expiry::notice("Verdicts", kept, result.at_ms, now_ms()));
    Ok(page(TestPage {
        frame: visit.frame.clone(),
        project: project.into(),
        name: name.into(),
        earlier,
        branch: branch.unwrap_or_default().into(),
        tally: totals.map(|totals| totals.tally).unwrap_or_default(),
        branches,
        marks,
        results: of_results.of(results),
        verdicts: of_verdicts.of(verdicts),
        expired_verdicts,
        attempts: of_attempts.of(attempts),
        routes,
    }))
}
