//! From the evidence to the categories that it allows, and the default among them.

use super::evidence::{Detail, Evidence, EvidenceKind};
use super::failure::Failure;
use super::history::History;
use super::index::Index;
use super::join::{Join, Overlap};
use super::record::{IntentEnding, TestRecord};
use super::ruling::Category::{self, Environment, Flaky, Regression, StaleTest, Undetermined};
use super::ruling::Confidence::{self, High, Low, Medium};
use super::ruling::{NextStep, Verdict};
use crate::language::playwright::error::outside_cause;
use crate::language::words::stems;
use crate::text::{clip, label};
use crate::worker::OutcomeKind;
use indexmap::IndexMap;
use indexmap::map::Entry;

/// The rules' verdict, and what a model may be shown and may choose.
#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: Verdict,
    /// The rules' own category first.
    pub allowed: Vec<Category>,
    pub(super) failure: String,
    pub(super) hunks: Vec<String>,
    pub(super) description: String,
}

/// Equal for failures that have one cause.
#[derive(PartialEq, Eq, Hash)]
enum Cause {
    /// A line of the change.
    Line {
        file: String,
        line: u32,
    },
    Outside(String),
    /// The same step failed in the same way, with the same history if that decided.
    Step {
        what: String,
        how: Option<String>,
        history: Option<String>,
    },
}

impl Cause {
    fn step(failure: &Failure, history: Option<&Evidence>) -> Cause {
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

struct Ruling {
    category: Category,
    confidence: Confidence,
    summary: String,
    next_step: NextStep,
    evidence: Vec<Evidence>,
    /// What a model may choose besides.
    alternatives: &'static [Category],
    hunks: Vec<String>,
    cause: Cause,
}

/// One finding for each cause, those with the most tests first.
pub fn judge<'a>(
    failures: impl IntoIterator<Item = (&'a TestRecord, &'a Index, History)>,
) -> Vec<Finding> {
    let mut groups: IndexMap<(Category, Cause), Finding> = IndexMap::new();
    for (record, index, history) in failures {
        let case = Case {
            record,
            index,
            failure: Failure::of(record),
        };
        let (cause, finding) = case.find(&history);
        match groups.entry((finding.verdict.category, cause)) {
            Entry::Occupied(first) => first.into_mut().verdict.tests.push(record.test.clone()),
            Entry::Vacant(place) => drop(place.insert(finding)),
        }
    }
    let mut findings: Vec<Finding> = groups.into_values().collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.verdict.tests.len()));
    findings
}

struct Case<'a> {
    record: &'a TestRecord,
    index: &'a Index,
    failure: Failure,
}

