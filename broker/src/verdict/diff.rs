//! A diff as the two sides of each hunk, without comments, and without the files that no page is made from.

use diffy::Line;
use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};
use lazy_regex::{Captures, regex, regex_is_match};

pub const MAX_DIFF_BYTES: usize = 32 << 20;
/// A longer line is minified or data.
const MAX_LINE: usize = 4000;

#[derive(Debug, thiserror::Error)]
pub enum DiffError {
    #[error("the diff is larger than {} MiB; compare with a nearer base, or leave out generated files", MAX_DIFF_BYTES >> 20)]
    TooLarge,
    #[error("the diff cannot be read ({0}); give it as `git diff --no-color` prints it")]
    Unreadable(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Text that may reach a page.
    Source,
    /// Lock files, binaries and styles: they can break the app, but never hold a control's name.
    Opaque,
    /// Docs and tests.
    Aside,
}

pub struct File {
    pub path: String,
    pub kind: Kind,
    pub hunks: Vec<[Side; 2]>,
    /// Something other than comments and white space changed.
    pub is_changed: bool,
}

/// The old or the new text of a hunk.
#[derive(Default)]
pub struct Side {
    first_line: usize,
    /// With comments blanked out, byte for byte.
    pub text: String,
    /// Where each line starts, and whether it is changed.
    lines: Vec<(usize, bool)>,
}

impl Side {
    fn push(&mut self, line: &str, is_changed: bool) {
        self.lines.push((self.text.len(), is_changed));
        self.text.push_str(if line.len() > MAX_LINE { "" } else { line.trim_end_matches(['\n', '\r']) });
        self.text.push('\n');
    }

    fn index_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|(start, _)| *start <= offset).saturating_sub(1)
    }

    /// The number and text of the first changed line in the span.
    pub fn changed_line(&self, span: std::ops::Range<usize>) -> Option<(u32, &str)> {
        let line = |at: usize| self.text[self.lines[at].0..].lines().next().unwrap_or_default().trim();
        let at = (self.index_at(span.start)..=self.index_at(span.end.saturating_sub(1)))
            .find(|&at| self.lines.get(at).is_some_and(|it| it.1) && !line(at).is_empty())?;
        Some(((self.first_line + at) as u32, line(at)))
    }
}

fn kind_of(path: &str) -> Kind {
    let is_aside = regex_is_match!(
        r"(?ix) \.(md|markdown|rst|adoc|snap)$ | (^|/)(changelog|readme|license|news|notice)(\.txt)?$ | ^docs?/ | (^|/)\.(github|changeset)/
          | (^|/)(tests?|e2e|specs?|__tests__|__mocks__|cypress|playwright)/ | [._-](spec|test|stories|cy)\.\w+$ | (^|/)test_[^/]*$",
        path
    );
    let is_opaque = regex_is_match!(
        r"(?i)(\.lock|-lock\.(json|ya?ml)|\.lockb|go\.sum|shrinkwrap\.json|\.min\.js|\.map|\.s?css|\.less|\.svg)$",
        path
    );
    if is_aside {
        Kind::Aside
    } else if is_opaque {
        Kind::Opaque
    } else {
        Kind::Source
    }
}

/// Strings are matched too, and kept, so that the `//` of a URL starts no comment.
fn without_comments(text: &str, path: &str) -> String {
    let comments = if regex_is_match!(r"\.(py|rb|ya?ml|toml|properties|pot?|ftl|sh|exs?|ini|env)$", path) {
        regex!(r#"(?m)(?<keep>"[^"\n]*"|\B'[^'\n]*'\B)|(?:^|[ \t])#(?:[^{\n].*)?$"#)
    } else {
        regex!(
            r#"(?mx) (?<keep> "[^"\n]*" | \B'[^'\n]*'\B )
               | <!--(?s:.*?)(?:-->|\z) | \{\#\s(?s:.*?)\#\} | \{\{!(?s:.*?)\}\} | \{\{--(?s:.*?)--\}\} | <%\#(?s:.*?)%> | @\*(?s:.*?)\*@
               | \{/\*(?s:.*?)\*/\} | (?:^|[\s{(])/\*(?s:.*?)(?:\*/|\z) | (?:^|[\ \t;])//.*$ | ^[\ \t]*\*(?:[\ /].*)?$"#
        )
    };
    let blank = |found: &Captures| match found.name("keep") {
        Some(string) => string.as_str().to_owned(),
        None => found[0].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect(),
    };
    comments.replace_all(text, blank).into_owned()
}

/// What is left of code when its formatting is taken away.
fn substance(text: &str) -> impl Iterator<Item = char> + '_ {
    text.chars().filter(|c| !c.is_whitespace() && !matches!(c, ';' | ',')).map(|c| if c == '\'' { '"' } else { c })
}

pub fn parse(diff: &str) -> Result<Vec<File>, DiffError> {
    if diff.len() > MAX_DIFF_BYTES {
        return Err(DiffError::TooLarge);
    }
    let diff = diff.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    if diff.trim().is_empty() {
        return Ok(Vec::new());
    }
    let options =
        if regex_is_match!(r"(?m)^diff --git ", &diff) { ParseOptions::gitdiff() } else { ParseOptions::unidiff() };
    let file = |patch: Result<diffy::patch_set::FilePatch<str>, _>| {
        let patch = patch.map_err(|error| DiffError::Unreadable(crate::words::label(&format!("{error}"), 200)))?;
        let (path, is_moved) = match patch.operation() {
            FileOperation::Rename { to, .. } | FileOperation::Copy { to, .. } => (to.as_ref(), true),
            FileOperation::Delete(path)
            | FileOperation::Create(path)
            | FileOperation::Modify { modified: path, .. } => {
                (path.strip_prefix("a/").or(path.strip_prefix("b/")).unwrap_or(path), false)
            }
        };
        let path = path.trim_end();
        let kind = kind_of(path);
        let sides = |hunk: &diffy::Hunk<str>| {
            let mut sides =
                [hunk.old_range(), hunk.new_range()].map(|range| Side { first_line: range.start(), ..Side::default() });
            for line in hunk.lines() {
                match line {
                    Line::Context(text) => sides.iter_mut().for_each(|side| side.push(text, false)),
                    Line::Delete(text) => sides[0].push(text, true),
                    Line::Insert(text) => sides[1].push(text, true),
                }
            }
            sides.map(|side| Side { text: without_comments(&side.text, path), ..side })
        };
        let hunks: Vec<[Side; 2]> = patch
            .patch()
            .as_text()
            .filter(|_| kind != Kind::Aside)
            .map(|text| text.hunks().iter().map(sides).collect())
            .unwrap_or_default();
        let is_changed = is_moved
            || hunks.is_empty()
            || hunks.iter().any(|[old, new]| !substance(&old.text).eq(substance(&new.text)));
        Ok(File { path: crate::words::label(path, 400), kind, is_changed: is_changed && kind != Kind::Aside, hunks })
    };
    PatchSet::parse(&diff, options).map(file).collect()
}
