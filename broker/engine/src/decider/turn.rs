//! What a decider is asked, and what it may answer.

use crate::page::Page;
use crate::progress::{Move, Progress};
use indexmap::IndexMap;
use serde_json::Value;
use std::sync::Arc;

pub(crate) trait Decider: Send + Sync {
    /// It may move the attempt on to a later part.
    fn decide(&self, progress: &mut Progress, page: &Page) -> Turn;
}

pub(crate) enum Turn {
    Decided(Box<Decided>),
    /// The decision goes on once a model has answered the questions.
    Asking(Questions, Box<dyn PendingDecision>),
}

/// A decision that waits for a model.
pub(crate) trait PendingDecision: Send + Sync {
    fn take_answers(
        self: Box<Self>,
        answers: Result<Answers, Failure>,
        progress: &mut Progress,
        page: &Page,
    ) -> Result<Turn, Failure>;
}

/// Both are asked the same questions, and answer in the same form.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Model {
    Jev,
    #[strum(to_string = "the LLM")]
    Llm,
}

/// One request to a model.
#[derive(Debug)]
pub struct Questions {
    pub model: Model,
    /// The page and the history, as JSON text.
    pub state: Arc<str>,
    /// Each question's id, and its JSON text.
    pub questions: Vec<(String, String)>,
}

/// By question id.
pub type Answers = IndexMap<String, Arc<Value>>;

/// Why there are no answers.
#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FailureKind {
    /// A smaller request may succeed.
    TooLarge,
    OverBudget,
    /// The broker itself could not make the call.
    Unavailable,
    /// The model failed, or its answer cannot be used.
    Model,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Literal,
    /// Whether it was asked now or its answer had been kept.
    Model(Model),
    Route,
}

/// An option on the menu, with the probability that a model gave it.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub description: String,
    pub probability: f64,
}

#[derive(Debug)]
pub(crate) struct Decided {
    pub next: Move,
    pub source: Source,
    pub probability: f64,
    /// Likeliest first.
    pub candidates: Vec<Candidate>,
    /// The page as a model read it; empty if none did.
    pub page: String,
    /// How likely a model found it that the part is complete.
    pub completion: Option<f64>,
}

impl From<Decided> for Turn {
    fn from(decided: Decided) -> Turn {
        Turn::Decided(Box::new(decided))
    }
}

impl Decided {
    /// A move that no model had a say in.
    pub fn certain(next: Move, source: Source) -> Self {
        Decided {
            next,
            source,
            probability: 1.0,
            candidates: Vec::new(),
            page: String::new(),
            completion: None,
        }
    }
}
