//! The layer that buys nothing twice: it answers from the cache, or from an equal request that is
//! in flight.

use super::ask::{Answered, Ask, CacheKey, Miss};
use super::cache::{AnswerCache, Cached};
use super::receipt::Receipt;
use super::{Stack, UpstreamError};
use crate::config::Config;
use crate::ledger::{Share, Tokens};
use crate::store::{Journal, Record, Tally};
use crate::telemetry::metrics;
use decision_broker_engine::hash::digest;
use futures::future::{BoxFuture, FutureExt, Shared};
use parking_lot::Mutex;
use std::{collections::HashMap, sync::Arc};
use tokio_util::task::TaskTracker;
use tower::ServiceExt;

/// How many other callers' flights one request joins before it flies alone.
const MAX_JOINS: usize = 2;

type CacheLookups = Vec<Result<Cached, Miss>>;

#[derive(Clone)]
pub struct Flight {
    landing: Shared<BoxFuture<'static, Result<Answered, UpstreamError>>>,
    /// Its leader's.
    receipt: Receipt,
}

pub struct Reuse {
    pub config: Arc<Config>,
    pub cache: AnswerCache,
    /// Bounded by the queue below, which every flight passes through.
    pub flights: Mutex<HashMap<CacheKey, Flight>>,
    pub journal: Journal,
    pub tasks: TaskTracker,
    pub inner: Stack<Ask, Answered>,
}

fn first_miss(found: &CacheLookups) -> Option<Miss> {
    found.iter().find_map(|found| found.as_ref().err().copied())
}

impl Reuse {
    pub async fn serve(self: Arc<Self>, ask: Ask) -> Result<Answered, UpstreamError> {
        let mut joins = 0;
        let (found, flown, leads) = loop {
            let (found, flight) = self.look_up(&ask, joins < MAX_JOINS);
            let Some((flight, leads)) = flight else {
                break (found, Answered::default(), false);
            };
            match flight.landing.await {
                // Another caller's budget, deadline and token are not ours.
                Err(
                    UpstreamError::OverBudget(_) | UpstreamError::Busy | UpstreamError::Revoked,
                ) if !leads => joins += 1,
                // Nor is its bill.
                Err(UpstreamError::Truncated(_)) if !leads => {
                    return Err(UpstreamError::Truncated(None));
                }
                flown => {
                    ask.receipt.fill(&flight.receipt.headers());
                    break (found, flown?, leads);
                }
            }
        };

        let hits = || found.iter().flatten();
        let saved = hits().map(|hit| hit.cost).sum::<u64>() + if leads { 0 } else { flown.cost };
        if saved > 0 {
            let share = Share {
                caller: ask.caller.clone(),
                tokens: Tokens::default(),
                cost: 0,
                saved,
            };
            let id = uuid::Uuid::now_v7().to_string();
            let model = ask.subject.model.clone();
            metrics::spent(&share, &metrics::model_label(&self.config, &model), "cache");
            self.journal.tally(
                &ask.caller,
                Tally {
                    saved: saved as i64,
                    ..Tally::default()
                },
            );
            self.journal.note(Record::Saving {
                id,
                at: chrono::Utc::now(),
                model,
                share,
            });
        }
        let mut bought = flown.answers.iter().cloned();
        let answer = |found: &Result<Cached, Miss>| match found {
            Ok(hit) => Some(hit.answer.clone()),
            Err(_) => bought.next(),
        };
        let answers = found.iter().filter_map(answer).collect();
        if leads {
            let miss = first_miss(&found);
            return Ok(Answered {
                answers,
                miss,
                ..flown
            });
        }
        let model = hits().next().map_or(flown.model, |hit| hit.model.clone());
        Ok(Answered {
            answers,
            model,
            ..Answered::default()
        })
    }

    /// What the cache has for each question, and the flight for the rest with whether this caller
    /// leads it.
    fn look_up(
        self: &Arc<Self>,
        ask: &Ask,
        may_join: bool,
    ) -> (CacheLookups, Option<(Flight, bool)>) {
        // Held over the look-up, or a flight could land in between and its questions be bought
        // again.
        let mut flights = self.flights.lock();
        let mut found: Vec<_> = ask
            .questions
            .iter()
            .map(|question| {
                if ask.fresh {
                    Err(Miss::Bypassed)
                } else {
                    self.cache.get(&question.key)
                }
            })
            .collect();
        if ask.subject.has_assets
            && let Some(miss) = first_miss(&found)
        {
            found.fill(Err(miss));
        }
        let missing = ask
            .questions
            .iter()
            .zip(&found)
            .filter(|(_, found)| found.is_err());
        let questions: Vec<_> = missing.map(|(question, _)| question.clone()).collect();
        if questions.is_empty() {
            return (found, None);
        }
        let key = digest(
            &questions
                .iter()
                .map(|question| question.key.as_slice())
                .collect::<Vec<_>>(),
        );
        let is_shared = may_join && !ask.fresh;
        if let Some(flight) = flights.get(&key).filter(|_| is_shared) {
            return (found, Some((flight.clone(), false)));
        }

        let this = self.clone();
        let receipt = ask.receipt.clone();
        let ask = Ask {
            questions,
            ..ask.clone()
        };
        // A task of its own, so that the call lands and settles whoever hangs up.
        let task = self.tasks.spawn(async move {
            let flown = this.inner.clone().oneshot(ask.clone()).await;
            // Overwriting an answer would be evicting it.
            if let Ok(answers) = &flown
                && !(ask.fresh && ask.caller.access.is_read_only())
            {
                this.cache.put(&ask.questions, answers);
            }
            if is_shared {
                this.flights.lock().remove(&key);
            }
            flown
        });
        let landing = task
            .map(|joined| {
                joined.unwrap_or_else(|error| Err(UpstreamError::Lost(error.to_string())))
            })
            .boxed()
            .shared();
        let flight = Flight { landing, receipt };
        if is_shared {
            flights.insert(key, flight.clone());
        }
        (found, Some((flight, true)))
    }
}
