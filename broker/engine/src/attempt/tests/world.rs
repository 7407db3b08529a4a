//! A worker that shows outlines for pages, and a model that picks what it is told to.

use crate::attempt::{
    Attempt, Chooser, Decision, Effect, Event, Expected, Opening, Outcome, Resume,
};
use crate::decider::{Answers, Questions, Source};
use crate::page::fixture::observation;
use crate::progress::Limits;
use crate::protocol::{
    ActionReport, Argument, Observation, OutcomeKind, Start, Verb, Verification,
};
use crate::route::Route;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;

pub const JEV: Chooser = Chooser::jev(255);

/// 3 December 2026, 21:15.
const NOW: i64 = 1_796_332_500;

pub fn aim(text: &str) -> Start {
    Start {
        aim: text.into(),
        url: "/".into(),
        ..Start::default()
    }
}

pub struct Run {
    pub attempt: Attempt,
    pub now: Duration,
    /// What the last action is reported to have done.
    pub report: ActionReport,
    /// What a worker keeps for resuming.
    pub kept: Resume,
    last: Option<Observation>,
    effect: Effect,
    /// The answers about a finished part, until those about the next are given.
    held: Option<Answers>,
}

impl Run {
    pub fn new(start: &Start, route: Option<&Route>, chooser: Chooser) -> Run {
        // As from the store.
        let route = route.map(|route| Arc::new(Route::parse(route.to_json().as_bytes()).unwrap()));
        let opening = Opening::new(start, Limits::default()).unwrap();
        Run {
            attempt: opening.begin(route, chooser, NOW),
            now: Duration::ZERO,
            report: ActionReport::default(),
            kept: Resume::default(),
            last: None,
            effect: Effect::Listen,
            held: None,
        }
    }

    pub fn cold(text: &str) -> Run {
        Run::new(&aim(text), None, JEV)
    }

    pub fn warm(text: &str, route: &Route) -> Run {
        Run::new(&aim(text), Some(route), JEV)
    }

    /// Goes on in `other`, as on another replica.
    pub fn moves_to(self, mut other: Run) -> Run {
        other.attempt.resume(self.kept.clone()).unwrap();
        Run {
            attempt: other.attempt,
            ..self
        }
    }

    pub fn gets(&mut self, event: Event) -> &mut Run {
        self.effect = self.attempt.handle(event, self.now).unwrap();
        if let Effect::Send(decision) = &self.effect {
            self.kept.history.push(decision.history_entry.clone());
            if decision.action.verb != Verb::LookAgain {
                self.kept.previous = self.last.clone();
                self.kept.first = self.kept.first.take().or(self.last.clone());
            }
        }
        self
    }

    pub fn observation(&self, outline: &str) -> Observation {
        Observation {
            after_decision: self.kept.history.len() as u32,
            last_action: Some(self.report.clone()),
            ..observation(outline)
        }
    }

    pub fn sees_page(&mut self, observation: Observation) -> &mut Run {
        self.last = Some(observation.clone());
        self.gets(Event::Observed(Box::new(observation)))
    }

    pub fn sees(&mut self, outline: &str) -> &mut Run {
        self.sees_page(self.observation(outline))
    }

    /// Looks again for as long as it is told to, at a page that does not change.
    pub fn waits_on(&mut self, outline: &str) -> &mut Run {
        self.sees(outline);
        while let Some(time) = self.looks_again() {
            self.now += time;
            self.sees(outline);
        }
        self
    }

