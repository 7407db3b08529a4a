//! When an attempt has gone on for too long.

use std::time::Duration;

const CHECK_MARGIN: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub steps: u32,
    pub time: Duration,
    /// What a model's completion question must score to end a part by itself.
    pub completion: f64,
    /// What it must score to end a part where code saw too little of that.
    pub part_completion: f64,
    /// How often one choice may be made on one page.
    pub repeats: u32,
    /// How many laps of a cycle are a stall.
    pub cycles: u32,
}

impl Limits {
    /// What a check must score. Those that held were recorded at 0.86 to 0.94, and wrong pages at up
    /// to 0.81.
    pub(crate) fn check(&self) -> f64 {
        (((self.completion - CHECK_MARGIN) * 1000.0).round() / 1000.0)
            .max(self.part_completion.min(self.completion))
    }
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
