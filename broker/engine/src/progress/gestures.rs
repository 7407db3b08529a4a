//! Which of the gestures that a part names have been made.

use super::Progress;
use super::history::{NamedGesture, Step};
use crate::aim::cues::is_like_a_label;
use crate::aim::gestures::Gestures;
use crate::aim::instruction::{CLICKS, Instruction, Naming};
use crate::page::{Choice, Control, Page, is_called};
use crate::protocol::{Argument, Role, Toggle, Verb};
use crate::text::exact::{Fit, fits_somehow};
use crate::text::masks::masks;
use crate::text::words::words;

/// How many of the nodes in a control are read for its text.
const MAX_INSIDE: usize = 12;

impl Gestures {
    /// The instruction that the choice carries out, or would with the right value.
    fn find(&self, page: &Page, choice: &Choice) -> Option<usize> {
        let fits = |instruction| self.fits(instruction, page, choice);
        self.instructions.iter().position(fits)
    }

    pub fn is_empty(&self) -> bool {
        self.instructions.is_empty()
    }

    pub fn name(&self, page: &Page, choice: &Choice) -> bool {
        self.find(page, choice).is_some()
    }

    /// What the part says to type into the choice's field.
    pub fn value_for<'a>(&'a self, page: &Page, choice: &Choice) -> Option<&'a Argument> {
        match &self.instructions[self.find(page, choice)?] {
            Instruction::Act { argument, .. } => argument
                .as_ref()
                .filter(|value| choice.values.contains(value)),
            _ => None,
        }
    }

    pub(super) fn note(&self, page: &Page, choice: &Choice) -> Option<NamedGesture> {
        let instruction = self.find(page, choice)?;
        let node = choice.node(page);
        let acts = node
            .is_some_and(|node| matches!(node.role, Role::Button | Role::Link) && !node.selected);
        Some(NamedGesture {
            instruction,
            needs_effect: choice.verb == Verb::Drag || (choice.verb == Verb::Click && acts),
        })
    }

    fn fits(&self, instruction: &Instruction, page: &Page, choice: &Choice) -> bool {
        let takes = |argument: &Option<Argument>| {
            argument.is_none() || choice.lacks_value() || choice.argument == *argument
        };
        let is_on = |phrase: &str| {
            let control = choice.control(page);
            control.is_some_and(|control| self.calls(phrase, page, control))
        };
        let is_click = CLICKS.contains(&choice.verb);
        match instruction {
            Instruction::Act {
                verbs,
                name,
                argument,
            } => verbs.contains(&choice.verb) && takes(argument) && is_on(name),
            Instruction::Plain { verb, argument } => choice.verb == *verb && takes(argument),
            Instruction::Choose { option, field } if choice.verb == Verb::Select => {
                let is_option = |name: &str| {
                    fits_somehow(name, option) || fits_somehow(name, &page.spell_out(option))
                };
                let chosen = choice.destination_node(page);
                chosen.is_some_and(|node| is_option(&node.name))
                    && field.as_deref().is_none_or(is_on)
            }
            Instruction::Choose { option, .. } => {
                let only_opens = choice
                    .node(page)
                    .is_some_and(|node| node.editable || node.role == Role::Combobox);
                is_click && choice.verb != Verb::Uncheck && !only_opens && is_on(option)
            }
            Instruction::Press { keys, name } => {
                let is_key = matches!(choice.verb, Verb::Press | Verb::Shortcut);
                (is_key && choice.argument == Some(Argument::text(&keys.pressed)))
                    || (is_click && is_on(name))
            }
            Instruction::Drag {
                source,
                destination,
            } => {
                let is_zone = |zone: &Control| {
                    self.calls(destination, page, zone)
                        || has_words(&zone.describe(), destination, page)
                };
                choice.verb == Verb::Drag
                    && is_on(source)
                    && choice.drop_zone(page).is_some_and(is_zone)
            }
            _ => false,
        }
    }

    /// As in a script's locator, a piece of the name will do, unless another control has it whole.
    fn calls(&self, phrase: &str, page: &Page, control: &Control) -> bool {
        let readings = Naming::readings(phrase);
        let is_named = |control: &Control, fit| {
            readings
                .iter()
                .any(|naming| is_called(page, control, naming, fit))
        };
        if Fit::ALL.into_iter().any(|fit| is_named(control, fit)) {
            return true;
        }
        let node = &page.nodes[control.node];
        let is_entry = matches!(
            node.role,
            Role::Link | Role::Option | Role::MenuItem | Role::Tab | Role::Radio
        );
        let names = [
            &control.label,
            &node.placeholder,
            &node.column,
            &node.hint,
            &node.test_id,
        ];
        let mut names = names.map(String::as_str).join(" ");
        // A field goes by the text around it too, and any other control by the text that it shows.
        names += " ";
        names += &if node.is_field() {
            control.describe()
        } else {
            let inside = page
                .subtree(control.node)
                .take(MAX_INSIDE)
                .map(|at| page.nodes[at].name.as_str());
            inside
                .chain([node.value.as_str()])
                .collect::<Vec<_>>()
                .join(" ")
        };
        // The model says which field without a name is meant, if the words are no more than a label.
        let is_nameless = node.is_field() && control.name.is_empty() && is_like_a_label(phrase);
        let has_piece = |naming: &Naming| {
            let is_there = |place| has_words(&control.describe(), place, page);
            !naming.is_exact
                && (is_nameless || has_words(&names, naming.name, page))
                && naming.place.is_none_or(is_there)
        };
        let is_rival = |other: &Control| {
            page.nodes[other.node].role == node.role && is_named(other, Fit::Whole)
        };
        (self.is_plain || is_entry || node.is_field())
            && readings.iter().any(has_piece)
            && !page.controls.iter().any(is_rival)
    }
}

