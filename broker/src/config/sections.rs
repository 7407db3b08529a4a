//! The tables of the configuration file, with their defaults.

use super::env::variable;
use decision_broker_engine::progress::Limits;
use serde::Deserialize;
use std::path::PathBuf;
use std::time::Duration;

pub const DAY: Duration = Duration::from_secs(86_400);

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sightings {
    pub enabled: bool,
}

impl Default for Sightings {
    fn default() -> Self {
        Sightings { enabled: true }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Telemetry {
    pub page_content: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Vendor {
    #[serde(alias = "Anthropic")]
    Anthropic,
    #[serde(alias = "OpenAI")]
    Openai,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Llm {
    pub provider: Vendor,
    pub model: String,
    #[serde(default = "Llm::max_tokens")]
    pub max_tokens: u32,
    #[serde(default = "Llm::effort")]
    pub effort: String,
    /// Send only the parameters that every OpenAI-compatible server knows.
    #[serde(default)]
    pub compatible: bool,
    #[serde(default)]
    pub decides: Decides,
}

/// Whether the LLM answers the decider's questions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decides {
    #[default]
    Never,
    InDoubt,
    Always,
}

impl Llm {
    fn max_tokens() -> u32 {
        4096
    }

    fn effort() -> String {
        "low".into()
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cache {
    pub max_bytes: u64,
    #[serde(with = "humantime_serde")]
    pub lifetime: Duration,
}

impl Default for Cache {
    fn default() -> Self {
        Cache {
            max_bytes: 64 << 20,
            lifetime: DAY,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    #[serde(with = "humantime_serde")]
    pub drain: Duration,
    pub require_token: bool,
    pub request_bytes: usize,
    /// Where people reach the web pages. `serve` fills it in if it is left out.
    pub public_url: String,
    #[serde(skip)]
    pub is_url_assumed: bool,
}

impl Default for Server {
    fn default() -> Self {
        Server {
            drain: Duration::from_secs(20),
            require_token: false,
            request_bytes: 1 << 30,
            public_url: String::new(),
            is_url_assumed: false,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tls {
    pub cert: PathBuf,
    pub key: PathBuf,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Retention {
    #[serde(with = "humantime_serde")]
    pub traces: Duration,
    #[serde(with = "humantime_serde")]
    pub routes: Duration,
    #[serde(with = "humantime_serde")]
    pub results: Duration,
    #[serde(with = "humantime_serde")]
    pub sightings: Duration,
}

impl Default for Retention {
    fn default() -> Self {
        Retention {
            traces: 14 * DAY,
            routes: 30 * DAY,
            results: 90 * DAY,
            sightings: 30 * DAY,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Jev {
    pub model: String,
    pub max_options: usize,
    #[serde(with = "humantime_serde")]
    pub timeout: Duration,
    pub tokens_per_second: u32,
    pub requests_per_second: u32,
    #[serde(with = "humantime_serde")]
    pub batch_window: Duration,
    /// From the environment: there is no key.
    #[serde(skip)]
    pub is_keyless: bool,
}

/// Under any gateway's spelling, such as `typesafe/jev-1.14`.
pub fn is_jev(model: &str) -> bool {
    let name = model.rsplit('/').next().unwrap_or(model);
    name.to_lowercase().starts_with("jev")
}

impl Default for Jev {
    fn default() -> Self {
        Jev {
            model: variable("TYPESAFE_DEFAULT_MODEL").unwrap_or_else(|| "jev-1.14.0".into()),
            max_options: 255,
            timeout: Duration::from_secs(10),
            tokens_per_second: 100_000,
            requests_per_second: 80,
            batch_window: Duration::from_millis(5),
            is_keyless: false,
        }
    }
}

/// How the engine's limits are written.
#[derive(Deserialize)]
#[serde(remote = "Limits", default = "Limits::default", deny_unknown_fields)]
pub struct LimitsFile {
    pub steps: u32,
    #[serde(with = "humantime_serde")]
    pub time: Duration,
    pub completion: f64,
    pub part_completion: f64,
    pub repeats: u32,
    pub cycles: u32,
}
