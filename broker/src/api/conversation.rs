//! One attempt from `accepted` to its outcome, under the broker's own clock.

use super::Broker;
use super::link::{Link, Over};
use super::opening::begin;
use crate::access::Access;
use crate::attempt::{Attempt, Closing, Ending, Entry, Signs};
use crate::broker::now_ms;
use crate::decider::jev::{Bought, Jev};
use crate::decider::{Decided, Move, add_usage, literal};
use crate::page::{Argument, Choice, Page, Recap};
use crate::route::{MAX_ROUTE_BYTES, Next, Progress, Router};
use crate::store::{AttemptRow, Record, Stage, Tally};
use crate::telemetry::{metrics, short_name, spans};
use crate::upstream::UpstreamError;
use crate::words::{clip, label};
use decision_broker_proto::v1::attempt_request::Message as Request;
use decision_broker_proto::v1::attempt_response::Message as Response;
use decision_broker_proto::v1::{
    Accepted, Action, Candidate, Decision, Outcome, OutcomeKind, Source, TraceStep, Usage, Verb,
};
use opentelemetry::{Context, context::FutureExt};
use serde::{Deserialize, Serialize};
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, timeout_at};
use tonic::Status;

const CANDIDATES: usize = 5;

pub struct Conversation {
    pub broker: Arc<Broker>,
    pub row: AttemptRow,
    pub attempt: Attempt,
    pub deadline: Instant,
    /// Absent if the literal decider decides.
    pub jev: Option<Jev>,
    /// Absent if the test has turned routes off.
    pub router: Option<Router>,
    pub is_strict: bool,
    pub decisions: u32,
    /// The page that the last action was chosen on.
    pub page: Option<Recap>,
    pub closing: Option<Closing>,
    /// What the decisions sent so far cost.
    pub usage: Usage,
    pub candidates: Vec<Candidate>,
    pub tally: Tally,
    pub span: Context,
}

/// What a decision's `history_entry` holds.
#[derive(Serialize, Deserialize)]
pub struct HistoryEntry {
    pub attempt: Entry,
    pub closing: Option<Closing>,
    pub route: Option<Progress>,
}

pub async fn hold(broker: Arc<Broker>, access: Access, parent: Context, mut link: Link) {
    let begun =
        broker.handing_over.run_until_cancelled(Box::pin(begin(broker.clone(), access, &parent, &mut link))).await;
    let mut conversation = match begun.unwrap_or(Err(Over::Stopping)) {
        Ok(conversation) => conversation,
        Err(Over::Refused(status)) => return link.refuse(status).await,
        Err(Over::Ended(_)) => return link.refuse(Status::invalid_argument("the first message must be `start`")).await,
        Err(Over::Stopping) => return link.refuse(stopping()).await,
        Err(Over::Gone) => return,
    };
    let run =
        timeout_at(conversation.deadline, broker.handing_over.run_until_cancelled(conversation.run(&mut link))).await;
    let over = match run {
        Ok(Some(Ok(ending))) => Over::Ended(ending),
        Ok(Some(Err(over))) => over,
        Ok(None) => Over::Stopping,
        Err(_) => {
            let limit = humantime::format_duration(conversation.attempt.limits.time);
            Over::Ended(Ending::new(
                OutcomeKind::Timeout,
                format!("the aim was not reached within the time limit of {limit}"),
            ))
        }
    };
    // Boxed, so that an open attempt does not carry its size.
    Box::pin(conversation.conclude(over, link)).await;
}

fn stopping() -> Status {
    Status::unavailable("this replica is stopping; resume on another")
}

impl Conversation {
    async fn conclude(&mut self, over: Over, mut link: Link) {
        self.broker.journal.tally(&self.row.caller, std::mem::take(&mut self.tally));
        match over {
            Over::Ended(ending) => drop(link.send(Response::Outcome(self.end(ending).await)).await),
            Over::Gone => {
                self.store(Stage::WorkerGone, &Ending::new(OutcomeKind::Unavailable, "the worker went away")).await
            }
            Over::Stopping => link.refuse(stopping()).await,
            Over::Refused(status) => {
                self.store(Stage::Ended, &Ending::new(OutcomeKind::Unavailable, status.message())).await;
                link.refuse(status).await;
            }
        }
    }

