//! The keys and shortcuts that a text names.

use lazy_regex::{regex, regex_is_match};

const MAX_KEYS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Keys {
    /// As the author wrote it: `Ctrl-S`.
    pub spelled: String,
    /// As Playwright takes it: `Control+s`.
    pub pressed: String,
}

/// Each press goes one step further: an arrow, a page key, Backspace or undo. `keys` are as pressed.
pub fn moves_by_steps(keys: &str) -> bool {
    regex_is_match!(r"Arrow|Page(Up|Down)|Backspace|\+[zy]$", keys)
}

fn modifier(word: &str) -> Option<&'static str> {
    match word.to_lowercase().as_str() {
        "ctrl" | "control" => Some("Control"),
        // A test written on a Mac runs on Linux.
        "cmd" | "command" | "meta" | "mod" | "controlormeta" | "⌘" => Some("ControlOrMeta"),
        "alt" | "option" => Some("Alt"),
        "shift" => Some("Shift"),
        _ => None,
    }
}

fn key(word: &str) -> Option<String> {
    let plain = word.to_lowercase().replace("arrow", "").replace(' ', "");
    let named = match plain.as_str() {
        "tab" => "Tab",
        "enter" | "return" => "Enter",
        "esc" | "escape" => "Escape",
        "space" | "spacebar" => "Space",
        "del" | "delete" => "Delete",
        "backspace" => "Backspace",
        "insert" => "Insert",
        "home" => "Home",
        "end" => "End",
        "pageup" => "PageUp",
        "pagedown" => "PageDown",
        "up" => "ArrowUp",
        "down" => "ArrowDown",
        "left" => "ArrowLeft",
        "right" => "ArrowRight",
        _ if regex_is_match!(r"^f([1-9]|1[0-2])$", &plain) => return Some(plain.to_uppercase()),
        _ => return regex_is_match!(r"^[!-~]$", &plain).then_some(plain),
    };
    Some(named.into())
}

impl Keys {
    pub const SELECT_ALL: &str = "ControlOrMeta+a";

    /// `text` is one key with its modifiers, and nothing else.
    pub fn parse(text: &str) -> Option<Keys> {
        let modified = regex!(r"^(?:(\w+) ?[+-] ?|(⌘) ?\+? ?)(.+)$");
        let mut pressed: Vec<String> = Vec::new();
        let mut rest = text;
        while let Some(found) = modified.captures(rest) {
            let word = found.get(1).or(found.get(2))?;
            pressed.push(modifier(word.as_str())?.into());
            rest = found.get(3)?.as_str();
        }
        let last = key(rest)?;
        let is_shifted = last.len() == 1 && pressed.iter().any(|held| held == "Shift");
        pressed.push(if is_shifted {
            last.to_uppercase()
        } else {
            last
        });
        Some(Keys {
            spelled: text.into(),
            pressed: pressed.join("+"),
        })
    }

    /// A key with a modifier.
    pub fn is_chord(&self) -> bool {
        self.pressed.len() > 1 && self.pressed.contains('+')
    }

    /// No button is likely to be called so.
    pub fn is_surely_key(&self) -> bool {
        self.is_chord() || matches!(self.pressed.as_str(), "Enter" | "Tab")
    }

