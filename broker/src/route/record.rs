//! Turns what an attempt did into a route.

use super::fact::{self, Fact, Seen, Weight, pattern_of};
use super::target::is_meant;
use super::{Named, Route, RouteStep, pattern};
use crate::attempt::{Subject, quotations};
use crate::page::{Page, Relevance, best_first};
use crate::words::contains_phrase;
use decision_broker_proto::v1::Verb;
use lazy_regex::regex_is_match;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How many texts of one kind a step keeps. Where more than this appeared, none of them stands out.
const MAX_TEXTS: usize = 6;
const MAX_SEEN: usize = 60;

/// A step on its way into a route.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draft {
    /// Its `effect` is the earlier route's, if it stands for a step of that.
    pub step: RouteStep,
    /// What was seen this time, most telling first. Absent if all that the route expected was.
    pub seen: Option<Vec<Seen>>,
    /// The fingerprint of the page that it was taken on.
    pub page: u64,
    /// The page showed no change, but the control's own markup did, as with a selected swatch.
    pub stirred: bool,
}

fn is_telling(seen: &Seen, aim: &str) -> bool {
    match &seen.fact {
        Fact::Text(text) => is_meant(text, aim) || regex_is_match!(r"\p{Sc}", text),
        Fact::Gone(text) => is_meant(text, aim),
        _ => false,
    }
}

impl Draft {
    pub fn add(&mut self, more: Vec<Seen>, aim: &str) {
        let seen = self.seen.get_or_insert_default();
        for it in more {
            match &it.fact {
                Fact::Text(_) if it.is_flash => {
                    seen.retain(|old| old.fact != it.fact);
                    seen.push(it);
                }
                // What came and went within the step, such as a spinner's text, was no effect of it.
                Fact::Gone(text) if seen.iter().any(|old| old.fact == Fact::Text(text.clone())) => {
                    seen.retain(|old| old.fact != Fact::Text(text.clone()))
                }
                Fact::Path(_) | Fact::Holds(_) => {
                    seen.retain(|old| std::mem::discriminant(&old.fact) != std::mem::discriminant(&it.fact));
                    seen.push(it);
                }
                _ if seen.len() < 20 * MAX_SEEN || is_telling(&it, aim) => seen.push(it),
                _ => {}
            }
        }
        seen.sort_by_cached_key(|it| (it.weight > Weight::Heading, !is_telling(it, aim), it.weight));
        seen.dedup();
        seen.truncate(MAX_SEEN);
    }

    fn verb(&self) -> Verb {
        self.step.action.as_ref().map_or(Verb::Unspecified, |action| action.verb)
    }

    fn saw(&self, test: impl Fn(&Seen) -> bool) -> bool {
        self.seen.as_ref().is_none_or(|seen| seen.iter().any(test))
    }

    pub fn had_effect(&self) -> bool {
        self.stirred || self.leaves_a_mark() || self.saw(|it| it.fact == Fact::Changed)
    }

    /// An edit counts even if the field held the value already, since another user's may not.
    fn leaves_a_mark(&self) -> bool {
        let acts_unseen = !matches!(
            self.verb(),
            Verb::Click | Verb::Press | Verb::Hover | Verb::ScrollDown | Verb::ScrollUp | Verb::SwitchTab
        );
        acts_unseen
            || self.saw(|it| {
                it.fact == Fact::Submitted || (matches!(it.fact, Fact::Text(_)) && it.weight == Weight::Notice)
            })
    }

    /// The step as the route will hold it.
    fn step(&self, is_last: bool, aim: &str) -> RouteStep {
        let Some(seen) = &self.seen else { return self.step.clone() };
        // What a scroll brings into view depends on the window's size.
        let scrolls = matches!(self.verb(), Verb::ScrollDown | Verb::ScrollUp);
        let is_incidental =
            |fact: &Fact| fact.is_initials(aim) || (scrolls && matches!(fact, Fact::Text(_) | Fact::Gone(_)));
        // A notice such as "unsaved edits" comes by a timer, after whichever edit is then the latest.
        let is_on_the_way = !is_last && self.verb() == Verb::Fill && !self.saw(|it| it.fact == Fact::Submitted);
        let is_passing = |it: &Seen| {
            it.is_flash || (is_on_the_way && matches!(it.fact, Fact::Text(_)) && it.weight == Weight::Notice)
        };
        let is_lasting = |it: &&Seen| !is_passing(it) && !is_incidental(&it.fact);
        let lasting: Vec<Seen> = seen.iter().filter(is_lasting).cloned().collect();
        let effect = self.effect(&lasting, is_last, aim);
        let flashes = seen.iter().filter(|it| is_passing(it)).map(|it| it.fact.clone()).take(MAX_TEXTS).collect();
        let named = |fact: &Fact| {
            let Fact::Text(name) = fact else { return None };
            let role = lasting.iter().find(|it| fact.is_met_by(&it.fact))?.role.clone()?;
            Some(Named { name: name.clone(), role })
        };
        // A notice says how the action went, whatever it was done to. A drag's also says from where to where.
        let is_data =
            |it: &Seen| it.weight >= Weight::Heading || (it.weight == Weight::Notice && self.verb() == Verb::Drag);
        let may_vary = |fact: &&Fact| {
            matches!(fact, Fact::Text(_) | Fact::Gone(_))
                && lasting.iter().any(|it| fact.is_met_by(&it.fact) && is_data(it))
        };
        let varying = effect.iter().filter(may_vary).cloned().collect();
        RouteStep { named: effect.iter().filter_map(named).collect(), effect, flashes, varying, ..self.step.clone() }
    }

