//! The keyless decider. It follows explicit instructions, acts only when exactly one control fits, and otherwise stops.

mod instruction;
#[cfg(test)]
mod tests;

use super::{Decided, Move};
use crate::attempt::{Attempt, Closing, Step};
use crate::page::{Argument, Choice, Page, Relevance, best_first};
use crate::words::{contains_phrase, quote, words};
use decision_broker_proto::v1::{Candidate, Source, Toggle, Verb};
use instruction::{Instruction, read, unquote};
use lazy_regex::regex;

const PATIENCE: u32 = 2;
const NEAR_MATCHES: usize = 4;

/// Why an instruction cannot be followed.
enum Stuck {
    /// Something may yet appear.
    Missing(String),
    Final(String),
    Ambiguous(String, Vec<String>),
}

pub fn decide(attempt: &mut Attempt, page: &Page) -> Decided {
    let mut candidates = Vec::new();
    let next = loop {
        let menu = attempt.full_menu(page);
        let (problem, near) = match follow(attempt, page, &menu) {
            Ok(Some(choice)) => break Move::Act(choice),
            Ok(None) if attempt.on_last_part() => break Move::Close(Closing::Finish { doubt: doubt(attempt) }),
            Ok(None) => {
                attempt.advance_to(attempt.part() + 1);
                continue;
            }
            Err(Stuck::Missing(_)) if attempt.waits() < PATIENCE && page.dialog.is_none() => {
                break Move::Act(attempt.wait());
            }
            Err(Stuck::Missing(problem) | Stuck::Final(problem)) => (problem, near_matches(attempt, page, &menu)),
            Err(Stuck::Ambiguous(problem, rivals)) => (problem, rivals),
        };
        let listed = if near.is_empty() { String::new() } else { format!(" Near matches: {}.", near.join("; ")) };
        candidates = near.into_iter().map(|description| Candidate { description, probability: 0.0 }).collect();
        let cure =
            "The literal decider does not guess: reword the aim, or give the broker a model key (TYPESAFE_API_KEY)";
        break Move::Close(Closing::Stop { reason: format!("{problem}.{listed} {cure}") });
    };
    Decided { next, source: Source::Literal, probability: 1.0, candidates, page: String::new() }
}

fn doubt(attempt: &Attempt) -> Option<String> {
    let last = attempt.steps.last().filter(|step| step.part == attempt.part()).and_then(|step| step.effect.as_ref());
    match last {
        Some(effect) if effect.blocked => Some(effect.note.clone()),
        _ => (!attempt.aim.success.is_empty()).then(|| "the literal decider cannot judge `success` criteria".into()),
    }
}

/// The next action for the current part, or `None` once the part is done.
fn follow(attempt: &Attempt, page: &Page, menu: &[Choice]) -> Result<Option<Choice>, Stuck> {
    if let Some(step) = attempt.steps.last().filter(|step| step.effect.as_ref().is_some_and(|effect| effect.failed)) {
        return Err(Stuck::Final(step.line()));
    }
    let instructions = instruction::parse(attempt.part_text(), &attempt.aim)
        .ok_or_else(|| Stuck::Final(format!("{} is no explicit instruction", quote(attempt.part_text()))))?;
    let answers_dialog = matches!(instructions[..], [Instruction::Plain { verb: Verb::Accept | Verb::Dismiss, .. }]);
    let counts = |step: &&Step| step.part == attempt.part() && step.ran() && step.verb != Verb::Wait;
    let done: Vec<&Step> =
        attempt.steps.iter().filter(counts).filter(|step| answers_dialog || step.verb != Verb::Accept).collect();
    if let Some(dialog) = page.dialog.as_ref().filter(|_| !answers_dialog) {
        let next_part =
            attempt.aim.parts.get(attempt.part() + 1).and_then(|part| instruction::parse(part, &attempt.aim));
        return match next_part.as_deref() {
            Some([Instruction::Plain { verb: Verb::Accept | Verb::Dismiss, .. }]) => Ok(None),
            _ if dialog.kind == "alert" => Ok(menu.first().cloned()),
            _ => Err(Stuck::Final(format!(
                "a dialog asks {}; say \"accept the dialog\" or \"dismiss the dialog\"",
                quote(&dialog.message)
            ))),
        };
    }
    let finder = Finder { page, menu };
    match instructions.as_slice() {
        [Instruction::Expect(text)] => expect(attempt, page, text).map(|()| None),
        [Instruction::FillForm] => finder.next_field(attempt, done.len()),
        [Instruction::Choose { option, field }] => finder.choose(option, field.as_deref(), &done),
        _ => match instructions.get(done.len()) {
            Some(Instruction::Act { verbs, name, argument }) => finder.act(verbs, name, argument.as_ref()),
            Some(Instruction::Plain { verb, argument }) => {
                let fits = |it: &&Choice| it.verb == *verb && it.control.is_none() && it.argument == *argument;
                only(menu.iter().filter(fits).collect(), attempt.part_text()).map(Some)
            }
            Some(Instruction::PressEnter) => {
                let focused = |it: &&Choice| it.control.is_some_and(|at| page.nodes[page.controls[at].node].focused);
                let enter = menu.iter().filter(|it| it.argument == Some(Argument::Text("Enter".into())));
                only(enter.filter(focused).collect(), "a field that has the focus").map(Some)
            }
            _ => Ok(None),
        },
    }
}

