//! One submit, one request. An option that would send what an earlier step sent is withheld, unless
//! the values differ, the page has moved on, or the aim asks for a repeat.

use super::Progress;
use super::history::Step;
use super::sent::{Answer, Sent};
use super::submit::{OptionKeys, Submit, Trigger, landmark, place};
use crate::aim::cues::may_only_check;
use crate::aim::repetition::{Repeat, asked_of, commands, is_stepper, names_both, only_moves_on};
use crate::page::{Choice, Page};
use crate::protocol::Verb;
use crate::text::words::share_a_term;
use std::collections::HashSet;

pub enum Ruling {
    /// No earlier write has to do with the option.
    Unrelated,
    Allowed,
    Withheld,
}

/// A step whose write the app has, or may have.
struct Sending<'a> {
    /// Its index in the history.
    at: usize,
    step: &'a Step,
    submit: &'a Submit,
    /// These count the dialogs and the waits that followed the step.
    sent: Sent,
    changed: bool,
    replaced: bool,
    /// The steps after those.
    since: &'a [Step],
}

impl<'a> Sending<'a> {
    fn at(steps: &'a [Step], at: usize) -> Option<Self> {
        let step = &steps[at];
        let follows = |later: &&Step| match later.verb {
            Verb::Wait | Verb::Accept | Verb::Dismiss => true,
            // To a file chooser.
            Verb::Upload => later.name.is_none(),
            _ => false,
        };
        let followers = steps[at + 1..].iter().take_while(follows).count();
        let (run, since) = steps[at..].split_at(1 + followers);
        let effects = || run.iter().filter_map(|step| step.effect.as_ref());
        let told = || run.iter().filter_map(Step::sent);
        let last = told().rfind(|sent| sent.answer != Answer::Unasked)?;
        (last.answer != Answer::Refused).then_some(Sending {
            at,
            step,
            submit: step.submit.as_ref()?,
            sent: Sent {
                by_form: told().any(|sent| sent.by_form),
                place: told().next_back()?.place,
                ..*last
            },
            changed: effects().any(|effect| effect.changed),
            replaced: effects().any(|effect| effect.replaced),
            since,
        })
    }

    fn all(steps: &'a [Step]) -> Vec<Self> {
        let sendings = (0..steps.len()).filter_map(|at| Sending::at(steps, at));
        sendings.collect()
    }

    fn is_pending(&self) -> bool {
        self.sent.answer == Answer::Pending
    }

    fn was_edited(&self) -> bool {
        let edits = |step: &Step| step.verb.edits() || matches!(step.verb, Verb::Run | Verb::Drag);
        self.since.iter().any(edits)
    }

    fn clicks_since(&self) -> impl Iterator<Item = &'a Step> {
        use Verb::{Click, ControlClick, DoubleClick, RightClick, ShiftClick};
        self.since.iter().filter(|step| {
            let is_click = matches!(
                step.verb,
                Click | ControlClick | DoubleClick | RightClick | ShiftClick
            );
            is_click && step.effect.as_ref().is_some_and(|effect| effect.changed)
        })
    }
}

/// An option on the menu that may send a write.
struct SendingOption<'a> {
    choice: &'a Choice,
    trigger: Trigger<'a>,
    keys: Vec<u64>,
    name: &'a str,
}

impl SendingOption<'_> {
    fn is_among(&self, keys: &[u64]) -> bool {
        self.keys.iter().any(|key| keys.contains(key))
    }

    /// It has the name of the control that sent, and is another.
    fn is_twin_in(&self, sending: &Sending) -> bool {
        sending.step.name.as_deref() == Some(self.name) && !self.is_among(&sending.submit.own)
    }
}

pub struct Guard<'a> {
    progress: &'a Progress,
    page: &'a Page,
    sendings: Vec<Sending<'a>>,
    /// Absent while nothing has been sent.
    keys: Option<OptionKeys<'a>>,
    landmarks: HashSet<u64>,
}

impl<'a> Guard<'a> {
    pub fn new(progress: &'a Progress, page: &'a Page) -> Self {
        let sendings = Sending::all(&progress.steps);
        Guard {
            progress,
            page,
            keys: (!sendings.is_empty()).then(|| OptionKeys::new(page)),
            landmarks: page.nodes.iter().filter_map(landmark).collect(),
            sendings,
        }
    }

