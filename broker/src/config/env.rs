//! The keys and addresses that come from the environment.

use anyhow::{Context, Result, ensure};
use secrecy::SecretString;
use url::Url;

/// Where a model is, from its vendor's own variables. Not `Debug`, as the URL may hold a secret.
pub struct Endpoint {
    pub base_url: Url,
    pub key: Option<SecretString>,
}

impl Endpoint {
    /// `None` if neither the key nor the base URL is set.
    pub fn from_env(vendor: &str, default: &str) -> Result<Option<Self>> {
        let key = variable(&format!("{vendor}_API_KEY"));
        let base_url = variable(&format!("{vendor}_BASE_URL"));
        if key.is_none() && base_url.is_none() {
            return Ok(None);
        }
        ensure!(
            key.as_ref()
                .is_none_or(|key| key.chars().all(|mark| mark.is_ascii_graphic())),
            "{vendor}_API_KEY holds a character that no key has; copy it again"
        );
        let base_url = Url::parse(base_url.as_deref().unwrap_or(default))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .with_context(|| {
                format!("{vendor}_BASE_URL is not an http or https URL; it looks like {default}")
            })?;
        Ok(Some(Endpoint {
            base_url,
            key: key.map(SecretString::from),
        }))
    }

    /// `path` goes after the base URL's path, and before its query.
    pub fn url(&self, path: &str) -> Url {
        let folder = self.base_url.path().trim_end_matches('/');
        let mut url = self.base_url.clone();
        url.set_path(&format!("{folder}/{path}"));
        url
    }
}

/// CI systems pass a secret that is not set as an empty string.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .map(|value| value.trim().to_owned())
        .filter(|value| !value.is_empty())
}
