//! The web pages: rendered on the server, with no outside asset. Templates escape every value.

mod attempt;
mod chart;
mod expiry;
mod format;
mod overview;
mod paging;
mod problem;
mod quarantine;
mod render;
mod route;
mod run;
mod runs;
mod session;
mod site;
mod spend;
mod test;
mod test_list;
mod visit;

pub use site::Site;

use crate::service::Broker;
use axum::extract::{Request, State};
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router, middleware};
use std::sync::Arc;
use tower::ServiceExt;

/// The pages that need an `Access`.
pub fn routes() -> Router<Arc<Broker>> {
    let script = (
        [(header::CONTENT_TYPE, "text/javascript")],
        include_str!("../../templates/copy.js"),
    );
    Router::new()
        .route("/", get(overview::show))
        .route("/spend", get(spend::show))
        .route("/runs", get(runs::show))
        .route("/run", get(run::show))
        .route("/tests", get(test_list::show))
        .route("/test", get(test::show))
        .route("/quarantine", get(quarantine::show))
        .route("/attempts/{id}", get(attempt::show))
        .route("/routes", get(route::list))
        .route("/routes/{id}", get(route::show))
        .route("/sign-in", get(session::go_back))
        .route("/copy.js", get(script))
}

/// Adds what stands outside the gate to all that the HTTP port serves.
pub fn around(guarded: Router, site: Site) -> Router {
    let site = Arc::new(site);
    let at_top = guarded
        .route("/sign-out", post(session::sign_out))
        .fallback(problem::unknown)
        .layer(middleware::from_fn(session::as_pages))
        .layer(Extension(site.clone()));
    Router::new().fallback(dispatch).with_state((at_top, site))
}

/// A proxy may or may not take the path of `server.public_url` off, and people may go round it.
async fn dispatch(
    State((routes, site)): State<(Router, Arc<Site>)>,
    mut request: Request,
) -> Response {
    let asked = request.uri().path_and_query().map(|path| path.as_str());
    if let Some(inner) = asked.and_then(|asked| site.below_root(asked)) {
        let mut parts = request.uri().clone().into_parts();
        parts.path_and_query = inner.parse().ok();
        if let Ok(uri) = Uri::from_parts(parts) {
            *request.uri_mut() = uri;
        }
    }
    routes.oneshot(request).await.into_response()
}
