//! Follows a route as far as the page allows, says where the page departs from it, and rejoins it when it fits again.
//! Whatever is done, by the route or by the decider, is drafted into the route that will replace it.

mod heal;

use super::action::{choices, describe};
use super::fact::{self, Change, Fact, Weight, pattern_of};
use super::record::{self, Draft};
use super::{Route, RouteStep, tie};
use crate::attempt::{Attempt, Closing, Subject};
use crate::decider::Move;
use crate::page::{Choice, Page, Recap};
use crate::words::quote;
use decision_broker_proto::v1::{ActionReport, ShortInput, Verb};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::{sync::Arc, time::Duration};

/// How long a late target or effect is waited for, and how long where the recording had to wait too.
const PATIENCE: Duration = Duration::from_secs(5);
const PATIENCE_WHEN_SLOW: Duration = Duration::from_secs(20);
const MAX_DEPARTURES: usize = 50;

pub enum Next {
    Replay(Move),
    /// Observe again once the page has changed, or after this long, without acting.
    LookAgain(Duration),
    /// Observe again once the worker has found these values, and can mask them.
    Resolve(Vec<String>),
    /// The decider takes over for this step.
    Ask,
}

/// The last action, until the next is chosen.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Open {
    draft: Draft,
    /// The step of the route that it is, or may turn out to be.
    stands_for: Option<usize>,
    /// It was chosen in place of that step, whose target was not found.
    is_guess: bool,
    /// What the route expects and has not yet seen.
    pending: Vec<Fact>,
    /// Text that reads like an error and that the route does not expect.
    alarm: Option<String>,
    edited: Option<String>,
    /// What flashed when the step was recorded has been seen again.
    #[serde(default)]
    has_flashed: bool,
}

/// Where a replay stands. The worker keeps it with the history, so that another replica can go on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// A hash of the route being followed, which another run may replace in the meantime.
    following: Option<String>,
    cursor: usize,
    /// The decider has had a say since the route was last borne out.
    is_astray: bool,
    /// The decider has had a say at all.
    has_asked: bool,
    /// The page that is observed next will have settled.
    is_settled: bool,
    waiting_since: Option<Duration>,
    /// The decider has just waited.
    is_slow: bool,
    open: Option<Open>,
    /// Finished since the progress was last taken.
    drafts: Vec<Draft>,
    departures: Vec<String>,
    /// What the route last looked for in vain.
    missing: Vec<String>,
}

pub struct Router {
    blank: Route,
    /// As it was found, tied to the short inputs.
    stored: Option<Arc<Route>>,
    /// With this run's values in it.
    route: Option<Arc<Route>>,
    /// The aim and its criteria.
    wording: String,
    /// That and the values of the short inputs. Its numbers and names are never taken for ids.
    aim: String,
    short_inputs: Vec<ShortInput>,
    /// What the page said before the worker was last asked to find values.
    unmasked: BTreeSet<String>,
    start: BTreeSet<Box<str>>,
    now: Progress,
    /// How many of the drafts the worker has been sent.
    sent: usize,
}

impl Router {
    pub fn new(blank: Route, route: Option<Arc<Route>>, attempt: &Attempt) -> Self {
        let aim = format!("{} {}", attempt.aim.text(), attempt.aim.success.join(" "));
        let following = route.as_ref().map(|route| blake3::hash(route.to_json().as_bytes()).to_hex()[..16].into());
        let now = Progress { is_settled: following.is_none(), following, ..Progress::default() };
        let has_other_values = |route: &Route| route.values_tag.is_some() && route.values_tag != blank.values_tag;
        let route =
            route.map(|route| if has_other_values(&route) { Arc::new(route.for_other_values()) } else { route });
        let (stored, wording) = (route.clone(), aim.clone());
        Router {
            blank,
            stored,
            route,
            wording,
            aim,
            short_inputs: Vec::new(),
            unmasked: BTreeSet::new(),
            start: BTreeSet::new(),
            now,
            sent: 0,
        }
    }

    pub fn departures(&self) -> &[String] {
        &self.now.departures
    }

    pub fn missing(&self) -> &[String] {
        &self.now.missing
    }