fn has_words(text: &str, phrase: &str, page: &Page) -> bool {
    let said: Vec<String> = words(text).collect();
    let has_all = |phrase: &str| {
        // An input stands for its value, so the label "Product" is not `{product}`.
        let has_values = masks(phrase).all(|mask| text.contains(&phrase[mask]));
        let mut wanted = words(phrase).filter(|word| word != "the").peekable();
        has_values && wanted.peek().is_some() && wanted.all(|word| said.contains(&word))
    };
    has_all(phrase) || has_all(&page.spell_out(phrase))
}

/// A box that the step was to set is still as it was.
fn is_unset(step: &Step, page: &Page) -> bool {
    let wanted = if step.verb == Verb::Check {
        Toggle::On
    } else {
        Toggle::Off
    };
    let is_its_box = |&at: &usize| {
        step.is_on(&page.controls[at])
            && Choice::toggle(page, at, step.verb).description == step.sentence
    };
    let mut boxes = (0..page.controls.len())
        .filter(is_its_box)
        .map(|at| page.node_of(at));
    // The app may ask about it in a modal layer first.
    step.verb.toggles() && boxes.any(|node| node.checked != wanted && !node.off_menu)
}

/// A select has gone back to another option.
fn is_unselected(step: &Step, page: &Page) -> bool {
    let holds_option = |control: &Control| {
        let value = &page.nodes[control.node].value;
        step.is_on(control) && !value.is_empty() && step.sentence.contains(value)
    };
    step.verb == Verb::Select && !step.had_effect() && !page.controls.iter().any(holds_option)
}

impl Progress {
    pub fn gestures(&self) -> &Gestures {
        self.aim.gestures(self.part)
    }

    /// Every gesture that the current part names was made, and was seen to work.
    pub fn is_carried_out(&self, page: &Page) -> bool {
        let Gestures {
            instructions,
            times,
            ..
        } = self.gestures();
        let steps: Vec<&Step> = self.steps_in_part().collect();
        let has_worked = |at: usize, named: NamedGesture| {
            let step = steps[at];
            let waits = steps[at + 1..]
                .iter()
                .take_while(|later| later.verb == Verb::Wait);
            let has_effect = step.had_effect() || waits.copied().any(Step::had_effect);
            step.ran()
                && (has_effect || !named.needs_effect)
                && !is_unset(step, page)
                && !is_unselected(step, page)
        };
        let is_done = |instruction: usize| {
            let named = (0..steps.len()).filter_map(|at| Some((at, steps[at].named?)));
            let made = named
                .filter(|&(at, named)| named.instruction == instruction && has_worked(at, named));
            made.count() >= *times
        };
        !instructions.is_empty() && (0..instructions.len()).all(is_done) && !self.awaits_answer()
    }

    /// The part only asks for a box to be as it already is.
    pub fn is_already_so(&self, page: &Page) -> bool {
        let gestures = self.gestures();
        let [
            Instruction::Act {
                verbs: [verb @ (Verb::Check | Verb::Uncheck)],
                ..
            },
        ] = gestures.instructions[..]
        else {
            return false;
        };
        let wanted = if *verb == Verb::Check {
            Toggle::On
        } else {
            Toggle::Off
        };
        let is_named = |&at: &usize| {
            page.node_of(at).checked != Toggle::Absent
                && gestures.name(page, &Choice::toggle(page, at, *verb))
        };
        let boxes: Vec<usize> = (0..page.controls.len()).filter(is_named).take(2).collect();
        matches!(boxes[..], [only] if page.node_of(only).checked == wanted)
    }
}
