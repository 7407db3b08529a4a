//! From the evidence to the categories that it allows, and the default among them.

pub(crate) mod by_circumstances;
pub(crate) mod by_crash;
mod by_harm;
pub(crate) mod by_outage;
pub(crate) mod by_phase;
mod by_staleness;
pub(crate) mod by_trial;
mod facts;
pub(crate) mod vocabulary;

use super::change::index::Index;
use super::departure::{Departure, is_new_error};
use super::evidence::{Detail, Evidence, EvidenceKind};
use super::history::History;
use super::record::failure::StepFailure;
use super::record::{IntentEnding, TestRecord, Trial};
use crate::protocol::OutcomeKind;
use crate::text::clip;
use facts::Facts;
use indexmap::IndexMap;
use indexmap::map::Entry;
use vocabulary::Category;
use vocabulary::Category::{Environment, Flaky, Regression, StaleTest, Undetermined};
use vocabulary::Confidence;
use vocabulary::Confidence::{High, Low, Medium};
use vocabulary::{NextStep, Verdict};

const MAX_OTHER_STEPS: usize = 3;

/// The rules' verdict, and what a model may be shown and may choose.
#[derive(Clone, Debug)]
pub struct RuleFinding {
    pub verdict: Verdict,
    /// The rules' own category first.
    pub allowed: Vec<Category>,
    pub(crate) failure: String,
    pub(crate) hunks: Vec<String>,
    pub(crate) description: String,
}

/// Equal for failures that have one cause.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    /// A line of the change.
    Line {
        file: String,
        line: u32,
    },
    /// Something that is known only in words.
    Told(String),
    Departure(Departure),
    /// One patch mends them.
    Patch(String),
    /// The same thing became of the same control.
    Control {
        before: String,
        finding: String,
        after: Option<String>,
    },
    /// The same step failed in the same way, with the same history if that decided.
    Step {
        what: String,
        how: Option<String>,
        history: Option<String>,
    },
}

impl Cause {
    pub fn step(failure: &StepFailure, history: Option<&Evidence>) -> Cause {
        let step = &failure.step;
        let (what, how) = match step.selector.as_str() {
            "" => (failure.opening.clone(), Some(failure.first_line.clone())),
            selector => (selector.into(), step.expected.clone()),
        };
        Cause::Step {
            what,
            how,
            history: history.map(Evidence::to_string),
        }
    }
}

pub(crate) struct Assessment {
    pub category: Category,
    pub confidence: Confidence,
    pub summary: String,
    pub next_step: NextStep,
    pub evidence: Vec<Evidence>,
    /// What a model may choose besides.
    pub alternatives: &'static [Category],
    pub hunks: Vec<String>,
    pub cause: Cause,
}

/// The findings so far, one for each cause. It keeps no record, so it can be fed any number.
#[derive(Default)]
pub struct RuleFindings(IndexMap<(Category, Cause, bool), RuleFinding>);

impl RuleFindings {
    /// Returns whether the failure is the first with its cause.
    pub fn add(&mut self, record: &TestRecord, index: &Index, history: &History) -> bool {
        let Some((cause, finding)) = judge_test(record, index, history) else {
            return false;
        };
        let category = finding.verdict.category;
        // A group shows its first test's evidence, which must not hide another's errors.
        let mut kinds = finding.verdict.evidence.iter().map(Evidence::kind);
        let is_in_doubt = category == StaleTest && kinds.any(|it| it == EvidenceKind::AppError);
        match self.0.entry((category, cause, is_in_doubt)) {
            Entry::Occupied(first) => {
                first.into_mut().verdict.tests.push(record.test.clone());
                false
            }
            Entry::Vacant(place) => {
                place.insert(finding);
                true
            }
        }
    }

    /// Those with the most tests first.
    pub fn ranked(self) -> Vec<RuleFinding> {
        let mut findings: Vec<RuleFinding> = self.0.into_values().collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.verdict.tests.len()));
        findings
    }
}