    pub fn rule_on(&self, choice: &Choice) -> Ruling {
        let Some((keys, trigger)) = self.keys.as_ref().zip(Trigger::of(self.page, choice)) else {
            return Ruling::Unrelated;
        };
        let option = SendingOption {
            choice,
            trigger,
            keys: keys.of(trigger),
            name: trigger.control().map_or("", |control| &control.name),
        };
        let is_alike = |sending: &&Sending| self.is_same_way(sending, &option);
        let alike: Vec<&Sending> = self.sendings.iter().filter(is_alike).collect();
        if alike.is_empty() {
            return Ruling::Unrelated;
        }
        let is_repeated = |sending: &&Sending| !self.is_other_work(sending, &option, &alike);
        let repeated: Vec<&Sending> = alike.iter().copied().filter(is_repeated).collect();
        if repeated.is_empty() || self.is_asked_for(&option, &repeated) {
            Ruling::Allowed
        } else {
            Ruling::Withheld
        }
    }

    /// The option is the one that sent, or would set off the same.
    fn is_same_way(&self, sending: &Sending, option: &SendingOption) -> bool {
        let Sending { step, submit, .. } = sending;
        // A button may change its label while it waits for the answer.
        let is_focused = option
            .choice
            .node(self.page)
            .is_some_and(|node| node.focused);
        let is_waiting = sending.is_pending() && sending.since.is_empty() && is_focused;
        if option.is_among(&submit.own) || (is_waiting && step.verb == option.choice.verb) {
            return true;
        }
        let peers = if sending.sent.by_form {
            &submit.form_peers
        } else {
            &submit.script_peers
        };
        let are_two_tasks = || {
            let are_clicks = step.verb == Verb::Click && option.choice.verb == Verb::Click;
            let part = self.page.spell_out(self.progress.part_text());
            are_clicks && names_both(&part, &step.sentence, &option.choice.description)
        };
        option.is_among(peers) && !are_two_tasks()
    }

    /// The same control would send something else by now.
    fn is_other_work(&self, sending: &Sending, option: &SendingOption, alike: &[&Sending]) -> bool {
        let has_same_values = option.trigger.values(self.page) == sending.submit.values;
        let was_used = sending.was_edited() || sending.clicks_since().next().is_some();
        let is_alike = |other: &Sending| alike.iter().any(|same| same.at == other.at);
        // Something else was sent since, which may have undone this.
        let is_overtaken =
            (self.sendings.iter()).any(|other| other.at > sending.at && !is_alike(other));
        let is_typed = |at: usize| {
            let field = &self.page.nodes[at];
            field.input_type.is_free_text() && !field.value.is_empty()
        };
        // A pager outside a form has nothing to do with what is typed on its page.
        let node = option.choice.node(self.page);
        let is_pager = only_moves_on(option.name) && node.is_some_and(|node| node.form == 0);
        let stands_as_sent = !is_pager
            && has_same_values
            && !was_used
            && option.trigger.fields(self.page).any(is_typed);

        (was_used && !has_same_values)
            || (is_overtaken && sending.was_edited())
            || self.is_elsewhere(sending, option)
            || self.has_new_subject(sending, option)
            || (!stands_as_sent && self.has_moved_on(sending, option))
            || (is_stepper(option.name) && sending.changed && !sending.is_pending())
    }

    fn is_elsewhere(&self, sending: &Sending, option: &SendingOption) -> bool {
        let here = place(self.page);
        // A link that went somewhere may be followed there again.
        let node = option.choice.node(self.page);
        let is_link = node.is_some_and(|node| node.leads_somewhere());
        here != sending.sent.place && (here != sending.submit.place || is_link)
    }

