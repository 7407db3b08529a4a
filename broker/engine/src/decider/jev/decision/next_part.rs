//! Asks about the next part in the same call, where the current one may be over.

use super::PartDecision;
use crate::aim::cues::{is_about_fields, is_about_going};
use crate::aim::purpose::Purpose;
use crate::decider::checks::CheckResult;
use crate::decider::jev::batches::QuestionCapacity;
use crate::decider::jev::ending;
use crate::decider::jev::part_questions::{PartAnswers, PartQuestions};
use crate::page::Page;
use crate::progress::Progress;
use crate::protocol::Verb;

/// The attempt as it would stand if the current part were over, and what is asked about it there.
pub struct NextPart {
    pub progress: Progress,
    pub part_questions: PartQuestions,
}

pub struct Ahead {
    pub next: Box<NextPart>,
    pub answered: PartAnswers,
}

impl PartDecision {
    /// Whether the next part's questions are worth their tokens. A route would not need them.
    pub(super) fn may_be_over(&self, progress: &Progress, page: &Page) -> bool {
        if self.jev.has_route || self.first_opinion.is_some() || progress.on_last_part() {
            return false;
        }
        if progress.purpose() == Purpose::Check {
            return ending::check_result(progress, page) == CheckResult::Unsure;
        }
        let part = progress.part_text();
        let may_be_last = progress
            .steps
            .iter()
            .rfind(|step| !step.only_follows())
            .is_some_and(|step| {
                // A link, a tab or a menu button is mostly on the way to the task.
                let only_looked = step.verb == Verb::Click && !step.submitted();
                match step.verb.edits() {
                    true => is_about_fields(part),
                    false => {
                        !only_looked
                            || !progress.gestures().is_empty()
                            || is_about_going(part)
                            || step.may_submit
                    }
                }
            });
        may_be_last
            && progress.has_effect()
            && progress.unfinished(page, &self.narrowing.menu).is_none()
    }

    /// `None` if there is nothing to ask, or if it would take more than one call on this state.
    pub(super) fn next_at(
        &self,
        part: usize,
        progress: &Progress,
        page: &Page,
    ) -> Option<Box<NextPart>> {
        if !self.state.is_whole {
            return None;
        }
        let mut progress = progress.at(part);
        ending::pass_settled_parts(&mut progress, page).ok()?;
        let menu = progress.menu(page);
        QuestionCapacity::new(self.jev.max_options, &progress)
            .holds(&menu, progress.part_text())
            .then(|| {
                let part_questions =
                    PartQuestions::new(menu, self.jev.max_options).ahead(progress.part());
                Box::new(NextPart {
                    progress,
                    part_questions,
                })
            })
    }
}
