//! Finds the one move in a menu of any length.
//!
//! A menu that fits one question goes straight to the final. A longer one is ranked into tranches.
//! A tranche that is still too long is cut into chunks, whose winners go on to the next heat, until
//! the field fits. If Jev finds nothing in the final, the next tranche has its turn.

use super::answers;
use super::gate;
use super::narrow::{self, Room};
use super::options::{self, FINISH, Options, RESERVED, WAIT};
use super::questions::{self, State};
use crate::course::{Closing, Course, Move};
use crate::decider::turn::{
    Answers, Candidate, Decided, Failure, FailureKind, Inquiry, Model, Questions, Source, Turn,
};
use crate::page::{Choice, Page};
use indexmap::IndexMap;
use serde_json::Value;
use std::collections::VecDeque;

/// At two bytes a token, a page, its history and a menu of these sizes fit Jev's 32,000 tokens.
const PAGE_BYTES: usize = 22_000;
const MENU_BYTES: usize = 26_000;
const CHUNKS_PER_CALL: usize = 3;
const MAX_CHUNKS_PER_CALL: usize = 32;
/// Each time Jev finds a request too large, page and menu are halved.
const MAX_HALVINGS: u32 = 4;
/// Past this many tranches of a menu, the attempt stops and says what went unseen.
const MAX_TRANCHES: usize = 12;
/// How often one step is asked again because Jev chose a field and then no value for it.
const MAX_VALUELESS: usize = 3;
const NEXT: &str = "next";

/// Indices into the menu.
type Field = Vec<usize>;
type Asked = IndexMap<String, Value>;

/// What the current part is being decided from.
pub struct Tournament {
    model: Model,
    max_options: usize,
    halvings: u32,
    state: State,
    menu: Vec<Choice>,
    room: Room,
    tranches: VecDeque<Field>,
    /// How many options are in no tranche that has had its turn.
    unseen: usize,
    /// Jev's answer to the last tranche, in which it found nothing.
    stop: Option<Decided>,
}

/// The questions that are out.
enum Round {
    Heat {
        chunks: Vec<Field>,
        later: Vec<Field>,
        winners: Field,
    },
    Final {
        field: Field,
        valueless: usize,
    },
}

struct Awaiting {
    tournament: Tournament,
    round: Round,
    asked: Asked,
}

impl Tournament {
    pub fn begin(
        model: Model,
        max_options: usize,
        halvings: u32,
        course: &mut Course,
        page: &Page,
    ) -> Turn {
        course.pass_settings();
        let menu = course.menu(page);
        let room = Room {
            options: max_options - RESERVED.len(),
            bytes: MENU_BYTES >> halvings,
        };
        let all: Field = (0..menu.len()).collect();
        let fits = room.chunks(&all, &menu, course.part_text()).len() <= 1;
        let tranches = if fits {
            vec![all]
        } else {
            narrow::tranches(course, page, &menu, room)
        };
        let tournament = Tournament {
            model,
            max_options,
            halvings,
            state: State::of(course, page, PAGE_BYTES >> halvings),
            unseen: menu.len(),
            menu,
            room,
            tranches: tranches.into_iter().take(MAX_TRANCHES).collect(),
            stop: None,
        };
        tournament.next_tranche(course, page)
    }

    fn next_tranche(mut self, course: &Course, page: &Page) -> Turn {
        match self.tranches.pop_front() {
            Some(field) => {
                self.unseen -= field.len();
                self.narrow(field, course, page)
            }
            None => Turn::Decided(Box::new(self.give_up(course, page))),
        }
    }

    fn give_up(self, course: &Course, page: &Page) -> Decided {
        let mut reason = String::from("Jev saw no action that leads to the aim");
        reason += &course.whereabouts(page);
        if self.unseen > 0 {
            reason += &format!(
                ". {} less likely options went unseen, so name the target or use `within`",
                self.unseen
            );
        }
        let next = Move::Close(Closing::Stop { reason });
        match self.stop {
            Some(stop) => Decided { next, ..stop },
            None => Decided::certain(next, Source::Model(self.model)),
        }
    }

    fn narrow(self, mut field: Field, course: &Course, page: &Page) -> Turn {
        let chunks = self.room.chunks(&field, &self.menu, course.part_text());
        if chunks.len() > 1 {
            return self.ask_heat(chunks, Field::new(), course, page);
        }
        if field.is_empty() && self.stop.is_some() {
            return self.next_tranche(course, page);
        }
        field.sort_unstable();
        self.ask_final(field, 0, course, page)
    }

