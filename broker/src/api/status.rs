//! The gRPC status of each error.

use crate::access::ScopeError;
use crate::service::{Busy, JudgeError, MemoryBudgetFull, RecallError};
use crate::store::StoreError;
use tonic::{Response, Status};

pub type GrpcResult<T> = Result<Response<T>, Status>;

impl From<StoreError> for Status {
    fn from(error: StoreError) -> Self {
        Status::unavailable(error.to_string())
    }
}

impl From<Busy> for Status {
    fn from(error: Busy) -> Self {
        Status::unavailable(error.to_string())
    }
}

impl From<RecallError> for Status {
    fn from(error: RecallError) -> Self {
        Status::unavailable(error.to_string())
    }
}

impl From<MemoryBudgetFull> for Status {
    fn from(error: MemoryBudgetFull) -> Self {
        Status::resource_exhausted(error.to_string())
    }
}

impl From<ScopeError> for Status {
    fn from(error: ScopeError) -> Self {
        match error {
            ScopeError::OtherProject(_) => Status::permission_denied(error.to_string()),
            ScopeError::BadName => Status::invalid_argument(error.to_string()),
        }
    }
}

impl From<JudgeError> for Status {
    fn from(error: JudgeError) -> Self {
        match error {
            JudgeError::Store(_) | JudgeError::Busy(_) => Status::unavailable(error.to_string()),
            JudgeError::Diff(_) | JudgeError::Changes => {
                Status::invalid_argument(error.to_string())
            }
        }
    }
}
