//! Parts that name their gesture and its control, as a script does: "Click Save".

use super::cues::{names_a_gesture, without_purpose};
use super::instruction::{Instruction, parse};
use super::repetition::without_count;
use crate::protocol::Names;

const MAX_TIMES: usize = 100;

/// What one part names. Empty for a goal or a check.
#[derive(Clone, Debug, Default)]
pub struct Gestures {
    pub instructions: Vec<Instruction>,
    /// How often each is to be done.
    pub times: usize,
    /// "Open" and "choose" may take several steps, so their control has to be named more closely.
    pub is_plain: bool,
}

impl Gestures {
    pub fn of(part: &str, names: &Names) -> Self {
        let (once, times) = without_count(without_purpose(part));
        let mut instructions = parse(once, names).unwrap_or_default();
        instructions.retain(Instruction::is_gesture);
        Gestures {
            instructions,
            times: times.min(MAX_TIMES),
            is_plain: names_a_gesture(part),
        }
    }
}