    /// A click since then has turned to another thing, as by opening another row's dialog.
    fn has_new_subject(&self, sending: &Sending, option: &SendingOption) -> bool {
        let earlier = &self.progress.steps[..=sending.at];
        let part = self.page.spell_out(self.progress.part_text());
        let is_in_layer = option.trigger.is_in_layer(self.page);
        let is_new = |click: &&Step| !earlier.iter().any(|step| step.sentence == click.sentence);
        let turns = |click: &Step| {
            let was_in_layer = click
                .submit
                .as_ref()
                .is_some_and(|submit| submit.is_in_layer);
            let lead_up = &earlier[..sending.at];
            let has_twin_before = lead_up.iter().any(|step| step.name == click.name);
            let is_named = share_a_term(click.name.as_deref().unwrap_or_default(), &part);
            let replaced = click.effect.as_ref().is_some_and(|effect| effect.replaced);
            (is_in_layer && !was_in_layer) || has_twin_before || (is_named && replaced)
        };
        let sent_nothing = |click: &&Step| {
            click
                .sent()
                .is_none_or(|sent| sent.answer == Answer::Unasked)
        };
        let is_lead_up = |click: &&Step| click.name != sending.step.name || sent_nothing(click);
        sending
            .clicks_since()
            .filter(is_new)
            .filter(is_lead_up)
            .any(turns)
    }

    /// The page has gone on to its next step, or shows another record.
    fn has_moved_on(&self, sending: &Sending, option: &SendingOption) -> bool {
        let has_lost = |marks: &[u64]| marks.iter().any(|mark| !self.landmarks.contains(mark));
        if has_lost(&sending.submit.fields) {
            return true;
        }
        let has_new_address = place(self.page) != sending.submit.place;
        let has_turned = sending.replaced && (has_new_address || only_moves_on(option.name));
        !sending.is_pending() && (has_turned || has_lost(&sending.submit.headings))
    }

    /// Whether the current part asks to send the same once more.
    fn is_asked_for(&self, option: &SendingOption, repeated: &[&Sending]) -> bool {
        let part = self.progress.part_text();
        let is_here = |sending: &&&Sending| sending.step.part == self.progress.part();
        let times_here = repeated.iter().filter(is_here).count();
        let Some(last) = repeated.last() else {
            return true;
        };
        match asked_of(part, option.name) {
            Some(Repeat::Times(times)) => times_here < times,
            Some(_) if times_here == 0 => true,
            Some(Repeat::Again) => repeated.len() < 2,
            Some(Repeat::AsNeeded) => last.changed && !last.is_pending(),
            Some(Repeat::All) => repeated.iter().all(|sending| option.is_twin_in(sending)),
            Some(Repeat::Another) => false,
            None => times_here == 0 && !may_only_check(part) && self.is_own_task(option, last),
        }
    }

    /// A later part calls for the control itself, or has filled in its form anew.
    fn is_own_task(&self, option: &SendingOption, last: &Sending) -> bool {
        let part = self.progress.part_text();
        let is_its_field = |step: &Step| {
            let mut fields = option.trigger.fields(self.page);
            let is_named =
                |at| self.page.control_at(at).map(|field| &field.name) == step.name.as_ref();
            step.verb.edits() && fields.any(is_named)
        };
        let is_overtaken = self.sendings.iter().any(|other| other.at > last.at);
        let description = &option.choice.description;
        if option.trigger.control().is_none() {
            return share_a_term(description, part);
        }
        let names_twin = option.is_twin_in(last)
            && names_both(&self.progress.aim.text(), &last.step.sentence, description);
        commands(part, option.name)
            || names_twin
            || last.since.iter().any(is_its_field)
            || (is_overtaken && share_a_term(option.name, part))
    }
}

impl Progress {
    /// What went out twice in one part unasked, by a way that the page gave no sign of.
    pub(super) fn double_writes(&self) -> Vec<String> {
        let sendings = Sending::all(&self.steps);
        let warning = |(first, second): (&Sending, &Sending)| {
            let name = second.step.name.as_deref().unwrap_or_default();
            let part = self.aim.parts.get(second.step.part)?;
            let is_meant = first.step.part != second.step.part
                || is_stepper(name)
                || only_moves_on(name)
                || first.submit.headings != second.submit.headings
                || asked_of(part, name).is_some();
            let (earlier, later) = (&first.step.sentence, &second.step.sentence);
            (second.sent.repeats && !is_meant)
                .then(|| format!("`{later}` sent the same request as `{earlier}`"))
        };
        let pairs = sendings.iter().zip(sendings.iter().skip(1));
        pairs.filter_map(warning).collect()
    }
}
