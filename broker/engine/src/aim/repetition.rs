//! Whether words call for doing the same thing more than once.

use crate::text::quotes::{outside_quotes, quotations};
use crate::text::words::{contains_phrase, share_a_term, terms};
use lazy_regex::{regex, regex_captures, regex_is_match, regex_replace_all};

const NUMBERS: [&str; 9] = [
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
];

/// How a part asks for a repeat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repeat {
    /// So often in all.
    Times(usize),
    /// Once more than before, in this part or an earlier one.
    Again,
    /// Once, even if an earlier part did the same: "Add another row".
    Another,
    /// Once for each of several things, or until something is so.
    AsNeeded,
    /// It is for all of something. One click may do that, as in "Save all changes".
    All,
}

fn clauses(words: &str) -> impl Iterator<Item = &str> {
    let joint = regex!(r"(?i)[,;]|\b(?:and|then|but)\b");
    let clauses = joint.split(words).map(str::trim);
    clauses.filter(|clause| !clause.is_empty())
}

fn count(word: &str) -> usize {
    let spelled = NUMBERS.iter().position(|number| *number == word);
    let number = spelled.map(|at| at + 2).or(word.parse().ok());
    number.unwrap_or(usize::MAX)
}

/// The repeat that a clause in lower case asks for, and the words that say so.
fn cue(clause: &str, is_first: bool) -> Option<(Repeat, &str)> {
    if regex_is_match!(r"\b(not|never|without|only once)\b|n['’]t\b", clause) {
        return None;
    }
    let counted = regex_captures!(
        r"(?x) \b(?: (twice) | (thrice)
            | (\d+|two|three|four|five|six|seven|eight|nine|ten|several|few|many|multiple)
              \ (more\ )?times )\b
        (\ (?:a|per|each|every)\ (?:hour|day|week|month|year)|\ (?:daily|weekly))?",
        clause
    );
    if let Some((said, twice, thrice, number, more, "")) = counted {
        let times = match (twice, thrice) {
            ("", "") => count(number).saturating_add(usize::from(!more.is_empty())),
            ("", _) => 3,
            _ => 2,
        };
        return Some((Repeat::Times(times), said));
    }
    let as_needed = regex!(
        r"(?x) ^keep\ \w+ing\b | \brepeatedly\b | \bone\ by\ one\b | \bfor\ (each|every)\b
        | \buntil\ .*\b(is|are|has|have|no|none|nothing|gone|empty
            |shows?|says?|reads?|reach(es)?|appears?|works|succeeds)\b
        | ^\w+\ (each|every)\b"
    );
    let all = regex!(r"^\w+ (all|both)\b");
    let again = regex!(
        r"(?x) \b( again | once\ more | one\ more\ time | (a|the)\ (second|third)\ time
            | repeat | retry | re-?(send|submit) )\b"
    );
    let another = regex!(r"^(\w+\ )?(another|one more|a second)(\ |$)");
    let further = if is_first {
        Repeat::Another
    } else {
        Repeat::Again
    };
    [
        (as_needed, Repeat::AsNeeded),
        (again, Repeat::Again),
        (another, further),
        (all, Repeat::All),
    ]
    .into_iter()
    .find_map(|(pattern, repeat)| Some((repeat, pattern.find(clause)?.as_str())))
}

/// The repeat that the part asks of the control called `name`. One that it asks of something else
/// does not count, nor do words that are the control's own.
pub fn asked_of(part: &str, name: &str) -> Option<Repeat> {
    let words = outside_quotes(part).to_lowercase();
    let name = name.to_lowercase();
    let is_named = share_a_term(&words, &name);
    let is_about_control = |clause: &str| {
        let refers_back = regex_is_match!(
            r"\b(it|that|this|so|them|repeat|retry|try)\b|^(again|once|twice|another|one|a)\b",
            clause
        );
        let is_about_fields = regex_is_match!(
            r"^(type|enter|fill|tick|check|uncheck|accept|select|choose|pick|wait|scroll)\b",
            clause
        );
        share_a_term(clause, &name) || (!is_about_fields && (refers_back || !is_named))
    };
    clauses(&words).enumerate().find_map(|(at, clause)| {
        let (repeat, said) = cue(clause, at == 0)?;
        (is_about_control(clause) && !contains_phrase(&name, said)).then_some(repeat)
    })
}

