//! What follows when a part is over: the next part, its own `verify`, or a claim of completion.

use crate::aim::purpose::Purpose;
use crate::decider::checks::{self, CheckResult};
use crate::decider::turn::Model;
use crate::page::Page;
use crate::progress::{Closing, Progress};
use crate::text::outcomes::expects_any_refusal;
use crate::text::quote;

/// In the public logs, no unfinished step scored more.
pub const UNFINISHED: f64 = 0.3;

/// A model's answer to "Is the task complete?"
#[derive(Clone, Copy)]
pub struct Score {
    pub model: Model,
    pub value: f64,
}

impl Score {
    pub fn reaches(self, gate: f64) -> bool {
        self.value >= gate
    }

    /// How it falls short of the gate, if it does.
    fn shortfall(self, of: &str, gate: f64) -> Option<String> {
        let Score { model, value } = self;
        (!self.reaches(gate)).then(|| format!("{model} put {of} at {value:.2}, below {gate:.2}"))
    }
}

/// What code has seen of the current part, on this page.
#[derive(Clone, Copy)]
pub struct OpenPart {
    /// It named its gestures, and they were made.
    pub is_done: bool,
}

/// Moves past the parts that code can see to be over, to the first that is open or to the attempt's
/// closing. A model is always shown the page on which an aim's last action ended.
pub fn pass_settled_parts(progress: &mut Progress, page: &Page) -> Result<OpenPart, Closing> {
    loop {
        progress.pass_settings();
        let is_done = progress.is_carried_out(page) || progress.is_already_so(page);
        let is_over = match progress.purpose() {
            _ if !progress.deferred(page).is_empty() => false,
            Purpose::Check => {
                let has_criteria_left = progress.on_last_part()
                    && checks::judge_success(progress, page) != CheckResult::Holds;
                page.dialog.is_none()
                    && !has_criteria_left
                    && check_result(progress, page) == CheckResult::Holds
            }
            // What a gesture opens may ask for a confirmation that the aim does not mention.
            _ => !progress.on_last_part() && is_done && !asks_for_more(progress, page),
        };
        let part = OpenPart { is_done };
        if !is_over {
            return Ok(part);
        }
        if let Some(closing) = end_part(progress, page, part, None) {
            return Err(closing);
        }
    }
}

fn asks_for_more(progress: &Progress, page: &Page) -> bool {
    let is_open = page.dialog.is_some() || page.nodes.iter().any(|node| node.role.is_dialog());
    let next = progress.aim.gestures(progress.part() + 1);
    let goes_on = || {
        progress
            .at(progress.part() + 1)
            .full_menu(page)
            .iter()
            .any(|choice| next.name(page, choice))
    };
    is_open && !goes_on()
}

/// What code makes of the check that the current part is, or holds.
pub fn check_result(progress: &Progress, page: &Page) -> CheckResult {
    let part = progress.part_text();
    if progress.purpose() == Purpose::Check {
        checks::judge(part, progress, page)
    } else if expects_any_refusal(part) && progress.last_complaint().is_some() {
        CheckResult::Holds
    } else {
        CheckResult::Unsure
    }
}

/// Why a check that code could not decide is not upheld by its score.
fn check_shortfall(progress: &Progress, score: Option<Score>) -> Option<String> {
    match score {
        Some(score) => score.shortfall("it", progress.limits.check()),
        None => Some("no model has judged it".into()),
    }
}

/// `None` if the attempt has moved on to the next part. `score` is absent if no model was asked.
pub fn end_part(
    progress: &mut Progress,
    page: &Page,
    part: OpenPart,
    score: Option<Score>,
) -> Option<Closing> {
    let is_last = progress.on_last_part();
    let mut doubt = None;
    if progress.ends_in_check() && !progress.awaits_verify() {
        let fails = |why: String| {
            format!(
                "the check {} does not hold: {why}",
                quote(progress.part_text())
            )
        };
        // The aim's `verify` comes too late for an earlier part, as the later ones would have acted.
        let is_open = score.is_some_and(|score| score.value > UNFINISHED);
        let may_be_upheld = is_last && (is_open || progress.purpose() != Purpose::Check);
        match (
            check_result(progress, page),
            check_shortfall(progress, score),
        ) {
            (CheckResult::Holds, _) | (CheckResult::Unsure, None) => {}
            (CheckResult::Unsure, Some(why)) if may_be_upheld => doubt = Some(fails(why)),
            (CheckResult::Fails(why), _) | (CheckResult::Unsure, Some(why)) => {
                return Some(Closing::Stop { reason: fails(why) });
            }
        }
    }
    let is_sure = score.is_some_and(|score| score.reaches(progress.gate()));
    if !is_sure && !progress.ends_in_check() && !part.is_done {
        progress.open_goal = Some(progress.part());
    }
    if is_last {
        return Some(claim(progress, page, score, doubt));
    }
    if progress.awaits_verify() {
        return Some(Closing::Finish { doubt: None });
    }
    if let Some(refusal) = progress.refusal(None).filter(|_| !progress.aim.verify) {
        let reason = format!(
            "{refusal}, so the later parts were not begun; if that is expected, add `verify` or a check"
        );
        return Some(Closing::Stop { reason });
    }
    progress.advance_to(progress.part() + 1);
    None
}

fn claim(progress: &Progress, page: &Page, score: Option<Score>, doubt: Option<String>) -> Closing {
    let unmet = match checks::judge_success(progress, page) {
        CheckResult::Holds => None,
        CheckResult::Fails(reason) => return Closing::Stop { reason },
        CheckResult::Unsure => {
            check_shortfall(progress, score).map(|why| format!("`success` does not hold: {why}"))
        }
    };
    let unproven = || {
        let why = progress.why_unproven()?;
        match score {
            Some(score) => Some(format!(
                "{why}, and {}",
                score.shortfall("completion", progress.gate())?
            )),
            None => Some(why),
        }
    };
    Closing::Finish {
        doubt: doubt.or(unmet).or_else(unproven),
    }
}
