//! `decision-broker calibrate`. It changes nothing.

use super::connect::{DataSource, reply};
use super::{Format, print, print_table};
use crate::config::{Config, project_file};
use crate::store::OpenMode;
use anyhow::Result;
use decision_broker_proto::v1::{self, Claim, ClaimResult, ListClaimsRequest};
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Beside the configured ones.
const THRESHOLDS: [f64; 10] = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95];

#[derive(clap::Args)]
pub struct CalibrateArgs {
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    /// Only this project.
    #[arg(long)]
    project: Option<String>,
    /// Only from this UTC day on, such as 2027-01-31.
    #[arg(long, value_name = "DAY")]
    since: Option<String>,
    /// Mark this file's limits, in place of the broker's. With --store the default is
    /// decision-broker.toml, if there is one.
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    source: DataSource,
}

#[derive(Serialize)]
struct Spread {
    count: usize,
    lowest: Option<f64>,
    median: Option<f64>,
    highest: Option<f64>,
}

/// What would have come of the claims, had this score alone decided them.
#[derive(Serialize)]
struct Threshold {
    threshold: f64,
    /// The keys that have this value.
    limits: Vec<&'static str>,
    verified_accepted: usize,
    verified_rejected: usize,
    refuted_accepted: usize,
    refuted_rejected: usize,
}

#[derive(Serialize)]
struct Calibration {
    decider: &'static str,
    model: String,
    verified: Spread,
    refuted: Spread,
    without_verify: usize,
    thresholds: Vec<Threshold>,
}

type NamedLimits = [(&'static str, f64); 2];

/// `scores` are in order.
fn spread(scores: &[f64]) -> Spread {
    let count = scores.len();
    let middle = scores
        .get(count.saturating_sub(1) / 2)
        .zip(scores.get(count / 2));
    Spread {
        count,
        lowest: scores.first().copied(),
        median: middle.map(|(low, high)| ((low + high) * 5000.0).round() / 10_000.0),
        highest: scores.last().copied(),
    }
}

fn thresholds(verified: &[f64], refuted: &[f64], limits: &NamedLimits) -> Vec<Threshold> {
    let mut values = [&THRESHOLDS[..], &limits.map(|(_, value)| value)].concat();
    values.sort_by(f64::total_cmp);
    values.dedup();
    let row = |threshold: f64| {
        let below = |scores: &[f64]| scores.partition_point(|score| *score < threshold);
        let own = limits.iter().filter(|(_, value)| *value == threshold);
        Threshold {
            threshold,
            limits: own.map(|(key, _)| *key).collect(),
            verified_accepted: verified.len() - below(verified),
            verified_rejected: below(verified),
            refuted_accepted: refuted.len() - below(refuted),
            refuted_rejected: below(refuted),
        }
    };
    values.into_iter().map(row).collect()
}

/// One for each model, since scores do not carry over between them.
fn calibrations(claims: &[Claim], limits: &NamedLimits) -> Vec<Calibration> {
    let mut groups: BTreeMap<_, Vec<&Claim>> = BTreeMap::new();
    for claim in claims {
        let is_llm = claim.source() == v1::Source::Llm;
        let decider = if is_llm { "llm" } else { "jev" };
        let group = groups.entry((decider, claim.model.clone()));
        group.or_default().push(claim);
    }
    let calibration = |((decider, model), claims): (_, Vec<&Claim>)| {
        let scores = |result| {
            let own = claims.iter().filter(|claim| claim.result() == result);
            let mut scores: Vec<f64> = own.map(|claim| claim.score).collect();
            scores.sort_by(f64::total_cmp);
            scores
        };
        let [verified, refuted] = [ClaimResult::Verified, ClaimResult::Refuted].map(scores);
        Calibration {
            decider,
            model,
            verified: spread(&verified),
            refuted: spread(&refuted),
            without_verify: scores(ClaimResult::Unchecked).len(),
            thresholds: thresholds(&verified, &refuted, limits),
        }
    };
    groups.into_iter().map(calibration).collect()
}

impl Calibration {
    fn print(&self) -> Result<()> {
        print(format!("{} ({})\n", self.model, self.decider))?;
        let spreads = [("verified", &self.verified), ("refuted", &self.refuted)];
        let rows = spreads.map(|(name, spread)| {
            let scores = [spread.lowest, spread.median, spread.highest]
                .map(|score| score.map_or("-".into(), |score| format!("{score:.2}")));
            [&[name.into(), spread.count.to_string()][..], &scores].concat()
        });
        print_table(&["claims", "count", "lowest", "median", "highest"], rows)?;
        let unchecked = self.without_verify;
        print(format!(
            "\nLeft out, as they had no `verify`: {unchecked}\n"
        ))?;
        let rows = self.thresholds.iter().map(|row| {
            vec![
                row.threshold.to_string(),
                format!("{} of {}", row.verified_rejected, self.verified.count),
                format!("{} of {}", row.refuted_accepted, self.refuted.count),
                row.limits.join(", "),
            ]
        });
        let header = [
            "threshold",
            "verified, but below",
            "refuted, but reaching it",
            "set as",
        ];
        print_table(&header, rows)?;
        if self.refuted.count == 0 {
            print("\nNo claim was refuted, so this does not show that any threshold is safe.")?;
        }
        print("")
    }
}

impl CalibrateArgs {
    pub async fn run(self) -> Result<()> {
        let found = || project_file().filter(|_| self.source.is_store());
        let file = self.config.or_else(found);
        let file = file.as_deref().map(Config::read).transpose()?;
        let request = ListClaimsRequest {
            project: self.project.unwrap_or_default(),
            since: self.since.unwrap_or_default(),
        };
        let mut admin = self.source.admin(OpenMode::AsItIs).await?;
        let found = reply(admin.list_claims(request).await)?;
        let (completion, part_completion) = match file {
            Some(Config { limits, .. }) => (limits.completion, limits.part_completion),
            None => (found.completion, found.part_completion),
        };
        let limits = [
            ("limits.completion", completion),
            ("limits.part_completion", part_completion),
        ];
        let models = calibrations(&found.claims, &limits);
        if let Format::Json = self.format {
            return print(serde_json::to_string_pretty(&json!({
                "limits": {"completion": completion, "part_completion": part_completion},
                "has_more": found.has_more,
                "models": models,
            }))?);
        }
        if models.is_empty() {
            return print(
                "No claims are stored. One is kept whenever a model finishes an intent; \
                 give the intents `verify`, and run them with `routes: 'off'`.",
            );
        }
        models.iter().try_for_each(Calibration::print)?;
        if found.has_more {
            print("Only the latest claims were read; --project narrows them.")?;
        }
        Ok(())
    }
}
