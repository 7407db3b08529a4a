//! Ranks texts by the words they share with the aim. It only orders; the model chooses.

use crate::words::terms;
use std::collections::HashMap;

pub struct Relevance {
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

    /// A shared word counts 1 if it is in one text only, and less the more texts have it.
    pub fn score(&self, texts: impl Iterator<Item = impl AsRef<str>>) -> Vec<f64> {
        let mut uses = vec![0.0_f64; self.terms.len()];
        let shared: Vec<Vec<usize>> = texts
            .map(|text| {
                let mut found: Vec<usize> =
                    terms(text.as_ref()).filter_map(|term| self.terms.get(&term).copied()).collect();
                found.sort_unstable();
                found.dedup();
                found.iter().for_each(|&term| uses[term] += 1.0);
                found
            })
            .collect();
        shared.iter().map(|found| found.iter().fold(0.0, |sum, &term| sum + uses[term].sqrt().recip())).collect()
    }
}

/// Indices by falling score; ties keep their order.
pub fn best_first(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}
