//! What a completion score allows.

use crate::course::{Closing, Course};
use crate::text::quote;

/// The score finishes the current part, whatever action Jev chose.
pub fn is_passed(course: &Course, score: f64) -> bool {
    let limits = &course.limits;
    score >= limits.completion && (course.on_last_part() || score >= limits.part_completion)
}

/// What comes of choosing to finish at a score that does not say so by itself. On the last part,
/// `verify` may still uphold the claim. It comes too late for an earlier one, since the parts after
/// that would have acted by then.
pub fn claim(course: &Course, score: f64) -> Closing {
    let limits = &course.limits;
    if course.on_last_part() {
        let threshold = limits.completion;
        let doubt =
            format!("Jev chose to finish, but put completion at {score:.2}, below {threshold:.2}");
        return Closing::Finish { doubt: Some(doubt) };
    }
    let gate = limits.part_completion;
    if score >= gate {
        return Closing::Finish { doubt: None };
    }
    let part = quote(course.part_text());
    let reason = format!(
        "Jev chose to finish the part {part}, but put its completion at {score:.2}, below \
         {gate:.2} (`limits.part_completion`), so the later parts were not begun"
    );
    Closing::Stop { reason }
}
