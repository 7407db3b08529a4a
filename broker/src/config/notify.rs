//! Where a project's alerts go. No error quotes the address or the secret.

use super::{Config, variable};
use anyhow::{Context, Result, bail, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use secrecy::{ExposeSecret, SecretSlice, SecretString};
use serde::Deserialize;
use url::Url;

/// The least that Standard Webhooks allows.
const MIN_SECRET_BYTES: usize = 24;

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
struct SecretText(SecretString);

impl From<String> for SecretText {
    fn from(text: String) -> Self {
        SecretText(text.into())
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NotifyFile {
    url: Option<SecretText>,
    url_env: Option<SecretText>,
    secret: Option<SecretText>,
    secret_env: Option<SecretText>,
}

/// Not `Debug`, as the URL is a secret.
pub struct Webhook {
    pub url: Url,
    pub secret: Option<SecretSlice<u8>>,
}

/// A value, given in place or as the name of its variable.
fn setting(
    key: &str,
    value: &Option<SecretText>,
    name: &Option<SecretText>,
) -> Result<Option<String>> {
    let [value, name] = [value, name].map(|text| Some(text.as_ref()?.0.expose_secret().trim()));
    let name = match (value, name) {
        (Some(_), Some(_)) => bail!("{key} and {key}_env are both set; remove one"),
        (value, None) => return Ok(value.map(str::to_owned)),
        (None, Some(name)) => name,
    };
    // The value itself, put here by mistake, must not be quoted as a name.
    let is_allowed = |mark| matches!(mark, b'A'..=b'Z' | b'0'..=b'9' | b'_');
    ensure!(
        !name.is_empty() && name.bytes().all(is_allowed),
        "{key}_env must name a variable in capitals, digits and underscores; a value goes in {key}"
    );
    let unset = || format!("{key}_env names {name}, which is not set; set it for the broker");
    variable(name).with_context(unset).map(Some)
}

impl NotifyFile {
    fn read(&self) -> Result<Webhook> {
        let url = setting("url", &self.url, &self.url_env)?.context("set url or url_env")?;
        let url = Url::parse(&url)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .context("the address is not an http or https URL; copy it again")?;
        let decode = |text: String| {
            let encoded = text.strip_prefix("whsec_").unwrap_or(&text);
            let bytes = BASE64_STANDARD.decode(encoded).unwrap_or_default();
            ensure!(
                bytes.len() >= MIN_SECRET_BYTES,
                "the secret must be {MIN_SECRET_BYTES} bytes or more in Base64; \
                 make one with `echo whsec_$(openssl rand -base64 32)`"
            );
            Ok(bytes.into())
        };
        let secret = setting("secret", &self.secret, &self.secret_env)?;
        let secret = secret.map(decode).transpose()?;
        Ok(Webhook { url, secret })
    }
}

impl Config {
    pub fn has_webhook(&self, project: &str) -> bool {
        (self.projects.get(project)).is_some_and(|project| project.notify.is_some())
    }

    /// Each project that has one, in the order of their names.
    pub fn webhooks(&self) -> Vec<(String, Result<Webhook>)> {
        let mut webhooks = Vec::new();
        for (name, project) in &self.projects {
            if let Some(file) = &project.notify {
                let place = || format!("projects.{name}.notify");
                webhooks.push((name.clone(), file.read().with_context(place)));
            }
        }
        webhooks.sort_by(|(one, _), (other, _)| one.cmp(other));
        webhooks
    }

    pub fn remove_webhook(&mut self, project: &str) {
        if let Some(project) = self.projects.get_mut(project) {
            project.notify = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_is_named_and_no_secret_is_quoted() {
        for (rest, named) in [
            (".notify]", "set url or url_env"),
            (".notify]\nurl = 'ftp://a/hunter2'", "not an http"),
            (".notify]\nurl_env = 'https://a/hunter2'", "must name a"),
            (".notify]\nurl_env = 'NO_SUCH_HOOK'", "names NO_SUCH_HOOK"),
            (".notify]\nurl = 'http://hunter2'\nurl_env = 'A'", "both"),
            (".notify]\nurl = 'http://a'\nsecret = 'hunter2'", "24 bytes"),
            (".notify]\nulr = 'https://a/hunter2'", "unknown field `ulr`"),
            (".notify]\nurl = https://a/hunter2", "line 2, at url"),
            (".notify]\nhttps://a/hunter2?a=b", "line 2"),
            ("]\nnotify = 'https://a/hunter2'", "line 2, at notify"),
            ("]\nnotify = { url = 'https://a/hunter2', a = 1 }", "`a`"),
        ] {
            let error = Config::parse(&format!("[projects.shop{rest}")).and_then(|config| {
                assert!(!format!("{config:?}").contains("hunter2"));
                config.webhooks().remove(0).1.map(drop)
            });
            let error = format!("{:#}", error.unwrap_err());
            assert!(error.contains(named), "{error}");
            assert!(!error.contains("hunter2"), "{error}");
        }
    }
}
