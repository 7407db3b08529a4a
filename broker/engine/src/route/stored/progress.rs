//! A replay and its recording, as format 1 of a history entry holds them.

use super::account::AccountV2;
use super::route::{FactV1, StepV1};
use crate::route::account::Standing;
use crate::route::change::{Seen, Weight};
use crate::route::departure::{Alarm, Departure};
use crate::route::draft::Draft;
use crate::route::recorder::{Open, Recorded};
use crate::route::replay::{Doubt, Likeness, Position, State, Watch};
use crate::route::router::RouteProgress;
use crate::stored::{Stores, is_default, same_fields, same_variants};
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RouteProgressV1 {
    following: Option<String>,
    cursor: usize,
    is_astray: bool,
    has_asked: bool,
    is_settled: bool,
    waiting_since: Option<Duration>,
    is_slow: bool,
    open: Option<OpenV1>,
    drafts: Vec<DraftV1>,
    departures: Vec<String>,
    missing: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    variant: usize,
    #[serde(skip_serializing_if = "is_default")]
    doubt: DoubtV1,
    #[serde(skip_serializing_if = "is_default")]
    unexplained: Vec<String>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
enum DoubtV1 {
    #[default]
    Clear,
    Held,
    Pressing,
    Shown,
    Waived,
}

same_variants!(DoubtV1, Doubt, { Clear, Held, Pressing, Shown, Waived });

fn in_words(departures: &[Departure]) -> Vec<String> {
    departures.iter().map(Departure::to_string).collect()
}

fn from_words(departures: Vec<String>) -> Vec<Departure> {
    departures.into_iter().map(Departure::Earlier).collect()
}

impl RouteProgressV1 {
    fn state(&self) -> State {
        match (self.is_astray, self.is_settled, self.waiting_since) {
            (false, false, _) => State::Brisk,
            (false, true, None) => State::Settled,
            (false, true, Some(since)) => State::Waiting { since },
            (true, false, _) => State::Stumbled,
            (true, true, _) => State::Astray,
        }
    }
}

impl Stores<RouteProgress> for RouteProgressV1 {
    fn store(progress: &RouteProgress) -> Self {
        let Position {
            state,
            cursor,
            watch,
            departures,
            doubt,
            unexplained,
            missing,
        } = &progress.position;
        let Recorded {
            drafts,
            open,
            follows_wait,
            has_decider_led,
        } = &progress.recorded;
        RouteProgressV1 {
            following: progress.following.clone(),
            cursor: *cursor,
            is_astray: !state.is_on_route(),
            has_asked: *has_decider_led,
            is_settled: state.is_settled(),
            waiting_since: match state {
                State::Waiting { since } => Some(*since),
                _ => None,
            },
            is_slow: *follows_wait,
            open: open
                .as_ref()
                .map(|open| OpenV1::store(open, watch.as_ref())),
            drafts: Stores::store(drafts),
            departures: in_words(departures),
            variant: progress.variant,
            doubt: Stores::store(doubt),
            unexplained: in_words(unexplained),
            missing: missing.clone(),
        }
    }

    fn open(self) -> RouteProgress {
        let state = self.state();
        let (open, watch) = self.open.map(OpenV1::open).unzip();
        RouteProgress {
            following: self.following,
            variant: self.variant,
            position: Position {
                state,
                cursor: self.cursor,
                watch: watch.flatten(),
                departures: from_words(self.departures),
                doubt: self.doubt.open(),
                unexplained: from_words(self.unexplained),
                missing: self.missing,
            },
            recorded: Recorded {
                drafts: self.drafts.open(),
                open,
                follows_wait: self.is_slow,
                has_decider_led: self.has_asked,
            },
        }
    }
}

#[derive(Serialize, Deserialize)]
struct OpenV1 {
    draft: DraftV1,
    stands_for: Option<usize>,
    is_guess: bool,
    pending: Vec<FactV1>,
    alarm: Option<String>,
    /// Set beside `alarm` where that is a text on the page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    alarming: Option<FactV1>,
    edited: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    has_flashed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    place: Option<String>,
}

impl OpenV1 {
    fn store(Open { draft, edited }: &Open, watch: Option<&Watch>) -> Self {
        let guessed_place = match watch.map(|watch| &watch.likeness) {
            Some(Likeness::Guess { place }) => Some(place.clone()),
            Some(Likeness::Same) | None => None,
        };
        OpenV1 {
            draft: DraftV1::store(draft),
            stands_for: watch.map(|watch| watch.step),
            is_guess: guessed_place.is_some(),
            pending: watch
                .map(|watch| Stores::store(&watch.pending))
                .unwrap_or_default(),
            alarm: watch
                .and_then(|watch| watch.alarm.as_ref())
                .map(Alarm::to_string),
            alarming: match watch.and_then(|watch| watch.alarm.as_ref()) {
                Some(Alarm::Shown(fact)) => Some(FactV1::store(fact)),
                _ => None,
            },
            edited: edited.clone(),
            has_flashed: watch.is_some_and(|watch| watch.has_flashed),
            place: guessed_place.flatten(),
        }
    }

    fn open(self) -> (Open, Option<Watch>) {
        let watch = self.stands_for.map(|step| Watch {
            step,
            likeness: if self.is_guess {
                Likeness::Guess { place: self.place }
            } else {
                Likeness::Same
            },
            pending: self.pending.open(),
            alarm: (self.alarming.open().map(Alarm::Shown)).or(self.alarm.map(Alarm::Reported)),
            has_flashed: self.has_flashed,
        });
        (
            Open {
                draft: self.draft.open(),
                edited: self.edited,
            },
            watch,
        )
    }
}

#[derive(Serialize, Deserialize)]
struct DraftV1 {
    step: StepV1,
    seen: Option<Vec<SeenV1>>,
    page: u64,
    stirred: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    stands_for: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    account: AccountV2,
    #[serde(default, skip_serializing_if = "is_default")]
    standing: StandingV1,
}

same_fields!(DraftV1, Draft, { step, seen, page, stirred, stands_for, account, standing });

#[derive(Default, PartialEq, Serialize, Deserialize)]
enum StandingV1 {
    #[default]
    Alone,
    Named,
    Judged,
    Overlooked,
}

same_variants!(StandingV1, Standing, { Alone, Named, Judged, Overlooked });

#[derive(Serialize, Deserialize)]
struct SeenV1 {
    fact: FactV1,
    weight: WeightV1,
    #[serde(default, skip_serializing_if = "is_default")]
    is_flash: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    role: Option<String>,
}

same_fields!(SeenV1, Seen, { fact, weight, is_flash, role });

#[derive(Serialize, Deserialize)]
enum WeightV1 {
    Alarm,
    Notice,
    Heading,
    Plain,
    Label,
}

same_variants!(WeightV1, Weight, { Alarm, Notice, Heading, Plain, Label });
