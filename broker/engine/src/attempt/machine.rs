//! The attempt's state machine.

use super::entry::Entry;
use super::event::{
    Breach, Decision, Effect, Event, Expected, Forbidden, Grounds, Outcome, Scene, likeliest,
};
use crate::decider::{
    Answers, Candidate, Decided, Decider, Failure, FailureKind, PendingDecision, Source, Turn,
};
use crate::page::{Choice, Page, Recap};
use crate::progress::{Closing, Ending, Move, Progress, Signs, Step};
use crate::protocol::{Action, Argument, Observation, OutcomeKind, Verb, Verification};
use crate::route::{Departure, Next, Route, Router};
use crate::text::{clip, quote};
use std::sync::Arc;
use std::time::Duration;

/// An attempt is `Observing` until a page arrives. If the route or the decider has a move for it at
/// once, that is sent and the attempt is `Observing` again; if a model has to be asked first, it is
/// `Asking` meanwhile. A decision to finish or stop makes it `Closed`, where it stays until the
/// claim is judged. A part that has its own `verify` ends by way of `Verifying`. It may be `Ended` from anywhere.
pub(super) enum Phase {
    Observing,
    Asking(Box<dyn PendingDecision>, Box<Question>),
    /// The current part is over, if its own `verify` agrees.
    Verifying(Box<Decided>),
    Closed(Closing),
    Ended,
}

/// The step that has been put to the decider.
pub(super) struct Question {
    page: Page,
    part: usize,
    /// Why the route could not take it.
    lost: Option<Departure>,
    /// The route could, and only wants the page judged.
    is_confirmation: bool,
}

/// Why the attempt cannot go on.
enum Halt {
    Ended(Ending),
    Breach(Breach),
}

impl From<Ending> for Halt {
    fn from(ending: Ending) -> Self {
        Halt::Ended(ending)
    }
}

impl From<Breach> for Halt {
    fn from(breach: Breach) -> Self {
        Halt::Breach(breach)
    }
}

pub struct Attempt {
    pub(super) progress: Progress,
    decider: Box<dyn Decider>,
    /// Absent if the test has turned routes off.
    pub(super) router: Option<Router>,
    is_strict: bool,
    pub(super) phase: Phase,
    pub(super) decisions: u32,
    /// The page that the last action was chosen on.
    pub(super) before: Option<Arc<Recap>>,
    latest: Option<Arc<Recap>>,
    candidates: Vec<Candidate>,
    forbidden: Option<Box<Forbidden>>,
}

impl Attempt {
    pub(super) fn new(
        progress: Progress,
        decider: Box<dyn Decider>,
        router: Option<Router>,
        is_strict: bool,
    ) -> Self {
        Attempt {
            progress,
            decider,
            router,
            is_strict,
            phase: Phase::Observing,
            decisions: 0,
            before: None,
            latest: None,
            candidates: Vec::new(),
            forbidden: None,
        }
    }

    /// `elapsed` is the time since the attempt began, on whichever replica.
    pub fn handle(&mut self, event: Event, elapsed: Duration) -> Result<Effect, Breach> {
        match self.step(event, elapsed) {
            Ok(effect) => Ok(effect),
            Err(Halt::Ended(ending)) => Ok(Effect::End(Box::new(self.end(ending)))),
            Err(Halt::Breach(breach)) => Err(breach),
        }
    }

    pub fn expects(&self) -> Expected {
        match self.phase {
            Phase::Observing | Phase::Verifying(_) => Expected::Observation,
            Phase::Closed(Closing::Finish { .. }) if self.progress.aim.verify => {
                Expected::Verification
            }
            _ => Expected::Nothing,
        }
    }

    pub fn aim(&self) -> String {
        self.progress.aim.text()
    }

    pub fn time_limit(&self) -> Duration {
        self.progress.limits.time
    }

    pub fn count_steps(&self) -> usize {
        self.progress.steps.len()
    }

    /// Whether the worker may observe without waiting for the page to hold still.
    pub fn is_brisk(&self) -> bool {
        self.router.as_ref().is_some_and(Router::is_brisk)
    }

    pub fn has_route(&self) -> bool {
        self.router.as_ref().is_some_and(Router::has_route)
    }

    /// Goes on along a provisional route, if it has none and has just been told to take one of that
    /// route's actions.
    pub fn join(&mut self, route: Arc<Route>) -> bool {
        let is_acting = |step: &Step| step.verb != Verb::Wait && step.effect.is_none();
        let may_join = !self.has_route() && self.progress.steps.last().is_some_and(is_acting);
        may_join
            && self
                .router
                .as_mut()
                .is_some_and(|router| router.join(route))
    }

