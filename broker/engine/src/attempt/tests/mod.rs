//! Attempts from end to end, with a worker and a model that live in memory.

mod asking;
mod ending;
mod gating;
mod replaying;
mod resuming;
mod submitting;
mod explaining;
mod preconditions;
mod replaying;
mod resuming;
mod varying;
mod world;
