//! Quarantine over gRPC.

use super::gate::access_of;
use super::status::GrpcResult;
use super::verdicts::admit;
use crate::access::Access;
use crate::service::{self, Broker, now_ms};
use crate::wire;
use decision_broker_engine::text::{label, quote};
use decision_broker_engine::verdict::TestRecord;
use decision_broker_proto::v1::quarantine_service_server::QuarantineService;
use decision_broker_proto::v1::{self, *};
use std::sync::Arc;
use tonic::{Request, Response, Status};

const MAX_FAILURES: usize = 100;
const MAX_DAYS: i64 = 90;
const MAX_REASON: usize = 300;

pub struct QuarantineApi(pub Arc<Broker>);

fn project_to_change<'a>(access: &'a Access, asked: &'a str) -> Result<&'a str, Status> {
    if !access.may_change_what_is_shared() {
        let refusal = "this token may not change the quarantine; use one that is not read-only";
        return Err(Status::permission_denied(refusal));
    }
    Ok(access.scope(asked)?.unwrap_or(&access.project))
}

#[tonic::async_trait]
impl QuarantineService for QuarantineApi {
    async fn excuse_failures(
        &self,
        request: Request<ExcuseFailuresRequest>,
    ) -> GrpcResult<ExcuseFailuresResponse> {
        let access = access_of(&request)?;
        let asked = request.into_inner();
        let _claim = admit(&self.0, &asked.tests)?;
        if asked.tests.iter().filter(|it| it.failed).count() > MAX_FAILURES {
            let limit = format!("at most {MAX_FAILURES} failures can be excused");
            return Err(Status::invalid_argument(limit));
        }
        let run = wire::run(asked.run);
        let with_change = |record: v1::TestRecord| {
            let change = record.change as usize;
            (wire::verdict::record(record), change)
        };
        let reading =
            service::blocking(|| Vec::from_iter(asked.tests.into_iter().map(with_change)));
        let tests = reading.await?;
        let changes = asked
            .changes
            .into_iter()
            .map(wire::verdict::change)
            .collect();
        let fails_run = |it: &TestRecord| it.failed && (asked.fails_on_flaky || !it.passed);
        let excusing =
            service::excuse_failures(&self.0, (&access, &run), &tests, changes, fails_run);
        let to_wire = |it: Option<_>| it.map(wire::verdict::excuse_to_wire).unwrap_or_default();
        let excuses = excusing.await?.into_iter().map(to_wire).collect();
        Ok(Response::new(ExcuseFailuresResponse { excuses }))
    }

    async fn list_quarantine(
        &self,
        request: Request<ListQuarantineRequest>,
    ) -> GrpcResult<ListQuarantineResponse> {
        let access = access_of(&request)?;
        let project = access.scope(&request.get_ref().project)?;
        let entries = service::quarantine_entries(&self.0.store, project, None).await?;
        Ok(Response::new(ListQuarantineResponse { entries }))
    }

    async fn list_failures(
        &self,
        request: Request<ListFailuresRequest>,
    ) -> GrpcResult<ListFailuresResponse> {
        let access = access_of(&request)?;
        let asked = request.get_ref();
        let (project, test) = (access.scope(&asked.project)?, label(&asked.test, 1000));
        let rows = self.0.store.failures(project, &test).await?;
        let failures = rows.into_iter().map(service::recorded_failure).collect();
        Ok(Response::new(ListFailuresResponse { failures }))
    }

    async fn add_to_quarantine(
        &self,
        request: Request<AddToQuarantineRequest>,
    ) -> GrpcResult<AddToQuarantineResponse> {
        let access = access_of(&request)?;
        let asked = request.get_ref();
        let project = project_to_change(&access, &asked.project)?;
        let (id, reason) = (
            label(asked.id.trim(), 200),
            label(asked.reason.trim(), MAX_REASON),
        );
        let now = now_ms();
        if reason.is_empty() {
            return Err(Status::invalid_argument("give the reason for the entry"));
        }
        if asked.expires_ms <= now || asked.expires_ms > now + MAX_DAYS * 86_400_000 {
            let limit = format!("the entry must expire within the next {MAX_DAYS} days");
            return Err(Status::invalid_argument(limit));
        }
        let store = &self.0.store;
        store
            .add_to_quarantine((project, &id), &reason, now..asked.expires_ms)
            .await?;
        let entries = service::quarantine_entries(store, Some(project), Some(&id)).await?;
        let Some(entry) = entries.into_iter().find(|entry| entry.was_added) else {
            return Err(Status::not_found(format!(
                "no trusted run in project {project} has recorded a failure {}. Quarantine takes one failure, never a test: \
                 `decision-broker quarantine failures TEST` shows the ids",
                quote(&id)
            )));
        };
        service::announce_entry(&self.0, &entry, &now.to_string()).await;
        let entry = Some(entry);
        Ok(Response::new(AddToQuarantineResponse { entry }))
    }

    async fn remove_from_quarantine(
        &self,
        request: Request<RemoveFromQuarantineRequest>,
    ) -> GrpcResult<RemoveFromQuarantineResponse> {
        let access = access_of(&request)?;
        let asked = request.get_ref();
        let project = project_to_change(&access, &asked.project)?;
        let (store, id) = (&self.0.store, label(asked.id.trim(), 200));
        if service::quarantine_entries(store, Some(project), Some(&id))
            .await?
            .is_empty()
        {
            return Err(Status::not_found(format!(
                "no failure {} is in quarantine in project {project}; `decision-broker quarantine` shows the ids",
                quote(&id)
            )));
        }
        store.remove_from_quarantine(project, &id, now_ms()).await?;
        Ok(Response::new(RemoveFromQuarantineResponse {}))
    }
}
