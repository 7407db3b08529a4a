//! Verdicts as text, Markdown and JSON.

use crate::words::label;
use decision_broker_proto::v1::{Evidence, Test, Verdict};
use serde_json::{Value, json};

const LISTED_TESTS: usize = 5;
/// A GitHub comment holds 65,536 characters.
const MAX_MARKDOWN: usize = 55_000;

pub fn evidence_json(it: &Evidence) -> Value {
    let mut json = json!({"kind": it.kind, "detail": it.detail});
    if !it.file.is_empty() {
        (json["file"], json["line"], json["quote"]) = (json!(it.file), json!(it.line), json!(it.quote));
    }
    json
}

pub fn json(verdicts: &[Verdict]) -> String {
    let verdict = |it: &Verdict| {
        let first = it.tests.first().cloned().unwrap_or_default();
        json!({
            "test": first.title, "file": first.file, "category": it.category, "confidence": it.confidence, "summary": it.summary,
            "evidence": it.evidence.iter().map(evidence_json).collect::<Vec<_>>(), "next_step": it.next_step,
            "story": it.story, "decided_by": it.decided_by, "note": it.note,
            "tests": it.tests.iter().map(|test| json!({"test": test.title, "file": test.file, "project": test.playwright_project})).collect::<Vec<_>>(),
        })
    };
    format!("{:#}", json!({"verdicts": verdicts.iter().map(verdict).collect::<Vec<_>>()}))
}

pub fn test_label(test: &Test) -> String {
    let project =
        if test.playwright_project.is_empty() { String::new() } else { format!("[{}] ", test.playwright_project) };
    label(&format!("{project}{} › {}", test.file, test.title), 400)
}

/// Labelled lines, none of which is trusted.
fn lines(verdict: &Verdict) -> Vec<(&'static str, String)> {
    let mut lines: Vec<_> = verdict.tests.iter().take(LISTED_TESTS).map(|test| ("Test", test_label(test))).collect();
    lines.extend(
        verdict
            .tests
            .len()
            .checked_sub(LISTED_TESTS)
            .filter(|more| *more > 0)
            .map(|more| ("Test", format!("and {more} more"))),
    );
    lines.push(("Why", verdict.summary.clone()));
    lines.extend((!verdict.story.is_empty()).then(|| ("Steps", verdict.story.join(" → "))));
    for it in &verdict.evidence {
        let place = if it.line == 0 { it.file.clone() } else { format!("{}:{}", it.file, it.line) };
        let line = if it.file.is_empty() {
            it.detail.clone()
        } else if it.kind == "guess" {
            format!("{place}  {}", it.quote)
        } else {
            format!("{place}  {}  ({})", it.quote, it.detail)
        };
        lines.push((if it.kind == "guess" { "Guess" } else { "Evidence" }, line));
    }
    lines.push(("Next", verdict.next_step.clone()));
    lines.extend((!verdict.note.is_empty()).then(|| ("Note", verdict.note.clone())));
    lines.into_iter().map(|(name, line)| (name, label(&line, 3000))).collect()
}

fn heading(verdict: &Verdict) -> String {
    let tests = if verdict.tests.len() > 1 { format!(", {} tests", verdict.tests.len()) } else { String::new() };
    format!("{} ({} confidence{tests})", verdict.category, verdict.confidence)
}

pub fn text(verdicts: &[Verdict]) -> String {
    let block = |verdict: &Verdict| {
        lines(verdict).iter().fold(heading(verdict), |all, (name, line)| format!("{all}\n  {name:<9}{line}"))
    };
    if verdicts.is_empty() {
        "No test failed.".into()
    } else {
        verdicts.iter().map(block).collect::<Vec<_>>().join("\n\n")
    }
}

/// Marks are escaped. A zero-width space breaks what GitHub finds after unescaping: mentions, issue numbers, links, emoji.
fn plain(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '@' | '#' | ':' => format!("{c}\u{200b}"),
        '\\' | '`' | '*' | '_' | '[' | ']' | '(' | ')' | '|' | '~' | '!' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect::<String>().replace("www.", "www\u{200b}.")
}

pub fn markdown(verdicts: &[Verdict]) -> String {
    let mut page = format!("## Test verdicts\n{}", if verdicts.is_empty() { "\nNo test failed.\n" } else { "" });
    for (at, verdict) in verdicts.iter().enumerate() {
        let block = lines(verdict).iter().fold(format!("\n### {}\n\n", heading(verdict)), |all, (name, line)| {
            format!("{all}- **{name}:** {}\n", plain(line))
        });
        if page.len() + block.len() > MAX_MARKDOWN {
            return format!("{page}\nAnd {} more, in verdicts.json.\n", verdicts.len() - at);
        }
        page += &block;
    }
    page
}
