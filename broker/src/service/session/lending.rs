//! A cold attempt's part in its run's lent routes. Where it would first pay for a question,
//! it begins again on another test's route if there is one. It may also join one that comes later.

use crate::service::broker::{Broker, now_ms};
use crate::service::lent_routes::LendingHandle;
use decision_broker_engine::attempt::{Attempt, Event, Opening};
use decision_broker_engine::protocol::{Observation, RouteMode, Start};
use std::time::Duration;

/// An attempt waits for no more than this fraction of its time limit.
const WAIT_DIVISOR: u32 = 20;

pub const FOLLOWED_LENT_ROUTE: &str =
    "this attempt followed a route that another test of the run had just verified";

/// What it takes to begin again is kept until the first question or decision.
enum RestartPoint {
    Unobserved(Box<Start>),
    Observed(Box<Start>, Box<Observation>),
    UnderWay,
}

pub struct Lending {
    pub handle: LendingHandle,
    stage: RestartPoint,
}

pub struct Restart {
    pub attempt: Attempt,
    pub first_page: Event,
    pub route_cost: i64,
}

impl Lending {
    /// For a first try that has no stored route. The literal decider is free, and a strict attempt
    /// answers to stored routes alone.
    pub fn new(broker: &Broker, start: &Start, handle: Option<LendingHandle>) -> Option<Box<Self>> {
        if !broker.has_deciding_model() || start.routes != RouteMode::Heal {
            return None;
        }
        Some(Box::new(Lending {
            handle: handle?,
            stage: RestartPoint::Unobserved(Box::new(start.clone())),
        }))
    }

    /// Takes each of the attempt's events.
    pub fn note(&mut self, event: &Event) {
        let stage = std::mem::replace(&mut self.stage, RestartPoint::UnderWay);
        self.stage = match (stage, event) {
            (RestartPoint::Unobserved(start), Event::Observed(page)) => {
                RestartPoint::Observed(start, page.clone())
            }
            (unobserved @ RestartPoint::Unobserved(_), _) => unobserved,
            _ => RestartPoint::UnderWay,
        };
    }

    /// Before an observation. Returns what the route cost to learn, if the attempt has joined one.
    pub fn join(&mut self, event: &Event, attempt: &mut Attempt) -> Option<i64> {
        if !matches!(event, Event::Observed(_)) {
            return None;
        }
        let lent = self
            .handle
            .follow_late(|lent| attempt.join(lent.route.clone()))?;
        Some(lent.cost)
    }

    /// May wait for an attempt that is learning the same aim.
    pub async fn restart(&mut self, broker: &Broker, time_limit: Duration) -> Option<Restart> {
        let RestartPoint::Observed(start, page) =
            std::mem::replace(&mut self.stage, RestartPoint::UnderWay)
        else {
            return None;
        };
        let lent = self
            .handle
            .wait_and_follow(time_limit / WAIT_DIVISOR)
            .await?;
        let opening = Opening::new(&start, broker.config.limits).ok()?;
        let chooser = broker.chooser();
        let route = Some(lent.route.clone());
        Some(Restart {
            attempt: opening.lent().begin(route, chooser, now_ms() / 1000),
            first_page: Event::Observed(page),
            route_cost: lent.cost,
        })
    }
}
