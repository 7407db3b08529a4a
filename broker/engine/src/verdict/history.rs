//! What a test's earlier results say about its failure.

use crate::worker::Run;

/// A test's result in one run.
pub struct Past {
    pub commit: String,
    pub run: String,
    pub branch: String,
    pub passed: bool,
    pub failed: bool,
    /// How it failed. Empty for a result from a client or a release that did not say.
    pub manners: Vec<String>,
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
        let passes = || {
            past.iter()
                .filter(|result| result.passed && is_this_commit(result))
        };
        let is_base_commit = |result: &&Past| result.commit == base_commit && result.run != run.id;
        let mut on_base: Vec<&Past> = past.iter().filter(is_base_commit).collect();
        if on_base.is_empty() && run.branch != run.base_branch {
            on_base.extend(past.iter().find(|result| result.branch == run.base_branch));
        }
        let is_red = on_base.iter().all(|result| result.failed && !result.passed);
        History {
            passed_in_this_run: passes().any(|result| result.run == run.id),
            green_before: passes().next().map(|result| result.run.clone()),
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

/// The last commit on which the test passed, on the run's branch or else on its base.
pub fn last_green<'a>(past: &'a [Past], run: &Run) -> Option<&'a str> {
    let on = |branch: &str| {
        past.iter()
            .find(|result| result.passed && result.branch == branch)
    };
    let result = on(&run.branch).or_else(|| on(&run.base_branch))?;
    Some(&result.commit)
}
