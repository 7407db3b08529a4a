//! The command line.

mod serve;

use clap::Parser;

/// Chooses the next action for every Playwright worker in a CI fleet.
#[derive(Parser)]
#[command(name = "decision-broker", version)]
pub enum Command {
    /// Run the broker. Needs no flag, file or key.
    Serve(serve::Serve),
}

impl Command {
    pub async fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Serve(serve) => serve.run().await,
        }
    }
}
