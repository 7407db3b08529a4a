//! Each test's results by commit, and the verdicts on a run.

use super::{REPORT_TIMEOUT, Result, Store, TIMEOUT, bounded, placeholders};
use decision_broker_engine::verdict::Past;
use decision_broker_engine::worker::{Run, TestId};
use decision_broker_proto::v1::Verdict;
use prost::Message;
use sqlx::AssertSqlSafe;
use std::collections::BTreeMap;

const PER_STATEMENT: usize = 500;

/// Over all its tries.
#[derive(Default)]
pub struct TestResult {
    pub passed: bool,
    pub failed: bool,
    pub manners: Vec<String>,
}

impl Store {
    /// `results` are by the tests' full names.
    pub async fn put_results(
        &self,
        project: &str,
        run: &Run,
        results: &BTreeMap<String, TestResult>,
        at_ms: i64,
    ) -> Result<()> {
        for chunk in results.iter().collect::<Vec<_>>().chunks(PER_STATEMENT) {
            let mut query = sqlx::query(AssertSqlSafe(format!(
                "INSERT INTO results (project, test, commit_id, run, branch, passed, failed, manners, at_ms) VALUES {}
                 ON CONFLICT (project, test, commit_id, run)
                 DO UPDATE SET passed = results.passed | excluded.passed, failed = results.failed | excluded.failed, at_ms = excluded.at_ms,
                     manners = COALESCE(NULLIF(excluded.manners, ''), results.manners)",
                placeholders(chunk.len(), 9)
            )));
            for (
                test,
                TestResult {
                    passed,
                    failed,
                    manners,
                },
            ) in chunk
            {
                query = query
                    .bind(project)
                    .bind(*test)
                    .bind(&run.commit)
                    .bind(&run.id)
                    .bind(&run.branch);
                query = query
                    .bind(i64::from(*passed))
                    .bind(i64::from(*failed))
                    .bind(manners.join(" "))
                    .bind(at_ms);
            }
            bounded(REPORT_TIMEOUT, query.execute(&self.writer)).await?;
        }
        Ok(())
    }

    /// Latest first.
    pub async fn past(
        &self,
        project: &str,
        test: &TestId,
        run: &Run,
        base_commit: &str,
    ) -> Result<Vec<Past>> {
        let query = sqlx::query_as::<_, (String, String, String, i64, i64, String)>(
            "SELECT commit_id, run, branch, passed, failed, manners FROM results
             WHERE project = $1 AND test = $2 AND (branch IN ($3, $4) OR commit_id IN ($5, $6)) ORDER BY at_ms DESC LIMIT 500",
        );
        let query = query
            .bind(project)
            .bind(test.full_name())
            .bind(&run.branch)
            .bind(&run.base_branch)
            .bind(&run.commit)
            .bind(base_commit);
        let rows = bounded(TIMEOUT, query.fetch_all(&self.reader)).await?;
        Ok(rows
            .into_iter()
            .map(|(commit, run, branch, passed, failed, manners)| Past {
                commit,
                run,
                branch,
                passed: passed > 0,
                failed: failed > 0,
                manners: manners.split_whitespace().map(str::to_owned).collect(),
            })
            .collect())
    }

    pub async fn put_verdict(
        &self,
        project: &str,
        run: &str,
        test: &TestId,
        verdict: &Verdict,
        at_ms: i64,
    ) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO verdicts (project, run, test, at_ms, verdict) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (project, run, test) DO UPDATE SET at_ms = $4, verdict = $5",
        );
        bounded(
            TIMEOUT,
            query
                .bind(project)
                .bind(run)
                .bind(test.full_name())
                .bind(at_ms)
                .bind(verdict.encode_to_vec())
                .execute(&self.writer),
        )
        .await
        .map(drop)
    }
}
