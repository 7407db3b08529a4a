//! What became of the control that a step used: scored matching on a later page.

pub(crate) mod change;
pub(crate) mod difference;
pub(crate) mod evidence;
pub(crate) mod expectation;
pub(crate) mod hidden_values;
pub(crate) mod masked_alike;
pub(crate) mod relocate;
pub(crate) mod similarity;
pub(crate) mod wording;
