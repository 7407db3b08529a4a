//! Tells a message that simply went from one that was taken back.

use crate::page::{Page, PageDiff};
use crate::protocol::{DialogKind, Role};
use crate::text::clip;
use crate::text::notices::{is_progress, reads_like_error};

const MAX_FADED: usize = 20;
const MAX_MESSAGE: usize = 300;

/// The texts that came after an action and went again, with nothing in their place. A native alert
/// is one, as it goes when it is accepted.
pub fn messages(diff: &PageDiff, reported: &[String]) -> Vec<String> {
    let mut faded = passing(diff, reported);
    let alert = diff
        .after
        .dialog
        .iter()
        .filter(|dialog| dialog.kind == DialogKind::Alert);
    faded.extend(alert.map(|alert| alert.message.as_str()));
    let bounded = |text| clip(text, MAX_MESSAGE).into_owned();
    faded.into_iter().take(MAX_FADED).map(bounded).collect()
}

fn passing<'a>(diff: &PageDiff<'a>, reported: &[String]) -> Vec<&'a str> {
    let (after, came) = (diff.after, &diff.seen_between);
    if came.is_empty() {
        return Vec::new();
    }
    let notices: Vec<Notice> = (diff.new_texts())
        .filter_map(|item| Notice::at(after, item.node, diff.has_new_address()))
        .collect();
    let is_alarming = |notice: &Notice| notice.is_alert || reads_like_error(notice.text);
    let has_alarm = notices.iter().any(is_alarming);
    let stays = |text: &&str| notices.iter().any(|notice| notice.text == *text);

    let is_taken_back = |text: &str, later: &[&str]| {
        // The error of an earlier try is no news, but it may have come back.
        let has_relapsed =
            (reported.windows(2)).any(|pair| pair[0] == text && reads_like_error(&pair[1]));
        let has_failed = has_alarm || has_relapsed || later.iter().copied().any(reads_like_error);
        let is_replaced = later.iter().any(stays);
        // What ends "Saving…" or follows an error does not gainsay it.
        !reads_like_error(text) && (has_failed || (is_replaced && !is_progress(text)))
    };
    let has_gone = |text: &str| after.nodes.iter().all(|node| node.name != text);
    (came.iter().enumerate())
        .filter(|&(at, text)| has_gone(text) && !is_taken_back(text, &came[at + 1..]))
        .map(|(_, text)| *text)
        .collect()
}

/// A new text that may be a word on the action, unlike a list's rows or the next page's prose.
struct Notice<'a> {
    text: &'a str,
    is_alert: bool,
}

impl<'a> Notice<'a> {
    fn at(page: &'a Page, at: usize, has_moved: bool) -> Option<Self> {
        let node = &page.nodes[at];
        let roles = || (page.ancestors(at).chain([at])).map(|above| &page.nodes[above].role);
        let is_alert = roles().any(|role| matches!(role, Role::Alert | Role::AlertDialog));
        let is_announced = is_alert || roles().any(|role| *role == Role::Status);
        let is_loose = node.is_prose() && !has_moved && !roles().any(Role::is_item);
        // A router announces each page's title in an alert.
        let says_something = !is_progress(&node.name) && node.name != page.title;
        (says_something && (is_announced || is_loose)).then_some(Notice {
            text: &node.name,
            is_alert,
        })
    }
}
