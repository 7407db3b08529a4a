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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_retry_hint_is_read_in_each_of_its_forms() {
        let hint = |pairs: &[(&'static str, &str)]| {
            let headers = pairs
                .iter()
                .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
                .collect();
            retry_after(&headers, SystemTime::UNIX_EPOCH).map(|wait| wait.as_millis())
        };
        assert_eq!(
            hint(&[("retry-after", "9"), ("retry-after-ms", "250")]),
            Some(250)
        );
        assert_eq!(hint(&[("retry-after", "2")]), Some(2000));
        assert_eq!(
            hint(&[("retry-after", "Thu, 01 Jan 1970 00:00:03 GMT")]),
            Some(3000)
        );
        assert_eq!(hint(&[("retry-after", "-1e400")]), None);
    }
}
