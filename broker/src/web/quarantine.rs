//! The failures that are in quarantine.

use super::format;
use super::problem::Problem;
use super::render::{Frame, page};
use super::visit::Visit;
use crate::service::quarantine_entries;
use askama::Template;
use axum::response::Response;
use decision_broker_proto::v1::QuarantineEntry;

#[derive(Template)]
#[template(path = "quarantine.html")]
struct QuarantinePage {
    frame: Frame,
    entries: Vec<QuarantineEntry>,
}

pub async fn show(visit: Visit) -> Result<Response, Problem> {
    let entries = quarantine_entries(visit.store(), visit.scope.as_deref(), None).await?;
    let frame = visit.frame;
    Ok(page(QuarantinePage { frame, entries }))
}
