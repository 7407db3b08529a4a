//! A step on its way into a route: all that was seen of it, and which of that to expect next time.

use super::account::{Account, Standing};
use super::change::{Seen, Weight};
use super::fact::Fact;
use super::step::{Named, RouteStep};
use super::target::is_meant;
use crate::page::Page;
use crate::protocol::Verb;
use crate::text::notices::has_amount;
use crate::text::pattern;
use crate::text::words::share_a_number;
use std::collections::HashSet;
use std::mem::discriminant;

/// How many texts of one kind a step keeps. Where more appeared, none of them stands out.
pub const MAX_TEXTS: usize = 6;
const MAX_SEEN: usize = 60;

#[derive(Clone, Debug)]
pub struct Draft {
    /// Its `effect` is the earlier route's, if it stands for a step of that.
    pub step: RouteStep,
    /// The index of that step.
    pub stands_for: Option<usize>,
    /// This run's, with nothing learned or assumed.
    pub account: Account,
    pub standing: Standing,
    /// What was seen this time, most telling first. Absent if all that the route expected was.
    pub seen: Option<Vec<Seen>>,
    /// The fingerprint of the page that it was taken on.
    pub page: u64,
    /// The page showed no change, but the control's own markup did, as with a selected swatch.
    pub stirred: bool,
}

fn is_telling(seen: &Seen, aim: &str) -> bool {
    match &seen.fact {
        Fact::Text(text) => is_meant(text, aim) || has_amount(text),
        Fact::Gone(text) => is_meant(text, aim),
        _ => false,
    }
}

fn text_that_came(seen: &Seen) -> Option<String> {
    match &seen.fact {
        Fact::Text(text) => Some(text.clone()),
        _ => None,
    }
}

impl Draft {
    pub fn new(step: RouteStep, stands_for: Option<usize>, account: Account, page: &Page) -> Self {
        Draft {
            seen: step.action.is_some().then(Vec::new),
            step: RouteStep {
                account: None,
                ..step
            },
            stands_for,
            account,
            standing: Standing::Alone,
            page: page.fingerprint,
            stirred: false,
        }
    }

    pub fn add(&mut self, more: Vec<Seen>, aim: &str) {
        let seen = self.seen.get_or_insert_default();
        let mut came: HashSet<String> = seen.iter().filter_map(text_that_came).collect();
        let mut undone = HashSet::new();
        for new in more {
            match &new.fact {
                Fact::Text(_) if new.is_flash => seen.retain(|old| old.fact != new.fact),
                // What came and went within the step, such as a spinner's text, was no effect of
                // it.
                Fact::Gone(text) if came.contains(text) => {
                    undone.insert(text.clone());
                    continue;
                }
                Fact::Path(_) | Fact::Holds(_) => {
                    seen.retain(|old| discriminant(&old.fact) != discriminant(&new.fact))
                }
                _ if seen.len() >= 20 * MAX_SEEN && !is_telling(&new, aim) => continue,
                _ => {}
            }
            came.extend(text_that_came(&new));
            seen.push(new);
        }
        seen.retain(|seen| !matches!(&seen.fact, Fact::Text(text) if undone.contains(text)));
        seen.sort_by_cached_key(|seen| {
            (
                seen.weight > Weight::Heading,
                !is_telling(seen, aim),
                seen.weight,
            )
        });
        seen.dedup();
        seen.truncate(MAX_SEEN);
    }

    /// A step that went as the route expected counts as having seen anything.
    pub fn saw(&self, test: impl Fn(&Seen) -> bool) -> bool {
        self.seen.as_ref().is_none_or(|seen| seen.iter().any(test))
    }

    pub fn changed_page(&self) -> bool {
        self.saw(|seen| seen.fact == Fact::Changed)
    }

    pub fn had_effect(&self) -> bool {
        self.stirred || self.leaves_a_mark() || self.changed_page()
    }

