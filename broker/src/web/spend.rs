//! Spend by day and by test, with each project against its own budget.

use super::chart::{self, Chart};
use super::format::{self, Amounts};
use super::paging::{Paged, Paging};
use super::problem::Problem;
use super::render::{Frame, page};
use super::visit::Visit;
use crate::store::{RECENT_DAYS, Ranking, Tally, TestQuery, Totals};
use askama::Template;
use axum::response::Response;
use chrono::NaiveDate;
use std::collections::BTreeMap;

const TESTS_PER_PAGE: usize = 100;
/// The other projects have a line in the table, and a page of their own.
const MAX_CHARTS: usize = 8;

pub struct ProjectSpend {
    pub name: String,
    pub budget: i64,
    pub today: i64,
    pub total: Tally,
    /// The days on which anything happened, latest first.
    pub days: Vec<(String, Tally)>,
    pub chart: Chart,
}

pub struct SpendSummary {
    pub since: String,
    /// Costliest first.
    pub projects: Vec<ProjectSpend>,
    pub today: i64,
    pub total: Tally,
    pub tests: Paged<Totals>,
}

fn sum<'a>(tallies: impl Iterator<Item = &'a Tally>) -> Tally {
    let mut total = Tally::default();
    tallies.for_each(|tally| total += *tally);
    total
}

/// What was spent, and what replay saved.
fn columns<'a>(tallies: impl Iterator<Item = &'a Tally> + Clone) -> (Amounts, Amounts) {
    (
        Amounts::exact(tallies.clone().map(|tally| tally.cost)),
        Amounts::rounded(tallies.map(|tally| tally.replay_saved)),
    )
}

impl ProjectSpend {
    pub fn columns(&self) -> (Amounts, Amounts) {
        columns(self.days.iter().map(|(_, tally)| tally))
    }
}

fn project_spend(
    name: String,
    days: BTreeMap<String, Tally>,
    dates: &[String],
    budget: u64,
) -> ProjectSpend {
    let budget = i64::try_from(budget).unwrap_or(i64::MAX);
    let cost_on = |date: &String| days.get(date).map_or(0, |tally| tally.cost);
    let bars: Vec<_> = dates
        .iter()
        .map(|date| (date.as_str(), cost_on(date)))
        .collect();
    ProjectSpend {
        name,
        budget,
        today: dates.last().map_or(0, cost_on),
        total: sum(days.values()),
        chart: chart::chart(&bars, budget),
        days: days.into_iter().rev().collect(),
    }
}

impl SpendSummary {
    pub async fn read(visit: &Visit) -> Result<Self, Problem> {
        let paging = Paging::new(visit, "page", TESTS_PER_PAGE)?;
        let (project, since) = (visit.scope.as_deref(), visit.since.as_str());
        let by_cost = TestQuery {
            project,
            search: "",
            ranking: Ranking::Spend,
            since,
        };
        let (costs, totals, tests) = tokio::try_join!(
            visit.store().daily_spend(project, since),
            visit.store().day_totals(project, since),
            visit.store().ranked_tests(by_cost, paging.window()),
        )?;

        let mut by_project: BTreeMap<String, BTreeMap<String, Tally>> = BTreeMap::new();
        for Totals {
            project,
            day,
            tally,
            ..
        } in totals
        {
            by_project.entry(project).or_default().insert(day, tally);
        }
        for (project, day, cost) in costs {
            by_project
                .entry(project)
                .or_default()
                .entry(day)
                .or_default()
                .cost = cost;
        }
        if by_project.is_empty() {
            by_project.insert(visit.project().into(), BTreeMap::new());
        }
        let first = since.parse::<NaiveDate>().unwrap_or_default();
        let dates = first.iter_days().take(RECENT_DAYS as usize);
        let dates: Vec<String> = dates.map(|date| date.to_string()).collect();
        let mut projects = Vec::new();
        for (name, days) in by_project {
            let budget = visit.broker.config.budget(&name).day;
            projects.push(project_spend(name, days, &dates, budget));
        }
        projects.sort_by_key(|project| std::cmp::Reverse(project.total.cost));
        Ok(SpendSummary {
            since: since.into(),
            today: projects.iter().map(|project| project.today).sum(),
            total: sum(projects.iter().map(|project| &project.total)),
            tests: paging.of(tests),
            projects,
        })
    }

    pub fn test_columns(&self) -> (Amounts, Amounts) {
        columns(self.tests.rows.iter().map(|totals| &totals.tally))
    }

    /// Today's spend, the budget, and the spend of all the days.
    pub fn project_columns(&self) -> (Amounts, Amounts, Amounts) {
        let projects = || self.projects.iter();
        (
            Amounts::exact(projects().map(|project| project.today)),
            Amounts::exact(projects().map(|project| project.budget)),
            Amounts::exact(projects().map(|project| project.total.cost)),
        )
    }

    pub fn charted(&self) -> &[ProjectSpend] {
        &self.projects[..self.projects.len().min(MAX_CHARTS)]
    }
}

#[derive(Template)]
#[template(path = "spend.html")]
struct SpendPage {
    frame: Frame,
    spend: SpendSummary,
}

pub async fn show(visit: Visit) -> Result<Response, Problem> {
    let spend = SpendSummary::read(&visit).await?;
    Ok(page(SpendPage {
        frame: visit.frame,
        spend,
    }))
}