/// One finding for each cause, those with the most tests first.
pub fn judge<'a>(
    failures: impl IntoIterator<Item = (&'a TestRecord, &'a Index, History)>,
) -> Vec<RuleFinding> {
    let mut findings = RuleFindings::default();
    for (record, index, history) in failures {
        findings.add(record, index, &history);
    }
    findings.ranked()
}

/// The gravest assessment on any of the test's failed steps, so that a stale one hides nothing.
fn judge_test(
    record: &TestRecord,
    index: &Index,
    history: &History,
) -> Option<(Cause, RuleFinding)> {
    let assess = |failure| {
        let case = Case {
            record,
            index,
            failure,
        };
        let assessment = case.by_phase().or_else(|| case.by_circumstances(history));
        let assessment = assessment.unwrap_or_else(|| Facts::of(&case).assess());
        (case, assessment)
    };
    let mut assessed = Vec::from_iter(StepFailure::all_in(record).into_iter().map(assess));
    assessed.sort_by_key(|(_, assessment)| assessment.precedence());
    let mut assessed = assessed.into_iter();
    let (case, mut assessment) = assessed.next()?;

    let others = assessed.map(|(_, other)| other);
    let others = others.filter(|other| other.summary != assessment.summary);
    let others = others.map(|other| Detail::AlsoFailed(other.summary));
    let others = Vec::from_iter(others.take(MAX_OTHER_STEPS).map(Evidence::of));
    assessment.evidence.extend(others);
    let refused = record.excuse.clone().filter(|excuse| !excuse.is_known);
    assessment
        .evidence
        .extend(refused.map(Detail::Quarantine).map(Evidence::of));
    let assessment = case.with_trial(assessment);
    Some(case.into_finding(assessment))
}

impl Assessment {
    /// The surest regression comes first, and the least sure of stale steps.
    fn precedence(&self) -> (u8, u8) {
        let doubt = match self.confidence {
            High => 0,
            Medium => 1,
            Low => 2,
        };
        match self.category {
            Flaky | Environment => (0, doubt),
            Regression => (1, doubt),
            Undetermined => (2, doubt),
            StaleTest => (3, 2 - doubt),
        }
    }
}

/// One failed step.
pub(crate) struct Case<'a> {
    pub record: &'a TestRecord,
    pub index: &'a Index,
    pub failure: StepFailure,
}

impl Case<'_> {
    fn into_finding(self, assessment: Assessment) -> (Cause, RuleFinding) {
        let mut allowed = vec![assessment.category];
        allowed.extend(
            assessment
                .alternatives
                .iter()
                .filter(|other| **other != assessment.category),
        );
        let step = &self.failure.step;
        let trial = self.record.trial.as_ref();
        let finding = RuleFinding {
            failure: format!(
                "{} {}\n{}",
                step.name,
                step.selector,
                clip(&step.error, 1500)
            ),
            verdict: Verdict {
                tests: vec![self.record.test.clone()],
                category: assessment.category,
                confidence: assessment.confidence,
                summary: assessment.summary,
                evidence: assessment.evidence,
                next_step: assessment.next_step,
                story: self.failure.story,
                model: None,
                note: None,
                patch: trial.and_then(Trial::proven_patch).cloned(),
                question: trial.and_then(|trial| trial.question.clone()),
            },
            allowed,
            hunks: assessment.hunks,
            description: self.index.description.clone(),
        };
        (assessment.cause, finding)
    }

    /// Without those that a green run had too.
    pub fn app_errors(&self) -> Vec<Evidence> {
        let errors = self.record.app_errors.iter().map(String::as_str);
        let errors = errors.filter(|error| is_new_error(self.record, error) != Some(false));
        let mut errors = Vec::from_iter(errors.take(3));
        if let Some(IntentEnding {
            kind: OutcomeKind::AppError,
            reason,
        }) = &self.record.intent
        {
            errors.extend(reason.lines().next());
        }
        errors
            .into_iter()
            .map(|error| Evidence::of(Detail::AppError(error.into())))
            .collect()
    }
}