fn expect(attempt: &Attempt, page: &Page, text: &str) -> Result<(), Stuck> {
    // What came and went since the last real action counts: a toast, or an alert that has been accepted.
    let since = attempt.steps.iter().rposition(|step| !matches!(step.verb, Verb::Wait | Verb::Accept)).unwrap_or(0);
    let flashed =
        attempt.steps[since..].iter().filter_map(|step| step.effect.as_ref()).flat_map(|effect| &effect.flashed);
    let mut texts = page.recap.shown().map(|shown| shown.text).chain(flashed.map(String::as_str));
    if texts.any(|shown| contains_phrase(shown, text)) {
        Ok(())
    } else {
        Err(Stuck::Missing(format!("the page does not show {}", quote(text))))
    }
}

fn same_words(a: &str, b: &str) -> bool {
    a == b || (words(a).next().is_some() && words(a).eq(words(b)))
}

fn only(fitting: Vec<&Choice>, name: &str) -> Result<Choice, Stuck> {
    match fitting.as_slice() {
        [] => Err(Stuck::Missing(format!("no usable control fits {}", quote(name)))),
        [choice] => Ok((*choice).clone()),
        rivals => {
            let named = rivals.iter().take(NEAR_MATCHES).map(|choice| choice.description.clone()).collect();
            Err(Stuck::Ambiguous(format!("{} controls fit {}", rivals.len(), quote(name)), named))
        }
    }
}

fn near_matches(attempt: &Attempt, page: &Page, menu: &[Choice]) -> Vec<String> {
    let disabled =
        page.controls.iter().filter(|it| page.nodes[it.node].disabled).map(|it| format!("{} (disabled)", it.label));
    let texts = page.nodes.iter().filter(|it| it.role == "text").map(|it| format!("text {}", quote(&it.name)));
    let all: Vec<String> = menu.iter().map(|choice| choice.description.clone()).chain(disabled).chain(texts).collect();
    let object = attempt.part_text().split_once(' ').map_or(attempt.part_text(), |(_, rest)| rest);
    let scores = Relevance::new(object).score(all.iter().map(|it| it.split_once('"').map_or("", |(_, named)| named)));
    best_first(&scores)
        .into_iter()
        .filter(|&at| scores[at] > 0.0)
        .take(NEAR_MATCHES)
        .map(|at| all[at].clone())
        .collect()
}

struct Finder<'a> {
    page: &'a Page,
    menu: &'a [Choice],
}

impl<'a> Finder<'a> {
    /// The options whose control is called `phrase`: "Save", "the Save button", or "Save in Billing".
    fn called(&self, phrase: &str, verbs: &[Verb]) -> Vec<&'a Choice> {
        let with = |name: &str, role: &str, place: &str| -> Vec<&'a Choice> {
            let fits = |choice: &&Choice| {
                choice.control.map(|at| &self.page.controls[at]).is_some_and(|control| {
                    let node = &self.page.nodes[control.node];
                    [&control.name, &node.placeholder].iter().any(|known| same_words(known, unquote(name)))
                        && (!matches!(role, "button" | "link" | "tab") || node.role == role)
                        && (place.is_empty()
                            || contains_phrase(&control.context.to_lowercase(), &unquote(place).to_lowercase()))
                })
            };
            self.menu.iter().filter(|choice| verbs.contains(&choice.verb)).filter(fits).collect()
        };
        let whole = with(phrase, "", "");
        let pattern = regex!(
            r"^(?:the )?(.+?)(?: (button|link|tab|field|box|checkbox|menu))?(?: (?:in|for|under|on) (?:the )?(.+?)(?: (?:row|card|section|dialog))?)?$"
        );
        match read(pattern, phrase) {
            Some([name, role, place]) if whole.is_empty() => with(name, role, place),
            _ => whole,
        }
    }

    fn act(&self, verbs: &[Verb], name: &str, argument: Option<&Argument>) -> Result<Option<Choice>, Stuck> {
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
    fn choose(&self, option: &str, field: Option<&str>, done: &[&Step]) -> Result<Option<Choice>, Stuck> {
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
    fn next_field(&self, attempt: &Attempt, done: usize) -> Result<Option<Choice>, Stuck> {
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
