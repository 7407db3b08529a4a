//! What is kept of an attempt's steps, for the people who look at it later.

use super::broker::now_ms;
use super::held_steps::HeldSteps;
use crate::ledger::Caller;
use crate::store::{Journal, Packer, Record};
use crate::wire;
use decision_broker_engine::attempt::{Grounds, PageSummary, Whereabouts};
use decision_broker_engine::decider::Source;
use decision_broker_engine::text::clip;
use decision_broker_proto::v1::TraceStep;
use std::sync::Arc;

/// Most replays pass, and nobody looks at their pages. So those wait here for the attempt's end.
pub struct Trace {
    journal: Journal,
    caller: Arc<Caller>,
    packer: Packer,
    replayed: HeldSteps,
}

fn without_page(whereabouts: Whereabouts) -> TraceStep {
    TraceStep {
        url: clip(&whereabouts.summary.url, 300).into(),
        part: whereabouts.part,
        previous: whereabouts.previous,
        previous_result: whereabouts.previous_result,
        ..TraceStep::default()
    }
}

pub fn step_at(whereabouts: Whereabouts) -> TraceStep {
    TraceStep {
        page: whereabouts.summary.sketch(),
        ..without_page(whereabouts)
    }
}

pub fn step_on(grounds: Grounds) -> TraceStep {
    let step = match grounds.source {
        Source::Route => without_page(grounds.whereabouts),
        _ if grounds.page.is_empty() => step_at(grounds.whereabouts),
        _ => TraceStep {
            page: grounds.page,
            ..without_page(grounds.whereabouts)
        },
    };
    TraceStep {
        menu: wire::attempt::candidates(grounds.menu),
        completion: grounds.completion,
        asked: grounds.asked,
        ..step
    }
}

impl Trace {
    pub fn new(journal: Journal, caller: Arc<Caller>) -> Self {
        Trace {
            journal,
            caller,
            packer: Packer::default(),
            replayed: HeldSteps::default(),
        }
    }

    pub fn note(&mut self, step: TraceStep, summary: Arc<PageSummary>) {
        if step.page.is_empty() {
            self.replayed.push(&step, summary.sketch());
        }
        self.write(step);
    }

    /// For an attempt that failed or healed.
    pub fn keep_replayed_pages(&mut self) {
        for step in std::mem::take(&mut self.replayed).into_steps() {
            self.write(step);
        }
    }

    fn write(&mut self, step: TraceStep) {
        self.journal.note(Record::Decision {
            caller: self.caller.clone(),
            at_ms: now_ms(),
            step: self.packer.pack(step),
        });
    }
}
