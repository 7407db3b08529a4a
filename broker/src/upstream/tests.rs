//! Batching and reservations, over a model that lives in memory.

use super::ask::{Answered, Ask, AskSubject};
use super::batch::Batch;
use super::call::{Call, ModelRequest, Settled};
use super::provider::{JevApi, ModelReply};
use super::spend::SpendLayer;
use super::{Stack, UpstreamError, service};
use crate::access::Access;
use crate::config::Config;
use crate::ledger::{Caller, Tokens};
use crate::store::{Journal, OpenMode, Store};
use futures::future::join_all;
use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;
use tower::{ServiceExt, service_fn};

const WINDOW: Duration = Duration::from_millis(5);
const BILLED: Tokens = Tokens {
    input: 100,
    output: 0,
};

/// Answers each question with the question itself, and rejects a request that holds "bad".
#[derive(Default)]
struct Model {
    /// The questions of each request.
    asked: Mutex<Vec<Map<String, Value>>>,
    failure: Option<UpstreamError>,
}

impl Model {
    fn reply(&self, request: &ModelRequest) -> Result<ModelReply, UpstreamError> {
        let body: Value = serde_json::from_slice(&request.body).unwrap();
        let questions = body["questions"].as_object().unwrap().clone();
        self.asked.lock().push(questions.clone());
        if questions.values().any(|question| question == "bad") {
            return Err(UpstreamError::Firewall);
        }
        let answers = questions
            .into_iter()
            .map(|(id, question)| (id, Arc::new(question)));
        let reply = ModelReply {
            model: "jev".into(),
            answers: answers.collect(),
            usage: Some(BILLED),
            is_truncated: false,
        };
        self.failure.clone().map_or(Ok(reply), Err)
    }

    fn calls(&self) -> usize {
        self.asked.lock().len()
    }
}

fn batch(window: Duration, inner: Stack<Arc<Call>, Settled>) -> Stack<Ask, Answered> {
    let batch = Batch {
        provider: Arc::new(JevApi),
        window,
        open: Mutex::default(),
        tasks: Default::default(),
        inner,
    };
    service(batch, Batch::serve)
}

/// With no ledger.
fn batching(model: &Arc<Model>) -> Stack<Ask, Answered> {
    let model = model.clone();
    let free = service_fn(move |call: Arc<Call>| {
        let request = call.request();
        let settle = |reply| Settled {
            reply,
            ids: request.ids.clone(),
            shares: Vec::new(),
        };
        std::future::ready(model.reply(&request).map(settle))
    });
    batch(WINDOW, Stack::new(free))
}

fn ask(run: &str, page: &str, question: &str) -> Ask {
    let state = json!(page).to_string();
    let subject = AskSubject::new("default", "jev", [("state", state.as_str())], Vec::new());
    Ask {
        caller: Arc::new(Caller {
            access: Access::owner(),
            run: run.into(),
            test: String::new(),
            attempt: String::new(),
        }),
        questions: vec![subject.question("next", json!(question).to_string())],
        subject: Arc::new(subject),
        deadline: Instant::now() + Duration::from_secs(60),
        fresh: false,
        single_try: false,
        receipt: Default::default(),
    }
}

async fn together<const N: usize>(
    stack: &Stack<Ask, Answered>,
    asks: [Ask; N],
) -> Vec<Result<Answered, UpstreamError>> {
    join_all(asks.map(|ask| stack.clone().oneshot(ask))).await
}

fn answer(answered: &Result<Answered, UpstreamError>) -> &Value {
    &answered.as_ref().unwrap().answers[0]
}

#[tokio::test(start_paused = true)]
async fn questions_about_one_page_share_a_call_and_each_caller_gets_its_own_answer() {
    let model = Arc::<Model>::default();
    let asks = ["one", "two", "one"].map(|question| ask("", "cart", question));
    let answered = together(&batching(&model), asks).await;
    assert!(answered.iter().map(answer).eq(["one", "two", "one"]));
    assert_eq!(
        json!(*model.asked.lock()),
        json!([{"next": "one", "next_m2": "two"}])
    );
}

#[tokio::test(start_paused = true)]
async fn another_page_and_a_latecomer_each_get_a_call_of_their_own() {
    let model = Arc::<Model>::default();
    let stack = batching(&model);
    let began = Instant::now();
    together(&stack, [ask("", "cart", "one"), ask("", "shop", "one")]).await;
    assert_eq!((model.calls(), began.elapsed()), (2, WINDOW));

    together(&stack, [ask("", "cart", "two")]).await;
    assert_eq!(model.calls(), 3);
}

