//! Whose call goes next, and when. A call takes a slice of the organisation's time: its tokens'
//! share of a second, or one request's if that is longer. The project that has had the least goes
//! first, and within it the run.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;
use tokio::time::Instant;

const MAX_WAITING: usize = 20_000;
const MAX_WAITING_IN_PROJECT: usize = 4000;
/// Unused time that may be caught up. Slices are longer by the same fraction, so no second holds
/// more than the limit.
const BURST: Duration = Duration::from_millis(50);
const MAX_SLOWDOWN: f64 = 16.0;
const SLOWDOWN_HALF_LIFE: f64 = 10.0;
const MAX_PAUSE: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Lane<T> {
    served: Duration,
    backlog: Duration,
    count: usize,
    inner: T,
}

type RunLane<T> = Lane<VecDeque<(Duration, T)>>;

pub struct Schedule<T> {
    tokens_per_second: f64,
    requests_per_second: f64,
    pub replicas: u32,
    /// When a 429 last slowed the pace, and by what factor.
    slowed: Option<(Instant, f64)>,
    free_at: Instant,
    projects: HashMap<String, Lane<HashMap<String, RunLane<T>>>>,
}

/// A newcomer starts level with whoever has had the least.
fn enter<'a, T: Default>(
    lanes: &'a mut HashMap<String, Lane<T>>,
    name: &str,
    slice: Duration,
) -> &'a mut T {
    let served = lanes
        .values()
        .map(|lane| lane.served)
        .min()
        .unwrap_or_default();
    let lane = lanes.entry(name.into()).or_insert_with(|| Lane {
        served,
        ..Lane::default()
    });
    (lane.backlog, lane.count) = (lane.backlog + slice, lane.count + 1);
    &mut lane.inner
}

fn serve<T, Item>(
    lanes: &mut HashMap<String, Lane<T>>,
    take: impl FnOnce(&mut T) -> Option<(Duration, Item)>,
) -> Option<(Duration, Item)> {
    let (name, lane) = lanes.iter_mut().min_by_key(|(_, lane)| lane.served)?;
    let (slice, item) = take(&mut lane.inner)?;
    (lane.served, lane.backlog, lane.count) = (
        lane.served + slice,
        lane.backlog.saturating_sub(slice),
        lane.count - 1,
    );
    if lane.count == 0 {
        let name = name.clone();
        lanes.remove(&name);
    }
    Some((slice, item))
}

/// How much of all lanes' work is done by the time that `name` has had `own` more.
fn ahead<T>(lanes: &HashMap<String, Lane<T>>, name: &str, own: Duration) -> Duration {
    own + lanes
        .iter()
        .filter(|(other, _)| *other != name)
        .map(|(_, lane)| lane.backlog.min(own))
        .sum::<Duration>()
}

impl<T> Schedule<T> {
    pub fn new(tokens_per_second: u32, requests_per_second: u32, now: Instant) -> Self {
        let (tokens_per_second, requests_per_second) =
            (tokens_per_second.into(), requests_per_second.into());
        let free_at = now.checked_sub(BURST).unwrap_or(now);
        Schedule {
            tokens_per_second,
            requests_per_second,
            replicas: 1,
            slowed: None,
            free_at,
            projects: HashMap::new(),
        }
    }

    fn slowdown(&self, now: Instant) -> f64 {
        self.slowed.map_or(1.0, |(at, factor)| {
            (factor * 0.5_f64.powf((now - at).as_secs_f64() / SLOWDOWN_HALF_LIFE)).max(1.0)
        })
    }

    /// The slice at the full rate.
    fn slice(&self, tokens: u32) -> Duration {
        let seconds =
            (f64::from(tokens) / self.tokens_per_second).max(self.requests_per_second.recip());
        Duration::from_secs_f64(seconds * (1.0 + BURST.as_secs_f64()))
    }

    fn stretch(&self, slice: Duration, now: Instant) -> Duration {
        slice.mul_f64(f64::from(self.replicas.max(1)) * self.slowdown(now))
    }

    /// Queues a call. False if the queue is full, or the call's turn would come after its deadline.
    pub fn push(
        &mut self,
        (project, run): (&str, &str),
        tokens: u32,
        deadline: Instant,
        item: T,
        now: Instant,
    ) -> bool {
        let slice = self.slice(tokens);
        let lane = self.projects.get(project);
        let in_project = lane.map_or(slice, |lane| {
            let backlog = lane
                .inner
                .get(run)
                .map_or(Duration::ZERO, |run| run.backlog);
            ahead(&lane.inner, run, slice + backlog)
        });
        let wait = self.stretch(ahead(&self.projects, project, in_project) - slice, now);
        let is_full = lane.is_some_and(|lane| lane.count >= MAX_WAITING_IN_PROJECT)
            || self.waiting() >= MAX_WAITING;
        if is_full || self.free_at.max(now) + wait > deadline {
            return false;
        }
        enter(enter(&mut self.projects, project, slice), run, slice).push_back((slice, item));
        true
    }

