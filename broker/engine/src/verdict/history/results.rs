//! How a test stands in one job, over its retries and the job's tries.

#[derive(Clone, Copy, Debug, Default, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum TestStatus {
    #[default]
    Skipped,
    Passed,
    /// It passed after it had failed.
    Flaky,
    Failed,
}

/// A test's result in one try of a job, on one commit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TryResult {
    /// 0 if the worker does not know it.
    pub try_number: u32,
    pub passed: bool,
    pub failed: bool,
    pub status: TestStatus,
}

/// The try's result once a report says that the test has `passed`, `failed` or both.
pub fn with_report(known: &[TryResult], try_number: u32, passed: bool, failed: bool) -> TryResult {
    let same = known.iter().find(|result| result.try_number == try_number);
    let mut so_far = known
        .iter()
        .filter(|result| result.try_number <= try_number);
    let has_failed = failed || so_far.any(|result| result.failed);
    // Two reports in one try are of two legs, and one cannot make up for the other. Where tries
    // are not known, the later report is taken for the job's being run again.
    let is_red_elsewhere =
        try_number > 0 && same.is_some_and(|same| same.status == TestStatus::Failed);
    let status = match (passed, has_failed) {
        _ if is_red_elsewhere => TestStatus::Failed,
        (true, true) => TestStatus::Flaky,
        (true, false) => TestStatus::Passed,
        (false, _) if failed => TestStatus::Failed,
        // Being skipped changes nothing of what was found before.
        (false, _) => {
            let latest = known.iter().max_by_key(|result| result.try_number);
            latest.map_or(TestStatus::Skipped, |result| result.status)
        }
    };
    TryResult {
        try_number,
        passed: passed || same.is_some_and(|same| same.passed),
        failed: failed || same.is_some_and(|same| same.failed),
        status,
    }
}

/// The same code both passed and failed in this job.
pub fn has_flaked(tries: &[TryResult]) -> bool {
    let is_sure_pass = |result: &TryResult| {
        result.passed && (result.try_number == 0 || result.status != TestStatus::Failed)
    };
    tries.iter().any(is_sure_pass) && tries.iter().any(|result| result.failed)
}

#[cfg(test)]
mod tests {
    use super::{TestStatus::*, *};

    const PASS: (bool, bool) = (true, false);
    const FAIL: (bool, bool) = (false, true);
    const RETRIED: (bool, bool) = (true, true);
    const SKIP: (bool, bool) = (false, false);

    fn after(reports: &[(u32, (bool, bool))]) -> (TestStatus, bool) {
        let mut known: Vec<TryResult> = Vec::new();
        for &(try_number, (passed, failed)) in reports {
            let result = with_report(&known, try_number, passed, failed);
            known.retain(|other| other.try_number != try_number);
            known.push(result);
        }
        (known.last().unwrap().status, has_flaked(&known))
    }

    #[test]
    fn a_pass_makes_up_for_a_failure_only_in_a_retry_or_a_later_try() {
        assert_eq!(after(&[(1, RETRIED)]), (Flaky, true));
        assert_eq!(after(&[(1, FAIL), (2, PASS)]), (Flaky, true));
        assert_eq!(after(&[(0, FAIL), (0, PASS)]), (Flaky, true));
        assert_eq!(after(&[(1, FAIL), (1, PASS)]), (Failed, false));
        assert_eq!(after(&[(1, PASS), (1, FAIL)]), (Failed, false));
        assert_eq!(after(&[(1, PASS), (2, FAIL)]), (Failed, true));
        assert_eq!(after(&[(1, FAIL), (2, SKIP)]), (Failed, false));
        assert_eq!(after(&[(1, PASS), (2, PASS)]), (Passed, false));
        assert_eq!(after(&[(1, SKIP)]), (Skipped, false));
    }
}
