//! Facts two sequences up, under any notion of what fits.

use std::ops::Range;

#[derive(Debug, Default)]
pub struct Alignment {
    /// Indices into the old and the new sequence.
    pub pairs: Vec<(usize, usize)>,
    /// What lies between the pairs. One side of each may be empty.
    pub gaps: Vec<(Range<usize>, Range<usize>)>,
}

enum Side<'a> {
    Old(usize, &'a dyn Fn(usize, usize) -> bool),
    New(usize),
}

impl PartialEq for Side<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Side::Old(old, fits), Side::New(new)) | (Side::New(new), Side::Old(old, fits)) => {
                fits(*old, *new)
            }
            _ => false,
        }
    }
}

/// The most pairs that keep both sequences in order.
pub fn align(old_count: usize, new_count: usize, fits: &dyn Fn(usize, usize) -> bool) -> Alignment {
    let old: Vec<Side> = (0..old_count).map(|at| Side::Old(at, fits)).collect();
    let new: Vec<Side> = (0..new_count).map(Side::New).collect();
    let paired = |step| match step {
        diff::Result::Both(&Side::Old(old, _), &Side::New(new)) => Some((old, new)),
        _ => None,
    };
    let pairs: Vec<_> = diff::slice(&old, &new)
        .into_iter()
        .filter_map(paired)
        .collect();

    let mut gaps = Vec::new();
    let mut from = (0, 0);
    for &to in pairs.iter().chain([&(old_count, new_count)]) {
        if to != from {
            gaps.push((from.0..to.0, from.1..to.1));
        }
        from = (to.0 + 1, to.1 + 1);
    }
    Alignment { pairs, gaps }
}
