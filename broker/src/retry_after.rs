//! How long a server asks us to wait.

use reqwest::header::HeaderMap;
use std::time::{Duration, SystemTime};

pub fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let header = |name| Some(headers.get(name)?.to_str().ok()?.trim());
    let seconds = |text: &str, scale: f64| {
        Duration::try_from_secs_f64(text.parse::<f64>().ok()? * scale).ok()
    };
    header("retry-after-ms")
        .and_then(|text| seconds(text, 0.001))
        .or_else(|| {
            let text = header("retry-after")?;
            let date = || {
                SystemTime::from(chrono::DateTime::parse_from_rfc2822(text).ok()?)
                    .duration_since(now)
                    .ok()
            };
            seconds(text, 1.0).or_else(date)
        })
}