    /// Whether the worker may observe without waiting for the page to hold still. The route knows what to wait for.
    pub fn is_brisk(&self) -> bool {
        !self.now.is_settled
    }

    pub fn take_progress(&mut self) -> Progress {
        let drafts = std::mem::take(&mut self.now.drafts);
        let progress = Progress { drafts: drafts[self.sent..].to_vec(), ..self.now.clone() };
        (self.sent, self.now.drafts) = (drafts.len(), drafts);
        progress
    }

    /// Takes each `Progress` of an attempt, in order.
    pub fn restore(&mut self, mut progress: Progress) {
        if progress.following != self.now.following {
            (self.stored, self.route) = (None, None);
        }
        progress.drafts.splice(..0, std::mem::take(&mut self.now.drafts));
        (self.sent, self.now) = (progress.drafts.len(), progress);
    }

    /// Puts the short inputs that the worker has told of into the route, or gives up a route that cannot follow them.
    pub fn take_values(&mut self, page: &Page) {
        if self.stored.as_ref().is_some_and(|route| route.is_for_other_values(page, &self.wording)) {
            (self.stored, self.route, self.now.following) = (None, None, None);
        }
        if page.short_inputs == self.short_inputs {
            return;
        }
        self.short_inputs = page.short_inputs.clone();
        self.aim = page.shown_inputs().fold(self.wording.clone(), |aim, input| format!("{aim} {}", input.value));
        let spell = |text: &str| tie::spelled(text, &page.short_inputs);
        self.route = self.stored.as_ref().map(|route| Arc::new(route.rewritten(spell)));
        if let Some(open) = &mut self.now.open {
            open.draft.step.rewrite(&spell);
            open.pending.iter_mut().for_each(|fact| fact.rewrite(&spell));
        }
    }

    pub fn begin(&mut self, page: &Page) {
        if self.blank.late.is_empty() {
            self.blank.late = self.blank.names.iter().filter(|name| page.deferred.contains(name)).cloned().collect();
        }
        self.take_values(page);
        self.start = fact::shown(&page.recap)
            .map(|(text, _)| text)
            .chain(page.nodes.iter().map(|node| node.value.as_str()))
            .map(|text| pattern_of(text, &self.aim).into())
            .collect();
    }

    /// Notes what the last action did. After a look again, `before` is still the page from before that action.
    pub fn observe(&mut self, attempt: &Attempt, before: &Recap, after: &Page, report: &ActionReport) {
        self.take_values(after);
        let Some((step, effect)) = attempt.steps.last().and_then(|step| Some((step, step.effect.as_ref()?))) else {
            return;
        };
        let Some(open) = &mut self.now.open else { return };
        if step.verb != Verb::Wait && !step.ran() {
            if effect.failed && open.stands_for.is_some() && !open.is_guess && !self.now.is_astray {
                self.now.is_astray = true;
                self.depart(step.line());
            }
            self.now.open = None;
            return;
        }
        let facts =
            Change { before, after, report, effect, start: &self.start }.facts(&self.aim, open.edited.as_deref());
        open.pending.retain(|expected| !facts.iter().any(|seen| expected.is_met_by(&seen.fact)));
        let RouteStep { effect: expected, flashes, action, .. } = &mut open.draft.step;
        let is_expected = |seen: &Fact| expected.iter().chain(flashes.iter()).any(|it| it.is_met_by(seen));
        let is_seen = |flash: &Fact| facts.iter().any(|seen| flash.is_met_by(&seen.fact));
        open.has_flashed |= !flashes.is_empty() && flashes.iter().all(is_seen);
        if let Some(action) = action.as_mut().filter(|_| step.verb != Verb::Wait) {
            action.note(report);
        }
        let alarm =
            facts.iter().find(|it| it.weight == Weight::Alarm && !is_expected(&it.fact)).map(|it| it.fact.to_string());
        open.alarm = open.alarm.take().or(alarm).or_else(|| {
            effect.blocked.then(|| effect.note.clone()).filter(|_| !open.draft.step.effect.contains(&Fact::Changed))
        });
        open.draft.stirred |= report.stirred;
        if open.stands_for.is_none() || open.is_guess || open.alarm.is_some() || !open.pending.is_empty() {
            open.draft.add(facts, &self.aim);
        } else {
            open.draft.seen = None;
        }
    }

