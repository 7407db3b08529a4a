//! Has Jev pick a control's successor where the rules cannot.

use super::broker::Broker;
use super::questioner::{Bought, Questioner};
use crate::access::Access;
use crate::ledger::Caller;
use decision_broker_engine::decider::Questions;
use decision_broker_engine::verdict::{CloseCall, TestRecord};
use decision_broker_engine::worker::Run;
use serde_json::Value;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

const MAX_ASKED: usize = 50;
const DEADLINE: Duration = Duration::from_secs(30);

/// A call that Jev does not answer stays close, and its evidence says so.
pub async fn settle<'a>(
    broker: &Broker,
    access: &Access,
    run: &Run,
    records: impl Iterator<Item = &'a mut TestRecord>,
) {
    let Some(upstream) = &broker.jev else {
        return;
    };
    let deadline = Instant::now() + DEADLINE;
    let mut answers: HashMap<(String, String), Arc<Value>> = HashMap::new();
    for record in records {
        for call in CloseCall::all_in(record) {
            let asked = (call.state.clone(), call.question.clone());
            if !answers.contains_key(&asked) && answers.len() < MAX_ASKED {
                let caller = Arc::new(Caller {
                    access: access.clone(),
                    run: run.id.clone(),
                    test: record.test.name(),
                    attempt: String::new(),
                });
                let questioner = Questioner {
                    upstream: upstream.clone(),
                    caller,
                    deadline,
                    fresh: false,
                    bought: Bought::default(),
                    used: Vec::new(),
                };
                let Some(answer) = ask(questioner, &broker.config.jev.model, &call).await else {
                    return;
                };
                answers.insert(asked.clone(), answer);
            }
            if let Some(answer) = answers.get(&asked) {
                call.settle(record, answer);
            }
        }
        // Each record is compared anew, which takes a moment.
        tokio::task::yield_now().await;
    }
}

async fn ask(mut questioner: Questioner, model: &str, call: &CloseCall) -> Option<Arc<Value>> {
    let questions = Questions {
        state: call.state.as_str().into(),
        questions: vec![(CloseCall::ID.into(), call.question.clone())],
    };
    match questioner.ask(model, questions).await {
        Ok(mut answers) => answers.swap_remove(CloseCall::ID),
        Err(failure) => {
            tracing::warn!(reason = failure.reason, "Jev did not pick a successor");
            None
        }
    }
}
