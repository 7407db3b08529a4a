//! What the LLMs have in common: a prompt is the one question, and the reply's text its answer.

use super::contract::{ModelReply, Provider, ProviderInfo, parse};
use crate::config::{Config, Llm, NoPrice};
use crate::ledger::{Caller, Price, Tokens};
use crate::upstream::UpstreamError;
use crate::upstream::ask::{Answered, Ask, AskSubject, KeyedQuestion};
use decision_broker_engine::text::label;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;
use tokio::time::Instant;

const CONTEXT_TOKENS: u32 = 262_144;
/// Anthropic's reason for stopping when the reply overflows the context.
pub const CONTEXT_FULL: &str = "model_context_window_exceeded";

/// One vendor's way of putting a chat.
pub trait ChatFormat: Send + Sync {
    const FACTS: ProviderInfo;

    fn headers(key: Option<&str>) -> Vec<(&'static str, String)>;
    fn body(llm: &Llm, prompt: &Prompt) -> Value;
    fn read(body: &Value) -> Result<Said<'_>, UpstreamError>;
}

/// It travels the stack as a question, so all of it is in the cache's key.
#[derive(Default, Serialize, Deserialize)]
pub struct Prompt {
    /// Of the schema.
    pub name: String,
    pub instructions: String,
    /// For the reply.
    pub schema: Value,
    pub text: String,
}

pub struct Said<'a> {
    /// Or why the model stopped before it was complete.
    pub text: Result<&'a str, Option<&'a str>>,
    pub usage: Option<Tokens>,
}

/// A count from the reply's `usage`, small enough for a few to be added up.
pub fn count(body: &Value, name: &str) -> Option<u32> {
    let count = body["usage"][name].as_u64()?;
    Some(count.min(u64::from(u32::MAX / 4)) as u32)
}

pub struct Chat<D>(pub D, pub Llm);

impl<D: ChatFormat> Provider for Chat<D> {
    fn facts(&self) -> &'static ProviderInfo {
        &D::FACTS
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        D::headers(key)
    }

    fn body(&self, _subject: &AskSubject, questions: &[(&str, &KeyedQuestion)]) -> String {
        let prompt = questions
            .first()
            .and_then(|(_, question)| serde_json::from_str(&question.json).ok());
        D::body(&self.1, &prompt.unwrap_or_default()).to_string()
    }

    /// A refusal is billed like any reply, so it is an answer too.
    fn read(
        &self,
        body: &[u8],
        _subject: &AskSubject,
        ids: &[&str],
    ) -> Result<ModelReply, UpstreamError> {
        let body: Value = parse(body)?;
        let Said { text, usage } = D::read(&body)?;
        let answer = Arc::new(match text {
            Ok(text) => json!({"text": text}),
            Err(why) => json!({"stopped": label(why.unwrap_or("no reason"), 40)}),
        });
        Ok(ModelReply {
            model: body["model"].as_str().unwrap_or_default().into(),
            answers: ids
                .iter()
                .map(|id| (id.to_string(), answer.clone()))
                .collect(),
            usage: usage.filter(|usage| *usage != Tokens::default()),
            is_truncated: false,
        })
    }

    fn ceiling(&self, _subject: &AskSubject) -> Tokens {
        Tokens {
            input: CONTEXT_TOKENS,
            output: self.1.max_tokens,
        }
    }

    fn price(&self, _model: &str, config: &Config) -> Result<Price, NoPrice> {
        config.llm_price(&self.1.model)
    }

    fn is_usable(&self, _question: &KeyedQuestion, answer: &Value) -> bool {
        answer["text"].is_string()
    }
}

pub fn ask(model: &str, caller: Arc<Caller>, prompt: &Prompt, deadline: Instant) -> Ask {
    let subject = AskSubject::new(&caller.access.project, model, [], Vec::new());
    Ask {
        caller,
        questions: vec![subject.question("prompt", json!(prompt).to_string())],
        subject: Arc::new(subject),
        deadline,
        fresh: false,
        single_try: false,
        receipt: Default::default(),
    }
}

/// The reply's text, or why there is none.
pub fn text(answered: &Result<Answered, UpstreamError>) -> Result<&str, String> {
    said(answered.as_ref().map_err(cause)?).map_err(|why| format!("it stopped with {why}"))
}

/// The reply's text, or the vendor's word for why the model stopped.
pub fn said(answered: &Answered) -> Result<&str, &str> {
    let field = |name: &str| answered.answers.first()?[name].as_str();
    field("text").ok_or_else(|| field("stopped").unwrap_or_default())
}

/// The error, said of an LLM.
fn cause(error: &UpstreamError) -> String {
    match error {
        UpstreamError::OverBudget(_)
        | UpstreamError::NoPrice(_)
        | UpstreamError::Store(_)
        | UpstreamError::Revoked => error.to_string(),
        UpstreamError::Key(status) => format!("its key was refused with {status}"),
        UpstreamError::Billing => "its account is out of credit".into(),
        UpstreamError::Rejected {
            status, message, ..
        } => format!("it rejected the request with {status}: {message}"),
        UpstreamError::TooLarge => "the request is too large for its context".into(),
        UpstreamError::Firewall => "it rejected the request".into(),
        UpstreamError::Malformed(_) => "its reply was malformed".into(),
        _ => "it is unavailable".into(),
    }
}
