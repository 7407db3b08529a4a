//! One attempt under the broker's own clock: its questions to a model, and its decisions in the
//! journal, the metrics and the spans.

mod begin;
pub(crate) mod lending;

pub use begin::{AttemptRequest, BeginError, Resumption};

use super::broker::{Broker, count_attempt};
use super::priced_route::PricedRoute;
use super::questioner::{Bought, Questioner, add_usage};
use super::trace::{self, Trace};
use crate::ledger::Caller;
use crate::store::{AttemptRow, AttemptStage, END_NUMBER, RunKey, Tally};
use crate::telemetry::{metrics, spans};
use crate::upstream::Miss;
use crate::wire;
use decision_broker_engine::attempt::{
    Attempt, Breach, Decision, Effect, Event, Expected, Forbidden, Grounds, Outcome, Whereabouts,
};
use decision_broker_engine::decider::{Model, Questions, Source};
use decision_broker_engine::progress::Ending;
use decision_broker_engine::protocol::{OutcomeKind, Verb};
use decision_broker_engine::route::Departure;
use decision_broker_engine::text::label;
use decision_broker_proto::v1;
use lending::{FOLLOWED_LENT_ROUTE, Lending};
use opentelemetry::{Context, context::FutureExt};
use std::sync::Arc;
use std::time::SystemTime;
use tokio::time::Instant;

const MAX_STORED_WARNINGS: usize = 50;

pub struct AttemptSession {
    broker: Arc<Broker>,
    attempt: Attempt,
    row: AttemptRow,
    pub deadline: Instant,
    questioner: Questioner,
    /// What the decisions sent so far cost.
    usage: v1::Usage,
    tally: Tally,
    trace: Trace,
    /// What the route that it follows cost to learn.
    route_cost: i64,
    /// Why its route could not be read. It then learns none, which would replace that one.
    route_warning: Option<String>,
    /// Present if it may lend or follow a lent route.
    lending: Option<Box<Lending>>,
    /// Its test's full name.
    test: String,
    /// Where the route that it learns would be stored.
    branch: String,
    span: Context,
    /// From an observation to its decision.
    step_span: Option<Context>,
}

fn source_of(source: Source, miss: Option<Miss>) -> v1::Source {
    match source {
        Source::Literal => v1::Source::Literal,
        Source::Route => v1::Source::Route,
        Source::Model(Model::Llm) => v1::Source::Llm,
        Source::Model(_) if miss.is_some() => v1::Source::Jev,
        Source::Model(_) => v1::Source::Cache,
    }
}

fn in_words(departures: &[Departure]) -> Vec<String> {
    departures
        .iter()
        .map(|departure| label(&departure.to_string(), 600))
        .collect()
}

impl AttemptSession {
    pub fn expects(&self) -> Expected {
        self.attempt.expects()
    }

