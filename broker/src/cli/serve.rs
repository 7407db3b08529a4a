//! `decision-broker serve`.

use crate::alerts::AlertSender;
use crate::api::{self, Gate};
use crate::config::{Config, Decides, Webhook, variable};
use crate::service::Broker;
use crate::store::{self, OpenMode, Store};
use crate::telemetry::{self, LogFormat};
use crate::upstream::{Http, Miss, UpstreamError};
use crate::{access, web};
use anyhow::{Context, Result, ensure};
use axum_server::tls_rustls::{RustlsAcceptor, RustlsConfig};
use axum_server::{Handle, accept::NoDelayAcceptor};
use hyper_util::rt::TokioTimer;
use std::io::Write;
use std::net::{SocketAddr, TcpListener};
use std::{path::PathBuf, time::Duration};
use strum::VariantNames;
use tokio::signal::unix::{SignalKind, signal};

const MIN_ADMIN_TOKEN: usize = 24;
const PING_INTERVAL: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Settings {
    /// sqlite://FILE, or postgres://… for any number of replicas.
    #[arg(long, env = "DECISION_BROKER_STORE", hide_env_values = true, default_value = store::DEFAULT_URL, value_name = "URL")]
    pub store: String,
    /// A TOML configuration file.
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct ServeArgs {
    /// Where workers connect.
    #[arg(long, default_value = "127.0.0.1:7411", value_name = "ADDRESS")]
    grpc: SocketAddr,
    /// Where the HTTP routes are served.
    #[arg(long, default_value = "127.0.0.1:7412", value_name = "ADDRESS")]
    http: SocketAddr,
    #[arg(
        long,
        value_enum,
        ignore_case = true,
        env = "DECISION_BROKER_LOG_FORMAT",
        default_value = "text"
    )]
    log_format: LogFormat,
    /// Serve one person, on loopback addresses. A token is needed: DECISION_BROKER_ADMIN_TOKEN, or
    /// else a new one, which is printed and ends with this process. The configuration's `tls` and
    /// `server.public_url`, which are for a shared broker, are ignored.
    #[arg(long)]
    local: bool,
    #[command(flatten)]
    settings: Settings,
}

pub async fn tls(config: &Config) -> Result<Option<RustlsConfig>> {
    let Some(files) = &config.tls else {
        return Ok(None);
    };
    let loaded = RustlsConfig::from_pem_file(&files.cert, &files.key).await;
    loaded.map(Some).with_context(|| {
        format!(
            "cannot load {} and {} as a PEM certificate and its key",
            files.cert.display(),
            files.key.display()
        )
    })
}

/// A laptop or a fork's build lacks a webhook's variable, and its run must go on.
fn webhooks(config: &mut Config, is_local: bool) -> Result<Vec<(String, Webhook)>> {
    let mut usable = Vec::new();
    for (project, webhook) in config.webhooks() {
        match webhook {
            Ok(webhook) => usable.push((project, webhook)),
            Err(why) if is_local => {
                tracing::warn!("no alerts will be sent: {why:#}");
                config.remove_webhook(&project);
            }
            Err(why) => return Err(why),
        }
    }
    Ok(usable)
}

async fn listen(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let bound = tokio::net::TcpListener::bind(address).await;
    Ok(bound
        .with_context(|| format!("cannot listen on {address}; choose another address with {flag}"))?
        .into_std()?)
}

async fn serve(
    listener: TcpListener,
    routes: axum::Router,
    tls: Option<RustlsConfig>,
    handle: Handle<SocketAddr>,
) -> std::io::Result<()> {
    let mut server = axum_server::from_tcp(listener)?.handle(handle);
    server.http_builder().http1().timer(TokioTimer::new());
    // Pings find a worker whose machine has vanished.
    server
        .http_builder()
        .http2()
        .timer(TokioTimer::new())
        .keep_alive_interval(PING_INTERVAL);
    match tls {
        Some(tls) => {
            server
                .acceptor(RustlsAcceptor::new(tls).acceptor(NoDelayAcceptor::new()))
                .serve(routes.into_make_service())
                .await
        }
        None => {
            server
                .acceptor(NoDelayAcceptor::new())
                .serve(routes.into_make_service())
                .await
        }
    }
}

