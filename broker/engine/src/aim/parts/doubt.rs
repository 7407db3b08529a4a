//! The other ways in which a boundary can be read.

use super::verbs::{first_word, is_any_verb, is_verb, needs_object};
use super::{Boundary, sentence};
use crate::aim::conditions::{lacks_main_clause, opens_condition, without_stock_condition};
use crate::aim::instruction::parse;
use crate::aim::purpose::Purpose;
use crate::protocol::Names;
use crate::text::names::may_write;
use lazy_regex::{regex, regex_captures, regex_is_match};

/// What follows the boundary may still belong to what stands before it.
pub fn is_mistakable(boundary: Boundary) -> bool {
    let Boundary { clause, link, .. } = boundary;
    if boundary.says_then() && awaits_order(clause) {
        return true;
    }
    if link.starts_with(['.', '!', '?']) {
        !sentence::ends(boundary)
    } else if link.starts_with(';') {
        introduces_items(clause)
    } else if link.contains('\n') && !link.starts_with(',') {
        line_runs_on(boundary)
    } else if boundary.says_then() {
        then_is_governed(boundary)
    } else {
        series_runs_on(boundary)
    }
}

fn line_runs_on(Boundary { clause, link, rest }: Boundary) -> bool {
    let is_paragraph = link.matches('\n').count() > 1;
    let dangles = regex_is_match!(r"\b(the|to|or|not|cannot)$", clause);
    let is_governed = opens_condition(clause) || governs_verbs(clause);
    let is_wrapped = is_governed && rest.starts_with(char::is_lowercase);
    !is_paragraph && (dangles || is_wrapped || introduces_items(clause))
}

/// "Check that a viewer cannot:", after which the verbs are not orders.
fn introduces_items(clause: &str) -> bool {
    let Some((opening, items)) = clause.split_once(':') else {
        return false;
    };
    let ends_line = regex_is_match!(r"^[ \t\r]*(\n|$)", items);
    opens_condition(opening) || governs_verbs(opening) || (ends_line && is_statement(opening))
}

/// With a comma before it, "then" leaves a negation behind, but not a condition.
fn then_is_governed(Boundary { clause, link, .. }: Boundary) -> bool {
    let clause = without_stock_condition(clause);
    let has_if = regex_is_match!(r"\bif\b", clause);
    opens_condition(clause) || (!link.starts_with(',') && (has_if || governs_verbs(clause)))
}

/// After a comma or "and".
fn series_runs_on(boundary: Boundary) -> bool {
    let Boundary { clause, rest, .. } = boundary;
    let begins_check = regex_is_match!(r"^(verify|expect|(check|confirm) that)\b", rest);
    opens_condition(clause)
        || (governs_verbs(clause) && !begins_check)
        || awaits_object(clause)
        || lists_alternatives(boundary)
        || may_be_label(boundary)
        || (is_statement(clause) && !begins_check && continues_statement(boundary))
}

/// "When asked" has yet to say what to do. "When asked accept it" has said so, without a comma.
pub fn awaits_order(clause: &str) -> bool {
    let words: Vec<&str> = clause.split_whitespace().collect();
    let is_order = |pair: &[&str]| is_verb(pair[1]) && !precedes_no_order(pair[0]);
    lacks_main_clause(clause) && !words.windows(2).any(is_order)
}

fn precedes_no_order(word: &str) -> bool {
    regex_is_match!(
        r"^(is|are|was|were|be|not|still|the|an?|to|can|cannot|you|we|I|they)$",
        word
    )
}

fn is_statement(clause: &str) -> bool {
    let has_subclause = regex_is_match!(r"\b(if|unless|when|until|whether)\b", clause);
    has_subclause || Purpose::of(clause) == Purpose::Check
}

