//! Asks Jev for the next move: one call a step, and more only when a part has just finished or the menu needs narrowing.

use super::answers::Answered;
use super::narrow::{self, Room};
use super::questions::{self, FINISH, STOP, WAIT};
use super::{Decided, Move, add_usage, answers};
use crate::attempt::{Attempt, Closing};
use crate::config::Config;
use crate::ledger::Caller;
use crate::page::{Choice, Page};
use crate::upstream::{Answers, Ask, Key, Miss, Subject, Upstream, UpstreamError};
use decision_broker_proto::v1::{Candidate, Source, Usage};
use indexmap::IndexMap;
use serde_json::Value;
use std::sync::Arc;
use tokio::time::Instant;

/// At two bytes a token, a page, its history and one menu of these sizes stay within Jev's 32,000 tokens.
const PAGE_BYTES: usize = 22_000;
const MENU_BYTES: usize = 26_000;
const CHUNKS_PER_CALL: usize = 3;
/// Each time Jev finds a request too large, page and menu are halved.
const MAX_HALVINGS: u32 = 4;
/// Past this many tranches of a menu, the attempt stops and says what went unseen.
const MAX_TRANCHES: usize = 12;

/// How often one step is asked again because Jev chose a field and then no value for it.
const MAX_VALUELESS: usize = 3;

/// One attempt's questions to Jev.
pub struct Jev {
    pub upstream: Arc<Upstream>,
    pub config: Arc<Config>,
    pub caller: Arc<Caller>,
    pub deadline: Instant,
    /// A retried test must not be given the answers that it failed with.
    pub fresh: bool,
    /// Added to as calls return, so that it is right after a failure too.
    pub bought: Bought,
    /// The cache keys of every answer used.
    pub used: Vec<Key>,
}

/// What has been bought since this was last taken.
#[derive(Default)]
pub struct Bought {
    pub usage: Usage,
    pub miss: Option<Miss>,
}

/// What one part's questions came to: `None` if the part has finished, and another follows.
type Judged = Option<Decided>;

impl Jev {
    pub async fn decide(&mut self, attempt: &mut Attempt, page: &Page) -> Result<Decided, UpstreamError> {
        let mut halvings = 0;
        loop {
            attempt.pass_settings();
            match self.judge(attempt, page, halvings).await {
                Ok(None) => attempt.advance_to(attempt.part() + 1),
                Ok(Some(decided)) => return Ok(decided),
                Err(UpstreamError::TooLarge) if halvings < MAX_HALVINGS => halvings += 1,
                Err(error) => return Err(error),
            }
        }
    }

    async fn judge(&mut self, attempt: &Attempt, page: &Page, halvings: u32) -> Result<Judged, UpstreamError> {
        let state = questions::state(attempt, page, PAGE_BYTES >> halvings);
        let menu = attempt.menu(page);
        let room =
            Room { options: self.config.jev.max_options - [WAIT, FINISH, STOP].len(), bytes: MENU_BYTES >> halvings };
        let weight = |at: usize| {
            let Choice { description, values, .. } = &menu[at];
            let value_question =
                || attempt.part_text().len() + values.iter().map(|it| 2 * it.to_string().len()).sum::<usize>();
            description.len() + 30 + if values.is_empty() { 0 } else { value_question() / 2 + 100 }
        };
        let all: Vec<usize> = (0..menu.len()).collect();
        let tranches =
            if room.chunks(&all, weight).len() <= 1 { vec![all] } else { narrow::tranches(attempt, page, &menu, room) };

        let mut unseen = menu.len();
        let mut judged = None;
        for mut field in tranches.into_iter().take(MAX_TRANCHES) {
            unseen -= field.len();
            let mut chunks = room.chunks(&field, weight);
            while chunks.len() > 1 {
                field = self.winners(attempt, page, &state, &menu, &chunks).await?;
                chunks = room.chunks(&field, weight);
            }
            if field.is_empty() && judged.is_some() {
                continue;
            }
            field.sort_unstable();
            match self.choose(attempt, page, &state, field.iter().map(|&at| &menu[at]).collect()).await? {
                Some(stop @ Decided { next: Move::Close(Closing::Stop { .. }), .. }) => judged = Some(stop),
                other => return Ok(other),
            }
        }
        let mut stop = judged.ok_or_else(|| UpstreamError::Malformed("no question was asked".into()))?;
        if let Move::Close(Closing::Stop { reason }) = &mut stop.next {
            *reason += &attempt.whereabouts(page);
            if unseen > 0 {
                *reason += &format!(". {unseen} less likely options went unseen, so name the target or use `within`");
            }
        }
        Ok(Some(stop))
    }

