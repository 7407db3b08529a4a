//! Keeps each test's result in each try of a job.

use super::runs::{RunKey, RunNews, recount};
use super::statement::{BoundValues, IS_TRUSTED, row};
use super::{Connection, REPORT_TIMEOUT, Result, Store, TIMEOUT, Tally, bounded};
use decision_broker_engine::protocol::{Run, TestId};
use decision_broker_engine::verdict::quarantine::{AppActivity, Failure};
use decision_broker_engine::verdict::{
    PastResult, Reported, TestStatus, TryResult, has_flaked, with_report,
};
use sqlx::AssertSqlSafe;
use std::collections::HashMap;

/// Few enough that a paid call, which on SQLite waits for the transaction, is not held up.
const PER_TRANSACTION: usize = 250;
const NEVER: i64 = i64::MAX;

/// What one command says, in one shard of a job.
pub struct Report<'a> {
    pub key: RunKey,
    pub run: &'a Run,
    /// The commit that was checked out.
    pub head: &'a str,
    pub command: &'a str,
    /// Playwright said so.
    pub is_red: bool,
    pub shard: u32,
    pub shards: u32,
    pub at_ms: i64,
}

impl Report<'_> {
    /// The branch, if this is a trusted run of one of the base's commits.
    pub fn base_branch(&self) -> Option<&str> {
        let Run {
            branch,
            base_branch,
            commit,
            ..
        } = self.run;
        let is_trusted = self.key.owner.is_empty() && !commit.is_empty();
        (is_trusted && !branch.is_empty() && branch == base_branch).then_some(branch)
    }
}

/// Over all its retries and repeats.
#[derive(Default)]
pub struct TestResult {
    pub full_name: String,
    /// Empty for an error outside the tests.
    pub name: String,
    /// Both are empty if the worker did not say where the suite lies.
    pub suite: String,
    pub name_in_suite: String,
    pub reported: Reported,
    pub tries: i64,
    pub failed_tries: i64,
    pub failures: Vec<Failure>,
    pub failure_signatures: Vec<String>,
    pub error: String,
}

row! {
    pub struct KnownRow {
        pub test: String,
        pub try_number: i64,
        pub passed: i64,
        pub failed: i64,
        pub standing: String,
    }
}

row! {
    pub struct PastRow {
        pub commit_id: String,
        pub run: String,
        pub job: String,
        pub try_number: i64,
        pub branch: String,
        pub standing: String,
        pub passed: i64,
        pub failed: i64,
        pub manners: String,
    }
}

/// What the tries of one job count for in their test's totals.
fn tally_of(tries: &[TryResult]) -> Tally {
    let latest = tries.iter().max_by_key(|result| result.try_number);
    let status = latest.map(|result| result.status).unwrap_or_default();
    Tally {
        results: (!matches!(status, TestStatus::Skipped | TestStatus::NotRun)).into(),
        failures: (status == TestStatus::Failed).into(),
        flaky: (has_flaked(tries) || status == TestStatus::Excused).into(),
        ..Tally::default()
    }
}

fn of_tests(values: &mut BoundValues, report: &Report, results: &[TestResult]) -> String {
    let own = report.key.condition(values);
    let job = values.bind(report.run.job.as_str());
    let bind = |result: &TestResult| values.bind(result.full_name.as_str());
    let tests: Vec<String> = results.iter().map(bind).collect();
    format!("{own} AND job = {job} AND test IN ({})", tests.join(", "))
}

async fn known_tries(
    db: &mut Connection,
    report: &Report<'_>,
    results: &[TestResult],
) -> sqlx::Result<HashMap<String, Vec<TryResult>>> {
    let mut values = BoundValues::default();
    let sql = format!(
        "SELECT test, try AS try_number, passed, failed, standing FROM results WHERE {} AND commit_id = {}",
        of_tests(&mut values, report, results),
        values.bind(report.run.commit.as_str()),
    );
    let mut known: HashMap<String, Vec<TryResult>> = HashMap::new();
    for row in values.fetch::<KnownRow>(db, sql).await? {
        known.entry(row.test).or_default().push(TryResult {
            try_number: row.try_number as u32,
            passed: row.passed > 0,
            failed: row.failed > 0,
            status: row.standing.parse().unwrap_or_default(),
        });
    }
    Ok(known)
}

