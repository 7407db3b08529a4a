//! What in an aim the decider will not follow.

use crate::aim::conditions::{Hedge, presumes};
use crate::aim::instruction::{Instruction, parse};
use crate::aim::purpose::Purpose;
use crate::page::Page;
use crate::progress::Progress;
use crate::protocol::{Names, Role, Verb};
use crate::text::exact::says;
use crate::text::names::without_marks;
use crate::text::quote;
use crate::text::quotes::outside_quotes;

/// Looks at all of the aim, so that none of it is done if some of it cannot be.
pub fn of_aim(progress: &Progress, page: &Page) -> Option<String> {
    let aim = &progress.aim;
    (aim.parts.iter().enumerate()).find_map(|(at, part)| match aim.purpose(at) {
        Purpose::Setting => presumes(part).then(|| hedged(part, Hedge::Condition)),
        Purpose::Check if aim.verified_parts.contains(&at) => None,
        _ => of_part(part, &aim.names, page),
    })
}

pub fn inexplicit(part: &str) -> String {
    format!("{} is no explicit instruction", quote(part))
}

fn hedged(part: &str, hedge: Hedge) -> String {
    let what = match hedge {
        Hedge::Condition => "a condition",
        Hedge::Negation => "a negation",
    };
    format!("{} has {what}", quote(part))
}

fn of_part(part: &str, names: &Names, page: &Page) -> Option<String> {
    let words = outside_quotes(part);
    let Some(instructions) = parse(part, names) else {
        return Some(
            Hedge::find(&words).map_or_else(|| inexplicit(part), |hedge| hedged(part, hedge)),
        );
    };
    if let [
        Instruction::Plain {
            verb: Verb::Run, ..
        },
    ] = instructions[..]
    {
        return None;
    }
    Hedge::find(&words)?;
    let hedge = Hedge::find(&without_labels(words, page))?;
    Some(hedged(part, hedge) + "; if that is part of a name, quote the name")
}

/// "Notify me when done" is no condition where a box is called so.
fn without_labels(mut words: String, page: &Page) -> String {
    let controls = page.controls.iter().map(|control| &control.name);
    let options = page.nodes.iter().filter(|node| node.role == Role::Option);
    for name in controls.chain(options.map(|option| &option.name)) {
        let name = without_marks(name).trim_end_matches('.');
        if name.contains(' ') && says(&words, name) {
            words = words.replace(name, "_");
        }
    }
    words
}
