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
struct LentRouteKey {
    project: String,
    run: String,
    /// A run that CI starts again keeps its id.
    try_number: u32,
    route: String,
}

pub struct LentRoute {
    pub route: Arc<Route>,
    /// What it cost to learn.
    pub cost: i64,
    /// The full name of the test that learned it.
    test: String,
}

/// The first attempt at an aim makes it `Learning`, and others wait. It is `Lent` once any
/// attempt completes by itself. It is `Vacant` if the learner ends otherwise or the route is
/// withdrawn: nobody waits a second time, but another attempt may lend its own.
enum LendingState {
    Learning { test: String, until: Instant },
    Lent(Arc<LentRoute>),
    Vacant,
}

#[derive(Clone)]
struct LendingSlot {
    state: watch::Sender<LendingState>,
    route_bytes: usize,
}

impl LendingSlot {
    fn new(state: LendingState) -> Self {
        LendingSlot {
            state: watch::Sender::new(state),
            route_bytes: 0,
        }
    }

    fn vacate_if(&self, is_over: impl FnOnce(&LendingState) -> bool) {
        self.state.send_if_modified(|state| {
            let is_over = is_over(state);
            if is_over {
                *state = LendingState::Vacant;
            }
            is_over
        });
    }
}

#[derive(Clone)]
pub struct LentRoutes(Cache<LentRouteKey, LendingSlot>);

impl Default for LentRoutes {
    fn default() -> Self {
        let cache = Cache::builder()
            .weigher(|_, slot: &LendingSlot| (ENTRY_BYTES + slot.route_bytes) as u32)
            .max_capacity(MAX_BYTES)
            .eviction_policy(EvictionPolicy::lru())
            .time_to_live(LIFETIME);
        LentRoutes(cache.build())
    }
}

impl LentRoutes {
    /// `None` for a read-only token, and outside a run or a test, where no failure could withdraw
    /// a route.
    pub fn handle(
        &self,
        access: &Access,
        run: &Run,
        test: &TestId,
        route: &str,
    ) -> Option<LendingHandle> {
        if !access.may_change_what_is_shared() || run.id.is_empty() || test.name().is_empty() {
            return None;
        }
        Some(LendingHandle {
            routes: self.clone(),
            key: LentRouteKey {
                project: access.project.clone(),
                run: run.id.clone(),
                try_number: run.try_number,
                route: route.into(),
            },
            test: test.full_name(),
            role: LendingRole::Alone,
        })
    }

    /// Takes back the routes of each test whose full name is said to have failed.
    pub fn withdraw(&self, run: &RunKey, has_failed: impl Fn(&str) -> bool) {
        if !run.owner.is_empty() {
            return;
        }
        let is_in_run = |key: &LentRouteKey| key.project == run.project && key.run == run.id;
        for (_, slot) in self.0.iter().filter(|(key, _)| is_in_run(key)) {
            slot.vacate_if(
                |state| matches!(state, LendingState::Lent(lent) if has_failed(&lent.test)),
            );
        }
    }

    /// Takes back this route from every run.
    pub fn forget(&self, id: &str) {
        for (_, slot) in self.0.iter().filter(|(key, _)| key.route == id) {
            slot.vacate_if(|state| matches!(state, LendingState::Lent(_)));
        }
    }
}

enum LendingRole {
    Alone,
    /// Others may be waiting for this attempt.
    Learner(LendingSlot),
    Follower(LendingSlot, Arc<LentRoute>),
}

/// One attempt's place among those with its aim. Dropping it frees all who wait for it.
pub struct LendingHandle {
    routes: LentRoutes,
    key: LentRouteKey,
    test: String,
    role: LendingRole,
}

impl LendingHandle {
    /// Another test's route, if there is one within `patience`. The first to ask becomes the
    /// learner, and waits for nothing.
    pub async fn wait_and_follow(&mut self, patience: Duration) -> Option<Arc<LentRoute>> {
        let now = Instant::now();
        let learning = || {
            LendingSlot::new(LendingState::Learning {
                test: self.test.clone(),
                until: now + LONGEST_WAIT,
            })
        };
        let entry = self.routes.0.entry_by_ref(&self.key);
        let entry = entry.or_insert_with(learning);
        if entry.is_fresh() {
            self.role = LendingRole::Learner(entry.into_value());
            return None;
        }

        let slot = entry.into_value();
        let mut news = slot.state.subscribe();
        let until = match &*news.borrow_and_update() {
            LendingState::Learning { test, until } if *test != self.test => Some(*until),
            _ => None,
        };
        if let Some(until) = until {
            let _ = timeout_at(until.min(now + patience), news.changed()).await;
        }
        self.follow(slot, |_| true)
    }

