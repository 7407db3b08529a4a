//! Records what a check, or a criterion of success, found on the page.

use super::change::{Roles, shown};
use super::draft::MAX_TEXTS;
use super::fact::Fact;
use super::step::{Named, RouteStep};
use super::target::pattern_of;
use crate::aim::Aim;
use crate::aim::checks::asks_only_for_text;
use crate::aim::purpose::Subject;
use crate::page::{Page, Relevance, best_first};
use crate::progress::Progress;
use crate::text::exact::says;
use crate::text::names::is_initial;
use crate::text::quotes::quotations;

/// All that a check can rest on.
pub fn texts<'a>(page: &'a Page, flashed: &'a [String]) -> Vec<&'a str> {
    let lasting = shown(&page.recap).map(|(text, _)| text);
    lasting.chain(flashed.iter().map(String::as_str)).collect()
}

fn criteria(aim: &Aim, part: usize) -> &[String] {
    if part + 1 == aim.parts.len() {
        &aim.success
    } else {
        &[]
    }
}

/// The part ends in a judgement of the page, whatever was done in it.
pub fn is_due(aim: &Aim, part: usize) -> bool {
    aim.has_check_in(part) || !criteria(aim, part).is_empty()
}

pub fn of_part(
    part: usize,
    has_acted: bool,
    progress: &Progress,
    page: &Page,
    aim: &str,
) -> RouteStep {
    let own = progress
        .aim
        .parts
        .get(part)
        .filter(|_| !has_acted || progress.aim.has_check_in(part));
    let wording: Vec<&str> = own
        .into_iter()
        .chain(criteria(&progress.aim, part))
        .map(String::as_str)
        .collect();
    let mut step = check(part, &wording.join(" "), page, progress.flashed(), aim);
    // The actions have their own facts for exported code to assert.
    if has_acted && step.rests_on_page() {
        step.effect.retain(|fact| !fact.is_text());
        step.named.clear();
    }
    step
}

fn check(part: usize, wording: &str, page: &Page, flashed: &[String], aim: &str) -> RouteStep {
    let needs_more = !asks_only_for_text(wording);
    let texts = texts(page, flashed);
    let quoted = quotations(wording);
    let mut step = RouteStep {
        part,
        sentence: format!("Check: {wording}"),
        ..RouteStep::default()
    };

    let has_all_quoted = |subject: &Subject| {
        let actual = page.subject(*subject);
        quoted
            .iter()
            .all(|phrase| says(actual, &page.spell_out(phrase)))
    };
    let subjects = Subject::all_in(wording).into_iter().filter(has_all_quoted);
    let of_subjects: Vec<Fact> = subjects
        .map(|subject| Fact::of_subject(subject, page, aim))
        .collect();
    let is_off_the_page =
        matches!(quoted[..], [phrase] if !texts.iter().any(|text| says(text, phrase)));
    if is_off_the_page && !of_subjects.is_empty() && !needs_more {
        step.effect = of_subjects;
        return step;
    }

    let holding = |phrase: &&str| {
        let spelled = page.spell_out(phrase);
        texts
            .iter()
            .copied()
            .find(|text| says(text, phrase) || says(text, &spelled))
    };
    let mut bearing: Vec<&str> = quoted.iter().filter_map(holding).collect();
    let is_all_quoted = !quoted.is_empty() && bearing.len() == quoted.len();
    if bearing.is_empty() {
        bearing = nearest(wording, &texts);
    }
    let roles = Roles::on(page);
    for text in bearing {
        let name = pattern_of(text, aim);
        step.effect.push(Fact::Text(name.clone()));
        step.named
            .extend(roles.of(text).map(|role| Named { name, role }));
    }
    step.effect.dedup();
    step.effect.extend(of_subjects);
    // Shared words alone do not show that a sentence holds.
    if needs_more || !is_all_quoted {
        step.effect.push(Fact::of_whole_page(page, aim));
    }
    step
}

fn nearest<'a>(wording: &str, texts: &[&'a str]) -> Vec<&'a str> {
    let scores = Relevance::new(wording).score(texts.iter());
    best_first(&scores)
        .into_iter()
        .filter(|&at| scores[at] > 0.0 && !is_initial(texts[at]))
        .take(MAX_TEXTS)
        .map(|at| texts[at])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::fixture::page;

    fn checked(wording: &str, tree: &str) -> Vec<Fact> {
        check(0, wording, &page(tree), &[], wording).effect
    }

    #[test]
    fn a_check_does_not_expect_the_users_initial() {
        for (wording, initial) in [
            ("I should be the owner", "I"),
            ("The owner is on plan B", "B"),
        ] {
            let effect = checked(wording, &format!("button {initial}\ntext Owner"));
            assert!(
                matches!(&effect[..], [Fact::Text(text), Fact::Page(_)] if text == "Owner"),
                "{effect:?}"
            );
        }
    }

    #[test]
    fn a_check_rests_on_texts_alone_only_if_each_of_its_quotations_is_one() {
        let needs_page = |wording| {
            checked(wording, "text Order\ntext paid")
                .iter()
                .any(|fact| matches!(fact, Fact::Page(_)))
        };
        assert!(!needs_page(r#"Expect "Order" and "paid""#));
        assert!(needs_page(r#"Expect "Order paid""#));
        assert!(needs_page(r#"Expect "Order" and "Paid in full""#));
    }
}