    /// The worker is about to find values, and to mask them on this page.
    pub fn await_values(&mut self, page: &Page) {
        self.unmasked = fact::shown(&page.recap).map(|(text, _)| pattern_of(text, &self.aim)).collect();
    }

    /// A text that has turned into a mask held a value, and must not go into the route.
    fn forget_unmasked(&mut self, page: &Page) {
        let mut values = std::mem::take(&mut self.unmasked);
        if values.is_empty() {
            return;
        }
        for (text, _) in fact::shown(&page.recap) {
            values.remove(&pattern_of(text, &self.aim));
        }
        let drafts = self.now.drafts.iter_mut().chain(self.now.open.iter_mut().map(|open| &mut open.draft));
        for seen in drafts.filter_map(|draft| draft.seen.as_mut()) {
            seen.retain(|it| !matches!(&it.fact, Fact::Text(text) if values.contains(text)));
        }
    }

    /// `elapsed` is the time since the attempt began.
    pub fn next(&mut self, attempt: &mut Attempt, page: &Page, elapsed: Duration) -> Next {
        self.forget_unmasked(page);
        let next = self.route.clone().map_or(Next::Ask, |route| self.follow(&route, attempt, page, elapsed));
        match next {
            // A model is shown only a page that has settled.
            Next::Ask if !self.now.is_settled => {
                self.now.is_settled = true;
                Next::LookAgain(Duration::ZERO)
            }
            Next::Ask => {
                (self.now.is_astray, self.now.has_asked, self.now.waiting_since) = (true, true, None);
                Next::Ask
            }
            Next::LookAgain(_) | Next::Resolve(_) => {
                self.now.is_settled = true;
                next
            }
            Next::Replay(_) => {
                (self.now.is_settled, self.now.waiting_since) = (false, None);
                self.now.missing.clear();
                next
            }
        }
    }

    fn follow(&mut self, route: &Route, attempt: &mut Attempt, page: &Page, elapsed: Duration) -> Next {
        if let Some(next) = self.judge_last(route, attempt, page, elapsed) {
            return next;
        }
        loop {
            let Some(step) = route.steps.get(self.now.cursor) else {
                let has_flashed = self.now.open.as_ref().is_some_and(|open| open.has_flashed);
                let is_proven = !self.now.is_astray && (route.has_evidence || has_flashed || attempt.aim.verify);
                return if is_proven && page.dialog.is_none() {
                    Next::Replay(Move::Close(Closing::Finish { doubt: None }))
                } else {
                    Next::Ask
                };
            };
            if step.part < attempt.part() {
                self.now.cursor += 1;
                continue;
            }
            if step.part > attempt.part() && self.now.is_astray {
                return Next::Ask;
            }
            attempt.advance_to(step.part);
            let deferred: Vec<String> = page.deferred.iter().filter(|name| step.looks_for(name)).cloned().collect();
            if !deferred.is_empty() {
                return Next::Resolve(deferred);
            }
            let Some(action) = &step.action else {
                match self.judge_check(step, route, attempt, page, elapsed) {
                    Some(next) => return next,
                    None => continue,
                }
            };
            let has_failed =
                attempt.steps.last().is_some_and(|last| last.effect.as_ref().is_some_and(|effect| effect.failed));
            let mut fitting = choices(action, attempt, page, &self.aim);
            if has_failed {
                return Next::Ask;
            }
            if let (Some(choice), true) = (fitting.pop(), fitting.is_empty()) {
                self.open(attempt, page, &choice, Some((self.now.cursor, step)), false);
                self.now.is_astray = false;
                return Next::Replay(Move::Act(choice));
            }
            self.now.missing = action.target.iter().map(|target| target.name.clone()).collect();
            return self.wait(action.slow, elapsed).unwrap_or(Next::Ask);
        }
    }

