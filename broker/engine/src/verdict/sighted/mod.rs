//! A test's sightings as they are kept, and which of them belongs to a step.

mod pick;
mod stored;

pub use pick::last_sighting;
pub use stored::{id, parse, to_json};