    pub fn departures(&self) -> &[Departure] {
        self.router.as_ref().map_or(&[], Router::departures)
    }

    fn step(&mut self, event: Event, elapsed: Duration) -> Result<Effect, Halt> {
        let expected = self.expects();
        let out_of_order = |got| Err(Breach::OutOfOrder { expected, got }.into());
        match event {
            Event::Sent => Ok(self.go_on()?),
            Event::Observed(mut observation) if expected == Expected::Observation => {
                let verification = observation.part_verification.take();
                let page = self.observe(*observation)?;
                match std::mem::replace(&mut self.phase, Phase::Observing) {
                    Phase::Verifying(decided) => {
                        let verification = verification.ok_or(Breach::NoPartVerification)?;
                        Ok(self.judge_part(&verification, *decided, page, elapsed)?)
                    }
                    _ => Ok(self.next(page, elapsed)?),
                }
            }
            Event::Verified(verification) if expected == Expected::Verification => {
                Err(self.judge_verification(&verification).into())
            }
            Event::Observed(_) => out_of_order("observation"),
            Event::Verified(_) => out_of_order("verification"),
            Event::Answered(answers) => {
                match std::mem::replace(&mut self.phase, Phase::Observing) {
                    Phase::Asking(inquiry, question) => {
                        Ok(self.hear(inquiry, *question, answers, elapsed)?)
                    }
                    phase => {
                        self.phase = phase;
                        out_of_order("answers")
                    }
                }
            }
            Event::GaveUp(reason) => {
                Err(Ending::new(OutcomeKind::Timeout, clip(&reason, 300)).into())
            }
            Event::OutOfTime => {
                let limit = humantime::format_duration(self.time_limit());
                let reason = format!("the aim was not reached within the time limit of {limit}");
                Err(Ending::new(OutcomeKind::Timeout, reason).into())
            }
        }
    }

    /// A claim is upheld by the test's `verify` if it has one, and otherwise only if nothing puts
    /// it in doubt.
    fn go_on(&self) -> Result<Effect, Ending> {
        match &self.phase {
            Phase::Closed(Closing::Stop { reason }) => {
                Err(Ending::new(OutcomeKind::Stopped, reason))
            }
            Phase::Closed(Closing::Finish { doubt }) if !self.progress.aim.verify => {
                let progress = &self.progress;
                let last = self.latest.as_deref().or(self.before.as_deref());
                let doubt = progress
                    .unverified_loss()
                    .or_else(|| progress.refusal(last))
                    .or(doubt.clone());
                let objection =
                    doubt.map(|doubt| format!("{doubt}; add `verify` to decide such a claim"));
                Err(judged(objection))
            }
            _ => Ok(Effect::Listen),
        }
    }

    fn judge_verification(&mut self, verification: &Verification) -> Ending {
        self.progress.signs.update(&verification.troubles);
        if let Err(ending) = self.progress.check_page_errors() {
            return ending;
        }
        let detail = clip(&verification.detail, 4000);
        let objection = format!("completion was claimed, but `verify` failed: {detail}");
        judged((!verification.passed).then_some(objection))
    }

    fn judge_part(
        &mut self,
        verification: &Verification,
        decided: Decided,
        page: Page,
        elapsed: Duration,
    ) -> Result<Effect, Ending> {
        if !verification.passed {
            let (part, detail) = (
                quote(self.progress.part_text()),
                clip(&verification.detail, 4000),
            );
            return Err(judged(Some(format!(
                "the `verify` of the part {part} failed: {detail}"
            ))));
        }
        self.progress.is_verified = true;
        if self.progress.on_last_part() {
            return self.take(page, decided);
        }
        self.progress.advance_to(self.progress.part() + 1);
        self.next(page, elapsed)
    }

    fn observe(&mut self, mut observation: Observation) -> Result<Page, Halt> {
        let follows = observation.after_decision;
        if follows != self.decisions {
            return Err(Breach::AfterOtherDecision {
                follows,
                last: self.decisions,
            }
            .into());
        }
        let report = observation.last_action.take();
        let page = Page::new(observation, &self.aim()).map_err(Breach::Page)?;
        self.latest = Some(page.recap.clone());
        self.progress.signs = Signs::of(&page);
        if let Some(before) = &self.before {
            let report = report.ok_or(Breach::NoReport)?;
            self.progress.observe(before, &page, &report)?;
            if let Some(router) = &mut self.router {
                router.observe(&self.progress, before, &page, &report);
            }
        } else if let Some(router) = &mut self.router {
            router.begin(&page);
        }
        self.progress.check_page_errors()?;
        Ok(page)
    }

