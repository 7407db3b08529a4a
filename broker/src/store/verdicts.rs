//! The verdicts on each run's red tests.

use super::runs::{RunKey, RunNews, recount};
use super::statement::{BoundValues, IS_TRUSTED, Window, row};
use super::{Connection, REPORT_TIMEOUT, Result, Store, bounded};
use decision_broker_engine::hash::{digest, short_hex};
use decision_broker_engine::protocol::{Run, TestId};
use decision_broker_proto::v1::Verdict;
use prost::Message;
use std::collections::BTreeSet;

const TESTS_PER_STATEMENT: usize = 250;
const VERDICTS_PER_TRANSACTION: usize = 20;

/// The results of a judged test. A verdict that names no job is about any.
const ITS_RESULTS: &str =
    "SELECT 1 FROM results WHERE project = judged.project AND owner = judged.owner
    AND run = judged.run AND test = judged.test AND (job = judged.job OR judged.job = '')";

/// 1 until the job is run again, unless the test's result is not known at all.
fn stands() -> String {
    format!(
        "CASE WHEN NOT EXISTS ({ITS_RESULTS}) OR EXISTS (
            {ITS_RESULTS} AND is_latest = 1 AND (try <= judged.try OR judged.try = 0)
            AND (standing IN ('failed', 'excused') OR (standing = 'flaky' AND judged.category IN ('flaky', '')))
         ) THEN 1 ELSE 0 END"
    )
}

pub struct Judgement<'a> {
    pub tests: &'a [TestId],
    pub verdict: Verdict,
    /// That of its first test.
    pub error: String,
}

row! {
    pub struct VerdictRow {
        pub owner: String,
        pub run: String,
        pub job: String,
        pub try_number: i64,
        pub at_ms: i64,
        /// 0 once it has given way.
        pub stands: i64,
        pub error: String,
        pub verdict: Vec<u8>,
    }
}

impl VerdictRow {
    pub fn decode(&self) -> Verdict {
        Verdict::decode(self.verdict.as_slice()).unwrap_or_default()
    }
}

/// The full name and the name of each of its tests, in order.
fn tests_of(judgement: &Judgement<'_>) -> Vec<(String, String)> {
    let mut tests: Vec<_> = (judgement.tests.iter())
        .map(|test| (test.full_name(), test.name()))
        .collect();
    tests.sort_unstable();
    tests.dedup_by(|one, other| one.0 == other.0);
    tests
}

/// Only a verdict on the very same tests replaces it.
fn id_of((key, run): (&RunKey, &Run), tests: &[(String, String)]) -> String {
    let count = tests.len().to_string();
    let names = tests.iter().map(|(test, _)| test);
    let parts = [&key.owner, &run.job, &count].into_iter().chain(names);
    short_hex(digest(&Vec::from_iter(parts.map(String::as_bytes))))
}

/// The ids of the verdicts that these tests have so far.
async fn earlier_verdicts(
    db: &mut Connection,
    (key, run): (&RunKey, &Run),
    tests: &[String],
) -> sqlx::Result<BTreeSet<String>> {
    let mut ids = BTreeSet::new();
    for tests in tests.chunks(TESTS_PER_STATEMENT) {
        let mut values = BoundValues::default();
        let sql = format!(
            "SELECT DISTINCT verdict FROM judged WHERE {} AND job = {} AND test IN ({})",
            key.condition(&mut values),
            values.bind(run.job.as_str()),
            Vec::from_iter(tests.iter().map(|test| values.bind(test.as_str()))).join(", "),
        );
        let rows: Vec<(String,)> = values.fetch(db, sql).await?;
        ids.extend(rows.into_iter().map(|(id,)| id));
    }
    Ok(ids)
}

/// Takes tests that are judged again out of a verdict, which stays for its others. `tests` are in order.
async fn take_out(
    db: &mut Connection,
    key: &RunKey,
    id: &str,
    tests: &[String],
) -> sqlx::Result<()> {
    let query = sqlx::query_scalar(
        "SELECT verdict FROM verdicts WHERE project = $1 AND run = $2 AND id = $3",
    );
    let query = query.bind(&key.project).bind(&key.id).bind(id);
    let stored: Option<Vec<u8>> = query.fetch_optional(&mut *db).await?;
    let Some(Ok(mut verdict)) = stored.map(|bytes| Verdict::decode(bytes.as_slice())) else {
        return Ok(());
    };
    verdict.tests.retain(|test| {
        let name = crate::wire::test(test.clone()).full_name();
        tests.binary_search(&name).is_err()
    });
    let query =
        sqlx::query("UPDATE verdicts SET verdict = $4 WHERE project = $1 AND run = $2 AND id = $3");
    let query = query.bind(&key.project).bind(&key.id).bind(id);
    let query = query.bind(verdict.encode_to_vec());
    query.execute(db).await.map(drop)
}

