//! What the wording of a part calls for.

use lazy_regex::{regex, regex_is_match};

/// The same thing may rightly be done more than once.
pub fn asks_again(part: &str) -> bool {
    regex_is_match!(
        r"(?i)\b(again|twice|thrice|times|until|each|every|all|both|another|second)\b",
        part
    )
}

/// It begins like a check, even if it is not surely one.
pub fn may_only_check(part: &str) -> bool {
    regex_is_match!(
        r"(?i)^(check|verify|expect|see|make sure|ensure|confirm that)\b",
        part
    )
}

/// Its verb is one movement of the hand, unlike "open" or "choose".
pub fn names_a_gesture(part: &str) -> bool {
    !regex_is_match!(r"(?i)^(open|go|visit|choose|select|pick|clear)\b", part)
}

/// "Press Enter", from "Press Enter to keep it".
pub fn without_purpose(part: &str) -> &str {
    let purpose = regex!(r"(?i)^((?:press|hit) (?:enter|tab|escape|\S+\+\S+)) (?:to|so) ");
    let gesture = purpose.captures(part).and_then(|found| found.get(1));
    gesture.map_or(part, |found| found.as_str())
}

/// A few words, with no further task or value among them.
pub fn is_like_a_label(phrase: &str) -> bool {
    phrase.split(' ').count() <= 4 && !regex_is_match!(r"(?i)\b(and|then|with)\b|[{,]", phrase)
}

/// It may be over once a field is set, with nothing sent.
pub fn is_about_fields(part: &str) -> bool {
    regex_is_match!(
        r"(?i)^(type|enter|fill|set|(un)?(tick|check)|select|choose|pick|turn|upload|attach|clear)\b",
        part
    )
}

/// It may be over once another page shows.
pub fn is_about_going(part: &str) -> bool {
    regex_is_match!(
        r"(?i)^(open|go|visit|navigate|head|show|view|find|see|look|switch|return|expand)\b",
        part
    )
}

pub fn asks_to_clear(part: &str) -> bool {
    regex_is_match!(
        r"(?i)\b(clear|empty|blank|erase|remove|delete|without)\b",
        part
    )
}

/// A field that the part names may have to be clicked.
pub fn asks_to_focus(part: &str) -> bool {
    regex_is_match!(r"(?i)\b(click|open|focus|pick|choose|select)\b", part)
}

pub fn asks_to_leave_field(part: &str) -> bool {
    regex_is_match!(
        r"(?xi) \bblur | \btab\ (out|away|to|off)\b | \bclick\ (away|outside|elsewhere) | \bfocus\b
        | \b(leave|leaving|out\ of)\ the\ (\w+\ )*(field|box|input)",
        part
    )
}

/// The part without its verb, or `None` if it is one word.
pub fn object(part: &str) -> Option<&str> {
    part.split_once(' ').map(|(_verb, object)| object)
}

/// What a part could be looking for: quoted text, inputs, addresses, numbers and proper names.
pub fn particulars(part: &str) -> impl Iterator<Item = &str> {
    let particular = regex!(
        r#"(?x) "([^"]+)"
        | ( \{[\w.-]+\} | \S+@\S+\w | [\w-]*\d[\w-]* | \p{Lu}\p{L}+(?:\ \p{Lu}\p{L}+)* )"#
    );
    particular
        .captures_iter(object(part).unwrap_or_default())
        .filter_map(|found| found.get(1).or(found.get(2)))
        .map(|found| found.as_str())
}

/// "Press Ctrl+A in Name", or "Press the Escape key in Name".
pub fn asks_for_key_in_field(part: &str) -> bool {
    regex_is_match!(r"(?i)^(press|hit) (\S+\+\S+|.+ key) (in|on) ", part)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;

    #[test]
    fn a_cue_is_a_whole_word_in_any_case() {
        tells(
            asks_again,
            &["Order it twice", "Remove ALL rows"],
            &["Order it", "Call Ada"],
        );
        tells(
            may_only_check,
            &["Check the total", "make sure of it"],
            &["Checkout", "Now check"],
        );
        tells(
            names_a_gesture,
            &["Click Open"],
            &["Open the order", "go to it"],
        );
        tells(
            is_about_fields,
            &["Fill in the address"],
            &["Sign in", "Settle up"],
        );
        assert_eq!(
            without_purpose("press Tab so that it is stored"),
            "press Tab"
        );
        tells(
            is_like_a_label,
            &["\"Request body\""],
            &["the note and send", "Title with {title}"],
        );
        tells(is_about_going, &["Show me my cart"], &["Get the lamp"]);
        tells(
            asks_to_clear,
            &["Clear the name", "Save without a title"],
            &["Open Clearance"],
        );
        tells(
            asks_to_focus,
            &["Pick a date"],
            &["Type a date", "Order a pickle"],
        );
        tells(
            asks_to_leave_field,
            &["Tab out", "Leave the card number field"],
            &["Leave the team", "Open the tab"],
        );
    }

    #[test]
    fn the_particulars_of_a_part_are_what_could_tell_one_row_from_another() {
        let part = "Find \"blue cup\" for Ada King, {name}, a@b.org or order A-12";
        assert!(particulars(part).eq(["blue cup", "Ada King", "{name}", "a@b.org", "A-12"]));
        assert_eq!(particulars("Scroll to the last row").count(), 0);
    }
}