    /// One round of a tournament: each chunk's choice, unless that is none of its options.
    async fn winners(
        &mut self,
        attempt: &Attempt,
        page: &Page,
        state: &Value,
        menu: &[Choice],
        chunks: &[Vec<usize>],
    ) -> Result<Vec<usize>, UpstreamError> {
        let mut winners = Vec::new();
        let per_call = CHUNKS_PER_CALL * (255 / self.config.jev.max_options).max(1);
        for call in chunks.chunks(per_call.min(32)) {
            let options: Vec<_> =
                call.iter().map(|chunk| questions::named(chunk.iter().map(|&at| &menu[at]))).collect();
            let ask = |(at, options)| (format!("next_{}", at + 1), questions::chunk(attempt, page, options));
            let asked: IndexMap<String, Value> = options.iter().enumerate().map(ask).collect();
            let answers = self.ask(state, &asked).await?;
            for (((id, question), options), chunk) in asked.iter().zip(&options).zip(call) {
                winners
                    .extend(options.get_index_of(&answers::choice(&answers, id, question)?.name).map(|at| chunk[at]));
            }
        }
        Ok(winners)
    }

    /// A field for which Jev has no value is taken off the menu, and the choice is made again.
    async fn choose(
        &mut self,
        attempt: &Attempt,
        page: &Page,
        state: &Value,
        mut menu: Vec<&Choice>,
    ) -> Result<Judged, UpstreamError> {
        for _ in 0..MAX_VALUELESS {
            match self.choose_once(attempt, page, state, &menu).await? {
                Some(Decided { next: Move::Act(choice), .. }) if choice.lacks_value() => {
                    let is_same_field = |it: &Choice| it.control == choice.control && !it.values.is_empty();
                    menu.retain(|it| !is_same_field(it));
                }
                judged => return Ok(judged),
            }
        }
        menu.retain(|choice| choice.values.is_empty());
        self.choose_once(attempt, page, state, &menu).await
    }

    /// The one call that carries the action choice, each field's value choice and the completion question.
    async fn choose_once(
        &mut self,
        attempt: &Attempt,
        page: &Page,
        state: &Value,
        menu: &[&Choice],
    ) -> Result<Judged, UpstreamError> {
        let (options, limit) = (questions::named(menu.iter().copied()), self.config.jev.max_options);
        let mut asked = IndexMap::from([("next".to_owned(), questions::next(attempt, page, &options))]);
        for (name, choice) in options.iter().filter(|(_, choice)| !choice.values.is_empty()) {
            let values = questions::value_options(choice, limit);
            asked.insert(questions::value_id(name, choice), questions::value(attempt, page, choice, &values));
        }
        let (completion_id, completion) = questions::completion(attempt, page);
        asked.insert(completion_id.clone(), completion);

        let answers = self.ask(state, &asked).await?;
        let picked = answers::choice(&answers, "next", &asked["next"])?;
        let complete = answers::noul(&answers, &completion_id)?;
        let threshold = attempt.limits.completion;
        let is_complete = complete >= threshold && page.dialog.is_none();
        let next = if is_complete || picked.name == FINISH {
            if !attempt.on_last_part() {
                return Ok(None);
            }
            let doubt = format!("Jev chose to finish, but put completion at {complete:.2}, below {threshold:.2}");
            Move::Close(Closing::Finish { doubt: (!is_complete).then_some(doubt) })
        } else if let Some(&choice) = options.get(&picked.name) {
            let id = questions::value_id(&picked.name, choice);
            let question = asked.get(&id).filter(|_| !choice.values.is_empty());
            let value = question.map(|question| answers::choice(&answers, &id, question)).transpose()?;
            let value = value.and_then(|value| questions::value_options(choice, limit).get(&value.name).copied());
            Move::Act(value.map_or_else(|| choice.clone(), |value| choice.clone().with(value.clone())))
        } else if picked.name == WAIT {
            Move::Act(attempt.wait())
        } else {
            Move::Close(Closing::Stop { reason: "Jev saw no action that leads to the aim".into() })
        };
        let probability = if is_complete { complete } else { picked.probability };
        let describe = |(name, probability): (String, f64)| Candidate {
            description: options.get(&name).map_or(name, |choice| choice.description.clone()),
            probability,
        };
        let candidates = picked.ranked.into_iter().map(describe).collect();
        let source = if self.bought.miss.is_some() { Source::Jev } else { Source::Cache };
        let page = state["page"].as_str().unwrap_or_default().to_owned();
        Ok(Some(Decided { next, source, probability, candidates, page }))
    }

    async fn ask(&mut self, state: &Value, questions: &IndexMap<String, Value>) -> Result<Answered, UpstreamError> {
        let (project, state) = (&self.caller.access.project, state.to_string());
        let subject = Arc::new(Subject::new(project, &self.config.jev.model, [("state", state.as_str())], Vec::new()));
        let asked: Vec<_> = questions.iter().map(|(id, question)| subject.question(id, question.to_string())).collect();
        self.used.extend(asked.iter().map(|question| question.key));
        let Jev { deadline, fresh, .. } = *self;
        let ask = Ask { caller: self.caller.clone(), subject, questions: asked, deadline, fresh, single_try: false };
        let Answers { answers, tokens, cost, miss, .. } = self.upstream.ask(ask).await?;
        let (input_tokens, output_tokens) = (tokens.input.into(), tokens.output.into());
        add_usage(
            &mut self.bought.usage,
            Usage { model_calls: miss.is_some().into(), input_tokens, output_tokens, cost_nano_usd: cost },
        );
        self.bought.miss = miss.or(self.bought.miss);
        Ok(questions.keys().cloned().zip(answers).collect())
    }
}
