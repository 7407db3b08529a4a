//! One attempt from `start` to its outcome, under the broker's own clock.

use super::Broker;
use super::link::{Link, Over};
use crate::attempt::{Aim, Attempt, Ending};
use crate::decider::{Decided, Move, add_usage, jev::Jev, literal};
use crate::page::{Choice, Page};
use crate::upstream::UpstreamError;
use crate::words::clip;
use decision_broker_proto::v1::attempt_request::Message as Request;
use decision_broker_proto::v1::attempt_response::Message as Response;
use decision_broker_proto::v1::{Accepted, Candidate, Decision, Outcome, OutcomeKind, Start, Usage, Verb};
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, timeout, timeout_at};

const START_TIMEOUT: Duration = Duration::from_secs(30);

struct Conversation {
    broker: Arc<Broker>,
    id: String,
    attempt: Attempt,
    deadline: Instant,
    decisions: u32,
    /// What the decisions sent so far cost, and what has been spent since.
    usage: Usage,
    unsent_usage: Usage,
    candidates: Vec<Candidate>,
}

pub async fn hold(broker: Arc<Broker>, mut link: Link) {
    let mut conversation = match begin(broker, &mut link).await {
        Ok(conversation) => conversation,
        Err(Over::Refused(status)) => return link.refuse(status).await,
        Err(Over::Ended(_)) => {
            return link.refuse(tonic::Status::invalid_argument("the first message must be `start`")).await;
        }
        Err(Over::Gone) => return,
    };
    let limit = humantime::format_duration(conversation.attempt.limits.time);
    let timed_out =
        Ending::new(OutcomeKind::Timeout, format!("the aim was not reached within the time limit of {limit}"));
    let (ending, refusal) = match timeout_at(conversation.deadline, conversation.run(&mut link)).await {
        Ok(Ok(ending) | Err(Over::Ended(ending))) => (ending, None),
        Ok(Err(Over::Gone)) => (Ending::new(OutcomeKind::Unavailable, "the worker went away"), None),
        Ok(Err(Over::Refused(status))) => (Ending::new(OutcomeKind::Unavailable, status.message()), Some(status)),
        Err(_) => (timed_out, None),
    };
    let outcome = conversation.outcome(ending);
    tracing::info!(
        attempt = conversation.id,
        outcome = outcome.kind().as_str_name(),
        steps = outcome.steps,
        "attempt ended"
    );
    match refusal {
        Some(status) => link.refuse(status).await,
        None => drop(link.send(Response::Outcome(outcome)).await),
    }
}

async fn begin(broker: Arc<Broker>, link: &mut Link) -> Result<Conversation, Over> {
    let start: Start = match timeout(START_TIMEOUT, link.receive()).await {
        Ok(Ok(Request::Start(start))) => start,
        Ok(Ok(other)) => return Err(Over::out_of_order("`start`", &other)),
        Ok(Err(over)) => return Err(over),
        Err(_) => return Err(Over::invalid("no `start` arrived; send it as soon as the stream opens")),
    };
    let mut limits = broker.config.limits;
    limits.steps = start.max_steps.map_or(limits.steps, |steps| steps.min(limits.steps));
    limits.time = start.timeout_ms.map_or(limits.time, |time| Duration::from_millis(time.into()).min(limits.time));
    Ok(Conversation {
        broker,
        id: uuid::Uuid::now_v7().to_string(),
        attempt: Attempt::new(Aim::new(&start).map_err(Over::invalid)?, limits),
        deadline: Instant::now() + limits.time,
        decisions: 0,
        usage: Usage::default(),
        unsent_usage: Usage::default(),
        candidates: Vec::new(),
    })
}

