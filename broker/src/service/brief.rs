//! Has the LLM write a shorter aim, and the rules check it.

use super::broker::Broker;
use crate::access::Access;
use crate::ledger::Caller;
use crate::upstream::chat::{self, Prompt};
use decision_broker_engine::convert::brief::{self, Brief, Flaw, Steps};
use decision_broker_engine::protocol::{Run, TestId};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

const DEADLINE: Duration = Duration::from_secs(90);

#[derive(Debug, thiserror::Error)]
pub enum NoBrief {
    #[error("the broker has no LLM; name one under [llm] in its configuration")]
    NoLlm,
    #[error("the LLM gave no answer: {0}")]
    Unanswered(String),
    #[error("the LLM's answer was not used: {0}")]
    Flawed(#[from] Flaw),
}

pub async fn write_brief(
    broker: &Broker,
    access: &Access,
    run: &Run,
    test: &TestId,
    steps: &Steps,
) -> Result<Brief, NoBrief> {
    let (Some(llm), Some(upstream)) = (&broker.config.llm, &broker.llm) else {
        return Err(NoBrief::NoLlm);
    };
    let caller = Arc::new(Caller {
        access: access.clone(),
        run: run.id.clone(),
        test: test.name(),
        attempt: String::new(),
    });
    let prompt = Prompt {
        name: "brief".into(),
        instructions: brief::INSTRUCTIONS.into(),
        schema: brief::schema(),
        text: steps.prompt(),
    };
    let ask = chat::ask(&llm.model, caller, &prompt, Instant::now() + DEADLINE);
    let keys: Vec<_> = ask.questions.iter().map(|question| question.key).collect();

    let answered = upstream.ask(ask).await;
    let answer = chat::text(&answered).map_err(NoBrief::Unanswered)?;
    // So that asking again can get a better answer.
    let checked = steps.check(answer).inspect_err(|_| upstream.evict(&keys));
    Ok(checked?)
}
