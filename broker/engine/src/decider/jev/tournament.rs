//! Narrows a menu of any length to options that fit one question.
//!
//! A menu that fits goes straight to the final. A longer one is ranked into tranches. A tranche that
//! is still too long is cut into chunks, whose winners go on to the next heat, until the field fits.
//! If the model finds nothing in the final, the next tranche has its turn.

use super::answers::{self, Asked};
use super::narrow::{self, Room};
use super::options::{self, Options};
use super::questions;
use crate::decider::turn::{Answers, Failure};
use crate::page::{Choice, Page};
use crate::progress::Progress;
use std::collections::VecDeque;

const CHUNKS_PER_CALL: usize = 3;
const MAX_CHUNKS_PER_CALL: usize = 32;
/// Past this many tranches of a menu, the attempt stops and says what went unseen.
const MAX_TRANCHES: usize = 12;

/// Indices into the menu.
type Field = Vec<usize>;

pub struct Tournament {
    pub menu: Vec<Choice>,
    room: Room,
    tranches: VecDeque<Field>,
    /// How many tranches have had their turn.
    turns: usize,
    /// How many options are in none of those.
    pub unseen: usize,
    /// The chunks that are being asked about, and those of the same heat that are yet to be.
    out: Vec<Field>,
    later: Vec<Field>,
    winners: Field,
}

pub enum Round {
    Heat(Asked),
    Final(Vec<Choice>),
    /// Every tranche has had its turn.
    Exhausted,
}

impl Tournament {
    pub fn new(room: Room, progress: &Progress, page: &Page) -> Self {
        let menu = progress.menu(page);
        let tranches = if room.holds(&menu, progress.part_text()) {
            vec![(0..menu.len()).collect()]
        } else {
            narrow::tranches(progress, page, &menu, room)
        };
        Tournament {
            unseen: menu.len(),
            menu,
            room,
            tranches: tranches.into(),
            turns: 0,
            out: Vec::new(),
            later: Vec::new(),
            winners: Field::new(),
        }
    }

    pub fn next_tranche(&mut self, progress: &Progress, page: &Page) -> Round {
        match self
            .tranches
            .pop_front()
            .filter(|_| self.turns < MAX_TRANCHES)
        {
            Some(field) => {
                self.turns += 1;
                self.unseen -= field.len();
                self.narrow(field, progress, page)
            }
            None => Round::Exhausted,
        }
    }

    pub fn has_more(&self) -> bool {
        !self.tranches.is_empty() && self.turns < MAX_TRANCHES
    }

    fn narrow(&mut self, mut field: Field, progress: &Progress, page: &Page) -> Round {
        let chunks = self.room.chunks(&field, &self.menu, progress.part_text());
        if chunks.len() > 1 {
            self.later = chunks;
            return self.heat(progress, page);
        }
        if field.is_empty() && self.turns > 1 {
            return self.next_tranche(progress, page);
        }
        field.sort_unstable();
        Round::Final(field.into_iter().map(|at| self.menu[at].clone()).collect())
    }

    fn options(&self, field: &[usize], page: &Page) -> Options<'_> {
        options::named(field.iter().map(|&at| &self.menu[at]), page)
    }

    fn heat(&mut self, progress: &Progress, page: &Page) -> Round {
        let per_call =
            CHUNKS_PER_CALL * (255 / (self.room.options + options::RESERVED.len())).max(1);
        let count = per_call.min(MAX_CHUNKS_PER_CALL).min(self.later.len());
        self.out = self.later.drain(..count).collect();
        let question = |(number, chunk): (usize, &Field)| {
            (
                format!("next_{number}"),
                questions::chunk(progress, page, &self.options(chunk, page)),
            )
        };
        Round::Heat((1..).zip(&self.out).map(question).collect())
    }

    /// Each chunk's choice goes on, unless that is none of its options.
    pub fn hear(
        &mut self,
        asked: &Asked,
        answers: &Answers,
        progress: &Progress,
        page: &Page,
    ) -> Result<Round, Failure> {
        for (id, chunk) in asked.keys().zip(std::mem::take(&mut self.out)) {
            let picked = answers::choice(answers, id, asked)?;
            let winner = self.options(&chunk, page).get_index_of(&picked.name);
            self.winners.extend(winner.map(|at| chunk[at]));
        }
        if !self.later.is_empty() {
            return Ok(self.heat(progress, page));
        }
        let winners = std::mem::take(&mut self.winners);
        Ok(self.narrow(winners, progress, page))
    }
}
