//! Whether a full stop, `!` or `?` ends a sentence.

use super::Boundary;
use super::verbs::{first_word, is_any_verb, is_lead_in};
use lazy_regex::regex_is_match;

/// Where the mark may belong to a word or a number, what follows has to be a sentence.
pub fn ends(boundary: Boundary) -> bool {
    let Boundary { clause, link, .. } = boundary;
    if link.starts_with('?') && boundary.says_then() && is_question(clause) {
        return false;
    }
    if link.contains(char::is_alphabetic) {
        return true;
    }
    if link.starts_with('.') && regex_is_match!(r"(\b(e\.g|i\.e|cf|incl|excl)|^\d+)$", clause) {
        return false;
    }
    let next = boundary.next_clause();
    if link.contains('\n') || !may_belong_to_word(boundary) || opens_sentence(next) {
        return true;
    }
    states(next) && !is_title(clause) && !awaits_statement(clause)
}

fn may_belong_to_word(Boundary { clause, link, rest }: Boundary) -> bool {
    let is_ordinal = regex_is_match!(r"(^|[\s.])\d{1,2}$", clause);
    let runs_on = rest.starts_with(|next: char| next.is_lowercase() || next.is_numeric());
    !link.starts_with('.') || is_ordinal || runs_on || is_title(clause) || is_shortened(clause)
}

/// A name follows it, and a name may be the subject of a statement.
fn is_title(clause: &str) -> bool {
    regex_is_match!(
        r"\b(Prof|Mx|Mme|Mlle|Sra|Hr|Fr|Rev|Hon|Sen|Gov|Gen|Col|Capt|Lt|Sgt|Ing|Dipl|Mag|Mt)$",
        clause
    )
}

/// A capital and no vowel, as in "Blvd", or one of the usual few that have a vowel.
fn is_shortened(clause: &str) -> bool {
    regex_is_match!(
        r"(?x) \b[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,4}$ | \.\.$
        | \b(?i: approx|apt|art|assoc|ave|bros|co|corp|dept|est|ext|fig|intl|max|min|misc|ref|rev
            |ste|tel|univ|vol | jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec
            | mon|tue|wed|thu|fri|sat|sun | bzw|ca|ggf|inkl|usw )$",
        clause
    )
}

fn opens_sentence(next: &str) -> bool {
    let word = first_word(next);
    let is_capitalised = word.starts_with(char::is_uppercase);
    let leads_in = is_lead_in(&word.to_lowercase());
    let is_opener = regex_is_match!(
        r"^(The|An?|It|I|You|We|There|This|That|My|Now|Next|Also|Please|Do|Don|Never)$",
        word
    );
    // "Archive the order" is an order, whatever its verb.
    let takes_object = regex_is_match!(r"^\p{L}+ (the|an?|it|them|my|your)\b", next);
    is_any_verb(word) || is_opener || (leads_in && is_capitalised) || (takes_object && !leads_in)
}

fn states(clause: &str) -> bool {
    regex_is_match!(
        r"\b(is|are|was|were|has|have|should|must|shows?|says|appears?)\b",
        clause
    )
}

/// "Check that Nr" is not over until it has said something.
fn awaits_statement(clause: &str) -> bool {
    regex_is_match!(r"(?i)\b(that|whether|if|verify|sure)\b", clause) && !states(clause)
}

fn is_question(clause: &str) -> bool {
    regex_is_match!(r"(?i)^(is|are|was|were|do|does|did|has|have|can) ", clause)
}
