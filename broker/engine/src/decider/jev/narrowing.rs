//! Narrows a menu of any length to options that fit one question.
//!
//! A menu that fits is asked about at once. A longer one is ranked into batches. A batch that is
//! still too long is cut into chunks, and the model's choice from each goes on to the next round,
//! until those that remain fit. If it finds nothing among them, the next batch has its turn.

use super::answers::{self, Asked};
use super::batches::{self, QuestionCapacity};
use super::options::{self, Options};
use super::questions;
use crate::decider::turn::{Answers, Failure};
use crate::page::{Choice, Page};
use crate::progress::Progress;
use std::collections::VecDeque;

const CHUNKS_PER_CALL: usize = 3;
const MAX_CHUNKS_PER_CALL: usize = 32;
/// Past this many batches of a menu, the attempt stops and says what went unseen.
const MAX_BATCHES: usize = 12;

type MenuIndices = Vec<usize>;

pub struct Narrowing {
    pub menu: Vec<Choice>,
    capacity: QuestionCapacity,
    batches: VecDeque<MenuIndices>,
    /// How many batches have had their turn.
    turns: usize,
    /// How many options are in none of those.
    pub unseen: usize,
    /// The chunks that are being asked about, and those of the same round that are yet to be.
    out: Vec<MenuIndices>,
    later: Vec<MenuIndices>,
    winners: MenuIndices,
}

pub enum Round {
    Elimination(Asked),
    Final(Vec<Choice>),
    /// Every batch has had its turn.
    Exhausted,
}

impl Narrowing {
    pub fn new(capacity: QuestionCapacity, progress: &Progress, page: &Page) -> Self {
        let menu = progress.menu(page);
        let batches = if capacity.holds(&menu, progress.part_text()) {
            vec![(0..menu.len()).collect()]
        } else {
            batches::batches(progress, page, &menu, capacity)
        };
        Narrowing {
            unseen: menu.len(),
            menu,
            capacity,
            batches: batches.into(),
            turns: 0,
            out: Vec::new(),
            later: Vec::new(),
            winners: MenuIndices::new(),
        }
    }

    pub fn next_batch(&mut self, progress: &Progress, page: &Page) -> Round {
        match self
            .batches
            .pop_front()
            .filter(|_| self.turns < MAX_BATCHES)
        {
            Some(remaining) => {
                self.turns += 1;
                self.unseen -= remaining.len();
                self.narrow(remaining, progress, page)
            }
            None => Round::Exhausted,
        }
    }

    pub fn has_more(&self) -> bool {
        !self.batches.is_empty() && self.turns < MAX_BATCHES
    }

    fn narrow(&mut self, mut remaining: MenuIndices, progress: &Progress, page: &Page) -> Round {
        let chunks = self
            .capacity
            .chunks(&remaining, &self.menu, progress.part_text());
        if chunks.len() > 1 {
            self.later = chunks;
            return self.eliminate(progress, page);
        }
        if remaining.is_empty() && self.turns > 1 {
            return self.next_batch(progress, page);
        }
        remaining.sort_unstable();
        Round::Final(
            remaining
                .into_iter()
                .map(|at| self.menu[at].clone())
                .collect(),
        )
    }

    fn options(&self, remaining: &[usize], page: &Page) -> Options<'_> {
        options::named(remaining.iter().map(|&at| &self.menu[at]), page)
    }

    fn eliminate(&mut self, progress: &Progress, page: &Page) -> Round {
        let per_call =
            CHUNKS_PER_CALL * (255 / (self.capacity.options + options::RESERVED.len())).max(1);
        let count = per_call.min(MAX_CHUNKS_PER_CALL).min(self.later.len());
        self.out = self.later.drain(..count).collect();
        let question = |(number, chunk): (usize, &MenuIndices)| {
            (
                format!("next_{number}"),
                questions::chunk(progress, page, &self.options(chunk, page)),
            )
        };
        Round::Elimination((1..).zip(&self.out).map(question).collect())
    }

    /// Each chunk's choice goes on, unless that is none of its options.
    pub fn take_answers(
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
            return Ok(self.eliminate(progress, page));
        }
        let winners = std::mem::take(&mut self.winners);
        Ok(self.narrow(winners, progress, page))
    }
}