    /// An edit counts even if the field held the value already, since another user's may not.
    pub fn leaves_a_mark(&self) -> bool {
        use Verb::{Click, Hover, Press, ScrollDown, ScrollUp, SwitchTab};
        let shows_all_it_does = matches!(
            self.step.verb(),
            Some(Click | Press | Hover | ScrollDown | ScrollUp | SwitchTab)
        );
        let is_told = || self.saw(|seen| seen.fact == Fact::Submitted || seen.is_notice());
        !shows_all_it_does || self.account.has_writes() || is_told()
    }

    /// The step as the route will hold it.
    pub fn finish(&self, ends_part: bool, aim: &str) -> RouteStep {
        let Some(seen) = &self.seen else {
            return self.step.clone();
        };
        let verb = self.step.verb();
        // A notice such as "unsaved edits" comes by a timer, after whichever edit is then the
        // latest.
        let submits = self.saw(|seen| seen.fact == Fact::Submitted);
        let is_on_the_way = !ends_part && verb == Some(Verb::Fill) && !submits;
        let is_passing = |seen: &&Seen| seen.is_flash || (is_on_the_way && seen.is_notice());
        let (passing, mut lasting): (Vec<&Seen>, Vec<&Seen>) = seen.iter().partition(is_passing);
        // What a scroll brings into view depends on the window's size.
        let scrolls = verb.is_some_and(Verb::scrolls);
        lasting.retain(|seen| !(scrolls && seen.fact.changed_text().is_some()));
        lasting.retain(|seen| !seen.fact.is_initials(aim));

        let effect = self.learn(expected(&lasting, ends_part, aim), &lasting, aim);
        let named = |fact: &Fact| {
            let Fact::Text(name) = fact else { return None };
            let role = lasting
                .iter()
                .find(|seen| fact.is_met_by(&seen.fact))?
                .role
                .clone()?;
            Some(Named {
                name: name.clone(),
                role,
            })
        };
        // A notice says how the action went, whatever it was done to. A drag's also says where to.
        let is_data = |seen: &Seen| match seen.weight {
            Weight::Alarm => false,
            Weight::Notice => verb == Some(Verb::Drag),
            Weight::Heading | Weight::Plain | Weight::Label => true,
        };
        let may_vary = |fact: &&Fact| {
            let is_met_by_data = |seen: &&Seen| fact.is_met_by(&seen.fact) && is_data(seen);
            fact.changed_text().is_some() && lasting.iter().any(is_met_by_data)
        };
        let besides = if ends_part {
            besides(&lasting, &effect)
        } else {
            Vec::new()
        };
        let texts = || effect.iter().chain(&besides);
        RouteStep {
            named: texts().filter_map(named).collect(),
            varying: texts().filter(may_vary).cloned().collect(),
            besides,
            flashes: passing
                .iter()
                .take(MAX_TEXTS)
                .map(|seen| seen.fact.clone())
                .collect(),
            effect,
            ..self.step.clone()
        }
    }

    /// The one fact for `new` and its counterpart from the earlier run.
    fn join(&self, new: &Fact, aim: &str) -> Option<Fact> {
        self.step.effect.iter().find_map(|old| match (old, new) {
            _ if old.is_met_by(new) => Some(old.clone()),
            // A number that the aim states may not vary.
            (Fact::Text(old), Fact::Text(new)) if !share_a_number(old, aim) => {
                pattern::join(old, new).map(Fact::Text)
            }
            (Fact::Path(old), Fact::Path(new)) => pattern::join_paths(old, new).map(Fact::Path),
            _ => None,
        })
    }