    /// The facts to expect next time. A step that ends a part, or submits, must show much more than one on the way.
    fn effect(&self, seen: &[Seen], is_last: bool, aim: &str) -> Vec<Fact> {
        let has = |test: &dyn Fn(&Seen) -> bool| seen.iter().any(test);
        let is_text = |it: &Seen| matches!(it.fact, Fact::Text(_));
        let moved = has(&|it| matches!(it.fact, Fact::Path(_)));
        let matters = is_last || has(&|it| it.fact == Fact::Submitted);
        let is_announced = has(&|it| is_text(it) && it.weight <= Weight::Heading);
        let count = |weight| seen.iter().filter(|it| is_text(it) && it.weight == weight).count();
        let is_all_there_is = |weight| {
            !moved
                && !is_announced
                && count(weight) <= MAX_TEXTS
                && (weight == Weight::Plain || count(Weight::Plain) == 0)
        };
        let is_edit = has(&|it| matches!(it.fact, Fact::Holds(_)));
        let mut room = [MAX_TEXTS, MAX_TEXTS, 1, MAX_TEXTS, MAX_TEXTS, MAX_TEXTS];
        let mut effect: Vec<Fact> = Vec::new();
        for it in seen {
            let is_wanted = match (&it.fact, it.weight) {
                (Fact::Changed, _) => !is_edit,
                (Fact::Gone(_), _) => matters && !moved && is_telling(it, aim),
                (Fact::Text(_), Weight::Heading) => matters || !moved,
                (Fact::Text(_), Weight::Plain) => matters && (is_telling(it, aim) || is_all_there_is(it.weight)),
                (Fact::Text(_), Weight::Label) => {
                    matters && ((!moved && is_telling(it, aim)) || is_all_there_is(it.weight))
                }
                _ => true,
            };
            let slot = match it.fact {
                Fact::Text(_) => room.get_mut(it.weight as usize),
                Fact::Gone(_) => room.last_mut(),
                _ => None,
            };
            if is_wanted
                && !effect.contains(&it.fact)
                && slot.is_none_or(|left| left.checked_sub(1).map(|less| *left = less).is_some())
            {
                effect.push(it.fact.clone());
            }
        }
        self.learn(effect, seen, aim)
    }

    /// Joins each fact with its counterpart from the earlier run. Plain text that differs between two passing runs is
    /// somebody's own, and is let go if a notice or heading that both showed remains.
    fn learn(&self, effect: Vec<Fact>, seen: &[Seen], aim: &str) -> Vec<Fact> {
        let joined = |new: &Fact| {
            self.step.effect.iter().find_map(|old| match (old, new) {
                _ if old.is_met_by(new) => Some(old.clone()),
                (Fact::Text(old), Fact::Text(new)) if !is_meant_exactly(old, aim) => {
                    pattern::join(old, new).map(Fact::Text)
                }
                (Fact::Path(old), Fact::Path(new)) => pattern::join_paths(old, new).map(Fact::Path),
                _ => None,
            })
        };
        let is_plain = |fact: &Fact| seen.iter().any(|it| it.fact == *fact && it.weight >= Weight::Plain);
        let is_borne_out =
            effect.iter().any(|fact| matches!(fact, Fact::Text(_)) && !is_plain(fact) && joined(fact).is_some());
        let is_own = |fact: &Fact| {
            is_borne_out && is_plain(fact) && seen.iter().any(|it| it.fact == *fact && !is_telling(it, aim))
        };
        effect.iter().filter_map(|fact| joined(fact).or_else(|| (!is_own(fact)).then(|| fact.clone()))).collect()
    }
}

/// The aim states one of the text's numbers, so that number may not vary.
fn is_meant_exactly(text: &str, aim: &str) -> bool {
    lazy_regex::regex!(r"\d+").find_iter(text).any(|number| contains_phrase(aim, number.as_str()))
}

