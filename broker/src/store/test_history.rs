//! One test's results, over all its runs. Only trusted runs count.

use super::statement::{BoundValues, IS_TRUSTED, Window, row};
use super::{Result, ResultLine, Store};
use indexmap::IndexMap;
use std::collections::BTreeMap;

/// One for each branch and standing.
const MAX_COUNTS: usize = 20_000;

row! {
    pub struct KnownTest {
        pub project: String,
        pub name: String,
    }
}

row! {
    /// What a test was called by workers that did not say where its suite lies.
    pub struct EarlierName {
        pub name: String,
        pub until_ms: i64,
    }
}

row! {
    pub struct ResultMark {
        pub branch: String,
        pub run: String,
        pub standing: String,
        pub at_ms: i64,
    }
}

pub struct BranchCounts {
    pub branch: String,
    pub standings: BTreeMap<String, i64>,
}

#[derive(Clone, Copy)]
pub struct ResultsOf<'a> {
    pub project: &'a str,
    pub name: &'a str,
    pub earlier: Option<&'a EarlierName>,
    pub branch: Option<&'a str>,
}

impl ResultsOf<'_> {
    fn condition(self, values: &mut BoundValues) -> String {
        let mut named = format!("name = {}", values.bind(self.name));
        if let Some(earlier) = self.earlier {
            let name = values.bind(earlier.name.as_str());
            let until = values.bind(earlier.until_ms);
            named += &format!(" OR (name = {name} AND suite = '' AND at_ms <= {until})");
        }
        format!(
            "project = {} AND ({named}) AND {IS_TRUSTED} AND {}",
            values.bind(self.project),
            values.equal("branch", self.branch),
        )
    }
}

impl Store {
    /// The tests that someone's text may mean, the shortest name first.
    pub async fn tests_named(
        &self,
        project: Option<&str>,
        text: &str,
        window: Window,
    ) -> Result<Vec<KnownTest>> {
        let mut values = BoundValues::default();
        let sql = format!(
            "SELECT project, test AS name FROM test_totals WHERE test <> '' AND {} AND {}
             ORDER BY length(test), test, project {}",
            values.equal("project", project),
            values.naming_test("test", text),
            values.window(window),
        );
        self.browse(sql, values).await
    }

    /// Latest first.
    pub async fn test_results(&self, of: ResultsOf<'_>, window: Window) -> Result<Vec<ResultLine>> {
        let mut values = BoundValues::default();
        let sql = format!(
            "SELECT *, try AS try_number FROM results WHERE {} ORDER BY at_ms DESC {}",
            of.condition(&mut values),
            values.window(window),
        );
        self.browse(sql, values).await
    }

    /// The branch with the latest result first.
    pub async fn test_branches(
        &self,
        of: ResultsOf<'_>,
        window: Window,
    ) -> Result<Vec<BranchCounts>> {
        let mut values = BoundValues::default();
        let sql = format!(
            "SELECT branch, standing, COUNT(*) FROM results WHERE {} GROUP BY branch, standing
             ORDER BY MAX(MAX(at_ms)) OVER (PARTITION BY branch) DESC, branch LIMIT {MAX_COUNTS}",
            of.condition(&mut values),
        );
        let mut branches: IndexMap<String, BTreeMap<String, i64>> = IndexMap::new();
        for (branch, standing, count) in self.browse(sql, values).await? {
            branches.entry(branch).or_default().insert(standing, count);
        }
        let shown = branches.into_iter().skip(window.offset).take(window.limit);
        Ok(shown
            .map(|(branch, standings)| BranchCounts { branch, standings })
            .collect())
    }

    /// The latest `each` of every one of the branches, oldest first.
    pub async fn test_marks(
        &self,
        of: ResultsOf<'_>,
        branches: &[BranchCounts],
        each: usize,
    ) -> Result<Vec<ResultMark>> {
        if branches.is_empty() {
            return Ok(Vec::new());
        }
        let mut values = BoundValues::default();
        let listed: Vec<String> = (branches.iter())
            .map(|counts| values.bind(counts.branch.as_str()))
            .collect();
        let sql = format!(
            "SELECT * FROM (
                SELECT branch, run, standing, at_ms, ROW_NUMBER() OVER (PARTITION BY branch ORDER BY at_ms DESC) AS age
                FROM results WHERE {} AND branch IN ({})
             ) AS aged WHERE age <= {each} ORDER BY age DESC",
            of.condition(&mut values),
            listed.join(", "),
        );
        self.browse(sql, values).await
    }

    /// Absent unless results were kept under it before the test's first own.
    pub async fn earlier_name(&self, project: &str, name: &str) -> Result<Option<EarlierName>> {
        let mut values = BoundValues::default();
        let (project, name) = (values.bind(project), values.bind(name));
        let sql = format!(
            "SELECT name_in_suite AS name, at_ms AS until_ms FROM (
                SELECT name_in_suite, at_ms FROM results
                WHERE project = {project} AND name = {name} AND suite <> '' AND {IS_TRUSTED} ORDER BY at_ms LIMIT 1
             ) AS own WHERE own.name_in_suite <> {name} AND EXISTS (
                SELECT 1 FROM results WHERE project = {project} AND name = own.name_in_suite
                AND suite = '' AND {IS_TRUSTED} AND at_ms <= own.at_ms
             )"
        );
        Ok(self.browse(sql, values).await?.pop())
    }
}
