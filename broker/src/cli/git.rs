//! Reads a change from git. The reporter does the same, so the cases in `tests/cases/git.json` run
//! against both.

use anyhow::{Context, Result, ensure};
use decision_broker_engine::verdict::{CodeChange, MAX_SEARCH_BYTES};
use std::io::Read;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Stdio};

/// They override the user's, which would change what git prints.
const SETTINGS: &[&str] = &[
    "color.diff=false",
    "color.grep=false",
    "color.ui=false",
    "core.bigFileThreshold=512m",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "diff.relative=false",
    "diff.suppressBlankEmpty=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.showSignature=false",
    "submodule.recurse=false",
];
const UNWANTED_VARIABLES: &[&str] = &[
    "GIT_DIFF_OPTS",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
];
/// Wide context, so that a hunk has the elements around its change, and its file's constants.
const DIFF: &[&str] = &[
    "diff",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--submodule=short",
    "--ignore-submodules=untracked",
    "--find-renames",
    "--diff-algorithm=myers",
    "--indent-heuristic",
    "--inter-hunk-context=0",
    "-O/dev/null",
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

#[cfg(unix)]
fn is_sticky(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    const STICKY: u32 = 0o1000;
    folder.metadata().is_ok_and(|it| it.mode() & STICKY != 0)
}

#[cfg(not(unix))]
fn is_sticky(_folder: &Path) -> bool {
    false
}

/// The checkout that holds the working directory. Anyone could have put a repository in a folder
/// such as /tmp, and its settings can run programs, so that is none.
fn checkout() -> Option<PathBuf> {
    let folder = std::env::current_dir().ok()?;
    let root = folder.ancestors().find(|it| it.join(".git").exists())?;
    let is_shared = root.parent().is_none() || is_sticky(root);
    (!is_shared).then(|| root.to_path_buf())
}

/// Git without the user's settings. It trusts this checkout, whoever owns it, and no other.
fn plain_git() -> Command {
    let mut git = Command::new("git");
    git.arg("--no-optional-locks");
    for setting in SETTINGS {
        git.arg("-c").arg(setting);
    }
    for name in UNWANTED_VARIABLES {
        git.env_remove(name);
    }
    if let Some(root) = checkout() {
        let root = root.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        git.arg("-c").arg(format!("safe.directory={root}"));
        // Hooks get this variable, which by itself makes git take the working directory for the root.
        if std::env::var_os("GIT_WORK_TREE").is_none() {
            git.env_remove("GIT_DIR");
        }
    }
    git
}

/// `revisions` are never taken for options.
fn git(command: &[&str], revisions: &[&str]) -> Result<String> {
    let mut git = plain_git();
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
    let mut git = plain_git();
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
pub fn change_since(base: &str, terms: &[String]) -> Result<CodeChange> {
    let fork = fork_point(base)?;
    Ok(CodeChange {
        diff: git(DIFF, &[&fork, "--"])?,
        description: git(LOG, &[&format!("{fork}..HEAD"), "--"])?,
        base_commit: fork,
        mentions: mentions(terms)?,
        imports: imports()?,
        ..CodeChange::default()
    })
}
