//! What a step's last sighting adds to what the change says.

use super::evidence::{Detail, Evidence, EvidenceKind};
use super::fate::{Comparison, Fate};
use super::rules::{Case, Cause, Ruling};
use super::ruling::Category::{Regression, StaleTest, Undetermined};
use super::ruling::Confidence::{High, Low, Medium};
use super::ruling::NextStep;
use super::witness::Witness;

impl Case<'_> {
    pub fn with_sighting(&self, by_change: Ruling) -> Ruling {
        let Some(comparison) = Comparison::of(&self.failure.step) else {
            return by_change;
        };
        let witness = Witness::of(&comparison);
        let summary = format!(
            "{} The control {}.",
            self.failure.opening,
            witness.finding()
        );
        let mut ruling = match witness.fate {
            Fate::Succeeded { is_picked, .. } => self.by_successor(by_change, summary, is_picked),
            Fate::Harmed { .. } => self.by_harm(by_change, summary),
            Fate::Altered { .. } | Fate::Gone => self.without_successor(by_change, summary),
            Fate::Unclear(_) => self.without_successor(unsure(by_change), summary),
        };
        // The same locator may fail on several pages, each for a reason of its own.
        if !matches!(ruling.cause, Cause::Line { .. }) {
            ruling.cause = Cause::Control {
                before: witness.before.clone(),
                finding: witness.finding(),
                after: witness.after.clone(),
            };
        }
        let evidence = Evidence::of(Detail::Sighted(Box::new(witness)));
        let quoted = ruling
            .evidence
            .iter()
            .take_while(|it| is_overlap(it))
            .count();
        ruling.evidence.insert(quoted, evidence);
        ruling
    }

    fn by_successor(&self, mut by_change: Ruling, summary: String, is_picked: bool) -> Ruling {
        let has_app_errors = !self.app_errors().is_empty();
        if by_change.category == StaleTest {
            if by_change.confidence == Low && !has_app_errors && !is_picked {
                by_change.confidence = Medium;
            }
            return by_change;
        }
        if has_app_errors {
            return Ruling {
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
        Ruling {
            category: StaleTest,
            confidence: if is_picked { Low } else { Medium },
            summary,
            next_step: NextStep::FollowSuccessor,
            alternatives: &[Regression, Undetermined],
            ..by_change
        }
    }

    /// The change may well show the harm being done, and cannot show that it was meant.
    fn by_harm(&self, by_change: Ruling, summary: String) -> Ruling {
        let has_overlap = by_change.category == StaleTest;
        let confidence = match by_change.confidence {
            High if has_overlap => Low,
            High => High,
            Medium | Low => Medium,
        };
        Ruling {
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
    fn without_successor(&self, by_change: Ruling, summary: String) -> Ruling {
        if !self.index.files.is_empty() {
            return by_change;
        }
        let has_app_errors = !self.app_errors().is_empty();
        Ruling {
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

fn unsure(by_change: Ruling) -> Ruling {
    let confidence = match by_change.confidence {
        High => Medium,
        other => other,
    };
    Ruling {
        confidence,
        ..by_change
    }
}
