//! Carries one attempt's messages between its stream and its session.

use super::attempt_stream::{AttemptStream, Over};
use crate::access::{Access, REVOKED};
use crate::service::{
    AttemptRequest, AttemptSession, BeginError, Broker, Resumption, blocking_if_large,
};
use crate::wire;
use decision_broker_engine::attempt::{Decision, Effect, Event, Expected, Outcome};
use decision_broker_engine::decider::Questions;
use decision_broker_proto::v1::attempt_response::Message as Response;
use decision_broker_proto::v1::{self, attempt_request::Message};
use opentelemetry::Context;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{timeout, timeout_at};
use tonic::{Code, Status};
use uuid::Uuid;

const START_TIMEOUT: Duration = Duration::from_secs(30);

/// Each step but listening is boxed, so that an open attempt does not carry the size of the largest.
pub async fn hold(
    broker: Arc<Broker>,
    access: Access,
    parent: Context,
    mut stream: Box<AttemptStream>,
) {
    let handing_over = &broker.handing_over;
    let token_id = access.token_id.clone();
    let beginning = Box::pin(begin(broker.clone(), access, &parent, &mut stream));
    let mut session = match handing_over.run_until_cancelled(beginning).await {
        Some(Ok(session)) => session,
        Some(Err(Over::Gone)) => return,
        Some(Err(Over::Refused(status))) => return Box::pin(stream.refuse(status)).await,
        None => return Box::pin(stream.refuse(stopping())).await,
    };
    let ended = tokio::select! {
        biased;
        () = handing_over.cancelled() => None,
        () = broker.revocations.of(&token_id) => Some(Err(Over::Refused(Status::unauthenticated(REVOKED)))),
        ended = converse(&mut session, &mut stream) => Some(ended),
    };
    Box::pin(conclude(ended, *session, *stream)).await;
}

fn stopping() -> Status {
    Status::unavailable("this replica is stopping; resume on another")
}

async fn begin(
    broker: Arc<Broker>,
    access: Access,
    parent: &Context,
    stream: &mut AttemptStream,
) -> Result<Box<AttemptSession>, Over> {
    let Ok(first) = timeout(START_TIMEOUT, stream.receive()).await else {
        return Err(Over::invalid(
            "no `start` arrived; send it as soon as the stream opens",
        ));
    };
    let request = match *first? {
        Message::Start(start) => request(start)?,
        Message::GiveUp(_) => return Err(Over::invalid("the first message must be `start`")),
        other => return Err(wire::attempt::out_of_order(Expected::Start, &other).into()),
    };
    let refusal = match AttemptSession::begin(broker, access, parent, request).await {
        Ok(session) => return Ok(Box::new(session)),
        Err(BeginError::Ended(told)) => {
            let (accepted, outcome) = *told;
            stream.send(Response::Accepted(accepted)).await?;
            stream.send(Response::Outcome(outcome)).await?;
            return Err(Over::Gone);
        }
        Err(refusal) => refusal,
    };
    let code = match refusal {
        BeginError::Route(_) | BeginError::Store(_) => Code::Unavailable,
        BeginError::Busy(_) => Code::ResourceExhausted,
        BeginError::Foreign => Code::PermissionDenied,
        BeginError::Aim(_) | BeginError::Resume(_) | BeginError::Ended(_) => Code::InvalidArgument,
    };
    Err(Over::Refused(Status::new(code, refusal.to_string())))
}

fn request(mut start: v1::Start) -> Result<AttemptRequest, Over> {
    let test = start.test.clone().unwrap_or_default();
    Ok(AttemptRequest {
        retry: test.retry,
        test: wire::test(test),
        run: wire::run(start.run.clone()),
        resumption: start.resume.take().map(resumption).transpose()?,
        start: wire::attempt::start(start),
    })
}

fn resumption(resume: v1::Resume) -> Result<Resumption, Over> {
    let Ok(id) = Uuid::try_parse(&resume.attempt_id) else {
        return Err(Over::invalid(
            "`resume.attempt_id` is not an id that a broker gave",
        ));
    };
    Ok(Resumption {
        id,
        elapsed: Duration::from_millis(resume.elapsed_ms.into()),
        kept: wire::attempt::resume(resume),
    })
}

async fn converse(
    session: &mut AttemptSession,
    stream: &mut AttemptStream,
) -> Result<Box<Outcome>, Over> {
    Box::pin(stream.send(Response::Accepted(session.accepted()))).await?;
    let mut outcome = Box::pin(respond(Event::Sent, session, stream)).await?;
    loop {
        if let Some(outcome) = outcome {
            return Ok(outcome);
        }
        let heard = timeout_at(session.deadline, stream.receive()).await;
        let responding = Box::pin(async {
            let event = match heard {
                Ok(message) => read(message?, session, stream).await?,
                Err(_) => Event::OutOfTime,
            };
            respond(event, session, stream).await
        });
        outcome = responding.await?;
    }
}

async fn read(
    message: Box<Message>,
    session: &mut AttemptSession,
    stream: &mut AttemptStream,
) -> Result<Event, Over> {
    let reading = || wire::attempt::event(*message, session.expects());
    Ok(blocking_if_large(stream.count_nodes(), reading).await??)
}

/// Performs what the event leads to, until the attempt listens or has an outcome.
async fn respond(
    mut event: Event,
    session: &mut AttemptSession,
    stream: &mut AttemptStream,
) -> Result<Option<Box<Outcome>>, Over> {
    loop {
        let deadline = session.deadline;
        let effect = blocking_if_large(stream.count_nodes(), || session.handle(event)).await??;
        let performed = match effect {
            Effect::End(outcome) => return Ok(Some(outcome)),
            Effect::Listen => return Ok(None),
            Effect::Send(decision) => timeout_at(deadline, send(decision, session, stream)).await,
            Effect::Ask(questions) => {
                timeout_at(deadline, Box::pin(ask(questions, session, stream))).await
            }
        };
        event = performed.unwrap_or(Ok(Event::OutOfTime))?;
    }
}

async fn send(
    decision: Box<Decision>,
    session: &mut AttemptSession,
    stream: &mut AttemptStream,
) -> Result<Event, Over> {
    let sent = blocking_if_large(stream.count_nodes(), || session.record(*decision)).await?;
    stream.send(Response::Decision(sent)).await?;
    Ok(Event::Sent)
}

async fn ask(
    questions: Questions,
    session: &mut AttemptSession,
    stream: &mut AttemptStream,
) -> Result<Event, Over> {
    let message = tokio::select! {
        biased;
        answered = session.ask(questions) => return Ok(answered),
        message = stream.interruption() => message?,
    };
    read(message, session, stream).await
}

/// `ended` is `None` if this replica is stopping.
async fn conclude(
    ended: Option<Result<Box<Outcome>, Over>>,
    session: AttemptSession,
    mut stream: AttemptStream,
) {
    match ended {
        Some(Ok(outcome)) => {
            let outcome = session.end(*outcome).await;
            // A worker that has gone finds the outcome in the store.
            let _ = stream.send(Response::Outcome(outcome)).await;
        }
        Some(Err(Over::Gone)) => session.lose_worker("the worker went away").await,
        // It may find memory on another stream.
        Some(Err(Over::Refused(status))) if status.code() == Code::ResourceExhausted => {
            session.lose_worker(status.message()).await;
            stream.refuse(status).await;
        }
        Some(Err(Over::Refused(status))) => {
            session.abandon(status.message()).await;
            stream.refuse(status).await;
        }
        None => {
            session.hand_over();
            stream.refuse(stopping()).await;
        }
    }
}
