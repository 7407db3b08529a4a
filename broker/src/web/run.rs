//! One run: its verdicts, its tests and its attempts.

use super::paging::{Paged, Paging};
use super::problem::Problem;
use super::render::{Frame, page};
use super::visit::Visit;
use super::{expiry, format};
use crate::store::{AttemptLine, AttemptsOf, JobRow, ResultLine, RunKey, RunRow, VerdictRow};
use askama::Template;
use axum::response::Response;

const VERDICTS_PER_PAGE: usize = 50;
const LINES_PER_PAGE: usize = 100;

#[derive(Template)]
#[template(path = "run.html")]
struct RunPage {
    frame: Frame,
    run: RunRow,
    /// Other runs that gave the same id.
    namesakes: Vec<RunRow>,
    jobs: Vec<JobRow>,
    verdicts: Paged<VerdictRow>,
    results: Paged<ResultLine>,
    attempts: Paged<AttemptLine>,
    expired_verdicts: Option<String>,
    expired_results: Option<String>,
}

pub async fn show(visit: Visit) -> Result<Response, Problem> {
    let store = visit.store();
    let owner = visit.filter("by");
    let wanted = RunKey {
        project: visit.project().into(),
        owner: owner.unwrap_or(visit.access.run_owner()).into(),
        id: visit.named("id").into(),
    };
    let mut namesakes = store.runs_named(&wanted, visit.scope.as_deref()).await?;
    let is_meant = |run: &RunRow| owner.is_none_or(|owner| owner == run.owner);
    let Some(at) = namesakes.iter().position(is_meant) else {
        return Err(Problem::not_found("There is no such run"));
    };
    let run = namesakes.remove(at);

    let key = run.key();
    let of_verdicts = Paging::new(&visit, "verdicts", VERDICTS_PER_PAGE)?;
    let of_results = Paging::new(&visit, "tests", LINES_PER_PAGE)?;
    let of_attempts = Paging::new(&visit, "attempts", LINES_PER_PAGE)?;
    let (jobs, verdicts, results, attempts) = tokio::try_join!(
        store.jobs(&key),
        store.run_verdicts(&key, of_verdicts.window()),
        store.run_results(&key, of_results.window()),
        store.attempts(AttemptsOf::Run(&key), of_attempts.window()),
    )?;
    let retention = &visit.broker.config.retention;
    let now_ms = chrono::Utc::now().timestamp_millis();
    let expired = |things, kept| expiry::notice(things, kept, run.started_ms, now_ms);
    let has_failures = run.failed + run.flaky + run.excused + run.errors > 0;
    Ok(page(RunPage {
        expired_verdicts: expired("Verdicts", retention.traces).filter(|_| has_failures),
        expired_results: expired("Tests' results", retention.results).filter(|_| run.jobs > 0),
        frame: visit.frame.clone(),
        verdicts: of_verdicts.of(verdicts),
        results: of_results.of(results),
        attempts: of_attempts.of(attempts),
        run,
        namesakes,
        jobs,
    }))
}
