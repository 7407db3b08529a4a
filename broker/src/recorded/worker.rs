//! Plays a recorded pass to an attempt in memory. The attempt must choose the recorded actions, on
//! the same elements, since only those are known to lead to the recorded pages.

use super::recording::{CURE, Pass, RecordedStep};
use super::stand_in;
use crate::wire;
use anyhow::{Context, Result, bail, ensure};
use decision_broker_engine::attempt::{Attempt, Chooser, Effect, Event, Opening, Outcome};
use decision_broker_engine::decider::{Questions, Source};
use decision_broker_engine::progress::Limits;
use decision_broker_engine::protocol::OutcomeKind;
use decision_broker_engine::route::Route;
use decision_broker_proto::v1::{self, action::Argument, attempt_request::Message};
use std::sync::Arc;
use std::time::Duration;

/// 3 December 2026, 21:15.
const NOW: i64 = 1_796_332_500;

/// For one step: how often the attempt may look again, and how often it may ask.
const MAX_TURNS: usize = 100;

/// A completed attempt.
pub struct Played {
    pub outcome: Outcome,
    pub questions: Vec<Questions>,
    /// Who made each decision.
    pub sources: Vec<Source>,
}

struct Worker {
    attempt: Attempt,
    elapsed: Duration,
    decisions: u32,
    questions: Vec<Questions>,
}

pub fn play(pass: &Pass, route: Option<Route>, chooser: Chooser) -> Result<Played> {
    let start = wire::attempt::start(pass.start.0.clone());
    let opening = Opening::new(&start, Limits::default())?;
    let mut worker = Worker {
        attempt: opening.begin(route.map(Arc::new), chooser, NOW),
        elapsed: Duration::ZERO,
        decisions: 0,
        questions: Vec::new(),
    };
    let sources = pass.steps.iter().map(|step| worker.take(step));
    let sources = sources.collect::<Result<_>>()?;
    let verification = Message::Verification(pass.verification.0.clone());
    let Effect::End(outcome) = worker.send(verification)? else {
        bail!("the attempt went on after its verification");
    };
    let ending = &outcome.ending;
    ensure!(ending.kind == OutcomeKind::Completed, "{ending:?}");
    Ok(Played {
        outcome: *outcome,
        questions: worker.questions,
        sources,
    })
}

impl Worker {
    fn handle(&mut self, event: Event) -> Result<Effect> {
        Ok(self.attempt.handle(event, self.elapsed)?)
    }

    fn send(&mut self, message: Message) -> Result<Effect> {
        if let ended @ Effect::End(_) = self.handle(Event::Sent)? {
            return Ok(ended);
        }
        self.handle(wire::attempt::event(message, self.attempt.expects())?)
    }

    /// The page stays as it was last seen.
    fn look(&mut self, step: &RecordedStep, looks: usize) -> Result<Effect> {
        let seen = step.observations.get(looks).or(step.observations.last());
        self.send(Message::Observation(v1::Observation {
            after_decision: self.decisions,
            ..seen.context("a step has no observation")?.0.clone()
        }))
    }

    /// Returns who chose the step's action.
    fn take(&mut self, step: &RecordedStep) -> Result<Source> {
        let (wanted, mut looks) = (&step.description, 0);
        let mut effect = self.look(step, looks)?;
        for _ in 0..MAX_TURNS {
            effect = match effect {
                Effect::Ask(questions) => {
                    let answers = stand_in::answer(&questions, step)?;
                    self.questions.push(questions);
                    self.handle(Event::Answered(Ok(answers)))?
                }
                Effect::Send(decision) => {
                    self.decisions = decision.number;
                    let action = wire::attempt::action(decision.action);
                    if let Some(grounds) = decision.grounds {
                        let (chosen, recorded) = (&decision.description, &step.action.0);
                        ensure!(
                            (chosen, &action) == (wanted, recorded),
                            "the action is not the one recorded; if that is meant, {CURE}\n\
                             was: {wanted}, {recorded:?}\nis: {chosen}, {action:?}"
                        );
                        return Ok(grounds.source);
                    }
                    looks += 1;
                    // A worker waits only until the page changes.
                    if let Some(Argument::WaitMs(time)) = action.argument
                        && looks >= step.observations.len()
                    {
                        self.elapsed += Duration::from_millis(time.into());
                    }
                    self.look(step, looks)?
                }
                Effect::End(outcome) => bail!("it ended before `{wanted}`: {:?}", outcome.ending),
                Effect::Listen => bail!("an observation got no answer before `{wanted}`"),
            };
        }
        bail!("nothing was decided in place of `{wanted}`")
    }
}
