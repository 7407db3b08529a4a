//! decision-broker: one service that chooses the next action for every Playwright worker in a CI fleet.

mod access;
mod api;
mod attempt;
mod broker;
mod cli;
mod config;
mod decider;
mod ledger;
mod page;
mod route;
mod store;
mod upstream;
mod verdict;
mod words;

use clap::Parser;
use std::io::IsTerminal;
use std::process::ExitCode;
use tracing_subscriber::EnvFilter;

#[tokio::main]
async fn main() -> ExitCode {
    let command = cli::Command::parse();
    tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("info,sqlx=error")))
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .with_target(false)
        .init();
    // This fails only if a provider is installed already.
    #[allow(deprecated, reason = "ring is the provider that builds without CMake")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    match command.run().await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7411);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
