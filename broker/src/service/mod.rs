//! Performs the engine's effects, and records them.

mod brief;
mod broker;
mod close_calls;
mod heavy;
mod judging;
mod learned;
mod provisional;
mod pursuit;
mod questioner;
mod results;
mod room;
mod routes;
mod served;
mod sharing;
mod sightings;
mod trace;

pub use brief::{NoBrief, write_brief};
pub use broker::{Broker, now_ms};
pub use heavy::{Busy, heavy, heavy_if_large};
pub use judging::{JudgeError, find_successor, judge};
pub use learned::Learned;
pub use pursuit::{BeginError, Pursuit, Request, Resumption};
pub use results::{Errors, keep_results, keep_verdicts, last_green};
pub use room::{Claim, NoRoom, Room};
pub use sightings::{find_sightings, keep_sightings};
