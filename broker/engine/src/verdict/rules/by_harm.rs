//! The evidence of harm, without which no failure is a regression.

use super::facts::{Basis, Facts, Ruling};
use super::vocabulary::Category::Regression;
use super::vocabulary::Confidence::{self, High, Low, Medium};
use super::vocabulary::NextStep;
use crate::text::capitalised;
use crate::text::words::contains_phrase;
use crate::verdict::change::overlap::Strength;
use crate::verdict::change::overlap::own_code::Edit;
use crate::verdict::control::change::{ControlChange, Harm};
use crate::verdict::control::difference::Difference;
use crate::verdict::departure::Gravity;
use crate::verdict::mismatch::{Extent, Mismatch};
use std::cmp::Reverse;

impl Facts<'_> {
    fn regression(&self, confidence: Confidence, reason: String, basis: Basis) -> Ruling {
        let likeliest = self.suspects().first();
        Ruling {
            category: Regression,
            confidence,
            reason,
            next_step: NextStep::FindFault {
                guess: likeliest.map_or("the change", |it| &it.quote.file).into(),
            },
            basis,
        }
    }

    /// The first step that did less than when it was green, which may have passed.
    pub(super) fn by_departure(&self) -> Option<Ruling> {
        let is_asking = self.written_question().is_some();
        let first = self.departures.iter().find(|it| {
            it.gravity() == Gravity::Harm && !it.is_of_field() && !(is_asking && it.is_loss())
        })?;
        let confidence = match self.errors_name_the_change() {
            true => High,
            false => Medium,
        };
        let basis = Basis::Departure(first.clone());
        Some(self.regression(confidence, format!("{first}."), basis))
    }

    /// A field may go along with all that reads it, so this counts only where nothing else explains
    /// the failure. A control's new name does not, since the field may have given the old one.
    pub(super) fn by_lost_field(&self) -> Option<Ruling> {
        let of_fields = self.departures.iter().filter(|it| it.is_of_field());
        let lost = of_fields.min_by_key(|it| Reverse(it.gravity()))?;
        let has_moved = matches!(
            self.control_change(),
            Some(ControlChange::Relocated { differences, .. }) if !differences.contains(&Difference::Name)
        );
        let confidence = match lost.gravity() {
            Gravity::Harm => Medium,
            Gravity::Change => Low,
        };
        let basis = Basis::Departure(lost.clone());
        let is_explained = has_moved || self.by_overlap().is_some();
        (!is_explained).then(|| self.regression(confidence, format!("{lost}."), basis))
    }

    /// The change may well show the harm being done, and cannot show that it was meant.
    pub(super) fn by_harmed_control(&self) -> Option<Ruling> {
        let ControlChange::Harmed { harm, .. } = self.control_change()? else {
            return None;
        };
        if *harm == Harm::Hidden && self.search.folded_away().is_some() {
            return None;
        }
        let confidence = match self.by_overlap().map(|stale| stale.confidence) {
            Some(High) => Low,
            _ if self.errors_name_the_change() => High,
            _ => Medium,
        };
        Some(Ruling {
            next_step: NextStep::RestoreControl,
            ..self.regression(confidence, format!("The control {harm}."), Basis::Control)
        })
    }

    /// With no green run to say whether the app always raises them.
    pub(super) fn by_app_errors(&self) -> Option<Ruling> {
        let may_be_new = self.case.index.changes_app() || self.control.is_some();
        // A crash can leave an attribute in place, but hardly the very words that the change wrote.
        let is_reworded = self.overlaps.first().is_some_and(|overlap| {
            let mut lines = self.case.record.page.iter();
            overlap.strength == Strength::Proven
                && lines.any(|line| contains_phrase(line, &overlap.new))
        });
        if self.app_errors.is_empty() || !may_be_new || is_reworded {
            return None;
        }
        let (confidence, reason) = match (self.overlaps.first(), self.by_successor()) {
            (Some(overlap), _) => {
                let touched = &overlap.evidence;
                let reason =
                    format!("The change touches that ({touched}), but the app also raised errors.");
                (Medium, reason)
            }
            (None, Some(stale)) => (
                Medium,
                format!("{} But the app also raised errors.", stale.reason),
            ),
            (None, None) => {
                let confidence = if self.errors_name_the_change() {
                    High
                } else {
                    Medium
                };
                let reason = "The app raised errors.".into();
                return Some(self.regression(confidence, reason, Basis::Step));
            }
        };
        Some(Ruling {
            next_step: NextStep::FixAppErrors,
            ..self.regression(confidence, reason, Basis::Step)
        })
    }

    /// The change took away what the step needs, or its control is no longer on the page.
    pub(super) fn by_loss(&self) -> Option<Ruling> {
        if let Some(overlap) = self.overlaps.first() {
            let touched = &overlap.evidence;
            let doubt = match self.is_kept_off_the_page() {
                true => "But the page shows nothing of the control, so that is not all.",
                false => "Nothing shows that this was meant, or that the test could follow it.",
            };
            let reason = format!("In this change, {touched}. {doubt}");
            return Some(Ruling {
                next_step: NextStep::AskAuthor {
                    file: touched.file().unwrap_or_default().into(),
                },
                ..self.regression(Low, reason, Basis::Overlap)
            });
        }
        let is_gone = self.control_change() == Some(&ControlChange::Gone);
        let reason = "The control is gone, and nothing has taken its place.".into();
        (is_gone && self.may_be_the_apps()).then(|| Ruling {
            next_step: NextStep::RestoreControl,
            ..self.regression(Low, reason, Basis::Control)
        })
    }

    /// The app gave another value, and no line of the change holds the difference.
    pub(super) fn by_other_value(&self) -> Option<Ruling> {
        let is_computed = self.search.has_computed_value()
            || self.mismatch().is_some_and(Mismatch::received_a_fault);
        // Without the lines, other words may be a rewording.
        let is_telling = is_computed || self.case.index.changes_app();
        if !is_telling || !self.may_be_the_apps() {
            return None;
        }
        let reason = match self.mismatch() {
            Some(mismatch) if mismatch.extent == Extent::NearestText && !is_computed => {
                return None;
            }
            Some(mismatch) => capitalised(&mismatch.to_string()),
            None if self.search.has_other_state() => "The element is in another state".into(),
            None => return None,
        };
        let reason = match self.case.index.changes_app() {
            true => format!("{reason}. No changed line holds that difference."),
            false => format!("{reason}. There is no change to read."),
        };
        Some(self.regression(Low, reason, Basis::Step))
    }

    /// A step that is new has never seen anything else, and docs change no page.
    fn may_be_the_apps(&self) -> bool {
        let index = self.case.index;
        let is_new = matches!(self.own_edit, Some((_, Edit::Added)));
        !is_new && (index.changes_app() || index.files.is_empty())
    }

    /// Many apps raise errors on a good day too, but not about a name that the change brought in.
    fn errors_name_the_change(&self) -> bool {
        self.overlaps.is_empty()
            && self.app_errors.iter().any(|error| {
                let error = error.to_string();
                let mut uses = self.case.index.uses().like(&error);
                uses.any(|used| contains_phrase(&error, &used.name))
            })
    }
}
