//! The tower stack between the broker and a model.

mod ask;
mod batch;
mod breaker;
mod cache;
mod call;
mod error;
mod http;
mod pace;
mod provider;
mod receipt;
mod redact;
mod retry;
mod reuse;
mod schedule;
mod server;
mod spend;
#[cfg(test)]
mod tests;

pub use ask::{Answered, Ask, AskSubject, CacheKey, Miss};
pub use error::UpstreamError;
pub use http::Http;
pub use provider::{OPT_INS, Questionnaire, chat};
pub use receipt::Receipt;

use crate::config::Config;
use crate::store::{Journal, Store};
use crate::telemetry::{metrics, spans};
use parking_lot::Mutex;
use std::sync::Arc;
use tokio::time::{Instant, timeout_at};
use tokio_util::task::TaskTracker;
use tower::{ServiceExt, service_fn, util::BoxCloneSyncService};

type Stack<Request, Response> = BoxCloneSyncService<Request, Response, UpstreamError>;

fn service<Layer, Request, Response, Served>(
    layer: impl Into<Arc<Layer>>,
    serve: fn(Arc<Layer>, Request) -> Served,
) -> Stack<Request, Response>
where
    Layer: Send + Sync + 'static,
    Request: 'static,
    Served: Future<Output = Result<Response, UpstreamError>> + Send + 'static,
{
    let layer = layer.into();
    Stack::new(service_fn(move |request| serve(layer.clone(), request)))
}

pub struct Upstream {
    pub http: Arc<Http>,
    stack: Stack<Ask, Answered>,
    reuse: Arc<reuse::Reuse>,
    pace: Arc<pace::Pace>,
}

impl Upstream {
    /// Built from the inside out. `tasks` tracks the calls in flight, so that a shutdown can wait
    /// for them to settle.
    pub fn new(
        http: Http,
        config: &Arc<Config>,
        store: &Store,
        journal: &Journal,
        tasks: &TaskTracker,
    ) -> Self {
        let http = Arc::new(http);
        let inner = service(http.clone(), Http::serve);

        // Innermost, so that every try reserves anew and holds money only while it is on the wire.
        let spend = spend::SpendLayer {
            config: config.clone(),
            store: store.clone(),
            journal: journal.clone(),
            inner,
        };
        let inner = service(spend, spend::SpendLayer::serve);

        // Under the retries, since each of them counts against the rate limit.
        let schedule = schedule::Schedule::new(
            config.jev.tokens_per_second,
            config.jev.requests_per_second,
            Instant::now(),
        );
        let pace = Arc::new(pace::Pace {
            schedule: Mutex::new(schedule),
            queued: Default::default(),
            inner,
        });
        tokio::spawn(pace.clone().keep_time());
        let inner = service(pace.clone(), pace::Pace::serve);

        // Over the queue, so that nobody waits for a slot only to meet an outage.
        let inner = service(
            breaker::Breaker {
                state: Default::default(),
                inner,
            },
            breaker::Breaker::serve,
        );
        let inner = service(retry::Retry { inner }, retry::Retry::serve);

        let batch = batch::Batch {
            provider: http.provider.clone(),
            window: config.jev.batch_window,
            open: Default::default(),
            tasks: tasks.clone(),
            inner,
        };
        let inner = service(batch, batch::Batch::serve);

        // Outermost, so that free answers flow whatever is down or spent.
        let cache = cache::AnswerCache::new(&config.cache, http.provider.clone());
        let reuse = Arc::new(reuse::Reuse {
            config: config.clone(),
            cache,
            flights: Default::default(),
            journal: journal.clone(),
            tasks: tasks.clone(),
            inner,
        });
        Upstream {
            http,
            stack: service(reuse.clone(), reuse::Reuse::serve),
            reuse,
            pace,
        }
    }

    pub async fn ask(&self, ask: Ask) -> Result<Answered, UpstreamError> {
        let subject = ask.subject.clone();
        let began = std::time::SystemTime::now();
        let answered = timeout_at(ask.deadline, self.stack.clone().oneshot(ask)).await;
        let answered =
            answered.unwrap_or_else(|_| Err(UpstreamError::Lost("the deadline passed".into())));
        if let Ok(answers) = &answered {
            metrics::looked_up(answers.miss.map_or("hit", Miss::name));
        }
        let result = match &answered {
            Ok(Answered { miss: None, .. }) => return answered,
            Ok(answers) => Ok(spans::Billed {
                model: &answers.model,
                tokens: answers.tokens,
                cost: answers.cost,
            }),
            Err(UpstreamError::Truncated(Some((tokens, cost)))) => Ok(spans::Billed {
                model: &subject.model,
                tokens: *tokens,
                cost: *cost,
            }),
            Err(error) => Err(error.kind()),
        };
        let facts = self.http.provider.facts();
        spans::model_call(spans::ModelCall {
            provider: facts.name,
            operation: facts.operation,
            model: &subject.model,
            began,
            result,
        });
        answered
    }

    pub fn evict(&self, keys: &[CacheKey]) {
        for key in keys {
            self.reuse.cache.evict(key);
        }
    }

    /// Replicas divide the rate limit between them.
    pub fn set_replicas(&self, alive: u32) {
        self.pace.schedule.lock().replicas = alive;
    }
}
