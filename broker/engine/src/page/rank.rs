//! Ranks texts by the words they share with the aim. It only orders; the model chooses.

use crate::text::words::terms;
use std::collections::HashMap;

pub struct Relevance {
    /// The aim's terms, each with a number of its own.
    terms: HashMap<String, usize>,
}

impl Relevance {
    pub fn new(aim: &str) -> Self {
        let mut numbered = HashMap::new();
        for term in terms(aim) {
            let next = numbered.len();
            numbered.entry(term).or_insert(next);
        }
        Relevance { terms: numbered }
    }

    fn shared_with(&self, text: &str) -> Vec<usize> {
        let mut shared: Vec<usize> = terms(text)
            .filter_map(|term| self.terms.get(&term).copied())
            .collect();
        shared.sort_unstable();
        shared.dedup();
        shared
    }

    /// A shared word counts 1 if it is in one text only, and less the more texts have it.
    pub fn score(&self, texts: impl Iterator<Item = impl AsRef<str>>) -> Vec<f64> {
        let shared: Vec<Vec<usize>> = texts.map(|text| self.shared_with(text.as_ref())).collect();
        let mut uses = vec![0.0_f64; self.terms.len()];
        for &term in shared.iter().flatten() {
            uses[term] += 1.0;
        }
        let add = |sum: f64, &term: &usize| sum + uses[term].sqrt().recip();
        shared
            .iter()
            .map(|terms| terms.iter().fold(0.0, add))
            .collect()
    }
}

/// Indices by falling score; ties keep their order.
pub fn best_first(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&one, &other| scores[other].total_cmp(&scores[one]));
    order
}
