//! Anthropic's Messages API.

use super::chat::{ChatFormat, Prompt, Said, count};
use super::contract::ProviderInfo;
use crate::config::Llm;
use crate::ledger::Tokens;
use crate::upstream::UpstreamError;
use serde_json::{Value, json};

pub struct Anthropic;

impl ChatFormat for Anthropic {
    const FACTS: ProviderInfo = ProviderInfo {
        name: "anthropic",
        operation: "chat",
        variables: "ANTHROPIC",
        default_url: "https://api.anthropic.com",
        ask_path: "v1/messages",
        models_path: "v1/models",
        merges: false,
    };

    fn headers(key: Option<&str>) -> Vec<(&'static str, String)> {
        let mut headers = vec![("anthropic-version", "2026-10-21".into())];
        headers.extend(key.map(|key| ("x-api-key", key.into())));
        headers
    }

    fn body(llm: &Llm, prompt: &Prompt) -> Value {
        let mut body = json!({
            "model": llm.model,
            "max_tokens": llm.max_tokens,
            "system": prompt.instructions,
            "messages": [{"role": "user", "content": prompt.text}],
            "output_config": {"format": {"type": "json_schema", "schema": prompt.schema}},
        });
        if !llm.effort.is_empty() {
            body["output_config"]["effort"] = json!(llm.effort);
        }
        body
    }

    fn read(body: &Value) -> Result<Said<'_>, UpstreamError> {
        let (Some(uncached), Some(output)) =
            (count(body, "input_tokens"), count(body, "output_tokens"))
        else {
            return Err(UpstreamError::Malformed("it has no usage".into()));
        };
        let cached = ["cache_creation_input_tokens", "cache_read_input_tokens"];
        let cached: u32 = cached
            .into_iter()
            .filter_map(|name| count(body, name))
            .sum();
        let mut blocks = body["content"].as_array().into_iter().flatten();
        let text = blocks
            .find(|block| block["type"] == "text")
            .and_then(|block| block["text"].as_str());
        let stop = body["stop_reason"].as_str();
        Ok(Said {
            text: text.filter(|_| stop == Some("end_turn")).ok_or(stop),
            usage: Some(Tokens {
                input: uncached + cached,
                output,
            }),
        })
    }
}
