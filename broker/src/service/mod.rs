//! Performs the engine's effects, and records them.

mod attempt_id;
mod brief;
mod broker;
mod close_calls;
mod heavy;
mod judging;
mod learned;
mod probe;
mod provisional;
mod pursuit;
mod questioner;
mod results;
mod resumption;
mod revocations;
mod room;
mod routes;
mod served;
mod sharing;
mod sightings;
mod trace;

pub use brief::{NoBrief, write_brief};
pub use broker::{Broker, now_ms};
pub use heavy::{Busy, heavy, heavy_if_large};
pub use judging::{Hearing, JudgeError, find_successor};
pub use learned::Learned;
pub use probe::{Probed, probe};
pub use pursuit::{BeginError, Pursuit, Request, Resumption};
pub use results::{keep_results, keep_verdicts, last_green, results_of};
pub use revocations::Revocations;
pub use room::{Claim, NoRoom, Room};
pub use sightings::{RecallError, find_sightings, keep_sightings};
