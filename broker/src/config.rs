//! The configuration file, and the keys that come from the environment.

use crate::access::{ScopeError, is_project_name};
use crate::ledger::{Budget, Price, Tokens, Usd};
use anyhow::{Context, Result, ensure};
use decision_broker_engine::progress;
use secrecy::SecretString;
use serde::Deserialize;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use url::Url;

/// What a run's own broker reads.
const PROJECT_FILE: &str = "decision-broker.toml";
const DAY: Duration = Duration::from_secs(86_400);
/// What an attempt may spend on Jev, in nano-dollars.
const ATTEMPT_BUDGET: u64 = 50_000_000;
/// An ordinary cold attempt makes up to 15 calls of this size. The rest is for reservations.
const LLM_CALLS: u64 = 20;
const LLM_CALL: Tokens = Tokens {
    input: 10_000,
    output: 1000,
};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub jev: Jev,
    /// A key in the environment is no consent to send diffs out; this is.
    pub llm: Option<Llm>,
    pub limits: Limits,
    pub budget: BudgetFile,
    pub projects: HashMap<String, Project>,
    pub prices: HashMap<String, PriceFile>,
    pub cache: Cache,
    pub server: Server,
    pub tls: Option<Tls>,
    pub retention: Retention,
    pub sightings: Sightings,
    pub telemetry: Telemetry,
}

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

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PriceFile {
    input_usd_per_million: Usd,
    /// Jev's output is free. An LLM's is not, so for one it must be given.
    output_usd_per_million: Option<Usd>,
}

/// Why the LLM is not called: a budget must not rest on a guess. Each holds the model's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoPrice {
    #[error(
        "the model has no known price; set prices.{0:?}.input_usd_per_million and \
         prices.{0:?}.output_usd_per_million in the broker's configuration (0 if it is free)"
    )]
    Unlisted(String),
    #[error(
        "the model has no price for output; set prices.{0:?}.output_usd_per_million in the \
         broker's configuration (0 if it is free)"
    )]
    InputOnly(String),
}

/// What is left out falls back: a project's budget to the general one, and that to the defaults.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BudgetFile {
    attempt_usd: Option<Usd>,
    run_usd: Option<Usd>,
    day_usd: Option<Usd>,
    read_only_day_usd: Option<Usd>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Project {
    budget: BudgetFile,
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
}

