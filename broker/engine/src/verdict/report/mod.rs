//! Verdicts for people, and for the LLM that explains them.

pub mod explain;
pub mod render;
