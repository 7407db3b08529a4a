//! Whether an action is the current part's own work, a repeat, or a later part's.

use super::Progress;
use super::history::{Step, key_of};
use super::repeats::can_submit;
use super::submit::{landmark, place};
use crate::aim::purpose::Purpose;
use crate::aim::repetition::{
    Repeat, asked_of, commands, count_of_things, is_stepper, may_take_more_than, only_moves_on,
};
use crate::page::{Choice, Page};
use crate::protocol::{Argument, Verb};
use crate::text::keys::moves_by_steps;
use crate::text::names::{mentions_input, steps_through};
use crate::text::words::share_a_term;

/// How an action would go over what the part has done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Again {
    /// It does once more what has just had its effect, and nothing asks for that.
    Unasked,
    /// The page has changed enough for it to be new work, or the part may take more than one.
    Perhaps,
    /// It is of a kind that is rightly done many times, as "Next" is.
    Stepping,
}

/// What code can see that a part has left to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unfinished {
    /// It says how many, and fewer were done.
    Surely,
    /// Another row or an empty field is there, which may be for a later part.
    Perhaps,
}

fn name_of<'a>(page: &'a Page, choice: &Choice) -> &'a str {
    choice.control(page).map_or("", |control| &control.name)
}

fn only_steps(page: &Page, choice: &Choice) -> bool {
    use Verb::*;
    let name = name_of(page, choice);
    match choice.verb {
        ScrollDown | ScrollUp | Hover | Reload | SwitchTab | CloseTab => true,
        Press | Shortcut => {
            matches!(&choice.argument, Some(Argument::Text(keys)) if moves_by_steps(keys))
        }
        _ => steps_through(name) || is_stepper(name) || only_moves_on(name),
    }
}

/// The same key in another control, or a link of the same name on the page that it opened.
fn is_same_elsewhere(step: &Step, page: &Page, choice: &Choice) -> bool {
    let has_opened = step.effect.iter().any(|effect| effect.opened.is_some());
    let is_namesake = step.verb == choice.verb
        && choice
            .control(page)
            .is_some_and(|control| step.is_on(control));
    (step.key().is_some() && step.key() == key_of(choice.verb, &choice.description))
        || (has_opened && is_namesake && is_link(page, choice))
}

fn is_link(page: &Page, choice: &Choice) -> bool {
    choice.verb == Verb::Click && choice.node(page).is_some_and(|node| node.leads_somewhere())
}

/// The page has gone on to another step of a form, or to another record.
fn has_moved_on(step: &Step, page: &Page) -> bool {
    step.submit.as_ref().is_some_and(|submit| {
        let is_gone = |mark: &u64| !page.nodes.iter().any(|node| landmark(node) == Some(*mark));
        submit.place != place(page) || submit.fields.iter().chain(&submit.headings).any(is_gone)
    })
}

impl Progress {
    /// The steps that worked, without the waits and the answers to dialogs.
    fn deeds(&self) -> impl DoubleEndedIterator<Item = &Step> {
        let is_deed = |step: &&Step| !step.only_follows();
        let may_retry = !self.may_expect_refusal();
        let was_refused = move |step: &Step| {
            (may_retry || step.part != self.part)
                && step
                    .complaint()
                    .is_some_and(|complaint| complaint.is_refusal)
        };
        (self.steps.iter().filter(is_deed)).filter(move |step| step.ran() && !was_refused(step))
    }

    fn deeds_in_part(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.deeds().filter(|step| step.part == self.part)
    }

    pub fn shares_a_term(&self, part: usize, page: &Page, choice: &Choice) -> bool {
        let text = &self.aim.parts[part];
        let words = format!("{text} {}", page.spell_out(text));
        (choice.texts(page).iter()).any(|text| share_a_term(text, &words))
    }

    /// The part names the choice as its gesture, or tells to use its control.
    pub fn calls_for(&self, part: usize, page: &Page, choice: &Choice) -> bool {
        let name = name_of(page, choice);
        let is_commanded = || {
            self.aim.purpose(part) == Purpose::Task
                && !name.is_empty()
                && commands(&self.aim.parts[part], name)
        };
        self.aim.gestures(part).name(page, choice) || is_commanded()
    }

