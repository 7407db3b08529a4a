//! Whether a failure now comes too often to be the flake that is known.

/// As many failed tries in a row are no flake.
pub const MAX_IN_A_ROW: u32 = 3;
/// How many of the latest results are looked at.
const RECENT_RESULTS: usize = 20;
/// A count that the known rate would reach less often than this is far too high.
const CHANCE: f64 = 0.01;
const MAX_TRIES: u32 = 1000;

/// One result of the test, as it bears on one failure.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tries {
    pub all: u32,
    /// Those that had the failure.
    pub failed: u32,
    pub has_passed: bool,
    /// The failure's rate is known from this result, so it does not exceed that.
    pub is_known: bool,
}

/// `results` are the latest first.
pub fn in_a_row<'a>(results: impl IntoIterator<Item = &'a Tries>) -> u32 {
    let since_pass = results.into_iter().take_while(|it| !it.has_passed);
    since_pass.fold(0, |sum, it| sum.saturating_add(it.failed))
}

/// The chance of at least so many failures in `all` tries.
fn chance_of(failed: u32, all: u32, rate: f64) -> f64 {
    let (mut log_term, mut fewer) = (f64::from(all) * (1.0 - rate).ln(), 0.0);
    for count in 0..failed.min(all) {
        fewer += log_term.exp();
        log_term += (f64::from(all - count) / f64::from(count + 1) * rate / (1.0 - rate)).ln();
    }
    1.0 - fewer
}

/// How many of the latest tries failed, and of how many, if `history` does not allow that.
/// `recent` is the latest first, and leaves out the try in question, which is looked at because it failed.
pub fn excess(recent: &[Tries], history: &[Tries]) -> Option<(u32, u32)> {
    let known = history.iter().filter(|it| it.is_known);
    let failed: f64 = known.map(|it| f64::from(it.failed)).sum();
    let all: f64 = history.iter().map(|it| f64::from(it.all)).sum();
    let rate = (failed + 1.0) / (all.max(failed) + 2.0);
    let (mut failed, mut all) = (0, 0);
    recent.iter().take(RECENT_RESULTS).find_map(|result| {
        all += result.all.min(MAX_TRIES);
        failed += u32::from(!result.is_known) * result.failed.min(result.all).min(MAX_TRIES);
        (chance_of(failed, all, rate) < CHANCE).then_some((failed, all))
    })
}
