//! Who is calling, and what they may do. Tokens are the trust boundary: branch and commit are only
//! the client's word.

use decision_broker_proto::v1::Role;

pub const DEFAULT_PROJECT: &str = "default";
/// Tells a broker token from the Jev key that an SDK sends by habit.
pub const TOKEN_PREFIX: &str = "dbk_";
/// Has a browser ask its user for a token.
pub const CHALLENGE: &str =
    r#"Basic realm="decision-broker: any name, and a token as the password""#;

pub const REVOKED: &str =
    "the token is unknown or revoked; get one from `decision-broker token create`";

#[derive(Clone, Debug)]
pub struct Access {
    pub project: String,
    pub role: Role,
    pub token_id: String,
    /// The store could not be asked, so the token may have been revoked.
    pub is_remembered: bool,
}

impl Access {
    /// Whoever reaches a loopback port or the store itself.
    pub fn owner() -> Self {
        Access {
            project: DEFAULT_PROJECT.into(),
            role: Role::Admin,
            token_id: String::new(),
            is_remembered: false,
        }
    }

    pub fn is_read_only(&self) -> bool {
        self.role == Role::ReadOnly
    }

    /// Such as the cached answers and the routes that other workers get.
    pub fn may_change_what_is_shared(&self) -> bool {
        !self.is_read_only() && !self.is_remembered
    }

    /// What sets the caller's runs and their budgets apart. A fork's build could otherwise use up
    /// or write into a trusted run by giving its id.
    pub fn run_owner(&self) -> &str {
        if self.is_read_only() {
            &self.token_id
        } else {
            ""
        }
    }

    /// The one project that the caller may see, or `None` for an admin.
    pub fn confined_to(&self) -> Option<&str> {
        (self.role != Role::Admin).then_some(&self.project)
    }

    /// The project that a request is about, or `None` for all. `asked` may be empty.
    pub fn scope<'a>(&'a self, asked: &'a str) -> Result<Option<&'a str>, ScopeError> {
        match self.confined_to() {
            own if asked.is_empty() => Ok(own),
            Some(own) if own != asked => Err(ScopeError::OtherProject(own.into())),
            _ if !is_project_name(asked) => Err(ScopeError::BadName),
            _ => Ok(Some(asked)),
        }
    }
}

/// On a response: why its request was not let in.
#[derive(Clone)]
pub struct AccessDenied(pub String);

#[derive(Debug, thiserror::Error)]
pub enum ScopeError {
    #[error("this token sees only project {0}")]
    OtherProject(String),
    #[error("a project's name is 1 to 64 lower-case letters, digits, dots, dashes and underscores")]
    BadName,
}

pub fn is_project_name(name: &str) -> bool {
    let is_allowed = |mark| matches!(mark, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'_' | b'-');
    (1..=64).contains(&name.len()) && name.bytes().all(is_allowed)
}

/// The secret has 244 random bits, so a fast hash is enough to store it by.
pub fn new_secret() -> String {
    format!(
        "{TOKEN_PREFIX}{}{}",
        uuid::Uuid::new_v4().simple(),
        uuid::Uuid::new_v4().simple()
    )
}

pub fn hash(secret: &str) -> blake3::Hash {
    blake3::hash(secret.as_bytes())
}
