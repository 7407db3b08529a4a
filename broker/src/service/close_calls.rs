//! Has Jev pick a control's successor where the rules cannot.

use super::blocking::{Busy, blocking};
use super::broker::Broker;
use super::questioner::Questioner;
use crate::access::Access;
use crate::ledger::Caller;
use decision_broker_engine::decider::{Model, Questions};
use decision_broker_engine::protocol::Run;
use decision_broker_engine::verdict::{CloseCall, TestRecord};
use serde_json::Value;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

const MAX_ASKED: usize = 50;
const DEADLINE: Duration = Duration::from_secs(30);

/// What Jev has said so far of one run's failures.
#[derive(Default)]
pub struct CloseCalls {
    answers: HashMap<(String, String), Arc<Value>>,
    /// Jev has failed to answer, and is not asked again.
    is_given_up: bool,
}

impl CloseCalls {
    /// A call that Jev does not answer stays close, and its evidence says so.
    pub async fn settle(
        &mut self,
        broker: &Broker,
        access: &Access,
        run: &Run,
        records: &mut [TestRecord],
    ) -> Result<(), Busy> {
        if broker.jev.is_none() {
            return Ok(());
        }
        let calls: Vec<_> = blocking(|| records.iter().map(CloseCall::all_in).collect()).await?;
        let deadline = Instant::now() + DEADLINE;
        for (record, calls) in records.iter_mut().zip(calls) {
            for call in calls {
                let asked = (call.state.clone(), call.question.clone());
                let may_ask = !self.is_given_up && self.answers.len() < MAX_ASKED;
                if may_ask && !self.answers.contains_key(&asked) {
                    let caller = Arc::new(Caller {
                        access: access.clone(),
                        run: run.id.clone(),
                        test: record.test.name(),
                        attempt: String::new(),
                    });
                    let questioner = Questioner::new(caller, deadline, false);
                    let answer = ask(questioner, broker, &call).await;
                    self.is_given_up = answer.is_none();
                    self.answers
                        .extend(answer.map(|answer| (asked.clone(), answer)));
                }
                if let Some(answer) = self.answers.get(&asked) {
                    call.settle(record, answer);
                }
            }
        }
        Ok(())
    }
}

async fn ask(mut questioner: Questioner, broker: &Broker, call: &CloseCall) -> Option<Arc<Value>> {
    let questions = Questions {
        model: Model::Jev,
        state: call.state.as_str().into(),
        questions: vec![(CloseCall::ID.into(), call.question.clone())],
    };
    match questioner.ask(broker, questions).await {
        Ok(mut answers) => answers.swap_remove(CloseCall::ID),
        Err(failure) => {
            tracing::warn!(reason = failure.reason, "Jev did not pick a successor");
            None
        }
    }
}
