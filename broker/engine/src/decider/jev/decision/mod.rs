//! Decides the current part on one page: what to ask, and what to do about the answer.

mod next_part;
mod pending;

use super::ModelDecider;
use super::answers::Asked;
use super::batches::QuestionCapacity;
use super::ending::{self, OpenPart, Score};
use super::evidence::{Handling, ModelChoice, PartEvidence};
use super::narrowing::{Narrowing, Round};
use super::part_questions::{PartAnswers, PartQuestions};
use super::questions::ModelState;
use crate::aim::purpose::Purpose;
use crate::decider::turn::{Decided, Model, Source, Turn};
use crate::page::{Choice, Page};
use crate::progress::{Closing, Move, Progress};
use next_part::Ahead;
use pending::Awaited;

/// At two bytes a token, a page of this size, its history and a menu fit Jev's 32,000 tokens.
const PAGE_BYTES: usize = 22_000;
/// How often one question is asked again without an answer that could not be followed.
const MAX_WITHHELD: usize = 3;

/// What the current part is being decided from.
pub struct PartDecision {
    jev: ModelDecider,
    part: OpenPart,
    state: ModelState,
    narrowing: Narrowing,
    part_questions: PartQuestions,
    withheld: usize,
    /// The part is over, with this answer, unless the model finds more to do.
    ending: Option<PartAnswers>,
    /// The last answer, in which the model found nothing.
    stop: Option<PartAnswers>,
    /// Jev's decision, while the LLM is asked the same.
    first_opinion: Option<Box<Decided>>,
}

impl PartDecision {
    pub fn begin(jev: ModelDecider, progress: &mut Progress, page: &Page) -> Turn {
        match ending::pass_settled_parts(progress, page) {
            Err(closing) => Decided::certain(Move::Close(closing), Source::Literal).into(),
            Ok(part) => PartDecision::new(jev, part, progress, page).ask_next_batch(progress, page),
        }
    }

    fn new(jev: ModelDecider, part: OpenPart, progress: &Progress, page: &Page) -> Self {
        let capacity = QuestionCapacity::new(jev.max_options, progress);
        PartDecision {
            jev,
            part,
            state: ModelState::of(progress, page, PAGE_BYTES >> progress.halvings),
            narrowing: Narrowing::new(capacity, progress, page),
            part_questions: PartQuestions::new(Vec::new(), jev.max_options),
            withheld: 0,
            ending: None,
            stop: None,
            first_opinion: None,
        }
    }

    fn ask_next_batch(mut self, progress: &mut Progress, page: &Page) -> Turn {
        let round = self.narrowing.next_batch(progress, page);
        self.ask_round(round, progress, page)
    }

    fn ask_round(mut self, round: Round, progress: &mut Progress, page: &Page) -> Turn {
        match round {
            Round::Elimination(asked) => self.ask(Awaited::Elimination, asked),
            Round::Final(menu) => {
                self.part_questions = PartQuestions::new(menu, self.jev.max_options);
                let mut asked = self.part_questions.questions(progress, page);
                let next = self
                    .may_be_over(progress, page)
                    .then(|| self.next_at(progress.part() + 1, progress, page))
                    .flatten();
                asked.extend(
                    next.iter()
                        .flat_map(|next| next.part_questions.questions(&next.progress, page)),
                );
                self.ask(Awaited::Part(next), asked)
            }
            Round::Exhausted => self.give_up(progress, page),
        }
    }

    fn score(&self, answered: &PartAnswers) -> Score {
        Score {
            model: self.jev.model,
            value: answered.score,
        }
    }

