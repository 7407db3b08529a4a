//! The geometry of the spend chart.

pub const WIDTH: f64 = 600.0;
pub const HEIGHT: f64 = 160.0;
/// So that a day with any spend shows beside a budget far above it.
const LEAST_HEIGHT: f64 = 1.0;

pub struct Bar {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub day: String,
    pub cost: i64,
    pub is_near_budget: bool,
}

pub struct Chart {
    pub bars: Vec<Bar>,
    pub budget_y: f64,
}

/// `days` holds each day's date and spend. The bars and the budget have one scale.
pub fn chart(days: &[(&str, i64)], budget: i64) -> Chart {
    let most = days.iter().map(|(_, cost)| *cost).max().unwrap_or(0);
    let top = most.max(budget).max(1) as f64 * 1.05;
    let height_of = |cost: i64| cost as f64 / top * HEIGHT;
    let slot = WIDTH / days.len().max(1) as f64;
    let bar = |(at, &(day, cost)): (usize, &(&str, i64))| {
        let height = if cost > 0 {
            height_of(cost).max(LEAST_HEIGHT)
        } else {
            0.0
        };
        Bar {
            x: at as f64 * slot + 2.0,
            y: HEIGHT - height,
            width: slot - 4.0,
            height,
            day: day.into(),
            cost,
            is_near_budget: cost > 0 && cost >= budget / 10 * 9,
        }
    };
    Chart {
        bars: days.iter().enumerate().map(bar).collect(),
        budget_y: HEIGHT - height_of(budget),
    }
}