async fn put(
    db: &mut Connection,
    (key, run): (&RunKey, &Run),
    judgement: &Judgement<'_>,
    at_ms: i64,
) -> sqlx::Result<()> {
    let tests = tests_of(judgement);
    if tests.is_empty() {
        return Ok(());
    }
    let id = id_of((key, run), &tests);
    let query = sqlx::query(
        "INSERT INTO verdicts (project, run, id, at_ms, verdict, error) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (project, run, id) DO UPDATE SET at_ms = $4, verdict = $5, error = $6",
    );
    let query = query.bind(&key.project).bind(&key.id).bind(&id).bind(at_ms);
    let query = query
        .bind(judgement.verdict.encode_to_vec())
        .bind(&judgement.error);
    query.execute(&mut *db).await?;

    for tests in tests.chunks(TESTS_PER_STATEMENT) {
        let mut values = BoundValues::default();
        let mut shared = key.bind(&mut values).to_vec();
        shared.extend(
            [&run.job, &id, &judgement.verdict.category].map(|text| values.bind(text.as_str())),
        );
        shared.extend([run.try_number.into(), at_ms].map(|number| values.bind(number)));
        let shared = shared.join(", ");
        let mut rows = Vec::new();
        for (test, name) in tests {
            let [test, name] = [test, name].map(|text| values.bind(text.as_str()));
            rows.push(format!("({shared}, {test}, {name})"));
        }
        let sql = format!(
            "INSERT INTO judged (project, owner, run, job, verdict, category, try, at_ms, test, name) VALUES {}
             ON CONFLICT (project, owner, run, job, test) DO UPDATE SET verdict = excluded.verdict,
             category = excluded.category, try = excluded.try, at_ms = excluded.at_ms",
            rows.join(", "),
        );
        values.execute(db, sql).await?;
    }
    Ok(())
}

/// `chosen` selects from `judged`.
fn with_verdicts(chosen: String, order: &str) -> String {
    format!(
        "SELECT chosen.owner, chosen.run, job, try_number, verdicts.at_ms, stands, error, verdicts.verdict
         FROM ({chosen}) AS chosen JOIN verdicts
         ON verdicts.project = chosen.project AND verdicts.run = chosen.run AND id = chosen.verdict ORDER BY {order}"
    )
}

impl Store {
    pub async fn put_verdicts(
        &self,
        key: &RunKey,
        run: &Run,
        judgements: &[Judgement<'_>],
        at_ms: i64,
    ) -> Result<()> {
        // The repeats of one test may be in several of them.
        let own = BTreeSet::from_iter(judgements.iter().map(|it| id_of((key, run), &tests_of(it))));
        let chunks = judgements.chunks(VERDICTS_PER_TRANSACTION);
        let count = chunks.len();
        for (number, chunk) in (1..).zip(chunks) {
            let putting = async {
                let mut db = self.writer.begin().await?;
                self.touch_run(&mut db, key, &RunNews::of(run, at_ms))
                    .await?;
                let tests = chunk.iter().flat_map(|it| it.tests).map(TestId::full_name);
                let tests = Vec::from_iter(BTreeSet::from_iter(tests));
                let earlier = earlier_verdicts(&mut db, (key, run), &tests).await?;
                for id in earlier.difference(&own) {
                    take_out(&mut db, key, id, &tests).await?;
                }
                for judgement in chunk {
                    put(&mut db, (key, run), judgement, at_ms).await?;
                }
                if number == count {
                    recount(&mut db, key).await?;
                }
                db.commit().await
            };
            bounded(REPORT_TIMEOUT, putting).await?;
        }
        Ok(())
    }

    /// Those that stand come first, and of them those with the most tests.
    pub async fn run_verdicts(&self, run: &RunKey, window: Window) -> Result<Vec<VerdictRow>> {
        let mut values = BoundValues::default();
        let chosen = format!(
            "SELECT project, owner, run, job, verdict, MAX(try) AS try_number, CAST(MAX({}) AS BIGINT) AS stands, COUNT(*) AS tests
             FROM judged WHERE {} GROUP BY project, owner, run, job, verdict ORDER BY stands DESC, tests DESC, verdict {}",
            stands(),
            run.condition(&mut values),
            values.window(window),
        );
        let sql = with_verdicts(chosen, "stands DESC, tests DESC, id");
        self.browse(sql, values).await
    }

    /// Latest first, and only those of trusted runs.
    pub async fn test_verdicts(
        &self,
        project: &str,
        name: &str,
        window: Window,
    ) -> Result<Vec<VerdictRow>> {
        let mut values = BoundValues::default();
        let chosen = format!(
            "SELECT project, owner, run, job, verdict, try AS try_number, CAST({} AS BIGINT) AS stands
             FROM judged WHERE project = {} AND name = {} AND {IS_TRUSTED} ORDER BY at_ms DESC {}",
            stands(),
            values.bind(project),
            values.bind(name),
            values.window(window),
        );
        let sql = with_verdicts(chosen, "verdicts.at_ms DESC");
        self.browse(sql, values).await
    }
}
