//! Reserve, call, settle. Nothing is bought without a reservation, and nothing bought is missing
//! from the ledger.

use super::call::{Call, ModelRequest, Settled};
use super::provider::{ModelReply, OVERHEAD_TOKENS};
use super::{Stack, UpstreamError};
use crate::alerts::{self, BudgetNews, Event};
use crate::config::Config;
use crate::ledger::{BudgetAccount, OverBudget, Price, Reservation, Share, Tokens, day, split};
use crate::store::{Journal, Reserved, Settlement, Store, Tally};
use crate::telemetry::metrics;
use std::sync::Arc;
use tower::ServiceExt;

pub struct SpendLayer {
    pub config: Arc<Config>,
    pub store: Store,
    pub journal: Journal,
    pub inner: Stack<Arc<ModelRequest>, ModelReply>,
}

impl SpendLayer {
    pub async fn serve(self: Arc<Self>, call: Arc<Call>) -> Result<Settled, UpstreamError> {
        let model = &call.subject.model;
        let price = call.provider.price(model, &self.config)?;
        let (request, reservation) = self.reserve(&call, price).await?;

        let model = metrics::model_label(&self.config, model);
        let sent = std::time::Instant::now();
        let result = self.inner.clone().oneshot(request.clone()).await;
        let result = result.and_then(|reply| believable(reply, request.possible_tokens));
        let kind = match &result {
            Ok(reply) if reply.is_truncated => UpstreamError::Truncated(None).kind(),
            Ok(_) => "ok",
            Err(error) => error.kind(),
        };
        metrics::tried(&model, request.payers.len(), sent.elapsed(), kind);

        let shares = match &result {
            Ok(ModelReply {
                usage: Some(usage), ..
            }) => {
                if price.of(*usage) > price.of(request.most_tokens) {
                    tracing::warn!(
                        call = reservation.id,
                        billed = usage.input,
                        "a call used more than was reserved for it"
                    );
                }
                let shares = shares(&request, *usage, price);
                self.settle(reservation, Some(shares.clone())).await;
                shares
            }
            // The usage never arrived, so the reservation stands.
            Ok(_) | Err(UpstreamError::Lost(_) | UpstreamError::Malformed(_)) => reservation.shares,
            Err(_) => {
                self.settle(reservation, None).await;
                Vec::new()
            }
        };
        for share in &shares {
            metrics::spent(share, &model, "merging");
            if share.saved > 0 {
                let tally = Tally {
                    saved: share.saved as i64,
                    ..Tally::default()
                };
                self.journal.tally(&share.caller, tally);
            }
        }
        Ok(Settled {
            reply: result?,
            ids: request.ids.clone(),
            shares,
        })
    }

    /// A caller whose budget is spent leaves the call, and the others go on without it.
    async fn reserve(
        &self,
        call: &Call,
        price: Price,
    ) -> Result<(Arc<ModelRequest>, Reservation), UpstreamError> {
        let project = &call.leader.access.project;
        let mut has_caught_up = false;
        loop {
            let request = call.request();
            let reservation = Reservation {
                id: uuid::Uuid::now_v7().to_string(),
                at: chrono::Utc::now(),
                project: project.clone(),
                model: call.subject.model.clone(),
                budget: self.config.budget(project),
                shares: shares(&request, request.most_tokens, price)
                    .into_iter()
                    .map(|share| Share { saved: 0, ..share })
                    .collect(),
            };
            let was_behind = self.journal.settler.is_behind();
            let (index, why) = match self.store.reserve(&reservation).await {
                Ok(Reserved::Granted(nearly_spent)) => {
                    for (index, account) in nearly_spent {
                        self.alert(Event::BudgetNearlySpent, &reservation, index, account)
                            .await;
                    }
                    return Ok((Arc::new(request), reservation));
                }
                // Calls that have been answered may still hold more than they cost.
                Ok(Reserved::Refused(..)) if was_behind && !has_caught_up => {
                    self.journal.settler.flush().await;
                    has_caught_up = true;
                    continue;
                }
                Ok(Reserved::Refused(index, account)) => {
                    let needed = reservation.shares[index].cost;
                    let why = OverBudget::new(&account, project, needed, reservation.at);
                    self.alert(Event::BudgetSpent, &reservation, index, account)
                        .await;
                    (index, UpstreamError::OverBudget(why))
                }
                Ok(Reserved::Revoked(index)) => (index, UpstreamError::Revoked),
                Err(error) => {
                    // The commit may have gone through unheard.
                    self.settle(reservation, None).await;
                    return Err(UpstreamError::Store(error));
                }
            };
            if call.refuse(index, why.clone()) == 0 {
                return Err(why);
            }
        }
    }

    async fn alert(
        &self,
        event: fn(BudgetNews) -> Event,
        reservation: &Reservation,
        share: usize,
        account: BudgetAccount,
    ) {
        let caller = &reservation.shares[share].caller;
        if account.is_worth_an_alert(caller) {
            let event = event(BudgetNews {
                account,
                run: caller.run.clone(),
                token_id: caller.access.token_id.clone(),
                day: day(reservation.at),
            });
            alerts::raise(&self.config, &self.store, &reservation.project, event).await;
        }
    }

    /// The answer waits only if the budget would otherwise show less than was spent.
    async fn settle(&self, reservation: Reservation, billed: Option<Vec<Share>>) {
        let settlement = Settlement {
            reservation,
            billed,
        };
        let is_overrun = settlement.is_overrun();
        self.journal.settler.note(settlement);
        if is_overrun {
            self.journal.settler.flush().await;
        }
    }
}

/// One wild figure must not end the day's budget.
fn believable(reply: ModelReply, possible: Tokens) -> Result<ModelReply, UpstreamError> {
    match reply.usage {
        Some(Tokens { input, output }) if input > possible.input || output > possible.output => {
            Err(UpstreamError::Malformed(format!(
                "it claims {input} input and {output} output tokens, more than the request could hold"
            )))
        }
        _ => Ok(reply),
    }
}

/// Each caller pays for its own questions, and an equal part of the subject.
fn shares(request: &ModelRequest, tokens: Tokens, price: Price) -> Vec<Share> {
    let common = request.subject.fields.len() + 2 * OVERHEAD_TOKENS;
    let weights: Vec<usize> = request
        .payers
        .iter()
        .map(|(_, own)| common + own * request.payers.len())
        .collect();
    let cost = price.of(tokens);
    let [inputs, outputs, costs] =
        [tokens.input.into(), tokens.output.into(), cost].map(|total| split(total, &weights));
    let all = common + request.payers.iter().map(|(_, own)| own).sum::<usize>();
    (request.payers.iter().enumerate())
        .map(|(at, (caller, own))| {
            let alone = (u128::from(cost) * (common + own) as u128 / all as u128) as u64;
            let tokens = Tokens {
                input: inputs[at] as u32,
                output: outputs[at] as u32,
            };
            Share {
                caller: caller.clone(),
                tokens,
                cost: costs[at],
                saved: alone.saturating_sub(costs[at]),
            }
        })
        .collect()
}
