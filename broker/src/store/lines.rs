//! Results and attempts as the lines of a page's lists.

use super::routes::STORED_ROUTE;
use super::statement::{BoundValues, IS_TRUSTED, Window, row};
use super::{Result, RunKey, Store};
use decision_broker_proto::v1::OutcomeKind;

row! {
    pub struct ResultLine {
        pub project: String,
        pub owner: String,
        pub run: String,
        pub job: String,
        pub try_number: i64,
        /// With its Playwright project.
        pub test: String,
        /// Empty for an error outside the tests.
        pub name: String,
        pub branch: String,
        pub commit_id: String,
        pub standing: String,
        pub error: String,
        pub at_ms: i64,
    }
}

impl ResultLine {
    /// What its full name has before its name: the Playwright project, in brackets.
    pub fn browser(&self) -> &str {
        self.test
            .strip_suffix(&self.name)
            .unwrap_or_default()
            .trim()
    }
}

row! {
    pub struct AttemptLine {
        pub id: String,
        pub project: String,
        pub owner: String,
        pub run: String,
        pub job: String,
        pub try_number: i64,
        pub test: String,
        pub browser: String,
        pub retry: i64,
        pub aim: String,
        pub started_ms: i64,
        pub outcome: String,
        pub reason: String,
        /// One departure a line.
        pub healed: String,
        /// Empty unless the route is stored.
        pub route: String,
        pub variant: String,
        pub cost: i64,
    }
}

impl AttemptLine {
    pub fn kind(&self) -> OutcomeKind {
        OutcomeKind::from_str_name(&self.outcome).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
pub enum AttemptsOf<'a> {
    Id {
        project: &'a str,
        id: &'a str,
    },
    /// Those that failed or healed come first.
    Run(&'a RunKey),
    /// Latest first and only those of trusted runs, as are a route's.
    Test {
        project: &'a str,
        name: &'a str,
    },
    Route {
        id: &'a str,
        variant: Option<&'a str>,
    },
}

impl Store {
    pub async fn attempts(&self, of: AttemptsOf<'_>, window: Window) -> Result<Vec<AttemptLine>> {
        let mut values = BoundValues::default();
        let mut order = "started_ms DESC, id DESC";
        let condition = match of {
            AttemptsOf::Id { project, id } => {
                format!(
                    "id = {} AND project = {}",
                    values.bind(id),
                    values.bind(project)
                )
            }
            AttemptsOf::Run(run) => {
                order = "outcome = 'OUTCOME_KIND_COMPLETED', healed = '', started_ms, id";
                run.condition(&mut values)
            }
            AttemptsOf::Test { project, name } => {
                format!(
                    "project = {} AND test = {} AND {IS_TRUSTED}",
                    values.bind(project),
                    values.bind(name)
                )
            }
            AttemptsOf::Route { id, variant } => format!(
                "route <> '' AND route = {} AND {} AND {IS_TRUSTED}",
                values.bind(id),
                values.equal("variant", variant),
            ),
        };
        let sql = format!(
            "SELECT id, project, owner, run, job, try AS try_number, test, browser, retry, aim, started_ms, outcome, reason, healed,
                {STORED_ROUTE} AS route, variant,
                (SELECT CAST(COALESCE(SUM(cost), 0) AS BIGINT) FROM ledger
                 WHERE attempt <> '' AND attempt = shown.id AND project = shown.project) AS cost
             FROM (SELECT * FROM attempts WHERE {condition} ORDER BY {order} {}) AS shown ORDER BY {order}",
            values.window(window),
        );
        self.browse(sql, values).await
    }

    /// Each job's latest, the red ones first.
    pub async fn run_results(&self, run: &RunKey, window: Window) -> Result<Vec<ResultLine>> {
        let mut values = BoundValues::default();
        let sql = format!(
            "SELECT *, try AS try_number FROM results WHERE {} AND is_latest = 1
             ORDER BY standing <> 'failed', standing <> 'flaky', standing, name, test, job {}",
            run.condition(&mut values),
            values.window(window),
        );
        self.browse(sql, values).await
    }
}
