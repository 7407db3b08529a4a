//! One try: a POST that is signed as Standard Webhooks says, and whether another follows.

use crate::authorities;
use crate::config::Webhook;
use crate::retry_after::retry_after;
use crate::store::LeasedAlert;
use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::{Client, header::CONTENT_TYPE};
use ring::hmac;
use secrecy::ExposeSecret;
use std::time::{Duration, SystemTime};
use tracing::{instrument::WithSubscriber, subscriber::NoSubscriber};

pub const TIMEOUT: Duration = Duration::from_secs(10);
/// About an hour and three quarters.
const MAX_TRIES: i64 = 20;
const MAX_BACKOFF: Duration = Duration::from_secs(600);
const MAX_RETRY_AFTER: Duration = Duration::from_secs(3600);

/// In words of our own, since a library's error or a receiver's answer may quote the address.
#[derive(Debug, thiserror::Error)]
pub enum Undelivered {
    #[error("the receiver cannot be reached, or its certificate is not trusted")]
    Unreachable,
    #[error("the receiver gave no answer")]
    Unanswered,
    #[error("the receiver answered {status}")]
    Refused {
        status: u16,
        retry_after: Option<Duration>,
    },
}

impl Undelivered {
    /// `None` if there is to be no other try.
    pub fn wait(&self, tries: i64) -> Option<Duration> {
        let asked = match self {
            Undelivered::Refused {
                status: 408 | 425 | 429 | 500..,
                retry_after,
            } => retry_after.unwrap_or_default(),
            Undelivered::Refused { .. } => return None,
            Undelivered::Unreachable | Undelivered::Unanswered => Duration::ZERO,
        };
        let backoff = Duration::from_secs(1 << (tries.clamp(1, MAX_TRIES) - 1));
        (tries < MAX_TRIES).then(|| backoff.min(MAX_BACKOFF).max(asked.min(MAX_RETRY_AFTER)))
    }
}

/// It keeps no connection, whose task would log the host.
pub fn client() -> anyhow::Result<Client> {
    authorities::http_client(|trusted| {
        let builder = Client::builder()
            .user_agent(concat!("decision-broker/", env!("CARGO_PKG_VERSION")))
            .timeout(TIMEOUT)
            .http1_only()
            .pool_max_idle_per_host(0)
            .redirect(reqwest::redirect::Policy::none());
        match trusted {
            Some(trusted) => builder.tls_certs_only(trusted).build(),
            None => builder.build(),
        }
    })
}

fn signature(secret: &[u8], id: &str, seconds: i64, body: &str) -> String {
    let key = hmac::Key::new(hmac::HMAC_SHA256, secret);
    let tag = hmac::sign(&key, format!("{id}.{seconds}.{body}").as_bytes());
    format!("v1,{}", BASE64_STANDARD.encode(tag))
}

pub async fn post(client: &Client, to: &Webhook, alert: &LeasedAlert) -> Result<(), Undelivered> {
    let seconds = chrono::Utc::now().timestamp();
    let mut request = client
        .post(to.url.clone())
        .header(CONTENT_TYPE, "application/json")
        .header("webhook-id", &alert.id)
        .header("webhook-timestamp", seconds)
        .body(alert.body.clone());
    if let Some(secret) = &to.secret {
        let signed = signature(secret.expose_secret(), &alert.id, seconds, &alert.body);
        request = request.header("webhook-signature", signed);
    }
    // At `debug` the HTTP libraries log where they connect.
    let sending = async { request.send().await }.with_subscriber(NoSubscriber::default());
    match sending.await {
        Ok(response) if response.status().is_success() => Ok(()),
        Ok(response) => Err(Undelivered::Refused {
            status: response.status().as_u16(),
            retry_after: retry_after(response.headers(), SystemTime::now()),
        }),
        Err(error) if error.is_connect() => Err(Undelivered::Unreachable),
        Err(_) => Err(Undelivered::Unanswered),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signature_is_that_of_the_standards_example() {
        let secret = BASE64_STANDARD.decode("MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw");
        let (id, body) = ("msg_p5jXN8AQM9LWM0D4loKWxJek", r#"{"test": 2432232314}"#);
        assert_eq!(
            signature(&secret.unwrap(), id, 1_614_265_330, body),
            "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
        );
    }

    #[test]
    fn waits_double_follow_the_receiver_and_end() {
        let wait = |status, asked: Option<u64>, tries| {
            let retry_after = asked.map(Duration::from_secs);
            let refused = Undelivered::Refused {
                status,
                retry_after,
            };
            refused.wait(tries).map(|wait| wait.as_secs())
        };
        assert_eq!(
            [1, 2, 3, 19, 20].map(|tries| wait(503, None, tries)),
            [Some(1), Some(2), Some(4), Some(600), None]
        );
        assert_eq!(
            [0, 30, u64::MAX].map(|asked| wait(429, Some(asked), 1)),
            [Some(1), Some(30), Some(3600)]
        );
        assert_eq!([302, 404].map(|status| wait(status, None, 1)), [None; 2]);
    }
}
