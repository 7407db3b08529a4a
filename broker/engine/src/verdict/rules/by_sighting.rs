//! What a step's last sighting adds to what the change says.

use super::vocabulary::Category::{Regression, StaleTest, Undetermined};
use super::vocabulary::Confidence::{High, Low, Medium};
use super::vocabulary::NextStep;
use super::{Assessment, Case, Cause};
use crate::verdict::control::change::{ControlChange, ControlComparison};
use crate::verdict::control::evidence::ControlEvidence;
use crate::verdict::evidence::{Detail, Evidence, EvidenceKind};

impl Case<'_> {
    pub fn with_sighting(&self, by_change: Assessment) -> Assessment {
        let Some(comparison) = ControlComparison::of(&self.failure.step) else {
            return by_change;
        };
        let control_evidence = ControlEvidence::of(&comparison);
        let summary = format!(
            "{} The control {}.",
            self.failure.opening,
            control_evidence.finding()
        );
        let mut assessment = match control_evidence.control_change {
            ControlChange::Relocated { is_picked, .. } => {
                self.by_successor(by_change, summary, is_picked)
            }
            ControlChange::Harmed { .. } => self.by_harm(by_change, summary),
            ControlChange::Altered { .. } | ControlChange::Gone => {
                self.without_successor(by_change, summary)
            }
            ControlChange::Unclear(_) => self.without_successor(unsure(by_change), summary),
        };
        // The same locator may fail on several pages, each for a reason of its own.
        if !matches!(assessment.cause, Cause::Line { .. }) {
            assessment.cause = Cause::Control {
                before: control_evidence.before.clone(),
                finding: control_evidence.finding(),
                after: control_evidence.after.clone(),
            };
        }
        let evidence = Evidence::of(Detail::Sighted(Box::new(control_evidence)));
        let quoted = assessment
            .evidence
            .iter()
            .take_while(|it| is_overlap(it))
            .count();
        assessment.evidence.insert(quoted, evidence);
        assessment
    }

    fn by_successor(
        &self,
        mut by_change: Assessment,
        summary: String,
        is_picked: bool,
    ) -> Assessment {
        let has_app_errors = !self.app_errors().is_empty();
        if by_change.category == StaleTest {
            if by_change.confidence == Low && !has_app_errors && !is_picked {
                by_change.confidence = Medium;
            }
            return by_change;
        }
        if has_app_errors {
            return Assessment {
                category: Regression,
                confidence: Medium,
                summary: format!("{summary} But the app also raised errors."),
                next_step: NextStep::FixAppErrors,
                alternatives: &[Undetermined],
                ..by_change
            };
        }
        by_change
            .evidence
            .retain(|it| it.kind() != EvidenceKind::Guess);
        Assessment {
            category: StaleTest,
            confidence: if is_picked { Low } else { Medium },
            summary,
            next_step: NextStep::FollowSuccessor,
            alternatives: &[Regression, Undetermined],
            ..by_change
        }
    }

    /// The change may well show the harm being done, and cannot show that it was meant.
    fn by_harm(&self, by_change: Assessment, summary: String) -> Assessment {
        let has_overlap = by_change.category == StaleTest;
        let confidence = match by_change.confidence {
            High if has_overlap => Low,
            High => High,
            Medium | Low => Medium,
        };
        Assessment {
            category: Regression,
            confidence,
            summary,
            next_step: NextStep::RestoreControl,
            alternatives: if has_overlap {
                &[StaleTest, Undetermined]
            } else {
                &[Undetermined]
            },
            ..by_change
        }
    }

    /// With a change to read, that decides.
    fn without_successor(&self, by_change: Assessment, summary: String) -> Assessment {
        if !self.index.files.is_empty() {
            return by_change;
        }
        let has_app_errors = !self.app_errors().is_empty();
        Assessment {
            category: Regression,
            confidence: if has_app_errors { Medium } else { Low },
            summary: format!("{summary} There is no change to read."),
            next_step: if has_app_errors {
                NextStep::FixAppErrors
            } else {
                NextStep::RestoreControl
            },
            alternatives: &[Undetermined],
            ..by_change
        }
    }
}

fn is_overlap(evidence: &Evidence) -> bool {
    evidence.quote.is_some() && evidence.kind() != EvidenceKind::Guess
}

fn unsure(by_change: Assessment) -> Assessment {
    let confidence = match by_change.confidence {
        High => Medium,
        other => other,
    };
    Assessment {
        confidence,
        ..by_change
    }
}
