//! The keyless decider. It follows explicit instructions, acts only when exactly one control fits, and otherwise stops.

mod finder;
mod instruction;
#[cfg(test)]
mod tests;

use super::{Decided, Move};
use crate::attempt::{Attempt, Closing, Step, Subject};
use crate::page::{Choice, Page, Relevance, best_first};
use crate::words::{contains_phrase, quote};
use decision_broker_proto::v1::{Candidate, Source, Verb};
use finder::Finder;
use instruction::Instruction;

const PATIENCE: u32 = 2;
const NEAR_MATCHES: usize = 4;

/// Why an instruction cannot be followed.
pub enum Stuck {
    /// Something may yet appear.
    Missing(String),
    Final(String),
    Ambiguous(String, Vec<String>),
}

pub fn decide(attempt: &mut Attempt, page: &Page) -> Decided {
    let mut candidates = Vec::new();
    let next = loop {
        attempt.pass_settings();
        let menu = attempt.full_menu(page);
        let followed = follow(attempt, page, &menu);
        if let (Err(Stuck::Missing(_)), Some(search)) = (&followed, search(attempt, page, &menu)) {
            break Move::Act(search.clone());
        }
        let (problem, near) = match followed {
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

/// A list renders only what is near the screen, so the only one there is gets searched, once a part.
fn search<'a>(attempt: &Attempt, page: &Page, menu: &'a [Choice]) -> Option<&'a Choice> {
    let has_searched = attempt.steps.iter().any(|step| step.part == attempt.part() && step.verb == Verb::ScrollDown);
    let is_list = |choice: &Choice| choice.control.is_some_and(|at| page.controls[at].node > 0);
    let mut searches = menu.iter().filter(|it| it.verb == Verb::ScrollDown && !it.seek.is_empty() && is_list(it));
    searches.next().filter(|_| !has_searched && searches.next().is_none())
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
    let counts =
        |step: &&Step| step.part == attempt.part() && step.ran() && !matches!(step.verb, Verb::Wait | Verb::ScrollDown);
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
        [Instruction::ExpectOf { subject, text, is_whole }] => {
            expect_of(page, *subject, text, *is_whole).map(|()| None)
        }
        [Instruction::FillForm] => finder.next_field(attempt, done.len()),
        [Instruction::Choose { option, field }] => finder.choose(option, field.as_deref(), &done),
        _ => match instructions.get(done.len()) {
            Some(Instruction::Act { verbs, name, argument }) => finder.act(verbs, name, argument.as_ref()),
            Some(Instruction::Plain { verb, argument }) => {
                let fits = |it: &&Choice| it.verb == *verb && it.control.is_none() && it.argument == *argument;
                only(menu.iter().filter(fits).collect(), attempt.part_text()).map(Some)
            }
            Some(Instruction::Press { keys, name }) => finder.press(keys, name),
            Some(Instruction::Drag { source, destination }) => finder.drag(source, destination),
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
    let spelled = page.spell_out(text);
    if texts.any(|shown| contains_phrase(shown, text) || contains_phrase(shown, &spelled)) {
        Ok(())
    } else {
        Err(Stuck::Missing(format!("the page does not show {}", quote(text))))
    }
}

fn expect_of(page: &Page, subject: Subject, text: &str, is_whole: bool) -> Result<(), Stuck> {
    let (actual, text) = (subject.on(page), page.spell_out(text));
    let is_path = subject == Subject::Url && page.path() == text;
    if actual == text || is_path || (!is_whole && contains_phrase(actual, &text)) {
        return Ok(());
    }
    let what = if subject == Subject::Title { "title" } else { "URL" };
    Err(Stuck::Missing(format!("the page's {what} is {}, not {}", quote(actual), quote(&text))))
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
