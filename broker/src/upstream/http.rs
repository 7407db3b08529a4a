//! One try: the POST to Jev. A caller's deadline does not cut it short, as its usage would then be lost.

use super::UpstreamError;
use super::call::{Reply, Request};
use crate::config::JevAccess;
use anyhow::Context;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

const MAX_REPLY_BYTES: usize = 16 << 20;

pub struct Http {
    client: reqwest::Client,
    base_url: String,
    key: Option<SecretString>,
}

impl Http {
    pub fn new(access: JevAccess, timeout: Duration) -> anyhow::Result<Self> {
        let mut headers = HeaderMap::from_iter([(CONTENT_TYPE, HeaderValue::from_static("application/json"))]);
        if let Some(key) = &access.key {
            let value = HeaderValue::try_from(format!("Bearer {}", key.expose_secret()));
            let mut value = value.context("TYPESAFE_API_KEY holds a character that no key has; copy it again")?;
            value.set_sensitive(true);
            headers.insert(AUTHORIZATION, value);
        }
        let client = reqwest::Client::builder()
            .default_headers(headers)
            .user_agent(concat!("decision-broker/", env!("CARGO_PKG_VERSION")))
            .timeout(timeout)
            .redirect(reqwest::redirect::Policy::none())
            .build()?;
        let base_url = access.base_url.as_str().trim_end_matches('/').to_owned();
        Ok(Http { client, base_url, key: access.key })
    }

    pub async fn serve(self: Arc<Self>, request: Arc<Request>) -> Result<Reply, UpstreamError> {
        let mut post = self.client.post(format!("{}/v1/systemone", self.base_url)).body(request.body.clone());
        for header in &request.subject.opt_ins {
            post = post.header(*header, "true");
        }
        // Only the position is reported: serde's message would quote the body.
        let position =
            |error: serde_json::Error| format!("it is not the documented JSON, at column {}", error.column());
        serde_json::from_slice(&self.send(post).await?).map_err(|error| UpstreamError::Malformed(position(error)))
    }

    /// The list of models, which is free and shows whether the key works.
    pub async fn models(&self) -> Result<Vec<u8>, UpstreamError> {
        self.send(self.client.get(format!("{}/v1/models", self.base_url))).await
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
