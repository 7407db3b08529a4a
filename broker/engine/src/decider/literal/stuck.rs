//! Why an instruction cannot be followed, and what came nearest.

use crate::aim::cues::object;
use crate::page::{Choice, Page, Relevance, best_first};
use crate::progress::Progress;
use crate::protocol::Role;
use crate::text::quote;

const NEAR_MATCHES: usize = 4;

pub enum Stuck {
    /// Something may yet appear.
    Missing(String),
    Final(String),
    /// With the options that fit.
    Ambiguous(String, Vec<String>),
}

/// The next action for the current part, or `None` once the part is done.
pub type Followed = Result<Option<Choice>, Stuck>;

pub fn only(fitting: Vec<&Choice>, name: &str) -> Result<Choice, Stuck> {
    match fitting[..] {
        [] => Err(Stuck::Missing(format!(
            "no usable control fits {}",
            quote(name)
        ))),
        [choice] => Ok(choice.clone()),
        _ => {
            let problem = format!("{} controls fit {}", fitting.len(), quote(name));
            let rivals = fitting
                .iter()
                .take(NEAR_MATCHES)
                .map(|choice| choice.description.clone());
            Err(Stuck::Ambiguous(problem, rivals.collect()))
        }
    }
}

/// The options, disabled controls and texts that share most words with the part.
pub fn near_matches(progress: &Progress, page: &Page, menu: &[Choice]) -> Vec<String> {
    let mut described: Vec<(String, String)> = Vec::new();
    for choice in menu {
        described.push((choice.description.clone(), choice.texts(page).join(" ")));
    }
    for control in page
        .controls
        .iter()
        .filter(|control| page.nodes[control.node].disabled)
    {
        described.push((
            format!("{} (disabled)", control.label),
            control.name.clone(),
        ));
    }
    for node in page.nodes.iter().filter(|node| node.role == Role::Text) {
        described.push((format!("text {}", quote(&node.name)), node.name.clone()));
    }
    let part = progress.part_text();
    let relevance = Relevance::new(object(part).unwrap_or(part));
    let scores = relevance.score(described.iter().map(|(_, texts)| texts));
    best_first(&scores)
        .into_iter()
        .filter(|&at| scores[at] > 0.0)
        .take(NEAR_MATCHES)
        .map(|at| described[at].0.clone())
        .collect()
}
