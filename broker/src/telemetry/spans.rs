//! OpenTelemetry spans: attempt, step and model call. The GenAI names are still in development, so all are here.

use super::short_name;
use crate::config::variable;
use crate::ledger::Caller;
use crate::upstream::{Answers, UpstreamError};
use axum::http::HeaderMap;
use decision_broker_proto::v1::{OutcomeKind, TraceStep};
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::{Span, SpanKind, Status, TraceContextExt, Tracer};
use opentelemetry::{Context, KeyValue, global};
use opentelemetry_sdk::{Resource, propagation::TraceContextPropagator, trace::SdkTracerProvider};
use std::{collections::HashMap, time::SystemTime};

const NAME: &str = "decision-broker";

/// Spans are exported only if an endpoint is set. They leave from a bounded queue on a thread of their own.
pub fn start() -> anyhow::Result<Option<SdkTracerProvider>> {
    let is = |name, value: &str| variable(name).is_some_and(|it| it.eq_ignore_ascii_case(value));
    let has_endpoint =
        variable("OTEL_EXPORTER_OTLP_ENDPOINT").or(variable("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")).is_some();
    if !(has_endpoint || is("OTEL_TRACES_EXPORTER", "otlp"))
        || is("OTEL_SDK_DISABLED", "true")
        || is("OTEL_TRACES_EXPORTER", "none")
    {
        return Ok(None);
    }
    let resource =
        Resource::builder().with_service_name(variable("OTEL_SERVICE_NAME").unwrap_or_else(|| NAME.into())).build();
    let exporter = opentelemetry_otlp::SpanExporter::builder().build()?;
    let provider = SdkTracerProvider::builder().with_resource(resource).with_batch_exporter(exporter).build();
    global::set_tracer_provider(provider.clone());
    Ok(Some(provider))
}

/// The caller's own span, from its `traceparent`.
pub fn parent(headers: &HeaderMap) -> Context {
    let header = |name: &str| Some((name.to_owned(), headers.get(name)?.to_str().ok()?.to_owned()));
    TraceContextPropagator::new()
        .extract(&["traceparent", "tracestate"].into_iter().filter_map(header).collect::<HashMap<_, _>>())
}

pub fn attempt(parent: &Context, caller: &Caller) -> Context {
    let attributes = [
        KeyValue::new("decision_broker.project", caller.access.project.clone()),
        KeyValue::new("decision_broker.attempt.id", caller.attempt.clone()),
        KeyValue::new("cicd.pipeline.run.id", caller.run.clone()),
        KeyValue::new("test.case.name", caller.test.clone()),
    ];
    let tracer = global::tracer(NAME);
    parent.with_span(
        tracer
            .span_builder("attempt")
            .with_kind(SpanKind::Server)
            .with_attributes(attributes)
            .start_with_context(&tracer, parent),
    )
}

pub fn end_attempt(attempt: &Context, outcome: OutcomeKind) {
    let name = short_name(outcome.as_str_name());
    if outcome != OutcomeKind::Completed {
        attempt.span().set_status(Status::error(name.clone()));
    }
    attempt.span().set_attribute(KeyValue::new("decision_broker.outcome", name));
}

pub fn step(attempt: &Context) -> Context {
    attempt.with_span(global::tracer(NAME).start_with_context("step", attempt))
}

/// An action's description quotes the page, so it counts as page content.
pub fn end_step(step: &Context, trace: &TraceStep, with_content: bool) {
    let span = step.span();
    if !span.is_recording() {
        return;
    }
    span.set_attribute(KeyValue::new("decision_broker.step.number", i64::from(trace.number)));
    span.set_attribute(KeyValue::new("decision_broker.step.source", short_name(trace.source().as_str_name())));
    if with_content {
        span.set_attribute(KeyValue::new("decision_broker.step.action", trace.description.clone()));
        span.set_attribute(KeyValue::new("decision_broker.step.page", trace.page.clone()));
    }
}

/// One span for a logical call, retries included, under the current span. Its usage is the caller's own share.
pub fn model_call(
    (provider, model): (&'static str, &str),
    began: SystemTime,
    result: Result<&Answers, &UpstreamError>,
) {
    let operation = if provider == "typesafe" { "decision" } else { "chat" };
    let tracer = global::tracer(NAME);
    let mut span = tracer
        .span_builder(format!("{operation} {model}"))
        .with_kind(SpanKind::Client)
        .with_start_time(began)
        .start(&tracer);
    span.set_attributes([
        KeyValue::new("gen_ai.operation.name", operation),
        KeyValue::new("gen_ai.provider.name", provider),
        KeyValue::new("gen_ai.request.model", model.to_owned()),
    ]);
    match result {
        Ok(answers) => span.set_attributes([
            KeyValue::new("gen_ai.response.model", answers.model.clone()),
            KeyValue::new("gen_ai.usage.input_tokens", i64::from(answers.tokens.input)),
            KeyValue::new("gen_ai.usage.output_tokens", i64::from(answers.tokens.output)),
            KeyValue::new("decision_broker.cost_usd", answers.cost as f64 / 1e9),
        ]),
        Err(error) => {
            span.set_attribute(KeyValue::new("error.type", error.kind()));
            span.set_status(Status::error(error.kind()));
        }
    }
}