    fn options(&self, field: &[usize], page: &Page) -> Options<'_> {
        options::named(field.iter().map(|&at| &self.menu[at]), page)
    }

    fn ask_heat(
        self,
        mut chunks: Vec<Field>,
        winners: Field,
        course: &Course,
        page: &Page,
    ) -> Turn {
        let per_call = CHUNKS_PER_CALL * (255 / self.max_options).max(1);
        let later = chunks.split_off(per_call.min(MAX_CHUNKS_PER_CALL).min(chunks.len()));
        let mut asked = Asked::new();
        for (number, chunk) in (1..).zip(&chunks) {
            let question = questions::chunk(course, page, &self.options(chunk, page));
            asked.insert(format!("{NEXT}_{number}"), question);
        }
        self.ask(
            Round::Heat {
                chunks,
                later,
                winners,
            },
            asked,
        )
    }

    /// The one call that carries the action choice, each value choice and the completion question.
    fn ask_final(self, field: Field, valueless: usize, course: &Course, page: &Page) -> Turn {
        let options = self.options(&field, page);
        let mut asked = Asked::from([(NEXT.into(), questions::next(course, page, &options))]);
        for option in options.values() {
            let Some(id) = &option.value_id else { continue };
            let values = options::values(option.choice, self.max_options);
            asked.insert(
                id.clone(),
                questions::value(course, page, option.choice, &values),
            );
        }
        asked.insert(
            questions::completion_id(course),
            questions::completion(course, page),
        );
        self.ask(Round::Final { field, valueless }, asked)
    }

    fn ask(self, round: Round, asked: Asked) -> Turn {
        let as_text = |(id, question): (&String, &Value)| (id.clone(), question.to_string());
        let questions = Questions {
            model: self.model,
            state: self.state.json.clone(),
            questions: asked.iter().map(as_text).collect(),
        };
        Turn::Asking(
            questions,
            Box::new(Awaiting {
                tournament: self,
                round,
                asked,
            }),
        )
    }

    /// Each chunk's choice, unless that is none of its options.
    fn winners(
        &self,
        chunks: &[Field],
        asked: &Asked,
        answers: &Answers,
        page: &Page,
    ) -> Result<Field, Failure> {
        let mut winners = Field::new();
        for ((id, question), chunk) in asked.iter().zip(chunks) {
            let picked = answers::choice(answers, id, question)?;
            let winner = self.options(chunk, page).get_index_of(&picked.name);
            winners.extend(winner.map(|at| chunk[at]));
        }
        Ok(winners)
    }

    fn read_final(
        &self,
        field: &[usize],
        asked: &Asked,
        answers: &Answers,
        course: &Course,
        page: &Page,
    ) -> Result<Decided, Failure> {
        let options = self.options(field, page);
        let picked = answers::choice(answers, NEXT, &asked[NEXT])?;
        let complete = answers::noul(answers, &questions::completion_id(course))?;
        let is_complete = gate::is_passed(course, complete) && page.dialog.is_none();
        let next = if is_complete {
            Move::Close(Closing::Finish { doubt: None })
        } else if picked.name == FINISH {
            Move::Close(gate::claim(course, complete))
        } else if picked.name == WAIT {
            Move::Act(course.wait())
        } else if let Some(option) = options.get(&picked.name) {
            let mut choice = option.choice.clone();
            if let Some(id) = &option.value_id {
                let value = answers::choice(answers, id, &asked[id])?;
                let values = options::values(option.choice, self.max_options);
                choice.argument = values.get(&value.name).copied().cloned();
            }
            Move::Act(choice)
        } else {
            Move::Close(Closing::Stop {
                reason: String::new(),
            })
        };
        let candidate = |(name, probability): (String, f64)| Candidate {
            description: options
                .get(&name)
                .map_or(name, |option| option.choice.description.clone()),
            probability,
        };
        Ok(Decided {
            next,
            source: Source::Model(self.model),
            probability: if is_complete {
                complete
            } else {
                picked.probability
            },
            candidates: picked.ranked.into_iter().map(candidate).collect(),
            page: self.state.page.clone(),
            completion: Some(complete),
        })
    }

    fn after_final(
        mut self,
        decided: Decided,
        mut field: Field,
        valueless: usize,
        course: &mut Course,
        page: &Page,
    ) -> Turn {
        match &decided.next {
            Move::Close(Closing::Finish { .. }) if !course.on_last_part() => {
                course.advance_to(course.part() + 1);
                Tournament::begin(self.model, self.max_options, self.halvings, course, page)
            }
            // Jev found nothing here. A stop with a reason is the gate's, and is final.
            Move::Close(Closing::Stop { reason }) if reason.is_empty() => {
                self.stop = Some(decided);
                self.next_tranche(course, page)
            }
            // A field for which Jev has no value is taken off the menu, and in the end all are.
            Move::Act(chosen) if chosen.lacks_value() => {
                let valueless = valueless + 1;
                let is_dropped = |choice: &Choice| {
                    let is_tried = choice.control == chosen.control || valueless == MAX_VALUELESS;
                    is_tried && !choice.values.is_empty()
                };
                field.retain(|&at| !is_dropped(&self.menu[at]));
                self.ask_final(field, valueless, course, page)
            }
            _ => Turn::Decided(Box::new(decided)),
        }
    }
}

impl Inquiry for Awaiting {
    fn hear(
        self: Box<Self>,
        answers: Result<Answers, Failure>,
        course: &mut Course,
        page: &Page,
    ) -> Result<Turn, Failure> {
        let Awaiting {
            tournament,
            round,
            asked,
        } = *self;
        let Tournament {
            model,
            max_options,
            halvings,
            ..
        } = tournament;
        let answers = match answers {
            Err(failure) if failure.kind == FailureKind::TooLarge && halvings < MAX_HALVINGS => {
                return Ok(Tournament::begin(
                    model,
                    max_options,
                    halvings + 1,
                    course,
                    page,
                ));
            }
            answers => answers?,
        };
        Ok(match round {
            Round::Heat {
                chunks,
                later,
                mut winners,
            } => {
                winners.extend(tournament.winners(&chunks, &asked, &answers, page)?);
                if later.is_empty() {
                    tournament.narrow(winners, course, page)
                } else {
                    tournament.ask_heat(later, winners, course, page)
                }
            }
            Round::Final { field, valueless } => {
                let decided = tournament.read_final(&field, &asked, &answers, course, page)?;
                tournament.after_final(decided, field, valueless, course, page)
            }
        })
    }
}
