//! TypeSafe's API for Jev.

use super::contract::{ModelReply, Provider, ProviderInfo, bearer, parse};
use crate::config::{Config, NoPrice, is_jev};
use crate::ledger::{Price, Tokens};
use crate::upstream::UpstreamError;
use crate::upstream::ask::{AskSubject, KeyedQuestion};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use std::sync::Arc;

/// What a call is billed for besides its text.
pub const OVERHEAD_TOKENS: usize = 260;
const LONG_CONTEXT: &str = "typesafe-danger-zone-long-context";
/// The headers that change what Jev accepts.
pub const OPT_INS: [&str; 2] = ["typesafe-danger-zone-images", LONG_CONTEXT];
const CONTEXT_TOKENS: u32 = 64_000;
const LONG_CONTEXT_TOKENS: u32 = 262_144;

/// What Laya's models read of each question with its state.
const LAYA_WINDOWS: [usize; 2] = [512, 1024];
/// Twice what prose has.
const MAX_BYTES_PER_TOKEN: usize = 8;

pub struct JevApi;

#[derive(Deserialize)]
struct Body {
    #[serde(default)]
    model: String,
    #[serde(default)]
    answers: IndexMap<String, Arc<Value>>,
    usage: Usage,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: u32,
    #[serde(default)]
    output_tokens: u32,
    /// laya's.
    #[serde(default)]
    truncated: Value,
}

impl Body {
    /// Some servers cut the state's end, where the history is, and answer all the same.
    fn is_truncated(&self, subject: &AskSubject, questions: usize) -> bool {
        match &self.usage.truncated {
            Value::Null => self.counts_too_little(subject, questions),
            Value::Bool(flag) => *flag,
            Value::Number(count) => count.as_f64() != Some(0.0),
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(fields) => !fields.is_empty(),
        }
    }

    fn counts_too_little(&self, subject: &AskSubject, questions: usize) -> bool {
        let read = self.usage.input_tokens as usize;
        // Jev refuses what it cannot read, an image has few tokens, and 0 is no count.
        if is_jev(&subject.model) || subject.has_assets || read == 0 {
            return false;
        }
        let names = [&subject.model, &self.model];
        let is_laya = names.iter().any(|it| it.to_lowercase().contains("laya"));
        let is_full = |window: &usize| [*window, window * questions].contains(&read);
        (is_laya && LAYA_WINDOWS.iter().any(is_full))
            || subject.fields.len() > read.saturating_mul(MAX_BYTES_PER_TOKEN)
    }
}

impl Provider for JevApi {
    fn facts(&self) -> &'static ProviderInfo {
        &ProviderInfo {
            name: "typesafe",
            operation: "decision",
            variables: "TYPESAFE",
            default_url: "https://api.typesafe.ai",
            ask_path: "v1/systemone",
            models_path: "v1/models",
            merges: true,
        }
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        bearer(key)
    }

    /// Put together as text, so that a caller's own JSON passes through as it was written.
    fn body(&self, subject: &AskSubject, questions: &[(&str, &KeyedQuestion)]) -> String {
        let entry = |&(id, question): &(&str, &KeyedQuestion)| {
            format!("{}:{}", Value::from(id), question.json)
        };
        let entries: Vec<String> = questions.iter().map(entry).collect();
        format!(
            "{{{},\"questions\":{{{}}}}}",
            subject.fields,
            entries.join(",")
        )
    }

    fn read(
        &self,
        body: &[u8],
        subject: &AskSubject,
        ids: &[&str],
    ) -> Result<ModelReply, UpstreamError> {
        let body: Body = parse(body)?;
        Ok(ModelReply {
            is_truncated: body.is_truncated(subject, ids.len()),
            model: body.model,
            answers: body.answers,
            usage: Some(Tokens {
                input: body.usage.input_tokens,
                output: body.usage.output_tokens,
            }),
        })
    }

    fn ceiling(&self, subject: &AskSubject) -> Tokens {
        let is_long = subject.opt_ins.contains(&LONG_CONTEXT);
        Tokens {
            input: if is_long {
                LONG_CONTEXT_TOKENS
            } else {
                CONTEXT_TOKENS
            },
            output: 0,
        }
    }

    fn price(&self, model: &str, config: &Config) -> Result<Price, NoPrice> {
        Ok(config.jev_price(model))
    }

    fn is_usable(&self, question: &KeyedQuestion, answer: &Value) -> bool {
        let Ok(question) = serde_json::from_str::<Value>(&question.json) else {
            return false;
        };
        let is_probability = |number: f64| (0.0..=1.0).contains(&number);
        let is_offered = |name: &str| question["criteria"].get(name).is_some();
        match question["type"].as_str() {
            Some("noul") => answer["noul"].as_f64().is_some_and(is_probability),
            Some("choice") => answer["choice"].as_str().is_some_and(is_offered),
            _ => answer["type"] == question["type"],
        }
    }
}
