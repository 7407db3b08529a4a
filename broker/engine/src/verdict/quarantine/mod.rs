//! Whether a failure is one that its test is known to flake with, and nothing speaks against that.

mod frequency;
mod identity;
#[cfg(test)]
mod tests;

pub use identity::{AppActivity, Failure, failures_of};

use super::change::index::Index;
use super::change::overlap::OverlapSearch;
use super::departure::{self, Gravity, is_new_error};
use super::evidence::Quote;
use super::history::is_same_job;
use super::record::failure::StepFailure;
use super::record::{Excuse, TestRecord};
use crate::protocol::Run;
use crate::text::{counted, label, quote};
use frequency::{MAX_IN_A_ROW, Tries};

/// How long a flake is remembered.
pub const FLAKE_DAYS: i64 = 14;

/// What puts a failure in quarantine.
#[derive(Clone, Debug, Default)]
pub struct Known {
    /// That of each flake, and of the failure that a person added.
    pub activities: Vec<AppActivity>,
    /// The results on the base branch in which it failed, on a commit where the test also passed.
    pub flakes: Vec<ResultKey>,
    /// Why a person added it, and when.
    pub added: Option<(String, i64)>,
}

/// One try of a job.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResultKey {
    pub run: String,
    pub job: String,
    pub try_number: u32,
    pub commit: String,
}

impl ResultKey {
    /// A run teaches itself nothing, and its merge must not count its shards' tries again.
    fn is_of(&self, run: &Run) -> bool {
        self.run == run.id && self.try_number == run.try_number
    }
}

/// A recent result of the test.
#[derive(Clone, Debug, Default)]
pub struct RecentResult {
    pub key: ResultKey,
    pub at_ms: i64,
    pub is_on_base: bool,
    pub is_on_own_branch: bool,
    pub is_green: bool,
    pub tries: u32,
    pub failed_tries: u32,
    /// One of its tries had the failure in question.
    pub has_failure: bool,
}

/// A failed test, and all that is known of it.
pub struct Question<'a> {
    pub run: &'a Run,
    pub record: &'a TestRecord,
    /// The test's other records in this run.
    pub repeats: Vec<&'a TestRecord>,
    /// Absent if it is not known where the change starts.
    pub change: Option<&'a Index>,
    pub known: Known,
    /// The latest first.
    pub results: Vec<RecentResult>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("it failed {0} tries in a row")]
    InARow(u32),
    #[error("its error or what it received is masked, so it cannot be compared with another")]
    Incomparable,
    #[error("its tries failed in different ways")]
    Varied,
    #[error("this test has not flaked in this way on the base branch in {FLAKE_DAYS} days")]
    Unknown,
    #[error("there is no change to read")]
    NoChange,
    #[error("the change overlaps the failing step, at {0}")]
    Overlap(String),
    #[error("the app raised a new error: {0}")]
    NewError(String),
    #[error("the app did not do what it did when the test was green: {0}")]
    LostEffect(String),
    #[error("the app did not send, open and show what it did when the test flaked")]
    DidOtherwise,
    #[error("it failed {0} of its last {1} tries, far more often than its history allows")]
    TooOften(u32, u32),
}

/// The one failure that all its failed tries had.
pub fn failure_in(record: &TestRecord) -> Result<Failure, Refusal> {
    let failed = record.failed_tries.len();
    if failed >= MAX_IN_A_ROW as usize {
        return Err(Refusal::InARow(failed as u32));
    }
    let mut failures = Vec::from_iter(failures_of(record));
    let last = failures.pop().filter(|_| failures.len() + 1 == failed);
    let last = last.ok_or(Refusal::Incomparable)?;
    match failures.iter().all(|other| other.id == last.id) {
        true => Ok(last),
        false => Err(Refusal::Varied),
    }
}

fn place(Quote { file, line, .. }: Quote) -> String {
    format!("{file}:{line}")
}

