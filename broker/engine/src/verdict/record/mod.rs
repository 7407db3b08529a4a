//! What a verdict is made from.

pub(crate) mod credentials;
pub(crate) mod exception;
pub(crate) mod failure;
pub(crate) mod mask;
pub mod sightings;
pub(crate) mod signature;

use crate::protocol::{FailingPage, OutcomeKind, Sighting, TestEffects, TestId};

/// What one test did, over all its tries. The texts describe a try that failed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestRecord {
    pub test: TestId,
    pub passed: bool,
    pub failed: bool,
    pub error: String,
    pub steps: Vec<StepRecord>,
    /// The texts of the page on which it failed.
    pub page: Vec<String>,
    pub app_errors: Vec<String>,
    /// What its actions did, then and when it was green.
    pub effects: Option<Box<TestEffects>>,
    /// Set if an intent failed the test.
    pub intent: Option<IntentEnding>,
    /// Set if this is no test, but an error that failed the run outside its tests.
    pub phase: Option<RunPhase>,
    /// Set if `fix` has run the test again.
    pub trial: Option<Trial>,
    /// What a `webServer` last printed, unless the app has answered since.
    pub server_error: Option<ServerError>,
    /// The app had answered an earlier test of the run.
    pub app_had_answered: bool,
    /// It failed by passing, since it is marked with `test.fail`.
    pub passed_unexpectedly: bool,
    /// 0 if that is not known.
    pub tries: u32,
    pub failed_tries: Vec<FailedTry>,
    pub did_not_run: bool,
    /// Set if the run has quarantine on, and the test failed it.
    pub excuse: Option<Excuse>,
}

impl TestRecord {
    pub fn try_count(&self) -> u32 {
        self.tries
            .max(u32::from(self.passed) + u32::from(self.failed))
    }
}

/// What tells one failure of a test from another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FailedTry {
    pub error: String,
    /// Where in the test, in any form that differs between steps and not between runs.
    pub place: String,
    /// The failing step in words.
    pub step: String,
    pub app_errors: Vec<String>,
    pub effects: Vec<String>,
}

/// What quarantine says of a failure.
#[derive(Clone, Debug, PartialEq)]
pub struct Excuse {
    pub failure_id: String,
    /// It is a known flake, and nothing speaks against that.
    pub is_known: bool,
    /// So are all the run's other failures.
    pub is_excused: bool,
    pub reason: String,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ServerError {
    pub message: String,
    /// What its message and its stack name, innermost first.
    pub places: Vec<SourcePlace>,
    /// The server's process ended with it.
    pub is_fatal: bool,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(default)]
pub struct SourcePlace {
    /// From the repository's root.
    pub file: String,
    /// 0 if that is not known.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub outcome: TrialOutcome,
    pub patch: Patch,
    /// An edit with which the test passed, and which only a person can accept.
    pub question: Option<Patch>,
    pub note: String,
    /// The lost effects and new errors of a trial that passed.
    pub harm: Vec<String>,
}

impl Trial {
    pub fn proven_patch(&self) -> Option<&Patch> {
        let has_passed = self.outcome == TrialOutcome::PassedPatched;
        (has_passed && !self.patch.diff.is_empty()).then_some(&self.patch)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrialOutcome {
    PassedPatched,
    PassedUnpatched,
    /// The record is that of the later failure.
    FailedFurtherOn,
    NotPatched,
    /// It passed with edits, and the app has lost an effect or has a new error.
    Harmed,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    pub diff: String,
    /// For each edit, what changed on the page.
    pub changes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum RunPhase {
    WebServer,
    GlobalSetup,
    Loading,
    Elsewhere,
    /// Reading a step record, which may be that of a failure.
    Unread,
}

#[derive(Clone, Debug, PartialEq)]
pub struct IntentEnding {
    pub kind: OutcomeKind,
    pub reason: String,
}

/// One thing that a test did to one control.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StepRecord {
    /// Playwright's name for the action or the matcher, or `intent`.
    pub action: String,
    pub name: String,
    pub selector: String,
    pub sentence: String,
    pub failed: bool,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub error: String,
    /// For an intent, what its route looked for in vain.
    pub missing: Vec<String>,
    /// What a failed step touched when its test was last green.
    pub sighting: Option<Box<Sighting>>,
    pub failing_page: Option<FailingPage>,
    /// Set once Jev has been asked for the control's successor. No worker sets it.
    pub pick: Option<Pick>,
    /// The file that makes the call, relative to the suite's root. Empty if that is not known.
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Debug, Default)]
pub struct CodeChange {
    /// As `git diff` prints it.
    pub diff: String,
    /// What its author says of it.
    pub description: String,
    pub base_commit: String,
    /// The lines of the repository that hold what the failing steps look for, as
    /// `git grep --null --line-number` prints them.
    pub mentions: String,
    /// The imports of the repository's scripts, in the same form.
    pub imports: String,
    /// The specs and the configuration that Playwright loaded.
    pub test_files: Vec<String>,
    /// Patterns for test code, or with `!` for the app's.
    pub test_paths: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    /// Its place in the failing page's elements.
    Element(usize),
    Nothing,
}
