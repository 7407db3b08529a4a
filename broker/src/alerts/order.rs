//! Whether one run of a job takes another's place. The broker has no git history, and a run may
//! first be heard of when it ends, so an older commit's can arrive last.

use crate::store::{BranchJob, RunAgain};

/// Further apart, a lower number means that the CI began to count anew.
const NUMBERS_DECIDE_MS: u64 = 86_400_000;

/// `build-41` as `build-` and 41.
fn numbered(id: &str) -> Option<(&str, u64)> {
    let stem = id.trim_end_matches(|mark: char| mark.is_ascii_digit());
    Some((stem, id.strip_prefix(stem)?.parse().ok()?))
}

/// Most CIs number their runs as they start them.
fn began_before((id, ms): (&str, i64), (other_id, other_ms): (&str, i64)) -> bool {
    match (numbered(id), numbered(other_id)) {
        (Some((stem, number)), Some((other_stem, other_number)))
            if stem == other_stem && ms.abs_diff(other_ms) < NUMBERS_DECIDE_MS =>
        {
            number < other_number
        }
        _ => ms <= other_ms,
    }
}

/// A commit is as old as its first run.
pub fn is_older(job: &BranchJob, other: &BranchJob) -> bool {
    let is_one_commit = job.commit_id == other.commit_id;
    let [own, others] = [job, other].map(|job| match is_one_commit {
        true => (job.run.as_str(), job.started_ms),
        false => (job.first_run.as_str(), job.first_ms),
    });
    began_before(own, others)
}

/// Workflows may share a job's name, and a run may be filtered, so the later one must have run the
/// same tests. Only another commit can have removed a test that failed.
pub fn is_replaced(again: &RunAgain, is_one_commit: bool) -> bool {
    let has_failed_ones = again.failed_again == again.failed;
    let has_half = 2 * again.tests_again >= again.tests;
    match again.failed {
        0 => has_half,
        _ => has_failed_ones || (has_half && !is_one_commit),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_ordered_by_their_numbers_and_otherwise_by_time() {
        assert!(began_before(("9", 5), ("10", 1)));
        assert!(began_before(("jenkins-main-9", 5), ("jenkins-main-10", 1)));
        assert!(!began_before(("3fa9", 5), ("c0de10", 1)));
        assert!(!began_before(("1", 90_000_000), ("500", 1)));
    }

    #[test]
    fn a_new_run_of_an_old_commit_is_older() {
        let job = |commit: &str, run: &str, first_run: &str| BranchJob {
            commit_id: commit.into(),
            run: run.into(),
            first_run: first_run.into(),
            ..BranchJob::default()
        };
        assert!(is_older(&job("a", "3", "1"), &job("b", "2", "2")));
        assert!(!is_older(&job("a", "3", "1"), &job("a", "1", "1")));
    }

    #[test]
    fn a_failure_stands_until_its_test_runs_again_or_is_removed() {
        let again = |tests_again, failed_again| RunAgain {
            tests: 10,
            tests_again,
            failed: 1,
            failed_again,
        };
        assert!(is_replaced(&again(1, 1), true));
        assert!(is_replaced(&again(9, 0), false));
        assert!(!is_replaced(&again(9, 0), true));
        assert!(!is_replaced(&again(4, 0), false));
    }
}
