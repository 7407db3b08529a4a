//! Jev's id for a call, which its support asks for. It travels beside the result, so that an error
//! has it too.

use parking_lot::Mutex;
use reqwest::header::{HeaderMap, HeaderValue};
use std::sync::Arc;

const REQUEST_ID: &str = "x-typesafe-request-id";

/// Holds the id of the latest try that was made for a caller. Clones share it.
#[derive(Clone, Default)]
pub struct Receipt(Arc<Mutex<Option<HeaderValue>>>);

impl Receipt {
    pub(super) fn fill(&self, headers: &HeaderMap) {
        *self.0.lock() = headers.get(REQUEST_ID).cloned();
    }

    /// Empty if no call was made, or none was answered.
    pub fn headers(&self) -> HeaderMap {
        let mut headers = HeaderMap::new();
        if let Some(id) = self.0.lock().clone() {
            headers.insert(REQUEST_ID, id);
        }
        headers
    }
}