impl Default for Server {
    fn default() -> Self {
        Server {
            drain: Duration::from_secs(20),
            require_token: false,
            request_bytes: 1 << 30,
            public_url: String::new(),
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

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub steps: u32,
    #[serde(with = "humantime_serde")]
    pub time: Duration,
    pub completion: f64,
    pub part_completion: f64,
    pub repeats: u32,
    pub cycles: u32,
}

impl Default for Limits {
    fn default() -> Self {
        let progress::Limits {
            steps,
            time,
            completion,
            part_completion,
            repeats,
            cycles,
        } = progress::Limits::default();
        Limits {
            steps,
            time,
            completion,
            part_completion,
            repeats,
            cycles,
        }
    }
}

impl From<Limits> for progress::Limits {
    fn from(limits: Limits) -> Self {
        let Limits {
            steps,
            time,
            completion,
            part_completion,
            repeats,
            cycles,
        } = limits;
        progress::Limits {
            steps,
            time,
            completion,
            part_completion,
            repeats,
            cycles,
        }
    }
}

impl Config {
    pub fn load(path: Option<&Path>) -> Result<Self> {
        let mut config = path.map(Config::read).transpose()?.unwrap_or_default();
        config.jev.is_keyless = variable("TYPESAFE_API_KEY").is_none();
        Ok(config)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path)
            .with_context(|| format!("cannot read {} as UTF-8 text", path.display()))?;
        Config::parse(&text)
            .with_context(|| format!("{} is not a valid configuration", path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        let config: Config = toml::from_str(text)?;
        let Config { jev, limits, .. } = &config;
        ensure!(
            jev.tokens_per_second > 0 && jev.requests_per_second > 0,
            "Jev's rate limits must be above zero"
        );
        ensure!(
            jev.batch_window <= Duration::from_secs(5),
            "jev.batch_window must be at most 5s"
        );
        ensure!(
            config.server.drain <= DAY,
            "server.drain must be at most 24h"
        );
        for (key, time) in [
            ("cache.lifetime", config.cache.lifetime),
            ("retention.traces", config.retention.traces),
            ("retention.routes", config.retention.routes),
            ("retention.results", config.retention.results),
            ("retention.sightings", config.retention.sightings),
        ] {
            ensure!(time <= 3650 * DAY, "{key} must be at most 3650 days");
        }
        let url = &config.server.public_url;
        ensure!(
            url.is_empty() || (url.starts_with("http") && Url::parse(url).is_ok()),
            "server.public_url must be a URL, such as https://broker.example.com"
        );
        for name in config.projects.keys() {
            ensure!(
                is_project_name(name),
                "projects.{name}: {}",
                ScopeError::BadName
            );
        }
        ensure!(
            !jev.model.trim().is_empty(),
            "jev.model is empty; name a model, such as jev-1.14.0"
        );
        ensure!(
            (8..=255).contains(&jev.max_options),
            "jev.max_options must be from 8 to 255"
        );
        ensure!(
            (1..=1000).contains(&limits.steps),
            "limits.steps must be from 1 to 1000"
        );
        ensure!(
            limits.completion > 0.0 && limits.completion <= 1.0,
            "limits.completion must be above 0 and at most 1"
        );
        ensure!(
            (0.0..=1.0).contains(&limits.part_completion),
            "limits.part_completion must be from 0 to 1"
        );
        ensure!(limits.repeats >= 1, "limits.repeats must be at least 1");
        ensure!(limits.cycles >= 2, "limits.cycles must be at least 2");
        for (key, time) in [("jev.timeout", jev.timeout), ("limits.time", limits.time)] {
            ensure!(
                !time.is_zero() && time <= DAY,
                "{key} must be above zero and at most 24h"
            );
        }
        if let Some(llm) = &config.llm {
            ensure!(
                !llm.model.trim().is_empty(),
                "llm.model is empty; name a model, such as claude-haiku-5-5"
            );
        }
        if config.decides() != Decides::Never {
            let price = config.require_llm_price();
            price.context("llm.decides needs an LLM that can be charged for")?;
        }
        Ok(config)
    }

    pub fn decides(&self) -> Decides {
        self.llm.as_ref().map(|llm| llm.decides).unwrap_or_default()
    }

    /// The link to one of the web pages.
    pub fn link(&self, path: &str) -> String {
        format!("{}{path}", self.server.public_url.trim_end_matches('/'))
    }

    /// A model without a price of its own costs what `jev.model` does. Another model than Jev, on a
    /// server that takes no key, has no account to be billed to.
    pub fn jev_price(&self, model: &str) -> Price {
        let given = self.prices.get(model).or(self.prices.get(&self.jev.model));
        let is_free = self.jev.is_keyless && !is_jev(model) && !is_jev(&self.jev.model);
        let usual = if is_free { Price::FREE } else { Price::JEV };
        given.map_or(usual, |given| Price {
            long_prompt: None,
            input_usd_per_million: given.input_usd_per_million,
            output_usd_per_million: given.output_usd_per_million.unwrap_or_default(),
        })
    }

    pub fn llm_price(&self, model: &str) -> Result<Price, NoPrice> {
        let Some(given) = self.prices.get(model) else {
            return Price::listed(model).ok_or_else(|| NoPrice::Unlisted(model.into()));
        };
        let output = given.output_usd_per_million;
        Ok(Price {
            long_prompt: None,
            input_usd_per_million: given.input_usd_per_million,
            output_usd_per_million: output.ok_or_else(|| NoPrice::InputOnly(model.into()))?,
        })
    }

    /// Fails if the configuration names an LLM that cannot be charged for.
    pub fn require_llm_price(&self) -> Result<(), NoPrice> {
        match &self.llm {
            Some(llm) => self.llm_price(&llm.model).map(drop),
            None => Ok(()),
        }
    }

    /// What the default budget of an attempt grows by where the LLM decides, at that LLM's price.
    fn llm_allowance(&self) -> u64 {
        let deciding = self
            .llm
            .as_ref()
            .filter(|llm| llm.decides != Decides::Never);
        let allowance = |llm: &Llm| {
            let price = self.llm_price(&llm.model).ok()?;
            let reserved = Tokens {
                input: 0,
                output: llm.max_tokens,
            };
            Some(LLM_CALLS * price.of(LLM_CALL) + price.of(reserved))
        };
        deciding.and_then(allowance).unwrap_or(0)
    }

    pub fn budget(&self, project: &str) -> Budget {
        let own = self
            .projects
            .get(project)
            .map(|project| project.budget)
            .unwrap_or_default();
        let pick = |key: fn(BudgetFile) -> Option<Usd>, default| {
            key(own).or(key(self.budget)).map_or(default, |usd| usd.0)
        };
        Budget {
            attempt: pick(
                |file| file.attempt_usd,
                ATTEMPT_BUDGET + self.llm_allowance(),
            ),
            run: pick(|file| file.run_usd, 5_000_000_000),
            day: pick(|file| file.day_usd, 20_000_000_000),
            read_only_day: pick(|file| file.read_only_day_usd, 2_000_000_000),
        }
    }
}

/// The project's configuration, if the working folder has one.
pub fn project_file() -> Option<PathBuf> {
    Some(PathBuf::from(PROJECT_FILE)).filter(|file| file.is_file())
}

/// Where a model is, from its vendor's own variables. Not `Debug`, as the URL may hold a secret.
pub struct Endpoint {
    pub base_url: Url,
    pub key: Option<SecretString>,
}

impl Endpoint {
    /// `None` if neither the key nor the base URL is set.
    pub fn from_env(vendor: &str, default: &str) -> Result<Option<Self>> {
        let key = variable(&format!("{vendor}_API_KEY"));
        let base_url = variable(&format!("{vendor}_BASE_URL"));
        if key.is_none() && base_url.is_none() {
            return Ok(None);
        }
        ensure!(
            key.as_ref()
                .is_none_or(|key| key.chars().all(|mark| mark.is_ascii_graphic())),
            "{vendor}_API_KEY holds a character that no key has; copy it again"
        );
        let base_url = Url::parse(base_url.as_deref().unwrap_or(default))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .with_context(|| {
                format!("{vendor}_BASE_URL is not an http or https URL; it looks like {default}")
            })?;
        Ok(Some(Endpoint {
            base_url,
            key: key.map(SecretString::from),
        }))
    }

    /// `path` goes after the base URL's path, and before its query.
    pub fn url(&self, path: &str) -> Url {
        let folder = self.base_url.path().trim_end_matches('/');
        let mut url = self.base_url.clone();
        url.set_path(&format!("{folder}/{path}"));
        url
    }
}

/// CI systems pass a secret that is not set as an empty string.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .map(|value| value.trim().to_owned())
        .filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_on_windows_reads_like_a_clean_one() {
        let config =
            Config::parse("\u{feff}[limits]\r\n\r\nsteps = 5\r\ntime = \"90s\"\r\n").unwrap();
        assert_eq!((config.limits.steps, config.limits.time.as_secs()), (5, 90));
    }

    #[test]
    fn a_project_overrides_only_the_budgets_that_it_names() {
        let config =
            Config::parse("[budget]\nrun_usd = 1\n[projects.shop.budget]\nday_usd = 0.07").unwrap();
        let Budget {
            attempt, run, day, ..
        } = config.budget("shop");
        assert_eq!((attempt, run, day), (50_000_000, 1_000_000_000, 70_000_000));
        assert_eq!(config.budget("other").day, 20_000_000_000);
    }

    #[test]
    fn an_attempt_has_room_for_an_llm_only_where_one_decides() {
        let attempt = |rest: &str| {
            let text =
                format!("[llm]\nprovider = 'anthropic'\nmodel = 'claude-sonnet-5-6'\n{rest}");
            Config::parse(&text).unwrap().budget("shop").attempt
        };
        assert_eq!(attempt(""), 50_000_000);
        assert_eq!(attempt("decides = 'in_doubt'"), 690_960_000);
        assert_eq!(
            attempt("decides = 'always'\n[budget]\nattempt_usd = 0.01"),
            10_000_000
        );
    }

    #[test]
    fn a_list_price_is_for_the_exact_name_alone() {
        let config = Config::default();
        let price = config.llm_price("claude-sonnet-5-6").unwrap();
        assert_eq!(price.output_usd_per_million.0, 10_000_000_000);
        for name in ["gpt-6-luna-pro", "gpt-6", "eu/gpt-6-luna", "GPT-6-LUNA", ""] {
            let error = config.llm_price(name).unwrap_err();
            assert_eq!(error, NoPrice::Unlisted(name.into()));
        }
    }

    #[test]
    fn a_bad_key_or_value_is_named() {
        for (text, named) in [
            ("[limits]\nstep = 5", "unknown field `step`"),
            ("[limits]\ncompletion = nan", "limits.completion"),
            ("[limits]\npart_completion = 1.5", "limits.part_completion"),
        ] {
            assert!(Config::parse(text).unwrap_err().to_string().contains(named));
        }
    }
}
