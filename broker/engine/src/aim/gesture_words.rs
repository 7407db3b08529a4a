//! The words that speak of a gesture.

use crate::protocol::Verb;
use lazy_regex::regex;

pub fn speaks_of(words: &str, verb: Verb) -> bool {
    let wording = match verb {
        // Any other click is on a control, and needs no asking for.
        Verb::Click => regex!(r#"(?i)\bclick .*["”»] text\b"#),
        Verb::DoubleClick => regex!(r"(?i)\b(double|dbl)[ -]?(click|tap)"),
        Verb::RightClick => {
            regex!(r"(?i)\b(right|secondary)[ -]?click|\bcontext ?menu|\bright mouse")
        }
        Verb::ControlClick => regex!(
            r"(?xi) \b(ctrl|control|cmd|command|meta)[\ +-]*click
            | \b(hold\w*|with)\ (down\ )?(the\ )?(ctrl|control|cmd|command)\b([^+-]|$)"
        ),
        Verb::ShiftClick => {
            regex!(r"(?i)\bshift[ +-]*click|\b(hold\w*|with) (down )?(the )?shift\b([^+-]|$)")
        }
        Verb::Hover => regex!(r"(?i)\bhover|\bmouse over|\btooltip|\bpoint at"),
        Verb::Drag => regex!(r"(?i)\bdrag"),
        Verb::Append => regex!(r"(?i)\bappend|\badd\b.*\bto\b|\b(at|to) the end\b|\bexisting\b"),
        Verb::Back => regex!(
            r"(?xi) \b(go|going|goes|navigate|step|come)\ back\b | \bback\ button
            | \bbrowser('s)?\ back | \bprevious\ page | ^back\b"
        ),
        Verb::Forward => {
            regex!(r"(?i)\b(go|going|navigate|step) forward\b|\bforward button|^forward\b")
        }
        Verb::Reload => regex!(r"(?i)\b(reload|refresh)"),
        _ => return false,
    };
    wording.is_match(words)
}

/// A page's text says to use a kind of click, as in "Double-click to edit".
pub fn suggests(text: &str, verb: Verb) -> bool {
    // Every text of a page passes through here, and the search is far quicker than the expression.
    text.contains("lick") && speaks_of(text, verb)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;

    #[test]
    fn each_gesture_has_its_words() {
        for (verb, example, counter_example) in [
            (
                Verb::DoubleClick,
                "Double click the row",
                "Click the double room",
            ),
            (
                Verb::RightClick,
                "Open its context menu",
                "Click the right row",
            ),
            (
                Verb::ControlClick,
                "Pick Bob holding down Ctrl",
                "Save with Ctrl+S",
            ),
            (Verb::ShiftClick, "Shift+click Bob", "Click the night shift"),
            (Verb::Hover, "Read the tooltip", "Order a shovel"),
            (Verb::Drag, "Drag it to Done", "Move it to Done"),
            (Verb::Append, "Add \"!\" to the note", "Add a note"),
            (Verb::Back, "Then go back", "Pay it back"),
            (Verb::Forward, "Go forward", "Then forward the mail"),
            (Verb::Reload, "Refresh the list", "Load the list"),
        ] {
            tells(
                |words| speaks_of(words, verb),
                &[example],
                &[counter_example],
            );
        }
        tells(
            |text| suggests(text, Verb::RightClick),
            &["Right-click for more"],
            &["Context menu"],
        );
    }
}
