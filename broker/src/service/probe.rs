//! One real question, to learn whether a model can be used.

use super::broker::Broker;
use super::questioner::Questioner;
use crate::access::Access;
use crate::ledger::Caller;
use crate::upstream::Questionnaire;
use decision_broker_engine::decider::{Model, Questions};
use decision_broker_proto::v1::Usage;
use serde_json::json;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

const DEADLINE: Duration = Duration::from_secs(70);

pub struct Probed {
    /// The model that answered.
    pub name: String,
    pub usage: Usage,
    /// Why an attempt could not have acted on the answer.
    pub flaw: Option<String>,
}

/// Fails, in words, if the model did not take the question.
pub async fn probe(broker: &Broker, model: Model) -> Result<Probed, String> {
    let state = json!({"url": "/", "title": "Settings", "page": "button \"Save\""});
    let question = json!({
        "type": "choice",
        "instructions": "Task: Click Save\nNext action on `page`?",
        "criteria": {"save": "Click button \"Save\"", "finish": "Task complete", "stop": "Task impossible"},
    });
    let asked = Questions {
        model,
        state: state.to_string().into(),
        questions: vec![("next".into(), question.to_string())],
    };
    let questionnaire = Questionnaire::new(&asked);
    let caller = Arc::new(Caller {
        access: Access::owner(),
        run: String::new(),
        test: String::new(),
        attempt: String::new(),
    });
    let mut questioner = Questioner::new(caller, Instant::now() + DEADLINE, true);
    let flaw = match questioner.ask(broker, asked).await {
        Ok(answers) if questionnaire.is_answered_by(&answers) => None,
        Ok(_) => Some("its answer is not one of the options, with a probability".into()),
        Err(failure) if questioner.bought.miss.is_some() => Some(failure.reason),
        Err(failure) => return Err(failure.reason),
    };
    Ok(Probed {
        name: questioner.name_of(broker, model),
        usage: questioner.bought.usage,
        flaw,
    })
}