    async fn run(&mut self, link: &mut Link) -> Result<Ending, Over> {
        let url = self.broker.config.link(&format!("/attempts/{}", self.row.caller.attempt));
        let timeout_ms = self.attempt.limits.time.as_millis() as u32;
        link.send(Response::Accepted(Accepted {
            attempt_id: self.row.caller.attempt.clone(),
            timeout_ms,
            brisk: self.is_brisk(),
            url,
        }))
        .await?;
        loop {
            match self.closing.clone() {
                Some(Closing::Stop { reason }) => return Ok(Ending::new(OutcomeKind::Stopped, reason)),
                Some(Closing::Finish { doubt }) => return self.judge_claim(link, doubt).await,
                None => {}
            }
            let page = self.observe(link).await?;
            let span = spans::step(&self.span);
            let elapsed =
                self.attempt.limits.time.saturating_sub(self.deadline.saturating_duration_since(Instant::now()));
            let next = self.router.as_mut().map_or(Next::Ask, |router| router.next(&mut self.attempt, &page, elapsed));
            let decided = match next {
                Next::LookAgain(time) => {
                    link.send(Response::Decision(self.look_again(&page, time, Vec::new()))).await?;
                    continue;
                }
                Next::Resolve(names) => {
                    link.send(Response::Decision(self.look_again(&page, Duration::ZERO, names))).await?;
                    continue;
                }
                Next::Replay(next) => Decided {
                    next,
                    source: Source::Route,
                    probability: 1.0,
                    candidates: Vec::new(),
                    page: String::new(),
                },
                // Boxed, so that an attempt which only replays does not carry its size.
                Next::Ask => Box::pin(self.ask_while_heard(link, &page).with_context(span.clone())).await?,
            };
            if let Some(names) = self.values_to_find(&page, &decided) {
                link.send(Response::Decision(self.look_again(&page, Duration::ZERO, names))).await?;
                continue;
            }
            let decision = self.take(&page, decided, &span)?;
            link.send(Response::Decision(decision)).await?;
            self.page = Some(page.recap);
        }
    }

    /// A decider may not close on a part whose values it could not see on the page, because they were not known yet.
    fn values_to_find(&self, page: &Page, decided: &Decided) -> Option<Vec<String>> {
        let closes = matches!(decided.next, Move::Close(_)) && decided.source != Source::Route;
        closes.then(|| self.attempt.deferred(page)).filter(|names| !names.is_empty())
    }

    fn is_brisk(&self) -> bool {
        self.router.as_ref().is_some_and(Router::is_brisk)
    }

    async fn ask_while_heard(&mut self, link: &mut Link, page: &Page) -> Result<Decided, Over> {
        tokio::select! {
            biased;
            decided = self.ask(page) => Ok(decided?),
            over = link.interrupted() => Err(over),
        }
    }

    /// Puts the step to the decider, unless the test forbids leaving the route.
    async fn ask(&mut self, page: &Page) -> Result<Decided, Ending> {
        let (part, lost) =
            (self.attempt.part(), self.router.as_ref().and_then(|router| router.lost(&self.attempt, page)));
        let departure = |router: &Router| router.departures().last().cloned();
        let forbid = |departure: String| {
            Ending::new(
                OutcomeKind::RouteChanged,
                format!("the page departs from the route, and `routes` is 'strict': {departure}"),
            )
        };
        if let Some(departure) = lost.clone().or_else(|| departure(self.router.as_ref()?)).filter(|_| self.is_strict) {
            return Err(forbid(departure));
        }
        let decided = self.decide(page).await.map_err(|ending| match &lost {
            Some(lost) => {
                Ending { reason: format!("{}. The route could not go on, as {lost}", ending.reason), ..ending }
            }
            None => ending,
        })?;
        let postponed =
            self.values_to_find(page, &decided).map(|_| Move::Close(Closing::Stop { reason: String::new() }));
        let Some(router) = &mut self.router else { return Ok(decided) };
        router.decided(&self.attempt, page, part, postponed.as_ref().unwrap_or(&decided.next));
        departure(router).filter(|_| self.is_strict).map_or(Ok(decided), |departure| Err(forbid(departure)))
    }

