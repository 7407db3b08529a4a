//! Reserve, call, settle. Nothing is bought without a reservation, and nothing bought is missing
//! from the ledger.

use super::call::{Call, Request, Settled};
use super::provider::{OVERHEAD_TOKENS, Reply};
use super::{Stack, UpstreamError};
use crate::config::Config;
use crate::ledger::{Price, Reservation, Share, Tokens, split};
use crate::store::{Journal, Reserved, Store, Tally};
use crate::telemetry::metrics;
use backon::{ConstantBuilder, Retryable};
use std::{sync::Arc, time::Duration};
use tokio::sync::Semaphore;
use tokio_util::task::TaskTracker;
use tower::ServiceExt;

/// How long, and for how many calls, settling waits out a store that is down. Past that they stay
/// unconfirmed.
const SETTLE_SECONDS: usize = 600;
pub const MAX_LATE_SETTLEMENTS: usize = 2000;

pub struct Spend {
    pub config: Arc<Config>,
    pub store: Store,
    pub journal: Journal,
    pub tasks: TaskTracker,
    pub late_settlements: Arc<Semaphore>,
    pub inner: Stack<Arc<Request>, Reply>,
}

impl Spend {
    pub async fn serve(self: Arc<Self>, call: Arc<Call>) -> Result<Settled, UpstreamError> {
        let model = &call.subject.model;
        let price = call.provider.price(model, &self.config)?;
        let (request, reservation) = self.reserve(&call, price).await?;

        let model = metrics::model_label(&self.config, model);
        let sent = std::time::Instant::now();
        let result = self.inner.clone().oneshot(request.clone()).await;
        let kind = result.as_ref().map_or_else(UpstreamError::kind, |_| "ok");
        metrics::tried(&model, request.payers.len(), sent.elapsed(), kind);

        let shares = match &result {
            Ok(Reply {
                usage: Some(usage), ..
            }) => {
                if usage.input > request.most_tokens.input {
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
    ) -> Result<(Arc<Request>, Reservation), UpstreamError> {
        let project = &call.leader.access.project;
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
            match self.store.reserve(&reservation).await {
                Ok(Reserved::Granted) => return Ok((Arc::new(request), reservation)),
                Ok(Reserved::Refused(index, why)) => {
                    if call.refuse(index, UpstreamError::OverBudget(why.clone())) == 0 {
                        return Err(UpstreamError::OverBudget(why));
                    }
                }
                Err(error) => {
                    // The commit may have gone through unheard.
                    self.settle_later(reservation, None);
                    return Err(UpstreamError::Store(error));
                }
            }
        }
    }

    async fn settle(&self, reservation: Reservation, billed: Option<Vec<Share>>) {
        if self
            .store
            .settle(&reservation, billed.as_deref())
            .await
            .is_err()
        {
            self.settle_later(reservation, billed);
        }
    }

    fn settle_later(&self, reservation: Reservation, billed: Option<Vec<Share>>) {
        let Ok(permit) = self.late_settlements.clone().try_acquire_owned() else {
            return;
        };
        let store = self.store.clone();
        self.tasks.spawn(async move {
            let patience = ConstantBuilder::new()
                .with_delay(Duration::from_secs(1))
                .with_max_times(SETTLE_SECONDS);
            let settle = || store.settle(&reservation, billed.as_deref());
            if let Err(error) = settle.retry(patience).await {
                let call = reservation.id;
                tracing::warn!(call, %error, "a call stays charged at its reservation");
            }
            drop(permit);
        });
    }
}

/// Each caller pays for its own questions, and an equal part of the subject.
fn shares(request: &Request, tokens: Tokens, price: Price) -> Vec<Share> {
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