    /// `None` once the last action is accounted for.
    fn judge_last(&mut self, route: &Route, attempt: &Attempt, page: &Page, elapsed: Duration) -> Option<Next> {
        let open = self.now.open.as_ref()?;
        let at = open.stands_for.filter(|&at| at >= self.now.cursor)?;
        let (step, is_borne_out) = (route.steps.get(at)?, open.pending.is_empty() && open.alarm.is_none());
        if open.is_guess {
            let fits = |at: usize| {
                route
                    .steps
                    .get(at)
                    .and_then(|it| it.action.as_ref())
                    .is_some_and(|it| choices(it, attempt, page, &self.aim).len() == 1)
            };
            let is_proven =
                step.effect.iter().any(|fact| matches!(fact, Fact::Text(_) | Fact::Path(_) | Fact::Dialog(_)));
            let is_alike = same_deed(step, &open.draft.step) && !fits(at) && (fits(at + 1) || open.edited.is_some());
            if (is_borne_out && is_proven) || is_alike {
                self.accept_guess(step);
                (self.now.cursor, self.now.is_astray) = (at + 1, !is_borne_out);
                return (!is_borne_out).then_some(Next::Ask);
            }
            return None;
        }
        if is_borne_out {
            (self.now.cursor, self.now.is_astray, self.now.waiting_since) = (at + 1, false, None);
            return None;
        }
        let (pending, alarm) = (open.pending.clone(), open.alarm.clone());
        self.now.missing = pending
            .iter()
            .filter_map(|fact| if let Fact::Text(text) = fact { Some(text.clone()) } else { None })
            .collect();
        let slow = step.action.as_ref().is_some_and(|action| action.slow);
        if let Some(wait) = self.wait(slow, elapsed).filter(|_| alarm.is_none()) {
            return Some(wait);
        }
        if self.now.is_settled {
            let expected = pending.iter().map(Fact::to_string).collect::<Vec<_>>().join(" and ");
            let problem = alarm.map_or_else(
                || format!("the route expects that {expected}, and that did not happen"),
                |alarm| format!("{alarm}, which is new"),
            );
            self.depart(format!("after {}, {problem}", step.sentence));
            self.now.cursor = at + 1;
        }
        Some(Next::Ask)
    }

    /// `None` if the check holds.
    fn judge_check(
        &mut self,
        step: &RouteStep,
        route: &Route,
        attempt: &Attempt,
        page: &Page,
        elapsed: Duration,
    ) -> Option<Next> {
        let shown: Vec<Fact> = fact::shown(&page.recap)
            .map(|(text, _)| text)
            .chain(flashed(attempt).iter().map(String::as_str))
            .map(|text| Fact::Text(pattern_of(text, &self.aim)))
            .chain([Subject::Title, Subject::Url].map(|subject| fact::of_subject(subject, page, &self.aim)))
            .collect();
        let is_loose = step.effect.iter().any(|fact| matches!(fact, Fact::Page(_)));
        let holds = |fact: &&Fact| match fact {
            Fact::Page(_) => **fact == fact::page_hash(page, &self.aim),
            _ => shown.iter().any(|seen| fact.is_met_by(seen)),
        };
        let unmet: Vec<&Fact> = step.effect.iter().filter(|fact| !holds(fact)).collect();
        // With `verify` to follow, a last check needs only its texts; the rest of the page may differ.
        let is_left_to_verify = attempt.aim.verify
            && self.now.cursor + 1 == route.steps.len()
            && unmet.iter().all(|fact| matches!(fact, Fact::Page(_)));
        if is_loose && !self.now.is_settled && !is_left_to_verify {
            return Some(Next::Ask);
        }
        if unmet.is_empty() || is_left_to_verify {
            self.close();
            self.now.drafts.push(Draft { step: step.clone(), seen: None, page: page.fingerprint, stirred: false });
            (self.now.cursor, self.now.is_astray) = (self.now.cursor + 1, false);
            return None;
        }
        // A loose check is put to the decider again whenever the page differs, which is no departure.
        if !is_loose {
            if let Some(wait) = self.wait(false, elapsed) {
                return Some(wait);
            }
            self.now.missing = unmet
                .iter()
                .filter_map(|fact| {
                    if let Fact::Text(text) | Fact::Title(text) | Fact::Url(text) = fact {
                        Some(text.clone())
                    } else {
                        None
                    }
                })
                .collect();
            self.depart(format!(
                "{} no longer shows",
                self.now.missing.iter().map(|text| quote(text)).collect::<Vec<_>>().join(" and ")
            ));
        }
        Some(Next::Ask)
    }

