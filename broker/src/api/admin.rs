//! The ledger, traces, histories and tokens over gRPC.

use super::gate::access_of;
use super::history::history_of;
use super::status::GrpcResult;
use crate::access::{self, ScopeError, is_project_name};
use crate::service::{Broker, find_test, now_ms};
use chrono::{NaiveDate, NaiveTime};
use decision_broker_engine::text::{label, quote};
use decision_broker_proto::v1::{admin_service_server::AdminService, *};
use std::sync::Arc;
use tonic::{Request, Response, Status};

pub struct AdminApi(pub Arc<Broker>);

fn only_admin<T>(request: Request<T>) -> Result<T, Status> {
    match access_of(&request)?.role {
        Role::Admin => Ok(request.into_inner()),
        _ => Err(Status::permission_denied(
            "only an admin token may manage tokens",
        )),
    }
}

fn first_day(since: &str) -> Result<Option<NaiveDate>, Status> {
    let day = (!since.is_empty()).then(|| since.parse()).transpose();
    day.map_err(|_| Status::invalid_argument("`since` must be a day, such as 2027-01-31"))
}

#[tonic::async_trait]
impl AdminService for AdminApi {
    async fn get_spend(&self, request: Request<GetSpendRequest>) -> GrpcResult<GetSpendResponse> {
        let access = access_of(&request)?;
        let asked = request.get_ref();
        let since = first_day(&asked.since)?.map(|day| day.to_string());
        let since = since.unwrap_or_default();
        self.0.journal.flush().await;
        Ok(Response::new(
            self.0
                .store
                .spend(asked.by(), access.scope(&asked.project)?, &since)
                .await?,
        ))
    }

    async fn list_claims(
        &self,
        request: Request<ListClaimsRequest>,
    ) -> GrpcResult<ListClaimsResponse> {
        let access = access_of(&request)?;
        let asked = request.get_ref();
        let since = first_day(&asked.since)?.unwrap_or_default();
        let since_ms = since.and_time(NaiveTime::MIN).and_utc().timestamp_millis();
        self.0.journal.flush().await;
        let project = access.scope(&asked.project)?;
        let limits = self.0.config.limits;
        Ok(Response::new(ListClaimsResponse {
            completion: limits.completion,
            part_completion: limits.part_completion,
            ..self.0.store.claims(project, since_ms).await?
        }))
    }

    async fn get_trace(&self, request: Request<GetTraceRequest>) -> GrpcResult<GetTraceResponse> {
        let access = access_of(&request)?;
        self.0.journal.flush().await;
        let trace = self
            .0
            .store
            .trace(
                access.confined_to(),
                &label(&request.get_ref().attempt_id, 64),
            )
            .await?;
        trace
            .map(Response::new)
            .ok_or_else(|| Status::not_found("there is no such attempt, or its trace has expired"))
    }

    async fn get_history(
        &self,
        request: Request<GetHistoryRequest>,
    ) -> GrpcResult<GetHistoryResponse> {
        let access = access_of(&request)?;
        let (store, asked) = (&self.0.store, request.get_ref());
        self.0.journal.flush().await;
        let test = find_test(store, access.scope(&asked.project)?, &asked.test).await?;
        history_of(store, test, asked).await.map(Response::new)
    }

    async fn create_token(
        &self,
        request: Request<CreateTokenRequest>,
    ) -> GrpcResult<CreateTokenResponse> {
        let asked = only_admin(request)?;
        if !is_project_name(&asked.project) {
            return Err(ScopeError::BadName.into());
        }
        if asked.role() == Role::Unspecified {
            return Err(Status::invalid_argument("the token needs a role"));
        }
        let secret = access::new_secret();
        let hash = access::hash(&secret);
        let token = Token {
            id: hash.to_hex()[..12].into(),
            project: asked.project,
            role: asked.role,
            created_ms: now_ms(),
            revoked: false,
        };
        self.0.store.create_token(&token, hash).await?;
        Ok(Response::new(CreateTokenResponse {
            token: Some(token),
            secret,
        }))
    }

    async fn list_tokens(
        &self,
        request: Request<ListTokensRequest>,
    ) -> GrpcResult<ListTokensResponse> {
        only_admin(request)?;
        Ok(Response::new(ListTokensResponse {
            tokens: self.0.store.tokens().await?,
        }))
    }

    async fn revoke_token(
        &self,
        request: Request<RevokeTokenRequest>,
    ) -> GrpcResult<RevokeTokenResponse> {
        let mut id = label(&only_admin(request)?.id, 100);
        // Whoever has leaked a token has its secret to hand, rather than its id.
        if id.starts_with(access::TOKEN_PREFIX) {
            id = access::hash(&id).to_hex()[..12].into();
        }
        match self.0.store.revoke_token(&id, now_ms()).await? {
            true => Ok(Response::new(RevokeTokenResponse {})),
            false => Err(Status::not_found(format!(
                "there is no token {}; `decision-broker token list` shows the ids",
                quote(&id)
            ))),
        }
    }
}
