//! Words an error for the server that it came from, with the setting that cures it.

use super::error::{UpstreamError, is_about_options};

pub struct ModelServer {
    /// `Jev`, or the name of another model.
    pub name: String,
    /// Present unless it is the vendor's own.
    pub host: Option<String>,
    /// What the names of its environment variables begin with.
    pub variables: &'static str,
    pub is_llm: bool,
}

impl ModelServer {
    pub fn explain(&self, error: &UpstreamError) -> String {
        if let UpstreamError::Suspended(cause) = error {
            return format!("{}; calls are paused for a moment", self.explain(cause));
        }
        let mut text = error.said_of(&self.name);
        if let Some(cure) = self.cure(error) {
            text += &format!("; {cure}");
        }
        if let Some(host) = self.host.as_ref().filter(|_| !error.is_brokers_own()) {
            text += &format!(" (the server is {host})");
        }
        text
    }

    fn cure(&self, error: &UpstreamError) -> Option<String> {
        use UpstreamError::*;
        let variables = self.variables;
        Some(match error {
            Key(_) => format!("check {variables}_API_KEY where the broker runs"),
            Unreachable(_) => format!("check the network and {variables}_BASE_URL"),
            Billing if self.host.is_none() && !self.is_llm => {
                "add credit in the TypeSafe console".into()
            }
            Billing => "add credit, or raise the account's limit".into(),
            Rejected { message, .. } if !self.is_llm && is_about_options(message) => {
                "set jev.max_options to the most that the server takes".into()
            }
            Rejected { message, .. } if message.to_lowercase().contains("model") => {
                let setting = if self.is_llm {
                    "llm.model"
                } else {
                    "jev.model or TYPESAFE_DEFAULT_MODEL"
                };
                format!("if the model is unknown there, or retired, name another in {setting}")
            }
            Rejected { status: 404, .. } => format!("check {variables}_BASE_URL"),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_typesafe_is_blamed_for_what_typesafe_said() {
        let told = |host: Option<&str>| {
            let server = ModelServer {
                name: "Jev".into(),
                host: host.map(String::from),
                variables: "TYPESAFE",
                is_llm: false,
            };
            server.explain(&UpstreamError::Suspended(UpstreamError::Billing.into()))
        };
        assert!(told(None).contains("TypeSafe console"));
        let other = told(Some("gateway.example"));
        assert!(other.contains("gateway.example") && !other.contains("TypeSafe"));
    }
}
