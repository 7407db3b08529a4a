//! Puts one attempt's questions to Jev, and keeps count of what they cost.

use crate::ledger::Caller;
use crate::upstream::{Ask, Key, Miss, Subject, Upstream, UpstreamError};
use decision_broker_engine::decider::{Answers, Failure, FailureKind, Questions};
use decision_broker_proto::v1::Usage;
use std::sync::Arc;
use tokio::time::Instant;

pub struct Questioner {
    pub upstream: Arc<Upstream>,
    pub caller: Arc<Caller>,
    pub deadline: Instant,
    /// A retried test must not be given the answers that it failed with.
    pub fresh: bool,
    /// Added to as calls return, so that it is right after a failure too.
    pub bought: Bought,
    /// The cache keys of every answer used.
    pub used: Vec<Key>,
}

/// What has been bought since this was last taken.
#[derive(Default)]
pub struct Bought {
    pub usage: Usage,
    /// Why a call was needed; `None` if none was.
    pub miss: Option<Miss>,
}

pub fn add_usage(total: &mut Usage, more: Usage) {
    total.model_calls = total.model_calls.saturating_add(more.model_calls);
    total.input_tokens = total.input_tokens.saturating_add(more.input_tokens);
    total.output_tokens = total.output_tokens.saturating_add(more.output_tokens);
    total.cost_nano_usd = total.cost_nano_usd.saturating_add(more.cost_nano_usd);
}

fn failure(error: UpstreamError) -> Failure {
    let kind = match error {
        UpstreamError::TooLarge => FailureKind::TooLarge,
        UpstreamError::OverBudget(_) => FailureKind::OverBudget,
        UpstreamError::Store(_) | UpstreamError::Busy | UpstreamError::Revoked => {
            FailureKind::Unavailable
        }
        _ => FailureKind::Model,
    };
    Failure {
        kind,
        reason: error.to_string(),
    }
}

impl Questioner {
    pub async fn ask(&mut self, model: &str, asked: Questions) -> Result<Answers, Failure> {
        let project = &self.caller.access.project;
        let subject = Subject::new(project, model, [("state", &*asked.state)], Vec::new());
        let questions: Vec<_> = asked
            .questions
            .into_iter()
            .map(|(id, json)| subject.question(&id, json))
            .collect();
        let ids: Vec<String> = questions
            .iter()
            .map(|question| question.id.clone())
            .collect();
        self.used
            .extend(questions.iter().map(|question| question.key));
        let ask = Ask {
            caller: self.caller.clone(),
            subject: Arc::new(subject),
            questions,
            deadline: self.deadline,
            fresh: self.fresh,
            single_try: false,
            receipt: Default::default(),
        };
        let answered = self.upstream.ask(ask).await.map_err(failure)?;
        let usage = Usage {
            model_calls: answered.miss.is_some().into(),
            input_tokens: answered.tokens.input.into(),
            output_tokens: answered.tokens.output.into(),
            cost_nano_usd: answered.cost,
        };
        add_usage(&mut self.bought.usage, usage);
        self.bought.miss = answered.miss.or(self.bought.miss);
        Ok(ids.into_iter().zip(answered.answers).collect())
    }

    /// So that the same answers do not lead another attempt to the same failure.
    pub fn evict_answers(&self) {
        if self.caller.access.may_change_what_is_shared() {
            self.upstream.evict(&self.used);
        }
    }
}