    /// Plain text that differs between two passing runs is somebody's own, and is let go if a
    /// notice or heading that both showed remains.
    fn learn(&self, effect: Vec<Fact>, seen: &[&Seen], aim: &str) -> Vec<Fact> {
        let is_plain = |fact: &Fact| {
            seen.iter()
                .any(|seen| seen.fact == *fact && seen.weight >= Weight::Plain)
        };
        let bears_out =
            |fact: &Fact| fact.is_text() && !is_plain(fact) && self.join(fact, aim).is_some();
        let is_borne_out = effect.iter().any(bears_out);
        let is_aside = |fact: &Fact| {
            seen.iter()
                .any(|seen| seen.fact == *fact && !is_telling(seen, aim))
        };
        let learned = |fact: Fact| match self.join(&fact, aim) {
            Some(joined) => Some(joined),
            None if is_borne_out && is_plain(&fact) && is_aside(&fact) => None,
            None => Some(fact),
        };
        effect.into_iter().filter_map(learned).collect()
    }
}

/// The plain texts that came on the same page, if they are few enough to belong to the step.
fn besides(seen: &[&Seen], effect: &[Fact]) -> Vec<Fact> {
    let has_moved = seen.iter().any(|seen| matches!(seen.fact, Fact::Path(_)));
    let plain = seen
        .iter()
        .filter(|seen| seen.fact.is_text() && seen.weight == Weight::Plain);
    let mut plain: Vec<Fact> = plain.map(|seen| seen.fact.clone()).collect();
    if has_moved || plain.len() > MAX_TEXTS {
        return Vec::new();
    }
    plain.retain(|fact| !effect.iter().any(|expected| expected.is_met_by(fact)));
    plain
}

/// The facts to expect next time. A step that ends a part, or submits, must show much more than
/// one on the way.
fn expected(seen: &[&Seen], ends_part: bool, aim: &str) -> Vec<Fact> {
    let has = |test: fn(&Seen) -> bool| seen.iter().any(|seen| test(seen));
    let has_moved = has(|seen| matches!(seen.fact, Fact::Path(_)));
    let is_edit = has(|seen| matches!(seen.fact, Fact::Holds(_)));
    let is_announced = has(|seen| seen.fact.is_text() && seen.weight <= Weight::Heading);
    let matters = ends_part || has(|seen| seen.fact == Fact::Submitted);
    let count = |weight| {
        seen.iter()
            .filter(|seen| seen.fact.is_text() && seen.weight == weight)
            .count()
    };
    let is_all_there_is = |weight| {
        let is_outranked = weight != Weight::Plain && count(Weight::Plain) > 0;
        !has_moved && !is_announced && !is_outranked && count(weight) <= MAX_TEXTS
    };
    let is_wanted = |seen: &Seen| match (&seen.fact, seen.weight) {
        (Fact::Changed, _) => !is_edit,
        (Fact::Gone(_), _) => matters && !has_moved && is_telling(seen, aim),
        (Fact::Text(_), Weight::Heading) => matters || !has_moved,
        (Fact::Text(_), Weight::Plain) => {
            matters && (is_telling(seen, aim) || is_all_there_is(Weight::Plain))
        }
        (Fact::Text(_), Weight::Label) => {
            let is_telling = !has_moved && is_telling(seen, aim);
            matters && (is_telling || is_all_there_is(Weight::Label))
        }
        _ => true,
    };

    let mut kept: Vec<&Seen> = Vec::new();
    for &next in seen.iter().filter(|seen| is_wanted(seen)) {
        let room = match (&next.fact, next.weight) {
            (Fact::Text(_), Weight::Heading) => 1,
            (Fact::Text(_) | Fact::Gone(_), _) => MAX_TEXTS,
            _ => usize::MAX,
        };
        let is_alike = |old: &&&Seen| {
            discriminant(&old.fact) == discriminant(&next.fact) && old.weight == next.weight
        };
        let is_new = kept.iter().all(|old| old.fact != next.fact);
        if is_new && kept.iter().filter(is_alike).count() < room {
            kept.push(next);
        }
    }
    kept.into_iter().map(|seen| seen.fact.clone()).collect()
}
