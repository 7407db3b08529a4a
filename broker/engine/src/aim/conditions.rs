//! Words that make an order depend on something, or take it back. Quotations are blanked out in
//! what these are given.

use lazy_regex::{regex, regex_is_match};

/// What keeps an instruction from being a plain order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hedge {
    Condition,
    Negation,
}

impl Hedge {
    /// A capital after the verb begins a name: "Click Not now", "Check Do not disturb".
    pub fn find(part: &str) -> Option<Hedge> {
        let unnamed = regex!(r" (Do not|Don['’]t|Can['’]t|Won['’]t|Not|Never|If|When|Until)\b")
            .replace_all(part, " _");
        let is_conditional = regex_is_match!(
            r"(?xi) (^|[\s(,])( if | unless | when(ever)? | until | otherwise | or\ else | in\ case
                | assuming | provided\ that | as\ (long|soon)\ as | once\ (it|the) )([\s,]|$)",
            &unnamed
        );
        let is_negated = regex_is_match!(
            r"(?xi) (^|[\s(,])( not | never | cannot | \w+n['’]t | neither | nor | no\ longer | except
                | (anything|everything|all)\ but | instead\ of | (rather|other)\ than )([\s,]|$)",
            &unnamed
        );
        let condition = is_conditional.then_some(Hedge::Condition);
        condition.or(is_negated.then_some(Hedge::Negation))
    }
}

/// A setting that takes more for granted than who the user is, and where.
pub fn presumes(setting: &str) -> bool {
    regex_is_match!(r"(?i)^(given|assuming)\b", setting)
        && !regex_is_match!(
            r"(?i)\b(am|are|is|'m|'re) (on|at)\b|(signed|logged)[ -]in\b",
            setting
        )
}

/// A condition, an alternative or a loop begins in the clause, and holds to the sentence's end.
pub fn opens_condition(clause: &str) -> bool {
    regex_is_match!(
        r"(?xi) (^|[,:]\ |\b(and|but|then|now)\ ) (only\ )?
        ( if | unless | in\ case | assuming | suppos(e|ing) | provided | as\ long\ as | whenever
        | until | otherwise | else | either | for\ (each|every) )\b
        | ^should\ (the|an?|it|there)\b",
        clause
    )
}

/// "When the dialog opens", with nothing yet to do then.
pub fn lacks_main_clause(clause: &str) -> bool {
    regex_is_match!(
        r"(?i)^(if|unless|in case|assuming|when|whenever|once|after|as soon as) [^,]*$",
        clause
    )
}

/// The clause without a closing "if asked", which is about the words before it.
pub fn without_stock_condition(clause: &str) -> &str {
    let stock = regex!(
        r"(?x) ,?\ if\ ( asked | prompted | needed | necessary | required | possible | any | shown
            | present | there\ (is\ one|are\ any) | (it|one)\ (appears|shows) )$"
    );
    stock
        .find(clause)
        .map_or(clause, |found| &clause[..found.start()])
}

/// The sentence makes no sense without the one before it.
pub fn leans_back(sentence: &str) -> bool {
    regex_is_match!(
        r"(?xi) ^( otherwise | (or\ )?else | or | if\ (so|not|yes) | in\ that\ case )\b
        | ^(but\ )?( only\ (if|when) | unless )\ [^,]*$",
        sentence
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;

    #[test]
    fn a_hedge_is_a_word_of_the_instruction_and_not_of_a_name() {
        tells(
            |part| Hedge::find(part) == Some(Hedge::Condition),
            &[
                "Click Pay if it is due",
                "If due, pay",
                "Click Pay (IF due)",
            ],
            &["Click If statements", "Click what-if", "Click Allow once"],
        );
        tells(
            |part| Hedge::find(part) == Some(Hedge::Negation),
            &[
                "Don’t click Pay",
                "Click Save, not Pay",
                "Check all but Gift",
            ],
            &["Click Not now", "Check Do not disturb", "Click Notes"],
        );
        tells(
            presumes,
            &["Assuming the cart is empty", "Given an unpaid order"],
            &["Given I am on the dashboard", "Starting on the dashboard"],
        );
    }

    #[test]
    fn a_condition_governs_what_follows_it_only_if_it_opens_a_clause() {
        tells(
            opens_condition,
            &["If empty, stop", "Open it and if empty", "For each row"],
            &["Accept it if asked", "Check if it is paid", "Iffy"],
        );
        tells(
            lacks_main_clause,
            &["When the dialog opens"],
            &["When it opens, click OK", "Click OK"],
        );
        tells(
            leans_back,
            &["Otherwise go back", "If so, pay", "But only if it is due"],
            &["Order a cup", "If it is due, pay", "Unless it is due, pay"],
        );
        assert_eq!(without_stock_condition("Accept, if asked"), "Accept");
    }
}
