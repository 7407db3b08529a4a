//! Answers that have been paid for, one entry a question.

use super::ask::{Answers, Key, Miss, Question};
use crate::config;
use moka::policy::EvictionPolicy;
use serde_json::Value;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// An entry's own overhead, and how much larger parsed JSON is than its text.
const ENTRY_BYTES: usize = 300;
const PARSED_RATIO: usize = 8;
const MAX_REMEMBERED: u64 = 100_000;

#[derive(Clone)]
pub struct Cached {
    pub model: String,
    pub answer: Arc<Value>,
    /// This question's part of what the call cost.
    pub cost: u64,
    bytes: u32,
}

pub struct Cache {
    answers: moka::sync::Cache<Key, Cached>,
    /// When each recent key was stored, or `None` if it was evicted, so that a miss can say why.
    stored: moka::sync::Cache<Key, Option<Instant>>,
    lifetime: Duration,
}

impl Cache {
    pub fn new(config: &config::Cache) -> Self {
        let answers =
            moka::sync::Cache::builder().max_capacity(config.max_bytes).weigher(|_, cached: &Cached| cached.bytes);
        Cache {
            answers: answers.eviction_policy(EvictionPolicy::lru()).time_to_live(config.lifetime).build(),
            stored: moka::sync::Cache::builder()
                .max_capacity(MAX_REMEMBERED)
                .eviction_policy(EvictionPolicy::lru())
                .build(),
            lifetime: config.lifetime,
        }
    }

    pub fn get(&self, key: &Key) -> Result<Cached, Miss> {
        self.answers.get(key).ok_or_else(|| match self.stored.get(key) {
            None => Miss::Absent,
            Some(None) => Miss::Evicted,
            Some(Some(at)) if at.elapsed() >= self.lifetime => Miss::Expired,
            Some(Some(_)) => Miss::Displaced,
        })
    }

    pub fn put(&self, questions: &[Arc<Question>], answered: &Answers) {
        let costs = crate::ledger::split(answered.cost, &questions.iter().map(|it| it.json.len()).collect::<Vec<_>>());
        for ((question, answer), cost) in questions.iter().zip(&answered.answers).zip(costs) {
            let bytes = ENTRY_BYTES + answered.model.len() + PARSED_RATIO * answer.to_string().len();
            if is_usable(question, answer)
                && self.answers.policy().max_capacity().is_some_and(|room| bytes as u64 <= room)
            {
                let cached =
                    Cached { model: answered.model.clone(), answer: answer.clone(), cost, bytes: bytes as u32 };
                self.stored.insert(question.key, Some(Instant::now()));
                self.answers.insert(question.key, cached);
            }
        }
    }

    pub fn evict(&self, key: &Key) {
        self.answers.invalidate(key);
        self.stored.insert(*key, None);
    }
}

/// A refusal or an answer off the menu is an error in all but status, and errors are not cached.
fn is_usable(question: &Question, answer: &Value) -> bool {
    let Ok(question) = serde_json::from_str::<Value>(&question.json) else { return false };
    match question["type"].as_str() {
        Some("noul") => answer["noul"].as_f64().is_some_and(|probability| (0.0..=1.0).contains(&probability)),
        Some("choice") => answer["choice"].as_str().is_some_and(|name| question["criteria"].get(name).is_some()),
        _ => answer["type"] == question["type"],
    }
}