    fn next(&mut self, page: Page, elapsed: Duration) -> Result<Effect, Ending> {
        let next = match &mut self.router {
            Some(router) => router.next(&mut self.progress, &page, elapsed),
            None => Next::Ask,
        };
        match next {
            Next::LookAgain(time) => Ok(self.look_again(&page, time, Vec::new())),
            Next::Resolve(names) => Ok(self.look_again(&page, Duration::ZERO, names)),
            Next::Replay(next) => self.take(page, Decided::certain(*next, Source::Route)),
            Next::Ask => self.ask(page, false, elapsed),
            Next::Confirm => self.ask(page, true, elapsed),
        }
    }

    /// Puts the step to the decider, unless the test forbids leaving the route.
    fn ask(
        &mut self,
        page: Page,
        is_confirmation: bool,
        elapsed: Duration,
    ) -> Result<Effect, Ending> {
        let router = self.router.as_mut();
        let lost = router.and_then(|router| router.lost(&mut self.progress, &page));
        self.check_strict(lost.as_ref())?;
        let question = Question {
            part: self.progress.part(),
            lost,
            is_confirmation,
            page,
        };
        let turn = self.decider.decide(&mut self.progress, &question.page);
        self.follow_turn(turn, question, elapsed)
    }

    fn check_strict(&self, lost: Option<&Departure>) -> Result<(), Ending> {
        let Some(departure) = lost.or(self.departures().last()).filter(|_| self.is_strict) else {
            return Ok(());
        };
        let reason =
            format!("the page departs from the route, and `routes` is 'strict': {departure}");
        Err(Ending::new(OutcomeKind::RouteChanged, reason))
    }

    fn hear(
        &mut self,
        inquiry: Box<dyn PendingDecision>,
        question: Question,
        answers: Result<Answers, Failure>,
        elapsed: Duration,
    ) -> Result<Effect, Ending> {
        let Failure { kind, mut reason } =
            match inquiry.take_answers(answers, &mut self.progress, &question.page) {
                Ok(turn) => return self.follow_turn(turn, question, elapsed),
                Err(failure) => failure,
            };
        let kind = match kind {
            _ if elapsed >= self.time_limit() => OutcomeKind::Timeout,
            FailureKind::OverBudget => OutcomeKind::OverBudget,
            FailureKind::Unavailable => OutcomeKind::Unavailable,
            FailureKind::TooLarge | FailureKind::Model => OutcomeKind::ModelError,
        };
        let is_in_time = kind != OutcomeKind::Timeout;
        if let Some(router) = &mut self.router
            && question.is_confirmation
            && is_in_time
            && router.waive(self.progress.aim.verify)
        {
            return self.next(question.page, elapsed);
        }
        if let Some(lost) = question.lost {
            reason += &format!(". The route could not go on, as {lost}");
        }
        Err(Ending::new(kind, reason))
    }

    /// The decider has finished a part, and the route may have the next.
    fn may_rejoin(&self, question: &Question) -> bool {
        self.has_route() && self.progress.part() > question.part
    }

    fn rejoin(&mut self, question: Question, elapsed: Duration) -> Result<Effect, Ending> {
        if let Some(router) = &mut self.router {
            router.decided(None, question.part, &mut self.progress, &question.page);
        }
        self.check_strict(None)?;
        self.next(question.page, elapsed)
    }

    fn follow_turn(
        &mut self,
        turn: Turn,
        question: Question,
        elapsed: Duration,
    ) -> Result<Effect, Ending> {
        let decided = match turn {
            Turn::Decided(decided) => *decided,
            Turn::Asking(..) if self.may_rejoin(&question) => {
                return self.rejoin(question, elapsed);
            }
            Turn::Asking(questions, inquiry) => {
                self.phase = Phase::Asking(inquiry, Box::new(question));
                return Ok(Effect::Ask(questions));
            }
        };
        let Question { page, part, .. } = question;
        // A decider may not close on a part whose values it could not see, as they were not known.
        let unknown = match decided.next {
            Move::Close(_) => self.progress.deferred(&page),
            Move::Act(_) => Vec::new(),
        };
        if let Some(router) = &mut self.router {
            let next = unknown.is_empty().then_some(&decided.next);
            router.decided(next, part, &mut self.progress, &page);
        }
        self.check_strict(None)?;
        if unknown.is_empty() {
            self.take(page, decided)
        } else {
            Ok(self.look_again(&page, Duration::ZERO, unknown))
        }
    }

