//! One attempt under the broker's own clock: its route from the store, its questions to Jev, and
//! its decisions in the journal, the metrics and the spans.

use super::attempt_id;
use super::broker::{Broker, count_attempt, now_ms};
use super::heavy::{Busy, heavy_if_large};
use super::learned::Learned;
use super::questioner::{Bought, Questioner, add_usage};
use super::resumption::{self, Standing};
use super::routes::{Lookup, Unreadable, find_route};
use super::sharing::{FOLLOWED_IN_VAIN, Sharing};
use super::trace::{self, Trace};
use crate::access::Access;
use crate::ledger::Caller;
use crate::store::{
    AttemptRow, END_NUMBER, Place, Record, RunKey, RunNews, Stage, StoreError, Tally,
};
use crate::telemetry::{metrics, spans};
use crate::upstream::Miss;
use crate::wire;
use decision_broker_engine::attempt::{
    Attempt, Breach, Chooser, Decision, Effect, Event, Expected, Forbidden, Grounds, Opening,
    Outcome, Resume, Scene,
};
use decision_broker_engine::course::{AimError, Ending};
use decision_broker_engine::decider::{Failure, FailureKind, Questions, Source};
use decision_broker_engine::route::Departure;
use decision_broker_engine::text::label;
use decision_broker_engine::worker::{OutcomeKind, Run, Start, TestId};
use decision_broker_proto::v1;
use opentelemetry::{Context, context::FutureExt};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use tokio::time::{Instant, timeout_at};
use uuid::Uuid;

/// For all the waits on the store before `accepted`. Released clients allow eight seconds, which
/// must also cover the token's lookup and the network.
const ACCEPT_WITHIN: Duration = Duration::from_secs(4);

/// What a worker asks for in its first message.
pub struct Request {
    pub start: Start,
    pub test: TestId,
    /// 0 on the test's first try.
    pub retry: u32,
    pub run: Run,
    pub resumption: Option<Resumption>,
}

pub struct Resumption {
    pub id: Uuid,
    pub elapsed: Duration,
    pub kept: Resume,
}

