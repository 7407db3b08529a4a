//! Is this that control? A target describes a control by its meaning, and finds it on a later page.
//! A sighting knows its control by markup too, and is relocated by resemblance.

mod anchors;
mod describe;
mod difference;
mod find;
mod locator;
mod relocate;
mod resemblance;
mod setting;
mod target;
#[cfg(test)]
mod tests;

pub use difference::{Difference, portrait};
pub use locator::{Label, Locator};
pub use relocate::{Search, Whereabouts};
pub use resemblance::{Likeness, Sort, called};
pub use setting::{Place, is_meant, pattern_of};
pub use target::Target;
