//! `decision-broker spend`.

use super::connect::{DataSource, reply};
use super::{print, print_table};
use crate::ledger::dollars;
use crate::store::OpenMode;
use anyhow::Result;
use clap::ValueEnum;
use decision_broker_proto::v1::{GetSpendRequest, SpendGrouping, SpendRow};
use serde_json::{Map, Value, json};

const COLUMNS: [&str; 8] = [
    "calls",
    "input_tokens",
    "output_tokens",
    "total_usd",
    "unconfirmed_usd",
    "saved_by_cache_usd",
    "saved_by_merging_usd",
    "overruns",
];

#[derive(Clone, Copy, ValueEnum)]
enum By {
    Project,
    Run,
    Test,
    Model,
    Day,
}

#[derive(Clone, Copy, ValueEnum)]
enum SpendFormat {
    Text,
    Json,
    Csv,
}

#[derive(clap::Args)]
pub struct SpendArgs {
    /// What each row stands for.
    #[arg(long, value_enum, ignore_case = true, default_value = "project")]
    by: By,
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: SpendFormat,
    /// Only this project.
    #[arg(long)]
    project: Option<String>,
    /// Only from this UTC day on, such as 2027-01-31.
    #[arg(long, value_name = "DAY")]
    since: Option<String>,
    #[command(flatten)]
    source: DataSource,
}

/// In the order of `COLUMNS`, each a JSON number.
fn figures(row: &SpendRow) -> Vec<String> {
    let counts = [row.calls, row.input_tokens, row.output_tokens].map(|count| count.to_string());
    let money = [
        row.cost_nano_usd,
        row.unconfirmed_nano_usd,
        row.saved_by_cache_nano_usd,
        row.saved_by_merging_nano_usd,
    ];
    counts
        .into_iter()
        .chain(money.map(dollars))
        .chain([row.overruns.to_string()])
        .collect()
}

/// A spreadsheet would run a name such as `=cmd()` as a formula.
fn as_text(name: &str) -> String {
    if name.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{name}")
    } else {
        name.into()
    }
}

impl SpendArgs {
    pub async fn run(self) -> Result<()> {
        let (name, by) = match self.by {
            By::Project => ("project", SpendGrouping::Unspecified),
            By::Run => ("run", SpendGrouping::Run),
            By::Test => ("test", SpendGrouping::Test),
            By::Model => ("model", SpendGrouping::Model),
            By::Day => ("day", SpendGrouping::Day),
        };
        let request = GetSpendRequest {
            by: by.into(),
            project: self.project.unwrap_or_default(),
            since: self.since.unwrap_or_default(),
        };
        let spend = reply(
            self.source
                .admin(OpenMode::AsItIs)
                .await?
                .get_spend(request)
                .await,
        )?;
        let total = spend.total.unwrap_or_default();
        let header: Vec<&str> = [name].into_iter().chain(COLUMNS).collect();
        let line =
            |key: String, row: &SpendRow| [key].into_iter().chain(figures(row)).collect::<Vec<_>>();
        match self.format {
            SpendFormat::Text => {
                let rows = spend.rows.iter().map(|row| {
                    line(
                        if row.key.is_empty() {
                            "(none)".into()
                        } else {
                            row.key.clone()
                        },
                        row,
                    )
                });
                print_table(&header, rows.chain([line("total".into(), &total)]))
            }
            SpendFormat::Csv => {
                let mut csv = csv::Writer::from_writer(Vec::new());
                csv.write_record(&header)?;
                spend
                    .rows
                    .iter()
                    .try_for_each(|row| csv.write_record(line(as_text(&row.key), row)))?;
                print(String::from_utf8(csv.into_inner()?)?.trim_end())
            }
            SpendFormat::Json => {
                let numbers = |row: &SpendRow| {
                    COLUMNS.map(String::from).into_iter().zip(
                        figures(row)
                            .into_iter()
                            .map(|figure| figure.parse().unwrap_or_default()),
                    )
                };
                let row = |row: &SpendRow| {
                    [(name.to_owned(), json!(row.key))]
                        .into_iter()
                        .chain(numbers(row))
                        .collect::<Value>()
                };
                let mut report: Map<String, Value> = numbers(&total).collect();
                report.insert("rows".into(), spend.rows.iter().map(row).collect());
                print(serde_json::to_string_pretty(&report)?)
            }
        }
    }
}
