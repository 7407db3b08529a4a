//! When an attempt has gone on for too long.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub steps: u32,
    pub time: Duration,
    /// What a check must score, and any part to end by its score alone. Right pages were recorded at
    /// 0.86 to 0.94, and wrong ones at up to 0.81.
    pub completion: f64,
    /// What it must score to end a part where code saw too little of that.
    pub part_completion: f64,
    /// How often one choice may be made on one page.
    pub repeats: u32,
    /// How many laps of a cycle are a stall.
    pub cycles: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            steps: 30,
            time: Duration::from_secs(7 * 60),
            completion: 0.85,
            part_completion: 0.5,
            repeats: 3,
            cycles: 2,
        }
    }
}