    pub fn handle(&mut self, event: Event) -> Result<Effect, Breach> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let elapsed = self.attempt.time_limit().saturating_sub(left);
        let observed_at = matches!(event, Event::Observed(_)).then(SystemTime::now);
        if let Some(lending) = &mut self.lending {
            lending.note(&event);
            if let Some(cost) = lending.join(&event, &mut self.attempt) {
                self.route_cost = cost;
            }
        }
        let effect = self.attempt.handle(event, elapsed)?;
        if let (Some(began), Effect::Ask(_) | Effect::Send(_)) = (observed_at, &effect) {
            self.step_span = Some(spans::step(&self.span, began));
        }
        Ok(effect)
    }

    /// Returns the answers, or the first page again if a lent route has made them needless.
    pub async fn ask(&mut self, questions: Questions) -> Event {
        let time_limit = self.attempt.time_limit();
        if let Some(lending) = &mut self.lending
            && let Some(restart) = lending.restart(&self.broker, time_limit).await
        {
            self.attempt = restart.attempt;
            self.route_cost = restart.route_cost;
            return restart.first_page;
        }
        let span = self.step_span.clone().unwrap_or_default();
        let asking = self.questioner.ask(&self.broker, questions);
        Event::Answered(asking.with_context(span).await)
    }

    fn take_bought(&mut self) -> Bought {
        let bought = std::mem::take(&mut self.questioner.bought);
        add_usage(&mut self.usage, bought.usage);
        bought
    }

    /// Returns the decision as the worker gets it.
    pub fn record(&mut self, decision: Decision) -> v1::Decision {
        let span = self.step_span.take().unwrap_or_default();
        let verb = decision.action.verb;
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
            Some(grounds) => self.record_step(sent, grounds, verb, &span),
            None => sent,
        }
    }

    fn record_step(
        &mut self,
        sent: v1::Decision,
        grounds: Grounds,
        verb: Verb,
        span: &Context,
    ) -> v1::Decision {
        let Bought { usage, miss } = self.take_bought();
        let source = source_of(grounds.source, miss);
        let sent = v1::Decision {
            source: source.into(),
            probability: grounds.probability,
            usage: Some(usage),
            candidates: wire::attempt::candidates(grounds.likeliest().to_vec()),
            part: grounds.whereabouts.part.clone(),
            asked: grounds.asked.clone(),
            cache_miss: miss.map(|miss| miss.name().into()).unwrap_or_default(),
            ..sent
        };
        let summary = grounds.whereabouts.summary.clone();
        let is_claim = verb == Verb::Finish;
        // The history has no line for these.
        let is_closing = is_claim || verb == Verb::Stop;
        let step = v1::TraceStep {
            number: sent.number,
            position: self.attempt.count_steps() as u32 + u32::from(is_closing),
            description: sent.description.clone(),
            source: sent.source,
            usage: sent.usage,
            model: match grounds.source {
                Source::Model(model) => self.questioner.name_of(&self.broker, model),
                Source::Literal | Source::Route => String::new(),
            },
            verify_follows: is_claim.then(|| self.expects() == Expected::Verification),
            ..trace::step_on(grounds)
        };
        self.tally.decisions += 1;
        self.tally.replayed += i64::from(source == v1::Source::Route);
        metrics::decided(&self.row.caller.access.project, source);
        spans::end_step(span, &step, self.broker.config.telemetry.page_content);
        self.trace.note(step, summary);
        sent
    }

    /// What was bought since the last decision belongs here.
    fn record_end(
        &mut self,
        whereabouts: Whereabouts,
        forbidden: Option<Box<Forbidden>>,
        asked: Vec<String>,
        bought: Bought,
    ) {
        let summary = whereabouts.summary.clone();
        let step = match forbidden {
            Some(forbidden) => v1::TraceStep {
                description: forbidden.description,
                source: source_of(forbidden.grounds.source, bought.miss).into(),
                ..trace::step_on(forbidden.grounds)
            },
            None => v1::TraceStep {
                asked,
                ..trace::step_at(whereabouts)
            },
        };
        let step = v1::TraceStep {
            number: END_NUMBER,
            usage: Some(bought.usage),
            ..step
        };
        self.trace.note(step, summary);
    }

    /// Returns the outcome as the worker gets it.
    pub async fn end(mut self, outcome: Outcome) -> v1::Outcome {
        use OutcomeKind::{Completed, OverBudget, Unavailable};
        let kind = outcome.ending.kind;
        let bought = self.take_bought();
        if let Some(whereabouts) = outcome.whereabouts {
            self.record_end(whereabouts, outcome.forbidden, outcome.asked_last, bought);
        }
        let spent = self.usage.cost_nano_usd as i64;
        if kind == Completed && self.tally.replayed > 0 {
            self.tally.replay_saved = (self.route_cost - spent).max(0);
        }
        let may_blame_answers = !matches!(kind, Completed | OverBudget | Unavailable);
        if may_blame_answers {
            self.questioner.evict_answers(&self.broker);
        }
        let cost = spent.max(self.route_cost);
        let learned = outcome.learned.map(|route| PricedRoute { route, cost });
        let route = learned.and_then(|learned| self.pass_on(&learned));
        let mut warnings = outcome.warnings;
        warnings.extend(self.route_warning.take());
        if kind != Completed {
            warnings.extend(self.withdraw_routes());
        }
        let kept = warnings.iter().take(MAX_STORED_WARNINGS);
        self.row.warnings = kept.map(|warning| label(warning, 1000)).collect();
        let usage = Some(self.usage);
        self.store(AttemptStage::Ended, &outcome.ending).await;
        v1::Outcome {
            kind: wire::outcome_to_wire(kind).into(),
            reason: outcome.ending.reason,
            steps: outcome.history.len() as u32,
            usage,
            part: outcome.part,
            history: outcome.history,
            candidates: wire::attempt::candidates(outcome.candidates),
            healed: in_words(&outcome.healed),
            route: route.unwrap_or_default(),
            missing: outcome.missing,
            warnings,
            asked: outcome.asked,
            late_watch: outcome.late_basis.map(|basis| v1::LateWatch {
                has_message: basis.has_message(),
                basis: basis.to_bytes(),
            }),
        }
    }

    /// Lends the route to the run, and returns it as the worker gets it.
    fn pass_on(&mut self, learned: &PricedRoute) -> Option<Vec<u8>> {
        if self.row.caller.access.is_read_only() || self.route_warning.is_some() {
            return None;
        }
        let bytes = learned.to_bytes()?;
        let project = &self.row.caller.access.project;
        self.row.route = learned.route.id(project, &self.branch);
        self.row.variant = learned.route.variant_id();
        if let Some(lending) = &self.lending {
            lending
                .handle
                .lend(&learned.route, learned.cost, bytes.len());
        }
        Some(bytes)
    }

    /// Withdraws what a failed attempt's test has lent, and what it followed. Returns a warning
    /// if it followed one.
    fn withdraw_routes(&self) -> Option<String> {
        let run = RunKey::new(&self.row.caller.access, &self.row.caller.run);
        self.broker
            .lent_routes
            .withdraw(&run, |test| test == self.test);
        let handle = &self.lending.as_ref()?.handle;
        handle.withdraw_followed();
        handle.is_following().then(|| FOLLOWED_LENT_ROUTE.into())
    }

    /// The stream is over, and the worker may resume.
    pub async fn lose_worker(self, reason: &str) {
        let ending = Ending::new(OutcomeKind::Unavailable, reason);
        self.store(AttemptStage::WorkerGone, &ending).await;
    }

    /// The stream is refused, so the attempt cannot go on.
    pub async fn abandon(self, reason: &str) {
        let ending = Ending::new(OutcomeKind::Unavailable, reason);
        self.store(AttemptStage::Ended, &ending).await;
    }

    /// Another replica will go on with it.
    pub fn hand_over(mut self) {
        self.store_tally();
    }

    fn store_tally(&mut self) {
        let tally = std::mem::take(&mut self.tally);
        self.broker.journal.tally(&self.row.caller, tally);
    }

    /// The attempt is let go of first, since thousands may be waiting for the store.
    fn store(
        mut self,
        stage: AttemptStage,
        Ending { kind, reason }: &Ending,
    ) -> impl Future<Output = ()> + use<> {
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
        if stage == AttemptStage::Ended {
            let run = RunKey::new(access, run);
            let journal = self.broker.journal.on_behalf_of(access);
            count_attempt(&journal, run, test.clone(), *kind, healed.len());
        }
        if self.row.variant.is_empty() {
            self.row.variant = self.attempt.followed_variant_id().unwrap_or_default();
        }
        let row = AttemptRow {
            stage,
            outcome: wire::outcome_to_wire(*kind),
            reason: wire::paragraph(reason, 5000),
            healed,
            ..self.row
        };
        let journal = self.broker.journal.clone();
        async move { journal.keep(row).await }
    }
}
