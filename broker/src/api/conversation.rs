//! One attempt from `start` to its outcome, under the broker's own clock.

use super::Broker;
use super::link::{Link, Over};
use crate::access::Access;
use crate::attempt::{Aim, Attempt, Closing, Ending};
use crate::broker::now_ms;
use crate::decider::jev::{Jev, Tally};
use crate::decider::{Decided, Move, add_usage, literal};
use crate::ledger::Caller;
use crate::page::{Choice, Page};
use crate::store::{AttemptRow, Record, Stage};
use crate::upstream::UpstreamError;
use crate::words::{clip, label};
use decision_broker_proto::v1::attempt_request::Message as Request;
use decision_broker_proto::v1::attempt_response::Message as Response;
use decision_broker_proto::v1::{
    Accepted, Candidate, Decision, Outcome, OutcomeKind, Resume, Start, TraceStep, Usage, Verb,
};
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, timeout, timeout_at};
use tonic::Status;
use uuid::Uuid;

const START_TIMEOUT: Duration = Duration::from_secs(30);
const CANDIDATES: usize = 5;

struct Conversation {
    broker: Arc<Broker>,
    row: AttemptRow,
    attempt: Attempt,
    deadline: Instant,
    /// Absent if the literal decider decides.
    jev: Option<Jev>,
    decisions: u32,
    /// The page that the last decision was made on.
    page: Option<Page>,
    closing: Option<Closing>,
    /// What the decisions sent so far cost.
    usage: Usage,
    candidates: Vec<Candidate>,
}

pub async fn hold(broker: Arc<Broker>, access: Access, mut link: Link) {
    let stopping = || Status::unavailable("this replica is stopping; resume on another");
    let begun = broker.handing_over.run_until_cancelled(begin(broker.clone(), access, &mut link)).await;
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
    match over {
        Over::Ended(ending) => drop(link.send(Response::Outcome(conversation.end(ending))).await),
        Over::Gone => {
            conversation.store(Stage::WorkerGone, &Ending::new(OutcomeKind::Unavailable, "the worker went away"))
        }
        Over::Stopping => link.refuse(stopping()).await,
        Over::Refused(status) => {
            conversation.store(Stage::Ended, &Ending::new(OutcomeKind::Unavailable, status.message()));
            link.refuse(status).await;
        }
    }
}

async fn begin(broker: Arc<Broker>, access: Access, link: &mut Link) -> Result<Conversation, Over> {
    let mut start: Start = match timeout(START_TIMEOUT, link.receive()).await {
        Ok(Ok(Request::Start(start))) => start,
        Ok(Ok(other)) => return Err(Over::out_of_order("`start`", &other)),
        Ok(Err(over)) => return Err(over),
        Err(_) => return Err(Over::invalid("no `start` arrived; send it as soon as the stream opens")),
    };
    let mut limits = broker.config.limits;
    limits.steps = start.max_steps.map_or(limits.steps, |steps| steps.min(limits.steps));
    limits.time = start.timeout_ms.map_or(limits.time, |time| Duration::from_millis(time.into()).min(limits.time));
    let attempt = Attempt::new(Aim::new(&start).map_err(Over::invalid)?, limits);

    let resume = start.resume.take();
    let id = resume.as_ref().map_or_else(|| Ok(Uuid::now_v7()), |resume| Uuid::try_parse(&resume.attempt_id));
    let id = id.map_err(|_| Over::invalid("`resume.attempt_id` is not an id that a broker gave"))?;
    let elapsed = Duration::from_millis(resume.as_ref().map_or(0, |resume| resume.elapsed_ms.into()));
    let deadline = Instant::now() + limits.time.saturating_sub(elapsed);
    let (run, test) = (start.run.unwrap_or_default(), start.test.unwrap_or_default());
    let caller =
        Arc::new(Caller { access, run: label(&run.id, 200), test: super::test_name(&test), attempt: id.to_string() });

    let started_ms = now_ms() - elapsed.as_millis() as i64;
    let row = AttemptRow {
        caller: caller.clone(),
        aim: label(&attempt.aim.text(), 1000),
        started_ms,
        deadline_ms: started_ms + limits.time.as_millis() as i64,
        stage: Stage::UnderWay,
        outcome: OutcomeKind::Unspecified,
        reason: String::new(),
    };
    let jev = broker.upstream.clone().map(|upstream| {
        let (config, fresh) = (broker.config.clone(), test.retry > 0);
        Jev { upstream, config, caller, deadline, fresh, tally: Tally::default(), used: Vec::new() }
    });
    let (decisions, page, closing, usage, candidates) = Default::default();
    let mut conversation =
        Conversation { broker, row, attempt, deadline, jev, decisions, page, closing, usage, candidates };
    if let Some(resume) = resume {
        conversation.resume(resume).await?;
    }
    conversation.broker.journal.note(Record::Attempt(conversation.row.clone()));
    Ok(conversation)
}

