//! The rules of decision-broker. Nothing here opens a socket or a file, or reads a clock.
//!
//! Each module uses only those that come before it in this list: `hash`, `protocol`, `text`,
//! `stored`, `aim`, `page`, `progress`, then `decider`, `route` and `verdict`, which know nothing
//! of each other, `convert`, and `attempt`.

pub mod aim;
pub mod attempt;
pub mod convert;
pub mod decider;
#[cfg(test)]
mod effort;
pub mod hash;
mod page;
pub mod progress;
pub mod protocol;
pub mod route;
mod stored;
pub mod text;
pub mod verdict;

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(7411),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Asserts that the guess holds for each example, and for no counter-example.
#[cfg(test)]
#[track_caller]
fn tells(guess: impl Fn(&str) -> bool, examples: &[&str], counter_examples: &[&str]) {
    for example in examples {
        assert!(guess(example), "should hold: {example}");
    }
    for counter_example in counter_examples {
        assert!(
            !guess(counter_example),
            "should not hold: {counter_example}"
        );
    }
}
