//! Who asks for a page, and what its address says.

use super::problem::Problem;
use super::render::Frame;
use super::site::Site;
use crate::access::Access;
use crate::service::Broker;
use crate::store::{Store, first_recent_day};
use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use decision_broker_engine::text::label;
use std::collections::BTreeMap;
use std::sync::Arc;

/// More than any name that is stored.
const MAX_VALUE: usize = 1000;

pub struct Visit {
    pub broker: Arc<Broker>,
    pub access: Access,
    pub site: Arc<Site>,
    pub frame: Frame,
    /// The project to show, or `None` for all.
    pub scope: Option<String>,
    /// The first of the days that totals cover.
    pub since: String,
    query: BTreeMap<String, String>,
}

impl FromRequestParts<Arc<Broker>> for Visit {
    type Rejection = Problem;

    async fn from_request_parts(head: &mut Parts, broker: &Arc<Broker>) -> Result<Self, Problem> {
        let unknown = || Problem::not_found("There is no such project");
        let access: Access = head.extensions.get().cloned().ok_or_else(unknown)?;
        let site = head.extensions.get().cloned().ok_or_else(unknown)?;
        let Query(mut query) = Query::<BTreeMap<String, String>>::try_from_uri(&head.uri)
            .map_err(|rejection| Problem::bad_address(rejection.body_text()))?;
        for value in query.values_mut() {
            *value = label(value, MAX_VALUE);
        }
        let project = query.get("project").cloned().unwrap_or_default();
        let scope = access
            .scope(&project)
            .map_err(|_| unknown())?
            .map(String::from);
        broker.journal.flush().await;
        Ok(Visit {
            broker: broker.clone(),
            frame: Frame {
                project,
                ..Frame::of(head)
            },
            since: first_recent_day(chrono::Utc::now()),
            access,
            site,
            scope,
            query,
        })
    }
}

impl Visit {
    pub fn store(&self) -> &Store {
        &self.broker.store
    }

    /// A name in the address, exactly.
    pub fn named(&self, parameter: &str) -> &str {
        self.query.get(parameter).map_or("", String::as_str)
    }

    /// What someone typed into a form.
    pub fn typed(&self, parameter: &str) -> &str {
        self.named(parameter).trim()
    }

    pub fn filter(&self, parameter: &str) -> Option<&str> {
        Some(self.typed(parameter)).filter(|value| !value.is_empty())
    }

    /// The one project that a page is about.
    pub fn project(&self) -> &str {
        self.scope.as_ref().unwrap_or(&self.access.project)
    }

    /// This page's address, with one parameter changed.
    pub fn with(&self, parameter: &str, value: &str) -> String {
        let pairs = self
            .query
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()));
        let others = pairs.filter(|(name, _)| *name != parameter);
        self.frame
            .link(&self.frame.path, others.chain([(parameter, value)]))
    }
}
