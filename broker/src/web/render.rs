//! What every page has around it, and the headers that it is sent with.

use super::site::Site;
use crate::links::{run_path, with_query};
use askama::Template;
use axum::http::{StatusCode, Uri, header, request::Parts};
use axum::response::{Html, IntoResponse, Response};
use std::sync::Arc;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; img-src data:; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// Every link is made here, so that each has the root.
#[derive(Clone, Default)]
pub struct Frame {
    pub root: String,
    pub path: String,
    /// The page to come back to after signing in or out, with its query.
    pub way_back: String,
    /// The project that the lists are narrowed to, if any.
    pub project: String,
    pub is_signed_in: bool,
}

/// The address itself, or else its `to`, which may name one of our pages and no other site's.
fn way_back(uri: &Uri) -> String {
    let query = uri.query().unwrap_or_default();
    let page = match uri.path() {
        "/sign-in" | "/sign-out" => url::form_urlencoded::parse(query.as_bytes())
            .find(|(name, _)| name == "to")
            .map(|(_, page)| page.into_owned()),
        _ => uri.path_and_query().map(ToString::to_string),
    };
    let is_own = |it: &String| it.starts_with('/') && it.bytes().all(|it| it.is_ascii_graphic());
    let page = page.filter(is_own).unwrap_or_default();
    format!("/{}", page.trim_start_matches(['/', '\\']))
}

impl Frame {
    pub fn of(head: &Parts) -> Self {
        let site = head.extensions.get::<Arc<Site>>();
        Frame {
            root: site.map(|site| site.root.clone()).unwrap_or_default(),
            path: head.uri.path().into(),
            way_back: way_back(&head.uri),
            project: String::new(),
            is_signed_in: head.headers.contains_key(header::AUTHORIZATION),
        }
    }

    pub fn link<'a>(
        &self,
        path: &str,
        pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> String {
        format!("{}{}", self.root, with_query(path, pairs))
    }

    /// To `/sign-in` or `/sign-out`, and from there back to this page.
    pub fn detour(&self, path: &str) -> String {
        self.link(path, [("to", &*self.way_back)])
    }

    pub fn is_at(&self, path: &str) -> bool {
        self.path == path
    }

    /// A list, within the same project.
    pub fn list(&self, path: &str) -> String {
        self.link(path, [("project", &*self.project)])
    }

    pub fn narrowed(&self, path: &str, name: &str, value: &str) -> String {
        self.link(path, [("project", &*self.project), (name, value)])
    }

    pub fn of_project(&self, project: &str) -> String {
        self.link(&self.path, [("project", project)])
    }

    pub fn run(&self, project: &str, owner: &str, id: &str) -> String {
        format!("{}{}", self.root, run_path(project, owner, id))
    }

    pub fn test(&self, project: &str, name: &str) -> String {
        self.link("/test", [("project", project), ("name", name)])
    }

    pub fn test_on(&self, project: &str, name: &str, branch: &str) -> String {
        self.link(
            "/test",
            [("project", project), ("name", name), ("branch", branch)],
        )
    }
}

pub fn page(template: impl Template) -> Response {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    match template.render() {
        Ok(html) => (headers, Html(html)).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
