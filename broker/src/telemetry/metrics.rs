//! Every metric. A label is a project that an admin made, a model that the configuration names, or
//! a word of our own.

use super::short_name;
use crate::config::Config;
use crate::ledger::{Share, dollars};
use decision_broker_engine::protocol::OutcomeKind;
use decision_broker_engine::verdict::{Category, Verdict};
use decision_broker_proto::v1::Source;
use metrics::{
    Label, counter, describe_counter, describe_gauge, describe_histogram, gauge, histogram,
};
use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusHandle};
use std::time::Duration;
use strum::VariantNames;

const SPEND: &str = "decision_broker_spend_usd_total";
const SAVED: &str = "decision_broker_saved_usd_total";
const TOKENS: &str = "decision_broker_tokens_total";
const DECISIONS: &str = "decision_broker_decisions_total";
const ATTEMPTS: &str = "decision_broker_attempts_total";
const HEALS: &str = "decision_broker_heals_total";
const VERDICTS: &str = "decision_broker_verdicts_total";
const VETOES: &str = "decision_broker_vetoes_total";
const CACHE: &str = "decision_broker_cache_requests_total";
const UPSTREAM: &str = "decision_broker_upstream_requests_total";
const STORE_ERRORS: &str = "decision_broker_store_errors_total";
const WEBHOOK: &str = "decision_broker_webhook_requests_total";
const BUDGET_USED: &str = "decision_broker_day_budget_used_usd";
const BUDGET: &str = "decision_broker_day_budget_usd";
const STREAMS: &str = "decision_broker_open_streams";
const TASKS: &str = "decision_broker_tasks";
const BATCH: &str = "decision_broker_batch_size";
const QUEUE: &str = "decision_broker_queue_wait_seconds";
const LATENCY: &str = "decision_broker_upstream_duration_seconds";

const UPKEEP: Duration = Duration::from_secs(5);

pub fn start() -> anyhow::Result<PrometheusHandle> {
    let handle = PrometheusBuilder::new()
        .set_buckets(&[
            0.001, 0.005, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0,
        ])?
        .set_buckets_for_metric(
            Matcher::Full(BATCH.into()),
            &[1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0],
        )?
        .install_recorder()?;
    for (name, help) in [
        (
            SPEND,
            "What this replica has entered in the ledger, unconfirmed calls included.",
        ),
        (SAVED, "What the cache and merging have saved."),
        (TOKENS, "Tokens billed."),
        (DECISIONS, "Decisions, by who made them."),
        (ATTEMPTS, "Attempts, by how they ended."),
        (WEBHOOK, "Tries of an alert: sent, retried or given_up."),
        (HEALS, "Departures from routes."),
        (VERDICTS, "Verdicts, by category."),
        (VETOES, "LLM answers that were vetoed."),
        (CACHE, "Requests for answers: a hit, or why not."),
        (UPSTREAM, "Tries of a model call: ok, or the kind of error."),
        (
            STORE_ERRORS,
            "Reads and writes of the store that failed, as when it is down or its disk is full.",
        ),
    ] {
        describe_counter!(name, help);
    }
    describe_gauge!(BUDGET_USED, "Spent or reserved today by the whole fleet.");
    describe_gauge!(BUDGET, "The day budget.");
    describe_gauge!(STREAMS, "Attempts open on this replica.");
    describe_gauge!(
        TASKS,
        "Tasks alive on this replica, one for each connection among them."
    );
    describe_histogram!(BATCH, "Callers that shared a try.");
    describe_histogram!(QUEUE, "Time spent waiting for a slot under the rate limit.");
    describe_histogram!(LATENCY, "Time that a model took to answer.");
    counter!(VETOES).increment(0);
    counter!(STORE_ERRORS).increment(0);
    let upkept = handle.clone();
    // Histograms hold their samples until this runs, whether or not anyone scrapes.
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(UPKEEP).await;
            upkept.run_upkeep();
        }
    });
    Ok(handle)
}

/// Every value of `model_label`.
fn model_labels(config: &Config) -> impl Iterator<Item = String> {
    let named = config.prices.keys().chain([&config.jev.model]);
    let named = named.chain(config.llm.as_ref().map(|llm| &llm.model));
    named.cloned().chain(["other".into()])
}

/// Starts the counters of the cache and of tries at zero. Prometheus takes a series' first value for
/// no increase.
pub fn declare_upstream(config: &Config, misses: &[&'static str], errors: &[&'static str]) {
    for &result in misses.iter().chain(&["hit"]) {
        counter!(CACHE, "result" => result).increment(0);
    }
    for model in model_labels(config) {
        for &result in errors.iter().chain(&["ok"]) {
            counter!(UPSTREAM, "model" => model.clone(), "result" => result).increment(0);
        }
    }
}