    fn look_again(&mut self, page: &Page, time: Duration, resolve: Vec<String>) -> Decision {
        if let Some(router) = self.router.as_mut().filter(|_| !resolve.is_empty()) {
            router.await_values(page);
        }
        self.decisions += 1;
        let choice = Choice::new(Verb::LookAgain, "Look again").with(Argument::WaitMs(time.as_millis() as u32));
        let action = Some(Action { resolve, ..choice.action(page) });
        let (number, history_entry) = (self.decisions, self.history_entry(false));
        Decision {
            number,
            action,
            description: choice.description,
            source: Source::Route.into(),
            history_entry,
            ..Decision::default()
        }
    }

    fn history_entry(&mut self, took_step: bool) -> Vec<u8> {
        let (attempt, route) = (self.attempt.entry(took_step), self.router.as_mut().map(Router::take_progress));
        serde_json::to_vec(&HistoryEntry { attempt, closing: self.closing.clone(), route }).unwrap_or_default()
    }

    async fn observe(&mut self, link: &mut Link) -> Result<Page, Over> {
        let mut observation = match link.receive().await? {
            Request::Observation(observation) => observation,
            other => return Err(Over::out_of_order("`observation`", &other)),
        };
        if observation.after_decision != self.decisions {
            let (got, last) = (observation.after_decision, self.decisions);
            return Err(Over::invalid(format!(
                "messages are out of order: the observation follows decision {got}, but the last was {last}"
            )));
        }
        let report = observation.last_action.take();
        let page = Page::new(observation, &self.attempt.aim.text()).map_err(Over::invalid)?;
        self.attempt.signs = Signs::of(&page);
        if let Some(before) = &self.page {
            let report = report.filter(|report| report.status != 0);
            let report = report
                .ok_or_else(|| Over::invalid("an observation after a decision needs `last_action` with a status"))?;
            self.attempt.observe(before, &page, &report)?;
            self.router.iter_mut().for_each(|router| router.observe(&self.attempt, before, &page, &report));
        } else if let Some(router) = &mut self.router {
            router.begin(&page);
        }
        self.attempt.check_page_errors()?;
        Ok(page)
    }

    async fn decide(&mut self, page: &Page) -> Result<Decided, Ending> {
        let Some(jev) = &mut self.jev else { return Ok(literal::decide(&mut self.attempt, page)) };
        jev.decide(&mut self.attempt, page).await.map_err(|error| {
            let kind = match error {
                _ if Instant::now() >= self.deadline => OutcomeKind::Timeout,
                UpstreamError::OverBudget(_) => OutcomeKind::OverBudget,
                UpstreamError::Store(_) | UpstreamError::Busy => OutcomeKind::Unavailable,
                _ => OutcomeKind::ModelError,
            };
            Ending::new(kind, error.to_string())
        })
    }

    /// Enters the decision in the history and the trace, unless a limit forbids it.
    fn take(&mut self, page: &Page, decided: Decided, span: &Context) -> Result<Decision, Ending> {
        let Decided { next, source, probability, candidates: menu, page: text } = decided;
        self.candidates = menu.iter().take(CANDIDATES).cloned().collect();
        let previous = self.attempt.steps.last().map(|step| step.line()).unwrap_or_default();
        let choice = match next {
            Move::Act(choice) => {
                let taken = self.attempt.take(page, &choice);
                taken.map_err(|it| Ending { reason: it.reason + &self.attempt.whereabouts(page), ..it })?;
                choice
            }
            Move::Close(closing) => match self.closing.insert(closing) {
                Closing::Finish { .. } => Choice::new(Verb::Finish, "Finish"),
                Closing::Stop { .. } => Choice::new(Verb::Stop, "Stop"),
            },
        };
        self.decisions += 1;
        self.tally.decisions += 1;
        self.tally.replayed += i64::from(source == Source::Route);
        metrics::decided(&self.row.caller.access.project, source);
        let Bought { usage, miss } = self.take_bought();
        let (number, source, description) = (self.decisions, source.into(), choice.sentence());
        let (usage, part, url) = (Some(usage), self.attempt.part_text().to_owned(), clip(&page.url, 300).into_owned());
        let step = TraceStep {
            number,
            description: description.clone(),
            source,
            usage,
            url,
            page: text,
            menu,
            previous,
            part: part.clone(),
        };
        spans::end_step(span, &step, self.broker.config.telemetry.page_content);
        let at_ms = now_ms();
        self.broker.journal.note(Record::Decision { caller: self.row.caller.clone(), at_ms, step });
        Ok(Decision {
            number,
            action: Some(choice.action(page)),
            description,
            source,
            probability,
            usage,
            candidates: self.candidates.clone(),
            part,
            history_entry: self.history_entry(self.closing.is_none()),
            brisk: self.is_brisk(),
            cache_miss: miss.map(|miss| miss.name().to_owned()).unwrap_or_default(),
        })
    }

