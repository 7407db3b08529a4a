//! Attempts from end to end, with a worker and a model that live in memory.

mod asking;
mod ending;
mod explaining;
mod gating;
mod growing;
mod preconditions;
mod provisional;
mod replaying;
mod resuming;
mod submitting;
mod varying;
mod world;
