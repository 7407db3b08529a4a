//! The two LLM APIs. A chat goes through the stack as a subject with one question, whose answer is the reply.

use super::call::Reply;
use super::{Ask, Subject, UpstreamError};
use crate::config::{Llm, Provider};
use crate::ledger::{Caller, Tokens};
use serde_json::{Value, json};
use std::sync::Arc;
use tokio::time::Instant;

const ID: &str = "reply";

pub fn ask(
    llm: &Llm,
    caller: Arc<Caller>,
    (instructions, schema): (&str, Value),
    prompt: &str,
    deadline: Instant,
) -> Ask {
    let user = json!({"role": "user", "content": prompt});
    let effort = Some(llm.effort.as_str()).filter(|effort| !effort.is_empty());
    let mut body = match llm.provider {
        Provider::Anthropic => json!({
            "max_tokens": llm.max_tokens, "system": instructions, "messages": [user],
            "output_config": {"format": {"type": "json_schema", "schema": schema}},
        }),
        Provider::Openai => json!({
            (if llm.compatible { "max_tokens" } else { "max_completion_tokens" }): llm.max_tokens,
            "messages": [{"role": "system", "content": instructions}, user],
            "response_format": {"type": "json_schema", "json_schema": {"name": "verdict", "strict": true, "schema": schema}},
        }),
    };
    match (llm.provider, effort) {
        (Provider::Anthropic, Some(effort)) => body["output_config"]["effort"] = effort.into(),
        (Provider::Openai, Some(effort)) if !llm.compatible => body["reasoning_effort"] = effort.into(),
        _ => {}
    }
    if llm.provider == Provider::Openai && !llm.compatible {
        body["store"] = false.into();
    }
    let fields: Vec<(&str, String)> =
        body.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value.to_string())).collect();
    let subject = Subject::new(
        &caller.access.project,
        &llm.model,
        fields.iter().map(|(name, json)| (*name, json.as_str())),
        Vec::new(),
    );
    let subject = Arc::new(Subject { max_output: Some(llm.max_tokens), ..subject });
    Ask {
        caller,
        questions: vec![subject.question(ID, json!({"type": "chat"}).to_string())],
        subject,
        deadline,
        fresh: false,
        single_try: false,
    }
}

/// A refusal is billed like any reply, so it is an answer too, of a type that the cache does not keep.
pub fn reply(provider: Provider, body: &Value) -> Option<Reply> {
    let count = |name: &str| body["usage"][name].as_u64().map(|count| count.min(u64::from(u32::MAX / 4)) as u32);
    let (text, stop, usage) = match provider {
        Provider::Anthropic => {
            let text = body["content"]
                .as_array()
                .and_then(|blocks| blocks.iter().find(|block| block["type"] == "text"))
                .map(|block| &block["text"]);
            let cached =
                count("cache_creation_input_tokens").unwrap_or(0) + count("cache_read_input_tokens").unwrap_or(0);
            (
                text,
                body["stop_reason"].as_str(),
                Tokens { input: count("input_tokens")? + cached, output: count("output_tokens")? },
            )
        }
        Provider::Openai => {
            let choice = &body["choices"][0];
            let stop = if choice["message"]["refusal"].is_string() {
                Some("refusal")
            } else {
                choice["finish_reason"].as_str()
            };
            // Some compatible servers report no usage. The reservation then stands, unconfirmed.
            let usage =
                count("prompt_tokens").zip(count("completion_tokens")).map(|(input, output)| Tokens { input, output });
            (Some(&choice["message"]["content"]), stop, usage.unwrap_or_default())
        }
    };
    let answer = match (stop, text.and_then(Value::as_str)) {
        (Some("end_turn" | "stop"), Some(text)) => json!({"type": "chat", "text": text}),
        (stop, _) => json!({"type": "none", "why": crate::words::label(stop.unwrap_or("no reason"), 40)}),
    };
    let is_unmetered = usage == Tokens::default();
    Some(Reply {
        model: body["model"].as_str().unwrap_or_default().into(),
        answers: [(ID.into(), Arc::new(answer))].into(),
        usage,
        is_unmetered,
    })
}

/// The reply's text, or why there is none.
pub fn text<'a>(answered: Result<&'a Value, &UpstreamError>) -> Result<&'a str, String> {
    let cause = |error: &UpstreamError| match error {
        UpstreamError::OverBudget(_) | UpstreamError::Store(_) => error.to_string(),
        UpstreamError::Key(status) => format!("its key was refused with {status}"),
        UpstreamError::Billing => "its account is out of credit".into(),
        UpstreamError::Rejected { status, message, .. } => format!("it rejected the request with {status}: {message}"),
        UpstreamError::TooLarge | UpstreamError::Firewall => "it rejected the request".into(),
        UpstreamError::Malformed(_) => "its reply was malformed".into(),
        _ => "it is unavailable".into(),
    };
    let answer = answered.map_err(cause)?;
    answer["text"].as_str().ok_or_else(|| format!("it stopped with {}", answer["why"].as_str().unwrap_or_default()))
}