    fn take_bought(&mut self) -> Bought {
        let bought = self.jev.as_mut().map(|jev| std::mem::take(&mut jev.bought)).unwrap_or_default();
        add_usage(&mut self.usage, bought.usage);
        bought
    }

    /// A claim is upheld by the test's `verify` if it has one, and otherwise only if the decider has no doubt.
    async fn judge_claim(&mut self, link: &mut Link, doubt: Option<String>) -> Result<Ending, Over> {
        let failure = if self.attempt.aim.verify {
            match link.receive().await? {
                Request::Verification(it) => {
                    self.attempt.signs.update(&it.troubles);
                    self.attempt.check_page_errors()?;
                    (!it.passed)
                        .then(|| format!("completion was claimed, but `verify` failed: {}", clip(&it.detail, 4000)))
                }
                other => return Err(Over::out_of_order("`verification`", &other)),
            }
        } else {
            self.attempt
                .lost_characters()
                .next()
                .or(doubt)
                .map(|doubt| format!("{doubt}; add `verify` to decide such a claim"))
        };
        Ok(failure.map_or_else(
            || Ending::new(OutcomeKind::Completed, ""),
            |reason| Ending::new(OutcomeKind::Unverified, reason),
        ))
    }

    fn healed(&self) -> Vec<String> {
        self.router.iter().flat_map(Router::departures).map(|departure| label(departure, 600)).collect()
    }

    async fn store(&self, stage: Stage, Ending { kind, reason }: &Ending) {
        let attempt = &self.row.caller.attempt;
        let (project, heals) = (&self.row.caller.access.project, self.healed().len());
        tracing::info!(
            attempt,
            project,
            outcome = short_name(kind.as_str_name()),
            steps = self.attempt.steps.len(),
            "attempt ended"
        );
        spans::end_attempt(&self.span, *kind);
        if stage == Stage::Ended {
            self.broker.count_attempt(project, &self.row.caller.test, *kind, heals);
        }
        self.broker
            .journal
            .keep(AttemptRow {
                stage,
                outcome: *kind,
                reason: label(reason, 2000),
                healed: self.healed(),
                ..self.row.clone()
            })
            .await;
    }

    async fn end(&mut self, ending: Ending) -> Outcome {
        let ending = self.attempt.explain(ending);
        self.take_bought();
        self.store(Stage::Ended, &ending).await;
        let answers_are_clear =
            matches!(ending.kind, OutcomeKind::Completed | OutcomeKind::OverBudget | OutcomeKind::Unavailable);
        if let Some(jev) = self.jev.as_ref().filter(|jev| !answers_are_clear && !jev.caller.access.is_read_only()) {
            jev.upstream.evict(&jev.used);
        }
        let is_kept = ending.kind == OutcomeKind::Completed && !self.row.caller.access.is_read_only();
        let route = self
            .router
            .as_mut()
            .filter(|_| is_kept)
            .and_then(|router| router.learned(&self.attempt))
            .map(|route| route.to_json());
        Outcome {
            healed: self.healed(),
            warnings: self.attempt.warnings(),
            route: route.filter(|json| json.len() <= MAX_ROUTE_BYTES).unwrap_or_default().into(),
            missing: self.router.iter().flat_map(Router::missing).cloned().collect(),
            kind: ending.kind.into(),
            reason: ending.reason,
            steps: self.attempt.steps.len() as u32,
            usage: Some(self.usage),
            part: self.attempt.part_text().into(),
            history: self.attempt.history(),
            candidates: self.candidates.clone(),
        }
    }
}
