//! `decision-broker route`.

use super::connect::{DataSource, MAX_REPLY_BYTES, reply};
use super::{date, print, print_table};
use crate::store::OpenMode;
use anyhow::Result;
use decision_broker_proto::v1::route_service_client::RouteServiceClient;
use decision_broker_proto::v1::{
    ForgetRouteRequest, GetRouteRequest, ListRoutesRequest, RouteSummary,
};

#[derive(clap::Args)]
pub struct RouteArgs {
    #[command(subcommand)]
    action: RouteCommand,
    #[command(flatten)]
    source: DataSource,
}

#[derive(clap::Subcommand)]
enum RouteCommand {
    /// List routes, the last used first.
    List {
        /// Only this project.
        #[arg(long)]
        project: Option<String>,
        /// Only this branch.
        #[arg(long)]
        branch: Option<String>,
    },
    /// Show a route's steps, and what must follow each.
    Show { id: String },
    /// Print a route as Playwright code that needs no broker.
    Export { id: String },
    /// Remove routes, so that they are learned anew.
    Forget {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
}

impl RouteArgs {
    pub async fn run(self) -> Result<()> {
        let mut client = RouteServiceClient::new(self.source.transport(OpenMode::AsItIs).await?)
            .max_decoding_message_size(MAX_REPLY_BYTES);
        match self.action {
            RouteCommand::List { project, branch } => {
                let listed = reply(
                    client
                        .list_routes(ListRoutesRequest {
                            project: project.unwrap_or_default(),
                            branch,
                        })
                        .await,
                )?;
                let line = |route: RouteSummary| {
                    vec![
                        route.id,
                        route.project,
                        route.branch,
                        route.steps.to_string(),
                        date(route.used_ms),
                        route.path,
                        route.aim,
                    ]
                };
                print_table(
                    &["id", "project", "branch", "steps", "used", "path", "aim"],
                    listed.routes.into_iter().map(line),
                )
            }
            RouteCommand::Show { id } => {
                let route = reply(client.get_route(GetRouteRequest { id }).await)?;
                let RouteSummary {
                    aim,
                    path,
                    branch,
                    project,
                    ..
                } = route.summary.unwrap_or_default();
                print(format!(
                    "{aim}\nStarts on {path}, in project {project}, on branch {branch}.\n"
                ))?;
                for (at, step) in route.steps.iter().enumerate() {
                    print(format!("{}. {}", at + 1, step.description))?;
                    step.effects
                        .iter()
                        .try_for_each(|effect| print(format!("     then {effect}")))?;
                }
                if route.has_evidence {
                    Ok(())
                } else {
                    print(
                        "\nIt has no evidence of success, so only `verify` or a model can complete it.",
                    )
                }
            }
            RouteCommand::Export { id } => {
                print(reply(client.get_route(GetRouteRequest { id }).await)?.code)
            }
            RouteCommand::Forget { ids } => {
                for id in ids {
                    reply(
                        client
                            .forget_route(ForgetRouteRequest { id: id.clone() })
                            .await,
                    )?;
                    print(format!("Forgot {id}."))?;
                }
                Ok(())
            }
        }
    }
}
