//! Says that something is gone because of its age.

use super::format;
use decision_broker_engine::text::counted;
use std::time::Duration;

const DAY_SECONDS: u64 = 86_400;

/// What a page says in place of the `things` of `at_ms`, once they have outlived `kept`.
pub fn notice(things: &str, kept: Duration, at_ms: i64, now_ms: i64) -> Option<String> {
    let before_ms = now_ms.saturating_sub(i64::try_from(kept.as_millis()).ok()?);
    let span = match kept.as_secs() {
        seconds if seconds.is_multiple_of(DAY_SECONDS) => counted(seconds / DAY_SECONDS, "day"),
        _ => humantime::format_duration(kept).to_string(),
    };
    let before = format::time(before_ms);
    (at_ms < before_ms)
        .then(|| format!("{things} are kept for {span}, so any from before {before} have expired."))
}