    fn handle(
        mut self,
        answered: PartAnswers,
        ahead: Option<Ahead>,
        progress: &mut Progress,
        page: &Page,
    ) -> Turn {
        if self.first_opinion.is_none() {
            progress.note_score(answered.score);
        }
        let (menu, score) = (&self.narrowing.menu, self.score(&answered));
        let evidence = PartEvidence::new(progress, page, menu, score, self.part);
        match evidence.handling_of(&answered.answer, self.narrowing.has_more()) {
            Handling::Follow => self.follow(answered, ahead, progress, page),
            Handling::Wait => self.conclude(Move::Act(progress.wait()), answered, progress, page),
            Handling::Over => self.end(answered, ahead, progress, page),
            Handling::OverUnlessMore if self.ending.is_some() => {
                self.end(answered, ahead, progress, page)
            }
            Handling::OverUnlessMore => {
                self.part_questions.may_finish = false;
                self.ending = Some(answered.clone());
                self.withhold(answered, progress, page)
            }
            Handling::OverIfNextAgrees => self.compare_with_next(answered, ahead, progress, page),
            Handling::Withhold => self.withhold(answered, progress, page),
            Handling::Refuse(reason) => self.conclude(
                Move::Close(Closing::Stop { reason }),
                answered,
                progress,
                page,
            ),
        }
    }

    fn compare_with_next(
        self,
        answered: PartAnswers,
        ahead: Option<Ahead>,
        progress: &mut Progress,
        page: &Page,
    ) -> Turn {
        match &ahead {
            Some(ahead) if ahead.answered.agrees_with(&answered) => {}
            Some(known) if known.next.progress.purpose() == Purpose::Task => {
                return self.follow(answered, ahead, progress, page);
            }
            _ => {
                // The action that a model takes ahead is not a check's.
                let Some(next) = progress
                    .next_task()
                    .and_then(|part| self.next_at(part, progress, page))
                else {
                    return self.follow(answered, ahead, progress, page);
                };
                let asked = next.part_questions.questions(&next.progress, page);
                return self.ask(Awaited::NextPart(answered, next), asked);
            }
        }
        self.end(answered, ahead, progress, page)
    }

    fn follow(
        mut self,
        answered: PartAnswers,
        ahead: Option<Ahead>,
        progress: &mut Progress,
        page: &Page,
    ) -> Turn {
        match (&answered.answer, &answered.value_id) {
            (ModelChoice::Act(choice), Some(id)) => {
                let asked = Asked::from([(
                    id.clone(),
                    self.part_questions.value_question(progress, page, choice),
                )]);
                self.ask(Awaited::Value(answered, ahead), asked)
            }
            (ModelChoice::Act(choice), None) if choice.lacks_value() => {
                self.withhold(answered, progress, page)
            }
            (ModelChoice::Act(choice), None) => {
                let next = Move::Act(Choice::clone(choice));
                self.conclude(next, answered, progress, page)
            }
            (ModelChoice::Wait, _) => {
                self.conclude(Move::Act(progress.wait()), answered, progress, page)
            }
            (ModelChoice::Finish | ModelChoice::Stop, _) => {
                self.stop = Some(answered);
                self.ask_next_batch(progress, page)
            }
        }
    }

    /// Asks again without the answer. In the end every field goes, if none has a value.
    fn withhold(mut self, answered: PartAnswers, progress: &mut Progress, page: &Page) -> Turn {
        self.withheld += 1;
        match &answered.answer {
            _ if self.withheld > MAX_WITHHELD => {
                self.stop = Some(answered);
                return self.give_up(progress, page);
            }
            ModelChoice::Act(chosen) => {
                let drops_fields = chosen.lacks_value() && self.withheld == MAX_WITHHELD;
                let is_dropped = |choice: &Choice| {
                    choice.description == chosen.description
                        || (drops_fields && !choice.values.is_empty())
                };
                self.part_questions
                    .menu
                    .retain(|choice| !is_dropped(choice));
            }
            _ => self.part_questions.may_finish = false,
        }
        let asked = self.part_questions.questions(progress, page);
        self.ask(Awaited::Part(None), asked)
    }

