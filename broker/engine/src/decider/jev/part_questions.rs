//! The questions about one part on one page: its next action, its completion, and the values for
//! the fields that are likeliest to be filled.

use super::answers::{self, Asked, Picked};
use super::evidence::ModelChoice;
use super::options::{self, FINISH, Options, WAIT};
use super::questions;
use crate::decider::turn::{Answers, Candidate, Failure};
use crate::page::{Choice, Page};
use crate::progress::Progress;
use crate::protocol::Argument;
use serde_json::Value;

/// A value question costs little beside the page, and a call of its own costs the page again.
const LIKELY_FIELDS: usize = 2;

pub struct PartQuestions {
    /// The options, without `wait`, `finish` and `stop`.
    pub menu: Vec<Choice>,
    pub may_finish: bool,
    max_options: usize,
    /// Keeps its ids apart from those of the part before, in the same call.
    suffix: String,
}

/// What a model answered to a part's questions.
#[derive(Clone)]
pub struct PartAnswers {
    /// Its choice has a value only if that is known by now.
    pub answer: ModelChoice,
    pub probability: f64,
    pub candidates: Vec<Candidate>,
    pub score: f64,
    /// The id of the question for the choice's value, if that is yet to be asked.
    pub value_id: Option<String>,
}

impl PartAnswers {
    /// Both chose the same action.
    pub fn agrees_with(&self, other: &PartAnswers) -> bool {
        match (&self.answer, &other.answer) {
            (ModelChoice::Act(one), ModelChoice::Act(other)) => {
                one.description == other.description
            }
            _ => false,
        }
    }
}

impl PartQuestions {
    pub fn new(menu: Vec<Choice>, max_options: usize) -> Self {
        PartQuestions {
            menu,
            may_finish: true,
            max_options,
            suffix: String::new(),
        }
    }

    /// For a part that the attempt has yet to reach.
    pub fn ahead(self, part: usize) -> Self {
        PartQuestions {
            suffix: format!("_part_{}", part + 1),
            ..self
        }
    }

    fn options(&self, page: &Page) -> Options<'_> {
        options::named(&self.menu, page)
    }

    fn id(&self, stem: &str) -> String {
        format!("{stem}{}", self.suffix)
    }

    pub fn value_question(&self, progress: &Progress, page: &Page, choice: &Choice) -> Value {
        questions::value(
            progress,
            page,
            choice,
            &options::values(choice, self.max_options),
        )
    }

    pub fn questions(&self, progress: &Progress, page: &Page) -> Asked {
        let options = self.options(page);
        let next = questions::next(progress, page, &options, self.may_finish);
        let mut asked = Asked::from([(self.id("next"), next)]);
        let fields = options
            .values()
            .filter_map(|option| Some((option.value_id.as_ref()?, option.choice)));
        for (id, choice) in likely_fields(fields.collect(), progress, page) {
            asked.insert(self.id(id), self.value_question(progress, page, choice));
        }
        asked.insert(
            questions::completion_id(progress),
            questions::completion(progress, page),
        );
        asked
    }

    pub fn read(
        &self,
        asked: &Asked,
        answers: &Answers,
        progress: &Progress,
        page: &Page,
    ) -> Result<PartAnswers, Failure> {
        let options = self.options(page);
        let Picked {
            name,
            probability,
            ranked,
        } = answers::choice(answers, &self.id("next"), asked)?;
        let mut value_id = None;
        let answer = match options.get(&name) {
            Some(option) => {
                let mut choice = option.choice.clone();
                let named = progress.gestures().value_for(page, &choice);
                match (option.value_id.as_ref().map(|id| self.id(id)), named) {
                    (None, _) => {}
                    (Some(_), Some(value)) => choice.argument = Some(value.clone()),
                    (Some(id), None) if asked.contains_key(&id) => {
                        choice.argument = self.value(&id, asked, answers, &choice)?
                    }
                    (id, None) => value_id = id,
                }
                ModelChoice::Act(Box::new(choice))
            }
            None if name == FINISH => ModelChoice::Finish,
            None if name == WAIT => ModelChoice::Wait,
            None => ModelChoice::Stop,
        };
        let candidate = |(name, probability): (String, f64)| Candidate {
            description: options
                .get(&name)
                .map_or(name, |option| option.choice.description.clone()),
            probability,
        };
        Ok(PartAnswers {
            answer,
            probability,
            candidates: ranked.into_iter().map(candidate).collect(),
            score: answers::noul(answers, &questions::completion_id(progress))?,
            value_id,
        })
    }

    /// `None` if the model found that no value goes in the field.
    pub fn value(
        &self,
        id: &str,
        asked: &Asked,
        answers: &Answers,
        choice: &Choice,
    ) -> Result<Option<Argument>, Failure> {
        let picked = answers::choice(answers, id, asked)?;
        let values = options::values(choice, self.max_options);
        Ok(values.get(&picked.name).copied().cloned())
    }
}

/// Those that the part has a word or an input for, and then those after the last one filled.
fn likely_fields<'a>(
    mut fields: Vec<(&'a String, &'a Choice)>,
    progress: &Progress,
    page: &Page,
) -> Vec<(&'a String, &'a Choice)> {
    let gestures = progress.gestures();
    if fields
        .iter()
        .any(|(_, choice)| gestures.value_for(page, choice).is_some())
    {
        return Vec::new();
    }
    let is_empty = |choice: &Choice| choice.node(page).is_none_or(|node| node.value.is_empty());
    let is_filled = |choice: &Choice| {
        !is_empty(choice)
            && progress
                .steps_in_part()
                .any(|step| step.option() == choice.description)
    };
    let after_last = fields.iter().rposition(|(_, choice)| is_filled(choice));
    fields.rotate_left(after_last.map_or(0, |at| at + 1));
    let is_wanted = |choice: &Choice| {
        progress.awaits_value(page, choice) || progress.shares_a_term(progress.part(), page, choice)
    };
    let has_values_left =
        |choice: &Choice| choice.values.iter().any(|value| progress.is_left(value));
    fields.retain(|(_, choice)| {
        !is_filled(choice) && (has_values_left(choice) || (is_empty(choice) && is_wanted(choice)))
    });
    fields.sort_by_cached_key(|(_, choice)| (!is_wanted(choice), !is_empty(choice)));
    fields.truncate(LIKELY_FIELDS);
    fields
}
