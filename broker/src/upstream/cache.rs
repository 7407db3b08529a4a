//! Answers that have been paid for, one entry a question.

use super::ask::{Answered, CacheKey, KeyedQuestion, Miss};
use super::provider::Provider;
use crate::config;
use crate::ledger::split;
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

pub struct AnswerCache {
    answers: moka::sync::Cache<CacheKey, Cached>,
    /// When each recent key was stored, or `None` if it was evicted, so that a miss can say why.
    stored: moka::sync::Cache<CacheKey, Option<Instant>>,
    lifetime: Duration,
    provider: Arc<dyn Provider>,
}

impl AnswerCache {
    pub fn new(config: &config::Cache, provider: Arc<dyn Provider>) -> Self {
        let answers = moka::sync::Cache::builder()
            .max_capacity(config.max_bytes)
            .weigher(|_, cached: &Cached| cached.bytes);
        AnswerCache {
            answers: answers
                .eviction_policy(EvictionPolicy::lru())
                .time_to_live(config.lifetime)
                .build(),
            stored: moka::sync::Cache::builder()
                .max_capacity(MAX_REMEMBERED)
                .eviction_policy(EvictionPolicy::lru())
                .build(),
            lifetime: config.lifetime,
            provider,
        }
    }

    pub fn get(&self, key: &CacheKey) -> Result<Cached, Miss> {
        self.answers
            .get(key)
            .ok_or_else(|| match self.stored.get(key) {
                None => Miss::Absent,
                Some(None) => Miss::Evicted,
                Some(Some(at)) if at.elapsed() >= self.lifetime => Miss::Expired,
                Some(Some(_)) => Miss::Displaced,
            })
    }

    pub fn put(&self, questions: &[Arc<KeyedQuestion>], answered: &Answered) {
        let sizes: Vec<usize> = questions
            .iter()
            .map(|question| question.json.len())
            .collect();
        let costs = split(answered.cost, &sizes);
        let room = self.answers.policy().max_capacity().unwrap_or(0);
        for ((question, answer), cost) in questions.iter().zip(&answered.answers).zip(costs) {
            let bytes =
                ENTRY_BYTES + answered.model.len() + PARSED_RATIO * answer.to_string().len();
            if bytes as u64 <= room && self.provider.is_usable(question, answer) {
                let cached = Cached {
                    model: answered.model.clone(),
                    answer: answer.clone(),
                    cost,
                    bytes: bytes as u32,
                };
                self.stored.insert(question.key, Some(Instant::now()));
                self.answers.insert(question.key, cached);
            }
        }
    }

    pub fn evict(&self, key: &CacheKey) {
        self.answers.invalidate(key);
        self.stored.insert(*key, None);
    }
}