impl Conversation {
    async fn run(&mut self, link: &mut Link) -> Result<Ending, Over> {
        let timeout_ms = self.attempt.limits.time.as_millis() as u32;
        link.send(Response::Accepted(Accepted { attempt_id: self.id.clone(), timeout_ms })).await?;
        let mut before: Option<Page> = None;
        loop {
            let page = self.observe(link, before.take()).await?;
            let decided = tokio::select! {
                biased;
                decided = self.decide(&page) => decided?,
                over = link.interrupted() => return Err(over),
            };
            self.candidates.clone_from(&decided.candidates);
            match &decided.next {
                Move::Act(choice) => {
                    self.attempt.take(&page, choice)?;
                    link.send(self.decision(&page, choice, &decided)).await?;
                }
                Move::Stop { reason } => {
                    link.send(self.decision(&page, &Choice::new(Verb::Stop, "Stop"), &decided)).await?;
                    return Ok(Ending::new(OutcomeKind::Stopped, reason));
                }
                Move::Finish { doubt } => {
                    link.send(self.decision(&page, &Choice::new(Verb::Finish, "Finish"), &decided)).await?;
                    return self.judge_claim(link, doubt.as_deref()).await;
                }
            }
            before = Some(page);
        }
    }

    async fn observe(&mut self, link: &mut Link, before: Option<Page>) -> Result<Page, Over> {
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
        let page = Page::new(observation).map_err(Over::invalid)?;
        if let Some(before) = before {
            let report = report.filter(|report| report.status != 0);
            let report = report
                .ok_or_else(|| Over::invalid("an observation after a decision needs `last_action` with a status"))?;
            self.attempt.observe(&before, &page, &report)?;
        }
        Ok(page)
    }

    async fn decide(&mut self, page: &Page) -> Result<Decided, Ending> {
        let Some(upstream) = &self.broker.upstream else { return Ok(literal::decide(&mut self.attempt, page)) };
        let max_options = self.broker.config.jev.max_options;
        let mut jev = Jev { upstream, max_options, deadline: self.deadline, usage: &mut self.unsent_usage };
        jev.decide(&mut self.attempt, page).await.map_err(|error: UpstreamError| {
            let kind = if Instant::now() >= self.deadline { OutcomeKind::Timeout } else { OutcomeKind::ModelError };
            Ending::new(kind, error.to_string())
        })
    }

    /// A claim is upheld by the test's `verify` if it has one, and otherwise only if the decider has no doubt.
    async fn judge_claim(&mut self, link: &mut Link, doubt: Option<&str>) -> Result<Ending, Over> {
        let failure = if self.attempt.aim.verify {
            match link.receive().await? {
                Request::Verification(it) => (!it.passed)
                    .then(|| format!("completion was claimed, but `verify` failed: {}", clip(&it.detail, 4000))),
                other => return Err(Over::out_of_order("`verification`", &other)),
            }
        } else {
            doubt.map(|doubt| format!("{doubt}; add `verify` to decide such a claim"))
        };
        Ok(failure.map_or_else(
            || Ending::new(OutcomeKind::Completed, ""),
            |reason| Ending::new(OutcomeKind::Unverified, reason),
        ))
    }

    fn decision(&mut self, page: &Page, choice: &Choice, decided: &Decided) -> Response {
        self.decisions += 1;
        let usage = std::mem::take(&mut self.unsent_usage);
        add_usage(&mut self.usage, usage);
        Response::Decision(Decision {
            number: self.decisions,
            action: Some(choice.action(page)),
            description: choice.sentence(),
            source: decided.source.into(),
            probability: decided.probability,
            usage: Some(usage),
            candidates: decided.candidates.clone(),
            part: self.attempt.part_text().into(),
        })
    }

    fn outcome(&self, ending: Ending) -> Outcome {
        let mut usage = self.usage;
        add_usage(&mut usage, self.unsent_usage);
        Outcome {
            kind: ending.kind.into(),
            reason: ending.reason,
            steps: self.attempt.steps.len() as u32,
            usage: Some(usage),
            part: self.attempt.part_text().into(),
            history: self.attempt.history(),
            candidates: self.candidates.clone(),
        }
    }
}
