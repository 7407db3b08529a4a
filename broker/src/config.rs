//! The configuration file, and the keys that come from the environment.

use anyhow::{Context, Result, ensure};
use secrecy::SecretString;
use serde::Deserialize;
use std::{path::Path, time::Duration};
use url::Url;

const DAY: Duration = Duration::from_secs(86_400);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub jev: Jev,
    pub limits: Limits,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Jev {
    pub model: String,
    pub max_options: usize,
    #[serde(with = "humantime_serde")]
    pub timeout: Duration,
}

impl Default for Jev {
    fn default() -> Self {
        Jev { model: "jev-1.14.0".into(), max_options: 255, timeout: Duration::from_secs(10) }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub steps: u32,
    #[serde(with = "humantime_serde")]
    pub time: Duration,
    pub completion: f64,
    pub repeats: u32,
    pub cycles: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { steps: 30, time: Duration::from_secs(7 * 60), completion: 0.9, repeats: 3, cycles: 2 }
    }
}

impl Config {
    pub fn load(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Config::default()) };
        let text =
            std::fs::read_to_string(path).with_context(|| format!("cannot read {} as UTF-8 text", path.display()))?;
        Config::parse(&text).with_context(|| format!("{} is not a valid configuration", path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        let config: Config = toml::from_str(text)?;
        let Config { jev, limits } = &config;
        ensure!(!jev.model.trim().is_empty(), "jev.model is empty; name a model, such as jev-1.14.0");
        ensure!((8..=255).contains(&jev.max_options), "jev.max_options must be from 8 to 255");
        ensure!((1..=1000).contains(&limits.steps), "limits.steps must be from 1 to 1000");
        ensure!(limits.completion > 0.0 && limits.completion <= 1.0, "limits.completion must be above 0 and at most 1");
        ensure!(limits.repeats >= 1, "limits.repeats must be at least 1");
        ensure!(limits.cycles >= 2, "limits.cycles must be at least 2");
        for (key, time) in [("jev.timeout", jev.timeout), ("limits.time", limits.time)] {
            ensure!(!time.is_zero() && time <= DAY, "{key} must be above zero and at most 24h");
        }
        Ok(config)
    }
}

/// Where Jev is. Its presence is what makes Jev the decider.
#[derive(Debug)]
pub struct JevAccess {
    pub base_url: Url,
    pub key: Option<SecretString>,
}

impl JevAccess {
    pub fn from_env() -> Result<Option<Self>> {
        let (key, base_url) = (variable("TYPESAFE_API_KEY"), variable("TYPESAFE_BASE_URL"));
        if key.is_none() && base_url.is_none() {
            return Ok(None);
        }
        let base_url = Url::parse(base_url.as_deref().unwrap_or("https://api.typesafe.ai"))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .context("TYPESAFE_BASE_URL is not an http or https URL; it looks like https://api.typesafe.ai")?;
        Ok(Some(JevAccess { base_url, key: key.map(SecretString::from) }))
    }
}

/// CI systems pass a secret that is not set as an empty string.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_on_windows_reads_like_a_clean_one() {
        let config = Config::parse("\u{feff}[limits]\r\n\r\nsteps = 5\r\ntime = \"90s\"\r\n").unwrap();
        assert_eq!((config.limits.steps, config.limits.time.as_secs()), (5, 90));
    }

    #[test]
    fn a_bad_key_or_value_is_named() {
        for (text, named) in
            [("[limits]\nstep = 5", "unknown field `step`"), ("[limits]\ncompletion = nan", "limits.completion")]
        {
            assert!(Config::parse(text).unwrap_err().to_string().contains(named));
        }
    }
}