    fn look_again(&mut self, page: &Page, time: Duration, resolve: Vec<String>) -> Effect {
        if let Some(router) = self.router.as_mut().filter(|_| !resolve.is_empty()) {
            router.await_values(page);
        }
        let verify_part = matches!(self.phase, Phase::Verifying(_)).then(|| self.progress.part());
        let time = Argument::WaitMs(time.as_millis() as u32);
        let choice = Choice::plain(Verb::LookAgain, "Look again").with(time);
        let action = Action {
            resolve,
            verify_part,
            ..choice.action(page)
        };
        self.send(action, choice.description, None)
    }

    /// Enters the move in the history, unless a limit forbids it.
    fn take(&mut self, page: Page, decided: Decided) -> Result<Effect, Ending> {
        if matches!(decided.next, Move::Close(Closing::Finish { .. }))
            && self.progress.awaits_verify()
        {
            self.phase = Phase::Verifying(Box::new(decided));
            return Ok(self.look_again(&page, Duration::ZERO, Vec::new()));
        }
        self.candidates = likeliest(&decided.candidates).to_vec();
        let grounds = Grounds {
            source: decided.source,
            probability: decided.probability,
            menu: decided.candidates,
            completion: decided.completion,
            page: decided.page,
            scene: self.scene(&page.recap),
        };
        let choice = match decided.next {
            Move::Act(choice) => {
                if let Err(mut ending) = self.progress.take(&page, &choice) {
                    ending.reason += &self.progress.whereabouts(&page);
                    self.forbidden = Some(Box::new(Forbidden {
                        description: choice.sentence(),
                        grounds,
                    }));
                    return Err(ending);
                }
                choice
            }
            Move::Close(closing) => {
                let choice = match closing {
                    Closing::Finish { .. } => Choice::plain(Verb::Finish, "Finish"),
                    Closing::Stop { .. } => Choice::plain(Verb::Stop, "Stop"),
                };
                self.phase = Phase::Closed(closing);
                choice
            }
        };
        let action = choice.action(&page);
        self.before = Some(page.recap);
        Ok(self.send(action, choice.sentence(), Some(grounds)))
    }

    fn scene(&self, recap: &Arc<Recap>) -> Scene {
        let previous = self.progress.steps.last();
        Scene {
            part: self.progress.part_text().into(),
            recap: recap.clone(),
            previous: previous.map(Step::line).unwrap_or_default(),
            previous_result: previous.map(Step::result).unwrap_or_default(),
        }
    }

    fn send(&mut self, action: Action, description: String, grounds: Option<Grounds>) -> Effect {
        let closing = match &self.phase {
            Phase::Closed(closing) => Some(closing),
            Phase::Verifying(decided) => match &decided.next {
                Move::Close(closing) => Some(closing),
                Move::Act(_) => None,
            },
            _ => None,
        };
        let took_step = grounds.is_some() && closing.is_none();
        let entry = Entry::of(&self.progress, took_step, closing, self.router.as_mut());
        self.decisions += 1;
        Effect::Send(Box::new(Decision {
            number: self.decisions,
            action,
            description,
            history_entry: entry.to_bytes(),
            is_brisk: self.is_brisk(),
            grounds,
        }))
    }

    fn end(&mut self, ending: Ending) -> Outcome {
        let is_closed = matches!(self.phase, Phase::Closed(_));
        let scene = self.latest.as_ref().filter(|_| !is_closed);
        let scene = scene.map(|recap| self.scene(recap));
        self.phase = Phase::Ended;
        let ending = self.progress.explain(ending);
        let is_completed = ending.kind == OutcomeKind::Completed;
        let mut healed = self.departures().to_vec();
        let mut warnings = self.progress.warnings();
        let mut learned = None;
        match &mut self.router {
            Some(router) if is_completed => {
                learned = router.learned(self.progress.aim.verify);
                warnings.extend(router.notes());
            }
            Some(router) => healed.extend_from_slice(router.unexplained()),
            None => {}
        }
        Outcome {
            learned,
            ending,
            part: self.progress.part_text().into(),
            history: self.progress.history(),
            candidates: self.candidates.clone(),
            healed,
            missing: self
                .router
                .iter()
                .flat_map(Router::missing)
                .cloned()
                .collect(),
            warnings,
            scene,
            forbidden: self.forbidden.take(),
        }
    }
}

/// How a claim of completion ends.
fn judged(objection: Option<String>) -> Ending {
    match objection {
        Some(reason) => Ending::new(OutcomeKind::Unverified, reason),
        None => Ending::new(OutcomeKind::Completed, ""),
    }
}
