//! Finds the one option that an instruction names.

use super::instruction::{read, unquote};
use super::{Stuck, only};
use crate::attempt::{Attempt, Step};
use crate::page::{Argument, Choice, Control, Keys, Page};
use crate::words::{contains_phrase, quote, words};
use decision_broker_proto::v1::{Toggle, Verb};
use lazy_regex::regex;

/// The input `{product}` is not the heading "Product".
fn same_words(a: &str, b: &str) -> bool {
    a == b || (words(a).next().is_some() && words(a).eq(words(b)) && a.matches('{').eq(b.matches('{')))
}

/// A name without what follows it as an aside: "Card Number (8 digits only)", "Inbox 3", "Phone - optional".
fn without_aside(name: &str) -> &str {
    let aside = regex!(r"\s*(\(.*\)|\[.*\]|[:,] .*| [-–—] .*| \d+)[\s*:]*$");
    aside.find(name).map_or(name, |found| &name[..found.start()])
}

pub struct Finder<'a> {
    pub page: &'a Page,
    pub menu: &'a [Choice],
}

impl<'a> Finder<'a> {
    /// Those of the items whose control is called `phrase`: "Save", "the Save button", or "Save in Billing". A name
    /// that fits whole wins over one that has an aside.
    fn named<T: Copy>(&self, phrase: &str, items: &[T], control: impl Fn(T) -> Option<&'a Control>) -> Vec<T> {
        let pattern = regex!(
            r"^(?:the )?(.+?)(?: (button|link|tab|field|box|checkbox|menu|cell|card|column|switch|option|item))?(?: (?:in|for|under|on) (?:the )?(.+?)(?: (?:row|card|section|dialog|form))?)?$"
        );
        let readings = [Some([phrase, "", ""]), read(pattern, phrase)];
        let spellings = |words: &str| [unquote(words).to_owned(), self.page.spell_out(unquote(words))];
        let with = |[name, role, place]: [&str; 3], shorten: fn(&str) -> &str| -> Vec<T> {
            let (names, places) = (spellings(name), spellings(place));
            let fits = |control: &Control| {
                let node = &self.page.nodes[control.node];
                let is_name = |known: &&String| names.iter().any(|name| same_words(shorten(known), name));
                let context = control.context.to_lowercase().replace(" | ", " ");
                let is_place = |place: &String| contains_phrase(&context, &place.to_lowercase());
                // An editor often has no name but the heading over it.
                let heading = control
                    .heading
                    .filter(|_| node.editable && control.name.is_empty())
                    .map(|at| &self.page.nodes[at].name);
                [&control.name, &node.placeholder, &node.column].iter().chain(&heading).any(is_name)
                    && (!matches!(role, "button" | "link" | "tab") || node.role == role)
                    && (place.is_empty() || places.iter().any(is_place))
            };
            let fitting: Vec<T> = items.iter().copied().filter(|&item| control(item).is_some_and(fits)).collect();
            // The row "12" wins over a row that has "$12".
            let is_whole =
                |control: &Control| control.anchors.iter().any(|&at| places.contains(&self.page.nodes[at].name));
            let whole: Vec<T> = fitting.iter().copied().filter(|&item| control(item).is_some_and(is_whole)).collect();
            if whole.is_empty() { fitting } else { whole }
        };
        let ways: [fn(&str) -> &str; 2] = [|name| name, without_aside];
        let mut found =
            ways.into_iter().flat_map(|way| readings.into_iter().flatten().map(move |reading| (reading, way)));
        found.find_map(|(reading, way)| Some(with(reading, way)).filter(|it| !it.is_empty())).unwrap_or_default()
    }