    fn is_only_for_later(
        &self,
        page: &Page,
        choice: &Choice,
        claims: impl Fn(usize) -> bool,
    ) -> bool {
        let is_own = || match self.is_carried_out(page) {
            true => false,
            false => {
                self.gestures().name(page, choice) || self.shares_a_term(self.part, page, choice)
            }
        };
        (self.part + 1..self.aim.parts.len()).any(claims) && !is_own()
    }

    /// A later part names it as its gesture, and the current one has no word for it.
    pub fn is_later_gesture(&self, page: &Page, choice: &Choice) -> bool {
        self.is_only_for_later(page, choice, |part| {
            self.aim.gestures(part).name(page, choice)
        })
    }

    /// The same, for a later part that tells to use its control in any words.
    pub fn is_called_for_later(&self, page: &Page, choice: &Choice) -> bool {
        self.is_only_for_later(page, choice, |part| self.calls_for(part, page, choice))
    }

    /// `None` for new work, and for a repeat that the part asks for.
    pub fn again(&self, page: &Page, choice: &Choice) -> Option<Again> {
        let sentence = choice.sentence();
        let undoes = |step: &Step| {
            let toggle = |at| Choice::toggle(page, at, step.verb).description;
            step.verb.toggles()
                && choice.verb.toggles()
                && choice.control.map(toggle).as_ref() == Some(&step.sentence)
        };
        // Before its value is chosen, to fill a field that is full is to fill it again.
        let is_refill = choice.lacks_value()
            && choice
                .node(page)
                .is_some_and(|field| !field.value.is_empty());
        let latest = self.deeds_in_part().next_back();
        let is_same = |step: &&Step| {
            let is_latest = latest.is_some_and(|latest| std::ptr::eq(latest, *step));
            step.sentence == sentence
                || (is_refill && step.option() == sentence)
                || (is_latest && is_same_elsewhere(step, page, choice))
        };
        let times = self.deeds_in_part().filter(is_same).count();
        if times == 0 {
            return self.deeds_in_part().any(undoes).then_some(Again::Perhaps);
        }
        let (part, name) = (page.spell_out(self.part_text()), name_of(page, choice));
        let last = latest.filter(is_same);
        let is_still_to_type = |value: &Argument| {
            self.part_text().contains(&value.to_string()) && !self.has_typed(value)
        };
        match (asked_of(&part, name), last) {
            (Some(Repeat::Times(wanted)), _) if times < wanted => None,
            (Some(Repeat::Times(_)), _) => Some(Again::Unasked),
            (Some(Repeat::Again), _) if times < 2 => None,
            (Some(Repeat::AsNeeded | Repeat::All), _) => None,
            _ if is_refill && choice.values.iter().any(is_still_to_type) => Some(Again::Perhaps),
            _ if choice.verb.edits() && self.may_need_correcting() => None,
            (_, None) if choice.verb.edits() => Some(Again::Perhaps),
            // To begin the part anew is a repeat. To confirm a second deletion is not.
            (_, None) => self
                .deeds_in_part()
                .next()
                .filter(is_same)
                .map(|_| Again::Stepping),
            (_, Some(_)) if choice.verb.edits() => Some(Again::Unasked),
            (_, Some(_)) if only_steps(page, choice) => Some(Again::Stepping),
            (_, Some(_)) if may_take_more_than(times, &part) => Some(Again::Perhaps),
            (_, Some(last))
                if last.key().is_none()
                    && (has_moved_on(last, page) || last.sentence != sentence) =>
            {
                Some(Again::Perhaps)
            }
            (_, Some(_)) => Some(Again::Unasked),
        }
    }

    pub fn has_unsent_edits(&self) -> bool {
        let last = self.deeds_in_part().next_back();
        last.is_some_and(|last| last.verb.edits() && !last.submitted())
    }

    /// It would leave the page, with what the part has just set there unsent.
    pub fn drops_edits(&self, page: &Page, choice: &Choice) -> bool {
        let is_named =
            self.calls_for(self.part, page, choice) || only_moves_on(name_of(page, choice));
        let leaves = choice.verb == Verb::Back || is_link(page, choice);
        leaves && !is_named && self.has_unsent_edits()
    }

