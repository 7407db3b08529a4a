//! `decision-broker quarantine`.

use super::connect::{DataSource, MAX_REPLY_BYTES, reply};
use super::{Format, date, print, print_table, time};
use crate::service::now_ms;
use crate::store::OpenMode;
use anyhow::{Context, Result};
use chrono::NaiveDate;
use decision_broker_proto::v1::quarantine_service_client::QuarantineServiceClient;
use decision_broker_proto::v1::*;
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct QuarantineArgs {
    #[command(subcommand)]
    action: Option<QuarantineCommand>,
    /// Only this project. Default: the token's, or for an admin's lists all.
    #[arg(long, global = true)]
    project: Option<String>,
    #[arg(
        long,
        global = true,
        value_enum,
        ignore_case = true,
        default_value = "text"
    )]
    format: Format,
    #[command(flatten)]
    source: DataSource,
}

#[derive(clap::Subcommand)]
enum QuarantineCommand {
    /// List the failures that are in quarantine. This is the default.
    List,
    /// List recorded failures with their ids, the latest first.
    Failures {
        /// Part of a test's name.
        test: Option<String>,
    },
    /// Put one recorded failure in quarantine.
    Add {
        /// From `quarantine failures`, or from a run's output.
        #[arg(value_name = "FAILURE")]
        id: String,
        /// Shown wherever the failure is excused.
        #[arg(long)]
        reason: String,
        /// A time from now, such as 7d, or the last day, such as 2027-01-31. At most 90 days.
        #[arg(long)]
        expires: String,
    },
    /// Take failures out, until they flake again.
    Remove {
        #[arg(required = true, value_name = "FAILURE")]
        ids: Vec<String>,
    },
}

fn expiry_ms(text: &str, now_ms: i64) -> Option<i64> {
    match text.parse::<NaiveDate>() {
        Ok(day) => Some(day.and_hms_opt(23, 59, 59)?.and_utc().timestamp_millis()),
        Err(_) => now_ms.checked_add(
            humantime::parse_duration(text)
                .ok()?
                .as_millis()
                .try_into()
                .ok()?,
        ),
    }
}

fn failure_json(failure: &RecordedFailure) -> Value {
    let RecordedFailure {
        id,
        project,
        test,
        step,
        ..
    } = failure;
    json!({"id": id, "project": project, "test": test, "step": step})
}

fn print_entries(entries: Vec<QuarantineEntry>, format: Format) -> Result<()> {
    let entries =
        (entries.into_iter()).map(|mut entry| (entry.failure.take().unwrap_or_default(), entry));
    let as_json = |(failure, entry): (_, QuarantineEntry)| {
        let mut json = failure_json(&failure);
        json["source"] = json!(if entry.was_added { "added" } else { "flaked" });
        json["reason"] = json!(entry.reason);
        json["expires"] = json!(time(entry.expires_ms));
        json
    };
    let line = |(it, entry): (RecordedFailure, QuarantineEntry)| {
        vec![
            it.id,
            it.project,
            date(entry.expires_ms),
            it.test,
            it.step,
            entry.reason,
        ]
    };
    match format {
        Format::Json => print(format!(
            "{:#}",
            json!({"entries": Value::from_iter(entries.map(as_json))})
        )),
        Format::Text if entries.len() == 0 => print("No failure is in quarantine."),
        Format::Text => print_table(
            &["id", "project", "expires", "test", "step", "reason"],
            entries.map(line),
        ),
    }
}

fn print_failures(failures: Vec<RecordedFailure>, format: Format) -> Result<()> {
    let as_json = |failure: &RecordedFailure| {
        let mut json = failure_json(failure);
        json["count"] = json!(failure.count);
        json["last_seen"] = json!(time(failure.seen_ms));
        json
    };
    let line = |it: RecordedFailure| {
        vec![
            it.id,
            it.project,
            date(it.seen_ms),
            it.count.to_string(),
            it.test,
            it.step,
        ]
    };
    match format {
        Format::Json => print(format!(
            "{:#}",
            json!({"failures": Value::from_iter(failures.iter().map(as_json))})
        )),
        Format::Text if failures.is_empty() => print("No such failure is recorded."),
        Format::Text => print_table(
            &["id", "project", "last seen", "times", "test", "step"],
            failures.into_iter().map(line),
        ),
    }
}

impl QuarantineArgs {
    pub async fn run(self) -> Result<()> {
        let transport = self.source.transport(OpenMode::AsItIs).await?;
        let mut client =
            QuarantineServiceClient::new(transport).max_decoding_message_size(MAX_REPLY_BYTES);
        let project = self.project.unwrap_or_default();
        match self.action.unwrap_or(QuarantineCommand::List) {
            QuarantineCommand::List => {
                let listed = client.list_quarantine(ListQuarantineRequest { project });
                print_entries(reply(listed.await)?.entries, self.format)
            }
            QuarantineCommand::Failures { test } => {
                let test = test.unwrap_or_default();
                let listed = client.list_failures(ListFailuresRequest { project, test });
                print_failures(reply(listed.await)?.failures, self.format)
            }
            QuarantineCommand::Add {
                id,
                reason,
                expires,
            } => {
                let expires_ms = expiry_ms(&expires, now_ms()).context(
                    "--expires takes a time from now, such as 7d, or a day, such as 2027-01-31",
                )?;
                let adding = client.add_to_quarantine(AddToQuarantineRequest {
                    project,
                    id,
                    reason,
                    expires_ms,
                });
                print_entries(Vec::from_iter(reply(adding.await)?.entry), self.format)
            }
            QuarantineCommand::Remove { ids } => {
                for id in &ids {
                    let (project, id) = (project.clone(), id.clone());
                    reply(
                        client
                            .remove_from_quarantine(RemoveFromQuarantineRequest { project, id })
                            .await,
                    )?;
                }
                match self.format {
                    Format::Json => print(format!("{:#}", json!({"removed": ids}))),
                    Format::Text => print(format!("Removed {}.", ids.join(", "))),
                }
            }
        }
    }
}
