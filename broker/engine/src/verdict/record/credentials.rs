//! Finds credentials by where they stand, for what the client has not masked: razo's records, those
//! of earlier releases, and a change that the `verdict` command reads. The `credentials` in
//! `tests/cases/masking.json` run against this and the client.

use lazy_regex::{Captures, Regex, regex, regex_is_match, regex_replace_all};

pub const HIDDEN: &str = "••••";
const MIN_RANDOM_LENGTH: usize = 16;

/// Hides the pattern's second group, which follows its first, unless that reads as words or code.
fn hide(text: &str, pattern: &Regex) -> String {
    let hidden = pattern.replace_all(text, |found: &Captures| {
        let is_wording = regex_is_match!(r"^\p{Lu}?[\p{Ll}._-]{1,19}$|\$?\{.*\}", &found[2]);
        format!(
            "{}{}",
            &found[1],
            if is_wording { &found[2] } else { HIDDEN }
        )
    });
    hidden.into_owned()
}

/// No line is added or removed.
pub fn in_place(text: &str) -> String {
    let text = regex_replace_all!(r#"(://[^\s/:@"']*:)[^\s/"'{}]+@"#, text, |_, user| {
        format!("{user}{HIDDEN}@")
    });
    let patterns: [&Regex; 5] = [
        regex!(
            r#"(?i-u)([?&#][\w.-]*(?:token|secret|password|session|signature|key|code|auth|sig|otp|jwt|ticket)=)((?u)[^\s&#"'`<>\\]{4,})"#
        ),
        regex!(
            r"(?i-u)(/[\w-]*(?:token|reset|invit|verif|confirm|activat|magic)[\w-]*/)([\w=-]{3,}\d[\w=-]*|[a-z_-]{0,2}\d[\w=-]{3,})"
        ),
        regex!(
            r#"(?i-u)((?:token|secret|password|api[-_]?key|authorization)\\*["']? ?[:=] ?\\*["'])([\w+/=.~-]{5,}\d[\w+/=.~-]*|[\w+/=.~-]*\d[\w+/=.~-]{5,})"#
        ),
        regex!(r"(?-u)(\b(?:Bearer|Basic) )([\w+/=.~-]{8,})"),
        regex!(r"(?-u)(\b)(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"),
    ];
    patterns
        .into_iter()
        .fold(text.into_owned(), |text, pattern| hide(&text, pattern))
}

/// Playwright's call log lists every header under the arrow of a request or a response.
pub fn without_credentials(text: &str) -> String {
    let text = regex_replace_all!(
        r"((?:→ [A-Z]{3,7}|← [0-9]{3})[^\n]*)(?:\n(?:\x1b\[[0-9]+m)*(?:[ \t]*- +|  )[!-9;-~]+: [^\n]*)+",
        text,
        |_, arrow: &str| arrow.to_owned()
    );
    in_place(&text)
}

/// `POSTGRES_PASSWORD=postgres` is none, and nor is the path of a key.
pub fn is_secret_variable(name: &str, value: &str) -> bool {
    regex_is_match!(r"(?i-u)TOKEN|SECRET|PASS|KEY|CREDENTIAL|AUTH", name)
        && value.len() >= MIN_RANDOM_LENGTH
        && regex_is_match!(r"^[^\s/.]\S*[0-9]\S*$", value)
}
