//! How attempts that a model finished were scored, and what `verify` made of them.

use super::{REPORT_TIMEOUT, Result, Store, bounded};
use decision_broker_proto::v1::{Claim, ClaimResult, ListClaimsResponse, OutcomeKind, TraceStep};
use prost::Message;

/// Most attempts are replays, which no model scores, so many more are searched than are read.
const MAX_SEARCHED: i64 = 200_000;
const MAX_READ: usize = 10_000;

/// A read-only token's attempts are left out, as it writes nothing that others rely on.
const LAST_DECISIONS: &str = "SELECT ended.outcome, decisions.trace FROM (
        SELECT id, project, outcome, started_ms FROM attempts
        WHERE started_ms >= $2 AND ($1 = '' OR project = $1) AND owner = ''
        AND outcome IN ('OUTCOME_KIND_COMPLETED', 'OUTCOME_KIND_UNVERIFIED')
        ORDER BY started_ms DESC LIMIT $3
    ) AS ended JOIN decisions ON decisions.attempt = ended.id AND decisions.project = ended.project
    AND decisions.number = (
        SELECT MAX(number) FROM decisions AS own WHERE own.attempt = ended.id AND own.project = ended.project
    )
    WHERE decisions.source IN ('SOURCE_JEV', 'SOURCE_CACHE', 'SOURCE_LLM')
    ORDER BY ended.started_ms DESC LIMIT $4";

fn claim((outcome, trace): (String, Vec<u8>)) -> Option<Claim> {
    let step = TraceStep::decode(trace.as_slice()).ok()?;
    let result = match step.verify_follows? {
        false => ClaimResult::Unchecked,
        true if outcome == OutcomeKind::Completed.as_str_name() => ClaimResult::Verified,
        true => ClaimResult::Refuted,
    };
    Some(Claim {
        score: step.completion?,
        result: result.into(),
        source: step.source,
        model: step.model,
    })
}

impl Store {
    /// The latest first.
    pub async fn claims(&self, project: Option<&str>, since_ms: i64) -> Result<ListClaimsResponse> {
        let query = sqlx::query_as::<_, (String, Vec<u8>)>(LAST_DECISIONS)
            .bind(project.unwrap_or(""))
            .bind(since_ms)
            .bind(MAX_SEARCHED)
            .bind(MAX_READ as i64);
        let rows = bounded(REPORT_TIMEOUT, query.fetch_all(&self.reports)).await?;
        Ok(ListClaimsResponse {
            has_more: rows.len() == MAX_READ,
            claims: rows.into_iter().filter_map(claim).collect(),
            ..ListClaimsResponse::default()
        })
    }
}