#[derive(Debug, thiserror::Error)]
pub enum BeginError {
    #[error(transparent)]
    Aim(#[from] AimError),
    #[error(transparent)]
    Resume(#[from] Breach),
    #[error("the attempt was begun with another token, so this one cannot resume it")]
    Foreign,
    #[error(transparent)]
    Store(#[from] StoreError),
    /// What its worker is to hear.
    #[error("the attempt has ended")]
    Ended(Box<(v1::Accepted, v1::Outcome)>),
    #[error(transparent)]
    Busy(#[from] Busy),
    #[error(transparent)]
    Route(#[from] Unreadable),
}

pub struct Pursuit {
    broker: Arc<Broker>,
    attempt: Attempt,
    row: AttemptRow,
    pub deadline: Instant,
    /// Absent if the literal decider decides.
    questioner: Option<Questioner>,
    /// What the decisions sent so far cost.
    usage: v1::Usage,
    tally: Tally,
    trace: Trace,
    /// What the route that it follows cost to learn.
    route_cost: i64,
    /// Why its route could not be read. It then learns none, which would replace that one.
    route_warning: Option<String>,
    /// Present if it may lend or borrow a provisional route.
    sharing: Option<Box<Sharing>>,
    /// Its test's full name.
    test: String,
    span: Context,
    /// From an observation to its decision.
    step_span: Option<Context>,
}

fn source_of(source: Source, miss: Option<Miss>) -> v1::Source {
    match source {
        Source::Literal => v1::Source::Literal,
        Source::Route => v1::Source::Route,
        Source::Model if miss.is_some() => v1::Source::Jev,
        Source::Model => v1::Source::Cache,
    }
}

fn in_words(departures: &[Departure]) -> Vec<String> {
    departures
        .iter()
        .map(|departure| label(&departure.to_string(), 600))
        .collect()
}

fn accepted(broker: &Broker, attempt: &Attempt, id: &str) -> v1::Accepted {
    v1::Accepted {
        attempt_id: id.into(),
        timeout_ms: attempt.time_limit().as_millis() as u32,
        brisk: attempt.is_brisk(),
        url: broker.config.link(&format!("/attempts/{id}")),
    }
}

impl Pursuit {
    pub async fn begin(
        broker: Arc<Broker>,
        access: Access,
        parent: &Context,
        request: Request,
    ) -> Result<Self, BeginError> {
        let arrived = Instant::now();
        let accept_by = arrived + ACCEPT_WITHIN;
        let standing = match &request.resumption {
            Some(resumed) => resumption::standing(&broker, &access, resumed.id).await?,
            None => Standing::Open,
        };
        if matches!(standing, Standing::Foreign) {
            return Err(BeginError::Foreign);
        }
        let opening = Opening::new(&request.start, broker.config.limits.into())?;
        let mut lookup = find_route(&broker, &opening, &access, &request.run).await?;
        let own_route_id = || opening.route_id(&access.project, &request.run.branch);
        let route_id = lookup.id().or_else(own_route_id).unwrap_or_default();
        let is_first_try = request.retry == 0 && request.resumption.is_none();
        let sharing = match lookup {
            Lookup::Absent if is_first_try => {
                let seat = broker
                    .provisional
                    .seat(&access, &request.run, &request.test, &route_id);
                Sharing::new(&broker, &request.start, seat)
            }
            _ => None,
        };
        let chooser = match broker.jev {
            Some(_) => Chooser::Jev {
                max_options: broker.config.jev.max_options,
            },
            None => Chooser::Literal,
        };
        let mut attempt = opening.begin(lookup.route(), chooser, now_ms() / 1000);

        let mut usage = v1::Usage::default();
        let (id, elapsed) = match request.resumption {
            None => (
                attempt_id::new(&access, now_ms()).to_string(),
                Duration::ZERO,
            ),
            Some(Resumption { id, elapsed, kept }) => {
                let pages = kept.first.iter().chain(&kept.previous);
                let nodes = pages.map(|page| page.nodes.len()).sum();
                heavy_if_large(nodes, || attempt.resume(kept)).await??;
                let id = id.to_string();
                if let Standing::Ended(mut outcome) = standing {
                    outcome.steps = attempt.count_steps() as u32;
                    let told = (accepted(&broker, &attempt, &id), *outcome);
                    return Err(BeginError::Ended(Box::new(told)));
                }
                // The store holds the budget, so without it only the reported figure is short.
                let spent = broker.store.attempt_usage(&access.project, &id);
                if let Ok(Ok(spent)) = timeout_at(accept_by, spent).await {
                    usage = spent;
                }
                (id, elapsed)
            }
        };
        // Only resuming can have set the route aside by now.
        if lookup.route().is_some() && !attempt.has_route() {
            lookup = Lookup::Unreadable(Unreadable::Resumed);
        }
        let run_key = RunKey::new(&access, &request.run.id);
        let test = request.test.full_name();
        // A retry shows that its test has failed, even if its worker has not said so.
        if request.retry > 0 {
            broker
                .provisional
                .withdraw(&run_key, |lender| lender == test);
        }
        broker
            .journal
            .on_behalf_of(&access)
            .note(Record::Run(run_key, RunNews::of(&request.run, now_ms())));
        let place = Arc::new(Place {
            job: request.run.job,
            try_number: request.run.try_number,
            browser: label(&request.test.project, 200),
            retry: request.retry,
            route: route_id,
        });
        let caller = Arc::new(Caller {
            access,
            run: request.run.id,
            test: request.test.name(),
            attempt: id,
        });
        let time_limit = attempt.time_limit();
        let deadline = arrived + time_limit.saturating_sub(elapsed);
        let resumed_ms = elapsed.as_millis() as i64;
        let started_ms = now_ms() - resumed_ms;
        let row = AttemptRow {
            caller: caller.clone(),
            place,
            aim: label(&attempt.aim(), 1000),
            started_ms,
            deadline_ms: started_ms + time_limit.as_millis() as i64,
            resumed_ms,
            stage: Stage::UnderWay,
            outcome: v1::OutcomeKind::Unspecified,
            reason: String::new(),
            healed: Vec::new(),
        };
        let trace = Trace::new(broker.journal.clone(), caller.clone());
        let span = spans::attempt(parent, &caller);
        let questioner = broker.jev.clone().map(|upstream| Questioner {
            upstream,
            caller,
            deadline,
            fresh: request.retry > 0,
            bought: Bought::default(),
            used: Vec::new(),
        });
        let _ = timeout_at(accept_by, broker.journal.keep(row.clone())).await;
        Ok(Pursuit {
            broker,
            attempt,
            row,
            deadline,
            questioner,
            usage,
            tally: Tally::default(),
            trace,
            route_cost: lookup.cost(),
            route_warning: lookup.warning(),
            sharing,
            test,
            span,
            step_span: None,
        })
    }

    pub fn accepted(&self) -> v1::Accepted {
        accepted(&self.broker, &self.attempt, &self.row.caller.attempt)
    }

    pub fn expects(&self) -> Expected {
        self.attempt.expects()
    }

    pub fn handle(&mut self, event: Event) -> Result<Effect, Breach> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let elapsed = self.attempt.time_limit().saturating_sub(left);
        let observed_at = matches!(event, Event::Observed(_)).then(SystemTime::now);
        if let Some(sharing) = &mut self.sharing {
            sharing.note(&event);
            if let Some(cost) = sharing.join(&event, &mut self.attempt) {
                self.route_cost = cost;
            }
        }
        let effect = self.attempt.handle(event, elapsed)?;
        if let (Some(began), Effect::Ask(_) | Effect::Send(_)) = (observed_at, &effect) {
            self.step_span = Some(spans::step(&self.span, began));
        }
        Ok(effect)
    }

    /// Returns the answers, or the first page again if a provisional route has made them needless.
    pub async fn ask(&mut self, questions: Questions) -> Event {
        let time_limit = self.attempt.time_limit();
        if let Some(sharing) = &mut self.sharing
            && let Some(restart) = sharing.restart(&self.broker, time_limit).await
        {
            self.attempt = restart.attempt;
            self.route_cost = restart.route_cost;
            return restart.first_page;
        }
        let Some(questioner) = &mut self.questioner else {
            let reason = "the broker has no Jev key".into();
            return Event::Answered(Err(Failure {
                kind: FailureKind::Unavailable,
                reason,
            }));
        };
        let span = self.step_span.clone().unwrap_or_default();
        let asking = questioner.ask(&self.broker.config.jev.model, questions);
        Event::Answered(asking.with_context(span).await)
    }

    fn take_bought(&mut self) -> Bought {
        let questioner = self.questioner.as_mut();
        let bought = questioner.map(|questioner| std::mem::take(&mut questioner.bought));
        let bought = bought.unwrap_or_default();
        add_usage(&mut self.usage, bought.usage);
        bought
    }

    /// Returns the decision as the worker gets it.
    pub fn record(&mut self, decision: Decision) -> v1::Decision {
        let span = self.step_span.take().unwrap_or_default();
        let sent = v1::Decision {
            number: decision.number,
            action: Some(wire::attempt::action(decision.action)),
            description: decision.description,
            source: v1::Source::Route.into(),
            history_entry: decision.history_entry,
            brisk: decision.is_brisk,
            ..v1::Decision::default()
        };
        match decision.grounds {
            Some(grounds) => self.record_step(sent, grounds, &span),
            None => sent,
        }
    }

    fn record_step(
        &mut self,
        sent: v1::Decision,
        grounds: Grounds,
        span: &Context,
    ) -> v1::Decision {
        let Bought { usage, miss } = self.take_bought();
        let source = source_of(grounds.source, miss);
        let sent = v1::Decision {
            source: source.into(),
            probability: grounds.probability,
            usage: Some(usage),
            candidates: wire::attempt::candidates(grounds.likeliest().to_vec()),
            part: grounds.scene.part.clone(),
            cache_miss: miss.map(|miss| miss.name().into()).unwrap_or_default(),
            ..sent
        };
        let recap = grounds.scene.recap.clone();
        let step = v1::TraceStep {
            number: sent.number,
            description: sent.description.clone(),
            source: sent.source,
            usage: sent.usage,
            ..trace::step_on(grounds)
        };
        self.tally.decisions += 1;
        self.tally.replayed += i64::from(source == v1::Source::Route);
        metrics::decided(&self.row.caller.access.project, source);
        spans::end_step(span, &step, self.broker.config.telemetry.page_content);
        self.trace.note(step, recap);
        sent
    }

    /// What was bought since the last decision belongs here.
    fn record_end(&mut self, scene: Scene, forbidden: Option<Box<Forbidden>>, bought: Bought) {
        let recap = scene.recap.clone();
        let step = match forbidden {
            Some(forbidden) => v1::TraceStep {
                description: forbidden.description,
                source: source_of(forbidden.grounds.source, bought.miss).into(),
                ..trace::step_on(forbidden.grounds)
            },
            None => trace::step_at(scene),
        };
        let step = v1::TraceStep {
            number: END_NUMBER,
            usage: Some(bought.usage),
            ..step
        };
        self.trace.note(step, recap);
    }

    /// Returns the outcome as the worker gets it.
    pub async fn end(mut self, outcome: Outcome) -> v1::Outcome {
        use OutcomeKind::{Completed, OverBudget, Unavailable};
        let kind = outcome.ending.kind;
        let bought = self.take_bought();
        if let Some(scene) = outcome.scene {
            self.record_end(scene, outcome.forbidden, bought);
        }
        let spent = self.usage.cost_nano_usd as i64;
        if kind == Completed && self.tally.replayed > 0 {
            self.tally.replay_saved = (self.route_cost - spent).max(0);
        }
        self.store(Stage::Ended, &outcome.ending).await;
        let may_blame_answers = !matches!(kind, Completed | OverBudget | Unavailable);
        if let Some(questioner) = self.questioner.as_ref().filter(|_| may_blame_answers) {
            questioner.evict_answers();
        }
        let cost = spent.max(self.route_cost);
        let learned = outcome.learned.map(|route| Learned { route, cost });
        let route = learned.and_then(|learned| self.pass_on(&learned));
        let mut warnings = outcome.warnings;
        warnings.extend(self.route_warning.take());
        if kind != Completed {
            warnings.extend(self.withdraw_routes());
        }
        v1::Outcome {
            kind: wire::outcome_to_wire(kind).into(),
            reason: outcome.ending.reason,
            steps: outcome.history.len() as u32,
            usage: Some(self.usage),
            part: outcome.part,
            history: outcome.history,
            candidates: wire::attempt::candidates(outcome.candidates),
            healed: in_words(&outcome.healed),
            route: route.unwrap_or_default(),
            missing: outcome.missing,
            warnings,
        }
    }

    /// Offers the route to the run, and returns it as the worker gets it.
    fn pass_on(&self, learned: &Learned) -> Option<Vec<u8>> {
        if self.row.caller.access.is_read_only() || self.route_warning.is_some() {
            return None;
        }
        let bytes = learned.to_bytes()?;
        if let Some(sharing) = &self.sharing {
            sharing
                .seat
                .offer(&learned.route, learned.cost, bytes.len());
        }
        Some(bytes)
    }

    /// Withdraws what a failed attempt's test has offered, and what it borrowed. Returns a warning
    /// if it borrowed.
    fn withdraw_routes(&self) -> Option<String> {
        let run = RunKey::new(&self.row.caller.access, &self.row.caller.run);
        self.broker
            .provisional
            .withdraw(&run, |test| test == self.test);
        let seat = &self.sharing.as_ref()?.seat;
        seat.discredit();
        seat.is_following().then(|| FOLLOWED_IN_VAIN.into())
    }

    /// The worker went away, and may resume.
    pub async fn lose_worker(mut self) {
        let ending = Ending::new(OutcomeKind::Unavailable, "the worker went away");
        self.store(Stage::WorkerGone, &ending).await;
    }

    /// The stream is refused, so the attempt cannot go on.
    pub async fn abandon(mut self, reason: &str) {
        let ending = Ending::new(OutcomeKind::Unavailable, reason);
        self.store(Stage::Ended, &ending).await;
    }

    /// Another replica will go on with it.
    pub fn hand_over(mut self) {
        self.store_tally();
    }

    fn store_tally(&mut self) {
        let tally = std::mem::take(&mut self.tally);
        self.broker.journal.tally(&self.row.caller, tally);
    }

    async fn store(&mut self, stage: Stage, Ending { kind, reason }: &Ending) {
        self.store_tally();
        let healed = in_words(self.attempt.departures());
        if *kind != OutcomeKind::Completed || !healed.is_empty() {
            self.trace.keep_replayed_pages();
        }
        let Caller {
            access,
            run,
            test,
            attempt,
        } = &*self.row.caller;
        let project = &access.project;
        let steps = self.attempt.count_steps();
        tracing::info!(
            attempt,
            project,
            outcome = kind.to_string(),
            steps,
            "attempt ended"
        );
        spans::end_attempt(&self.span, *kind);
        if stage == Stage::Ended {
            let run = RunKey::new(access, run);
            let journal = self.broker.journal.on_behalf_of(access);
            count_attempt(&journal, run, test.clone(), *kind, healed.len());
        }
        let row = AttemptRow {
            stage,
            outcome: wire::outcome_to_wire(*kind),
            reason: wire::paragraph(reason, 5000),
            healed,
            ..self.row.clone()
        };
        self.broker.journal.keep(row).await;
    }
}
