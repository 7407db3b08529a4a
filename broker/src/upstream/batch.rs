//! Merges different questions about one subject into one call, and gives each caller its own
//! answers.

use super::ask::{Answered, Ask, CacheKey};
use super::call::{Call, Member, Settled};
use super::provider::Provider;
use super::{Stack, UpstreamError};
use decision_broker_engine::text::quote;
use futures::future::{BoxFuture, FutureExt, join};
use parking_lot::Mutex;
use std::{collections::HashMap, sync::Arc, time::Duration};
use tokio::sync::oneshot;
use tokio_util::task::TaskTracker;
use tower::ServiceExt;

pub struct Batch {
    pub provider: Arc<dyn Provider>,
    pub window: Duration,
    /// The latest call for each subject. A subject's key holds the project, so projects never share
    /// a call.
    pub open: Mutex<HashMap<CacheKey, Arc<Call>>>,
    pub tasks: TaskTracker,
    pub inner: Stack<Arc<Call>, Settled>,
}

impl Batch {
    pub async fn serve(self: Arc<Self>, ask: Ask) -> Result<Answered, UpstreamError> {
        let (reply, answered) = oneshot::channel();
        self.enrol(Member { ask, reply });
        answered
            .await
            .unwrap_or_else(|_| Err(UpstreamError::Lost("the broker is stopping".into())))
    }

    fn enrol(self: Arc<Self>, member: Member) {
        let key = member.ask.subject.key;
        let mut open = self.open.lock();
        let alone = match open.get(&key) {
            Some(call) => call.join(member),
            None => Some(member),
        };
        let Some(member) = alone else { return };
        // An attempt asks all its questions at once, so it has nothing to wait for.
        let may_be_joined = self.provider.facts().merges && member.ask.caller.attempt.is_empty();
        let waits = may_be_joined && !self.window.is_zero();
        let call = Call::new(self.provider.clone(), member, Vec::new());
        let this = self.clone();
        open.insert(key, call.clone());
        self.tasks.spawn(async move {
            if waits {
                tokio::time::sleep(this.window).await;
            }
            this.send(call.clone()).await;
            let mut open = this.open.lock();
            if open
                .get(&key)
                .is_some_and(|latest| Arc::ptr_eq(latest, &call))
            {
                open.remove(&key);
            }
        });
    }

    fn send(&self, call: Arc<Call>) -> BoxFuture<'_, ()> {
        async move {
            let result = self.inner.clone().oneshot(call.clone()).await;
            let mut members = call.disband();
            match result {
                Ok(settled) => {
                    for (at, member) in members.into_iter().enumerate() {
                        deliver(&settled, at, member);
                    }
                }
                // Jev does not say whose question it objects to, so the call is halved until that
                // one is alone.
                Err(error) if error.blames_request() && members.len() > 1 => {
                    let second = members.split_off(members.len() / 2);
                    let call_of = |mut half: Vec<Member>| {
                        Call::new(self.provider.clone(), half.remove(0), half)
                    };
                    join(self.send(call_of(members)), self.send(call_of(second))).await;
                }
                Err(error) => {
                    for member in members {
                        member.answer(Err(error.clone()));
                    }
                }
            }
        }
        .boxed()
    }
}

fn deliver(Settled { reply, ids, shares }: &Settled, index: usize, member: Member) {
    let answers = member.ask.questions.iter().map(|question| {
        let answer = ids
            .get(&question.key)
            .and_then(|id| reply.answers.get(id))
            .cloned();
        answer.ok_or_else(|| {
            UpstreamError::Malformed(format!("it does not answer {}", quote(&question.id)))
        })
    });
    let (tokens, cost) = shares
        .get(index)
        .map(|share| (share.tokens, share.cost))
        .unwrap_or_default();
    let answers = if reply.is_truncated {
        Err(UpstreamError::Truncated(Some((tokens, cost))))
    } else {
        answers.collect::<Result<_, _>>()
    };
    member.answer(answers.map(|answers| Answered {
        model: reply.model.clone(),
        answers,
        tokens,
        cost,
        miss: None,
    }));
}
