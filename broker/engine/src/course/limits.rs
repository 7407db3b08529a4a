//! When an attempt has gone on for too long.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub steps: u32,
    pub time: Duration,
    /// What a model's completion question must score.
    pub completion: f64,
    /// What it must score for a part before the last, which the model says is finished.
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
            completion: 0.9,
            part_completion: 0.5,
            repeats: 3,
            cycles: 2,
        }
    }
}