    fn give_up(mut self, progress: &mut Progress, page: &Page) -> Turn {
        if let Some(answered) = self.ending.take() {
            return self.end(answered, None, progress, page);
        }
        let mut reason = format!("{} saw no action that leads to the aim", self.jev.model);
        reason += &progress.whereabouts(page);
        let unseen = self.narrowing.unseen;
        if unseen > 0 {
            reason += &format!(
                ". {unseen} less likely options went unseen, so name the target or use `within`"
            );
        }
        let next = Move::Close(Closing::Stop { reason });
        match self.stop.take() {
            Some(answered) => self.conclude(next, answered, progress, page),
            None => Decided::certain(next, Source::Model(self.jev.model)).into(),
        }
    }

    /// The current part is over. The answers about the next one are used, if there are any.
    fn end(
        mut self,
        mut answered: PartAnswers,
        ahead: Option<Ahead>,
        progress: &mut Progress,
        page: &Page,
    ) -> Turn {
        // What Jev did not uphold, a second opinion does not either.
        if let Some(first) = self.first_opinion.take_if(|_| progress.is_judged()) {
            return (*first).into();
        }
        if !matches!(answered.answer, ModelChoice::Finish) {
            answered.probability = answered.score;
        }
        let score = Some(self.score(&answered));
        if let Some(closing) = ending::end_part(progress, page, self.part, score) {
            return self.conclude(Move::Close(closing), answered, progress, page);
        }
        let jev = self.first_asked();
        let part = match ending::pass_settled_parts(progress, page) {
            Ok(part) => part,
            Err(closing) => {
                let mut decided = self.decided(Move::Close(closing), answered);
                decided.completion = None;
                return decided.into();
            }
        };
        let mut decision = PartDecision::new(jev, part, progress, page);
        let round = decision.narrowing.next_batch(progress, page);
        match ahead.filter(|ahead| {
            ahead.next.progress.part() == progress.part() && jev.model == self.jev.model
        }) {
            Some(Ahead { next, answered }) => {
                decision.part_questions = next.part_questions;
                decision.handle(answered, None, progress, page)
            }
            None => decision.ask_round(round, progress, page),
        }
    }

    /// The model that each part is put to first.
    fn first_asked(&self) -> ModelDecider {
        match self.first_opinion {
            Some(_) => ModelDecider {
                model: Model::Jev,
                ..self.jev
            },
            None => self.jev,
        }
    }

    fn decided(&self, next: Move, answered: PartAnswers) -> Decided {
        Decided {
            next,
            source: Source::Model(self.jev.model),
            probability: answered.probability,
            candidates: answered.candidates,
            page: self.state.page.clone(),
            completion: Some(answered.score),
        }
    }

    /// Decides, unless the LLM is to be asked the same first.
    fn conclude(
        self,
        next: Move,
        answered: PartAnswers,
        progress: &mut Progress,
        page: &Page,
    ) -> Turn {
        let may_ask = self.jev.second_opinion && self.jev.model == Model::Jev;
        let is_asked = may_ask && is_in_doubt(&next, progress, page);
        let decided = self.decided(next, answered);
        if !is_asked {
            return decided.into();
        }
        let llm = ModelDecider {
            model: Model::Llm,
            ..self.jev
        };
        let mut decision = PartDecision::new(llm, self.part, progress, page);
        decision.first_opinion = Some(Box::new(decided));
        progress.has_second_opinion = true;
        decision.ask_next_batch(progress, page)
    }
}

/// Jev stops, stalls or leaves a claim in doubt, and neither a check nor the app has said no.
fn is_in_doubt(next: &Move, progress: &Progress, page: &Page) -> bool {
    let is_refused = || !progress.aim.verify && progress.refusal(None).is_some();
    match next {
        _ if progress.purpose() == Purpose::Check => false,
        Move::Act(choice) => progress.would_stall(page, choice),
        Move::Close(Closing::Stop { .. }) => !is_refused(),
        Move::Close(Closing::Finish { doubt }) => {
            doubt.is_some() && !progress.aim.verify && !progress.is_judged() && !is_refused()
        }
    }
}
