//! What a part of an aim is for.

use crate::text::quotes::outside_quotes;
use lazy_regex::{regex, regex_is_match};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Task,
    /// It says where things stand, and asks for nothing: "Starting on the dashboard".
    Setting,
    /// It asks only whether something is so.
    Check,
}

impl Purpose {
    pub fn of(part: &str) -> Self {
        let words = outside_quotes(part).to_lowercase();
        if is_setting(&words) {
            Purpose::Setting
        } else if is_check(&words) {
            Purpose::Check
        } else {
            Purpose::Task
        }
    }
}

/// What a check may be about, besides what the page shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Title,
    Url,
}

impl Subject {
    pub fn all_in(wording: &str) -> Vec<Subject> {
        let words = outside_quotes(wording);
        let title = regex_is_match!(r"(?i)\btitled?\b", &words).then_some(Subject::Title);
        let url = regex_is_match!(r"(?i)\b(url|address|path)\b", &words).then_some(Subject::Url);
        title.into_iter().chain(url).collect()
    }
}

/// A comma or a long tail may begin the task itself.
fn is_setting(words: &str) -> bool {
    regex_is_match!(
        r"(?x) ^(?: (?:starting|beginning)\ (?:out\ )?(?:on|at|from|in|as|with)
            | (?:start|begin)\ (?:on|at|from)\ the\ .*(?:page|screen|dashboard|view)$
            | (?:you\ are|you're|we\ are|i\ am|i'm|the\ user\ is)\ (?:already\ )?
              (?:on|at|in|signed\ in|logged\ in)
            | given | assuming | (?:signed|logged)\ in\ as )
        (?:\ [^\s,:]+){0,7}$",
        words
    )
}

/// "Check the box" and "Verify your email" are tasks, so such a verb needs a statement after it.
fn is_check(words: &str) -> bool {
    let asks_whether = regex_is_match!(
        r"^((check|verify|confirm|see|ensure|make sure) (that|whether|if)|expect|assert)\b",
        words
    );
    let asks_for_text = regex_is_match!(r"^(verify|see) \W_+\W$", words);
    let says_should = regex_is_match!(
        r"(?x) \bshould\ (now\ |still\ |not\ )?
        (see|show|say|read|appear|list|be\ (shown|visible|displayed|listed|gone))\b",
        words
    );
    // With its subject first, it gives no order.
    let only_states = regex_is_match!(
        r"(?x) ^(the|an?|my|there|no|it|\W_+\W)\ ([^,:\ ]+\ ){0,5}
        ( should\ (now\ |still\ |not\ )?(come\ to|mention|contain|include|equal|have|be\ (\W|\d|empty))
        | shows | says | reads | appears | displays | (is|are)\ (now\ |not\ )?(shown|visible|displayed|listed|gone) )",
        words
    ) && !regex_is_match!(r"[,:] ", words);
    let asks_for_outcome = regex_is_match!(
        r"(?x) ^(verify|confirm|ensure|validate|check\ for)\ (the\ |an?\ )?
        ( success | failure | no\ | (presence|absence|visibility)\ of )
        | ^(verify|validate|check\ for)\ .*\b( message | text | title | url | total | result | error | toast
            | banner | heading | succeeded | worked | successful(ly)? | visible | shown | displayed )s?[.!]*$",
        words
    );
    let may_check = regex_is_match!(r"^(check|verify|confirm|ensure|make sure)\b", words);
    let stating = regex!(
        r"\b(is|are|was|were|has|have|shows?|says|reads|appears?|contains?|displays?|lists|exists?)\b"
    );
    let subject = stating.find(words).map(|verb| &words[..verb.start()]);
    let describes_object =
        |subject| regex_is_match!(r"^\S+ .+ (that|which|who|whose|where|if) ", subject);
    let states = subject.is_some_and(|subject| !describes_object(subject));
    let states_ability = regex_is_match!(r"^(verify|confirm) .+ (can|cannot|can['’]t) \w", words);
    let is_statement = (may_check && states) || (states_ability && !describes_object(words));
    asks_whether || asks_for_text || asks_for_outcome || says_should || only_states || is_statement
}

#[cfg(test)]
mod tests {
    use super::Purpose::{self, *};
    use super::Subject;

    #[test]
    fn a_check_is_about_the_title_or_the_address_only_if_it_says_so_outside_quotes() {
        assert_eq!(
            Subject::all_in("The page is titled \"Home\""),
            [Subject::Title]
        );
        assert_eq!(Subject::all_in("The URL ends in \"/cart\""), [Subject::Url]);
        assert_eq!(Subject::all_in("Expect \"Title and address\""), []);
    }

    #[test]
    fn a_part_is_a_task_unless_it_only_sets_the_scene_or_checks() {
        for (part, purpose) in [
            ("Starting on the dashboard", Setting),
            ("You are signed in as the owner", Setting),
            ("Start from the settings page", Setting),
            ("Starting on the dashboard, navigate to Billing", Task),
            ("Start from a template", Task),
            ("Check that the order is paid", Check),
            ("Verify the name is {name}", Check),
            ("The list should show \"Ada\"", Check),
            ("Verify a viewer cannot delete the file", Check),
            ("Confirm the page shows that the account is gone", Check),
            ("verify success", Check),
            ("Verify the welcome message", Check),
            ("The cart should come to $28.50", Check),
            ("The page shows \"Saved\"", Check),
            ("The page shows a form, so fill it in", Task),
            ("Confirm the order that is pending", Task),
            ("Check Guests can post", Task),
            ("Check the box that says I agree", Task),
            ("Check \"This is a gift\"", Task),
            ("Verify your email", Task),
            ("Confirm the order", Task),
        ] {
            assert_eq!(Purpose::of(part), purpose, "{part}");
        }
    }
}
