//! Words that make an order depend on something, or take it back. Quotations are blanked out in
//! what these are given.

use lazy_regex::{regex, regex_is_match};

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
    use crate::language::tells;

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