impl ServeArgs {
    pub async fn run(self) -> Result<()> {
        telemetry::start_logs(self.log_format);
        // Each worker holds a connection, and a shell often allows only 1,024 files.
        let _ = rlimit::increase_nofile_limit(u64::MAX);
        let mut config = Config::load(self.settings.config.as_deref())?;
        if self.local {
            ensure!(
                self.grpc.ip().is_loopback() && self.http.ip().is_loopback(),
                "--local is for loopback addresses; change --grpc and --http, or leave it out"
            );
            config.tls = None;
            config.server.require_token = true;
            config.server.public_url.clear();
        }
        let webhooks = webhooks(&mut config, self.local)?;
        let recorder = telemetry::metrics::start()?;
        telemetry::metrics::declare_upstream(&config, Miss::VARIANTS, &UpstreamError::KINDS_OF_TRY);
        let tracer = telemetry::spans::start()?;
        let jev = Http::jev(&config)?;
        let llm = Http::llm(&config)?;
        if let Err(why) = config.require_llm_price() {
            tracing::warn!("the LLM will not be called, so verdicts come from the rules: {why}");
        }
        let tls = tls(&config).await?;
        let given = variable("DECISION_BROKER_ADMIN_TOKEN");
        let made = (self.local && given.is_none()).then(access::new_secret);
        let admin = given.or_else(|| made.clone());
        ensure!(
            admin
                .as_ref()
                .is_none_or(|token| token.len() >= MIN_ADMIN_TOKEN),
            "DECISION_BROKER_ADMIN_TOKEN must be at least {MIN_ADMIN_TOKEN} characters long"
        );
        let store = Store::open(&self.settings.store, OpenMode::Migrate).await?;
        if let Err(why) = store.require_unicode().await {
            tracing::warn!("some records will be lost: {why}");
        }

        let is_open =
            |address: SocketAddr| address.ip().is_loopback() && !config.server.require_token;
        ensure!(
            (is_open(self.grpc) && is_open(self.http))
                || admin.is_some()
                || store.tokens().await?.iter().any(|token| !token.revoked),
            "off loopback, or with server.require_token, the broker needs a token and has none; \
             make one with `decision-broker token create --admin --store URL`, or set DECISION_BROKER_ADMIN_TOKEN"
        );
        let open = [self.grpc, self.http].map(is_open);
        let needs_token = !is_open(self.grpc);
        let grpc = listen(self.grpc, "--grpc").await?;
        let http = listen(self.http, "--http").await?;
        let mut terminate = signal(SignalKind::terminate())?;
        let mut interrupt = signal(SignalKind::interrupt())?;
        let decider = match config.decides() {
            Decides::Always => "llm",
            _ if jev.is_some() => "jev",
            _ => "literal",
        };
        if config.server.public_url.is_empty() {
            config.server.is_url_assumed = true;
            let address = http.local_addr()?;
            let host = if address.ip().is_unspecified() {
                format!("localhost:{}", address.port())
            } else {
                address.to_string()
            };
            config.server.public_url =
                format!("{}://{host}", if tls.is_some() { "https" } else { "http" });
        }
        let site = web::Site::new(
            &config.server.public_url,
            grpc.local_addr()?,
            tls.is_some(),
            needs_token,
        );
        let alerts = AlertSender::new(&store, webhooks)?;
        let broker = Broker::new(config, store, jev, llm);
        broker.start(alerts.clone()).await;
        let admin = admin.as_deref().map(access::hash);
        let [grpc_gate, http_gate] = open.map(|is_open| Gate::new(&broker, is_open, admin));
        let routes = api::grpc(&broker, grpc_gate).await?;
        tracing::info!(grpc = %grpc.local_addr()?, http = %http.local_addr()?, %decider, "listening");
        if let Some(token) = made {
            // Not in the log, which may be kept.
            writeln!(
                std::io::stdout(),
                "To see the pages, sign in at http://me:{token}@{}/sign-in",
                http.local_addr()?
            )?;
        }
        let handles = [Handle::new(), Handle::new()];
        let mut servers = tokio::spawn(futures::future::try_join(
            serve(grpc, routes, tls.clone(), handles[0].clone()),
            serve(
                http,
                web::around(api::http(&broker, http_gate, web::routes(), recorder), site),
                tls,
                handles[1].clone(),
            ),
        ));
        tokio::select! {
            ended = &mut servers => return Ok(ended?.map(drop)?),
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }

        tracing::info!("draining");
        handles
            .iter()
            .for_each(|handle| handle.graceful_shutdown(None));
        tokio::select! {
            () = broker.drain(async { drop(servers.await) }, alerts.as_deref()) => tracing::info!("stopped"),
            _ = interrupt.recv() => tracing::warn!("stopped without draining"),
        }
        // A dead collector loses the last spans, and delays nothing for long.
        let _ = tracer.map(|tracer| tracer.shutdown_with_timeout(Duration::from_secs(1)));
        Ok(())
    }
}
