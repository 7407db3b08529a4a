//! The list of runs.

use super::format;
use super::paging::Pager;
use super::problem::Problem;
use super::render::{Frame, page};
use super::site::Site;
use super::visit::Visit;
use crate::store::{RunFilter, RunKey, RunQuery, RunRow};
use askama::Template;
use axum::response::Response;
use chrono::{NaiveDate, NaiveTime};
use std::ops::Range;
use std::sync::Arc;

const PER_PAGE: usize = 50;
const DAY_MS: i64 = 86_400_000;
/// Each filter's word in the address, and in the form.
const RESULTS: [(&str, &str, RunFilter); 5] = [
    ("failed", "Failed", RunFilter::Failed),
    ("passed", "Passed", RunFilter::Passed),
    ("flaky", "With flaky tests", RunFilter::Flaky),
    ("incomplete", "With shards missing", RunFilter::Incomplete),
    ("unreported", "With no report", RunFilter::Unreported),
];

#[derive(Template)]
#[template(path = "runs.html")]
struct RunList {
    frame: Frame,
    site: Arc<Site>,
    search: String,
    branch: String,
    result: String,
    day: String,
    is_narrowed: bool,
    runs: Vec<RunRow>,
    pager: Pager,
}

fn result_filter(word: &str) -> Result<RunFilter, Problem> {
    let known = RESULTS
        .iter()
        .find(|(name, ..)| name.eq_ignore_ascii_case(word));
    let names = RESULTS.map(|(name, ..)| name).join(", ");
    let unknown = || Problem::bad_address(format!("`result` must be one of {names}."));
    known.map(|(.., filter)| *filter).ok_or_else(unknown)
}

fn day_ms(day: &str) -> Result<Range<i64>, Problem> {
    let advice = "`day` must be a day in UTC, such as 2027-01-31.";
    let day: NaiveDate = day.parse().map_err(|_| Problem::bad_address(advice))?;
    let start = day.and_time(NaiveTime::MIN).and_utc().timestamp_millis();
    Ok(start..start + DAY_MS)
}

/// A page goes on from a run, rather than from a count, as new runs keep coming.
fn cursor_of(run: &RunRow) -> String {
    format!(
        "{}/{}/{}/{}",
        run.started_ms, run.project, run.owner, run.id
    )
}

fn cursor(text: &str) -> Result<(i64, RunKey), Problem> {
    let pieces: Vec<&str> = text.splitn(4, '/').collect();
    if let [started_ms, project, owner, id] = pieces[..]
        && let Ok(started_ms) = started_ms.parse()
    {
        let [project, owner, id] = [project, owner, id].map(String::from);
        return Ok((started_ms, RunKey { project, owner, id }));
    }
    Err(Problem::bad_address(
        "`before` is not from one of this list's links.",
    ))
}

pub async fn show(visit: Visit) -> Result<Response, Problem> {
    let before = Some(visit.named("before")).filter(|before| !before.is_empty());
    let query = RunQuery {
        project: visit.scope.as_deref(),
        branch: visit.filter("branch"),
        result: visit.filter("result").map(result_filter).transpose()?,
        started_ms: visit.filter("day").map(day_ms).transpose()?,
        search: visit.typed("q"),
        before: before.map(cursor).transpose()?,
    };
    let mut runs = visit.store().runs(query, PER_PAGE + 1).await?;
    let has_more = runs.len() > PER_PAGE;
    runs.truncate(PER_PAGE);
    let last = runs.last().filter(|_| has_more);
    let pager = Pager {
        previous: before.map(|_| visit.with("before", "")),
        next: last.map(|run| visit.with("before", &cursor_of(run))),
    };
    let filters = ["q", "branch", "result", "day"].map(|name| visit.typed(name).to_owned());
    let is_narrowed = before.is_some() || filters.iter().any(|filter| !filter.is_empty());
    let [search, branch, result, day] = filters;
    Ok(page(RunList {
        frame: visit.frame,
        site: visit.site,
        result: result.to_lowercase(),
        search,
        branch,
        day,
        is_narrowed,
        runs,
        pager,
    }))
}
