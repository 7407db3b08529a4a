//! Verdicts as text, Markdown and JSON.

use crate::protocol::TestId;
use crate::text::label;
use crate::verdict::evidence::{Detail, Evidence, EvidenceKind, Quote};
use crate::verdict::record::Patch;
use crate::verdict::rules::vocabulary::Verdict;
use serde_json::{Value, json};

const LISTED_TESTS: usize = 5;
/// A GitHub comment holds 65,536 characters.
const MAX_MARKDOWN: usize = 55_000;
const MAX_SHOWN_DIFF: usize = 20_000;
const QUESTIONS: &str = "If this was meant";
const ABOUT_QUESTIONS: &str = "Each of these edits has passed a trial, and changes what its tests check or do. \
    Only a person can accept one, with `fix FILTER --write --accept`.";

pub(crate) fn evidence_json(evidence: &Evidence) -> Value {
    let mut json = json!({"kind": evidence.kind().to_string(), "detail": evidence.to_string()});
    if let Some(Quote { file, line, text }) = &evidence.quote {
        json["file"] = json!(file);
        json["line"] = json!(line);
        json["quote"] = json!(text);
    }
    if let Detail::Sighted(control_evidence) = &evidence.detail {
        json["before"] = json!(control_evidence.before);
        json["after"] = json!(control_evidence.after);
    }
    json
}

fn line_of(test: &TestId) -> Option<u32> {
    Some(test.line).filter(|line| *line > 0)
}

fn patch_json(patch: &Patch) -> Value {
    json!({"diff": patch.diff, "changes": patch.changes})
}

fn verdict_json(verdict: &Verdict) -> Value {
    let first = verdict.tests.first().cloned().unwrap_or_default();
    let test_json = |test: &TestId| json!({"test": test.title, "suite": test.suite, "file": test.file, "line": line_of(test), "project": test.project});
    json!({
        "test": first.title,
        "suite": first.suite,
        "file": first.file,
        "line": line_of(&first),
        "category": verdict.category.to_string(),
        "confidence": verdict.confidence.to_string(),
        "summary": verdict.summary,
        "evidence": Value::from_iter(verdict.evidence.iter().map(evidence_json)),
        "next_step": verdict.next_step.to_string(),
        "story": verdict.story,
        "decided_by": verdict.decided_by(),
        "note": verdict.note_text(),
        "patch": verdict.patch.as_ref().map(patch_json),
        "question": verdict.question.as_ref().map(patch_json),
        "tests": Value::from_iter(verdict.tests.iter().map(test_json)),
    })
}

pub fn json(verdicts: &[Verdict]) -> String {
    let verdicts = Value::from_iter(verdicts.iter().map(verdict_json));
    format!("{:#}", json!({"verdicts": verdicts}))
}

fn evidence_line(evidence: &Evidence) -> (&'static str, String) {
    let Some(Quote { file, line, text }) = &evidence.quote else {
        return ("Evidence", evidence.to_string());
    };
    let place = if *line == 0 {
        file.clone()
    } else {
        format!("{file}:{line}")
    };
    match evidence.kind() {
        EvidenceKind::Guess => ("Guess", format!("{place}  {text}")),
        _ => ("Evidence", format!("{place}  {text}  ({evidence})")),
    }
}

