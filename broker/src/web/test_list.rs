//! The lists of tests.

use super::format;
use super::paging::{Paged, Paging};
use super::problem::Problem;
use super::render::{Frame, page};
use super::visit::Visit;
use crate::store::{Ranking, TestQuery, Totals, Window};
use askama::Template;
use axum::response::Response;

const PER_PAGE: usize = 50;
const TOP: usize = 5;
/// Each order's word in the address, and in the form.
const ORDERS: [(&str, &str, Ranking); 5] = [
    ("name", "All, by name", Ranking::Name),
    ("flaky", "Flakiest", Ranking::Flakes),
    ("cost", "Costliest", Ranking::Cost),
    ("healed", "Most often healed", Ranking::Heals),
    ("failed", "Most often failed", Ranking::Failures),
];

#[derive(Template)]
#[template(path = "tests.html")]
struct TestList {
    frame: Frame,
    search: String,
    order: &'static str,
    heading: &'static str,
    /// The flakiest, the costliest and the most often healed, unless the list is narrowed.
    tops: Option<(Vec<Totals>, Vec<Totals>, Vec<Totals>)>,
    tests: Paged<Totals>,
}

pub async fn show(visit: Visit) -> Result<Response, Problem> {
    let asked = visit.filter("sort").unwrap_or("name");
    let known = ORDERS
        .into_iter()
        .find(|(name, ..)| name.eq_ignore_ascii_case(asked));
    let Some((order, heading, ranking)) = known else {
        let names = ORDERS.map(|(name, ..)| name).join(", ");
        return Err(Problem::bad_address(format!(
            "`sort` must be one of {names}."
        )));
    };
    let paging = Paging::new(&visit, "page", PER_PAGE)?;
    let search = visit.typed("q");
    let ranked = |ranking, window| {
        let project = visit.scope.as_deref();
        let query = TestQuery {
            project,
            search,
            ranking,
            since: &visit.since,
        };
        visit.store().ranked_tests(query, window)
    };
    let tests = paging.of(ranked(ranking, paging.window()).await?);
    let mut tops = None;
    if ranking == Ranking::Name && search.is_empty() && !tests.rows.is_empty() {
        let top = |ranking| ranked(ranking, Window::first(TOP));
        tops = Some(tokio::try_join!(
            top(Ranking::Flakes),
            top(Ranking::Cost),
            top(Ranking::Heals)
        )?);
    }
    Ok(page(TestList {
        frame: visit.frame.clone(),
        search: search.into(),
        order,
        heading,
        tops,
        tests,
    }))
}