    fn may_need_correcting(&self) -> bool {
        let has_lost = |step: &Step| step.effect.iter().any(|effect| effect.lost_characters);
        self.steps_in_part()
            .any(|step| step.complaint().is_some() || has_lost(step))
    }

    /// It would only do again what ended the part before, and this part does not ask for that.
    pub(super) fn repeats_last_part(&self, page: &Page, choice: &Choice) -> bool {
        let is_it = |last: &&Step| last.part < self.part && last.option() == choice.description;
        let Some(last) = self.deeds().next_back().filter(is_it) else {
            return false;
        };
        if choice.verb.types() {
            let is_full = choice
                .node(page)
                .is_some_and(|field| !field.value.is_empty());
            let has_own_value = choice
                .values
                .iter()
                .any(|value| self.part_text().contains(&value.to_string()));
            return is_full
                && !has_own_value
                && !self.shares_a_term(self.part, page, choice)
                && last.complaint().is_none();
        }
        let name = name_of(page, choice);
        let is_asked_for = self.calls_for(self.part, page, choice)
            || (choice.control.is_none() && share_a_term(&choice.description, self.part_text()))
            || asked_of(self.part_text(), name).is_some()
            || (self.gestures().is_empty()
                && (only_steps(page, choice) || has_moved_on(last, page)));
        let may_act =
            last.submit.is_some() || can_submit(page, choice) || choice.verb == Verb::Back;
        may_act && last.had_effect() && !is_asked_for
    }

    /// `menu` is what is on offer now.
    pub fn unfinished(&self, page: &Page, menu: &[Choice]) -> Option<Unfinished> {
        let last = self.deeds_in_part().next_back()?;
        if self.is_carried_out(page) {
            return None;
        }
        let part = page.spell_out(self.part_text());
        let is_short = |step: &Step| {
            let name = step.name.as_deref()?;
            let is_alike = |other: &&Step| other.verb == step.verb && other.name == step.name;
            let done = self.deeds_in_part().filter(is_alike).count();
            let offers = || {
                menu.iter()
                    .filter(|choice| choice.verb == step.verb && name_of(page, choice) == name)
            };
            let has_twin = offers().any(|choice| choice.description != step.option());
            match (asked_of(&part, name), count_of_things(&part)) {
                (Some(Repeat::Times(wanted)), _) if wanted != usize::MAX => {
                    (done < wanted && offers().next().is_some()).then_some(Unfinished::Surely)
                }
                (Some(Repeat::All), Some(wanted)) => {
                    (done < wanted && has_twin).then_some(Unfinished::Surely)
                }
                (_, Some(wanted)) => (done < wanted && has_twin).then_some(Unfinished::Perhaps),
                (Some(Repeat::All | Repeat::AsNeeded), None) => {
                    has_twin.then_some(Unfinished::Perhaps)
                }
                _ => None,
            }
        };
        let has_empty_field = || menu.iter().any(|choice| self.awaits_value(page, choice));
        (self.deeds_in_part().rev().find_map(is_short))
            .or_else(|| (last.verb.edits() && has_empty_field()).then_some(Unfinished::Perhaps))
    }

    /// The current part has typed it.
    fn has_typed(&self, value: &Argument) -> bool {
        let ending = format!(" with {value}");
        (self.deeds_in_part()).any(|step| step.verb.types() && step.sentence.ends_with(&ending))
    }

    /// The part has a use for the value: it names it, or no part does and none has typed it.
    pub fn is_left(&self, value: &Argument) -> bool {
        let written = value.to_string();
        if self.part_text().contains(&written) {
            return !self.has_typed(value);
        }
        let is_typed = |step: &Step| step.verb.types() && step.sentence.ends_with(&written);
        !self.aim.parts.iter().any(|part| part.contains(&written)) && !self.deeds().any(is_typed)
    }

    /// An empty field that goes with an input which is left.
    pub fn awaits_value(&self, page: &Page, choice: &Choice) -> bool {
        let Some(field) = choice.node(page).filter(|field| field.value.is_empty()) else {
            return false;
        };
        choice.values.iter().any(|value| match value {
            Argument::Name(input) => {
                self.is_left(value)
                    && (field.required || mentions_input(name_of(page, choice), input))
            }
            _ => false,
        })
    }
}