    fn called(&self, phrase: &str, verbs: &[Verb]) -> Vec<&'a Choice> {
        let options: Vec<&Choice> = self.menu.iter().filter(|choice| verbs.contains(&choice.verb)).collect();
        let mut fitting = self.named(phrase, &options, |choice| choice.control.map(|at| &self.page.controls[at]));
        let is_plain = |it: &&Choice| {
            let control = it.control.map(|at| &self.page.controls[at]);
            let is_mere_focus = it.verb == Verb::Click && control.is_some_and(|it| !self.page.nodes[it.node].clickable);
            it.is_redundant(self.page) || is_mere_focus || control.is_some_and(|it| it.is_surface)
        };
        // A label, a field or a text that reads like the control is no rival to it.
        if !fitting.iter().all(is_plain) {
            fitting.retain(|choice| !is_plain(choice));
        }
        fitting
    }

    /// The keys go to what has the focus.
    pub fn press(&self, keys: &Keys, name: &str) -> Result<Option<Choice>, Stuck> {
        let clicks = &[Verb::Click, Verb::Check, Verb::Uncheck];
        if !matches!(keys.pressed.as_str(), "Enter" | "Escape") && !self.called(name, clicks).is_empty() {
            return self.act(clicks, name, None);
        }
        let argument = Some(Argument::Text(keys.pressed.clone()));
        let presses =
            || self.menu.iter().filter(|it| matches!(it.verb, Verb::Press | Verb::Shortcut) && it.argument == argument);
        let is_focused =
            |it: &&Choice| it.control.is_some_and(|at| self.page.nodes[self.page.controls[at].node].focused);
        // With nothing in focus, Enter would do nothing and pass.
        let needs_focus = keys.pressed == "Enter" && !self.page.nodes.iter().any(|node| node.focused);
        let anywhere = || presses().find(|it| it.control.is_none() && !needs_focus);
        only(presses().find(is_focused).or_else(anywhere).into_iter().collect(), "a field that has the focus").map(Some)
    }

    pub fn drag(&self, source: &str, destination: &str) -> Result<Option<Choice>, Stuck> {
        let drags = self.called(source, &[Verb::Drag]);
        let zone = |choice: &Choice| {
            let node = choice.destination.as_ref()?.node as usize;
            self.page.controls.iter().find(|control| control.node == node)
        };
        let mut fitting = self.named(destination, &drags, zone);
        // A column is known by its heading.
        let is_headed = |it: &&Choice| {
            let heading = zone(it).filter(|zone| self.page.nodes[zone.node].droppable).and_then(|zone| zone.heading);
            heading.is_some_and(|at| same_words(&self.page.nodes[at].name, unquote(destination)))
        };
        let is_zone = |it: &&Choice| zone(it).is_some_and(|zone| !zone.is_surface);
        if !fitting.iter().any(is_zone) && drags.iter().any(is_headed) {
            fitting = drags.iter().copied().filter(is_headed).collect();
        } else if fitting.iter().any(is_zone) {
            fitting.retain(is_zone);
        }
        only(fitting, if drags.is_empty() { source } else { destination }).map(Some)
    }

    pub fn act(&self, verbs: &[Verb], name: &str, argument: Option<&Argument>) -> Result<Option<Choice>, Stuck> {
        let is_toggle = matches!(verbs, [Verb::Check | Verb::Uncheck]);
        let mut fitting = self.called(name, if is_toggle { &[Verb::Check, Verb::Uncheck] } else { verbs });
        fitting.retain(|choice| {
            argument.is_none_or(|it| choice.values.contains(it) || choice.argument.as_ref() == Some(it))
        });
        let choice = only(fitting, name)?;
        let is_radio = choice.control.is_some_and(|at| self.page.nodes[self.page.controls[at].node].role == "radio");
        if is_radio && verbs == [Verb::Uncheck] {
            return Err(Stuck::Final(format!("{} is a radio button, which cannot be unchecked", quote(name))));
        }
        // A box that is already as asked needs no action.
        Ok(verbs
            .contains(&choice.verb)
            .then(|| Choice { argument: argument.cloned().or(choice.argument.clone()), ..choice }))
    }

    /// A native select, a radio button, or a dropdown that has to be opened first.
    pub fn choose(&self, option: &str, field: Option<&str>, done: &[&Step]) -> Result<Option<Choice>, Stuck> {
        let opened = matches!(done, [step] if step.verb == Verb::Click && !step.sentence.contains(&quote(option)));
        if !done.is_empty() && !opened {
            return Ok(None);
        }
        let selects = field.map_or_else(|| self.menu.iter().collect(), |field| self.called(field, &[Verb::Select]));
        let has_option = |it: &&Choice| {
            it.verb == Verb::Select
                && it.destination.as_ref().is_some_and(|to| same_words(&self.page.nodes[to.node as usize].name, option))
        };
        let mut fitting: Vec<&Choice> = selects.into_iter().filter(has_option).collect();
        let place = field.filter(|_| !opened).map(|field| format!(" in {field}")).unwrap_or_default();
        fitting.extend(self.called(&format!("\"{option}\"{place}"), &[Verb::Check, Verb::Click]));
        if let Some(field) = field.filter(|_| fitting.is_empty() && !opened) {
            let opens = |it: &&Choice| {
                let node = it.control.map(|at| &self.page.nodes[self.page.controls[at].node]);
                node.is_some_and(|node| {
                    node.role == "combobox" || !node.popup.is_empty() || node.expanded() == Toggle::Off
                })
            };
            fitting.extend(self.called(field, &[Verb::Click]).into_iter().filter(opens));
        }
        only(fitting, option).map(Some)
    }

    /// Each input that no other part names goes into the field that has its name: `firstName` into "First name".
    pub fn next_field(&self, attempt: &Attempt, done: usize) -> Result<Option<Choice>, Stuck> {
        let unnamed = |name: &&String| !attempt.aim.parts.iter().any(|part| part.contains(&format!("{{{name}}}")));
        let Some(input) = attempt.aim.inputs.iter().filter(unnamed).nth(done) else {
            return if done == 0 {
                Err(Stuck::Final("there are no inputs to fill the form with".into()))
            } else {
                Ok(None)
            };
        };
        let value = Argument::Name(input.clone());
        let spaced = regex!(r"(\p{Ll})(\p{Lu})").replace_all(input, "$1 $2");
        let labelled = |test: &dyn Fn(&str) -> bool| -> Vec<&Choice> {
            let takes = |it: &&Choice| {
                it.values.contains(&value)
                    || it
                        .destination
                        .as_ref()
                        .is_some_and(|to| self.page.nodes[to.node as usize].name == value.to_string())
            };
            self.menu
                .iter()
                .filter(takes)
                .filter(|it| it.control.is_some_and(|at| test(&self.page.controls[at].name)))
                .collect()
        };
        let mut fitting = labelled(&|label| words(label).collect::<String>() == words(input).collect::<String>());
        if fitting.is_empty() {
            fitting = labelled(&|label| words(&spaced).all(|word| words(label).any(|other| other == word)));
        }
        let choice = only(fitting, input)?;
        let choice = if choice.values.is_empty() { choice } else { choice.with(value) };
        let filled = |step: &Step| {
            step.part == attempt.part()
                && step.ran()
                && step.sentence.starts_with(&format!("{} with", choice.description))
        };
        if attempt.steps.iter().any(filled) {
            return Err(Stuck::Final(format!("two inputs fit `{}`", choice.description)));
        }
        Ok(Some(choice))
    }
}
