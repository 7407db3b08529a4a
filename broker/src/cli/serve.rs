//! `decision-broker serve`.

use crate::api::{self, Broker};
use crate::config::{Config, JevAccess};
use crate::upstream::Upstream;
use anyhow::{Context, Result};
use std::{net::SocketAddr, path::PathBuf, sync::Arc};
use tokio::net::TcpListener;
use tonic::transport::{Server, server::TcpIncoming};

#[derive(clap::Args)]
pub struct Serve {
    /// Where workers connect.
    #[arg(long, default_value = "127.0.0.1:7411", value_name = "ADDRESS")]
    grpc: SocketAddr,
    /// Where the HTTP routes are served.
    #[arg(long, default_value = "127.0.0.1:7412", value_name = "ADDRESS")]
    http: SocketAddr,
    /// A TOML configuration file.
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

async fn listen(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}; choose another address with {flag}"))
}

impl Serve {
    pub async fn run(self) -> Result<()> {
        let config = Config::load(self.config.as_deref())?;
        let upstream = JevAccess::from_env()?.map(|access| Upstream::new(access, &config)).transpose()?;
        let decider = if upstream.is_some() { "jev" } else { "literal" };
        let (grpc, http) = (listen(self.grpc, "--grpc").await?, listen(self.http, "--http").await?);
        let routes = api::grpc(Arc::new(Broker { config, upstream })).await?;
        tracing::info!(grpc = %grpc.local_addr()?, http = %http.local_addr()?, %decider, "listening");
        let incoming = TcpIncoming::from(grpc).with_nodelay(Some(true));
        tokio::select! {
            served = Server::builder().add_routes(routes).serve_with_incoming(incoming) => served?,
            served = axum::serve(http, api::http()) => served?,
        }
        Ok(())
    }
}
