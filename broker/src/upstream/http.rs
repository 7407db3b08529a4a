//! One try: the POST to a model. A caller's deadline does not cut it short, as its usage would then be lost.

use super::UpstreamError;
use super::call::{Reply, Request};
use crate::config::{Endpoint, Provider};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

const MAX_REPLY_BYTES: usize = 16 << 20;

pub struct Http {
    client: reqwest::Client,
    base_url: String,
    provider: Option<Provider>,
    key: Option<SecretString>,
}

impl Http {
    pub fn new(access: Endpoint, timeout: Duration) -> anyhow::Result<Self> {
        let mut headers = HeaderMap::from_iter([(CONTENT_TYPE, HeaderValue::from_static("application/json"))]);
        let is_anthropic = access.provider == Some(Provider::Anthropic);
        if let Some(key) = access.key.as_ref().map(ExposeSecret::expose_secret) {
            let (name, value) =
                if is_anthropic { ("x-api-key", key.to_owned()) } else { ("authorization", format!("Bearer {key}")) };
            let mut value = HeaderValue::try_from(value)?;
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        if is_anthropic {
            headers.insert("anthropic-version", HeaderValue::from_static("2026-10-21"));
        }
        let client = reqwest::Client::builder()
            .default_headers(headers)
            .user_agent(concat!("decision-broker/", env!("CARGO_PKG_VERSION")))
            .timeout(timeout)
            .redirect(reqwest::redirect::Policy::none())
            .build()?;
        let version = if access.provider == Some(Provider::Openai) { "" } else { "/v1" };
        let base_url = format!("{}{version}", access.base_url.as_str().trim_end_matches('/'));
        Ok(Http { client, base_url, provider: access.provider, key: access.key })
    }

    pub async fn serve(self: Arc<Self>, request: Arc<Request>) -> Result<Reply, UpstreamError> {
        let path = match self.provider {
            None => "systemone",
            Some(Provider::Anthropic) => "messages",
            Some(Provider::Openai) => "chat/completions",
        };
        let mut post = self.client.post(format!("{}/{path}", self.base_url)).body(request.body.clone());
        for header in &request.subject.opt_ins {
            post = post.header(*header, "true");
        }
        // Only the position is reported: serde's message would quote the body.
        let position =
            |error: serde_json::Error| format!("it is not the documented JSON, at column {}", error.column());
        let body = self.send(post).await?;
        let reply = match self.provider {
            None => serde_json::from_slice(&body).map_err(position),
            Some(provider) => serde_json::from_slice(&body)
                .map_err(position)
                .and_then(|json| super::chat::reply(provider, &json).ok_or("it has no usage".into())),
        };
        reply.map_err(UpstreamError::Malformed)
    }

    /// As OpenTelemetry names it.
    pub fn provider_name(&self) -> &'static str {
        self.provider
            .map_or("typesafe", |provider| if provider == Provider::Anthropic { "anthropic" } else { "openai" })
    }

    /// The list of models, which is free and shows whether the key works.
    pub async fn models(&self) -> Result<Vec<u8>, UpstreamError> {
        self.send(self.client.get(format!("{}/models", self.base_url))).await
    }

    async fn send(&self, request: reqwest::RequestBuilder) -> Result<Vec<u8>, UpstreamError> {
        let mut response = request.send().await.map_err(transport)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(transport)? {
            if body.len() + chunk.len() > MAX_REPLY_BYTES {
                return Err(UpstreamError::Malformed(format!("it is longer than {MAX_REPLY_BYTES} bytes")));
            }
            body.extend_from_slice(&chunk);
        }
        if response.status().is_success() {
            return Ok(body);
        }
        let mut body = String::from_utf8_lossy(&body);
        if let Some(key) = &self.key {
            body = body.replace(key.expose_secret(), "[key]").into();
        }
        Err(UpstreamError::from_response(
            response.status().as_u16(),
            response.headers(),
            body.as_bytes(),
            SystemTime::now(),
        ))
    }
}

fn transport(error: reqwest::Error) -> UpstreamError {
    let (unsent, timed_out) = (error.is_connect(), error.is_timeout());
    // The URL may hold credentials.
    let cause = anyhow::Error::from(error.without_url()).root_cause().to_string();
    match (unsent, timed_out) {
        (true, _) => UpstreamError::Unreachable(cause),
        (_, true) => UpstreamError::Lost("it timed out".into()),
        _ => UpstreamError::Lost(cause),
    }
}
