//! Running totals by day and by test, so that no page reads the ledger or the attempts row by row.

use super::statement::{BoundValues, row};
use super::{Connection, REPORT_TIMEOUT, Result, Store, bounded};
use sqlx::{FromRow, Row as _, any::AnyRow};
use std::collections::BTreeMap;

/// How many days a test's totals cover.
pub const RECENT_DAYS: u64 = 30;
/// Each number of rows is a statement of its own to prepare and keep.
const ROWS_PER_STATEMENT: usize = 16;
const AGED_PER_TRANSACTION: usize = 256;

pub(super) const COLUMNS: [&str; 11] = [
    "cost",
    "saved",
    "decisions",
    "replayed",
    "attempts",
    "unstable",
    "healed",
    "replay_saved",
    "results",
    "failures",
    "flaky",
];

row! {
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Tally {
        pub cost: i64,
        /// By the cache and by merging.
        pub saved: i64,
        pub decisions: i64,
        pub replayed: i64,
        pub attempts: i64,
        /// Attempts that failed or healed.
        pub unstable: i64,
        pub healed: i64,
        /// An estimate, from what the routes cost to learn.
        pub replay_saved: i64,
        /// One for each job that ran the test, in each Playwright project.
        pub results: i64,
        pub failures: i64,
        pub flaky: i64,
    }
}

impl Tally {
    /// In the order of `COLUMNS`.
    fn figures(&mut self) -> [&mut i64; COLUMNS.len()] {
        [
            &mut self.cost,
            &mut self.saved,
            &mut self.decisions,
            &mut self.replayed,
            &mut self.attempts,
            &mut self.unstable,
            &mut self.healed,
            &mut self.replay_saved,
            &mut self.results,
            &mut self.failures,
            &mut self.flaky,
        ]
    }

    fn add_times(&mut self, mut more: Tally, factor: i64) {
        for (own, more) in self.figures().into_iter().zip(more.figures()) {
            *own = own.saturating_add(more.saturating_mul(factor));
        }
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, more: Tally) {
        self.add_times(more, 1);
    }
}

impl std::ops::SubAssign for Tally {
    fn sub_assign(&mut self, less: Tally) {
        self.add_times(less, -1);
    }
}

/// The totals of a test, of a day, or of both.
pub struct Totals {
    pub day: String,
    pub project: String,
    pub test: String,
    pub tally: Tally,
}

impl FromRow<'_, AnyRow> for Totals {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Totals {
            day: row.try_get("day")?,
            project: row.try_get("project")?,
            test: row.try_get("test")?,
            tally: Tally::from_row(row)?,
        })
    }
}

/// A statement may touch a row only once, and rows are locked in the order of their keys, so that
/// no two transactions deadlock.
type TallyChanges<'a, const KEYS: usize> = BTreeMap<[&'a str; KEYS], Tally>;

/// The column `day` comes first. `key` is the table's own.
async fn add_to<const KEYS: usize>(
    db: &mut Connection,
    store: &Store,
    (table, key): (&str, &str),
    changes: Vec<([&str; KEYS], Tally)>,
) -> sqlx::Result<()> {
    let names = ["day", "project", "test"][..KEYS].join(", ");
    let sums = COLUMNS.map(|column| format!("{column} = {table}.{column} + excluded.{column}"));
    let latest = format!("day = {{greatest}}({table}.day, excluded.day), ");
    let latest = store
        .dialect
        .spell(if key.contains("day") { "" } else { &latest });
    for changes in changes.chunks(ROWS_PER_STATEMENT) {
        let mut values = BoundValues::default();
        let mut rows = Vec::new();
        for &(texts, mut tally) in changes {
            let mut row = Vec::from(texts.map(|text| values.bind(text)));
            row.extend(tally.figures().map(|figure| values.bind(*figure)));
            rows.push(format!("({})", row.join(", ")));
        }
        let sql = format!(
            "INSERT INTO {table} ({names}, {}) VALUES {} ON CONFLICT ({key}) DO UPDATE SET {latest}{}",
            COLUMNS.join(", "),
            rows.join(", "),
            sums.join(", "),
        );
        values.execute(db, sql).await?;
    }
    Ok(())
}

impl Store {
    async fn add_to_tests<'a>(
        &self,
        db: &mut Connection,
        changes: Vec<(&'a Totals, Tally)>,
    ) -> sqlx::Result<()> {
        let mut tests: BTreeMap<[&str; 2], (&str, Tally)> = BTreeMap::new();
        for (totals, tally) in changes {
            let (day, sum) = tests.entry([&totals.project, &totals.test]).or_default();
            *day = (*day).max(&totals.day);
            *sum += tally;
        }
        let row = |([project, test], (day, sum)): ([&'a str; 2], _)| ([day, project, test], sum);
        let rows = tests.into_iter().map(row).collect();
        add_to(db, self, ("test_totals", "project, test"), rows).await
    }

    pub(super) async fn add_tallies(
        &self,
        db: &mut Connection,
        changes: &[&Totals],
    ) -> sqlx::Result<()> {
        let mut tallies = TallyChanges::new();
        for totals in changes {
            let key = [&*totals.day, &totals.project, &totals.test];
            *tallies.entry(key).or_default() += totals.tally;
        }
        let rows = tallies.into_iter().collect();
        add_to(db, self, ("tallies", "day, project, test"), rows).await?;
        let by_test = changes.iter().map(|totals| (*totals, totals.tally));
        self.add_to_tests(db, by_test.collect()).await
    }

    /// Apart from `add_tallies`, since a cost needs none of it.
    pub(super) async fn add_to_days(
        &self,
        db: &mut Connection,
        changes: &[&Totals],
    ) -> sqlx::Result<()> {
        let mut days = TallyChanges::new();
        for totals in changes {
            *days.entry([&*totals.day, &totals.project]).or_default() += totals.tally;
        }
        let rows = days.into_iter().collect();
        add_to(db, self, ("day_totals", "day, project"), rows).await
    }

    /// Takes the days before `first_day` out of the tests' totals.
    pub async fn age_totals(&self, first_day: &str) -> Result<()> {
        while bounded(REPORT_TIMEOUT, self.age_some(first_day)).await? > 0 {}
        Ok(())
    }

    async fn age_some(&self, first_day: &str) -> sqlx::Result<usize> {
        let mut db = self.writer.begin().await?;
        let mut values = BoundValues::default();
        let sql = format!(
            "UPDATE tallies SET is_recent = 0 WHERE is_recent = 1 AND (day, project, test) IN (
                SELECT day, project, test FROM tallies WHERE is_recent = 1 AND day < {} LIMIT {AGED_PER_TRANSACTION}
             ) RETURNING *",
            values.bind(first_day),
        );
        let aged: Vec<Totals> = values.fetch(&mut db, sql).await?;
        let mut changes = Vec::new();
        for totals in &aged {
            let mut less = Tally::default();
            less -= totals.tally;
            changes.push((totals, less));
        }
        self.add_to_tests(&mut db, changes).await?;
        db.commit().await?;
        Ok(aged.len())
    }
}
