//! `decision-broker verdict`.

use super::connect::{MAX_REPLY_BYTES, remote, reply};
use super::{print, records};
use crate::config::variable;
use crate::verdict::{self, History, Index, MAX_DIFF_BYTES, render};
use anyhow::{Context, Result, ensure};
use decision_broker_proto::v1::{Change, JudgeRequest, Run, verdict_service_client::VerdictServiceClient};
use std::path::PathBuf;
use std::process::Command;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

#[derive(clap::Args)]
pub struct Verdict {
    /// Step records, or folders that hold them, such as test-results.
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The change, as `git diff` prints it.
    #[arg(long, value_name = "FILE", conflicts_with = "base")]
    diff: Option<PathBuf>,
    /// Take the change from git: all that came since this branch or commit.
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// What the change's author says of it. Default with --base: the commit messages.
    #[arg(long, value_name = "FILE")]
    description: Option<PathBuf>,
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
}

fn git(args: &[&str]) -> Result<String> {
    let output = Command::new("git").args(args).output().context("cannot run git; install it, or use --diff")?;
    ensure!(
        output.status.success(),
        "git {}: {}",
        args.first().unwrap_or(&""),
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn change_since(base: &str) -> Result<Change> {
    let fork = git(&["merge-base", "--end-of-options", base, "HEAD"]);
    let fork = fork.with_context(|| format!("cannot find where HEAD left {base}; if this is a shallow clone, run `git fetch --unshallow`, or check out with `fetch-depth: 0`"))?;
    let fork = fork.trim();
    let diff = git(&[
        "diff",
        "--no-color",
        "--no-ext-diff",
        "--src-prefix=a/",
        "--dst-prefix=b/",
        "--unified=40",
        fork,
        "--",
    ])?;
    Ok(Change {
        diff,
        description: git(&["log", "--format=%B", "--max-count=50", &format!("{fork}..HEAD")])?,
        base_commit: fork.into(),
    })
}

impl Verdict {
    pub async fn run(self) -> Result<()> {
        let mut tests = records::read_all(&self.paths)?;
        tests.retain(|record| record.failed);
        let mut change = self.base.as_deref().map(change_since).transpose()?.unwrap_or_default();
        for (file, text) in [(&self.diff, &mut change.diff), (&self.description, &mut change.description)] {
            if let Some(file) = file {
                *text = records::read_text(file, MAX_DIFF_BYTES as u64)?;
            }
        }
        let verdicts = if variable("DECISION_BROKER_URL").is_some() {
            let mut client = VerdictServiceClient::new(remote().await?).max_decoding_message_size(MAX_REPLY_BYTES);
            let run = Some(Run { id: variable("DECISION_BROKER_RUN").unwrap_or_default(), ..Run::default() });
            reply(client.judge(JudgeRequest { run, tests, changes: vec![change] }).await)?.verdicts
        } else {
            let index = Index::new(&change)?;
            verdict::judge(tests.iter().map(|record| (record, &index, History::default())))
                .into_iter()
                .map(|finding| finding.verdict)
                .collect()
        };
        print(match self.format {
            Format::Text => render::text(&verdicts),
            Format::Json => render::json(&verdicts),
            Format::Markdown => render::markdown(&verdicts),
        })
    }
}
