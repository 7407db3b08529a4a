//! Reads a change from git. The reporter does the same, so the cases in `tests/cases/git.json` run
//! against both.

use anyhow::{Context, Result, ensure};
use decision_broker_engine::verdict::{Change, MAX_SEARCH_BYTES};
use std::io::Read;
use std::process::{Command, Stdio};

/// Wide context, so that a hunk has the elements around its change, and its file's constants.
const DIFF: &[&str] = &[
    "diff",
    "--no-color",
    "--no-ext-diff",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--unified=200",
];
const LOG: &[&str] = &["log", "--format=%B", "--no-merges", "--max-count=50"];
const GREP: &[&str] = &[
    "grep",
    "--no-color",
    "--no-column",
    "--full-name",
    "--null",
    "--line-number",
    "-I",
];
const IMPORT: &str = r#"(from|import|require)[ (]*['"][.@~#$][^'"]*['"]"#;
const SCRIPTS: &[&str] = &[
    ":/*.[jt]s",
    ":/*.[cm][jt]s",
    ":/*.[jt]sx",
    ":/*.vue",
    ":/*.svelte",
];
const SOURCES: &[&str] = &[
    ":/",
    ":/!*.min.*",
    ":/!*.map",
    ":/!*.svg",
    ":/!*CHANGELOG.md",
    ":/!*[.-]lock*",
];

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

/// Searches the working tree. It stops at the bound, so what it gives may be only the beginning.
fn grep(options: &[&str], paths: &[&str]) -> Result<Vec<u8>> {
    let mut git = Command::new("git");
    git.args(GREP).args(options).arg("--").args(paths);
    let mut search = git
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot run git")?;
    let mut found = Vec::new();
    if let Some(output) = search.stdout.take() {
        output
            .take(MAX_SEARCH_BYTES as u64)
            .read_to_end(&mut found)?;
    }
    search.wait()?;
    Ok(found)
}

fn mentions(terms: &[String]) -> Result<String> {
    if terms.is_empty() {
        return Ok(String::new());
    }
    let mut options = vec!["--fixed-strings", "--ignore-case"];
    options.extend(terms.iter().flat_map(|term| ["-e", term]));
    Ok(String::from_utf8_lossy(&grep(&options, SOURCES)?).into())
}

/// All of them or none, since some would give a file to the wrong owner.
fn imports() -> Result<String> {
    let found = grep(&["-E", "--only-matching", "-e", IMPORT], SCRIPTS)?;
    let whole = if found.len() < MAX_SEARCH_BYTES {
        found.as_slice()
    } else {
        &[]
    };
    Ok(String::from_utf8_lossy(whole).into())
}

/// All that came since `base`, the working tree's edits included, and the lines that hold `terms`.
pub fn change_since(base: &str, terms: &[String]) -> Result<Change> {
    let fork = fork_point(base)?;
    Ok(Change {
        diff: git(DIFF, &[&fork, "--"])?,
        description: git(LOG, &[&format!("{fork}..HEAD")])?,
        base_commit: fork,
        mentions: mentions(terms)?,
        imports: imports()?,
        ..Change::default()
    })
}
