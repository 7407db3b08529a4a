//! The trait that every provider has.

use crate::config::{Config, NoPrice};
use crate::ledger::{Price, Tokens};
use crate::upstream::UpstreamError;
use crate::upstream::ask::{AskSubject, KeyedQuestion};
use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::sync::Arc;

pub trait Provider: Send + Sync {
    fn facts(&self) -> &'static ProviderInfo;

    /// The headers of every request, with the key if there is one.
    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)>;

    /// `questions` each have the id that their answer must come back under.
    fn body(&self, subject: &AskSubject, questions: &[(&str, &KeyedQuestion)]) -> String;

    /// `ids` are those of the body's questions.
    fn read(
        &self,
        body: &[u8],
        subject: &AskSubject,
        ids: &[&str],
    ) -> Result<ModelReply, UpstreamError>;

    /// The most tokens that one call can be billed for.
    fn ceiling(&self, subject: &AskSubject) -> Tokens;

    fn price(&self, model: &str, config: &Config) -> Result<Price, NoPrice>;

    /// A refusal, or an answer off the menu, is an error in all but status, and is not cached.
    fn is_usable(&self, question: &KeyedQuestion, answer: &Value) -> bool;
}

pub struct ProviderInfo {
    /// As OpenTelemetry names the provider, and what it does.
    pub name: &'static str,
    pub operation: &'static str,
    /// What the names of its environment variables begin with.
    pub variables: &'static str,
    pub default_url: &'static str,
    /// After the base URL.
    pub ask_path: &'static str,
    pub models_path: &'static str,
    /// One call can answer several callers' questions about a subject.
    pub merges: bool,
}

pub struct ModelReply {
    /// The model that answered.
    pub model: String,
    /// By question id.
    pub answers: IndexMap<String, Arc<Value>>,
    /// Absent if the server reported none.
    pub usage: Option<Tokens>,
    /// The model read only a part of the request.
    pub is_truncated: bool,
}

pub fn bearer(key: Option<&str>) -> Vec<(&'static str, String)> {
    Vec::from_iter(key.map(|key| ("authorization", format!("Bearer {key}"))))
}

pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, UpstreamError> {
    serde_json::from_slice(body).map_err(|error| {
        // Only the position is reported: serde's message would quote the body.
        let column = error.column();
        UpstreamError::Malformed(format!("it is not the documented JSON, at column {column}"))
    })
}
