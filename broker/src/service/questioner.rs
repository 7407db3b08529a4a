//! Puts one attempt's questions to Jev or the LLM, and keeps count of what they cost.

use super::broker::Broker;
use crate::ledger::{Caller, Tokens};
use crate::upstream::{
    self, Ask, AskSubject, CacheKey, Miss, Questionnaire, Upstream, UpstreamError, chat,
};
use decision_broker_engine::decider::{Answers, Failure, FailureKind, Model, Questions};
use decision_broker_engine::text::label;
use decision_broker_proto::v1::Usage;
use std::sync::Arc;
use tokio::time::Instant;

pub struct Questioner {
    caller: Arc<Caller>,
    deadline: Instant,
    /// A retried test must not be given the answers that it failed with.
    fresh: bool,
    /// Added to as calls return, so that it is right after a failure too.
    pub bought: Bought,
    /// The cache keys of every answer used.
    used: Vec<(Model, CacheKey)>,
    /// The name that each model last answered under, which for an alias is a version.
    names: Vec<(Model, String)>,
}

/// What has been bought since this was last taken.
#[derive(Default)]
pub struct Bought {
    pub usage: Usage,
    /// Why a call was needed; `None` if none was.
    pub miss: Option<Miss>,
}

impl Bought {
    fn add(&mut self, miss: Option<Miss>, tokens: Tokens, cost: u64) {
        let usage = Usage {
            model_calls: miss.is_some().into(),
            input_tokens: tokens.input.into(),
            output_tokens: tokens.output.into(),
            cost_nano_usd: cost,
        };
        add_usage(&mut self.usage, usage);
        self.miss = miss.or(self.miss);
    }
}

pub fn add_usage(total: &mut Usage, more: Usage) {
    total.model_calls = total.model_calls.saturating_add(more.model_calls);
    total.input_tokens = total.input_tokens.saturating_add(more.input_tokens);
    total.output_tokens = total.output_tokens.saturating_add(more.output_tokens);
    total.cost_nano_usd = total.cost_nano_usd.saturating_add(more.cost_nano_usd);
}

fn failure(upstream: &Upstream, error: &UpstreamError) -> Failure {
    let kind = match error {
        UpstreamError::TooLarge | UpstreamError::Truncated(_) => FailureKind::TooLarge,
        UpstreamError::OverBudget(_) => FailureKind::OverBudget,
        UpstreamError::Store(_) | UpstreamError::Busy | UpstreamError::Revoked => {
            FailureKind::Unavailable
        }
        _ => FailureKind::Model,
    };
    Failure {
        kind,
        reason: upstream.http.server.explain(error),
    }
}

impl Questioner {
    pub fn new(caller: Arc<Caller>, deadline: Instant, fresh: bool) -> Self {
        Questioner {
            caller,
            deadline,
            fresh,
            bought: Bought::default(),
            used: Vec::new(),
            names: Vec::new(),
        }
    }

    pub async fn ask(&mut self, broker: &Broker, asked: Questions) -> Result<Answers, Failure> {
        let Some((upstream, name)) = broker.model(asked.model) else {
            return Err(Failure {
                kind: FailureKind::Unavailable,
                reason: "the broker has no key for the model".into(),
            });
        };
        match asked.model {
            Model::Jev => self.ask_jev(upstream, name, asked).await,
            Model::Llm => self.ask_llm(upstream, name, &asked).await,
        }
    }

    async fn ask_jev(
        &mut self,
        upstream: &Upstream,
        name: &str,
        asked: Questions,
    ) -> Result<Answers, Failure> {
        let project = &self.caller.access.project;
        let subject = AskSubject::new(project, name, [("state", &*asked.state)], Vec::new());
        let (ids, questions): (Vec<_>, _) = (asked.questions.into_iter())
            .map(|(id, json)| (id.clone(), subject.question(&id, json)))
            .unzip();
        let ask = Ask {
            caller: self.caller.clone(),
            subject: Arc::new(subject),
            questions,
            deadline: self.deadline,
            fresh: self.fresh,
            single_try: false,
            receipt: Default::default(),
        };
        let answered = self.buy(Model::Jev, upstream, ask).await?;
        Ok(ids.into_iter().zip(answered.answers).collect())
    }

    async fn ask_llm(
        &mut self,
        upstream: &Upstream,
        name: &str,
        asked: &Questions,
    ) -> Result<Answers, Failure> {
        let questionnaire = Questionnaire::new(asked);
        let prompt = questionnaire.prompt();
        let ask = Ask {
            fresh: self.fresh,
            ..chat::ask(name, self.caller.clone(), &prompt, self.deadline)
        };
        let keys: Vec<CacheKey> = ask.questions.iter().map(|it| it.key).collect();
        let answered = self.buy(Model::Llm, upstream, ask).await?;
        let answers = match chat::said(&answered) {
            Ok(reply) => (questionnaire.answers(reply))
                .ok_or_else(|| "its reply is not the JSON that was asked for".into()),
            Err(chat::CONTEXT_FULL) => return Err(failure(upstream, &UpstreamError::TooLarge)),
            Err(why @ ("max_tokens" | "length")) => {
                Err(format!("it stopped with {why}; raise llm.max_tokens"))
            }
            Err(why) => Err(format!("it stopped with {why}")),
        };
        if !(answers.as_ref()).is_ok_and(|answers| questionnaire.is_answered_by(answers)) {
            upstream.evict(&keys);
        }
        answers.map_err(|why| Failure {
            kind: FailureKind::Model,
            reason: format!("the LLM gave no answer: {why}"),
        })
    }

    async fn buy(
        &mut self,
        model: Model,
        upstream: &Upstream,
        ask: Ask,
    ) -> Result<upstream::Answered, Failure> {
        let keys = ask.questions.iter().map(|question| (model, question.key));
        self.used.extend(keys);
        let answered = upstream.ask(ask).await;
        match &answered {
            Ok(answers) => {
                self.bought.add(answers.miss, answers.tokens, answers.cost);
                self.names.retain(|(named, _)| *named != model);
                self.names.push((model, label(&answers.model, 100)));
            }
            Err(UpstreamError::Truncated(Some((tokens, cost)))) => {
                let miss = if self.fresh {
                    Miss::Bypassed
                } else {
                    Miss::Absent
                };
                self.bought.add(Some(miss), *tokens, *cost);
            }
            Err(_) => {}
        }
        answered.map_err(|error| failure(upstream, &error))
    }

    /// As the model calls itself, or else as the configuration does.
    pub fn name_of(&self, broker: &Broker, model: Model) -> String {
        let mut names = self.names.iter().filter(|(_, name)| !name.is_empty());
        let own = names.find(|(named, _)| *named == model);
        let configured = || broker.model(model).map(|(_, name)| label(name, 100));
        let name = own.map(|(_, name)| name.clone()).or_else(configured);
        name.unwrap_or_default()
    }

    /// So that the same answers do not lead another attempt to the same failure.
    pub fn evict_answers(&self, broker: &Broker) {
        if !self.caller.access.may_change_what_is_shared() {
            return;
        }
        for (model, key) in &self.used {
            if let Some((upstream, _)) = broker.model(*model) {
                upstream.evict(&[*key]);
            }
        }
    }
}