/// Returns what each result changes in its test's totals.
async fn put(
    db: &mut Connection,
    report: &Report<'_>,
    results: &[TestResult],
) -> sqlx::Result<Vec<Tally>> {
    let Report { key, run, .. } = report;
    let mut known = known_tries(db, report, results).await?;

    let mut values = BoundValues::default();
    let sql = format!(
        "UPDATE results SET is_latest = 0 WHERE {} AND try <= {}",
        of_tests(&mut values, report, results),
        values.bind(i64::from(run.try_number)),
    );
    values.execute(db, sql).await?;

    let mut values = BoundValues::default();
    let mut shared = key.bind(&mut values).to_vec();
    shared.extend(
        [&*run.job, &run.commit, &run.branch, report.command].map(|text| values.bind(text)),
    );
    let numbers = [run.try_number.into(), report.shard.into(), report.at_ms];
    shared.extend(numbers.map(|number| values.bind(number)));
    let (mut rows, mut changes) = (Vec::new(), Vec::new());
    for result in results {
        let mut tries = known.remove(&result.full_name).unwrap_or_default();
        let before = tally_of(&tries);
        let now = with_report(&tries, run.try_number, result.reported);
        tries.retain(|other| other.try_number != run.try_number);
        let is_latest = tries.iter().all(|other| other.try_number < run.try_number);
        tries.push(now);
        let mut change = tally_of(&tries);
        change -= before;
        changes.push(change);

        let (status, signatures) = (now.status.to_string(), result.failure_signatures.join(" "));
        let texts = [
            &result.full_name,
            &result.name,
            &result.suite,
            &result.name_in_suite,
            &status,
            &signatures,
            &result.error,
        ];
        let mut row = shared.clone();
        row.extend(texts.map(|text| values.bind(text.as_str())));
        row.extend([now.passed, now.failed, is_latest].map(|flag| values.bind(i64::from(flag))));
        row.extend([result.tries, result.failed_tries].map(|count| values.bind(count)));
        rows.push(format!("({})", row.join(", ")));
    }
    let sql = format!(
        "INSERT INTO results (project, owner, run, job, commit_id, branch, command, try, shard, at_ms,
            test, name, suite, name_in_suite, standing, manners, error, passed, failed, is_latest, tries, failed_tries) VALUES {}
         ON CONFLICT (project, owner, run, test, job, try, commit_id) DO UPDATE SET at_ms = excluded.at_ms,
            standing = excluded.standing, passed = excluded.passed, failed = excluded.failed, is_latest = excluded.is_latest,
            command = excluded.command, tries = excluded.tries,
            failed_tries = COALESCE(NULLIF(excluded.failed_tries, 0), results.failed_tries),
            manners = COALESCE(NULLIF(excluded.manners, ''), results.manners),
            error = COALESCE(NULLIF(excluded.error, ''), results.error)",
        rows.join(", "),
    );
    values.execute(db, sql).await?;
    put_failures(db, report, results).await?;
    Ok(changes)
}

async fn put_failures(
    db: &mut Connection,
    report: &Report<'_>,
    results: &[TestResult],
) -> sqlx::Result<()> {
    let Report { key, run, .. } = report;
    let failures =
        (results.iter()).flat_map(|result| result.failures.iter().map(move |it| (result, it)));
    for failures in Vec::from_iter(failures).chunks(PER_TRANSACTION) {
        let mut values = BoundValues::default();
        let mut shared = key.bind(&mut values).to_vec();
        let base = report.base_branch().unwrap_or_default();
        shared.extend([&*run.job, &run.commit, base].map(|text| values.bind(text)));
        shared.extend([run.try_number.into(), report.at_ms].map(|number| values.bind(number)));
        let mut rows = Vec::new();
        for (result, failure) in failures {
            let AppActivity {
                app_errors,
                effects,
                page,
            } = &failure.activity;
            let [errors, effects, page] = [app_errors, effects, page]
                .map(|hashes| Vec::from_iter(hashes.iter().cloned()).join(" "));
            let texts = [
                &failure.id,
                &result.full_name,
                &result.name,
                &failure.step,
                &errors,
                &effects,
                &page,
            ];
            let own = texts.map(|text| values.bind(text.as_str()));
            rows.push(format!("({}, {})", shared.join(", "), own.join(", ")));
        }
        let sql = format!(
            "INSERT INTO failures (project, owner, run, job, commit_id, base, try, at_ms, id, test, name, step, app_errors, effects, page)
             VALUES {} ON CONFLICT (project, id, owner, run, job, try, commit_id) DO UPDATE SET at_ms = excluded.at_ms",
            rows.join(", "),
        );
        values.execute(db, sql).await?;
    }
    Ok(())
}

