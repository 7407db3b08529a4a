//! What the change alone says of a failure.

use super::evidence::EvidenceKind;
use super::failure::Failure;
use super::join::{Join, Overlap};
use super::rules::{Case, Cause, Ruling};
use super::ruling::Category::{Regression, StaleTest, Undetermined};
use super::ruling::Confidence::{High, Low, Medium};
use super::ruling::NextStep;
use crate::language::words::stems;
use crate::text::label;

impl Case<'_> {
    pub fn by_change(&self) -> Ruling {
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
