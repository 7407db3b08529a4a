//! `decision-broker token`.

use super::connect::{DataSource, reply};
use super::{print, print_table};
use crate::access::DEFAULT_PROJECT;
use crate::store::OpenMode;
use anyhow::Result;
use decision_broker_proto::v1::{
    self as wire, CreateTokenRequest, ListTokensRequest, RevokeTokenRequest, Role,
};

#[derive(clap::Args)]
pub struct TokenArgs {
    #[command(subcommand)]
    action: TokenCommand,
    #[command(flatten)]
    source: DataSource,
}

#[derive(clap::Subcommand)]
enum TokenCommand {
    /// Print a new token. It cannot be shown again.
    Create {
        /// The project that its calls belong to.
        #[arg(long, default_value = DEFAULT_PROJECT)]
        project: String,
        /// For builds of forks: it writes nothing that other runs read, and has a daily cap of its
        /// own.
        #[arg(long, conflicts_with = "admin")]
        read_only: bool,
        /// It reads every project, and manages tokens.
        #[arg(long)]
        admin: bool,
    },
    /// List tokens.
    List,
    /// Revoke a token.
    Revoke {
        /// Its id from `token list`, or the token itself.
        id: String,
    },
}

fn line(token: wire::Token) -> Vec<String> {
    let role = token
        .role()
        .as_str_name()
        .trim_start_matches("ROLE_")
        .to_lowercase()
        .replace('_', "-");
    let created = super::date(token.created_ms);
    vec![
        token.id,
        token.project,
        role,
        created,
        if token.revoked { "revoked" } else { "active" }.into(),
    ]
}

impl TokenArgs {
    pub async fn run(self) -> Result<()> {
        match self.action {
            TokenCommand::Create {
                project,
                read_only,
                admin,
            } => {
                let role = if admin {
                    Role::Admin
                } else if read_only {
                    Role::ReadOnly
                } else {
                    Role::Project
                };
                // The first token has to exist before the first start on an outside address.
                let mut client = self.source.admin(OpenMode::Migrate).await?;
                let created = reply(
                    client
                        .create_token(CreateTokenRequest {
                            project,
                            role: role.into(),
                        })
                        .await,
                )?;
                eprintln!(
                    "Created token {}. It cannot be shown again.",
                    created.token.unwrap_or_default().id
                );
                print(created.secret)
            }
            TokenCommand::List => {
                let listed = reply(
                    self.source
                        .admin(OpenMode::AsItIs)
                        .await?
                        .list_tokens(ListTokensRequest {})
                        .await,
                )?;
                print_table(
                    &["id", "project", "role", "created", "state"],
                    listed.tokens.into_iter().map(line),
                )
            }
            TokenCommand::Revoke { id } => {
                reply(
                    self.source
                        .admin(OpenMode::AsItIs)
                        .await?
                        .revoke_token(RevokeTokenRequest { id })
                        .await,
                )?;
                print("Revoked.")
            }
        }
    }
}
