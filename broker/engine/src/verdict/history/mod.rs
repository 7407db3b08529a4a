//! What a test's earlier results say about its failure.

pub(crate) mod results;

use crate::protocol::Run;
use results::TestStatus;

/// A test's result in one try of a job.
pub struct PastResult {
    pub commit: String,
    pub run: String,
    pub job: String,
    pub try_number: u32,
    pub branch: String,
    pub status: TestStatus,
    pub passed: bool,
    pub failed: bool,
    /// How it failed. Empty if its record did not say.
    pub failure_signatures: Vec<String>,
}

/// Another leg of a matrix has another system, browser or setting, so it shows nothing of this one.
pub(crate) fn is_same_job(one: &str, other: &str) -> bool {
    one == other || one.is_empty() || other.is_empty()
}

impl PastResult {
    fn may_be_of(&self, job: &str) -> bool {
        is_same_job(&self.job, job)
    }

    fn is_green(&self) -> bool {
        results::is_green(self.passed, self.try_number, self.status)
    }
}

#[derive(Default)]
pub struct History {
    pub(crate) passed_in_this_run: bool,
    /// Another run in which this very commit passed.
    pub(crate) green_before: Option<String>,
    /// The commit on which the base fails in the same way.
    pub(crate) red_on_base: Option<String>,
}

impl History {
    /// `past` is latest first, and `signatures` says how the test fails now.
    pub fn new(past: &[PastResult], run: &Run, base_commit: &str, signatures: &[String]) -> Self {
        let is_this_commit =
            |result: &PastResult| !run.commit.is_empty() && result.commit == run.commit;
        let past: Vec<&PastResult> = past
            .iter()
            .filter(|result| result.may_be_of(&run.job))
            .collect();
        let past = || past.iter().copied();
        let passes = || past().filter(|result| result.is_green() && is_this_commit(result));
        let is_base_commit =
            |result: &&PastResult| result.commit == base_commit && result.run != run.id;
        let mut on_base: Vec<&PastResult> = past().filter(is_base_commit).collect();
        if on_base.is_empty() && run.branch != run.base_branch {
            on_base.extend(past().find(|result| result.branch == run.base_branch));
        }
        let is_red = on_base.iter().all(|result| result.failed && !result.passed);
        History {
            passed_in_this_run: passes()
                .any(|result| result.run == run.id && result.job == run.job),
            green_before: passes()
                .find(|result| result.run != run.id)
                .map(|result| result.run.clone()),
            red_on_base: on_base
                .first()
                .filter(|_| is_red && fails_alike(&on_base, signatures))
                .map(|result| result.commit.clone()),
        }
    }
}

/// Every failure of now is one of the base's. Without a signature on both sides, nothing shows that.
fn fails_alike(on_base: &[&PastResult], signatures: &[String]) -> bool {
    let is_known =
        |signature| (on_base.iter()).any(|result| result.failure_signatures.contains(signature));
    !signatures.is_empty() && signatures.iter().all(is_known)
}

/// The last commit on which the test passed, on the run's branch or else on its base. Another job's
/// pass counts only where this job has none, and never on the commit that is failing.
pub fn last_green<'a>(past: &'a [PastResult], run: &Run) -> Option<&'a str> {
    let on = |branch: &str, is_own: bool| {
        let mut passes = past
            .iter()
            .filter(|result| result.is_green() && result.branch == branch);
        passes.find(|result| {
            let is_other_leg = result.run == run.id && result.job != run.job;
            let is_own_job = result.may_be_of(&run.job) && !is_other_leg;
            is_own_job || (!is_own && result.commit != run.commit)
        })
    };
    let find = |is_own| on(&run.branch, is_own).or_else(|| on(&run.base_branch, is_own));
    Some(&find(true).or_else(|| find(false))?.commit)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_excused(on_base: &[&str], now: &[&str]) -> bool {
        let owned =
            |signatures: &[&str]| Vec::from_iter(signatures.iter().map(|it| it.to_string()));
        let base = PastResult {
            commit: "base".into(),
            run: "earlier".into(),
            job: String::new(),
            try_number: 1,
            branch: "main".into(),
            status: TestStatus::Failed,
            passed: false,
            failed: true,
            failure_signatures: owned(on_base),
        };
        let history = History::new(&[base], &Run::default(), "base", &owned(now));
        history.red_on_base.is_some()
    }

    #[test]
    fn a_failure_on_the_base_excuses_only_one_with_its_signature() {
        assert!(is_excused(&["a", "b"], &["a"]));
        assert!(!is_excused(&["a"], &["a", "b"]));
        assert!(!is_excused(&[], &["a"]));
        assert!(!is_excused(&["a"], &[]));
        assert!(!is_excused(&[], &[]));
    }
}
