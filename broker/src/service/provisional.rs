//! Routes that an attempt has verified and whose test is still running. This replica lends them to
//! other tests of the same run, so that workers which start together learn an aim once.

use crate::access::Access;
use crate::store::RunKey;
use decision_broker_engine::protocol::{Run, TestId};
use decision_broker_engine::route::Route;
use moka::{policy::EvictionPolicy, sync::Cache};
use std::{sync::Arc, time::Duration};
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

/// Counted from the learner's start, so that one which hangs holds up only those who began with it.
/// A shorter one makes a fleet slower, as those who give up then queue for Jev beside the learner.
const LONGEST_WAIT: Duration = Duration::from_secs(8);
/// A test that passes stores its route by then, and this bounds what a lost withdrawal can do.
const LIFETIME: Duration = Duration::from_secs(120);
const MAX_BYTES: u64 = 8 << 20;
const ENTRY_BYTES: usize = 2000;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    project: String,
    run: String,
    /// A run that CI starts again keeps its id.
    try_number: u32,
    route: String,
}

pub struct Offer {
    pub route: Arc<Route>,
    /// What it cost to learn.
    pub cost: i64,
    /// The full name of the test that learned it.
    test: String,
}

/// The first attempt at an aim makes it `Learning`, and others wait. It is `Offered` once any
/// attempt completes by itself. It is `Vacant` if the learner ends otherwise or the offer is
/// withdrawn: nobody waits a second time, but another attempt may offer its own.
enum State {
    Learning { test: String, until: Instant },
    Offered(Arc<Offer>),
    Vacant,
}

#[derive(Clone)]
struct Slot {
    state: watch::Sender<State>,
    route_bytes: usize,
}

impl Slot {
    fn new(state: State) -> Self {
        Slot {
            state: watch::Sender::new(state),
            route_bytes: 0,
        }
    }

    fn vacate_if(&self, is_over: impl FnOnce(&State) -> bool) {
        self.state.send_if_modified(|state| {
            let is_over = is_over(state);
            if is_over {
                *state = State::Vacant;
            }
            is_over
        });
    }
}

#[derive(Clone)]
pub struct Provisional(Cache<Key, Slot>);

impl Default for Provisional {
    fn default() -> Self {
        let cache = Cache::builder()
            .weigher(|_, slot: &Slot| (ENTRY_BYTES + slot.route_bytes) as u32)
            .max_capacity(MAX_BYTES)
            .eviction_policy(EvictionPolicy::lru())
            .time_to_live(LIFETIME);
        Provisional(cache.build())
    }
}

impl Provisional {
    /// `None` for a read-only token, and outside a run or a test, where no failure could withdraw
    /// an offer.
    pub fn seat(&self, access: &Access, run: &Run, test: &TestId, route: &str) -> Option<Seat> {
        if !access.may_change_what_is_shared() || run.id.is_empty() || test.name().is_empty() {
            return None;
        }
        Some(Seat {
            routes: self.clone(),
            key: Key {
                project: access.project.clone(),
                run: run.id.clone(),
                try_number: run.try_number,
                route: route.into(),
            },
            test: test.full_name(),
            role: Role::Alone,
        })
    }

    /// Takes back the offers of each test whose full name is said to have failed.
    pub fn withdraw(&self, run: &RunKey, has_failed: impl Fn(&str) -> bool) {
        if !run.owner.is_empty() {
            return;
        }
        let is_in_run = |key: &Key| key.project == run.project && key.run == run.id;
        for (_, slot) in self.0.iter().filter(|(key, _)| is_in_run(key)) {
            slot.vacate_if(
                |state| matches!(state, State::Offered(offer) if has_failed(&offer.test)),
            );
        }
    }

    /// Takes back every run's offer of this route.
    pub fn forget(&self, id: &str) {
        for (_, slot) in self.0.iter().filter(|(key, _)| key.route == id) {
            slot.vacate_if(|state| matches!(state, State::Offered(_)));
        }
    }
}

enum Role {
    Alone,
    /// Others may be waiting for this attempt.
    Learner(Slot),
    Follower(Slot, Arc<Offer>),
}

/// One attempt's place among those that pursue its aim. Dropping it frees all who wait for it.
pub struct Seat {
    routes: Provisional,
    key: Key,
    test: String,
    role: Role,
}

