//! decision-broker: one service that chooses the next action for every Playwright worker in a CI
//! fleet.

mod access;
mod alerts;
mod api;
mod authorities;
mod cli;
mod config;
mod ledger;
mod links;
#[cfg(test)]
mod recorded;
mod retry_after;
mod service;
mod store;
mod telemetry;
mod upstream;
mod web;
mod wire;

use clap::Parser;
use std::process::ExitCode;

/// A page is thousands of small strings, and under many attempts glibc's allocator keeps growing.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main]
async fn main() -> ExitCode {
    let command = cli::Command::parse();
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
    proptest::test_runner::Config {
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
