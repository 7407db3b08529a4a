//! Asks Jev for the next move: one call a step, and more only when a part has just finished or the
//! menu needs narrowing.

mod answers;
mod gate;
mod narrow;
mod options;
mod questions;
mod tournament;

use super::turn::{Decider, Model, Turn};
use crate::course::Course;
use crate::page::Page;
use tournament::Tournament;

pub struct Jev {
    pub model: Model,
    /// The most options that one question may have.
    pub max_options: usize,
}

impl Decider for Jev {
    fn decide(&self, course: &mut Course, page: &Page) -> Turn {
        Tournament::begin(self.model, self.max_options, 0, course, page)
    }
}
