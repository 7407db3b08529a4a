//! The limits that a change altered or took away.

use super::diff::{File, Hunk, HunkId, hunks_of};
use super::source::files::FileKind;
use super::source::limits::in_line;
use std::collections::HashMap;

const MAX_LIMITS: usize = 2000;

pub struct LostLimit {
    pub hunk: HunkId,
    /// Where its line starts, on the old side.
    pub offset: usize,
    pub number: String,
    /// The number that took its place.
    pub successor: Option<String>,
}

pub fn lost(files: &[File]) -> Vec<LostLimit> {
    let hunks = hunks_of(files, |file| file.kind == FileKind::Source);
    let lost = hunks.flat_map(|(id, hunk)| lost_in(id, hunk));
    lost.take(MAX_LIMITS).collect()
}

fn lost_in(id: HunkId, hunk: &Hunk) -> Vec<LostLimit> {
    let mut kept: HashMap<(&str, &str), usize> = HashMap::new();
    let mut by_run = HashMap::new();
    for (offset, line) in hunk.new.changed_lines() {
        for limit in in_line(line) {
            *kept.entry((limit.name, limit.number)).or_default() += 1;
            by_run.insert((hunk.new.run_at(offset), limit.name), limit.number);
        }
    }

    let mut lost = Vec::new();
    for (offset, line) in hunk.old.changed_lines() {
        for limit in in_line(line) {
            if let Some(count @ 1..) = kept.get_mut(&(limit.name, limit.number)) {
                *count -= 1;
                continue;
            }
            let successor = by_run.get(&(hunk.old.run_at(offset), limit.name));
            let successor = successor.filter(|number| **number != limit.number);
            lost.push(LostLimit {
                hunk: id,
                offset,
                number: limit.number.into(),
                successor: successor.map(|number| number.to_string()),
            });
        }
    }
    lost
}