/// The verbs that follow may hang on a word of the clause: "cannot edit, rename and delete". What
/// something "does not show" or "should be" is no such series.
fn governs_verbs(clause: &str) -> bool {
    let negative = regex!(
        r"(?x) (?: ^(?i: (?:please\ )?(?:do\ not|don['’]t|never|avoid) )
            | \b(?: cannot | can['’]t | won['’]t | never | not\ to | no\ longer
                | (?:do|does|did|can|could|should|must|may|will|would)(?:\ not|n['’]t)
                | (?:able|unable|allowed|permitted|possible|way|option|permission|refuses?)\ to )
        )\b \W*(\w*)"
    );
    let positive = regex!(r"\b(?:can|could|may|must|lets|allows|should(?: see)?)\b\W+(\w+)");
    let is_action = |found: lazy_regex::Captures| {
        let is_state = regex_is_match!(
            r"^(be|show|say|read|appear|list|contain|display|have|exist|fail|not|now|still)$",
            &found[1]
        );
        !is_state && !found[0].starts_with("should see")
    };
    let states = is_statement(clause) || regex_is_match!(r"^(An?|The|\w+s) ", clause);
    negative.captures_iter(clause).any(is_action)
        || (states && positive.captures_iter(clause).any(is_action))
}

/// "Select and delete Bob": the object comes after the last verb.
fn awaits_object(clause: &str) -> bool {
    regex_captures!(r"(?:^|, |\b[Tt]ry to )(\w+)$", clause)
        .is_some_and(|(_, verb)| needs_object(verb))
}

/// "Edit, rename or delete it" asks for one of them.
fn lists_alternatives(Boundary { clause, link, rest }: Boundary) -> bool {
    let stretch = regex!(r"[.!?;]\s|\n|\bthen\b").split(rest).next();
    let stretch = stretch.unwrap_or_default();
    let shares_object = regex_is_match!(r"^(\w+, )*\w+,? or ", stretch);
    let ends_in_or = regex_captures!(r", or (\w+)", stretch).is_some_and(|(_, next)| is_verb(next));
    let is_listed = link.starts_with(',') && (shares_object || ends_in_or);
    is_listed || regex_is_match!(r"\beither\b", clause)
}

/// "Click Save and add another", or "Click Yes, delete it".
fn may_be_label(boundary: Boundary) -> bool {
    let Some((_, name)) = regex_captures!(
        r"(?:^|, )(?i:click(?: on)?|press|tap|hit) (?:the )?(\p{Lu}\p{L}*(?: \p{L}+)?)$",
        boundary.clause
    ) else {
        return false;
    };
    let tail = boundary.next_clause();
    let is_followable = parse(tail, &Names::default()).is_some() && tail != "check out";
    let checks = Purpose::of(tail) == Purpose::Check || first_word(tail) == "verify";
    if is_followable || checks {
        return false;
    }
    if boundary.link.starts_with(',') {
        return matches!(name, "Yes" | "No") && !boundary.link.contains("and");
    }
    let is_terse = regex_is_match!(
        r"^\p{Ll}+( \p{Ll}+)?( button| link)?( (in|on|at|for|under) the .+)?$",
        tail
    );
    let points_back = regex_is_match!(r"^\w+ (it|them|that|this)\b", tail);
    let answers_prompt = first_word(tail) == "confirm" && may_write(name);
    let is_order = is_any_verb(first_word(name)) && name != "Enter";
    is_order && is_terse && !points_back && !answers_prompt
}

/// In a statement, a verb's spelling may be a noun's or an adjective's: "has edit and delete
/// buttons", "is enabled and set to 5".
fn continues_statement(boundary: Boundary) -> bool {
    let next = boundary.next_clause();
    let describes = regex_is_match!(
        r"(?x) ^set\ (to|as|at)\b
        | ^\w+\ (or|is|are|buttons?|links?|icons?|options?|actions?|permissions?|rights)\b",
        next
    );
    let follows_verb = regex_captures!(r"(\w+),? (\p{Ll}+)$", boundary.clause)
        .is_some_and(|(_, before, last)| is_any_verb(last) && !precedes_no_order(before));
    let operates = regex_is_match!(r"^(click|press|type) ", next);
    !operates && (describes || follows_verb || needs_object(next))
}