    /// A chord counts anywhere. A lone key is also a word, so it counts only where it is said to be
    /// a key, and is no part of a longer name.
    pub fn named_in(text: &str) -> Vec<Keys> {
        let speaks_of_keys =
            regex_is_match!(r"(?i)\b(press\w*|hit\w*|keys?|keyboard|shortcut)\b", text);
        // Most texts end here, and the expression below takes each of their words apart.
        if !speaks_of_keys && !regex_is_match!(r"[+⌘-]|F\d|Arrow", text) {
            return Vec::new();
        }
        let candidates = regex!(
            r#"(?xi) (?<verb> \b(?:press|pressing|hit|hitting)\ (?:the\ )?["'“`]? )?
            (?<keys>
                (?: \b(?:ctrl|control|cmd|command|meta|mod|controlormeta|alt|option|shift)\ ?[+-]\ ?
                    | ⌘\ ?\+?\ ? )*
                (?: (?:page|arrow)\ (?:up|down|left|right)\b | (?:up|down|left|right)\ arrow\b
                    | \w+ | [^\s"'“”`] ) )
            (?<noun> ["'”`]?\ key\b )?"#
        );
        let mut named: Vec<Keys> = Vec::new();
        for found in candidates.captures_iter(text) {
            let Some(word) = found.name("keys") else {
                continue;
            };
            let Some(keys) = Keys::parse(word.as_str()) else {
                continue;
            };
            let is_proper = regex_is_match!(r"^(F\d+|Arrow\w+)$", &keys.spelled)
                || (speaks_of_keys && regex_is_match!(r"^[A-Z]\w", &keys.spelled));
            let is_new = named.iter().all(|known| known.pressed != keys.pressed);
            let is_said = found.name("verb").is_some() || is_proper;
            let is_lone_key =
                || is_said && keys.stands_alone(&text[..word.start()], &text[word.end()..]);
            if is_new && (keys.is_chord() || found.name("noun").is_some() || is_lone_key()) {
                named.push(keys);
            }
        }
        named.truncate(MAX_KEYS);
        named
    }

    /// The words on either side do not make a name of it, as in "Delete Account" and "Move Up".
    fn stands_alone(&self, before: &str, after: &str) -> bool {
        if regex_is_match!(
            r"(?i)^(f\d+|esc|backspace|spacebar)$|arrow|page",
            &self.spelled
        ) {
            return true;
        }
        let is_key = |word: &str| word.starts_with(char::is_uppercase) && key(word).is_some();
        let leads = |word: &str| {
            regex_is_match!(
                r"(?i)^(press\w*|hit\w*|hold\w*|tap|use|using|with|by|via|the|and|or|then|keys?|keyboard|shortcut)$",
                word
            )
        };
        let follows = |word: &str| {
            regex_is_match!(
                r"(?x)^(to|in|inside|into|on|at|from|for|with|without|and|or|then|so|until|while|when|if|after
                    |before|again|once|twice|thrice|\d+x?|one|two|three|four|five|six|seven|eight|nine|ten|several
                    |\w+ly|followed|instead|there|first|next|now|keys|arrows?|bar|shortcut)$",
                word
            )
        };
        // No button is likely to be called "Escape", but people call keys buttons.
        let may_be_button = regex_is_match!(r"^(Delete|Insert|Home|End|.)$", &self.pressed);
        let previous = before
            .strip_suffix(' ')
            .and_then(|text| text.rsplit(|letter: char| !letter.is_alphanumeric()).next());
        let next = after
            .trim_start_matches(['"', '\'', '”', '`'])
            .strip_prefix(' ');
        let next =
            next.and_then(|text| text.split(|letter: char| !letter.is_alphanumeric()).next());
        previous.is_none_or(|word| word.is_empty() || leads(word) || is_key(word))
            && next.is_none_or(|word| {
                word.is_empty()
                    || follows(word)
                    || is_key(word)
                    || (word == "button" && !may_be_button)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_named_only_where_it_is_meant_as_one() {
        let cases: &[(&str, &[&str])] = &[
            ("Save with Ctrl+S", &["Control+s"]),
            (
                "Open the palette with cmd-shift-p or ⌘K.",
                &["ControlOrMeta+Shift+P", "ControlOrMeta+k"],
            ),
            ("press the down arrow and Enter", &["ArrowDown", "Enter"]),
            ("Rename it with F2", &["F2"]),
            ("Press \"/\" to search, or use the j key", &["/", "j"]),
            ("Delete the row at the end of the Home tab", &[]),
            ("Press Delete Account", &[]),
            ("Press \"Delete account\" and press Move Up", &[]),
            ("Press the \"Delete\" button on the Home tab", &[]),
            ("Delete the row by pressing Backspace", &["Backspace"]),
            ("Press Delete to remove it", &["Delete"]),
            ("Press the Delete key firmly", &["Delete"]),
            ("Press Down Down Enter", &["ArrowDown", "Enter"]),
            ("Press Tab 3 times, then End.", &["Tab", "End"]),
            ("Press Backspace hard", &["Backspace"]),
            ("Press the Enter button", &["Enter"]),
            ("Ctrl-click Ada and Shift+click Bob", &[]),
        ];
        for (text, keys) in cases {
            let pressed: Vec<String> = Keys::named_in(text)
                .into_iter()
                .map(|keys| keys.pressed)
                .collect();
            assert_eq!(pressed, *keys, "{text}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_named_key_is_spelled_as_in_the_text(text in "(press |Ctrl|⌘|[+ -]|Tab|é|k| key){0,10}") {
            let named = Keys::named_in(&text);
            proptest::prop_assert!(named.iter().all(|keys| text.contains(&keys.spelled)));
        }
    }
}
