//! Takes an endpoint's secrets out of a server's error, which may quote the key or the URL.

use crate::config::Endpoint;
use secrecy::{ExposeSecret, SecretString};
use std::cmp::Reverse;
use url::form_urlencoded;

/// A shorter value from the URL is in most texts by chance, so it is taken out only after its name.
const MIN_TELLING_BYTES: usize = 6;
/// Azure's, which an error about it has to name.
const PUBLIC_PARAMETER: &str = "api-version";

/// The longest first, since one may hold another.
pub struct Secrets(Vec<SecretString>);

impl Secrets {
    pub fn of(Endpoint { base_url, key }: &Endpoint) -> Self {
        let query = base_url.query().unwrap_or_default();
        let mut secrets: Vec<String> = query.split('&').flat_map(spellings).collect();
        secrets.extend(base_url.password().map(String::from));
        secrets.retain(|secret| secret.len() >= MIN_TELLING_BYTES || secret.contains('='));
        secrets.extend(key.iter().map(|key| key.expose_secret().into()));
        secrets.sort_by_key(|secret| Reverse(secret.len()));
        Secrets(secrets.into_iter().map(SecretString::from).collect())
    }

    pub fn redact(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text, secret| {
            text.replace(secret.expose_secret(), "[key]")
        })
    }
}

/// The ways in which a server may quote one `name=value` of a query.
fn spellings(parameter: &str) -> Vec<String> {
    let (name, value) = parameter.split_once('=').unwrap_or(("", parameter));
    if name == PUBLIC_PARAMETER || value.is_empty() {
        return Vec::new();
    }
    let decoded = |text: &str| -> String {
        let pair = format!("={text}");
        let pairs = form_urlencoded::parse(pair.as_bytes());
        pairs.map(|(_, value)| value).collect()
    };
    // Servers differ on whether a plus is a space.
    let with_plus = decoded(&value.replace('+', "%2B"));
    let encoded = form_urlencoded::byte_serialize(with_plus.as_bytes()).collect();
    vec![
        parameter.into(),
        value.into(),
        decoded(value),
        with_plus,
        encoded,
    ]
}
