//! The rules of decision-broker. Nothing here opens a socket or a file, or reads a clock.
//!
//! Each module uses only those that come before it in this list: `hash`, `text`, `masks`, `worker`,
//! `stored`, `language`, `brief`, `page`, `course`, `identity`, then `decider`, `route` and
//! `verdict`, which know nothing of each other, `phrase`, and `attempt`.

pub mod attempt;
pub mod brief;
pub mod course;
pub mod decider;
#[cfg(test)]
mod effort;
pub mod hash;
mod identity;
mod language;
mod masks;
mod page;
pub mod phrase;
pub mod route;
mod stored;
pub mod text;
pub mod verdict;
pub mod worker;

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(7411),
        failure_persistence: None,
        ..Default::default()
    }
}
