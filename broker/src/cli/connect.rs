//! How a command reaches its data: through the broker, or straight from the store by the same
//! services.

use crate::access::Access;
use crate::authorities;
use crate::config::{Config, variable};
use crate::service::Broker;
use crate::store::{OpenMode, Store};
use anyhow::{Context, Result, anyhow, ensure};
use axum::http::{HeaderValue, Request, Response, header};
use decision_broker_proto::v1::admin_service_client::AdminServiceClient;
use std::path::Path;
use std::time::Duration;
use tonic::body::Body;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};
use tower::{ServiceExt, util::BoxCloneService};
use url::{Host, Url};

pub const MAX_REPLY_BYTES: usize = 256 << 20;
const PATIENCE: Duration = Duration::from_secs(180);

pub type Transport = BoxCloneService<Request<Body>, Response<Body>, tonic::Status>;

#[derive(clap::Args)]
pub struct DataSource {
    /// Use this store directly, in place of the broker at DECISION_BROKER_URL.
    #[arg(long, global = true, value_name = "URL")]
    store: Option<String>,
}

impl DataSource {
    pub fn is_store(&self) -> bool {
        self.store.is_some()
    }

    pub async fn transport(&self, opening: OpenMode) -> Result<Transport> {
        let url = match &self.store {
            Some(url) => url.clone(),
            None => {
                let may_use =
                    opening == OpenMode::AsItIs && variable("DECISION_BROKER_URL").is_none();
                let folder = std::env::current_dir().ok().filter(|_| may_use);
                match (
                    remote(PATIENCE).await,
                    folder.and_then(|it| project_store(&it)),
                ) {
                    (Err(_), Some(file)) => {
                        eprintln!("No broker is running, so this uses {file}.");
                        format!("sqlite://{file}")
                    }
                    (transport, _) => return transport,
                }
            }
        };
        let store = Store::open(&url, opening).await?;
        Ok(in_process(Broker::new(
            Config::default(),
            store,
            None,
            None,
        )))
    }

    pub async fn admin(&self, opening: OpenMode) -> Result<AdminServiceClient<Transport>> {
        Ok(AdminServiceClient::new(self.transport(opening).await?)
            .max_decoding_message_size(MAX_REPLY_BYTES))
    }
}

/// The store of the brokers that runs start for themselves, as they do where no broker is named.
fn project_store(folder: &Path) -> Option<String> {
    let mut files =
        (0..folder.ancestors().count()).map(|up| "../".repeat(up) + ".decision-broker/store.db");
    files.find(|file| folder.join(file).is_file())
}

fn in_process(broker: std::sync::Arc<Broker>) -> Transport {
    let as_owner = |mut request: Request<Body>| {
        request.extensions_mut().insert(Access::owner());
        request
    };
    Transport::new(
        crate::api::services(&broker)
            .map_request(as_owner)
            .map_err(|never| match never {}),
    )
}

/// The broker's origin. Errors never quote the URL, which may hold a secret.
fn origin_of(url: &str, has_authority: bool) -> Result<String> {
    let url = Url::parse(url)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .context(
            "DECISION_BROKER_URL is not an http or https URL; it looks like http://127.0.0.1:7411",
        )?;
    ensure!(
        url.path().trim_matches('/').is_empty(),
        "DECISION_BROKER_URL has a path, which gRPC cannot use; take it out, and give the broker a host name or a port of its own"
    );
    let is_loopback = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    ensure!(
        !has_authority || is_loopback || url.scheme() == "https",
        "DECISION_BROKER_CA is set, but DECISION_BROKER_URL is http, so nothing would be encrypted; use https, or unset DECISION_BROKER_CA"
    );
    Ok(url.origin().ascii_serialization())
}

pub async fn remote(patience: Duration) -> Result<Transport> {
    let url = variable("DECISION_BROKER_URL").unwrap_or_else(|| "http://127.0.0.1:7411".into());
    let authority = variable("DECISION_BROKER_CA");
    let url = origin_of(&url, authority.is_some())?;
    let mut endpoint = Endpoint::from_shared(url.clone())?
        .connect_timeout(Duration::from_secs(5))
        .timeout(patience);
    if url.starts_with("https:") {
        let pem = match authority {
            Some(path) => std::fs::read(&path)
                .with_context(|| format!("cannot read DECISION_BROKER_CA, {path}"))?,
            None => authorities::of_system_or_built_in()?.into(),
        };
        endpoint = endpoint
            .tls_config(ClientTlsConfig::new().ca_certificate(Certificate::from_pem(pem)))?;
    }
    let channel = endpoint.connect().await.map_err(|error| {
        let cause = anyhow::Error::from(error).root_cause().to_string();
        anyhow!("cannot reach the broker at {url} ({cause}); start one with `decision-broker serve`, or set DECISION_BROKER_URL")
    })?;
    let bearer = variable("DECISION_BROKER_TOKEN")
        .map(|token| HeaderValue::try_from(format!("Bearer {token}")))
        .transpose();
    let bearer = bearer
        .context("DECISION_BROKER_TOKEN holds a character that no token has; copy it again")?;
    let authorise = move |mut request: Request<Body>| {
        request
            .headers_mut()
            .extend(bearer.clone().map(|bearer| (header::AUTHORIZATION, bearer)));
        request
    };
    Ok(Transport::new(
        channel
            .map_request(authorise)
            .map_err(|error| tonic::Status::from_error(error.into())),
    ))
}

/// The reply, or the broker's own words for what went wrong.
pub fn reply<T>(result: Result<tonic::Response<T>, tonic::Status>) -> Result<T> {
    result
        .map(tonic::Response::into_inner)
        .map_err(|status| anyhow!("{}", status.message()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_projects_store_is_found_from_any_of_its_folders() {
        let project = tempfile::tempdir().unwrap();
        let [home, inner] = [".decision-broker", "e2e/cart"].map(|it| project.path().join(it));
        for folder in [&home, &inner] {
            std::fs::create_dir_all(folder).unwrap();
        }
        std::fs::write(home.join("store.db"), "").unwrap();
        assert_eq!(
            project_store(&inner).unwrap(),
            "../../.decision-broker/store.db"
        );
    }

    #[test]
    fn nothing_of_an_address_is_dropped_in_silence() {
        let refusal = |url, has_authority| origin_of(url, has_authority).unwrap_err().to_string();
        assert!(refusal("https://ci.test/broker", false).contains("has a path"));
        assert!(refusal("http://ci.test", true).contains("nothing would be encrypted"));
        for origin in [
            "https://ci.test",
            "http://localhost:7411",
            "http://[::1]:7411",
        ] {
            assert_eq!(origin_of(&format!("{origin}/"), true).unwrap(), origin);
        }
    }
}
