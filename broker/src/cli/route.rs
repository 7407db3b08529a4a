//! `decision-broker route`.

use super::connect::{DataSource, MAX_REPLY_BYTES, reply};
use super::{date, print, print_table};
use crate::store::OpenMode;
use anyhow::Result;
use decision_broker_proto::v1::route_service_client::RouteServiceClient;
use decision_broker_proto::v1::{
    ForgetRouteRequest, GetRouteRequest, GetRouteResponse, ListRoutesRequest, RouteStep,
    RouteSummary, RouteVariant,
};
use std::io::Write;

const MAX_NAMED_TESTS: usize = 5;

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
        /// Only the variants that this test takes, each under its own id. Give part of its name.
        #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
        test: Option<String>,
    },
    /// Show the steps of each of a route's variants, and what must follow them.
    Show { id: String },
    /// Print a variant, or a route's latest, as Playwright code that needs no broker.
    Export { id: String },
    /// Remove routes, so that they are learned anew.
    Forget {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
}

fn heading(RouteVariant { id, tests, .. }: &RouteVariant) -> String {
    if tests.is_empty() {
        return id.clone();
    }
    let named = tests[..tests.len().min(MAX_NAMED_TESTS)].join(", ");
    let more = if tests.len() > MAX_NAMED_TESTS {
        " and more"
    } else {
        ""
    };
    format!("{id}, taken by {named}{more}")
}

fn show_steps(steps: &[RouteStep], has_evidence: bool) -> Result<()> {
    for (number, step) in (1..).zip(steps) {
        print(format!("{number}. {}", step.description))?;
        for effect in &step.effects {
            print(format!("     then {effect}"))?;
        }
    }
    if !has_evidence {
        print("\nIt has no evidence of success, so only `verify` or a model can complete it.")?;
    }
    Ok(())
}

fn show(route: GetRouteResponse) -> Result<()> {
    let RouteSummary {
        aim,
        path,
        branch,
        project,
        ..
    } = route.summary.unwrap_or_default();
    print(format!(
        "{aim}\nStarts on {path}, in project {project}, on branch {branch}."
    ))?;
    if route.variants.len() <= 1 {
        print("")?;
        return show_steps(&route.steps, route.has_evidence);
    }
    for variant in &route.variants {
        print(format!("\nVariant {}", heading(variant)))?;
        show_steps(&variant.steps, variant.has_evidence)?;
    }
    Ok(())
}

impl RouteArgs {
    pub async fn run(self) -> Result<()> {
        let mut client = RouteServiceClient::new(self.source.transport(OpenMode::AsItIs).await?)
            .max_decoding_message_size(MAX_REPLY_BYTES);
        match self.action {
            RouteCommand::List {
                project,
                branch,
                test,
            } => {
                let listed = reply(
                    client
                        .list_routes(ListRoutesRequest {
                            project: project.unwrap_or_default(),
                            branch,
                            test: test.unwrap_or_default(),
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
                show(reply(client.get_route(GetRouteRequest { id }).await)?)
            }
            RouteCommand::Export { id } => {
                let route = reply(client.get_route(GetRouteRequest { id }).await)?;
                if route.variants.len() > 1 {
                    let all: Vec<String> = route.variants.iter().map(heading).collect();
                    let (count, all) = (all.len(), all.join("\n  "));
                    writeln!(
                        std::io::stderr(),
                        "This is the first of the route's {count} variants. For another, give its id:\n  {all}"
                    )?;
                }
                print(route.code)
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
