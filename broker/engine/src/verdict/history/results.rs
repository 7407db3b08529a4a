//! How a test stands in one job, over its retries and the job's tries.

#[derive(Clone, Copy, Debug, Default, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum TestStatus {
    #[default]
    Skipped,
    NotRun,
    Passed,
    /// It passed after it had failed.
    Flaky,
    /// It failed, and quarantine let its run pass.
    Excused,
    Failed,
}

impl TestStatus {
    fn is_failure(self) -> bool {
        matches!(self, TestStatus::Failed | TestStatus::Excused)
    }
}

/// What one report says of a test.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reported {
    pub passed: bool,
    pub failed: bool,
    pub is_excused: bool,
    pub did_not_run: bool,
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

/// A pass beside a failure in one try, other than a retry's, is that of another leg.
pub fn is_green(passed: bool, try_number: u32, status: TestStatus) -> bool {
    passed && (try_number == 0 || !status.is_failure())
}

/// The try's result once it has this report.
pub fn with_report(known: &[TryResult], try_number: u32, reported: Reported) -> TryResult {
    let Reported { passed, failed, .. } = reported;
    let same = known.iter().find(|result| result.try_number == try_number);
    let mut so_far = known
        .iter()
        .filter(|result| result.try_number <= try_number);
    let has_failed = failed || so_far.any(|result| result.failed);
    // Two reports in one try are of two legs, and one cannot make up for the other. Where tries
    // are not known, the later report is taken for the job's being run again.
    let elsewhere = same.map(|same| same.status);
    let elsewhere = elsewhere.filter(|status| try_number > 0 && status.is_failure());
    let latest = known.iter().max_by_key(|result| result.try_number);
    let status = match (passed, elsewhere) {
        (_, Some(TestStatus::Failed)) => TestStatus::Failed,
        (false, _) if failed && reported.is_excused => TestStatus::Excused,
        (false, _) if failed => TestStatus::Failed,
        (_, Some(status)) => status,
        (true, None) if has_failed => TestStatus::Flaky,
        (true, None) => TestStatus::Passed,
        (false, None) => match latest.map(|result| result.status) {
            None | Some(TestStatus::Skipped | TestStatus::NotRun) => match reported.did_not_run {
                true => TestStatus::NotRun,
                false => TestStatus::Skipped,
            },
            // Being skipped changes nothing of what was found before.
            Some(status) => status,
        },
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
    let is_sure_pass = |it: &TryResult| is_green(it.passed, it.try_number, it.status);
    tries.iter().any(is_sure_pass) && tries.iter().any(|result| result.failed)
}

#[cfg(test)]
mod tests {
    use super::{TestStatus::*, *};

    /// Passed, failed, excused, and did not run.
    type Flags = (bool, bool, bool, bool);
    const PASS: Flags = (true, false, false, false);
    const FAIL: Flags = (false, true, false, false);
    const RETRIED: Flags = (true, true, false, false);
    const SKIP: Flags = (false, false, false, false);
    const EXCUSE: Flags = (false, true, true, false);
    const CUT_OFF: Flags = (false, false, false, true);

    fn after(reports: &[(u32, Flags)]) -> (TestStatus, bool) {
        let mut known: Vec<TryResult> = Vec::new();
        for &(try_number, (passed, failed, is_excused, did_not_run)) in reports {
            let reported = Reported {
                passed,
                failed,
                is_excused,
                did_not_run,
            };
            let result = with_report(&known, try_number, reported);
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
        assert_eq!(after(&[(1, CUT_OFF)]), (NotRun, false));
        assert_eq!(after(&[(1, FAIL), (2, CUT_OFF)]), (Failed, false));
    }

    #[test]
    fn an_excuse_covers_no_other_legs_failure_and_makes_no_flake_of_its_pass() {
        assert_eq!(after(&[(1, EXCUSE), (1, FAIL)]), (Failed, false));
        assert_eq!(after(&[(1, FAIL), (1, EXCUSE)]), (Failed, false));
        assert_eq!(after(&[(1, EXCUSE), (1, PASS)]), (Excused, false));
        assert_eq!(after(&[(1, PASS), (1, EXCUSE)]), (Excused, false));
        assert_eq!(after(&[(1, EXCUSE), (2, PASS)]), (Flaky, true));
    }
}
