//! What became of the control that a step used: scored matching on a later page, and successors.

pub(crate) mod difference;
pub(crate) mod relocate;
pub(crate) mod resemblance;
