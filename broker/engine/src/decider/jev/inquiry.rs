//! The calls that one page takes: one as a rule, which also asks about the next part where the
//! current one may be over.

use super::Jev;
use super::answers::Asked;
use super::ending::{self, Score};
use super::narrow::Room;
use super::options::RESERVED;
use super::questions::State;
use super::ruling::{Answer, Evidence, Ruling};
use super::sheet::{Reading, Sheet};
use super::tournament::{Round, Tournament};
use crate::aim::cues::{is_about_fields, is_about_going};
use crate::aim::purpose::Purpose;
use crate::decider::checks::Finding;
use crate::decider::turn::{
    Answers, Decided, Failure, FailureKind, Inquiry, Model, Questions, Source, Turn,
};
use crate::page::{Choice, Page};
use crate::progress::{Closing, Move, Progress};
use crate::protocol::Verb;

/// At two bytes a token, a page, its history and a menu of these sizes fit Jev's 32,000 tokens.
const PAGE_BYTES: usize = 22_000;
const MENU_BYTES: usize = 26_000;
/// Each time a request is too large, page and menu are halved for the rest of the attempt.
const MAX_HALVINGS: u32 = 4;
/// How often one question is asked again without an answer that could not be followed.
const MAX_WITHHELD: usize = 3;

/// What the current part is being decided from.
pub struct PartInquiry {
    jev: Jev,
    state: State,
    tournament: Tournament,
    sheet: Sheet,
    withheld: usize,
    /// The part is over, with this answer, unless the model finds more to do.
    ending: Option<Reading>,
    /// The last answer, in which the model found nothing.
    stop: Option<Reading>,
    /// Jev's decision, while the LLM is asked the same.
    first_opinion: Option<Box<Decided>>,
}

/// The progress as it would stand if the current part were over, and what is asked about it there.
struct Next {
    progress: Progress,
    sheet: Sheet,
}

/// The questions that are out.
enum Out {
    Heat,
    Sheet(Option<Box<Next>>),
    /// Only the next part's sheet, to tell whose action this answer is.
    NextSheet(Reading, Box<Next>),
    Value(Reading, Option<Ahead>),
}

struct Ahead {
    next: Box<Next>,
    reading: Reading,
}

struct Awaiting {
    inquiry: PartInquiry,
    out: Out,
    asked: Asked,
}

fn room(jev: Jev, progress: &Progress) -> Room {
    Room {
        options: jev.max_options - RESERVED.len(),
        bytes: MENU_BYTES >> progress.halvings,
    }
}

impl PartInquiry {
    pub fn begin(jev: Jev, progress: &mut Progress, page: &Page) -> Turn {
        match ending::pass_settled_parts(progress, page) {
            Some(closing) => Decided::certain(Move::Close(closing), Source::Literal).into(),
            None => {
                let mut inquiry = PartInquiry::new(jev, progress, page);
                let round = inquiry.tournament.next_tranche(progress, page);
                inquiry.play(round, progress, page)
            }
        }
    }

    fn new(jev: Jev, progress: &Progress, page: &Page) -> Self {
        PartInquiry {
            jev,
            state: State::of(progress, page, PAGE_BYTES >> progress.halvings),
            tournament: Tournament::new(room(jev, progress), progress, page),
            sheet: Sheet::new(Vec::new(), jev.max_options),
            withheld: 0,
            ending: None,
            stop: None,
            first_opinion: None,
        }
    }

