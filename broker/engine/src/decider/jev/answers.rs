//! Reads a model's answers. Nothing outside the menu or the range of a probability gets past here.

use crate::decider::turn::{Answers, Failure, FailureKind};
use crate::text::quote;
use indexmap::IndexMap;
use serde_json::Value;

/// The questions of one call, by id.
pub type Asked = IndexMap<String, Value>;

pub struct Picked {
    pub name: String,
    pub probability: f64,
    /// The offered options, likeliest first.
    pub ranked: Vec<(String, f64)>,
}

fn malformed(problem: String) -> Failure {
    Failure {
        kind: FailureKind::Model,
        reason: format!("answer is malformed: {problem}"),
    }
}

fn answer<'a>(answers: &'a Answers, id: &str) -> Result<&'a Value, Failure> {
    let answer = answers.get(id).map(AsRef::as_ref);
    answer.ok_or_else(|| malformed(format!("it does not answer `{id}`")))
}

fn probability(value: &Value) -> Option<f64> {
    value.as_f64().filter(|number| (0.0..=1.0).contains(number))
}

pub fn noul(answers: &Answers, id: &str) -> Result<f64, Failure> {
    let answer = answer(answers, id)?;
    probability(&answer["noul"])
        .ok_or_else(|| malformed(format!("`{id}` has no probability from 0 to 1")))
}

/// In a near tie Jev's choice can sit just below the largest probability, so they are not compared.
pub fn choice(answers: &Answers, id: &str, asked: &Asked) -> Result<Picked, Failure> {
    let answer = answer(answers, id)?;
    let Some(name) = answer["choice"].as_str() else {
        return Err(malformed(format!("`{id}` names no choice")));
    };
    let offered = asked
        .get(id)
        .and_then(|question| question["criteria"].as_object());
    let Some(offered) = offered.filter(|offered| offered.contains_key(name)) else {
        return Err(malformed(format!(
            "`{id}` chose {}, which is not on the menu",
            quote(name)
        )));
    };
    let chance = |name: &str| probability(&answer["probabilities"][name]);
    let Some(probability) = chance(name) else {
        return Err(malformed(format!(
            "`{id}` gives its choice no probability from 0 to 1"
        )));
    };
    let mut ranked: Vec<(String, f64)> = offered
        .keys()
        .map(|name| (name.clone(), chance(name).unwrap_or(0.0)))
        .collect();
    ranked.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    Ok(Picked {
        name: name.to_owned(),
        probability,
        ranked,
    })
}
