//! What a recording takes over from the route that it followed, and whether it replaces that route
//! or stands beside it.

use super::account::{Account, Kind, Licence, Line, Piece};
use super::departure::Departure;
use super::fact::Fact;
use super::recorder::Recording;
use super::step::RouteStep;
use super::target::pattern_of;
use super::whole::Route;
use crate::text::pattern;
use crate::text::pattern::ANY;
use crate::text::shape::Occasion;
use std::sync::Arc;

const MAX_EXCEPTIONS: usize = 16;

fn last_account(route: &Route) -> Option<&Account> {
    let mut actions = route.steps.iter().filter(|step| step.action.is_some());
    actions.next_back()?.account.as_deref()
}

impl Recording {
    /// It began on another page, as in another language, or it ended in another way.
    pub fn is_variant_of(&self, old: &Route, departures: &[Departure], occasion: Occasion) -> bool {
        let ends_otherwise = match (last_account(old), last_account(&self.route)) {
            (Some(old), Some(new)) => !old.ends_like(new, occasion),
            _ => false,
        };
        let begins_otherwise = !departures.is_empty() && !old.begins_like(&self.route.beginning);
        old.is_complete && (ends_otherwise || begins_otherwise)
    }

    /// The route, with what two passing runs show to vary.
    pub fn succeed(
        self,
        old: Option<&Route>,
        departures: &[Departure],
        occasion: Occasion,
    ) -> Route {
        let Recording {
            mut route,
            stands_for,
            ..
        } = self;
        let licence = licence(&route, departures);
        for (step, at) in route.steps.iter_mut().zip(stands_for) {
            let old_step = old.zip(at).and_then(|(old, at)| old.steps.get(at));
            learn(
                step,
                old_step.filter(|old| old.account.is_some()),
                licence,
                occasion,
            );
        }
        for exception in old.iter().flat_map(|old| &old.exceptions) {
            if !route.exceptions.contains(exception) && route.exceptions.len() < MAX_EXCEPTIONS {
                route.exceptions.push(exception.clone());
            }
        }
        route
    }
}

/// Where the route had to be left, what else differs has probably been changed with it. A control
/// that bears the user's name is no such change.
fn licence(route: &Route, departures: &[Departure]) -> Licence {
    let is_change = |departure: &Departure| !matches!(departure, Departure::Unfounded { .. });
    let mut targets = route.steps.iter().filter_map(RouteStep::target);
    if departures.iter().any(is_change) && !targets.any(|target| target.peers.is_some()) {
        Licence::Nothing
    } else {
        Licence::Variation
    }
}

fn learn(step: &mut RouteStep, old: Option<&RouteStep>, licence: Licence, occasion: Occasion) {
    let Some(seen) = step.account.take() else {
        return;
    };
    let mut account = seen.after(
        old.and_then(|old| old.account.as_deref()),
        licence,
        occasion,
    );
    let control = |step: &RouteStep| {
        step.target()
            .map(|target| (target.name.clone(), target.peers.is_some()))
    };
    if old.is_some_and(|old| control(old) != control(step)) {
        let fresh = seen.after(None, licence, occasion);
        account.setting = fresh.setting;
        account.judged = fresh.judged;
    }
    if let Some(old) = old.filter(|_| licence == Licence::Variation && step.action.is_some()) {
        loosen_facts(step, old, &account, occasion.aim);
    }
    step.account = Some(Arc::new(account));
}

/// A replay waits for its facts, so they keep only what both runs showed.
fn loosen_facts(step: &mut RouteStep, old: &RouteStep, account: &Account, aim: &str) {
    let line_of = |pattern: &str| {
        let is_its_line = |line: &&Line| {
            let has_come = matches!(line.kind, Kind::Came | Kind::Announced);
            has_come && pattern::matches(pattern, &pattern_of(&line.text(), aim))
        };
        account.change.required().find(is_its_line)
    };
    let loosened = |fact: &Fact| match fact {
        Fact::Text(text) | Fact::Gone(text) | Fact::Path(text)
            if old.effect.contains(fact) && !text.contains(ANY) =>
        {
            Some(fact.clone())
        }
        Fact::Text(text) => fixed_ends(line_of(text)?, aim).map(Fact::Text),
        Fact::Path(path) if path.contains(ANY) => Some(fact.clone()),
        Fact::Gone(_) | Fact::Path(_) => None,
        _ => Some(fact.clone()),
    };
    step.effect = step.effect.iter().filter_map(loosened).collect();
    let is_fixed = |fact: &Fact| {
        let line = fact.shown_text().and_then(line_of);
        line.is_some_and(|line| line.slots().next().is_none())
    };
    step.besides.retain(is_fixed);
    step.varying
        .retain(|fact| step.effect.contains(fact) || step.besides.contains(fact));
}

/// The line as a pattern with one stand-in, unless that would leave no word.
fn fixed_ends(line: &Line, aim: &str) -> Option<String> {
    let fixed = |piece: Option<&Piece>| match piece {
        Some(Piece::Fixed(text)) => pattern_of(text, aim),
        _ => String::new(),
    };
    let (start, end) = (fixed(line.pieces.first()), fixed(line.pieces.last()));
    if line.slots().next().is_none() {
        return Some(start);
    }
    let has_word = |text: &str| text.contains(char::is_alphabetic);
    let may_be_empty = line
        .slots()
        .any(|slot| slot.seen.iter().any(String::is_empty));
    let pattern = format!("{start}{ANY}{end}");
    let fits = pattern::matches(&pattern, &pattern_of(&line.text(), aim));
    ((has_word(&start) || has_word(&end)) && fits && !may_be_empty).then_some(pattern)
}