impl Question<'_> {
    /// Why the failure counts as a flake.
    pub fn answer(&self, failure: &Failure) -> Result<String, Refusal> {
        let flakes = self.known.flakes.iter().filter(|it| !it.is_of(self.run));
        let reason = match (&self.known.added, flakes.count()) {
            (Some((reason, _)), _) => format!("it was put in quarantine: {}", quote(reason)),
            (None, 0) => return Err(Refusal::Unknown),
            (None, count) => flaked(count),
        };
        let change = self.change.filter(|index| !index.files.is_empty());
        let change = change.ok_or(Refusal::NoChange)?;
        self.check_steps(change)?;
        self.check_app_errors()?;
        self.check_activity(&failure.activity, change)?;
        self.check_frequency(failure)?;
        Ok(reason)
    }

    fn check_steps(&self, change: &Index) -> Result<(), Refusal> {
        for StepFailure { step, .. } in StepFailure::all_in(self.record) {
            let mut departures = departure::departures(self.record, &step).into_iter();
            if let Some(lost) = departures.find(|it| it.is_loss() || it.gravity() == Gravity::Harm)
            {
                return Err(Refusal::LostEffect(label(&lost.to_string(), 300)));
            }
            if let Some(line) = OverlapSearch::new(change, self.record, &step).touched_line() {
                return Err(Refusal::Overlap(place(line)));
            }
        }
        Ok(())
    }

    fn check_app_errors(&self) -> Result<(), Refusal> {
        let is_new = |error: &&String| {
            let hash = identity::hash_of_error(error);
            let mut known = self.known.activities.iter();
            !known.any(|it| it.app_errors.contains(&hash))
                && is_new_error(self.record, error) != Some(false)
        };
        let tries = self.record.failed_tries.iter();
        match tries.flat_map(|it| &it.app_errors).find(is_new) {
            Some(error) => Err(Refusal::NewError(label(error, 300))),
            None => Ok(()),
        }
    }

    /// A list that has loaded without the row that was sought is not one that has yet to load.
    fn check_activity(&self, now: &AppActivity, change: &Index) -> Result<(), Refusal> {
        let texts = identity::page_texts(self.record).filter(|(_, hash)| now.page.contains(hash));
        let texts = Vec::from_iter(texts);
        let shows_the_same = |known: &AppActivity| {
            let mut new = texts.iter().filter(|(_, hash)| !known.page.contains(hash));
            // Each text that the change wrote may have taken the place of one.
            now.page.len() >= known.page.len() && new.all(|(text, _)| change.writes(text))
        };
        let mut alike = self
            .known
            .activities
            .iter()
            .filter(|it| it.effects == now.effects);
        alike
            .any(shows_the_same)
            .then_some(())
            .ok_or(Refusal::DidOtherwise)
    }

    fn tries_in(&self, result: &RecentResult) -> Tries {
        let was_added_since = |(_, at_ms): &(_, i64)| result.at_ms <= *at_ms;
        Tries {
            all: result.tries,
            failed: u32::from(result.has_failure) * result.failed_tries,
            has_passed: result.is_green,
            is_known: self.known.flakes.contains(&result.key)
                || self.known.added.as_ref().is_some_and(was_added_since),
        }
    }

    fn check_frequency(&self, failure: &Failure) -> Result<(), Refusal> {
        let earlier = |chosen: &dyn Fn(&RecentResult) -> bool| {
            let results = self.results.iter().filter(|it| !it.key.is_of(self.run));
            Vec::from_iter(results.filter(|it| chosen(it)).map(|it| self.tries_in(it)))
        };
        let is_own_job = |it: &RecentResult| is_same_job(&it.key.job, &self.run.job);
        let own = earlier(&|it| is_own_job(it) && it.is_on_own_branch);
        let base = earlier(&|it| is_own_job(it) && it.is_on_base && !it.is_on_own_branch);
        let history = earlier(&|it| it.is_on_base || self.tries_in(it).is_known);
        let mut repeats = Tries::default();
        for repeat in &self.repeats {
            repeats.all = repeats.all.saturating_add(repeat.try_count());
            repeats.failed += failures_of(repeat).filter(|it| it.id == failure.id).count() as u32;
            repeats.has_passed |= repeat.passed;
        }

        let present = self.record.failed_tries.len() as u32;
        let on_branch =
            present.saturating_add(frequency::in_a_row([&repeats].into_iter().chain(&own)));
        if let count @ MAX_IN_A_ROW.. = on_branch.max(frequency::in_a_row(&base)) {
            return Err(Refusal::InARow(count));
        }
        match frequency::excess(&[vec![repeats], own, base].concat(), &history) {
            Some((failed, all)) => Err(Refusal::TooOften(failed + present, all + present)),
            None => Ok(()),
        }
    }
}

pub fn flaked(count: usize) -> String {
    format!(
        "it has flaked in this way {} on the base branch in {FLAKE_DAYS} days",
        counted(count, "time")
    )
}

/// Each answer comes with its failure's id, or is `None` for a test that did not fail the run.
/// One refusal leaves all unexcused.
pub fn excuses(answers: Vec<Option<(String, Result<String, Refusal>)>>) -> Vec<Option<Excuse>> {
    let is_excused = answers.iter().flatten().all(|(_, answer)| answer.is_ok());
    let excuse = |(failure_id, answer): (String, Result<String, Refusal>)| Excuse {
        failure_id,
        is_known: answer.is_ok(),
        is_excused,
        reason: answer.unwrap_or_else(|refusal| refusal.to_string()),
    };
    answers.into_iter().map(|it| it.map(excuse)).collect()
}
