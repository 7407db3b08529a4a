//! What can go wrong with a model call, told apart by status and body.

use super::redact::Secrets;
use crate::config::NoPrice;
use crate::ledger::{OverBudget, Tokens};
use crate::retry_after::retry_after;
use crate::store::StoreError;
use bytes::Bytes;
use decision_broker_engine::text::clip;
use reqwest::header::HeaderMap;
use serde_json::Value;
use std::time::{Duration, SystemTime};

/// In the error codes of the LLM providers.
const SPEND_CAPS: [&str; 3] = ["spend_limit", "usage_limit", "credit_balance"];
/// How servers speak of a choice's options.
const OPTION_WORDS: [&str; 3] = ["options", "candidates", "choices"];
/// The types and codes of an overflowing context: Jev's, llama.cpp's and OpenAI's.
const OVERFLOW_CODES: [&str; 3] = [
    "max_tokens_exceeded",
    "exceed_context_size_error",
    "context_length_exceeded",
];
/// Other servers say it only in their message.
const OVERFLOW_PHRASES: [&str; 14] = [
    "exceeds the available context size", // llama.cpp, behind a proxy
    "input is too large to process",      // llama.cpp, past its batch size
    "tokens) is too large to process",    // the same, with a count
    "maximum context length",             // vLLM, OpenRouter, Mistral
    "longer than the maximum model length", // vLLM
    "than the model's context length",    // SGLang
    "greater than the context length",    // LM Studio
    "input is never truncated",           // Ollama's decision models
    "exceeds the context",                // Ollama, OpenAI
    "`max_new_tokens` must be <=",        // Text Generation Inference
    "exceeds the maximum number of tokens", // Gemini
    "prompt is too long",                 // Anthropic
    "schema is too complex",              // Anthropic, for a long menu
    "compiled grammar is too large",      // the same
];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.said_of("the model"))]
pub enum UpstreamError {
    TooLarge,
    /// The server answered after reading only a part. With this caller's bill, if it has one.
    Truncated(Option<(Tokens, u64)>),
    /// `body` is for the caller alone, as it may quote the request.
    Rejected {
        status: u16,
        message: String,
        body: Bytes,
    },
    Key(u16),
    Billing,
    Firewall,
    RateLimited {
        retry_after: Option<Duration>,
    },
    Outage {
        status: u16,
        retry_after: Option<Duration>,
    },
    Unreachable(String),
    /// The request went out, so it may have been billed.
    Lost(String),
    Malformed(String),
    Suspended(Box<UpstreamError>),
    Busy,
    OverBudget(OverBudget),
    NoPrice(NoPrice),
    Store(StoreError),
    Revoked,
}

impl From<NoPrice> for UpstreamError {
    fn from(why: NoPrice) -> Self {
        Self::NoPrice(why)
    }
}

impl UpstreamError {
    /// What `kind` gives for an error that a try can end in.
    pub const KINDS_OF_TRY: [&str; 8] = [
        "rejected",
        "key",
        "billing",
        "rate_limited",
        "outage",
        "unreachable",
        "lost",
        "malformed",
    ];

    pub fn from_response(
        status: u16,
        headers: &HeaderMap,
        body: &[u8],
        secrets: &Secrets,
        now: SystemTime,
    ) -> Self {
        let json: Option<Value> = serde_json::from_slice(body).ok();
        let field = |pointers: &[&str]| {
            pointers
                .iter()
                .find_map(|at| json.as_ref()?.pointer(at)?.as_str())
        };
        let retry_after = retry_after(headers, now);
        let code = field(&["/error/details/error_code", "/error/code"]).unwrap_or_default();
        let is_capped = SPEND_CAPS.iter().any(|cap| code.contains(cap));
        let error_type = field(&["/detail/error_type", "/error_type", "/error/type"]);
        // A 422's `input` quotes the request, so only `msg` is taken.
        let message = field(&[
            "/detail",
            "/detail/message",
            "/detail/0/msg",
            "/error/message",
            "/error",
            "/message",
        ]);
        let overflows = is_overflow(
            [error_type.unwrap_or_default(), code],
            message.unwrap_or_default(),
        );
        // The LLM providers' own clients let this header overrule the status.
        let should_retry = headers.get("x-should-retry").map(|value| value == "true");
        let may_retry = should_retry != Some(false);
        match (status, error_type) {
            // No smaller page helps with a limit on options.
            (413, _) if !is_about_options(message.unwrap_or_default()) => Self::TooLarge,
            // llama.cpp has sent it as a 500, which no retry will mend.
            (400 | 422 | 500, _) if overflows => Self::TooLarge,
            (402, _) | (_, Some("billing_error" | "insufficient_quota")) => Self::Billing,
            // The LLM providers report a spend cap as a 429, which no retry will mend.
            (429, _) if is_capped => Self::Billing,
            (429, _) if may_retry => Self::RateLimited { retry_after },
            _ if should_retry == Some(true) => Self::Outage {
                status,
                retry_after,
            },
            (403, _) if json.is_none() => Self::Firewall,
            (401 | 403, _) => Self::Key(status),
            (408 | 409 | 500.., _) if status != 501 && may_retry => Self::Outage {
                status,
                retry_after,
            },
            _ => {
                let message = secrets.redact(message.unwrap_or("it gave no reason"));
                // Written anew, so that no escape hides a secret.
                let body = match &json {
                    Some(json) => json.to_string(),
                    None => String::from_utf8_lossy(body).into_owned(),
                };
                Self::Rejected {
                    status,
                    message: clip(&message, 300).into_owned(),
                    body: secrets.redact(&body).into(),
                }
            }
        }
    }

