//! Routes: the actions of an attempt whose test passed, described by meaning.

mod account;
mod action;
mod change;
mod check;
mod departure;
mod detour;
mod draft;
mod export;
mod fact;
mod late;
mod recorder;
mod replay;
mod router;
mod step;
pub(crate) mod stored;
mod succession;
pub(crate) mod target;
mod tie;
mod variants;
mod vary;
mod whole;

pub use departure::Departure;
pub use export::export;
pub use fact::Fact;
pub use step::RouteStep;
pub use whole::{MAX_ROUTE_BYTES, Route};

pub(crate) use replay::Next;
pub(crate) use router::{Router, Terms};