/// "Click Add" and 3, from "Click Add three times".
pub fn without_count(part: &str) -> (&str, usize) {
    let words = outside_quotes(part).to_ascii_lowercase();
    let ending =
        regex!(r",? (twice|thrice|(\d+|two|three|four|five|six|seven|eight|nine|ten) times)[.!]*$");
    let counted = ending
        .find(&words)
        .and_then(|found| match cue(found.as_str(), true)? {
            (Repeat::Times(times), _) => Some((part.get(..found.start())?, times)),
            _ => None,
        });
    counted.unwrap_or((part, 1))
}

/// How many things the part's verb is for: "Delete both drafts", "Archive the three oldest".
pub fn count_of_things(part: &str) -> Option<usize> {
    let words = outside_quotes(part).to_lowercase();
    let (_, number) = regex_captures!(
        r"^\w+ (?:all )?(?:the )?(?:(?:first|last) )?(both|[2-9]|two|three|four|five|six|seven|eight|nine|ten)\b",
        &words
    )?;
    Some(if number == "both" { 2 } else { count(number) })
}

/// The part has a number that more clicks may lead to, or sorts, which can take two.
pub fn may_take_more_than(times: usize, part: &str) -> bool {
    let words = outside_quotes(part).to_lowercase();
    let numbers =
        regex!(r"(?:^| )(\d{1,2}|two|three|four|five|six|seven|eight|nine|ten)(?:$|[ ,])");
    let mut counts = numbers
        .captures_iter(&words)
        .filter_map(|found| Some(count(found.get(1)?.as_str())));
    counts.any(|count| times < count) || (times < 2 && regex_is_match!(r"\bsort", &words))
}

/// The part tells to use the control called `name`, and does not merely share a word with it.
pub fn commands(part: &str, name: &str) -> bool {
    let Some(verb) = terms(name).next() else {
        return contains_phrase(part, name);
    };
    let begins_with_it = |clause: &str| {
        let lead = regex!(r"(?i)^((now|also|please|finally|next|click|press|tap|hit|use|on) )*");
        terms(&lead.replace(clause, "")).next().as_ref() == Some(&verb)
    };
    let is_quoted = quotations(part)
        .into_iter()
        .any(|quoted| quoted.to_lowercase() == name.to_lowercase());
    let is_spelled = name.starts_with(char::is_uppercase) && contains_phrase(part, name);
    is_quoted || is_spelled || clauses(part).any(begins_with_it)
}

/// The part has a word of each description that the other lacks.
pub fn names_both(part: &str, one: &str, other: &str) -> bool {
    let names_only = |named: &str, rest: &str| {
        let is_own = |term: &String| !terms(rest).any(|said| said == *term);
        let mut own = terms(named).filter(is_own);
        own.any(|term| terms(part).any(|said| said == term))
    };
    names_only(one, other) && names_only(other, one)
}

/// All that the name says is "one more": each click on it is meant to send the same.
pub fn is_stepper(name: &str) -> bool {
    regex_is_match!(
        r"(?xi) ^( [+\-−–＋▲▼]\ ?\d* | plus | minus | more | less | fewer | refresh
            | one\ (more|less|fewer) | (add|remove)\ one | (load|show|view|see)\ more(\ \w+)? )$
        | ^(in|de)cre(ase|ment)\b",
        name
    )
}

