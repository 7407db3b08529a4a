//! What a test's earlier results say about its failure.

use super::results::Standing;
use crate::protocol::Run;

/// A test's result in one try of a job.
pub struct Past {
    pub commit: String,
    pub run: String,
    pub job: String,
    pub try_number: u32,
    pub branch: String,
    pub standing: Standing,
    pub passed: bool,
    pub failed: bool,
    /// How it failed. Empty for a result from a client or a release that did not say.
    pub manners: Vec<String>,
}

impl Past {
    /// Another leg of a matrix has another system, browser or setting, so it shows nothing of this
    /// one.
    fn may_be_of(&self, job: &str) -> bool {
        self.job == job || self.job.is_empty() || job.is_empty()
    }

    /// A pass beside a failure in one try, other than a retry's, is that of another leg.
    fn is_green(&self) -> bool {
        self.passed && (self.try_number == 0 || self.standing != Standing::Failed)
    }
}

#[derive(Default)]
pub struct History {
    pub(super) passed_in_this_run: bool,
    /// Another run in which this very commit passed.
    pub(super) green_before: Option<String>,
    /// The commit on which the base fails in the same way.
    pub(super) red_on_base: Option<String>,
}

impl History {
    /// `past` is latest first, and `manners` says how the test fails now.
    pub fn new(past: &[Past], run: &Run, base_commit: &str, manners: &[String]) -> Self {
        let is_this_commit = |result: &Past| !run.commit.is_empty() && result.commit == run.commit;
        let past: Vec<&Past> = past
            .iter()
            .filter(|result| result.may_be_of(&run.job))
            .collect();
        let past = || past.iter().copied();
        let passes = || past().filter(|result| result.is_green() && is_this_commit(result));
        let is_base_commit = |result: &&Past| result.commit == base_commit && result.run != run.id;
        let mut on_base: Vec<&Past> = past().filter(is_base_commit).collect();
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
                .filter(|_| is_red && fails_alike(&on_base, manners))
                .map(|result| result.commit.clone()),
        }
    }
}

/// Every failure of now is one of the base's. Where no result says how the base failed, nothing
/// shows a difference, and the next run of the base will say.
fn fails_alike(on_base: &[&Past], manners: &[String]) -> bool {
    let known: Vec<&String> = on_base.iter().flat_map(|result| &result.manners).collect();
    known.is_empty() || manners.iter().all(|manner| known.contains(&manner))
}

/// The last commit on which the test passed, on the run's branch or else on its base. Another job's
/// pass counts only where this job has none, and never on the commit that is failing.
pub fn last_green<'a>(past: &'a [Past], run: &Run) -> Option<&'a str> {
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
