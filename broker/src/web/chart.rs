//! The geometry of the spend chart.

use super::usd;

pub const WIDTH: f64 = 960.0;
const HEIGHT: f64 = 180.0;

pub struct Bar {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub title: String,
    /// The date, under every fifth bar.
    pub label: String,
    pub is_near_budget: bool,
}

pub struct Chart {
    pub bars: Vec<Bar>,
    pub budget_y: f64,
    pub budget: String,
}

/// `days` holds each day's date and spend.
pub fn chart(days: &[(String, u64)], budget: u64) -> Chart {
    let most = days
        .iter()
        .map(|(_, spend)| *spend)
        .max()
        .unwrap_or(0)
        .max(1);
    // A budget far above the spend would flatten every bar, so it is then only noted at the top.
    let is_to_scale = budget <= most.saturating_mul(10);
    let top = if is_to_scale { most.max(budget) } else { most } as f64 * 1.25;
    let slot = WIDTH / days.len().max(1) as f64;
    let bar = |(at, (day, spend)): (usize, &(String, u64))| {
        let height = (*spend as f64 / top * HEIGHT).max(if *spend > 0 { 3.0 } else { 1.0 });
        let label = if (days.len() - 1 - at).is_multiple_of(5) {
            day.get(5..).unwrap_or_default().into()
        } else {
            String::new()
        };
        let is_near_budget = *spend > 0 && *spend >= budget / 10 * 9;
        Bar {
            x: at as f64 * slot + 4.0,
            y: HEIGHT - height,
            width: slot - 8.0,
            height,
            title: format!("{day}: {}", usd(*spend)),
            label,
            is_near_budget,
        }
    };
    Chart {
        bars: days.iter().enumerate().map(bar).collect(),
        budget_y: if is_to_scale {
            HEIGHT - budget as f64 / top * HEIGHT
        } else {
            18.0
        },
        budget: format!(
            "Day budget {}{}",
            usd(budget),
            if is_to_scale {
                String::new()
            } else {
                format!(", far above the highest day of {}", usd(most))
            }
        ),
    }
}
