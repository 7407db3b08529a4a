//! Whether a clock or calendar reading is the present one.

use super::token::{Class, Token};
use lazy_regex::{regex, regex_is_match};
use time::UtcDateTime;

/// An attempt may last for minutes, and its app's clock may be a little off.
const NEAR_MINUTES: u32 = 15;
const MINUTES_A_DAY: u32 = 24 * 60;

/// When an attempt began, in seconds since 1970.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment(pub i64);

impl Moment {
    /// Readings are taken to be in UTC. Those of another zone are learned like any other text.
    pub fn is_told_by(self, token: &Token) -> bool {
        let Ok(now) = UtcDateTime::from_unix_timestamp(self.0) else {
            return false;
        };
        match token.class {
            Class::Age => true,
            Class::Clock => is_near(token.text, now),
            Class::Date => is_on(token.text, now),
            _ => false,
        }
    }
}

fn figures(text: &str) -> Vec<u32> {
    let runs = regex!(r"[0-9]+").find_iter(text);
    runs.filter_map(|run| run.as_str().parse().ok()).collect()
}

fn is_near(clock: &str, now: UtcDateTime) -> bool {
    let &[hour, minute, ..] = figures(clock).as_slice() else {
        return false;
    };
    let hour = match clock {
        _ if regex_is_match!(r"(?i)p", clock) => hour % 12 + 12,
        _ if regex_is_match!(r"(?i)a", clock) => hour % 12,
        _ => hour,
    };
    let minutes_now = u32::from(now.hour()) * 60 + u32::from(now.minute());
    let apart = minutes_now.abs_diff(hour * 60 + minute);
    hour < 24 && apart.min(MINUTES_A_DAY.abs_diff(apart)) <= NEAR_MINUTES
}

fn is_on(date: &str, now: UtcDateTime) -> bool {
    let day = u32::from(now.day());
    let month = u32::from(u8::from(now.month()));
    let is_year = |year: u32| [now.year(), now.year() % 100].contains(&year.cast_signed());
    let figures = figures(date);
    if let Some(name) = regex!(r"[A-Z][a-z]{2}").find(date) {
        let is_month = now.month().to_string().starts_with(name.as_str());
        let is_day = figures.first() == Some(&day);
        return is_month && is_day && figures.get(1).is_none_or(|&year| is_year(year));
    }
    match figures[..] {
        [year @ (1000..), one, other, ..] => is_year(year) && (one, other) == (month, day),
        [one, other, year] => is_year(year) && [(day, month), (month, day)].contains(&(one, other)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;
    use crate::text::token::single;

    #[test]
    fn only_a_reading_of_this_day_or_this_quarter_hour_is_the_present() {
        // 3 December 2026, 21:15.
        let now = Moment(1_796_332_500);
        tells(
            |text| single(text).is_some_and(|token| now.is_told_by(&token)),
            &[
                "Dec 3",
                "Dec. 3, 2026",
                "3 December 2026",
                "2026-12-03T21:15:00Z",
                "12/3/26",
                "03.12.2026",
                "9:15 pm",
                "21:09:59",
                "just now",
            ],
            &[
                "Dec 4",
                "Nov 3",
                "Dec 3, 2025",
                "2026-03-12",
                "9:15",
                "9:15 am",
                "20:30",
                "2026",
            ],
        );
    }
}
