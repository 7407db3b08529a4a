//! Instructions that only check.

use super::stuck::{Followed, Stuck};
use crate::course::{Course, Step};
use crate::language::purpose::Subject;
use crate::language::words::contains_phrase;
use crate::page::Page;
use crate::text::quote;
use crate::worker::Verb;

pub fn text(course: &Course, page: &Page, text: &str) -> Followed {
    // What came and went since the last real action counts: a toast, or an accepted alert.
    let is_real = |step: &Step| !matches!(step.verb, Verb::Wait | Verb::Accept);
    let since = course.steps.iter().rposition(is_real).unwrap_or(0);
    let effects = course.steps[since..]
        .iter()
        .filter_map(|step| step.effect.as_ref());
    let flashed = effects
        .flat_map(|effect| &effect.flashed)
        .map(String::as_str);
    let mut texts = page.recap.shown().map(|shown| shown.text).chain(flashed);

    let spelled = page.spell_out(text);
    if texts.any(|shown| contains_phrase(shown, text) || contains_phrase(shown, &spelled)) {
        return Ok(None);
    }
    Err(Stuck::Missing(format!(
        "the page does not show {}",
        quote(text)
    )))
}

pub fn of_page(page: &Page, subject: Subject, text: &str, is_whole: bool) -> Followed {
    let actual = page.subject(subject);
    let expected = page.spell_out(text);
    let is_path = subject == Subject::Url && page.path() == expected;
    let is_contained = !is_whole && contains_phrase(actual, &expected);
    if actual == expected || is_path || is_contained {
        return Ok(None);
    }
    let what = match subject {
        Subject::Title => "title",
        Subject::Url => "URL",
    };
    Err(Stuck::Missing(format!(
        "the page's {what} is {}, not {}",
        quote(actual),
        quote(&expected)
    )))
}
