//! A test's sightings as they are kept, and which of them belongs to a step.

mod pick;
mod stored;

pub use pick::last_sighting;
pub use stored::{id, parse, read_failing_page, read_sighting, to_json};
