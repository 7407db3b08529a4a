//! Turns a script into an intent: a phrase for each action, and a shorter aim for them all.

pub mod brief;
pub mod phrase;
