//! The full account of a step: what it rested on, and all that it changed.
//!
//! A step's facts are the few things that a replay waits for. Its account decides whether the
//! replay is free: each line of this run's must be explained by a line of the recording's, and each
//! line that the recording always had must be there again.

mod align;
mod displace;
mod gap;
mod join;
mod learn;
mod line;
mod lines;
mod observed;
mod setting;
#[cfg(test)]
mod tests;
mod whole;

pub use gap::Gap;
pub use learn::Licence;
pub use line::{Kind, Line, Piece, Slot, Times};
pub use lines::Lines;
pub use observed::{Passage, write_lines};
pub use setting::{Standing, standing};
pub use whole::{Account, Footing};
