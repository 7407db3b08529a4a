//! The one grammar of dates, times of day and ages.

use lazy_regex::regex;
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Date,
    Clock,
    /// "3 minutes ago", "just now".
    Recent,
    /// "2 days ago".
    Age,
}

/// Each reading in the text, in order.
pub fn readings(text: &str) -> impl Iterator<Item = (Range<usize>, Reading)> + '_ {
    let reading = regex!(
        r"(?x) (?-u:\b) (?:
          (?<date> [0-9]{4}[-/][0-9]{2}[-/][0-9]{2}
              (?:T[0-9:.]+(?:Z|[+-][0-9]{2}:?[0-9]{2})?)?
            | [0-9]{1,2}/[0-9]{1,2}/[0-9]{2,4} | [0-9]{1,2}\.[0-9]{1,2}\.[0-9]{4}
            | (?:[0-9]{1,2}\ )?
              (?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?
                |Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)
              \.?\ [0-9]{1,4}(?:,\ [0-9]{4})? )
        | (?<clock> [0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?
              (?:\s?(?:[AaPp][Mm](?-u:\b)|[ap]\.m\.))? )
        | (?<recent> (?:[0-9]+|[Aa]n?|[Aa]\ few)\s?(?:s|secs?|seconds?|m|mins?|minutes?)\ ago
            | [Jj]ust\ now )
        | (?:[0-9]+|[Aa]n?)\s?(?:hour|day|week|month|year)s?\ ago )"
    );
    let named = [
        ("date", Reading::Date),
        ("clock", Reading::Clock),
        ("recent", Reading::Recent),
    ];
    reading.captures_iter(text).filter_map(move |found| {
        let kind = named.iter().find(|(name, _)| found.name(name).is_some());
        let kind = kind.map_or(Reading::Age, |(_, kind)| *kind);
        Some((found.get(0)?.range(), kind))
    })
}

/// The text without its ages and its readings in seconds, which change without anyone acting.
pub fn timeless(text: &str) -> Cow<'_, str> {
    // Every text of a page passes through here, and the search is far quicker than the expression.
    if !(text.contains(':') || text.contains(" ago") || text.contains(" now")) {
        return text.into();
    }
    let mut timeless = String::new();
    let mut from = 0;
    for (span, reading) in readings(text) {
        let has_seconds = text[span.clone()].matches(':').count() > 1;
        let start = match reading {
            Reading::Recent | Reading::Age => span.start,
            Reading::Clock if has_seconds => span.start,
            Reading::Date if has_seconds => span.start + "2026-12-03T".len(),
            Reading::Date | Reading::Clock => continue,
        };
        timeless = timeless + &text[from..start] + "<time>";
        from = span.end;
    }
    (timeless + &text[from..]).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_seconds_and_ages_change_by_themselves() {
        assert_eq!(timeless("At 10:00:01, 5 mins ago"), "At <time>, <time>");
        assert_eq!(timeless("2026-12-03T21:15:00Z"), "2026-12-03T<time>");
        assert_eq!(timeless("Buy now, open at 9:30"), "Buy now, open at 9:30");
    }
}