    fn waiting(&self) -> usize {
        self.projects.values().map(|lane| lane.count).sum()
    }

    /// The next call if its time has come.
    pub fn pop(&mut self, now: Instant) -> Option<T> {
        if self.free_at > now {
            return None;
        }
        let (slice, item) = serve(&mut self.projects, |runs| serve(runs, VecDeque::pop_front))?;
        self.free_at =
            self.free_at.max(now.checked_sub(BURST).unwrap_or(now)) + self.stretch(slice, now);
        Some(item)
    }

    /// When `pop` will next have something.
    pub fn next_at(&self) -> Option<Instant> {
        (!self.projects.is_empty()).then_some(self.free_at)
    }

    /// Charges for what a call grew by while it waited.
    pub fn grew(&mut self, from: u32, to: u32, now: Instant) {
        self.free_at += self.stretch(self.slice(to).saturating_sub(self.slice(from)), now);
    }

    /// Halves the pace, at most once a second, since one overshoot brings many 429s.
    pub fn limited(&mut self, retry_after: Option<Duration>, now: Instant) {
        if self
            .slowed
            .is_none_or(|(at, _)| now >= at + Duration::from_secs(1))
        {
            self.slowed = Some((now, (self.slowdown(now) * 2.0).min(MAX_SLOWDOWN)));
        }
        self.free_at = self
            .free_at
            .max(now + retry_after.unwrap_or_default().min(MAX_PAUSE));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const HOUR: Duration = Duration::from_secs(3600);

    /// Each item with the time at which it goes.
    fn drain<T>(schedule: &mut Schedule<T>, start: Instant) -> Vec<(Duration, T)> {
        std::iter::from_fn(|| {
            let now = schedule.next_at()?.max(start);
            Some((now - start, schedule.pop(now)?))
        })
        .collect()
    }

    #[test]
    fn a_flood_from_one_run_holds_up_neither_another_run_nor_another_project() {
        let now = Instant::now();
        let mut schedule = Schedule::new(100_000, 10, now);
        let lanes = [("big", "flood"); 100]
            .into_iter()
            .chain([("big", "other"), ("small", "only")]);
        lanes.for_each(|lane| assert!(schedule.push(lane, 500, now + HOUR, lane.1, now)));
        let first: Vec<_> = drain(&mut schedule, now)
            .into_iter()
            .take(3)
            .map(|(_, run)| run)
            .collect();
        assert!(
            first.contains(&"other") && first.contains(&"only"),
            "{first:?}"
        );
    }

    #[test]
    fn a_call_is_refused_at_once_only_if_its_own_turn_would_be_too_late() {
        let now = Instant::now();
        let mut schedule = Schedule::new(100_000, 10, now);
        let taken = (0..100)
            .filter(|_| schedule.push(("a", ""), 500, now + Duration::from_secs(2), (), now))
            .count();
        assert_eq!(taken, 20);
        assert!(schedule.push(("b", ""), 500, now + Duration::from_secs(1), (), now));
        assert_eq!(
            (0..5000)
                .filter(|_| schedule.push(("c", ""), 1, now + HOUR, (), now))
                .count(),
            MAX_WAITING_IN_PROJECT
        );
    }

    #[test]
    fn a_429_halves_the_pace_and_it_recovers() {
        let now = Instant::now();
        let mut schedule = Schedule::<()>::new(1000, 10, now);
        (0..9).for_each(|_| schedule.limited(None, now));
        assert_eq!(
            [
                schedule.slowdown(now),
                schedule.slowdown(now + Duration::from_secs(10))
            ],
            [2.0, 1.0]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn no_second_holds_more_than_a_replicas_part_of_either_limit(sizes in prop::collection::vec(260..9000u32, 1..200), replicas in 1..4u32) {
            let now = Instant::now();
            let mut schedule = Schedule { replicas, ..Schedule::new(100_000, 80, now) };
            sizes.iter().for_each(|&tokens| assert!(schedule.push(("p", "r"), tokens, now + HOUR, tokens, now)));
            let sent = drain(&mut schedule, now);
            prop_assert_eq!(sent.len(), sizes.len());
            for (from, _) in &sent {
                let span = *from..*from + Duration::from_secs(1);
                let within = sent.iter().filter(|(at, _)| span.contains(at));
                let mut second: Vec<u32> = within.map(|(_, tokens)| *tokens).collect();
                // The last call's slice runs on into the next second.
                second.pop();
                prop_assert!(second.len() as u32 <= 80 / replicas && second.iter().sum::<u32>() <= 100_000 / replicas);
            }
        }
    }
}
