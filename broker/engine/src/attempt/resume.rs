//! Takes up an attempt that began on another stream.

use super::entry::Entry;
use super::event::Breach;
use super::machine::{Attempt, Phase};
use crate::decider::{Decided, Source};
use crate::page::Page;
use crate::progress::{Closing, Move, Signs};
use crate::protocol::Observation;

/// What the worker has kept of an attempt.
#[derive(Clone, Debug, Default)]
pub struct Resume {
    /// The history entry of each decision, in order.
    pub history: Vec<Vec<u8>>,
    /// The observations that the first and the last step answered.
    pub first: Option<Observation>,
    pub previous: Option<Observation>,
}

impl Attempt {
    pub fn resume(&mut self, resume: Resume) -> Result<(), Breach> {
        for (number, bytes) in (1..).zip(&resume.history) {
            let mut entry = Entry::read(bytes, number)?;
            self.asked.latest = std::mem::take(&mut entry.asked);
            self.asked.close_decision();
            self.join_parts_into(&entry.parts);
            if matches!(self.phase, Phase::Closed(_)) {
                return Err(Breach::ForeignEntry(number));
            }
            self.phase = match entry.restore(&mut self.progress, &mut self.router) {
                Some(closing @ Closing::Finish { .. }) if self.progress.awaits_verify() => {
                    Phase::Verifying(Box::new(Decided::certain(
                        Move::Close(closing),
                        Source::Literal,
                    )))
                }
                Some(closing) => Phase::Closed(closing),
                None => Phase::Observing,
            };
            if self.progress.steps.len() > self.progress.limits.steps as usize {
                return Err(Breach::ForeignEntry(number));
            }
        }
        self.decisions = resume.history.len() as u32;
        if self.progress.steps.is_empty() {
            return Ok(());
        }

        let aim = self.aim();
        let first = Page::new(resume.first.ok_or(Breach::NoPages)?, &aim)?;
        let previous = Page::new(resume.previous.ok_or(Breach::NoPages)?, &aim)?;
        if let Some(router) = &mut self.router {
            router.begin(&first, false);
            router.take_values(&previous);
        }
        self.progress.signs = Signs::of(&previous);
        self.before = Some(previous.summary);
        Ok(())
    }
}
