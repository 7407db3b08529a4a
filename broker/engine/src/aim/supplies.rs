//! What the test allows in one part of its aim.

use crate::protocol::{Argument, Names, Verb};
use crate::text::masks::mask;

pub struct Supplies<'a> {
    pub part: &'a str,
    /// What may be typed.
    pub values: Vec<Argument>,
    pub names: &'a Names,
    /// The optional verbs that the worker knows.
    pub verbs: &'a [Verb],
}

impl Supplies<'_> {
    /// A foreign document gets no secret.
    pub fn typeable(&self, is_foreign: bool) -> Vec<Argument> {
        let secrets = &self.names.secrets;
        let is_secret = |value: &Argument| match value {
            Argument::Name(name) => secrets.contains(name),
            Argument::Text(text) => secrets.iter().any(|name| text.contains(&mask(name))),
            Argument::Tab(_) | Argument::WaitMs(_) => false,
        };
        self.values
            .iter()
            .filter(|value| !(is_foreign && is_secret(value)))
            .cloned()
            .collect()
    }
}