/// What a part that took no action found on the page. Absence and the state of a control cannot be shown by a text.
pub fn check(part: usize, wording: &str, page: &Page, flashed: &[String], aim: &str) -> RouteStep {
    let needs_more = regex_is_match!(
        r"(?i)\b(no|not|never|none|without|gone|hidden|absent|empty|only|exactly|(dis|en)abled|(un)?(checked|ticked)|selected|first|last|sorted)\b|n't",
        &crate::attempt::outside_quotes(wording)
    );
    let texts: Vec<&str> =
        fact::shown(&page.recap).map(|(text, _)| text).chain(flashed.iter().map(String::as_str)).collect();
    let quoted = quotations(wording);
    let says_all =
        |subject: &Subject| quoted.iter().all(|phrase| contains_phrase(subject.on(page), &page.spell_out(phrase)));
    let subjects: Vec<Subject> = Subject::all_in(wording).collect();
    let sentence = format!("Check: {wording}");
    let of_subjects = subjects.iter().filter(|it| says_all(it)).map(|&subject| fact::of_subject(subject, page, aim));
    let of_subjects: Vec<Fact> = of_subjects.collect();
    if !of_subjects.is_empty()
        && quoted.len() == 1
        && !needs_more
        && !texts.iter().any(|text| contains_phrase(text, quoted[0]))
    {
        return RouteStep { part, sentence, effect: of_subjects, ..RouteStep::default() };
    }
    let mut bearing: Vec<&str> = quoted
        .iter()
        .filter_map(|phrase| {
            texts
                .iter()
                .find(|text| contains_phrase(text, phrase) || contains_phrase(text, &page.spell_out(phrase)))
                .copied()
        })
        .collect();
    let is_all_quoted = !quoted.is_empty() && bearing.len() == quoted.len();
    if bearing.is_empty() {
        // A lone letter is somebody's initial, even if the wording has it too.
        let is_initial = |text: &str| regex_is_match!(r"^\p{Lu}$", text);
        let scores = Relevance::new(wording).score(texts.iter());
        bearing = best_first(&scores)
            .into_iter()
            .filter(|&at| scores[at] > 0.0 && !is_initial(texts[at]))
            .take(MAX_TEXTS)
            .map(|at| texts[at])
            .collect();
    }
    let mut effect: Vec<Fact> = bearing.iter().map(|text| Fact::Text(pattern_of(text, aim))).collect();
    effect.dedup();
    let roles = fact::roles(page);
    let named =
        |text: &&str| Some(Named { name: pattern_of(text, aim), role: crate::words::label(roles.get(text)?, 30) });
    let named = bearing.iter().filter_map(named).collect();
    effect.extend(of_subjects);
    // Shared words alone do not show that a sentence holds.
    if needs_more || !is_all_quoted {
        effect.push(fact::page_hash(page, aim));
    }
    RouteStep { part, sentence, effect, named, ..RouteStep::default() }
}

/// Leaves out what did nothing, and loops that came back to where they began without leaving a mark.
fn without_detours<'a>(drafts: &'a [Draft], parts: &[String]) -> Vec<&'a Draft> {
    let mut kept: Vec<&Draft> = Vec::new();
    for draft in drafts {
        let own_part = |it: &&Draft| it.step.part == draft.step.part;
        let is_harmless =
            |it: &&Draft| own_part(it) && !it.leaves_a_mark() && it.saw(|seen| seen.fact == Fact::Changed);
        let lap = kept.len() - kept.iter().rev().copied().take_while(is_harmless).count();
        if let Some(at) = kept[lap..].iter().position(|it| it.page == draft.page) {
            kept.truncate(lap + at);
        }
        let target = draft.step.action.as_ref().and_then(|action| action.target.as_ref());
        // Copying, downloading and drawing show nothing in the tree.
        let is_asked_for = target
            .zip(parts.get(draft.step.part))
            .is_some_and(|(target, part)| contains_phrase(&part.to_lowercase(), &target.name.to_lowercase()));
        let is_all_there_is =
            target.is_some() && !drafts.iter().filter(own_part).any(|it| it.step.action.is_some() && it.had_effect());
        if draft.had_effect() || is_asked_for || is_all_there_is {
            kept.push(draft);
        }
    }
    kept
}

/// `start` holds the patterns of all that the starting page showed.
pub fn route(blank: &Route, drafts: &[Draft], start: &BTreeSet<Box<str>>, aim: &str) -> Route {
    let kept = without_detours(drafts, &blank.parts);
    let step = |(at, draft): (usize, &&Draft)| {
        let is_last = kept.get(at + 1).is_none_or(|next| next.step.part != draft.step.part);
        draft.step(is_last, aim)
    };
    let steps: Vec<RouteStep> = kept.iter().enumerate().map(step).collect();
    let is_news = |fact: &Fact| match fact {
        Fact::Text(text) => !start.iter().any(|shown| pattern::matches(text, shown)),
        Fact::Path(path) => *path != blank.path,
        _ => false,
    };
    let actions = || steps.iter().filter(|step| step.action.is_some());
    let has_evidence = actions().next_back().is_some_and(|last| {
        let shows = |test: fn(&Fact) -> bool| last.effect.iter().any(test);
        let ends_in_edit =
            last.effect.iter().any(|fact| matches!(fact, Fact::Holds(value) if !start.contains(value.as_str())));
        // Opening a form is no evidence that it was sent, so what is new must come from a submit or from the last step.
        let counts = |step: &&RouteStep| std::ptr::eq(*step, last) || step.effect.contains(&Fact::Submitted);
        ends_in_edit
            || (shows(|fact| matches!(fact, Fact::Text(_) | Fact::Path(_)))
                && actions().filter(counts).flat_map(|step| &step.effect).any(is_news))
    });
    Route { steps, has_evidence, ..blank.clone() }
}