/// Notes that the command has reported. What the shard's earlier tries said no longer counts. Where tries
/// are not known, the same command is taken to have been run again.
async fn close(db: &mut Connection, report: &Report<'_>) -> sqlx::Result<()> {
    let bound = || {
        let mut values = BoundValues::default();
        report.key.bind(&mut values);
        values.bind(report.run.job.as_str());
        values.bind(i64::from(report.shard));
        values.bind(i64::from(report.run.try_number));
        values.bind(report.at_ms);
        values.bind(report.command);
        values
    };
    let of_shard = "project = $1 AND owner = $2 AND run = $3 AND job = $4 AND shard = $5";
    let is_replaced = "(try < $6 OR ($6 = 0 AND shard > 0 AND command = $8 AND at_ms < $7))";
    let sql = format!(
        "UPDATE results SET is_latest = 0 WHERE {of_shard} AND name = '' AND {is_replaced}"
    );
    bound().execute(db, sql).await?;
    let sql = format!("DELETE FROM reports WHERE {of_shard} AND {is_replaced}");
    bound().execute(db, sql).await?;

    let mut values = bound();
    values.bind(i64::from(report.shards));
    values.bind(i64::from(report.is_red));
    let sql = format!(
        "INSERT INTO reports (project, owner, run, job, shard, try, at_ms, command, shards, is_red)
         SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10 WHERE NOT EXISTS (SELECT 1 FROM reports WHERE {of_shard} AND try > $6)
         ON CONFLICT (project, owner, run, job, shard, command) DO UPDATE SET at_ms = $7, shards = $9,
            is_red = COALESCE(NULLIF(reports.is_red, 0), $10)"
    );
    values.execute(db, sql).await?;
    recount(db, &report.key).await
}

impl Store {
    /// No two `results` may have one full name. Returns what each changes in its test's totals.
    pub async fn put_results(
        &self,
        report: &Report<'_>,
        results: &[TestResult],
    ) -> Result<Vec<Tally>> {
        let mut news = RunNews::of(report.run, report.at_ms);
        if news.run.commit.is_empty() {
            news.run.commit = report.head.into();
        }
        let mut changes = Vec::new();
        for chunk in results.chunks(PER_TRANSACTION) {
            let putting = async {
                let mut db = self.writer.begin().await?;
                self.touch_run(&mut db, &report.key, &news).await?;
                changes.extend(put(&mut db, report, chunk).await?);
                db.commit().await
            };
            bounded(REPORT_TIMEOUT, putting).await?;
        }
        let closing = async {
            let mut db = self.writer.begin().await?;
            self.touch_run(&mut db, &report.key, &news).await?;
            close(&mut db, report).await?;
            db.commit().await
        };
        bounded(REPORT_TIMEOUT, closing).await?;
        Ok(changes)
    }

    /// Latest first. Only a trusted run's results on a commit are history.
    ///
    /// A result that names no suite may be any package's. It counts only if it came before the
    /// test's first own, and in another run.
    pub async fn past(
        &self,
        project: &str,
        test: &TestId,
        run: &Run,
        base_commit: &str,
    ) -> Result<Vec<PastResult>> {
        let query = sqlx::query_as::<_, PastRow>(AssertSqlSafe(format!(
            "SELECT commit_id, run, job, try AS try_number, branch, standing, passed, failed, manners FROM results
             WHERE project = $1 AND test IN ($2, $7) AND (
                (test = $2 AND (suite <> '' OR $7 = '')) OR (test = $7 AND suite = '' AND run <> $8 AND at_ms <= COALESCE((
                    SELECT MIN(at_ms) FROM results WHERE project = $1 AND test = $2 AND suite <> '' AND {IS_TRUSTED}
                ), {NEVER}))
             ) AND name <> '' AND {IS_TRUSTED} AND commit_id <> '' AND passed + failed > 0
             AND (branch IN ($3, $4) OR commit_id IN ($5, $6)) ORDER BY at_ms DESC LIMIT 500",
        )));
        let query = query
            .bind(project)
            .bind(test.full_name())
            .bind(&run.branch)
            .bind(&run.base_branch)
            .bind(&run.commit)
            .bind(base_commit)
            .bind(
                test.without_suite()
                    .map_or_else(String::new, |it| it.full_name()),
            )
            .bind(&run.id);
        let rows = bounded(TIMEOUT, query.fetch_all(&self.reader)).await?;
        let past = |row: PastRow| PastResult {
            commit: row.commit_id,
            run: row.run,
            job: row.job,
            try_number: row.try_number as u32,
            branch: row.branch,
            status: row.standing.parse().unwrap_or_default(),
            passed: row.passed > 0,
            failed: row.failed > 0,
            failure_signatures: row.manners.split_whitespace().map(str::to_owned).collect(),
        };
        Ok(rows.into_iter().map(past).collect())
    }
}
