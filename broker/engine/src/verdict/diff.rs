//! A diff as the two sides of each hunk, without comments, and without the files that no page is
//! made from.

use super::evidence::Quote;
use crate::language::source::files::{Kind, kind_of, substance, without_comments};
use crate::text::label;
use diffy::Line;
use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};
use std::ops::Range;

pub const MAX_DIFF_BYTES: usize = 32 << 20;
/// A longer line is minified or data.
const MAX_LINE: usize = 4000;

#[derive(Debug, thiserror::Error)]
pub enum DiffError {
    #[error(
        "the diff is larger than {} MiB; compare with a nearer base, or leave out generated files",
        MAX_DIFF_BYTES >> 20
    )]
    TooLarge,
    #[error("the diff cannot be read ({0}); give it as `git diff --no-color` prints it")]
    Unreadable(String),
}

pub struct File {
    pub path: String,
    pub kind: Kind,
    pub hunks: Vec<Hunk>,
    /// Something other than comments and white space changed.
    pub is_changed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Age {
    Old,
    New,
}

pub struct Hunk {
    pub old: Side,
    pub new: Side,
}

#[derive(Default)]
pub struct Side {
    first_line: usize,
    /// With comments blanked out, byte for byte.
    pub text: String,
    lines: Vec<Start>,
}

/// Where a line starts.
struct Start {
    offset: usize,
    is_changed: bool,
}

impl Side {
    fn push(&mut self, line: &str, is_changed: bool) {
        self.lines.push(Start {
            offset: self.text.len(),
            is_changed,
        });
        if line.len() <= MAX_LINE {
            self.text += line.trim_end_matches(['\n', '\r']);
        }
        self.text.push('\n');
    }

    fn index_at(&self, offset: usize) -> usize {
        self.lines
            .partition_point(|line| line.offset <= offset)
            .saturating_sub(1)
    }

    /// The number and text of the first changed line in the span.
    pub fn changed_line(&self, span: Range<usize>) -> Option<(u32, &str)> {
        let mut indices = self.index_at(span.start)..=self.index_at(span.end.saturating_sub(1));
        indices.find_map(|at| {
            let start = self.lines.get(at).filter(|line| line.is_changed)?;
            let text = self.text[start.offset..].lines().next()?.trim();
            (!text.is_empty()).then_some(((self.first_line + at) as u32, text))
        })
    }
}

impl Hunk {
    fn read(hunk: &diffy::Hunk<str>, path: &str) -> Hunk {
        let side = |range: diffy::HunkRange| Side {
            first_line: range.start(),
            ..Side::default()
        };
        let mut old = side(hunk.old_range());
        let mut new = side(hunk.new_range());
        for line in hunk.lines() {
            match line {
                Line::Context(text) => {
                    old.push(text, false);
                    new.push(text, false);
                }
                Line::Delete(text) => old.push(text, true),
                Line::Insert(text) => new.push(text, true),
            }
        }
        old.text = without_comments(&old.text, path);
        new.text = without_comments(&new.text, path);
        Hunk { old, new }
    }

    pub fn side(&self, age: Age) -> &Side {
        match age {
            Age::Old => &self.old,
            Age::New => &self.new,
        }
    }

    /// The first changed line in the span of one side.
    pub fn quote(&self, path: &str, age: Age, span: Range<usize>) -> Option<Quote> {
        let (line, text) = self.side(age).changed_line(span)?;
        let sign = if age == Age::Old { '-' } else { '+' };
        Some(Quote {
            file: path.into(),
            line,
            text: format!("{sign} {}", label(text, 200)),
        })
    }

    /// For a model: the same piece of both sides.
    pub fn show(&self, path: &str, piece: impl Fn(&str) -> String) -> String {
        let before = piece(&self.old.text);
        let after = piece(&self.new.text);
        format!("{path}, before:\n{before}\nafter:\n{after}")
    }
}

impl File {
    fn read(patch: &FilePatch<str>) -> File {
        use FileOperation::{Copy, Create, Delete, Modify, Rename};
        let (path, is_moved) = match patch.operation() {
            Rename { to, .. } | Copy { to, .. } => (to.as_ref(), true),
            Delete(path) | Create(path) | Modify { modified: path, .. } => {
                let bare = path.strip_prefix("a/").or(path.strip_prefix("b/"));
                (bare.unwrap_or(path), false)
            }
        };
        let path = path.trim_end();
        let kind = kind_of(path);
        let hunks: Vec<Hunk> = match patch.patch().as_text() {
            Some(text) if kind != Kind::Aside => text
                .hunks()
                .iter()
                .map(|hunk| Hunk::read(hunk, path))
                .collect(),
            _ => Vec::new(),
        };
        let differs = |hunk: &Hunk| !substance(&hunk.old.text).eq(substance(&hunk.new.text));
        let has_substance = is_moved || hunks.is_empty() || hunks.iter().any(differs);
        File {
            path: label(path, 400),
            kind,
            is_changed: has_substance && kind != Kind::Aside,
            hunks,
        }
    }
}

pub fn parse(diff: &str) -> Result<Vec<File>, DiffError> {
    if diff.len() > MAX_DIFF_BYTES {
        return Err(DiffError::TooLarge);
    }
    let diff = diff.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    if diff.trim().is_empty() {
        return Ok(Vec::new());
    }
    let is_gits = diff.lines().any(|line| line.starts_with("diff --git "));
    let options = if is_gits {
        ParseOptions::gitdiff()
    } else {
        ParseOptions::unidiff()
    };
    let mut files = Vec::new();
    for patch in PatchSet::parse(&diff, options) {
        let patch = patch.map_err(|error| DiffError::Unreadable(label(&error.to_string(), 200)))?;
        files.push(File::read(&patch));
    }
    Ok(files)
}
