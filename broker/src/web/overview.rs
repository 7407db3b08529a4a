//! The first page: the latest runs, the tests that need a look, and the spend.

use super::problem::Problem;
use super::render::{Frame, page};
use super::site::Site;
use super::spend::SpendSummary;
use super::visit::Visit;
use super::{chart, format};
use crate::store::{Ranking, RunQuery, RunRow, TestQuery, Totals, Window};
use askama::Template;
use axum::response::Response;
use std::sync::Arc;

const RUNS: usize = 10;
const TESTS: usize = 5;

#[derive(Template)]
#[template(path = "overview.html")]
struct Overview {
    frame: Frame,
    site: Arc<Site>,
    title: String,
    runs: Vec<RunRow>,
    flakiest: Vec<Totals>,
    unstable: Vec<Totals>,
    spend: SpendSummary,
}

pub async fn show(visit: Visit) -> Result<Response, Problem> {
    let project = visit.scope.as_deref();
    let top = |ranking| {
        let query = TestQuery {
            project,
            search: "",
            ranking,
            since: &visit.since,
        };
        visit.store().ranked_tests(query, Window::first(TESTS))
    };
    let latest = RunQuery {
        project,
        ..RunQuery::default()
    };
    let (runs, flakiest, unstable) = tokio::try_join!(
        visit.store().runs(latest, RUNS),
        top(Ranking::Flakes),
        top(Ranking::Unstable),
    )?;
    Ok(page(Overview {
        spend: SpendSummary::read(&visit).await?,
        title: project.unwrap_or("All projects").into(),
        frame: visit.frame,
        site: visit.site,
        runs,
        flakiest,
        unstable,
    }))
}
