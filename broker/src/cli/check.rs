//! `decision-broker check`. It changes nothing but the ledger.

use super::print;
use super::serve::{Settings, tls};
use crate::config::{Config, Decides, project_file};
use crate::ledger::dollars;
use crate::service::{Broker, Probed, probe};
use crate::store::{OpenMode, Store};
use crate::upstream::{Http, Receipt, UpstreamError};
use anyhow::{Context, Result, anyhow, bail, ensure};
use decision_broker_engine::decider::Model;
use std::path::Path;

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Ask no question, and only fetch each server's list of models. That cannot show a wrong
    /// model, and on some servers not a wrong key.
    #[arg(long)]
    no_spend: bool,
    #[command(flatten)]
    settings: Settings,
}

/// Where a paid question is entered.
enum Ledger {
    Kept(Store),
    /// The store has not been created yet.
    Absent,
    /// Nothing is bought, for this reason.
    Closed(&'static str),
}

async fn store(url: &str) -> Result<(String, Ledger)> {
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
        let finding = format!("{} will be created on the first start", file.display());
        return Ok((finding, Ledger::Absent));
    }
    let store = Store::connect(url, OpenMode::AsItIs).await?;
    store.require_unicode().await?;
    let version = store.version().await?;
    let ledger = match version {
        0 => Ledger::Absent,
        Store::VERSION => Ledger::Kept(store),
        _ => Ledger::Closed("`serve` has yet to upgrade the store"),
    };
    Ok((format!("reachable, at format {version}"), ledger))
}

async fn list_models(http: &Http, why: &str) -> Result<String> {
    let finding = match http.models(Receipt::default()).await {
        Ok(_) => "the server lists its models",
        Err(UpstreamError::Rejected {
            status: 404 | 405 | 501,
            ..
        }) => "the server answers, and has no list of models",
        Err(error) => bail!(http.server.explain(&error)),
    };
    Ok(format!(
        "{finding}. No question was asked, as {why}, so the key and the model are unproven"
    ))
}

async fn ask(config: &Config, store: Store, model: Model, http: Http) -> Result<String> {
    let (jev, llm) = match model {
        Model::Jev => (Some(http), None),
        Model::Llm => (None, Some(http)),
    };
    let broker = Broker::new(config.clone(), store, jev, llm);
    let probed = probe(&broker, model).await;
    broker.journal.flush().await;
    let Probed { name, usage, flaw } = probed.map_err(|why| anyhow!(why))?;
    let tokens = usage.input_tokens + usage.output_tokens;
    let cost = dollars(usage.cost_nano_usd);
    let finding =
        format!("the key is accepted, and {name} took one question: {tokens} tokens, ${cost}");
    match flaw {
        None => Ok(finding),
        Some(flaw) if model == Model::Llm && config.decides() == Decides::Never => {
            Ok(format!("{finding}. It could not decide for a test: {flaw}"))
        }
        Some(flaw) => bail!("{finding}, but {flaw}"),
    }
}

/// The budgets hold all the same, in a store that lasts for the one call.
async fn ask_without_store(config: &Config, model: Model, http: Http) -> Result<String> {
    let folder = std::env::temp_dir().join(format!("decision-broker-{}", uuid::Uuid::new_v4()));
    std::fs::create_dir(&folder).with_context(|| {
        let folder = folder.display();
        format!("cannot create {folder}; set TMPDIR, or pass --no-spend")
    })?;
    let asking = async {
        let url = format!("sqlite://{}", folder.join("check.db").display());
        let store = Store::open(&url, OpenMode::Migrate).await?;
        let finding = ask(config, store.clone(), model, http).await;
        store.close().await;
        finding
    };
    let finding = asking.await;
    let _ = std::fs::remove_dir_all(&folder);
    Ok(format!(
        "{} (in no ledger, as there is no store yet)",
        finding?
    ))
}

async fn try_model(config: &Config, ledger: &Ledger, model: Model, http: Http) -> Result<String> {
    match ledger {
        Ledger::Kept(store) => ask(config, store.clone(), model, http).await,
        Ledger::Absent => ask_without_store(config, model, http).await,
        Ledger::Closed(why) => list_models(&http, why).await,
    }
}

async fn jev(config: &Config, ledger: &Ledger) -> Result<String> {
    match Http::jev(config)? {
        Some(http) => try_model(config, ledger, Model::Jev, http).await,
        None if config.decides() == Decides::Always => {
            Ok("no key or base URL, and the LLM decides".into())
        }
        None => Ok("no key or base URL, so the literal decider decides".into()),
    }
}

async fn llm(config: &Config, ledger: &Ledger) -> Result<String> {
    let Some(http) = Http::llm(config)? else {
        return Ok("none configured, so verdicts come from the rules".into());
    };
    config.require_llm_price()?;
    try_model(config, ledger, Model::Llm, http).await
}

/// Sends nothing, since people read what arrives there.
fn webhooks(config: &Config) -> impl Iterator<Item = (&'static str, Result<String>)> {
    config.webhooks().into_iter().map(|(project, webhook)| {
        let finding = webhook.map(|webhook| match webhook.secret {
            Some(_) => format!("{project} has an address and a secret. Nothing was sent"),
            None => {
                format!("{project} has an address, and no secret to sign with. Nothing was sent")
            }
        });
        ("webhook", finding)
    })
}

impl CheckArgs {
    pub async fn run(self) -> Result<()> {
        let found = project_file().filter(|_| self.settings.config.is_none());
        let config = Config::load(self.settings.config.as_deref().or(found.as_deref()))?;
        let validity = found.map_or("valid".into(), |file| {
            let file = file.display();
            format!("{file} is valid. A run's own broker reads it, and `serve` does with --config")
        });
        let (store, ledger) = match store(&self.settings.store).await {
            Ok((finding, _)) if self.no_spend => {
                (Ok(finding), Ledger::Closed("--no-spend was given"))
            }
            Ok((finding, ledger)) => (Ok(finding), ledger),
            Err(error) => (Err(error), Ledger::Closed("the store failed")),
        };
        let mut results = vec![
            ("configuration", Ok(validity)),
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
            ("store", store),
            ("jev", jev(&config, &ledger).await),
            ("llm", llm(&config, &ledger).await),
        ];
        results.extend(webhooks(&config));
        if let Ledger::Kept(store) = ledger {
            store.close().await;
        }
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
