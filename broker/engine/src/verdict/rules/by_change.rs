//! What the change alone says of a failure.

use super::vocabulary::Category::{Regression, StaleTest, Undetermined};
use super::vocabulary::Confidence::{High, Low, Medium};
use super::vocabulary::NextStep;
use super::{Assessment, Case, Cause};
use crate::text::label;
use crate::text::words::contains_phrase;
use crate::verdict::change::overlap::own_code::Edit;
use crate::verdict::change::overlap::{Overlap, OverlapSearch, Strength};
use crate::verdict::change::source::description::{
    announces, announces_coming_or_going, speaks_of,
};
use crate::verdict::evidence::Evidence;
use crate::verdict::playwright::asking;
use crate::verdict::record::failure::StepFailure;

impl Case<'_> {
    pub fn by_change(&self) -> Assessment {
        let search = OverlapSearch::new(self.index, self.record, &self.failure.step);
        let own_edit = search.own_edit();
        if !self.index.changes_app() {
            return match own_edit {
                Some((overlap, edit)) => self.by_own_edit(overlap, edit),
                None => self.without_change(),
            };
        }
        let overlaps = search.overlaps();
        let own_edit = own_edit.filter(|(_, edit)| *edit != Edit::Elsewhere);
        let (mut assessment, own_edit) = match (overlaps.first(), own_edit) {
            (Some(first), own_edit) => (self.by_overlap(first), own_edit),
            (None, Some((overlap, Edit::Rewritten)))
                if !search.follows_app() && self.app_errors().is_empty() =>
            {
                return self.by_own_edit(overlap, Edit::Rewritten);
            }
            (None, own_edit) => (self.without_overlap(), own_edit),
        };
        let (touched, hunks): (Vec<_>, Vec<_>) = overlaps
            .into_iter()
            .chain(own_edit.map(|(overlap, _)| overlap))
            .map(|overlap| (overlap.evidence, overlap.hunk))
            .unzip();
        assessment.evidence.splice(..0, touched);
        assessment.hunks.splice(..0, hunks);
        assessment
    }

    fn without_change(&self) -> Assessment {
        let (why, next_step) = if self.index.files.is_empty() {
            ("There is no change to read.", NextStep::GiveChange)
        } else {
            (
                "The change touches only docs, tests, comments or formatting.",
                NextStep::CheckTestEdit,
            )
        };
        Assessment {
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

    /// A new step may have found an old fault, so only a rewritten one is the test's to answer for.
    fn by_own_edit(&self, overlap: Overlap, edit: Edit) -> Assessment {
        let quote = overlap.evidence.quote.clone().unwrap_or_default();
        let app_errors = self.app_errors();
        let is_tests_fault = edit == Edit::Rewritten && app_errors.is_empty();
        let is_sole_cause = edit != Edit::Elsewhere && !self.index.changes_app();
        Assessment {
            category: if is_tests_fault {
                StaleTest
            } else {
                Undetermined
            },
            confidence: if is_sole_cause { Medium } else { Low },
            summary: format!(
                "{} In this change, {}, at {}:{}.",
                self.failure.opening, overlap.evidence, quote.file, quote.line
            ),
            next_step: NextStep::CheckOwnLine {
                file: quote.file.clone(),
                line: quote.line,
            },
            evidence: [overlap.evidence].into_iter().chain(app_errors).collect(),
            alternatives: if self.index.changes_app() {
                &[Regression, Undetermined]
            } else {
                &[]
            },
            hunks: vec![overlap.hunk],
            cause: Cause::Line {
                file: quote.file,
                line: quote.line,
            },
        }
    }

    fn by_overlap(&self, overlap: &Overlap) -> Assessment {
        let opening = &self.failure.opening;
        let touched = &overlap.evidence;
        let app_errors = self.app_errors();
        let has_app_errors = !app_errors.is_empty();
        let stale = self.as_stale(overlap, app_errors);
        // A crash can leave an attribute in place, but hardly the very words that the change wrote.
        let shows_new_words = |line: &String| contains_phrase(line, &overlap.new);
        let is_reworded =
            overlap.strength == Strength::Proven && self.record.page.iter().any(shows_new_words);
        if has_app_errors && !is_reworded {
            return Assessment {
                category: Regression,
                confidence: Medium,
                summary: format!(
                    "{opening} The change touches that ({touched}), but the app also raised errors."
                ),
                next_step: NextStep::FixAppErrors,
                ..stale
            };
        }
        let texts = format!("{} {}", overlap.old, overlap.new);
        let is_meant = announces_coming_or_going(&self.index.description, &texts);
        let was_on_the_way = !asking::asserts(&self.failure.step.action);
        let is_stale = match overlap.strength {
            Strength::Bare => is_meant || was_on_the_way,
            Strength::Unnamed => false,
            Strength::Proven | Strength::Likely | Strength::Doubtful => true,
        };
        if is_stale {
            return stale;
        }
        Assessment {
            category: Regression,
            confidence: Low,
            summary: format!(
                "{opening} In this change, {touched}. Nothing shows that this was meant, or that the test could follow it."
            ),
            next_step: NextStep::AskAuthor {
                file: touched.file().unwrap_or_default().into(),
            },
            alternatives: &[StaleTest, Undetermined],
            ..stale
        }
    }

    fn as_stale(&self, overlap: &Overlap, app_errors: Vec<Evidence>) -> Assessment {
        let Overlap { old, new, .. } = overlap;
        let description = &self.index.description;
        let is_spoken_of = speaks_of(description, &format!("{old} {new}"));
        let is_announced = announces(description, old, new);
        let confidence = match overlap.strength {
            _ if !app_errors.is_empty() => Low,
            Strength::Proven if is_announced => High,
            Strength::Proven => Medium,
            Strength::Likely if is_spoken_of => Medium,
            _ => Low,
        };
        let quote = overlap.evidence.quote.clone().unwrap_or_default();
        let file = quote.file.clone();
        Assessment {
            category: StaleTest,
            confidence,
            summary: format!(
                "{} In this change, {}.",
                self.failure.opening, overlap.evidence
            ),
            next_step: match overlap.strength {
                Strength::Doubtful => NextStep::UpdateAndRun,
                _ if is_spoken_of || is_announced => NextStep::Update { file },
                _ => NextStep::AskAuthor { file },
            },
            evidence: app_errors,
            alternatives: &[Regression, Undetermined],
            hunks: Vec::new(),
            cause: Cause::Line {
                file: quote.file,
                line: quote.line,
            },
        }
    }

    fn without_overlap(&self) -> Assessment {
        let StepFailure {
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
        let (confidence, ending) = match evidence.is_empty() {
            true => (Low, ", so this is only the likelier cause"),
            false if self.errors_name_the_change() => (High, ", and the app raised errors"),
            false => (Medium, ", and the app raised errors"),
        };
        evidence.extend(guesses.iter().map(|guess| guess.evidence.clone()));
        Assessment {
            category: Regression,
            confidence,
            summary: format!(
                "{opening} Nothing was found in the change that touches what that step looks for{ending}."
            ),
            next_step,
            evidence,
            alternatives: &[Undetermined],
            hunks: guesses.into_iter().map(|guess| guess.hunk).collect(),
            cause: Cause::step(&self.failure, None),
        }
    }

    /// Many apps raise errors on a good day too, but not about a name that the change brought in.
    fn errors_name_the_change(&self) -> bool {
        self.record.app_errors.iter().take(3).any(|error| {
            let mut uses = self.index.uses().like(error);
            uses.any(|used| contains_phrase(error, &used.name))
        })
    }
}
