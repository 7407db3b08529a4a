//! A decision's questions to the model, and where each kind of answer takes it on.

use super::PartDecision;
use super::next_part::{Ahead, NextPart};
use crate::decider::jev::answers::Asked;
use crate::decider::jev::evidence::ModelChoice;
use crate::decider::jev::part_questions::PartAnswers;
use crate::decider::turn::{Answers, Failure, FailureKind, PendingDecision, Questions, Turn};
use crate::page::Page;
use crate::progress::Progress;

/// Each time a request is too large, page and menu are halved for the rest of the attempt.
const MAX_HALVINGS: u32 = 4;

/// The questions that await an answer.
pub enum Awaited {
    Elimination,
    Part(Option<Box<NextPart>>),
    /// Only the next part's questions, to tell whose action this answer is.
    NextPart(PartAnswers, Box<NextPart>),
    Value(PartAnswers, Option<Ahead>),
}

struct Awaiting {
    decision: PartDecision,
    awaited: Awaited,
    asked: Asked,
}

impl PartDecision {
    pub(super) fn ask(self, awaited: Awaited, asked: Asked) -> Turn {
        let questions = Questions {
            model: self.jev.model,
            state: self.state.json.clone(),
            questions: (asked.iter())
                .map(|(id, question)| (id.clone(), question.to_string()))
                .collect(),
        };
        Turn::Asking(
            questions,
            Box::new(Awaiting {
                decision: self,
                awaited,
                asked,
            }),
        )
    }
}

impl PendingDecision for Awaiting {
    fn take_answers(
        self: Box<Self>,
        answers: Result<Answers, Failure>,
        progress: &mut Progress,
        page: &Page,
    ) -> Result<Turn, Failure> {
        let Awaiting {
            mut decision,
            awaited,
            asked,
        } = *self;
        let answers = match answers {
            Err(failure)
                if failure.kind == FailureKind::TooLarge && progress.halvings < MAX_HALVINGS =>
            {
                progress.halvings += 1;
                let mut smaller = PartDecision::new(decision.jev, decision.part, progress, page);
                smaller.first_opinion = decision.first_opinion;
                return Ok(smaller.ask_next_batch(progress, page));
            }
            answers => answers?,
        };
        let model = decision.jev.model;
        let named = |failure: Failure| Failure {
            reason: format!("{model}'s {}", failure.reason),
            ..failure
        };
        let read_ahead = |next: Box<NextPart>| {
            let answered = next
                .part_questions
                .read(&asked, &answers, &next.progress, page);
            answered
                .map(|answered| Ahead { next, answered })
                .map_err(named)
        };
        Ok(match awaited {
            Awaited::Elimination => {
                let round = decision
                    .narrowing
                    .take_answers(&asked, &answers, progress, page)
                    .map_err(named)?;
                decision.ask_round(round, progress, page)
            }
            Awaited::Part(next) => {
                let answered = decision
                    .part_questions
                    .read(&asked, &answers, progress, page)
                    .map_err(named)?;
                decision.handle(answered, next.map(read_ahead).transpose()?, progress, page)
            }
            Awaited::NextPart(answered, next) => match read_ahead(next)? {
                ahead if ahead.answered.agrees_with(&answered) => {
                    decision.end(answered, Some(ahead), progress, page)
                }
                _ => decision.follow(answered, None, progress, page),
            },
            Awaited::Value(mut answered, ahead) => {
                if let (ModelChoice::Act(choice), Some(id)) =
                    (&mut answered.answer, answered.value_id.take())
                {
                    choice.argument = decision
                        .part_questions
                        .value(&id, &asked, &answers, choice)
                        .map_err(named)?;
                }
                decision.handle(answered, ahead, progress, page)
            }
        })
    }
}
