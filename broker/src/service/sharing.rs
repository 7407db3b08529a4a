//! A cold attempt's part in its run's provisional routes. Where it would first pay for a question,
//! it begins again on another test's route if there is one. It may also join one that comes later.

use super::broker::{Broker, now_ms};
use super::provisional::Seat;
use decision_broker_engine::attempt::{Attempt, Event, Opening};
use decision_broker_engine::protocol::{Observation, RouteMode, Start};
use std::time::Duration;

/// An attempt waits for no more than this fraction of its time limit.
const WAIT_DIVISOR: u32 = 20;

pub const FOLLOWED_IN_VAIN: &str =
    "this attempt followed a route that another test of the run had just verified";

/// What it takes to begin again is kept until the first question or decision.
enum Stage {
    Unobserved(Box<Start>),
    Observed(Box<Start>, Box<Observation>),
    UnderWay,
}

pub struct Sharing {
    pub seat: Seat,
    stage: Stage,
}

pub struct Restart {
    pub attempt: Attempt,
    pub first_page: Event,
    pub route_cost: i64,
}

impl Sharing {
    /// For a first try that has no stored route. The literal decider is free, and a strict attempt
    /// answers to stored routes alone.
    pub fn new(broker: &Broker, start: &Start, seat: Option<Seat>) -> Option<Box<Self>> {
        if !broker.has_deciding_model() || start.routes != RouteMode::Heal {
            return None;
        }
        Some(Box::new(Sharing {
            seat: seat?,
            stage: Stage::Unobserved(Box::new(start.clone())),
        }))
    }

    /// Takes each of the attempt's events.
    pub fn note(&mut self, event: &Event) {
        let stage = std::mem::replace(&mut self.stage, Stage::UnderWay);
        self.stage = match (stage, event) {
            (Stage::Unobserved(start), Event::Observed(page)) => {
                Stage::Observed(start, page.clone())
            }
            (unobserved @ Stage::Unobserved(_), _) => unobserved,
            _ => Stage::UnderWay,
        };
    }

    /// Before an observation. Returns what the route cost to learn, if the attempt has joined one.
    pub fn join(&mut self, event: &Event, attempt: &mut Attempt) -> Option<i64> {
        if !matches!(event, Event::Observed(_)) {
            return None;
        }
        let offer = self
            .seat
            .borrow_late(|offer| attempt.join(offer.route.clone()))?;
        Some(offer.cost)
    }

    /// May wait for an attempt that is learning the same aim.
    pub async fn restart(&mut self, broker: &Broker, time_limit: Duration) -> Option<Restart> {
        let Stage::Observed(start, page) = std::mem::replace(&mut self.stage, Stage::UnderWay)
        else {
            return None;
        };
        let offer = self.seat.borrow(time_limit / WAIT_DIVISOR).await?;
        let opening = Opening::new(&start, broker.config.limits.into()).ok()?;
        let chooser = broker.chooser();
        let route = Some(offer.route.clone());
        Some(Restart {
            attempt: opening.provisional().begin(route, chooser, now_ms() / 1000),
            first_page: Event::Observed(page),
            route_cost: offer.cost,
        })
    }
}