/// Starts a project's counters at zero, if they are new.
pub fn declare_project(config: &Config, project: &str) {
    let declare = |name: &'static str, labels: &[(&'static str, &str)]| {
        let labels = [("project", project)]
            .into_iter()
            .chain(labels.iter().copied());
        let labels: Vec<_> = labels
            .map(|(key, value)| Label::new(key, value.to_owned()))
            .collect();
        counter!(name, labels).increment(0);
    };
    declare(HEALS, &[]);
    for source in (1..).map_while(|number| Source::try_from(number).ok()) {
        declare(DECISIONS, &[("source", &short_name(source.as_str_name()))]);
    }
    for outcome in OutcomeKind::VARIANTS {
        declare(ATTEMPTS, &[("outcome", outcome)]);
    }
    for category in Category::VARIANTS {
        declare(VERDICTS, &[("category", category)]);
    }
    for model in model_labels(config) {
        let model = ("model", model.as_str());
        declare(SPEND, &[model]);
        declare(SAVED, &[model, ("by", "cache")]);
        declare(SAVED, &[model, ("by", "merging")]);
        declare(TOKENS, &[model, ("kind", "input")]);
        declare(TOKENS, &[model, ("kind", "output")]);
    }
}

/// Counters are integers, so money is counted in exact nano-dollars and turned into dollars here.
pub fn render(
    handle: &PrometheusHandle,
    open_streams: usize,
    only_project: Option<&str>,
) -> String {
    gauge!(STREAMS).set(open_streams as f64);
    gauge!(TASKS).set(
        tokio::runtime::Handle::current()
            .metrics()
            .num_alive_tasks() as f64,
    );
    let own = only_project.map(|project| format!("project=\"{project}\""));
    let line = |line: &str| match line
        .rsplit_once(' ')
        .and_then(|(series, value)| Some((series, value.parse().ok()?)))
    {
        Some((series, nanos)) if line.starts_with(SPEND) || line.starts_with(SAVED) => {
            format!("{series} {}\n", dollars(nanos))
        }
        _ => format!("{line}\n"),
    };
    handle
        .render()
        .lines()
        .filter(|line| {
            own.as_ref()
                .is_none_or(|own| line.contains(own) || !line.contains("project=\""))
        })
        .map(line)
        .collect()
}

/// Callers of Jev's API choose the model's name, so one that the configuration does not know is
/// `other`.
pub fn model_label(config: &Config, model: &str) -> String {
    let is_known = model == config.jev.model
        || config.prices.contains_key(model)
        || config.llm.as_ref().is_some_and(|llm| llm.model == model);
    if is_known { model } else { "other" }.into()
}

pub fn budget(project: &str, used: u64, limit: u64) {
    gauge!(BUDGET_USED, "project" => project.to_owned()).set(used as f64 / 1e9);
    gauge!(BUDGET, "project" => project.to_owned()).set(limit as f64 / 1e9);
}

/// `by` is what saved the share's `saved`.
pub fn spent(share: &Share, model: &str, by: &'static str) {
    let project = share.caller.access.project.clone();
    let model = model.to_owned();
    counter!(SPEND, "project" => project.clone(), "model" => model.clone()).increment(share.cost);
    counter!(SAVED, "project" => project.clone(), "model" => model.clone(), "by" => by)
        .increment(share.saved);
    for (kind, count) in [
        ("input", share.tokens.input),
        ("output", share.tokens.output),
    ] {
        counter!(TOKENS, "project" => project.clone(), "model" => model.clone(), "kind" => kind)
            .increment(count.into());
    }
}

pub fn decided(project: &str, source: Source) {
    let source = short_name(source.as_str_name());
    counter!(DECISIONS, "project" => project.to_owned(), "source" => source).increment(1);
}

pub fn ended(project: &str, outcome: OutcomeKind, heals: usize) {
    counter!(ATTEMPTS, "project" => project.to_owned(), "outcome" => outcome.to_string())
        .increment(1);
    counter!(HEALS, "project" => project.to_owned()).increment(heals as u64);
}

pub fn judged(project: &str, verdict: &Verdict) {
    counter!(VERDICTS, "project" => project.to_owned(), "category" => verdict.category.to_string())
        .increment(1);
    counter!(VETOES).increment(verdict.is_vetoed().into());
}

pub fn declare_webhook(project: &str) {
    for result in ["sent", "retried", "given_up"] {
        counter!(WEBHOOK, "project" => project.to_owned(), "result" => result).increment(0);
    }
}

pub fn alerted(project: &str, result: &'static str) {
    counter!(WEBHOOK, "project" => project.to_owned(), "result" => result).increment(1);
}

pub fn store_failed() {
    counter!(STORE_ERRORS).increment(1);
}

pub fn looked_up(result: &'static str) {
    counter!(CACHE, "result" => result).increment(1);
}

pub fn queued(wait: Duration) {
    histogram!(QUEUE).record(wait);
}

pub fn tried(model: &str, callers: usize, took: Duration, result: &'static str) {
    histogram!(BATCH).record(callers as f64);
    histogram!(LATENCY, "model" => model.to_owned()).record(took);
    counter!(UPSTREAM, "model" => model.to_owned(), "result" => result).increment(1);
}