    pub fn looks_again(&self) -> Option<Duration> {
        let Effect::Send(decision) = &self.effect else {
            return None;
        };
        match (decision.action.verb, &decision.action.argument) {
            (Verb::LookAgain, Some(Argument::WaitMs(time))) => {
                Some(Duration::from_millis((*time).into()))
            }
            _ => None,
        }
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.effect, Effect::End(_))
    }

    pub fn is_asking(&self) -> bool {
        matches!(self.effect, Effect::Ask(_))
    }

    /// The model, if it is asked, and `verify`, if there is one, are both satisfied.
    #[track_caller]
    pub fn passes(&mut self) -> Outcome {
        while self.is_asking() {
            self.is_done();
        }
        if self.attempt.expects() == Expected::Verification {
            self.verifies(true);
        }
        let outcome = self.outcome();
        assert_eq!(outcome.ending.kind, OutcomeKind::Completed, "{outcome:?}");
        outcome
    }

    #[track_caller]
    pub fn questions(&self) -> &Questions {
        match &self.effect {
            Effect::Ask(questions) => questions,
            other => panic!("no model is asked: {other:?}"),
        }
    }

    #[track_caller]
    pub fn question(&self, id: &str) -> Value {
        let asked = &self.questions().questions;
        let is_it = |asked: &str| match self.held {
            Some(_) => asked.starts_with(&format!("{id}_part")),
            None => asked == id,
        };
        let (_, json) = asked.iter().find(|(asked, _)| is_it(asked)).unwrap();
        serde_json::from_str(json).unwrap()
    }

    /// Each choice takes the first option whose name or description has one of its picks, and
    /// otherwise its last.
    #[track_caller]
    fn answer_with<'a>(&self, opinion: impl Fn(&str) -> (Vec<&'a str>, f64)) -> Answers {
        let answer = |(id, json): &(String, String)| {
            let question: Value = serde_json::from_str(json).unwrap();
            let task = question["instructions"]
                .as_str()
                .unwrap()
                .lines()
                .next()
                .unwrap();
            let part = task
                .strip_prefix("Task: ")
                .unwrap()
                .rsplit("; ")
                .next()
                .unwrap();
            let (picks, complete) = opinion(part);
            let Some(options) = question["criteria"].as_object() else {
                return (id.clone(), Arc::new(json!({"noul": complete})));
            };
            let is_picked = |(name, description): &(&String, &Value)| {
                let description = description.as_str().unwrap();
                picks
                    .iter()
                    .any(|pick| name == pick || description.contains(pick))
            };
            let (name, _) = options
                .iter()
                .find(is_picked)
                .or(options.iter().next_back())
                .unwrap();
            (
                id.clone(),
                Arc::new(json!({"choice": name, "probabilities": {name: 0.9}})),
            )
        };
        self.questions().questions.iter().map(answer).collect()
    }

    /// For each part, by its first words: what the model picks, and how complete it finds the part.
    #[track_caller]
    pub fn answers_once(&mut self, opinions: &[(&str, &str, f64)]) -> &mut Run {
        let answers = self.answer_with(|part| {
            let (_, pick, complete) = opinions
                .iter()
                .find(|(words, ..)| part.starts_with(words))
                .unwrap();
            (vec![*pick], *complete)
        });
        self.gets(Event::Answered(Ok(answers)))
    }

    /// The same, for as long as the model is asked.
    #[track_caller]
    pub fn says(&mut self, opinions: &[(&str, &str, f64)]) -> &mut Run {
        while self.is_asking() {
            self.answers_once(opinions);
        }
        self
    }

    /// Answers for one part, and for a value that is then asked for. A part that is found complete
    /// leaves the questions about the next, in the same call, to the next answers.
    #[track_caller]
    pub fn answers(&mut self, picks: &[&str], complete: f64) -> &mut Run {
        let mut answers = self.answer_with(|_| (picks.into(), complete));
        let ahead = answers.keys().position(|id| id.starts_with("next_part"));
        match (self.held.take(), ahead) {
            (Some(held), _) => answers.extend(held),
            (None, Some(ahead)) if ahead > 0 && complete > 0.95 => {
                answers.truncate(ahead);
                self.held = Some(answers);
                return self;
            }
            _ => {}
        }
        self.gets(Event::Answered(Ok(answers)));
        match self.is_asking() && self.questions().questions[0].0.starts_with("value") {
            true => self.answers(picks, complete),
            false => self,
        }
    }

    #[track_caller]
    pub fn picks(&mut self, pick: &str) -> &mut Run {
        self.answers(&[pick], 0.0)
    }

    #[track_caller]
    pub fn is_done(&mut self) -> &mut Run {
        self.answers(&[], 0.97)
    }

    #[track_caller]
    pub fn decision(&self) -> &Decision {
        match &self.effect {
            Effect::Send(decision) => decision,
            other => panic!("nothing is decided: {other:?}"),
        }
    }

    #[track_caller]
    pub fn replays(&self, description: &str) {
        let decision = self.decision();
        let source = decision.grounds.as_ref().map(|grounds| grounds.source);
        assert_eq!(
            (decision.description.as_str(), source),
            (description, Some(Source::Route))
        );
    }

    pub fn verifies(&mut self, passed: bool) -> &mut Run {
        self.gets(Event::Sent);
        self.gets(Event::Verified(Verification {
            passed,
            ..Verification::default()
        }))
    }

    #[track_caller]
    pub fn outcome(&mut self) -> Outcome {
        if matches!(self.effect, Effect::Send(_)) {
            self.gets(Event::Sent);
        }
        match std::mem::replace(&mut self.effect, Effect::Listen) {
            Effect::End(outcome) => *outcome,
            other => panic!("it has not ended: {other:?}"),
        }
    }
}

/// A click on the first page, after which the second shows and the model is satisfied.
pub struct Story<'a> {
    pub start: Start,
    pub before: &'a str,
    pub click: &'a str,
}

impl<'a> Story<'a> {
    pub fn new(text: &str, before: &'a str, click: &'a str) -> Self {
        Story {
            start: aim(text),
            before,
            click,
        }
    }

    /// The run as it stands once the page after the click has been waited on.
    pub fn run(&self, route: Option<&Route>, after: &str, report: ActionReport) -> Run {
        let mut run = Run::new(&self.start, route, JEV);
        run.waits_on(self.before);
        if run.is_asking() {
            run.picks(self.click);
        }
        run.report = report;
        run.waits_on(after);
        run
    }

    /// The route after a passing run to each of the pages.
    pub fn learn(&self, afters: &[&str]) -> Route {
        let mut route = None;
        for after in afters {
            let mut run = self.run(route.as_ref(), after, ActionReport::default());
            route = run.passes().learned.or(route);
        }
        route.unwrap()
    }

    pub fn is_free(&self, route: &Route, after: &str) -> bool {
        !self
            .run(Some(route), after, ActionReport::default())
            .is_asking()
    }
}

/// The route of "Save it": a click on Save, after which "Saved" shows.
pub fn saving() -> Route {
    let mut run = Run::cold("Save it");
    run.sees("button Save").picks("\"Save\"");
    run.sees("button Save\ntext Saved")
        .is_done()
        .outcome()
        .learned
        .unwrap()
}