impl Case<'_> {
    fn find(self, history: &History) -> (Cause, Finding) {
        let ruling = self
            .by_circumstances(history)
            .unwrap_or_else(|| self.by_change());
        let mut allowed = vec![ruling.category];
        allowed.extend(
            ruling
                .alternatives
                .iter()
                .filter(|other| **other != ruling.category),
        );
        let step = &self.failure.step;
        let finding = Finding {
            failure: format!(
                "{} {}\n{}",
                step.name,
                step.selector,
                clip(&step.error, 1500)
            ),
            verdict: Verdict {
                tests: vec![self.record.test.clone()],
                category: ruling.category,
                confidence: ruling.confidence,
                summary: ruling.summary,
                evidence: ruling.evidence,
                next_step: ruling.next_step,
                story: self.failure.story,
                model: None,
                note: None,
            },
            allowed,
            hunks: ruling.hunks,
            description: self.index.description.clone(),
        };
        (ruling.cause, finding)
    }

    fn by_circumstances(&self, history: &History) -> Option<Ruling> {
        if self.record.passed || history.passed_in_this_run {
            let summary = "The test both passed and failed on the same code.";
            let ruling = self.by_history(Detail::PassedInThisRun, summary, NextStep::FindRace);
            return Some(Ruling {
                category: Flaky,
                confidence: High,
                ..ruling
            });
        }
        if let Some(cause) = self.outside_cause() {
            return Some(self.by_environment(cause));
        }
        if let Some(run) = history.green_before.clone() {
            let summary = "It failed every try on code that was green before, \
                so the cause is outside the diff.";
            return Some(self.by_history(Detail::PassedInRun(run), summary, NextStep::LookOutside));
        }
        let commit = history.red_on_base.clone()?;
        let summary = "The test already fails on the base, so this change is not what broke it.";
        Some(self.by_history(Detail::FailsOnBase(commit), summary, NextStep::FixBase))
    }

    fn by_history(&self, detail: Detail, summary: &str, next_step: NextStep) -> Ruling {
        let evidence = Evidence::of(detail);
        Ruling {
            category: Undetermined,
            confidence: Medium,
            summary: summary.into(),
            next_step,
            cause: Cause::step(&self.failure, Some(&evidence)),
            evidence: vec![evidence],
            alternatives: &[],
            hunks: Vec::new(),
        }
    }

    fn outside_cause(&self) -> Option<String> {
        match &self.record.intent {
            Some(intent) if intent.kind.is_outside() => Some(format!("intent {}", intent.kind)),
            _ => outside_cause(&self.failure.step.error).map(str::to_owned),
        }
    }

    fn by_environment(&self, cause: String) -> Ruling {
        Ruling {
            category: Environment,
            confidence: High,
            summary: format!("The test could not get at what it needs: {cause}."),
            next_step: NextStep::CheckServices,
            evidence: vec![Evidence::of(Detail::Outside(cause.clone()))],
            // A change can keep the app from starting.
            alternatives: if self.index.changes_app() {
                &[Regression, Undetermined]
            } else {
                &[]
            },
            hunks: Vec::new(),
            cause: Cause::Outside(cause),
        }
    }

    fn app_errors(&self) -> Vec<Evidence> {
        let mut errors: Vec<&str> = self
            .record
            .app_errors
            .iter()
            .take(3)
            .map(String::as_str)
            .collect();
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

    fn by_change(&self) -> Ruling {
        if !self.index.changes_app() {
            return self.without_change();
        }
        let join = Join {
            index: self.index,
            record: self.record,
            step: &self.failure.step,
        };
        let overlaps = join.overlaps();
        let Some(first) = overlaps.first() else {
            return self.without_overlap();
        };
        let mut ruling = self.by_overlap(first);
        let (touched, hunks): (Vec<_>, Vec<_>) = overlaps
            .into_iter()
            .map(|overlap| (overlap.evidence, overlap.hunk))
            .unzip();
        ruling.evidence.splice(..0, touched);
        Ruling { hunks, ..ruling }
    }

    fn without_change(&self) -> Ruling {
        let (why, next_step) = if self.index.files.is_empty() {
            ("There is no change to read.", NextStep::GiveChange)
        } else {
            (
                "The change touches only docs, tests, comments or formatting.",
                NextStep::CheckTestEdit,
            )
        };
        Ruling {
            category: Undetermined,
            confidence: Low,
            summary: format!("{} {why}", self.failure.opening),
            next_step,
            evidence: self.app_errors(),
            alternatives: &[],
            hunks: Vec::new(),
            cause: Cause::step(&self.failure, None),
        }
    }

    fn by_overlap(&self, overlap: &Overlap) -> Ruling {
        let opening = &self.failure.opening;
        let touched = &overlap.evidence;
        let quote = touched.quote.clone().unwrap_or_default();
        let app_errors = self.app_errors();
        let has_app_errors = !app_errors.is_empty();
        let is_involved = |said: String| stems(&overlap.texts).any(|stem| stem == said);
        let is_stated = stems(&self.index.description).any(is_involved);

        let confidence = match (is_stated, overlap.is_proven()) {
            _ if has_app_errors || overlap.is_doubtful => Low,
            (true, _) if touched.kind() != EvidenceKind::Element => High,
            (true, _) | (_, true) => Medium,
            (false, false) => Low,
        };
        let file = quote.file.clone();
        let next_step = match is_stated {
            _ if overlap.is_doubtful => NextStep::UpdateAndRun,
            true => NextStep::Update { file },
            false => NextStep::AskAuthor { file },
        };
        let stale = Ruling {
            category: StaleTest,
            confidence,
            summary: format!("{opening} In this change, {touched}."),
            next_step,
            evidence: app_errors,
            alternatives: &[Regression, Undetermined],
            hunks: Vec::new(),
            cause: Cause::Line {
                file: quote.file,
                line: quote.line,
            },
        };
        if !has_app_errors || overlap.is_proven() {
            return stale;
        }
        let summary = format!(
            "{opening} The change touches that ({touched}), but the app also raised errors."
        );
        Ruling {
            category: Regression,
            confidence: Medium,
            summary,
            next_step: NextStep::FixAppErrors,
            ..stale
        }
    }

    fn without_overlap(&self) -> Ruling {
        let Failure {
            step,
            story,
            opening,
            ..
        } = &self.failure;
        let about = [
            self.record.test.title.as_str(),
            &story.join(" "),
            step.expected.as_deref().unwrap_or_default(),
            self.record.app_errors.first().map_or("", String::as_str),
        ];
        let guesses = self
            .index
            .file_terms
            .guess(&self.index.files, &label(&about.join(" "), 3000));
        let likeliest = guesses.first().and_then(|guess| guess.evidence.file());
        let next_step = NextStep::FindFault {
            guess: likeliest.unwrap_or("the change").into(),
        };

        let mut evidence = self.app_errors();
        let (confidence, errors) = if evidence.is_empty() {
            (Medium, "")
        } else {
            (High, ", and the app raised errors")
        };
        evidence.extend(guesses.iter().map(|guess| guess.evidence.clone()));
        Ruling {
            category: Regression,
            confidence,
            summary: format!(
                "{opening} The change does not touch what that step looks for{errors}."
            ),
            next_step,
            evidence,
            alternatives: &[Undetermined],
            hunks: guesses.into_iter().map(|guess| guess.hunk).collect(),
            cause: Cause::step(&self.failure, None),
        }
    }
}
