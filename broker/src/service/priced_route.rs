//! A route as it travels to the worker and back, with what it cost to learn.

use decision_broker_engine::route::{MAX_ROUTE_BYTES, Route};
use serde::Deserialize;

pub struct PricedRoute {
    pub route: Route,
    pub cost: i64,
}

/// No more than an attempt could plausibly cost, so that no sum of savings overflows.
const MAX_COST: i64 = 1_000_000_000_000;

#[derive(Deserialize)]
struct Priced {
    #[serde(default)]
    cost: i64,
}

impl PricedRoute {
    /// The route's JSON with one more field, which the route's own parser ignores.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let json = self.route.to_json();
        let fields = json.strip_suffix('}')?;
        let priced = format!("{fields},\"cost\":{}}}", self.cost);
        (priced.len() <= MAX_ROUTE_BYTES).then(|| priced.into())
    }

    pub fn parse(bytes: &[u8]) -> Option<Self> {
        if bytes.len() > MAX_ROUTE_BYTES {
            return None;
        }
        let Priced { cost } = serde_json::from_slice(bytes).ok()?;
        Some(PricedRoute {
            route: Route::parse(bytes)?,
            cost: cost.clamp(0, MAX_COST),
        })
    }
}