    /// What happened. `Server::explain` adds what depends on the server.
    pub(super) fn said_of(&self, model: &str) -> String {
        match self {
            Self::TooLarge => format!("the request is too large for {model}'s context"),
            Self::Truncated(_) => format!(
                "the request is too large for {model}'s context, and was truncated, so the answer was not used"
            ),
            Self::Rejected {
                status, message, ..
            } => format!("{model} rejected the request ({status}): {message}"),
            Self::Key(status) => format!("{model} refused the broker's key ({status})"),
            Self::Billing => format!("the account for {model} is out of credit (402)"),
            Self::Firewall => format!(
                "the firewall in front of {model} rejected the request's content (403); text such as a shell command can set it off"
            ),
            Self::RateLimited { .. } => format!(
                "{model} is rate-limiting the broker (429); lower jev.tokens_per_second or jev.requests_per_second"
            ),
            Self::Outage { status, .. } => format!("{model} is unavailable ({status})"),
            Self::Unreachable(cause) => format!("{model} could not be reached ({cause})"),
            Self::Lost(cause) => format!("{model}'s answer never arrived ({cause})"),
            Self::Malformed(problem) => format!("{model}'s answer is malformed: {problem}"),
            Self::Suspended(cause) => {
                format!("{}; calls are paused for a moment", cause.said_of(model))
            }
            Self::Busy => format!(
                "the request cannot be answered in time within {model}'s rate limit; raise the limit, or run fewer workers"
            ),
            Self::OverBudget(why) => why.to_string(),
            Self::NoPrice(why) => why.to_string(),
            Self::Store(why) => format!("{why}; no paid call is made until it is back"),
            Self::Revoked => crate::access::REVOKED.into(),
        }
    }

    /// The request never reached the model.
    pub fn is_brokers_own(&self) -> bool {
        use UpstreamError::*;
        matches!(self, Busy | OverBudget(_) | NoPrice(_) | Store(_) | Revoked)
    }

    /// A word for metrics and spans.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::TooLarge | Self::Truncated(_) | Self::Rejected { .. } | Self::Firewall => {
                "rejected"
            }
            Self::Key(_) => "key",
            Self::Billing => "billing",
            Self::RateLimited { .. } => "rate_limited",
            Self::Outage { .. } => "outage",
            Self::Unreachable(_) => "unreachable",
            Self::Lost(_) => "lost",
            Self::Malformed(_) => "malformed",
            Self::Suspended(_) => "suspended",
            Self::Busy => "busy",
            Self::OverBudget(_) => "over_budget",
            Self::NoPrice(_) => "no_price",
            Self::Store(_) => "store",
            Self::Revoked => "revoked",
        }
    }

    pub fn is_transient(&self) -> bool {
        matches!(
            self,
            Self::RateLimited { .. } | Self::Outage { .. } | Self::Unreachable(_) | Self::Lost(_)
        )
    }

    /// Something in the request is to blame, so the other requests of a merged call may yet
    /// succeed.
    pub fn blames_request(&self) -> bool {
        matches!(
            self,
            Self::TooLarge | Self::Rejected { .. } | Self::Firewall
        )
    }

    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::RateLimited { retry_after } | Self::Outage { retry_after, .. } => *retry_after,
            _ => None,
        }
    }
}

pub(super) fn is_about_options(message: &str) -> bool {
    let message = message.to_lowercase();
    OPTION_WORDS.iter().any(|word| message.contains(word))
}

fn is_overflow(codes: [&str; 2], message: &str) -> bool {
    let message = message.to_lowercase();
    // A gateway such as OpenRouter quotes the code in a message of its own.
    (OVERFLOW_CODES.iter()).any(|code| codes.contains(code) || message.contains(code))
        || OVERFLOW_PHRASES.iter().any(|words| message.contains(words))
}
