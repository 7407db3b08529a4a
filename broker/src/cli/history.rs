//! `decision-broker history`.

use super::connect::{DataSource, reply};
use super::{Format, print, print_table, time};
use crate::store::OpenMode;
use crate::wire::paragraph;
use anyhow::Result;
use decision_broker_engine::text::{counted, label};
use decision_broker_proto::v1::{
    Evidence, GetHistoryRequest, GetHistoryResponse, HistoryBranch, HistoryResult, HistoryVerdict,
    Patch,
};
use serde_json::{Value, json};
use std::collections::BTreeMap;

#[derive(clap::Args)]
pub struct HistoryArgs {
    /// Part of the test's name, in any letter case, or a line in which Playwright printed it.
    #[arg(required = true)]
    test: Vec<String>,
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    /// Only in this project.
    #[arg(long)]
    project: Option<String>,
    /// Only the results of this branch.
    #[arg(long)]
    branch: Option<String>,
    /// How many results, verdicts and branches to list. Default: 20.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    #[command(flatten)]
    source: DataSource,
}

fn branch_row(HistoryBranch { branch, standings }: HistoryBranch) -> Vec<String> {
    let counts: Vec<String> = (BTreeMap::from_iter(standings).iter())
        .map(|(standing, count)| format!("{count} {standing}"))
        .collect();
    let branch = if branch.is_empty() {
        "(none)".into()
    } else {
        branch
    };
    vec![branch, counts.join(", ")]
}

fn result_row(result: HistoryResult) -> Vec<String> {
    let run = result.run.unwrap_or_default();
    vec![
        time(result.at_ms),
        result.standing,
        result.playwright_project,
        run.branch,
        run.commit.chars().take(10).collect(),
        run.id,
        label(result.error.lines().next().unwrap_or_default(), 100),
    ]
}

fn verdict_text(judged: HistoryVerdict) -> String {
    let verdict = judged.verdict.unwrap_or_default();
    let indented = |text: &str| paragraph(text, usize::MAX).replace('\n', "\n  ");
    format!(
        "\nVerdict in run {}, {}: {} ({} confidence){}\n  {}\n  Next: {}",
        judged.run.unwrap_or_default().id,
        time(judged.at_ms),
        verdict.category,
        verdict.confidence,
        if judged.stands {
            ""
        } else {
            "; it gave way when the job was run again"
        },
        indented(&verdict.summary),
        indented(&verdict.next_step),
    )
}

fn print_text(history: GetHistoryResponse) -> Result<()> {
    let totals = history.totals.unwrap_or_default();
    print(format!(
        "{}, in project {}\nSince {}, on all branches: {} failed and {} flaked of {}; {} healed of {}.\n",
        history.test,
        history.project,
        totals.since,
        totals.failures,
        totals.flakes,
        counted(totals.results, "result"),
        totals.healed,
        counted(totals.attempts, "attempt"),
    ))?;
    if history.results.is_empty() {
        print("The reporter has sent no such result.")?;
    } else {
        let branches = history.branches.into_iter().map(branch_row);
        print_table(&["branch", "stored results"], branches)?;
        print("")?;
        print_table(
            &[
                "time",
                "result",
                "playwright project",
                "branch",
                "commit",
                "run",
                "error",
            ],
            history.results.into_iter().map(result_row),
        )?;
    }
    history
        .verdicts
        .into_iter()
        .map(verdict_text)
        .try_for_each(print)
}

fn result_json(result: HistoryResult) -> Value {
    let run = result.run.unwrap_or_default();
    json!({
        "time": time(result.at_ms),
        "standing": result.standing,
        "playwright_project": result.playwright_project,
        "branch": run.branch,
        "commit": run.commit,
        "run": run.id,
        "job": run.job,
        "try": run.r#try,
        "error": result.error,
    })
}

fn verdict_json(judged: HistoryVerdict) -> Value {
    let (verdict, run) = (
        judged.verdict.unwrap_or_default(),
        judged.run.unwrap_or_default(),
    );
    let evidence = |it: Evidence| json!({ "kind": it.kind, "file": it.file, "line": it.line, "quote": it.quote, "detail": it.detail });
    let edit = |patch: Patch| json!({ "diff": patch.diff, "changes": patch.changes });
    json!({
        "time": time(judged.at_ms),
        "run": run.id,
        "job": run.job,
        "try": run.r#try,
        "stands": judged.stands,
        "category": verdict.category,
        "confidence": verdict.confidence,
        "summary": verdict.summary,
        "evidence": Value::from_iter(verdict.evidence.into_iter().map(evidence)),
        "next_step": verdict.next_step,
        "patch": verdict.patch.map(edit),
        "question": verdict.question.map(edit),
    })
}

fn as_json(history: GetHistoryResponse) -> Value {
    let totals = history.totals.unwrap_or_default();
    let branch = |it: HistoryBranch| json!({ "branch": it.branch, "standings": BTreeMap::from_iter(it.standings) });
    json!({
        "project": history.project,
        "test": history.test,
        "totals": {
            "since": totals.since,
            "results": totals.results,
            "failures": totals.failures,
            "flakes": totals.flakes,
            "attempts": totals.attempts,
            "healed": totals.healed,
        },
        "branches": Value::from_iter(history.branches.into_iter().map(branch)),
        "results": Value::from_iter(history.results.into_iter().map(result_json)),
        "verdicts": Value::from_iter(history.verdicts.into_iter().map(verdict_json)),
    })
}

impl HistoryArgs {
    pub async fn run(self) -> Result<()> {
        let request = GetHistoryRequest {
            // A line that is pasted without quotes arrives as words.
            test: self.test.join(" "),
            project: self.project.unwrap_or_default(),
            branch: self.branch,
            limit: self.limit.unwrap_or_default(),
        };
        let mut client = self.source.admin(OpenMode::AsItIs).await?;
        let history = reply(client.get_history(request).await)?;
        match self.format {
            Format::Text => print_text(history),
            Format::Json => print(serde_json::to_string_pretty(&as_json(history))?),
        }
    }
}
