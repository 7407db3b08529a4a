//! OpenAI's Chat Completions API, and servers that are compatible with it.

use super::chat::{ChatFormat, Prompt, Said, count};
use super::contract::{ProviderInfo, bearer};
use crate::config::Llm;
use crate::ledger::Tokens;
use crate::upstream::UpstreamError;
use serde_json::{Value, json};

pub struct OpenAi;

impl ChatFormat for OpenAi {
    const FACTS: ProviderInfo = ProviderInfo {
        name: "openai",
        operation: "chat",
        variables: "OPENAI",
        default_url: "https://api.openai.com/v1",
        ask_path: "chat/completions",
        models_path: "models",
        merges: false,
    };

    fn headers(key: Option<&str>) -> Vec<(&'static str, String)> {
        bearer(key)
    }

    fn body(llm: &Llm, prompt: &Prompt) -> Value {
        let mut body = json!({
            "model": llm.model,
            "messages": [
                {"role": "system", "content": prompt.instructions},
                {"role": "user", "content": prompt.text},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": prompt.name, "strict": true, "schema": prompt.schema},
            },
        });
        if llm.compatible {
            body["max_tokens"] = json!(llm.max_tokens);
            return body;
        }
        body["max_completion_tokens"] = json!(llm.max_tokens);
        body["store"] = json!(false);
        if !llm.effort.is_empty() {
            body["reasoning_effort"] = json!(llm.effort);
        }
        body
    }

    fn read(body: &Value) -> Result<Said<'_>, UpstreamError> {
        let choice = &body["choices"][0];
        let is_refused = choice["message"]["refusal"].is_string();
        let stop = if is_refused {
            Some("refusal")
        } else {
            choice["finish_reason"].as_str()
        };
        let text = choice["message"]["content"].as_str();
        // Some compatible servers report no usage.
        let counts = count(body, "prompt_tokens").zip(count(body, "completion_tokens"));
        Ok(Said {
            text: text.filter(|_| stop == Some("stop")).ok_or(stop),
            usage: counts.map(|(input, output)| Tokens { input, output }),
        })
    }
}
