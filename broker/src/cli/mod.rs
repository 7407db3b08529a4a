//! The command line.

mod cache;
mod calibrate;
mod check;
mod connect;
mod git;
mod half_characters;
mod history;
mod quarantine;
mod records;
mod route;
mod serve;
mod spend;
mod token;
mod verdict;

use anyhow::Result;
use clap::Parser;
use std::io::Write;

/// Chooses the next action for every Playwright worker in a CI fleet.
#[derive(Parser)]
#[command(name = "decision-broker", version)]
pub enum Command {
    /// Run the broker. Needs no flag, file or key.
    Serve(serve::ServeArgs),
    /// Say whose fault each failed test is. Through the broker if DECISION_BROKER_URL is set, and
    /// otherwise by the rules alone.
    Verdict(verdict::VerdictArgs),
    /// Report a test's results, flakes and verdicts.
    History(history::HistoryArgs),
    /// Report the ledger.
    Spend(spend::SpendArgs),
    /// List, add and remove the failures that a run with `quarantine: true` excuses.
    Quarantine(quarantine::QuarantineArgs),
    /// List, show, export and forget routes.
    Route(route::RouteArgs),
    /// Create, list and revoke tokens.
    Token(token::TokenArgs),
    /// Validate the configuration, try the store, and ask each model one paid question.
    Check(check::CheckArgs),
    /// Report how a model scored the claims that `verify` upheld and refuted, and what each
    /// threshold would have done.
    Calibrate(calibrate::CalibrateArgs),
    /// Copy an SQLite store for a CI's cache: without its traces, verdicts, alerts, error text and tokens.
    CopyStore(cache::CopyStoreArgs),
}

impl Command {
    pub async fn run(self) -> Result<()> {
        match self {
            Command::Serve(serve) => serve.run().await,
            Command::Verdict(verdict) => verdict.run().await,
            Command::History(history) => history.run().await,
            Command::Spend(spend) => spend.run().await,
            Command::Quarantine(quarantine) => quarantine.run().await,
            Command::Route(route) => route.run().await,
            Command::Token(token) => token.run().await,
            Command::Check(check) => check.run().await,
            Command::Calibrate(calibrate) => calibrate.run().await,
            Command::CopyStore(copy) => copy.run().await,
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Unlike `println!`, this does not panic when the reader has gone, as `head` does.
fn print(text: impl std::fmt::Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn date(ms: i64) -> String {
    crate::ledger::day(chrono::DateTime::from_timestamp_millis(ms).unwrap_or_default())
}

fn time(ms: i64) -> String {
    let time = chrono::DateTime::from_timestamp_millis(ms).unwrap_or_default();
    time.to_rfc3339_opts(chrono::SecondsFormat::Secs, true)
}

fn print_table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Result<()> {
    print(
        comfy_table::Table::new()
            .load_preset(comfy_table::presets::NOTHING)
            .set_header(header)
            .add_rows(rows)
            .trim_fmt(),
    )
}
