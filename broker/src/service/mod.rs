//! Performs the engine's effects, and records them.

mod attempt_id;
pub(crate) mod blocking;
mod brief;
mod broker;
mod close_calls;
mod held_steps;
mod judging;
pub(crate) mod late_effects;
mod lent_routes;
mod memory_budget;
mod priced_route;
mod probe;
mod quarantine;
mod questioner;
mod results;
mod resumption;
mod revocations;
mod route_variants;
mod routes;
mod served;
mod session;
mod sightings;
mod test_search;
mod trace;

pub use blocking::{Busy, blocking, blocking_if_large};
pub use brief::{NoBrief, write_brief};
pub use broker::{Broker, now_ms};
pub use judging::{JudgeError, VerdictSession, find_successor};
pub use memory_budget::{MemoryBudget, MemoryBudgetFull, MemoryClaim};
pub use priced_route::PricedRoute;
pub use probe::{Probed, probe};
pub use quarantine::{
    announce_entry, announce_flakes, excuse_failures, quarantine_entries, recorded_failure,
};
pub use results::{keep_results, keep_verdicts, last_green, results_of};
pub use revocations::Revocations;
pub use route_variants::{
    RouteVariant, routes_of_test, split_route_id, taken_variant, variants_of,
};
pub use session::{AttemptRequest, AttemptSession, BeginError, Resumption};
pub use sightings::{GreenRun, RecallError, find_sightings, keep_sightings, review_trial};
pub use test_search::{TestSearchError, find_test};