#[tokio::test(start_paused = true)]
async fn a_question_that_is_rejected_fails_its_own_caller_alone() {
    let asks = ["one", "bad", "three", "four"].map(|question| ask("", "cart", question));
    let answered = together(&batching(&Arc::default()), asks).await;
    let errors: Vec<_> = answered.into_iter().map(Result::err).collect();
    assert_eq!(errors, [None, Some(UpstreamError::Firewall), None, None]);
}

/// A stack that pays, with its ledger in a real SQLite file.
struct Paying {
    stack: Stack<Ask, Answered>,
    model: Arc<Model>,
    store: Store,
    journal: Journal,
    _folder: tempfile::TempDir,
}

impl Paying {
    /// A token costs one nano-dollar, and a run may spend 400: one reservation, and one bill more.
    async fn new(failure: Option<UpstreamError>) -> Paying {
        let config = "[budget]\nrun_usd = 4e-7\n[prices.jev]\ninput_usd_per_million = 0.001";
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}", folder.path().join("store.db").display());
        let store = Store::open(&url, OpenMode::Migrate).await.unwrap();
        let model = Arc::new(Model {
            failure,
            ..Model::default()
        });
        let answering = model.clone();
        let journal = Journal::start(store.clone());
        let spend = SpendLayer {
            config: Arc::new(toml::from_str::<Config>(config).unwrap()),
            store: store.clone(),
            journal: journal.clone(),
            inner: Stack::new(service_fn(move |request: Arc<ModelRequest>| {
                std::future::ready(answering.reply(&request))
            })),
        };
        Paying {
            stack: batch(Duration::ZERO, service(spend, SpendLayer::serve)),
            model,
            store,
            journal,
            _folder: folder,
        }
    }

    async fn ask(&self, run: &str) -> Result<Answered, UpstreamError> {
        self.stack.clone().oneshot(ask(run, "cart", "one")).await
    }

    async fn spent(&self) -> u64 {
        self.journal.flush().await;
        let report = self
            .store
            .spend(Default::default(), None, "")
            .await
            .unwrap();
        report.rows.iter().map(|row| row.cost_nano_usd).sum()
    }
}

#[tokio::test]
async fn a_call_is_charged_what_was_billed_and_none_is_made_without_room_for_its_reservation() {
    let paying = Paying::new(None).await;
    assert_eq!(paying.ask("a").await.unwrap().cost, 100);
    assert!(matches!(
        paying.ask("a").await,
        Err(UpstreamError::OverBudget(_))
    ));
    assert_eq!((paying.model.calls(), paying.spent().await), (1, 100));
}

#[tokio::test]
async fn an_error_status_costs_nothing_and_a_lost_answer_its_whole_reservation() {
    let refused = Paying::new(Some(UpstreamError::Billing)).await;
    refused.ask("a").await.unwrap_err();
    assert_eq!(refused.spent().await, 0);

    let lost = Paying::new(Some(UpstreamError::Lost(String::new()))).await;
    lost.ask("a").await.unwrap_err();
    let body = r#"{"model":"jev","state":"cart","questions":{"next":"one"}}"#;
    assert_eq!(lost.spent().await, 260 + body.len() as u64);
}

#[tokio::test]
async fn a_caller_whose_budget_is_spent_leaves_the_call_and_the_others_share_its_bill() {
    let paying = Paying::new(None).await;
    // Ten thirds of a bill leave no room for a third of a reservation.
    for _ in 0..10 {
        let asks = [("", "one"), ("spent", "two"), ("", "six")];
        let asks = asks.map(|(run, question)| ask(run, "cart", question));
        together(&paying.stack, asks).await;
    }
    let before = paying.spent().await;

    let asks = [
        ask("b", "cart", "one"),
        ask("spent", "cart", "two"),
        ask("c", "cart", "six"),
    ];
    let answered = together(&paying.stack, asks).await;
    let costs: Vec<_> = answered
        .iter()
        .map(|answered| answered.as_ref().ok().map(|answers| answers.cost))
        .collect();
    assert_eq!(costs, [Some(50), None, Some(50)]);
    assert_eq!(paying.spent().await - before, 100);
}