impl Seat {
    /// Another test's offer, if there is one within `patience`. The first to ask becomes the
    /// learner, and waits for nothing.
    pub async fn borrow(&mut self, patience: Duration) -> Option<Arc<Offer>> {
        let now = Instant::now();
        let learning = || {
            Slot::new(State::Learning {
                test: self.test.clone(),
                until: now + LONGEST_WAIT,
            })
        };
        let entry = self.routes.0.entry_by_ref(&self.key);
        let entry = entry.or_insert_with(learning);
        if entry.is_fresh() {
            self.role = Role::Learner(entry.into_value());
            return None;
        }

        let slot = entry.into_value();
        let mut news = slot.state.subscribe();
        let until = match &*news.borrow_and_update() {
            State::Learning { test, until } if *test != self.test => Some(*until),
            _ => None,
        };
        if let Some(until) = until {
            let _ = timeout_at(until.min(now + patience), news.changed()).await;
        }
        self.take_offer(slot, |_| true)
    }

    /// Another test's offer, if one has come since `borrow` and it `fits`.
    pub fn borrow_late(&mut self, fits: impl FnOnce(&Offer) -> bool) -> Option<Arc<Offer>> {
        if self.is_following() {
            return None;
        }
        self.take_offer(self.routes.0.get(&self.key)?, fits)
    }

    fn take_offer(&mut self, slot: Slot, fits: impl FnOnce(&Offer) -> bool) -> Option<Arc<Offer>> {
        let offer = match &*slot.state.borrow() {
            State::Offered(offer) if offer.test != self.test => offer.clone(),
            _ => return None,
        };
        if !fits(&offer) {
            return None;
        }
        self.role = Role::Follower(slot, offer.clone());
        Some(offer)
    }

    pub fn is_following(&self) -> bool {
        matches!(self.role, Role::Follower(..))
    }

    /// The first offer stands. A follower makes none, as it has not learned the route by itself.
    pub fn offer(&self, route: &Route, cost: i64, route_bytes: usize) {
        if self.is_following() {
            return;
        }
        let slots = &self.routes.0;
        let Slot { state, .. } = slots.get_with_by_ref(&self.key, || Slot::new(State::Vacant));
        let offer = Arc::new(Offer {
            route: Arc::new(route.clone()),
            cost,
            test: self.test.clone(),
        });
        let is_first = state.send_if_modified(|state| {
            let is_first = !matches!(state, State::Offered(_));
            if is_first {
                *state = State::Offered(offer);
            }
            is_first
        });
        if is_first {
            // Gives the entry its weight, and a whole lifetime.
            slots.insert(self.key.clone(), Slot { state, route_bytes });
        }
    }

    /// The attempt has failed, so the route that it borrowed is lent no further.
    pub fn discredit(&self) {
        if let Role::Follower(slot, followed) = &self.role {
            slot.vacate_if(
                |state| matches!(state, State::Offered(offer) if Arc::ptr_eq(offer, followed)),
            );
        }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        if let Role::Learner(slot) = &self.role {
            slot.vacate_if(|state| matches!(state, State::Learning { .. }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENT: Duration = Duration::from_secs(60);

    fn seat(routes: &Provisional, title: &str) -> Seat {
        let run = Run {
            id: "run".into(),
            ..Run::default()
        };
        let test = TestId {
            title: title.into(),
            ..TestId::default()
        };
        routes.seat(&Access::owner(), &run, &test, "route").unwrap()
    }

    async fn wait_of(seat: &mut Seat, patience: Duration) -> Duration {
        let began = Instant::now();
        assert!(seat.borrow(patience).await.is_none());
        began.elapsed()
    }

    #[tokio::test(start_paused = true)]
    async fn a_learner_that_hangs_holds_up_other_tests_once_and_never_its_own() {
        let routes = Provisional::default();
        let mut learner = seat(&routes, "a");
        assert!(wait_of(&mut learner, PATIENT).await.is_zero());
        assert!(wait_of(&mut seat(&routes, "a"), PATIENT).await.is_zero());

        let second = Duration::from_secs(1);
        assert_eq!(wait_of(&mut seat(&routes, "b"), second).await, second);
        assert_eq!(
            wait_of(&mut seat(&routes, "c"), PATIENT).await,
            LONGEST_WAIT - second
        );
        assert!(wait_of(&mut seat(&routes, "d"), PATIENT).await.is_zero());
    }

    #[tokio::test(start_paused = true)]
    async fn a_learner_that_ends_with_no_route_frees_all_at_once() {
        let routes = Provisional::default();
        let mut learner = seat(&routes, "a");
        learner.borrow(PATIENT).await;
        let mut waiter = seat(&routes, "b");
        let (waited, ()) =
            tokio::join!(biased; wait_of(&mut waiter, PATIENT), async { drop(learner) });
        assert!(waited.is_zero());
        assert!(wait_of(&mut seat(&routes, "c"), PATIENT).await.is_zero());
    }
}
