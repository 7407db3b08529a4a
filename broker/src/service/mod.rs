//! Performs the engine's effects, and records them.

mod brief;
mod broker;
mod close_calls;
mod judging;
mod pursuit;
mod questioner;
mod room;
mod sightings;

pub use brief::{NoBrief, write_brief};
pub use broker::{Broker, now_ms};
pub use judging::{JudgeError, find_successor, judge, record_results};
pub use pursuit::{BeginError, Pursuit, Request, Resumption};
pub use room::{Claim, NoRoom, Room};
pub use sightings::{find_sightings, keep_sightings};
