//! Reads the configuration file, and checks its values.

mod env;
mod money;
mod notify;
mod sections;
mod syntax;

pub use env::{Endpoint, variable};
pub use money::NoPrice;
pub use notify::Webhook;
pub use sections::{Cache, Decides, Llm, Retention, Vendor, is_jev};

use crate::access::{ScopeError, is_project_name};
use anyhow::{Context, Result, anyhow, ensure};
use decision_broker_engine::progress::Limits;
use money::{BudgetFile, PriceFile, Project};
use sections::{DAY, Jev, LimitsFile, Server, Sightings, Telemetry, Tls};
use serde::Deserialize;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use url::Url;

/// What a run's own broker reads.
const PROJECT_FILE: &str = "decision-broker.toml";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub jev: Jev,
    /// A key in the environment is no consent to send diffs out; this is.
    pub llm: Option<Llm>,
    #[serde(with = "LimitsFile")]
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
        let config: Config =
            toml::from_str(text).map_err(|error| anyhow!(syntax::explain(&error, text)))?;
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

    /// Whether a link is of use on another machine.
    pub fn has_public_url(&self) -> bool {
        !self.server.public_url.is_empty() && !self.server.is_url_assumed
    }

    /// The link to one of the web pages.
    pub fn link(&self, path: &str) -> String {
        format!("{}{path}", self.server.public_url.trim_end_matches('/'))
    }
}

/// The project's configuration, if the working folder has one.
pub fn project_file() -> Option<PathBuf> {
    Some(PathBuf::from(PROJECT_FILE)).filter(|file| file.is_file())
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