type Lines = Vec<(&'static str, String)>;

fn test_lines(verdict: &Verdict) -> Lines {
    let listed = verdict.tests.iter().take(LISTED_TESTS);
    let mut lines: Vec<_> = listed.map(|test| ("Test", test.placed_name())).collect();
    if let more @ 1.. = verdict.tests.len().saturating_sub(LISTED_TESTS) {
        lines.push(("Test", format!("and {more} more")));
    }
    lines
}

fn bounded(lines: Lines) -> Lines {
    let bound = |(name, line): (_, String)| (name, label(&line, 3000));
    lines.into_iter().map(bound).collect()
}

fn questions(verdicts: &[Verdict]) -> impl Iterator<Item = (Lines, &Patch)> {
    verdicts.iter().filter_map(|verdict| {
        let question = verdict.question.as_ref()?;
        let mut lines = test_lines(verdict);
        lines.extend(question.changes.iter().map(|it| ("Why", it.clone())));
        Some((bounded(lines), question))
    })
}

/// Labelled lines, none of which is trusted.
fn lines(verdict: &Verdict) -> Lines {
    let mut lines = test_lines(verdict);
    lines.push(("Why", verdict.summary.clone()));
    if !verdict.story.is_empty() {
        lines.push(("Steps", verdict.story.join(" → ")));
    }
    lines.extend(verdict.evidence.iter().map(evidence_line));
    lines.push(("Next", verdict.next_step.to_string()));
    if let Some(note) = &verdict.note {
        lines.push(("Note", note.to_string()));
    }
    bounded(lines)
}

fn heading(verdict: &Verdict) -> String {
    let tests = match verdict.tests.len() {
        0 | 1 => String::new(),
        count => format!(", {count} tests"),
    };
    format!(
        "{} ({} confidence{tests})",
        verdict.category, verdict.confidence
    )
}

pub fn text(verdicts: &[Verdict]) -> String {
    if verdicts.is_empty() {
        return "No test failed.".into();
    }
    let indented = |lines: Lines| {
        let line = |(name, line)| format!("\n  {name:<9}{line}");
        String::from_iter(lines.into_iter().map(line))
    };
    let mut blocks = Vec::from_iter(verdicts.iter().map(|it| heading(it) + &indented(lines(it))));
    for (mut lines, question) in questions(verdicts) {
        // Indented, so that `git apply` does not take it for a patch.
        lines.extend(question.diff.lines().map(|line| ("", label(line, 3000))));
        blocks.push(QUESTIONS.to_owned() + &indented(lines));
    }
    blocks.join("\n\n")
}

/// Marks are escaped. A zero-width space breaks what GitHub finds after unescaping: mentions, issue
/// numbers, links and emoji.
fn plain(text: &str) -> String {
    let escape = |mark: char| match mark {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '@' | '#' | ':' => format!("{mark}\u{200b}"),
        '\\' | '`' | '*' | '_' | '[' | ']' | '(' | ')' | '|' | '~' | '!' | '$' => {
            format!("\\{mark}")
        }
        _ => mark.to_string(),
    };
    let escaped: String = text.chars().map(escape).collect();
    escaped.replace("www.", "www\u{200b}.")
}

/// In a fence that is longer than any in the diff, so that all of it stays text.
fn fenced(title: &str, patch: &Patch) -> String {
    let diff = &patch.diff;
    if diff.len() > MAX_SHOWN_DIFF {
        return format!("\n{title}: too long to show; it is in the JSON.\n");
    }
    let runs = diff.split(|mark| mark != '`').map(str::len);
    let fence = "`".repeat(runs.max().unwrap_or(0).max(2) + 1);
    let caveat = if diff.contains('\r') {
        " (a copy from here loses its CRLF line ends, so take it from the run's page or the JSON)"
    } else {
        ""
    };
    // A copy of a block may lose its last line end, which git needs, so an empty line follows.
    format!("\n{title}{caveat}:\n\n{fence}diff\n{diff}\n{fence}\n")
}

pub fn markdown(verdicts: &[Verdict]) -> String {
    let mut page = String::from("## Test verdicts\n");
    if verdicts.is_empty() {
        page += "\nNo test failed.\n";
    }
    let listed = |lines: Lines| {
        let item = |(name, line): (_, String)| format!("- **{name}:** {}\n", plain(&line));
        String::from_iter(lines.into_iter().map(item))
    };
    let judged = verdicts.iter().map(|verdict| {
        let patch = verdict.patch.iter().map(|it| fenced("The patch", it));
        let (heading, lines) = (heading(verdict), listed(lines(verdict)));
        format!("\n### {heading}\n\n{lines}{}", String::from_iter(patch))
    });
    let asked = questions(verdicts).enumerate().map(|(at, (lines, edit))| {
        let opening = match at {
            0 => format!("\n## {QUESTIONS}\n\n{ABOUT_QUESTIONS}\n"),
            _ => String::new(),
        };
        format!("{opening}\n{}{}", listed(lines), fenced("The edit", edit))
    });
    let blocks = Vec::from_iter(judged.chain(asked));
    for (at, block) in blocks.iter().enumerate() {
        if page.len() + block.len() > MAX_MARKDOWN {
            let more = blocks.len() - at;
            return format!("{page}\nAnd {more} more, in verdicts.json.\n");
        }
        page += block;
    }
    page
}