    fn wait(&mut self, is_slow: bool, elapsed: Duration) -> Option<Next> {
        let until =
            *self.now.waiting_since.get_or_insert(elapsed) + if is_slow { PATIENCE_WHEN_SLOW } else { PATIENCE };
        // The decider's own actions are observed once the page has settled, and it can wait by itself.
        (!self.now.is_astray && elapsed < until).then(|| Next::LookAgain(until - elapsed))
    }

    /// What the route cannot find at this step, in words.
    pub fn lost(&self, attempt: &Attempt, page: &Page) -> Option<String> {
        let step = self.route.as_ref()?.steps.get(self.now.cursor).filter(|step| step.part == attempt.part())?;
        let action = step.action.as_ref()?;
        let label = action.target.as_ref().map_or(step.sentence.as_str(), |target| &target.label);
        match choices(action, attempt, page, &self.aim).len() {
            0 => Some(format!("{label} is not there")),
            1 => None,
            count => Some(format!("{count} controls fit {label}")),
        }
    }

    fn open(
        &mut self,
        attempt: &Attempt,
        page: &Page,
        choice: &Choice,
        stands_for: Option<(usize, &RouteStep)>,
        is_guess: bool,
    ) {
        self.settle_guess(&[], false);
        self.close();
        let control = choice.control.map(|at| &page.controls[at]);
        let step = match stands_for {
            Some((_, step)) if !is_guess => step.clone(),
            _ => {
                let mut action = describe(choice, page, &self.aim, self.now.is_slow);
                let old = stands_for.and_then(|(_, step)| step.action.as_ref()?.target.as_ref());
                if let (Some(target), Some(old), Some(control)) = (&mut action.target, old, control) {
                    Arc::make_mut(target).succeed(old, page, control, &self.aim);
                }
                let old = stands_for.map(|(_, step)| step.clone()).unwrap_or_default();
                RouteStep { part: attempt.part(), sentence: choice.sentence(), action: Some(action), ..old }
            }
        };
        let edits = matches!(
            choice.verb,
            Verb::Fill | Verb::Append | Verb::Select | Verb::Check | Verb::Uncheck | Verb::Upload
        );
        self.now.is_slow = false;
        self.now.open = Some(Open {
            pending: step.effect.clone(),
            draft: Draft { step, seen: Some(Vec::new()), page: page.fingerprint, stirred: false },
            stands_for: stands_for.map(|(at, _)| at),
            is_guess: is_guess && stands_for.is_some(),
            alarm: None,
            has_flashed: false,
            edited: control.filter(|_| edits).map(|control| control.describe()),
        });
    }

    fn close(&mut self) {
        self.now.drafts.extend(self.now.open.take().map(|open| open.draft));
    }

    fn depart(&mut self, departure: String) {
        if self.now.departures.len() < MAX_DEPARTURES {
            self.now.departures.push(departure);
        }
    }

    /// The route that the attempt took, unless it is the one that it was following.
    pub fn learned(&mut self, attempt: &Attempt) -> Option<Route> {
        if self.route.is_some() && !self.now.has_asked {
            return None;
        }
        self.close();
        let route = record::route(&self.blank, &self.now.drafts, &self.start, &self.aim);
        let route = route.tied_to(&self.short_inputs, &self.wording).with_varying(attempt.aim.verify);
        Some(route).filter(|new| self.stored.as_deref() != Some(new))
    }
}

fn flashed(attempt: &Attempt) -> &[String] {
    attempt.steps.last().and_then(|step| step.effect.as_ref()).map_or(&[], |effect| &effect.flashed)
}

fn same_deed(a: &RouteStep, b: &RouteStep) -> bool {
    a.action.as_ref().zip(b.action.as_ref()).is_some_and(|(a, b)| a.verb == b.verb && a.argument == b.argument)
}
