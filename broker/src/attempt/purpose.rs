//! What a part of an aim is for, and what that rules out.

use super::outside_quotes;
use crate::page::{Choice, Page, leads_somewhere};
use decision_broker_proto::v1::{Toggle, Verb};
use lazy_regex::regex_is_match;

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
    pub fn all_in(wording: &str) -> impl Iterator<Item = Subject> + use<> {
        let words = outside_quotes(wording);
        let title = regex_is_match!(r"(?i)\btitled?\b", &words).then_some(Subject::Title);
        let url = regex_is_match!(r"(?i)\b(url|address|path)\b", &words).then_some(Subject::Url);
        title.into_iter().chain(url)
    }

    pub fn on(self, page: &Page) -> &str {
        match self {
            Subject::Title => &page.title,
            Subject::Url => &page.url,
        }
    }
}

/// A comma or a long tail may begin the task itself.
fn is_setting(words: &str) -> bool {
    regex_is_match!(
        r"(?x) ^(?: (?:starting|beginning)\ (?:out\ )?(?:on|at|from|in|as|with) | (?:start|begin)\ (?:on|at|from)\ the\ .*(?:page|screen|dashboard|view)$
            | (?:you\ are|you're|we\ are|i\ am|i'm|the\ user\ is)\ (?:already\ )?(?:on|at|in|signed\ in|logged\ in)
            | given | assuming | (?:signed|logged)\ in\ as )
        (?:\ [^\s,:]+){0,7}$",
        words
    )
}

/// "Check the box" and "Verify your email" are tasks, so such a verb needs a statement after it.
fn is_check(words: &str) -> bool {
    let states = regex_is_match!(
        r"\b(is|are|was|were|has|have|shows?|says|reads|appears?|contains?|displays?|lists|exists?)\b",
        words
    );
    let describes_object = regex_is_match!(r"^\S+ .+ (that|which|who|whose|where|if) ", words);
    regex_is_match!(r"^((check|verify|confirm|see|ensure|make sure) (that|whether|if)|expect|assert)\b", words)
        || regex_is_match!(r"^(verify|see) \W_+\W$", words)
        || regex_is_match!(
            r"\bshould (now |still |not )?(see|show|say|read|appear|list|be (shown|visible|displayed|listed|gone))\b",
            words
        )
        || (regex_is_match!(r"^(check|verify|confirm|ensure|make sure)\b", words) && states && !describes_object)
}

/// Whether the choice can do no more than bring something into view. In doubt, it cannot.
pub fn only_looks(page: &Page, choice: &Choice) -> bool {
    match choice.verb {
        Verb::Hover | Verb::ScrollDown | Verb::ScrollUp | Verb::Open | Verb::SwitchTab | Verb::CloseTab => true,
        Verb::Back | Verb::Forward | Verb::Reload => true,
        Verb::Press => choice.argument == Some(crate::page::Argument::Text("Escape".into())),
        Verb::Click => choice.control.map(|at| &page.controls[at]).is_some_and(|control| {
            let node = &page.nodes[control.node];
            let opens = node.role == "tab" || node.expanded() != Toggle::Unspecified || node.popup == "menu";
            let turns_page = regex_is_match!(r"(?i)^(next|previous) page$|^(show|load) more$", &control.name);
            // A link can write too, by its address or by a script.
            let may_write = regex_is_match!(r"(?i)\b(delete|remove|cancel|log ?out|sign ?out)\b", &control.name);
            opens || turns_page || (leads_somewhere(node) && !may_write)
        }),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::Purpose::{self, *};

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
            ("Check the box that says I agree", Task),
            ("Check \"This is a gift\"", Task),
            ("Verify your email", Task),
            ("Confirm the order", Task),
        ] {
            assert_eq!(Purpose::of(part), purpose, "{part}");
        }
    }
}
