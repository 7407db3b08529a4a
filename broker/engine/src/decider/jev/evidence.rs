//! What is made of a model's choice and its score, beside what code has seen happen.
//!
//! No one score tells a finished part from an unfinished one. In public logs Jev gave finished steps
//! 0.14 to 0.96 and unfinished ones 0.06 to 0.30, and on a finished one it mostly chose that step
//! again, or the next. So a part ends on its effects and on what the choice says about it.

use super::ending::{self, OpenPart, Score, UNFINISHED};
use crate::aim::cues::is_about_fields;
use crate::aim::purpose::Purpose;
use crate::decider::checks::CheckResult;
use crate::page::{Choice, Page};
use crate::progress::{Again, Progress, Unfinished};
use crate::protocol::Verb;
use crate::text::notices::is_progress;
use crate::text::quote;

/// No finished step scored below this, so it is a plain no.
const DENIAL: f64 = 0.1;
/// 36 of 39 finished steps rose by this much over their own first score, and no unfinished one.
const RISE: f64 = 0.15;
/// How often an answer to a write is waited for.
const PATIENCE: u32 = 2;

#[derive(Clone, Debug)]
pub enum ModelChoice {
    Act(Box<Choice>),
    Wait,
    Finish,
    Stop,
}

#[derive(Debug)]
pub enum Handling {
    /// The answer is carried out.
    Follow,
    Wait,
    Over,
    /// Over, if the model would do the same for the next part. Otherwise the answer is followed.
    OverIfNextAgrees,
    /// The question is asked again without this answer.
    Withhold,
    /// The same, and without `finish`. If the model finds nothing else, the part is over.
    OverUnlessMore,
    Refuse(String),
}

/// Some untouched pages score 0.8. Such a first score says nothing, and nor does a missing one.
fn has_risen(first: Option<f64>, score: f64) -> bool {
    match first.filter(|first| *first <= UNFINISHED) {
        // Scores are multiples of 0.01, which a float holds only nearly.
        Some(first) => score - first > RISE - 0.001,
        None => score > UNFINISHED,
    }
}

/// What speaks for and against the current part being over.
pub struct PartEvidence<'a> {
    progress: &'a Progress,
    page: &'a Page,
    menu: &'a [Choice],
    score: Score,
    has_risen: bool,
    /// Its gestures were seen to be made.
    is_done: bool,
    /// It had an effect, which nothing gainsays.
    has_worked: bool,
}

impl<'a> PartEvidence<'a> {
    pub fn new(
        progress: &'a Progress,
        page: &'a Page,
        menu: &'a [Choice],
        score: Score,
        OpenPart { is_done }: OpenPart,
    ) -> Self {
        let may_be_refused = is_done || progress.awaits_verify() || progress.may_expect_refusal();
        let has_worked = (is_done || progress.has_effect())
            && score.value >= DENIAL
            && !progress.awaits_answer()
            && (may_be_refused || !progress.was_refused());
        PartEvidence {
            progress,
            page,
            menu,
            score,
            has_risen: has_risen(progress.first_score(), score.value),
            is_done,
            has_worked,
        }
    }

    fn is_likely(&self) -> bool {
        self.score.reaches(self.progress.limits.part_completion)
    }

    /// `has_more` says that a long menu has options which the model has not seen yet.
    pub fn handling_of(&self, answer: &ModelChoice, has_more: bool) -> Handling {
        if self.page.dialog.is_some() {
            return self.in_dialog(answer);
        }
        if self.progress.purpose() == Purpose::Check {
            return self.on_check(answer, has_more);
        }
        let handling = self.on_task(answer);
        let ends = matches!(handling, Handling::Over | Handling::OverIfNextAgrees);
        let unfinished = ends
            .then(|| self.progress.unfinished(self.page, self.menu))
            .flatten();
        let is_more = |choice: &Choice| {
            self.is_new_work(choice) && !self.progress.is_called_for_later(self.page, choice)
        };
        match (unfinished, answer) {
            (None, _) => handling,
            (Some(Unfinished::Perhaps), _) if self.is_sure() => handling,
            (Some(Unfinished::Perhaps), _) if matches!(handling, Handling::OverIfNextAgrees) => {
                handling
            }
            (Some(Unfinished::Perhaps), ModelChoice::Stop) => handling,
            (Some(Unfinished::Perhaps), _) => Handling::OverUnlessMore,
            (Some(Unfinished::Surely), ModelChoice::Act(choice)) if is_more(choice) => {
                Handling::Follow
            }
            (Some(Unfinished::Surely), ModelChoice::Wait | ModelChoice::Stop) => Handling::Follow,
            (Some(Unfinished::Surely), _) => Handling::Withhold,
        }
    }

    fn is_new_work(&self, choice: &Choice) -> bool {
        self.progress.again(self.page, choice) != Some(Again::Unasked)
    }

    /// The score alone ends the part.
    fn is_sure(&self) -> bool {
        let progress = self.progress;
        let gate = if progress.is_judged() {
            progress.limits.check()
        } else {
            progress.limits.completion
        };
        self.score.reaches(gate) && (progress.on_last_part() || self.is_likely())
    }

    /// A native dialog has to be answered, by this part or by a later one.
    fn in_dialog(&self, answer: &ModelChoice) -> Handling {
        let may_end = !self.progress.on_last_part() && self.progress.has_effect();
        match answer {
            ModelChoice::Act(choice)
                if may_end && self.progress.is_later_gesture(self.page, choice) =>
            {
                Handling::Over
            }
            ModelChoice::Stop if may_end && self.is_done => Handling::Over,
            _ => Handling::Follow,
        }
    }

