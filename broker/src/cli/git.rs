//! Reads a change from git. The reporter does the same, so the cases in `tests/cases/git.json` run
//! against both.

use anyhow::{Context, Result, ensure};
use decision_broker_engine::verdict::Change;
use std::process::Command;

/// Wide context, so that the opening tag of an element with a change inside it is in the hunk.
const DIFF: &[&str] = &[
    "diff",
    "--no-color",
    "--no-ext-diff",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--unified=40",
];
const LOG: &[&str] = &["log", "--format=%B", "--no-merges", "--max-count=50"];

/// `revisions` are never taken for options.
fn git(command: &[&str], revisions: &[&str]) -> Result<String> {
    let mut git = Command::new("git");
    git.args(command).arg("--end-of-options").args(revisions);
    let output = git
        .output()
        .context("cannot run git; install it, or use --diff")?;
    let problem = String::from_utf8_lossy(&output.stderr);
    let name = command.first().unwrap_or(&"");
    ensure!(output.status.success(), "git {name}: {}", problem.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Where HEAD left `base`. A local branch may lag behind the remote's, which so comes first.
fn fork_point(base: &str) -> Result<String> {
    let with = |base: &str| git(&["merge-base"], &[base, "HEAD"]);
    let remote = (base != "HEAD")
        .then(|| with(&format!("origin/{base}")).ok())
        .flatten();
    let fork = remote.map_or_else(|| with(base), Ok).with_context(|| {
        format!(
            "cannot find where HEAD left {base}; if this is a shallow clone, \
             run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
        )
    })?;
    Ok(fork.trim().into())
}

/// All that came since `base`, the working tree's edits included.
pub fn change_since(base: &str) -> Result<Change> {
    let fork = fork_point(base)?;
    Ok(Change {
        diff: git(DIFF, &[&fork, "--"])?,
        description: git(LOG, &[&format!("{fork}..HEAD")])?,
        base_commit: fork,
    })
}
