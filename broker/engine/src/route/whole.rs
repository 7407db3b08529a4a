//! A route as a whole, and the key that it is stored under.

use super::action::Action;
use super::step::RouteStep;
use super::target::pattern_of;
use crate::aim::Aim;
use crate::hash::{Fingerprint, digest, short_hex};
use crate::page::{self, Page};
use crate::protocol::{Names, Start, TroubleKind};
use crate::text::pattern;
use std::collections::BTreeMap;

pub const MAX_ROUTE_BYTES: usize = 512 << 10;
const MAX_BEGINNING: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub(super) key: String,
    pub parts: Vec<String>,
    pub path: String,
    /// Of the values and actions that the test supplies.
    pub(super) names: Vec<String>,
    pub steps: Vec<RouteStep>,
    /// Its steps made something show that the starting page did not, and so did the last of them.
    pub has_evidence: bool,
    /// Its texts follow the values of short inputs. Without this they hold the recorded values.
    pub(super) is_tied: bool,
    /// The names whose values the test gave as functions, for exported code.
    pub(super) late: Vec<String>,
    /// Differs for other inputs. Set only if a step has `varying` facts.
    pub(super) values_tag: Option<u32>,
    /// The short inputs that it cannot follow. It is good for these values alone.
    pub(super) pins: BTreeMap<String, String>,
    /// Its steps have accounts. Those of format 1 have only their facts.
    pub(super) is_complete: bool,
    /// Hashes of what the starting page said.
    pub(super) beginning: Vec<u32>,
    /// The patterns of what the page has thrown in passing runs.
    pub(super) exceptions: Vec<String>,
    /// Earlier routes for the same aim. They have no others of their own.
    pub(super) others: Vec<Route>,
}

pub(super) fn line_hash(text: &str) -> u32 {
    Fingerprint::default().text(text).finish() as u32
}

pub(super) fn beginning_of(page: &Page) -> Vec<u32> {
    let texts = page.recap.shown().map(|shown| line_hash(shown.text));
    texts.take(MAX_BEGINNING).collect()
}

pub(super) fn exceptions_on(page: &Page) -> impl Iterator<Item = String> {
    let during = page.troubles.iter().filter(|trouble| !trouble.earlier);
    let thrown = during.filter(|trouble| trouble.kind == TroubleKind::Exception);
    thrown.map(|trouble| pattern_of(&trouble.subject, ""))
}

impl Route {
    /// A route with no steps yet. Its key holds all that could make the same words mean other
    /// actions, and no value. Stored routes are found by it, so it may never change.
    pub(crate) fn blank(start: &Start, aim: &Aim) -> Self {
        let Names {
            inputs,
            secrets,
            files,
            urls,
            actions,
        } = aim.names.clone();
        let mut names = [inputs, secrets, files, urls, actions];
        for names in &mut names {
            names.sort_unstable();
        }
        let path = pattern::path(&page::path(&start.url));
        let confinement = pattern::of(&start.confinement, "");
        let options = (&aim.success, aim.verify, aim.allow_errors, confinement);
        let mut identity = serde_json::json!([aim.parts, names, options, path, start.occurrence]);
        if !aim.verified_parts.is_empty() {
            identity = serde_json::json!([identity, aim.verified_parts]);
        }
        Route {
            key: blake3::hash(identity.to_string().as_bytes()).to_string(),
            parts: aim.parts.clone(),
            path,
            names: names.concat(),
            steps: Vec::new(),
            has_evidence: false,
            is_tied: true,
            values_tag: start.values_tag,
            late: Vec::new(),
            pins: BTreeMap::new(),
            is_complete: true,
            beginning: Vec::new(),
            exceptions: Vec::new(),
            others: Vec::new(),
        }
    }

    pub fn id(&self, project: &str, branch: &str) -> String {
        short_hex(digest(&[project, branch, &self.key].map(str::as_bytes)))
    }

    pub fn count_actions(&self) -> usize {
        self.actions().count()
    }

    pub(super) fn actions(&self) -> impl Iterator<Item = &Action> {
        self.steps.iter().filter_map(|step| step.action.as_ref())
    }

    /// At least half of what its starting page said is there.
    pub(super) fn begins_like(&self, beginning: &[u32]) -> bool {
        let shared = self
            .beginning
            .iter()
            .filter(|hash| beginning.contains(hash));
        shared.count() * 2 >= self.beginning.len()
    }

    /// All but its accounts.
    pub(super) fn rewritten(&self, rewrite: impl Fn(&str) -> String) -> Route {
        let mut route = self.clone();
        for step in &mut route.steps {
            step.rewrite(&rewrite);
        }
        route
    }
}
