//! The attempt's state machine.

use super::asked::AskedLog;
use super::event::{Breach, Effect, Event, Expected, Forbidden};
use crate::decider::{Candidate, Decided, Decider, PendingDecision, Source};
use crate::page::{Page, PageDiff, PageSummary};
use crate::progress::{Closing, Ending, Progress, Signs, Step};
use crate::protocol::{Observation, OutcomeKind, Verb, Verification};
use crate::route::{AskReason, Departure, Next, Route, Router};
use crate::text::moment::Moment;
use crate::text::{clip, quote};
use std::sync::Arc;
use std::time::Duration;

/// An attempt is `Observing` until a page arrives. If the route or the decider has a move for it at
/// once, that is sent and the attempt is `Observing` again; if a model has to be asked first, it is
/// `Asking` meanwhile. A decision to finish or stop makes it `Closed`, where it stays until the
/// claim is judged. A part that has its own `verify` ends by way of `Verifying`. It may be `Ended` from anywhere.
pub(super) enum Phase {
    Observing,
    Asking(Box<dyn PendingDecision>, Box<AskedStep>),
    /// The current part is over, if its own `verify` agrees.
    Verifying(Box<Decided>),
    Closed(Closing),
    Ended,
}

/// The step that has been put to the decider.
pub(super) struct AskedStep {
    pub page: Page,
    pub part: usize,
    pub reason: AskReason,
    /// How the page departs from the step that the route could not take.
    pub lost: Option<Departure>,
    /// The route could, and only wants the page judged.
    pub is_confirmation: bool,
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
    pub(super) decider: Box<dyn Decider>,
    /// Absent if the test has turned routes off, or an earlier release began the attempt.
    pub(super) router: Option<Router>,
    pub(super) is_strict: bool,
    /// A model taught the stored route, and this broker has none.
    pub(super) lacks_routes_model: bool,
    /// When it began.
    now: Moment,
    pub(super) phase: Phase,
    pub(super) decisions: u32,
    /// The page that the last action was chosen on.
    pub(super) before: Option<Arc<PageSummary>>,
    pub(super) latest: Option<Arc<PageSummary>>,
    pub(super) candidates: Vec<Candidate>,
    pub(super) forbidden: Option<Box<Forbidden>>,
    pub(super) asked: AskedLog,
}

impl Attempt {
    pub(super) fn new(
        progress: Progress,
        decider: Box<dyn Decider>,
        router: Option<Router>,
        is_strict: bool,
        now: Moment,
    ) -> Self {
        Attempt {
            progress,
            decider,
            router,
            is_strict,
            lacks_routes_model: false,
            now,
            phase: Phase::Observing,
            decisions: 0,
            before: None,
            latest: None,
            candidates: Vec::new(),
            forbidden: None,
            asked: AskedLog::default(),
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

    pub fn may_start_early(&self) -> bool {
        self.router.as_ref().is_some_and(Router::may_start_early)
    }

    pub fn has_route(&self) -> bool {
        self.router.as_ref().is_some_and(Router::has_route)
    }

    pub fn followed_variant_id(&self) -> Option<String> {
        self.router.as_ref()?.followed_variant_id()
    }

    /// Goes on along a lent route, if it has none and has just been told to take one of that
    /// route's actions.
    pub fn join(&mut self, route: Arc<Route>) -> bool {
        let is_acting = |step: &Step| step.verb != Verb::Wait && step.effect.is_none();
        let may_join = !self.has_route() && self.progress.steps.last().is_some_and(is_acting);
        may_join
            && route.parts == self.progress.aim.parts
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
            Event::WorkerFailed(error) => {
                Err(Ending::new(OutcomeKind::Unavailable, clip(&error, 4000)).into())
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
        let (report, is_early) = (observation.last_action.take(), observation.is_early);
        let page = Page::new(observation, &self.aim()).map_err(Breach::Page)?;
        self.latest = Some(page.summary.clone());
        self.progress.signs = Signs::of(&page);
        if let Some(before) = &self.before {
            let report = report.ok_or(Breach::NoReport)?;
            let diff = PageDiff::between(before, &page, &report.flashed, self.now);
            self.progress.observe(&diff, &report)?;
            if let Some(router) = &mut self.router {
                router.observe(&self.progress, before, &diff, &report);
            }
        } else if let Some(router) = &mut self.router {
            router.begin(&page, is_early);
        }
        self.progress.check_page_errors()?;
        Ok(page)
    }

    pub(super) fn next(&mut self, page: Page, elapsed: Duration) -> Result<Effect, Ending> {
        let next = match &mut self.router {
            Some(router) => (router.next(&mut self.progress, &page, elapsed))
                .map_err(|fault| self.as_departure(fault))?,
            None => Next::Ask(AskReason::NoRoute),
        };
        match next {
            Next::LookAgain(time) => Ok(self.look_again(&page, time, Vec::new())),
            Next::Resolve(names) => Ok(self.look_again(&page, Duration::ZERO, names)),
            Next::Replay(next) => self.take(page, Decided::certain(*next, Source::Route)),
            Next::Ask(reason) => self.ask(page, reason, false, elapsed),
            Next::Confirm(reason) => self.ask(page, reason, true, elapsed),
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