    /// Whether it holds is decided when it ends.
    fn on_check(&self, answer: &ModelChoice, has_more: bool) -> Handling {
        let has_failed = || {
            matches!(
                ending::check_result(self.progress, self.page),
                CheckResult::Fails(_)
            )
        };
        match answer {
            _ if self.is_sure() && !has_failed() => Handling::Over,
            ModelChoice::Stop if has_more => Handling::Follow,
            ModelChoice::Finish | ModelChoice::Stop => Handling::Over,
            ModelChoice::Act(choice) if self.progress.is_later_gesture(self.page, choice) => {
                Handling::Over
            }
            _ => Handling::Follow,
        }
    }

    fn on_task(&self, answer: &ModelChoice) -> Handling {
        let progress = self.progress;
        match answer {
            ModelChoice::Act(choice)
                if !self.is_done
                    && progress.gestures().name(self.page, choice)
                    && self.is_new_work(choice)
                    && !progress.has_effect() =>
            {
                Handling::Follow
            }
            _ if self.is_sure() => Handling::Over,
            ModelChoice::Act(choice) => self.on_action(choice),
            ModelChoice::Finish => self.on_finish(),
            ModelChoice::Wait
                if self.has_worked && (self.has_risen || self.is_done) && self.has_waited() =>
            {
                Handling::Over
            }
            ModelChoice::Stop
                if self.has_worked && (self.is_done || (self.has_risen && self.is_likely())) =>
            {
                Handling::Over
            }
            ModelChoice::Stop if progress.awaits_verify() && progress.has_effect() => {
                Handling::Over
            }
            ModelChoice::Wait | ModelChoice::Stop => Handling::Follow,
        }
    }

    /// Once, or for as long as is allowed if the page says that it is busy.
    fn has_waited(&self) -> bool {
        let is_busy = (self.page.nodes.iter())
            .any(|node| node.busy || (node.is_prose() && is_progress(&node.name)));
        self.progress.waits()
            >= if is_busy {
                self.progress.limits.repeats
            } else {
                1
            }
    }

    fn on_finish(&self) -> Handling {
        let progress = self.progress;
        if progress.awaits_answer() && progress.waits() < PATIENCE {
            return Handling::Wait;
        }
        if self.has_worked || progress.on_last_part() || progress.awaits_verify() {
            return Handling::Over;
        }
        let Score { model, value } = self.score;
        let gate = progress.limits.part_completion;
        let why = match self.undone() {
            _ if !self.is_likely() => format!(
                "put its completion at {value:.2}, below {gate:.2} (`limits.part_completion`)"
            ),
            Some(choice) => format!("`{}` was not done", choice.description),
            None => return Handling::Over,
        };
        let part = quote(progress.part_text());
        Handling::Refuse(format!(
            "{model} chose to finish the part {part}, but {why}, so the later parts were not begun"
        ))
    }

    /// What the part calls for, if it has done nothing. A link may lead to where the page is already.
    fn undone(&self) -> Option<&Choice> {
        let progress = self.progress;
        let has_acted = progress
            .steps_in_part()
            .any(|step| step.ran() && step.verb != Verb::Wait);
        let is_link = |choice: &Choice| {
            choice
                .node(self.page)
                .is_some_and(|node| node.leads_somewhere() || node.selected)
        };
        let is_due =
            |choice: &&Choice| progress.gestures().name(self.page, choice) && !is_link(choice);
        self.menu.iter().filter(|_| !has_acted).find(is_due)
    }

    fn on_action(&self, choice: &Choice) -> Handling {
        let (progress, page) = (self.progress, self.page);
        // Unless the part is only to set fields, what sends them is more likely its own.
        let is_half_done = progress.has_unsent_edits()
            && !is_about_fields(progress.part_text())
            && !self.is_likely();
        let seems_over = self.has_worked && self.has_risen;
        // The finished steps whose score did not rise had typed, or pressed Enter.
        let may_not_rise = progress.steps.last().is_some_and(|step| {
            step.key().is_some() || (step.verb.types() && is_about_fields(progress.part_text()))
        });
        let may_be_over =
            self.has_worked && (self.is_done || may_not_rise || (self.has_risen && !is_half_done));
        // A page may start where the part was to bring it.
        let was_so = || {
            progress.steps_in_part().next().is_none() && self.is_likely() && self.undone().is_none()
        };
        if progress.is_later_gesture(page, choice) {
            return if may_be_over || was_so() {
                Handling::Over
            } else {
                Handling::Withhold
            };
        }
        match progress.again(page, choice) {
            Some(Again::Unasked) if self.has_worked => return Handling::Over,
            Some(Again::Unasked) => return Handling::Withhold,
            Some(_) if self.has_worked && self.is_done => return Handling::Over,
            Some(Again::Perhaps) if seems_over => return Handling::Over,
            Some(Again::Stepping) if seems_over && self.is_likely() => return Handling::Over,
            Some(_) => return Handling::Follow,
            None => {}
        }
        let is_no_more_of_it = || {
            (self.is_done && !self.has_criteria_left())
                || (!is_half_done && progress.is_called_for_later(page, choice))
                || (self.is_likely() && progress.drops_edits(page, choice))
        };
        let is_next_a_goal = progress
            .next_task()
            .is_some_and(|part| progress.aim.gestures(part).is_empty());
        let is_own_field =
            progress.awaits_value(page, choice) && !(self.has_risen && is_next_a_goal);
        if seems_over && is_no_more_of_it() {
            Handling::Over
        } else if progress.on_last_part() || is_own_field {
            Handling::Follow
        } else if may_be_over || (was_so() && progress.is_called_for_later(page, choice)) {
            Handling::OverIfNextAgrees
        } else {
            Handling::Follow
        }
    }

    fn has_criteria_left(&self) -> bool {
        self.progress.on_last_part() && !self.progress.aim.success.is_empty()
    }
}