impl Conversation {
    async fn resume(&mut self, resume: Resume) -> Result<(), Over> {
        self.closing = self.attempt.restore(&resume.history).map_err(Over::invalid)?;
        self.decisions = resume.history.len() as u32;
        if self.decisions > 0 {
            let previous = resume.previous.ok_or_else(|| Over::invalid("`resume` needs the `previous` observation"))?;
            self.page = Some(Page::new(previous).map_err(Over::invalid)?);
        }
        // The budget is held in the store, so without the store only the reported figure is short.
        let caller = &self.row.caller;
        self.usage = self.broker.store.attempt_usage(&caller.access.project, &caller.attempt).await.unwrap_or_default();
        Ok(())
    }

    async fn run(&mut self, link: &mut Link) -> Result<Ending, Over> {
        let timeout_ms = self.attempt.limits.time.as_millis() as u32;
        link.send(Response::Accepted(Accepted { attempt_id: self.row.caller.attempt.clone(), timeout_ms })).await?;
        loop {
            match self.closing.clone() {
                Some(Closing::Stop { reason }) => return Ok(Ending::new(OutcomeKind::Stopped, reason)),
                Some(Closing::Finish { doubt }) => return self.judge_claim(link, doubt).await,
                None => {}
            }
            let page = self.observe(link).await?;
            let decided = tokio::select! {
                biased;
                decided = self.decide(&page) => decided?,
                over = link.interrupted() => return Err(over),
            };
            let decision = self.take(&page, decided)?;
            self.page = Some(page);
            link.send(Response::Decision(decision)).await?;
        }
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
        let page = Page::new(observation).map_err(Over::invalid)?;
        if let Some(before) = self.page.take() {
            let report = report.filter(|report| report.status != 0);
            let report = report
                .ok_or_else(|| Over::invalid("an observation after a decision needs `last_action` with a status"))?;
            self.attempt.observe(&before, &page, &report)?;
        }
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
    fn take(&mut self, page: &Page, decided: Decided) -> Result<Decision, Ending> {
        let Decided { next, source, probability, candidates: menu, page: text } = decided;
        self.candidates = menu.iter().take(CANDIDATES).cloned().collect();
        let previous = self.attempt.steps.last().map(|step| step.line()).unwrap_or_default();
        let choice = match next {
            Move::Act(choice) => self.attempt.take(page, &choice).map(|()| choice)?,
            Move::Close(closing) => match self.closing.insert(closing) {
                Closing::Finish { .. } => Choice::new(Verb::Finish, "Finish"),
                Closing::Stop { .. } => Choice::new(Verb::Stop, "Stop"),
            },
        };
        self.decisions += 1;
        let Tally { usage, miss } = self.take_tally();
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
            history_entry: self.attempt.history_entry(self.closing.as_ref()),
            cache_miss: miss.map(|miss| miss.name().to_owned()).unwrap_or_default(),
        })
    }

    fn take_tally(&mut self) -> Tally {
        let tally = self.jev.as_mut().map(|jev| std::mem::take(&mut jev.tally)).unwrap_or_default();
        add_usage(&mut self.usage, tally.usage);
        tally
    }

    /// A claim is upheld by the test's `verify` if it has one, and otherwise only if the decider has no doubt.
    async fn judge_claim(&mut self, link: &mut Link, doubt: Option<String>) -> Result<Ending, Over> {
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

    fn store(&self, stage: Stage, Ending { kind, reason }: &Ending) {
        let attempt = &self.row.caller.attempt;
        tracing::info!(attempt, outcome = kind.as_str_name(), steps = self.attempt.steps.len(), "attempt ended");
        self.broker.journal.note(Record::Attempt(AttemptRow {
            stage,
            outcome: *kind,
            reason: label(reason, 2000),
            ..self.row.clone()
        }));
    }

    fn end(&mut self, ending: Ending) -> Outcome {
        self.take_tally();
        self.store(Stage::Ended, &ending);
        let answers_are_clear =
            matches!(ending.kind, OutcomeKind::Completed | OutcomeKind::OverBudget | OutcomeKind::Unavailable);
        if let Some(jev) = self.jev.as_ref().filter(|jev| !answers_are_clear && !jev.caller.access.is_read_only()) {
            jev.upstream.evict(&jev.used);
        }
        Outcome {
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
