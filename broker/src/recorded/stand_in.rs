//! Answers Jev's questions by picking the recorded action from the options.

use super::recording::RecordedStep;
use anyhow::{Context, Result};
use decision_broker_engine::decider::{Answers, Questions};
use decision_broker_proto::v1::{Verb, action::Argument};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;

#[derive(Deserialize)]
struct Question {
    /// Each option's description, by its name. A question about completion has none.
    #[serde(default)]
    criteria: IndexMap<String, String>,
}

/// The descriptions of the actions on offer.
pub fn menu(asked: &Questions) -> Result<Vec<String>> {
    let mut options = Vec::new();
    for (id, json) in &asked.questions {
        if id.starts_with("next") {
            let question: Question = serde_json::from_str(json)?;
            options.extend(question.criteria.into_values());
        }
    }
    Ok(options)
}

pub fn answer(asked: &Questions, step: &RecordedStep) -> Result<Answers> {
    let answer = |(id, json): &(String, String)| {
        let answer = answer_one(id, &serde_json::from_str(json)?, step)?;
        Ok((id.clone(), Arc::new(answer)))
    };
    asked.questions.iter().map(answer).collect()
}

fn answer_one(id: &str, question: &Question, step: &RecordedStep) -> Result<Value> {
    if question.criteria.is_empty() {
        let is_complete = step.action.0.verb() == Verb::Finish;
        return Ok(json!({"noul": if is_complete { 0.97 } else { 0.03 }}));
    }
    let name = match id.starts_with("value") {
        true => pick_value(question, step),
        false => pick_action(question, step),
    };
    let name = name.with_context(|| {
        let (wanted, options) = (&step.description, question.criteria.values());
        format!("`{wanted}` is not among {options:?}")
    })?;
    Ok(json!({"choice": name, "probabilities": {name: 0.9}}))
}

/// A decision's description may go on after its option's, with the value that it types.
fn pick_action<'a>(question: &'a Question, step: &RecordedStep) -> Option<&'a str> {
    let options = question.criteria.iter();
    let fitting = options.filter(|(name, description)| match step.action.0.verb() {
        Verb::Finish => *name == "finish",
        Verb::Wait => *name == "wait",
        _ => step.description.starts_with(*description),
    });
    let (name, _) = fitting.max_by_key(|(_, description)| description.len())?;
    Some(name)
}

/// Values are also asked for ahead, for fields that the step does not fill. Any answer does there.
fn pick_value<'a>(question: &'a Question, step: &RecordedStep) -> Option<&'a str> {
    let is_typed = |(name, description): &(&String, &String)| match &step.action.0.argument {
        Some(Argument::Name(typed)) => *name == typed,
        Some(Argument::Text(typed)) => **description == format!("\"{typed}\""),
        _ => false,
    };
    let options = &question.criteria;
    let (name, _) = options.iter().find(is_typed).or(options.first())?;
    Some(name)
}
