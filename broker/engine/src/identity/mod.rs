//! Is this that control? A target describes a control by its meaning, and finds it on a later page.

mod anchors;
mod describe;
mod find;
mod locator;
mod setting;
mod target;
#[cfg(test)]
mod tests;

pub use locator::{Label, Locator};
pub use setting::{Place, is_meant, pattern_of};
pub use target::Target;
