//! The evidence that the test has to follow: a line of the change, a successor, or its own edit.

use super::Case;
use super::facts::{Basis, Facts, Ruling};
use super::vocabulary::Category::{Regression, StaleTest, Undetermined};
use super::vocabulary::Confidence::{High, Low, Medium};
use super::vocabulary::NextStep;
use crate::text::template::fixed_pieces;
use crate::text::words::tokens;
use crate::verdict::change::diff::Age;
use crate::verdict::change::overlap::own_code::Edit;
use crate::verdict::change::overlap::{Overlap, Strength};
use crate::verdict::change::source::description::{
    Bearing, announces, announces_coming_or_going, announces_move, bearing, speaks_of,
};
use crate::verdict::control::change::{ControlChange, Harm};
use crate::verdict::evidence::Quote;
use crate::verdict::mismatch::Mismatch;
use crate::verdict::playwright::{action, asking};
use lazy_regex::regex_is_match;

impl Facts<'_> {
    pub(super) fn by_overlap(&self) -> Option<Ruling> {
        let overlap = self.overlaps.first()?;
        let Overlap { old, new, .. } = overlap;
        let description = &self.case.index.description;
        let texts = format!("{old} {new}");
        let is_spoken_of = speaks_of(description, &texts);
        let is_announced = announces(description, old, new);
        let is_gone = self.control_change() == Some(&ControlChange::Gone);
        let asserts = asking::asserts(&self.case.failure.step.action);
        let is_stale = match overlap.strength {
            _ if self.is_kept_off_the_page() => false,
            Strength::Likely if is_gone && overlap.evidence.is_removal() => is_spoken_of,
            Strength::Proven | Strength::Likely => true,
            // A message may have come and gone before the step gave up. A control stays.
            Strength::Doubtful => asserts || !is_gone,
            Strength::Figure => is_spoken_of,
            // An action's control was only on the way to what the test checks.
            Strength::Bare => {
                announces_coming_or_going(description, &texts) || !(asserts || is_gone)
            }
            Strength::Unnamed => false,
        };
        let confidence = match (overlap.strength, self.control_change()) {
            _ if !self.app_errors.is_empty() => Low,
            (Strength::Proven, Some(ControlChange::Unclear(_))) => Medium,
            (Strength::Proven, _) if is_announced => High,
            (Strength::Proven, _) => Medium,
            (Strength::Likely, _) if is_spoken_of => Medium,
            (_, Some(ControlChange::Relocated { is_picked, .. })) if !is_picked => Medium,
            _ => Low,
        };
        let file = overlap.evidence.file().unwrap_or_default().to_owned();
        let turns_to_fault = self.mismatch().is_some_and(Mismatch::received_a_fault);
        if is_stale && turns_to_fault && !is_spoken_of && !is_announced {
            return Some(Ruling {
                category: Regression,
                confidence: Low,
                reason: format!(
                    "In this change, {}. That reads like a failure.",
                    overlap.evidence
                ),
                next_step: NextStep::AskAuthor { file },
                basis: Basis::Overlap,
            });
        }
        is_stale.then(|| Ruling {
            category: StaleTest,
            confidence,
            reason: format!("In this change, {}.", overlap.evidence),
            next_step: match overlap.strength {
                Strength::Doubtful => NextStep::UpdateAndRun,
                _ if is_spoken_of || is_announced => NextStep::Update { file },
                _ => NextStep::AskAuthor { file },
            },
            basis: Basis::Overlap,
        })
    }

    /// The change says that the element is only called otherwise, and yet the page has nothing of it.
    pub(super) fn is_kept_off_the_page(&self) -> bool {
        let is_on_page = matches!(
            self.control_change(),
            Some(ControlChange::Relocated { .. } | ControlChange::Altered { .. })
        );
        !is_on_page && self.overlaps.first().is_some_and(|it| it.is_unshown)
    }

    pub(super) fn by_successor(&self) -> Option<Ruling> {
        let control = self.control.as_ref()?;
        let ControlChange::Relocated { is_picked, .. } = control.control_change else {
            return None;
        };
        Some(Ruling {
            category: StaleTest,
            confidence: if is_picked { Low } else { Medium },
            reason: format!("The control {}.", control.finding()),
            next_step: NextStep::FollowSuccessor,
            basis: Basis::Control,
        })
    }

    /// A control that seemed hidden or gone was reached in a trial, in which nothing was lost.
    pub(super) fn by_revealed_control(&self) -> Option<Ruling> {
        self.case.record.trial.as_ref()?.question.as_ref()?;
        let is_out_of_sight = matches!(
            self.control_change()?,
            ControlChange::Gone
                | ControlChange::Harmed {
                    harm: Harm::Hidden,
                    ..
                }
        );
        let without_line = || Ruling {
            category: StaleTest,
            confidence: Low,
            reason: "The control is no longer where the step looks, and an edit reaches it.".into(),
            next_step: NextStep::FollowSuccessor,
            basis: Basis::Control,
        };
        is_out_of_sight.then(|| self.by_overlap().unwrap_or_else(without_line))
    }

    /// The line that wrote the text of a dialog, which stands where the step's control should be.
    pub(super) fn written_question(&self) -> Option<Quote> {
        let Case { index, failure, .. } = self.case;
        let is_dialog = |role: &str| role.ends_with("dialog");
        let sighted = &failure.step.sighting.as_ref()?.control;
        if is_dialog(&sighted.role) || sighted.ancestors.iter().any(|it| is_dialog(&it.role)) {
            return None;
        }
        let shown = failure.step.failing_page.as_ref()?.elements.iter();
        let dialog = shown.rev().find(|it| is_dialog(&it.role) && !it.hidden)?;
        let is_question = !regex_is_match!(r"(?i)error|fail|wrong|again|retry", &dialog.text);
        let added = index.with_any_word(tokens(&dialog.text), Age::New);
        let written = added.into_iter().find(|it| {
            let mut pieces = fixed_pieces(&it.unit.text);
            is_question && it.unit.text.contains('?') && pieces.all(|it| dialog.text.contains(it))
        })?;
        let (hunk, path) = index.hunk(written.hunk);
        hunk.quote(path, Age::New, written.unit.span.clone())
    }

    /// The change put a question in the test's way.
    pub(super) fn by_new_question(&self) -> Option<Ruling> {
        let (what, quote, is_written) = match self.departures.iter().find(|it| it.asks()) {
            Some(asked) => {
                let quote = self.suspects().first()?.quote.clone();
                let is_written =
                    regex_is_match!(r"(?i)^\+.*(confirm|prompt|beforeunload)", &quote.text);
                (asked.to_string(), quote, is_written)
            }
            None => (
                "A new dialog asks a question".into(),
                self.written_question()?,
                true,
            ),
        };
        let Quote { file, line, .. } = quote;
        Some(Ruling {
            category: if is_written { StaleTest } else { Undetermined },
            confidence: Low,
            reason: format!("{what}, which the test does not answer. See {file}:{line}."),
            next_step: NextStep::AskAuthor { file },
            basis: Basis::Step,
        })
    }

    /// New behaviour and a fault both give other values, so here only the author's word tells them
    /// apart. It excuses no amount that changed, and no message of a failure.
    pub(super) fn by_description(&self) -> Option<Ruling> {
        let Case { record, index, .. } = self.case;
        let is_grave = self.mismatch().is_some_and(|mismatch| {
            let is_amount = mismatch.is_prose() && self.search.has_computed_value();
            mismatch.received_a_fault()
                || (is_amount && !action::counts(&self.case.failure.step.action))
        });
        if is_grave || !index.changes_app() || self.is_kept_off_the_page() {
            return None;
        }
        let differing = self.mismatch().map(Mismatch::differing_words);
        let step = self.search.sought_texts().join(" ") + " " + &differing.unwrap_or_default();
        let is_gone = self.control_change() == Some(&ControlChange::Gone);
        let bearing = match is_gone && announces_move(&index.description, &step) {
            true => Bearing::Step,
            false => bearing(&index.description, &record.test.title, &step),
        };
        let (category, reason) = match bearing {
            Bearing::None => return None,
            Bearing::Feature => (
                Undetermined,
                "the feature that is tested, so it may be meant or a fault",
            ),
            Bearing::Step => (
                StaleTest,
                "what this step checks, and nothing else shows harm",
            ),
        };
        Some(Ruling {
            category,
            confidence: Low,
            reason: format!(
                "No changed line says why. The change's description speaks of {reason}."
            ),
            next_step: NextStep::CompareWithDescription,
            basis: Basis::Step,
        })
    }

    /// A new step may have found an old fault, so only a rewritten one is the test's to answer for.
    pub(super) fn by_own_edit(&self) -> Option<Ruling> {
        let (overlap, edit) = self.own_edit.as_ref()?;
        let changes_app = self.case.index.changes_app();
        let is_tests_fault = *edit == Edit::Rewritten && self.app_errors.is_empty();
        if changes_app
            && (!is_tests_fault || !self.overlaps.is_empty() || self.search.follows_app())
        {
            return None;
        }
        let quote = overlap.evidence.quote.clone().unwrap_or_default();
        let is_sole_cause = *edit != Edit::Elsewhere && !changes_app;
        Some(Ruling {
            category: if is_tests_fault {
                StaleTest
            } else {
                Undetermined
            },
            confidence: if is_sole_cause { Medium } else { Low },
            reason: format!(
                "In this change, {}, at {}:{}.",
                overlap.evidence, quote.file, quote.line
            ),
            next_step: NextStep::CheckOwnLine {
                file: quote.file,
                line: quote.line,
            },
            basis: Basis::OwnEdit,
        })
    }
}
