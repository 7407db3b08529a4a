//! What stands in the way of completing an aim that has no `verify`.

use super::Progress;
use super::complaint::Complaint;
use super::history::Step;
use crate::page::PageSummary;
use crate::text::quote;

impl Progress {
    /// Each complaint that no check comes after.
    fn unchecked(&self) -> impl Iterator<Item = (usize, &Step, &Complaint)> {
        let steps = self.steps.iter().enumerate();
        let unchecked = steps.filter(|(_, step)| !self.aim.is_checked_from(step.part));
        unchecked.filter_map(|(at, step)| Some((at, step, step.complaint()?)))
    }

    /// The part made the same gesture again, and the app took it.
    fn was_mended(&self, at: usize) -> bool {
        let step = &self.steps[at];
        let mends = |later: &Step| {
            let is_retry =
                later.option() == step.option() || (later.submitted() && !step.verb.edits());
            later.part == step.part && is_retry && later.ran() && later.complaint().is_none()
        };
        self.steps[at + 1..].iter().any(mends)
    }

    /// A refusal after which only `verify` or a later check could complete the aim. What a form
    /// says of a half-filled field counts only if the `last` page still says it.
    pub fn refusal(&self, last: Option<&PageSummary>) -> Option<String> {
        let (_, step, complaint) = self.unchecked().find(|&(at, step, complaint)| {
            let has_passed = step.verb.types()
                && complaint.text.is_some()
                && !last.is_some_and(|page| complaint.stands_on(page));
            let is_allowed = complaint.is_server_error && self.aim.allow_errors;
            complaint.is_refusal && !is_allowed && !has_passed && !self.was_mended(at)
        })?;
        Some(format!("after `{}`, {}", step.sentence, complaint.words))
    }

    /// The current part's last action was refused.
    pub fn was_refused(&self) -> bool {
        self.last_complaint()
            .is_some_and(|complaint| complaint.is_refusal)
    }

    pub fn last_complaint(&self) -> Option<&Complaint> {
        let steps: Vec<&Step> = self.steps_in_part().collect();
        let since = steps.iter().rposition(|step| !step.only_follows())?;
        steps[since..].iter().find_map(|step| step.complaint())
    }

    /// A goal was ended on less than the strict gate, and nothing checks it afterwards.
    pub fn has_open_goal(&self) -> bool {
        self.open_goal
            .is_some_and(|part| !self.aim.is_checked_from(part))
    }

    /// Why the gestures that were made do not show by themselves that the aim is reached.
    pub fn why_unproven(&self) -> Option<String> {
        let is_telling = |&(_, step, _): &(usize, &Step, &Complaint)| !step.verb.types();
        let complaint = self.unchecked().find(is_telling);
        let complaint = complaint
            .map(|(_, step, complaint)| format!("after `{}`, {}", step.sentence, complaint.words));
        let is_checked = self.aim.is_checked_from(self.aim.parts.len() - 1);
        let goal = self.open_goal.filter(|_| self.has_open_goal());
        let goal = goal.and_then(|part| self.aim.parts.get(part));
        complaint
            .or_else(|| self.signs.page_errors().next().filter(|_| !is_checked))
            .or_else(|| {
                goal.map(|part| format!("{} is no gesture that was seen to be made", quote(part)))
            })
    }
}
