//! Reads Jev's answers. Nothing outside the menu or the range of a probability gets past here.

use crate::upstream::UpstreamError;
use crate::words::quote;
use indexmap::IndexMap;
use serde_json::Value;

pub type Answered = IndexMap<String, std::sync::Arc<Value>>;

pub struct Picked {
    pub name: String,
    pub probability: f64,
    /// The offered options, likeliest first.
    pub ranked: Vec<(String, f64)>,
}

fn malformed(problem: String) -> UpstreamError {
    UpstreamError::Malformed(problem)
}

fn answer<'a>(answers: &'a Answered, id: &str) -> Result<&'a Value, UpstreamError> {
    answers.get(id).map(AsRef::as_ref).ok_or_else(|| malformed(format!("it does not answer `{id}`")))
}

fn probability(value: &Value) -> Option<f64> {
    value.as_f64().filter(|number| (0.0..=1.0).contains(number))
}

pub fn noul(answers: &Answered, id: &str) -> Result<f64, UpstreamError> {
    probability(&answer(answers, id)?["noul"])
        .ok_or_else(|| malformed(format!("`{id}` has no probability from 0 to 1")))
}

/// In a near tie Jev's choice can sit just below the largest probability, so the two are not compared.
pub fn choice(answers: &Answered, id: &str, question: &Value) -> Result<Picked, UpstreamError> {
    let answer = answer(answers, id)?;
    let name = answer["choice"].as_str().ok_or_else(|| malformed(format!("`{id}` names no choice")))?;
    let offered = &question["criteria"];
    if offered.get(name).is_none() {
        return Err(malformed(format!("`{id}` chose {}, which is not on the menu", quote(name))));
    }
    let chance = |name: &str| probability(&answer["probabilities"][name]);
    let probability =
        chance(name).ok_or_else(|| malformed(format!("`{id}` gives its choice no probability from 0 to 1")))?;
    let names = offered.as_object().into_iter().flat_map(|offered| offered.keys());
    let mut ranked: Vec<_> = names.map(|name| (name.clone(), chance(name).unwrap_or(0.0))).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(Picked { name: name.to_owned(), probability, ranked })
}
