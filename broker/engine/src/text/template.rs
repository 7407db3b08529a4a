//! Source text as a page would show it, with a hole for each expression.

use super::single_spaced;
use super::words::{contains_phrase, terms, tokens};
use lazy_regex::{Captures, regex};

/// Stands for an interpolated expression.
pub const HOLE: char = '\u{1}';
const MAX_TOKENS: usize = 80;
const MAX_EXPRESSION: usize = 4000;

pub fn rendered(source: &str) -> String {
    let mut text = source.to_owned();
    if text.contains(['{', '%', '<', '@']) {
        let jsx_space = regex!(r#"\{\s*["'] ["']\s*\}"#);
        let expression = regex!(
            r"(?sx) <[%?].*?[%?]>
            | [$\#%]?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}
            | %(?:\d\$|\(\w+\))?[sd]\b
            | \B@[A-Z]\w*(?:\.\w+)+"
        );
        text = jsx_space.replace_all(&text, " ").into_owned();
        text = expression.replace_all(&text, HOLE.to_string()).into_owned();
    }
    let decoded = html_escape::decode_html_entities(&text);
    single_spaced(&decoded.replace("\\'", "'").replace("\\\"", "\""))
}

/// Blanks the angle brackets that belong to code, byte for byte, so that those left are tags.
pub fn only_tags(text: &str) -> String {
    let blank = |found: &Captures| {
        let code = &found[0];
        if code.starts_with("<%") || code.starts_with("<?") {
            format!("{{{}}}", " ".repeat(code.len() - 2))
        } else {
            code.replace(['<', '>'], "=")
        }
    };
    regex!(r"(?s)<[%?].*?[%?]>|[=-]>| [<>]=+ | < |[\w)] > [\w(]")
        .replace_all(text, blank)
        .into_owned()
}

/// Where the bracket or the quote at `at` is closed, if that is near.
pub fn closing(text: &str, at: usize) -> Option<usize> {
    let mut marks = (at..).zip(text.get(at..)?.bytes()).take(MAX_EXPRESSION);
    let (_, opener) = marks.next()?;
    let (deeper, shallower) = if opener == b'(' {
        (b'(', b')')
    } else {
        (b'{', b'}')
    };
    let is_quote = opener != deeper;
    let mut depth = i32::from(!is_quote);
    for (at, mark) in marks {
        depth += i32::from(mark == deeper) - i32::from(mark == shallower);
        if depth <= 0 && mark == if is_quote { opener } else { shallower } {
            return Some(at);
        }
    }
    None
}

/// The runs of words between a template's holes.
pub fn fixed_pieces(template: &str) -> impl Iterator<Item = &str> {
    template
        .split(HOLE)
        .map(str::trim)
        .filter(|piece| piece.contains(char::is_alphanumeric))
}

/// Whether the template may give a stretch of the text that starts with a number, as `{} {} sold`
/// does in "3 books sold this week".
pub fn counts_within(template: &str, text: &str) -> bool {
    let fixed = template.trim_start_matches([HOLE, ' ']);
    let holes = template[..template.len() - fixed.len()]
        .matches(HOLE)
        .count();
    if holes == 0 || !template.contains(' ') || !terms(fixed).any(|term| term.len() > 3) {
        return false;
    }
    text.match_indices(fixed).any(|(at, _)| {
        let is_word = text[..at].ends_with(' ') && contains_phrase(&text[at..], fixed);
        let first = text[..at].split_whitespace().nth_back(holes - 1);
        is_word && first.is_some_and(|word| word.starts_with(char::is_numeric))
    })
}

/// Whether the code joins expressions into a text, and adds no word of its own.
pub fn has_wordless_template(code: &str) -> bool {
    regex!(r"`\$\{[^{}\n]*\}(?: \$\{[^{}\n]*\})+`").is_match(code)
}

/// How strictly a text is matched. Both together are Playwright's `exact`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strictness {
    pub whole: bool,
    pub cased: bool,
}

impl Strictness {
    pub const EXACT: Strictness = Strictness {
        whole: true,
        cased: true,
    };
    pub const LOOSE: Strictness = Strictness {
        whole: false,
        cased: false,
    };
}

/// How far the template has come to producing some beginning of the text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchProgress {
    Not,
    Produced,
    /// With a word that means something, outside the holes.
    Proven,
}

/// Whether `text` can come from `template`: from all of it, or else from some stretch of it.
pub fn fills(template: &str, text: &str, Strictness { whole, cased }: Strictness) -> bool {
    let text: Vec<&str> = tokens(text).take(MAX_TOKENS).collect();
    let are_same = |one: &str, other: &str| {
        one == other || (!cased && one.to_lowercase() == other.to_lowercase())
    };
    // By the length of the beginning.
    let mut reach = vec![MatchProgress::Not; text.len() + 1];
    reach[0] = MatchProgress::Produced;
    for token in tokens(template).take(4 * MAX_TOKENS) {
        let is_hole = token.starts_with(HOLE);
        let means_something =
            || token.contains(char::is_alphabetic) && terms(token).next().is_some();
        let mut next = vec![MatchProgress::Not; reach.len()];
        if is_hole {
            next[0] = reach[0];
        }
        for (at, word) in text.iter().enumerate() {
            if is_hole {
                next[at + 1] = next[at].max(reach[at + 1]);
            } else if reach[at] != MatchProgress::Not && are_same(token, word) {
                next[at + 1] = if means_something() {
                    MatchProgress::Proven
                } else {
                    reach[at]
                };
            }
        }
        if !whole {
            if next[text.len()] == MatchProgress::Proven {
                return true;
            }
            next[0] = next[0].max(MatchProgress::Produced);
        }
        reach = next;
    }
    reach[text.len()] == MatchProgress::Proven
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;

    #[test]
    fn an_expression_in_any_language_is_a_hole() {
        for source in [
            "Hi ${a}",
            "Hi {{ a }}",
            "Hi <%= a %>",
            "Hi %(a)s",
            "Hi\n  @User.Name",
        ] {
            assert_eq!(rendered(source), format!("Hi {HOLE}"), "{source}");
        }
        assert_eq!(rendered("5% &amp; a@b.org"), "5% & a@b.org");
        assert_eq!(only_tags("<b>{a => a < 2}</b>"), "<b>{a == a = 2}</b>");
    }

    #[test]
    fn a_text_fills_a_template_only_through_one_of_its_words() {
        let template = rendered("Sent {n} mails");
        let fills_it = |strictness| {
            let template = template.clone();
            move |text: &str| fills(&template, text, strictness)
        };
        tells(
            fills_it(Strictness::EXACT),
            &["Sent 3 new mails"],
            &["Sent 3", "sent 3 mails"],
        );
        tells(
            fills_it(Strictness::LOOSE),
            &["sent 3"],
            &["3", "Lost 3 letters"],
        );
        assert!(fixed_pieces(&template).eq(["Sent", "mails"]));
    }
}
