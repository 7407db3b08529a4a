//! What Jev is asked where the rules cannot tell a control's successor.

use crate::protocol::Element;
use crate::text::{clip, quote};
use crate::verdict::control::change::{ControlChange, ControlComparison};
use crate::verdict::control::difference::describe;
use crate::verdict::record::failure::StepFailure;
use crate::verdict::record::{Pick, TestRecord};
use serde_json::{Map, Value, json};

const NONE: &str = "none";
/// A pick with less than this probability is none.
const LEAST_PROBABILITY: f64 = 0.5;

pub struct CloseCall {
    /// Its step's place in the record.
    step: usize,
    /// Places in the failing page's elements.
    options: Vec<usize>,
    /// As JSON text.
    pub state: String,
    pub question: String,
}

fn option_name(number: usize) -> String {
    format!("control_{}", number + 1)
}

fn in_context(element: &Element, other: Option<&Element>) -> String {
    match element.heading.as_str() {
        "" => describe(element, other),
        heading => format!("{} under {}", describe(element, other), quote(heading)),
    }
}

impl CloseCall {
    pub const ID: &str = "successor";

    pub fn all_in(record: &TestRecord) -> Vec<CloseCall> {
        let failures = StepFailure::all_in(record).into_iter();
        failures.filter_map(|it| CloseCall::of(&it)).collect()
    }

    fn of(failure: &StepFailure) -> Option<CloseCall> {
        let comparison = ControlComparison::of(&failure.step)?;
        let ControlChange::Unclear(options) = comparison.control_change() else {
            return None;
        };
        let ControlComparison { sighting, page, .. } = comparison;
        let before = &sighting.control;
        let beside = sighting.neighbours.iter().take(8);
        let state = json!({
            "path": clip(&page.path, 300),
            "old_control": in_context(before, None),
            "action": clip(&sighting.step.action, 40),
            "stood_beside": Value::from_iter(beside.map(|other| describe(other, None))),
        });
        let mut criteria = Map::new();
        for (number, &at) in options.iter().enumerate() {
            let description = in_context(page.elements.get(at)?, Some(before));
            criteria.insert(option_name(number), description.into());
        }
        criteria.insert(NONE.into(), "None of these".into());
        let instructions = "The page has changed. Which control is `old_control` now, \
            with the same purpose?";
        let question =
            json!({"type": "choice", "instructions": instructions, "criteria": criteria});
        Some(CloseCall {
            step: failure.at?,
            options,
            state: state.to_string(),
            question: question.to_string(),
        })
    }

    /// An answer outside the options leaves the call as close as it was.
    fn pick(&self, answer: &Value) -> Option<Pick> {
        let name = answer["choice"].as_str()?;
        let probability = answer["probabilities"][name].as_f64()?;
        if name == NONE {
            return Some(Pick::Nothing);
        }
        let mut options = self.options.iter().enumerate();
        let (_, &at) = options.find(|(number, _)| option_name(*number) == name)?;
        (LEAST_PROBABILITY..=1.0)
            .contains(&probability)
            .then_some(Pick::Element(at))
    }

    pub fn settle(&self, record: &mut TestRecord, answer: &Value) {
        if let Some(step) = record.steps.get_mut(self.step) {
            step.pick = self.pick(answer);
        }
    }
}
