//! `decision-broker check`. It spends nothing and changes nothing.

use super::print;
use super::serve::{Settings, tls};
use crate::config::Config;
use crate::store::{Opening, Store};
use crate::upstream::{Http, Receipt, chat};
use anyhow::{Result, ensure};
use std::path::Path;

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    settings: Settings,
}

async fn store(url: &str) -> Result<String> {
    if let Some(file) = Store::file(url).filter(|file| !file.exists()) {
        let folder = file
            .parent()
            .filter(|folder| *folder != Path::new(""))
            .unwrap_or(Path::new("."));
        ensure!(
            folder.is_dir(),
            "there is no folder {}; create it, or change --store",
            folder.display()
        );
        return Ok(format!(
            "{} will be created on the first start",
            file.display()
        ));
    }
    let store = Store::connect(url, Opening::AsItIs).await?;
    store.require_unicode().await?;
    Ok(format!("reachable, at format {}", store.version().await?))
}

async fn key(config: &Config) -> Result<String> {
    let Some(http) = Http::jev(config)? else {
        return Ok("no key or base URL, so the literal decider decides".into());
    };
    http.models(Receipt::default()).await?;
    Ok("the key is accepted".into())
}

async fn llm_key(config: &Config) -> Result<String> {
    let Some(http) = Http::llm(config)? else {
        return Ok("none configured, so verdicts come from the rules".into());
    };
    config.require_llm_price()?;
    http.models(Receipt::default())
        .await
        .map_err(|error| anyhow::anyhow!(chat::cause(&error)))?;
    Ok("the key is accepted".into())
}

impl Check {
    pub async fn run(self) -> Result<()> {
        let config = Config::load(self.settings.config.as_deref())?;
        let results = [
            ("configuration", Ok("valid".into())),
            (
                "tls",
                tls(&config).await.map(|tls| {
                    if tls.is_some() {
                        "certificate and key load"
                    } else {
                        "off"
                    }
                    .into()
                }),
            ),
            ("store", store(&self.settings.store).await),
            ("jev", key(&config).await),
            ("llm", llm_key(&config).await),
        ];
        for (name, result) in &results {
            match result {
                Ok(finding) => print(format!("ok      {name}: {finding}"))?,
                Err(error) => print(format!("FAILED  {name}: {error:#}"))?,
            }
        }
        ensure!(
            results.iter().all(|(_, result)| result.is_ok()),
            "a check failed"
        );
        Ok(())
    }
}
