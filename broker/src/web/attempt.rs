//! One attempt, step by step, and why it ended.

use super::format;
use super::problem::Problem;
use super::render::{Frame, page};
use super::visit::Visit;
use crate::service::taken_variant;
use crate::store::{AttemptLine, AttemptsOf, Window};
use crate::telemetry::short_name;
use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use decision_broker_engine::text::label;
use decision_broker_proto::v1::{GetTraceResponse, Source, TraceStep};

#[derive(Template)]
#[template(path = "attempt.html")]
struct AttemptPage {
    frame: Frame,
    line: AttemptLine,
    trace: GetTraceResponse,
    /// The id of the variant that it took, if that is stored.
    variant: Option<String>,
}

impl AttemptPage {
    /// What came of the step at this index. A trace of the first release has only the whole line.
    fn result_of(&self, index: impl std::borrow::Borrow<usize>) -> &str {
        let steps = &self.trace.steps;
        let Some(step) = steps.get(*index.borrow()) else {
            return "";
        };
        match steps.get(index.borrow() + 1).or(self.trace.end.as_ref()) {
            Some(next) if !next.previous_result.is_empty() => &next.previous_result,
            Some(next) if next.previous != step.description => &next.previous,
            _ => "",
        }
    }
}

impl format::Amounts {
    pub fn of_attempts(attempts: &[AttemptLine]) -> Self {
        Self::rounded(attempts.iter().map(|attempt| attempt.cost))
    }
}

fn source(step: &TraceStep) -> String {
    short_name(step.source().as_str_name())
}

fn is_by_model(step: &TraceStep) -> bool {
    matches!(step.source(), Source::Jev | Source::Cache | Source::Llm)
}

fn cost(step: &TraceStep) -> String {
    let usage = step.usage.unwrap_or_default();
    let cost = format::usd(usage.cost_nano_usd as i64);
    format!("{} tokens, {cost}", usage.input_tokens)
}

pub async fn show(visit: Visit, Path(id): Path<String>) -> Result<Response, Problem> {
    let unknown = || Problem::not_found("There is no such attempt");
    let id = &label(&id, 64);
    let trace = visit.store().trace(visit.access.confined_to(), id).await?;
    let trace = trace.ok_or_else(unknown)?;
    let own = AttemptsOf::Id {
        project: &trace.project,
        id,
    };
    let line = visit.store().attempts(own, Window::first(1)).await?.pop();
    let line = line.ok_or_else(unknown)?;
    let taken = taken_variant(visit.store(), &line.project, (&line.route, &line.variant)).await?;
    Ok(page(AttemptPage {
        frame: visit.frame,
        variant: taken.map(|summary| summary.id),
        line,
        trace,
    }))
}
