//! The geometry of the spend chart.

pub const WIDTH: f64 = 600.0;
pub const HEIGHT: f64 = 160.0;
/// So that a day with any spend shows beside one far above it.
const LEAST_HEIGHT: f64 = 2.0;
/// A budget more than this many times the tallest bar would flatten the bars, and is not drawn.
const BUDGET_REACH: i64 = 4;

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
    /// The amounts at the top, the middle and the foot.
    pub scale: [i64; 3],
    /// `None` if the budget is above the scale.
    pub budget_y: Option<f64>,
}

/// The least round amount above this one, whose half is round too.
fn round_above(amount: i64) -> i64 {
    let unit = 10_i64.pow(amount.max(10).ilog10() - 1);
    let rounds = [12, 16, 20, 30, 40, 50, 60, 80, 100].map(|times| unit.saturating_mul(times));
    let above = rounds.into_iter().find(|round| *round > amount);
    above.unwrap_or(i64::MAX)
}

/// `days` holds each day's date and spend. The bars and the budget have one scale.
pub fn chart(days: &[(&str, i64)], budget: i64) -> Chart {
    let most = days.iter().map(|(_, cost)| *cost).max().unwrap_or(0);
    let has_budget = most == 0 || budget / BUDGET_REACH <= most;
    let top = round_above(if has_budget { most.max(budget) } else { most });
    let height_of = |cost: i64| cost as f64 / top as f64 * HEIGHT;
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
        scale: [top, top / 2, 0],
        budget_y: has_budget.then(|| HEIGHT - height_of(budget)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tallest_bar_is_tall_whatever_the_budget() {
        for cost in [42, 42_000, 99_999, 100_000, 5_000_000_000, i64::MAX] {
            for budget in [0, 1, 400_000, 20_000_000_000, i64::MAX] {
                let chart = chart(&[("a", 0), ("b", cost)], budget);
                let heights = HEIGHT / 7.0..=HEIGHT;
                assert!(heights.contains(&chart.bars[1].height), "{cost} {budget}");
                assert!(chart.budget_y.is_some() || budget > chart.scale[0]);
            }
        }
    }
}
