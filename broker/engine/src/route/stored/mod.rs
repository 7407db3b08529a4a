//! Routes as JSON. A change to the format raises its number, and goes on reading the earlier ones.

mod account;
mod progress;
mod route;
mod target;

pub use progress::RouteProgressV1;

use super::whole::Route;
use crate::hash::short_hex;
use crate::stored::Stores;
use route::RouteV1;
use serde::{Deserialize, Serialize};

/// Format 2 is format 1 with accounts and variants. A release that knows only format 1 must not
/// replay it, since it would leave the preconditions out.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Versioned {
    format: u32,
    #[serde(flatten)]
    route: RouteV1,
}

impl Route {
    /// `None` for anything but a route of a known format.
    pub fn parse(json: &[u8]) -> Option<Self> {
        let Versioned { format, route } = serde_json::from_slice(json).ok()?;
        let mut route: Route = (1..=FORMAT).contains(&format).then(|| route.open())?;
        route
            .others
            .iter_mut()
            .for_each(|other| other.others.clear());
        Some(route)
    }

    pub fn to_json(&self) -> String {
        let stored = Versioned {
            format: if self.is_complete { FORMAT } else { 1 },
            route: RouteV1::store(self),
        };
        serde_json::to_string(&stored).unwrap_or_default()
    }

    /// Tells this route from another under the same key.
    pub(crate) fn hash(&self) -> String {
        short_hex(blake3::hash(self.to_json().as_bytes()))
    }
}
