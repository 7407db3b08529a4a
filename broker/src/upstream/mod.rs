//! The tower stack between the broker and Jev.

mod error;
mod http;
mod retry;

pub use error::UpstreamError;

use crate::config::{Config, JevAccess};
use bytes::Bytes;
use decision_broker_proto::v1::Usage;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use tokio::time::Instant;
use tower::{ServiceExt, service_fn, util::BoxCloneSyncService};

const NANO_USD_PER_TOKEN: u64 = 42;

type Stack<Request, Response> = BoxCloneSyncService<Request, Response, UpstreamError>;

/// Questions about one state.
pub struct Ask {
    pub state: Value,
    pub questions: IndexMap<String, Value>,
    pub deadline: Instant,
}

pub struct Answers {
    pub answers: IndexMap<String, Value>,
    pub usage: Usage,
}

#[derive(Clone)]
struct Call {
    body: Bytes,
    deadline: Instant,
}

#[derive(Deserialize)]
struct Reply {
    answers: IndexMap<String, Value>,
    usage: Tokens,
}

#[derive(Deserialize)]
struct Tokens {
    input_tokens: u32,
    #[serde(default)]
    output_tokens: u32,
}

pub struct Upstream {
    model: String,
    stack: Stack<Call, Reply>,
}

impl Upstream {
    pub fn new(access: JevAccess, config: &Config) -> anyhow::Result<Self> {
        let http = Arc::new(http::Http::new(access, config.jev.timeout)?);
        let http = Stack::new(service_fn(move |call: Call| {
            let http = http.clone();
            async move { http.send(&call).await }
        }));
        let stack = Stack::new(service_fn(move |call| retry::retry(http.clone(), call)));
        Ok(Upstream { model: config.jev.model.clone(), stack })
    }

    pub async fn ask(&self, ask: Ask) -> Result<Answers, UpstreamError> {
        let body = json!({"model": self.model, "state": ask.state, "questions": ask.questions}).to_string().into();
        let reply = self.stack.clone().oneshot(Call { body, deadline: ask.deadline }).await?;
        let (input_tokens, output_tokens) = (reply.usage.input_tokens.into(), reply.usage.output_tokens.into());
        let usage =
            Usage { model_calls: 1, input_tokens, output_tokens, cost_nano_usd: input_tokens * NANO_USD_PER_TOKEN };
        Ok(Answers { answers: reply.answers, usage })
    }
}
