//! Where a page names the user who is signed in. That differs for each user, and says nothing of
//! how a test went.

use super::Page;
use crate::aim::parts::is_any_verb;
use crate::protocol::{Role, Toggle};
use crate::text::names::is_initials;
use crate::text::notices::{reads_like_error, reads_like_no_value};
use crate::text::quotes::quotations;
use crate::text::token::{Class, single};
use crate::text::words::{contains_phrase, words};
use lazy_regex::{regex, regex_is_match};
use std::ops::Range;

const MAX_NAME_BYTES: usize = 80;

/// It is no order, count or error, and not what a site calls a visitor who has not signed in.
pub fn may_name_person(text: &str) -> bool {
    let has_form = regex_is_match!(r"^\p{L}[^\s:()]*( \p{L}[^\s:()]*){0,3}$", text);
    let is_nobody =
        |word: String| regex_is_match!(r"^(guest|anonymous|stranger|there|signin|signout)$", &word);
    text.len() <= MAX_NAME_BYTES
        && has_form
        && !words(text).next().is_some_and(|word| is_any_verb(&word))
        && !words(text).any(is_nobody)
        && !reads_like_error(text)
        && !reads_like_no_value(text)
}

/// One letter, or two capitals that are no common code of a language or a country.
fn is_monogram(text: &str) -> bool {
    let is_code = regex_is_match!(r"^(EN|DE|FR|ES|IT|PT|NL|PL|RU|JA|ZH|US|UK|GB|EU|QA)$", text);
    let is_short = text.chars().count() == 1 || (is_initials(text) && !is_code);
    is_short && text.chars().all(char::is_alphabetic)
}

fn greeted(text: &str) -> Option<Range<usize>> {
    let greeting =
        regex!(r"^(?i:(?:welcome(?: back)?|hello|hi|hey),|(?:signed|logged) in as:?) (.+?)[.!]?$");
    Some(greeting.captures(text)?.get(1)?.range())
}

/// The part of a text that is the user's, if the text names them.
pub fn users_name_in(text: &str) -> Range<usize> {
    greeted(text).unwrap_or(0..text.len())
}

/// Whether the test cares what this user is called.
pub fn asks_for_user(wording: &str, name: &str) -> bool {
    let is_word = matches!(name, "A" | "a" | "I") && !quotations(wording).contains(&name);
    let says_name = !is_word && contains_phrase(&wording.to_lowercase(), &name.to_lowercase());
    says_name
        || regex_is_match!(
            r"(?i)\b(avatar|initials?|greet\w*|header|who|(signed|logged) in as)\b",
            wording
        )
}

/// In the header `nav-user` is enough. Elsewhere that may be any user, so it takes `user-menu`.
fn is_account_id(test_id: &str, is_in_header: bool) -> bool {
    let id: String = words(test_id).collect();
    match is_in_header {
        true => regex_is_match!(
            r"(^me|avatar|user|account|profile)(menu|name|button|btn|dropdown|trigger|toggle|link)*$",
            &id
        ),
        false => regex_is_match!(
            r"^(header|nav|navbar|topbar|sidebar|current|my)?(user|account|profile)menu(button|btn|trigger|toggle)?$",
            &id
        ),
    }
}

impl Page {
    pub fn is_in_header(&self, node: usize) -> bool {
        self.ancestors(node)
            .any(|at| self.nodes[at].role == Role::Banner)
    }

    /// Its form in the site's header, or its test id, shows that the node names the user.
    pub fn names_user(&self, at: usize, is_in_header: bool) -> bool {
        let node = &self.nodes[at];
        if node.is_field() || (!is_in_header && node.test_id.is_empty()) {
            return false;
        }
        let name = node.name.as_str();
        let is_address =
            || name.contains('@') && single(name).is_some_and(|token| token.class == Class::Email);
        let has_form = || greeted(name).is_some() || is_monogram(name) || is_address();
        let opens = node.popup.is_some() || node.expanded != Toggle::Absent;
        let is_told = (is_in_header && has_form())
            || (!node.test_id.is_empty() && is_account_id(&node.test_id, is_in_header))
            || (opens && is_monogram(name) && node.test_id.to_lowercase().contains("avatar"));
        is_told && may_name_person(&name[users_name_in(name)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::fixture::page;
    use crate::tells;

    #[test]
    fn a_header_names_its_user_by_a_letter_a_greeting_or_an_address() {
        tells(
            |text| page(&format!("banner\n  text {text}")).names_user(2, true),
            &[
                "A",
                "é",
                "李",
                "AL",
                "Welcome, ada.",
                "Signed in as Bo King",
                "a@b.org",
            ],
            &[
                "3",
                "EN",
                "Gold",
                "Cart (2)",
                "Hi, Guest",
                "Hi, undefined",
                "Hi, sign in",
            ],
        );
        assert!(!page("text A").names_user(1, false));
    }

    #[test]
    fn a_test_id_tells_the_users_own_control() {
        tells(
            |id| is_account_id(id, true),
            &["user-menu", "navAccount", "me", "header_avatar-button"],
            &["user-role", "account-balance", "primary-action", "home", ""],
        );
        tells(
            |id| is_account_id(id, false),
            &["user-menu", "sidebar-account-menu"],
            &["select-user", "assignee-user-menu"],
        );
    }
}