    /// Another test's route, if one has come since `wait_and_follow` and it `fits`.
    pub fn follow_late(&mut self, fits: impl FnOnce(&LentRoute) -> bool) -> Option<Arc<LentRoute>> {
        if self.is_following() {
            return None;
        }
        self.follow(self.routes.0.get(&self.key)?, fits)
    }

    fn follow(
        &mut self,
        slot: LendingSlot,
        fits: impl FnOnce(&LentRoute) -> bool,
    ) -> Option<Arc<LentRoute>> {
        let lent = match &*slot.state.borrow() {
            LendingState::Lent(lent) if lent.test != self.test => lent.clone(),
            _ => return None,
        };
        if !fits(&lent) {
            return None;
        }
        self.role = LendingRole::Follower(slot, lent.clone());
        Some(lent)
    }

    pub fn is_following(&self) -> bool {
        matches!(self.role, LendingRole::Follower(..))
    }

    /// The first route stands. A follower lends none, as it has not learned the route by itself.
    pub fn lend(&self, route: &Route, cost: i64, route_bytes: usize) {
        if self.is_following() {
            return;
        }
        let slots = &self.routes.0;
        let LendingSlot { state, .. } =
            slots.get_with_by_ref(&self.key, || LendingSlot::new(LendingState::Vacant));
        let lent = Arc::new(LentRoute {
            route: Arc::new(route.clone()),
            cost,
            test: self.test.clone(),
        });
        let is_first = state.send_if_modified(|state| {
            let is_first = !matches!(state, LendingState::Lent(_));
            if is_first {
                *state = LendingState::Lent(lent);
            }
            is_first
        });
        if is_first {
            // Gives the entry its weight, and a whole lifetime.
            slots.insert(self.key.clone(), LendingSlot { state, route_bytes });
        }
    }

    /// The attempt has failed, so the route that it followed is lent no further.
    pub fn withdraw_followed(&self) {
        if let LendingRole::Follower(slot, followed) = &self.role {
            slot.vacate_if(
                |state| matches!(state, LendingState::Lent(lent) if Arc::ptr_eq(lent, followed)),
            );
        }
    }
}

impl Drop for LendingHandle {
    fn drop(&mut self) {
        if let LendingRole::Learner(slot) = &self.role {
            slot.vacate_if(|state| matches!(state, LendingState::Learning { .. }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENT: Duration = Duration::from_secs(60);

    fn handle(routes: &LentRoutes, title: &str) -> LendingHandle {
        let run = Run {
            id: "run".into(),
            ..Run::default()
        };
        let test = TestId {
            title: title.into(),
            ..TestId::default()
        };
        routes
            .handle(&Access::owner(), &run, &test, "route")
            .unwrap()
    }

    async fn wait_of(handle: &mut LendingHandle, patience: Duration) -> Duration {
        let began = Instant::now();
        assert!(handle.wait_and_follow(patience).await.is_none());
        began.elapsed()
    }

    #[tokio::test(start_paused = true)]
    async fn a_learner_that_hangs_holds_up_other_tests_once_and_never_its_own() {
        let routes = LentRoutes::default();
        let mut learner = handle(&routes, "a");
        assert!(wait_of(&mut learner, PATIENT).await.is_zero());
        assert!(wait_of(&mut handle(&routes, "a"), PATIENT).await.is_zero());

        let second = Duration::from_secs(1);
        assert_eq!(wait_of(&mut handle(&routes, "b"), second).await, second);
        assert_eq!(
            wait_of(&mut handle(&routes, "c"), PATIENT).await,
            LONGEST_WAIT - second
        );
        assert!(wait_of(&mut handle(&routes, "d"), PATIENT).await.is_zero());
    }

    #[tokio::test(start_paused = true)]
    async fn a_learner_that_ends_with_no_route_frees_all_at_once() {
        let routes = LentRoutes::default();
        let mut learner = handle(&routes, "a");
        learner.wait_and_follow(PATIENT).await;
        let mut waiter = handle(&routes, "b");
        let (waited, ()) =
            tokio::join!(biased; wait_of(&mut waiter, PATIENT), async { drop(learner) });
        assert!(waited.is_zero());
        assert!(wait_of(&mut handle(&routes, "c"), PATIENT).await.is_zero());
    }
}
