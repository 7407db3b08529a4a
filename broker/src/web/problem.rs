//! Why there is no page, as a page.

use super::render::{Frame, page};
use crate::store::StoreError;
use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

/// It travels on an empty response, until `session::as_pages` gives it its frame.
#[derive(Clone)]
pub struct Problem {
    pub status: StatusCode,
    pub title: &'static str,
    pub advice: String,
}

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage {
    frame: Frame,
    problem: Problem,
}

impl Problem {
    pub fn not_found(title: &'static str) -> Self {
        Problem {
            status: StatusCode::NOT_FOUND,
            title,
            advice: "It may have expired, or belong to a project that your token cannot see."
                .into(),
        }
    }

    pub fn bad_address(advice: impl Into<String>) -> Self {
        Problem {
            status: StatusCode::BAD_REQUEST,
            title: "This address cannot be read",
            advice: advice.into(),
        }
    }

    pub fn in_frame(self, frame: Frame) -> Response {
        let status = self.status;
        let problem = self;
        (status, page(ProblemPage { frame, problem })).into_response()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        tracing::warn!(%error, "a page could not be read");
        Problem {
            status: StatusCode::SERVICE_UNAVAILABLE,
            title: "The store is unavailable",
            advice: "The broker's store is unavailable or busy. This page will work again once it is back.".into(),
        }
    }
}

pub async fn unknown() -> Problem {
    Problem {
        status: StatusCode::NOT_FOUND,
        title: "There is no such page",
        advice: "Check the address.".into(),
    }
}