/// All that the name says is "go on" or "go back".
pub fn only_moves_on(name: &str) -> bool {
    regex_is_match!(
        r"(?xi) ^[<>‹›«»←→\ ]+$
        | ^\W* (go\ to\ )? (next|previous|prev|back|continue|forward|skip|older|newer)
          (\ (page|step|question|slide|image|photo|day|week|month|year))? \W*$",
        name
    )
}

/// A heading without a tally: "Cart (2)", "Orders: 3" and "4 items" stay what they are.
pub fn without_tally(heading: &str) -> String {
    regex_replace_all!(r"\(\d+\)|: ?\d+$|^\d+ |s\b", heading, "").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;

    #[test]
    fn a_repeat_is_asked_for_with_its_number() {
        for (part, repeat) in [
            ("Order it twice", Repeat::Times(2)),
            ("Click \"Order\" three times", Repeat::Times(3)),
            ("Fill in the form and send it 4 times", Repeat::Times(4)),
            ("Order the lamp, and do it again", Repeat::Again),
            ("Ask for it a second time", Repeat::Again),
            ("Order a lamp and then another", Repeat::Again),
            ("Order another lamp", Repeat::Another),
            ("Order both lamps", Repeat::All),
            ("Order each lamp", Repeat::AsNeeded),
            ("Order until none is left", Repeat::AsNeeded),
        ] {
            assert_eq!(asked_of(part, "Order"), Some(repeat), "{part}");
        }
    }

    #[test]
    fn the_same_words_elsewhere_ask_for_none() {
        for part in [
            "Order the second lamp",
            "Order a second-hand lamp",
            "Order The Times",
            "Order \"Never again\"",
            "Order it to another address",
            "Order milk twice a week",
            "Order milk every week",
            "Order a room until Friday",
            "Accept all terms and buy",
            "Type the address twice and order",
            "Add the lamp twice and order",
            "Order it, but do not order twice",
        ] {
            assert_eq!(asked_of(part, "Order"), None, "{part}");
        }
        assert_eq!(asked_of("Mark all as read", "Mark all as read"), None);
    }

    #[test]
    fn a_count_is_read_where_it_ends_a_gesture_or_begins_its_object() {
        assert_eq!(without_count("Click Add 3 times."), ("Click Add", 3));
        assert_eq!(
            without_count("Click \"Add twice\""),
            ("Click \"Add twice\"", 1)
        );
        assert_eq!(count_of_things("Delete both drafts"), Some(2));
        assert_eq!(count_of_things("Archive the first three rows"), Some(3));
        assert_eq!(count_of_things("Delete draft 2"), None);
        tells(
            |part| may_take_more_than(1, part),
            &["Raise it to 3", "Sort by price, highest first"],
            &["Add the $30 lamp", "Ship order 1042"],
        );
    }

    #[test]
    fn a_part_commands_a_control_by_its_verb_or_its_name() {
        tells(
            |part| commands(part, "Order now"),
            &[
                "Order a sofa",
                "Now click the order button",
                "Klicke Order now",
            ],
            &["Open the order", "View order history"],
        );
        tells(
            |part| names_both(part, "Save draft", "Publish draft"),
            &["Save it and publish it"],
            &["Publish the draft"],
        );
    }

    #[test]
    fn only_a_whole_name_makes_a_stepper_or_a_pager() {
        tells(
            is_stepper,
            &["+", "-1", "Increase quantity", "Load more"],
            &["+ New order", "Buy more"],
        );
        tells(
            only_moves_on,
            &["Next", "Next month", "Continue →", "›"],
            &["Pay next invoice", "Next: pay", "Send back"],
        );
    }

    #[test]
    fn a_tally_is_no_part_of_a_heading() {
        let is_same = |(one, other)| without_tally(one) == without_tally(other);
        assert!(is_same(("Cart (0)", "Cart (1)")));
        assert!(is_same(("0 items", "1 item")));
        assert!(!is_same(("Step 1", "Step 2")));
    }
}
