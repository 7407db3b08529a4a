//! An attempt's id, which shows whose it is without a call to the store.

use crate::access::Access;
use decision_broker_engine::hash::digest;
use uuid::{Builder, Uuid};

/// The time and 42 random bits come first, as in version 7. The other four bytes are the seal.
const SEALED_BYTES: usize = 12;

/// The seal needs no secret. It is made from the token that the gate saw, so a caller who works out
/// another's seal still cannot present it.
fn sealed(id: Uuid, access: &Access) -> Uuid {
    let mut bytes = Builder::from_custom_bytes(id.into_bytes())
        .into_uuid()
        .into_bytes();
    let (head, tail) = bytes.split_at_mut(SEALED_BYTES);
    let seal = digest(&[head, access.project.as_bytes(), access.token_id.as_bytes()]);
    tail.copy_from_slice(&seal[..tail.len()]);
    Uuid::from_bytes(bytes)
}

pub fn new(access: &Access, now_ms: i64) -> Uuid {
    let mut random = [0; 10];
    random.copy_from_slice(&Uuid::new_v4().as_bytes()[6..]);
    let id = Builder::from_unix_timestamp_millis(now_ms as u64, &random);
    sealed(id.into_uuid(), access)
}

pub fn is_own(id: Uuid, access: &Access) -> bool {
    sealed(id, access) == id
}