    fn ask(self, out: Out, asked: Asked) -> Turn {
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
                inquiry: self,
                out,
                asked,
            }),
        )
    }

    fn play(mut self, round: Round, progress: &mut Progress, page: &Page) -> Turn {
        match round {
            Round::Heat(asked) => self.ask(Out::Heat, asked),
            Round::Final(menu) => {
                self.sheet = Sheet::new(menu, self.jev.max_options);
                let mut asked = self.sheet.questions(progress, page);
                let next = self
                    .may_be_over(progress, page)
                    .then(|| self.next_at(progress.part() + 1, progress, page))
                    .flatten();
                asked.extend(
                    next.iter()
                        .flat_map(|next| next.sheet.questions(&next.progress, page)),
                );
                self.ask(Out::Sheet(next), asked)
            }
            Round::Exhausted => self.give_up(progress, page),
        }
    }

    /// Whether the next part's questions are worth their tokens. A route would not need them.
    fn may_be_over(&self, progress: &Progress, page: &Page) -> bool {
        if self.jev.has_route || self.first_opinion.is_some() || progress.on_last_part() {
            return false;
        }
        if progress.purpose() == Purpose::Check {
            return ending::finding(progress, page) == Finding::Unsure;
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
                            || step.form.is_some()
                    }
                }
            });
        may_be_last
            && progress.has_effect()
            && progress.unfinished(page, &self.tournament.menu).is_none()
    }

    /// `None` if there is nothing to ask, or if it would take more than one call on this state.
    fn next_at(&self, part: usize, progress: &Progress, page: &Page) -> Option<Box<Next>> {
        if !self.state.is_whole {
            return None;
        }
        let mut progress = progress.at(part);
        if ending::pass_settled_parts(&mut progress, page).is_some() {
            return None;
        }
        let menu = progress.menu(page);
        room(self.jev, &progress)
            .holds(&menu, progress.part_text())
            .then(|| {
                let sheet = Sheet::new(menu, self.jev.max_options).ahead(progress.part());
                Box::new(Next { progress, sheet })
            })
    }

    fn score(&self, reading: &Reading) -> Score {
        Score {
            model: self.jev.model,
            value: reading.score,
        }
    }

    fn rule(
        mut self,
        reading: Reading,
        ahead: Option<Ahead>,
        progress: &mut Progress,
        page: &Page,
    ) -> Turn {
        if self.first_opinion.is_none() {
            progress.note_score(reading.score);
        }
        let ruling = {
            let evidence =
                Evidence::new(progress, page, &self.tournament.menu, self.score(&reading));
            evidence.rule_on(&reading.answer, self.tournament.has_more())
        };
        match ruling {
            Ruling::Follow => self.follow(reading, ahead, progress, page),
            Ruling::Wait => self.conclude(Move::Act(progress.wait()), reading, progress, page),
            Ruling::Over => self.end(reading, ahead, progress, page),
            Ruling::OverUnlessMore if self.ending.is_some() => {
                self.end(reading, ahead, progress, page)
            }
            Ruling::OverUnlessMore => {
                self.sheet.may_finish = false;
                self.ending = Some(reading.clone());
                self.withhold(reading, progress, page)
            }
            Ruling::OverIfNextAgrees => self.compare_with_next(reading, ahead, progress, page),
            Ruling::Withhold => self.withhold(reading, progress, page),
            Ruling::Refuse(reason) => self.conclude(
                Move::Close(Closing::Stop { reason }),
                reading,
                progress,
                page,
            ),
        }
    }

    fn compare_with_next(
        self,
        reading: Reading,
        ahead: Option<Ahead>,
        progress: &mut Progress,
        page: &Page,
    ) -> Turn {
        match &ahead {
            Some(ahead) if ahead.reading.agrees_with(&reading) => {}
            Some(known) if known.next.progress.purpose() == Purpose::Task => {
                return self.follow(reading, ahead, progress, page);
            }
            _ => {
                // The action that a model takes ahead is not a check's.
                let Some(next) = progress
                    .next_task()
                    .and_then(|part| self.next_at(part, progress, page))
                else {
                    return self.follow(reading, ahead, progress, page);
                };
                let asked = next.sheet.questions(&next.progress, page);
                return self.ask(Out::NextSheet(reading, next), asked);
            }
        }
        self.end(reading, ahead, progress, page)
    }

    fn follow(
        mut self,
        reading: Reading,
        ahead: Option<Ahead>,
        progress: &mut Progress,
        page: &Page,
    ) -> Turn {
        match (&reading.answer, &reading.value_id) {
            (Answer::Act(choice), Some(id)) => {
                let asked = Asked::from([(
                    id.clone(),
                    self.sheet.value_question(progress, page, choice),
                )]);
                self.ask(Out::Value(reading, ahead), asked)
            }
            (Answer::Act(choice), None) if choice.lacks_value() => {
                self.withhold(reading, progress, page)
            }
            (Answer::Act(choice), None) => {
                let next = Move::Act(Choice::clone(choice));
                self.conclude(next, reading, progress, page)
            }
            (Answer::Wait, _) => self.conclude(Move::Act(progress.wait()), reading, progress, page),
            (Answer::Finish | Answer::Stop, _) => {
                self.stop = Some(reading);
                let round = self.tournament.next_tranche(progress, page);
                self.play(round, progress, page)
            }
        }
    }

    /// Asks again without the answer. In the end every field goes, if none has a value.
    fn withhold(mut self, reading: Reading, progress: &mut Progress, page: &Page) -> Turn {
        self.withheld += 1;
        match &reading.answer {
            _ if self.withheld > MAX_WITHHELD => {
                self.stop = Some(reading);
                return self.give_up(progress, page);
            }
            Answer::Act(chosen) => {
                let drops_fields = chosen.lacks_value() && self.withheld == MAX_WITHHELD;
                let is_dropped = |choice: &Choice| {
                    choice.description == chosen.description
                        || (drops_fields && !choice.values.is_empty())
                };
                self.sheet.menu.retain(|choice| !is_dropped(choice));
            }
            _ => self.sheet.may_finish = false,
        }
        let asked = self.sheet.questions(progress, page);
        self.ask(Out::Sheet(None), asked)
    }

    fn give_up(mut self, progress: &mut Progress, page: &Page) -> Turn {
        if let Some(reading) = self.ending.take() {
            return self.end(reading, None, progress, page);
        }
        let mut reason = format!("{} saw no action that leads to the aim", self.jev.model);
        reason += &progress.whereabouts(page);
        let unseen = self.tournament.unseen;
        if unseen > 0 {
            reason += &format!(
                ". {unseen} less likely options went unseen, so name the target or use `within`"
            );
        }
        let next = Move::Close(Closing::Stop { reason });
        match self.stop.take() {
            Some(reading) => self.conclude(next, reading, progress, page),
            None => Decided::certain(next, Source::Model(self.jev.model)).into(),
        }
    }

    /// The current part is over. The answers about the next one are used, if there are any.
    fn end(
        mut self,
        mut reading: Reading,
        ahead: Option<Ahead>,
        progress: &mut Progress,
        page: &Page,
    ) -> Turn {
        // What Jev did not uphold, a second opinion does not either.
        if let Some(first) = self.first_opinion.take_if(|_| progress.is_judged()) {
            return (*first).into();
        }
        if !matches!(reading.answer, Answer::Finish) {
            reading.probability = reading.score;
        }
        if let Some(closing) = ending::end_part(progress, page, Some(self.score(&reading))) {
            return self.conclude(Move::Close(closing), reading, progress, page);
        }
        let jev = self.first_asked();
        if let Some(closing) = ending::pass_settled_parts(progress, page) {
            let decided = self.decided(Move::Close(closing), reading);
            return Decided {
                completion: None,
                ..decided
            }
            .into();
        }
        let mut inquiry = PartInquiry::new(jev, progress, page);
        let round = inquiry.tournament.next_tranche(progress, page);
        match ahead.filter(|ahead| {
            ahead.next.progress.part() == progress.part() && jev.model == self.jev.model
        }) {
            Some(Ahead { next, reading }) => {
                inquiry.sheet = next.sheet;
                inquiry.rule(reading, None, progress, page)
            }
            None => inquiry.play(round, progress, page),
        }
    }

    /// The model that each part is put to first.
    fn first_asked(&self) -> Jev {
        match self.first_opinion {
            Some(_) => Jev {
                model: Model::Jev,
                ..self.jev
            },
            None => self.jev,
        }
    }

    fn decided(&self, next: Move, reading: Reading) -> Decided {
        Decided {
            next,
            source: Source::Model(self.jev.model),
            probability: reading.probability,
            candidates: reading.candidates,
            page: self.state.page.clone(),
            completion: Some(reading.score),
        }
    }

    /// Decides, unless the LLM is to be asked the same first.
    fn conclude(self, next: Move, reading: Reading, progress: &mut Progress, page: &Page) -> Turn {
        let may_ask = self.jev.second_opinion && self.jev.model == Model::Jev;
        let is_asked = may_ask && is_in_doubt(&next, progress, page);
        let decided = self.decided(next, reading);
        if !is_asked {
            return decided.into();
        }
        let mut inquiry = PartInquiry::new(
            Jev {
                model: Model::Llm,
                ..self.jev
            },
            progress,
            page,
        );
        inquiry.first_opinion = Some(Box::new(decided));
        progress.has_second_opinion = true;
        let round = inquiry.tournament.next_tranche(progress, page);
        inquiry.play(round, progress, page)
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

impl Inquiry for Awaiting {
    fn hear(
        self: Box<Self>,
        answers: Result<Answers, Failure>,
        progress: &mut Progress,
        page: &Page,
    ) -> Result<Turn, Failure> {
        let Awaiting {
            mut inquiry,
            out,
            asked,
        } = *self;
        let answers = match answers {
            Err(failure)
                if failure.kind == FailureKind::TooLarge && progress.halvings < MAX_HALVINGS =>
            {
                progress.halvings += 1;
                let mut smaller = PartInquiry::new(inquiry.jev, progress, page);
                smaller.first_opinion = inquiry.first_opinion;
                let round = smaller.tournament.next_tranche(progress, page);
                return Ok(smaller.play(round, progress, page));
            }
            answers => answers?,
        };
        let model = inquiry.jev.model;
        let named = |failure: Failure| Failure {
            reason: format!("{model}'s {}", failure.reason),
            ..failure
        };
        let read_ahead = |next: Box<Next>| {
            let reading = next.sheet.read(&asked, &answers, &next.progress, page);
            reading
                .map(|reading| Ahead { next, reading })
                .map_err(named)
        };
        Ok(match out {
            Out::Heat => {
                let round = inquiry
                    .tournament
                    .hear(&asked, &answers, progress, page)
                    .map_err(named)?;
                inquiry.play(round, progress, page)
            }
            Out::Sheet(next) => {
                let reading = inquiry
                    .sheet
                    .read(&asked, &answers, progress, page)
                    .map_err(named)?;
                inquiry.rule(reading, next.map(read_ahead).transpose()?, progress, page)
            }
            Out::NextSheet(reading, next) => match read_ahead(next)? {
                ahead if ahead.reading.agrees_with(&reading) => {
                    inquiry.end(reading, Some(ahead), progress, page)
                }
                _ => inquiry.follow(reading, None, progress, page),
            },
            Out::Value(mut reading, ahead) => {
                if let (Answer::Act(choice), Some(id)) =
                    (&mut reading.answer, reading.value_id.take())
                {
                    choice.argument = inquiry
                        .sheet
                        .value(&id, &asked, &answers, choice)
                        .map_err(named)?;
                }
                inquiry.rule(reading, ahead, progress, page)
            }
        })
    }
}
