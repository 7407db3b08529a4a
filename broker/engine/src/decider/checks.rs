//! Decides the checks that need no model: quoted text, an amount, the title and the address.

use super::amounts::{Amount, stated_amount};
use super::expect;
use crate::aim::checks::{absent_text, expected_texts, needs_its_quotations};
use crate::aim::instruction::{Instruction, parse};
use crate::page::Page;
use crate::progress::Progress;
use crate::text::quote;
use crate::text::quotes::quotations;
use crate::text::words::words;

#[derive(Debug, PartialEq)]
pub enum CheckResult {
    Holds,
    Fails(String),
    /// It takes a model to tell.
    Unsure,
}

pub fn judge(check: &str, progress: &Progress, page: &Page) -> CheckResult {
    if let Some(
        [
            Instruction::ExpectOf {
                subject,
                text,
                extent,
            },
        ],
    ) = parse(check, &progress.aim.names).as_deref()
    {
        return expect::of_page(page, *subject, text, *extent)
            .map_or_else(CheckResult::Fails, |()| CheckResult::Holds);
    }
    let expected = expected_texts(check);
    if !expected.is_empty()
        && expected
            .iter()
            .all(|text| expect::text(progress, page, text).is_ok())
    {
        return CheckResult::Holds;
    }
    if let Some(text) = absent_text(check).filter(|text| expect::is_whole_text(page, text)) {
        return CheckResult::Fails(format!("the page shows {}", quote(text)));
    }
    let needed = match needs_its_quotations(check) {
        true => quotations(check),
        false => Vec::new(),
    };
    if let Some(text) = needed
        .iter()
        .chain(&expected)
        .find(|text| is_nowhere(text, progress, page))
    {
        return CheckResult::Fails(format!("the page does not show {}", quote(text)));
    }
    stated_amount(&page.spell_out(check)).map_or(CheckResult::Unsure, |(subject, amount)| {
        of_amount(&subject, &amount, page)
    })
}

/// The criteria of success, taken together.
pub fn judge_success(progress: &Progress, page: &Page) -> CheckResult {
    let mut all = CheckResult::Holds;
    for criterion in &progress.aim.success {
        match judge(criterion, progress, page) {
            CheckResult::Holds => {}
            CheckResult::Unsure => all = CheckResult::Unsure,
            CheckResult::Fails(why) => {
                return CheckResult::Fails(format!(
                    "the criterion {} does not hold: {why}",
                    quote(criterion)
                ));
            }
        }
    }
    all
}

/// Not in any letter case, nor spread over several elements, nor in what has faded.
fn is_nowhere(text: &str, progress: &Progress, page: &Page) -> bool {
    let letters = |text: &str| words(text).collect::<String>();
    let names = page.nodes.iter().map(|node| &node.name);
    let others = page.nodes.iter().flat_map(|node| {
        [
            &node.value,
            &node.placeholder,
            &node.hint,
            &node.test_id,
            &node.url,
            &node.validation_message,
        ]
    });
    let effects = progress
        .steps
        .iter()
        .filter_map(|step| step.effect.as_ref());
    let gone = effects.flat_map(|effect| effect.flashed.iter().chain(&effect.faded));
    let dialog = page.dialog.iter().map(|dialog| &dialog.message);
    let all = names
        .chain(others)
        .chain(gone)
        .chain(dialog)
        .chain([&page.title, &page.url]);
    let all: String = all.map(|text| letters(text)).collect();
    !all.contains(&letters(text)) && !all.contains(&letters(&page.spell_out(text)))
}

/// "Total: $30" and "Total" before "$30" say what the total is. "Subtotal" does not.
fn of_amount(subject: &str, amount: &Amount, page: &Page) -> CheckResult {
    let is_word = |word: &String| !word.starts_with(char::is_numeric);
    let texts: Vec<&str> = (page.nodes.iter().skip(1))
        .flat_map(|node| [node.name.as_str(), &node.value])
        .filter(|text| !text.is_empty())
        .collect();
    let answered = |at: usize| {
        if !words(texts[at]).filter(is_word).eq(words(subject)) {
            return None;
        }
        let has_number = texts[at].contains(char::is_numeric);
        let next = texts
            .get(at + 1)
            .filter(|next| !words(next).any(|word| is_word(&word)));
        let text = if has_number { texts[at] } else { next? };
        let [only] = &Amount::all_in(text).collect::<Vec<_>>()[..] else {
            return None;
        };
        Some((text, only.equals(amount)))
    };
    let readings: Vec<(&str, bool)> = (0..texts.len()).filter_map(answered).collect();
    let is_shown =
        || (texts.iter().flat_map(|text| Amount::all_in(text))).any(|shown| shown.equals(amount));
    match readings.first() {
        Some(_) if readings.iter().all(|(_, is_equal)| *is_equal) => CheckResult::Holds,
        Some((text, _)) if readings.iter().all(|(_, is_equal)| !is_equal) => {
            CheckResult::Fails(format!("the page shows {}", quote(text)))
        }
        None if amount.has_unit() && !is_shown() => {
            CheckResult::Fails("the page does not show that amount".into())
        }
        _ => CheckResult::Unsure,
    }
}
