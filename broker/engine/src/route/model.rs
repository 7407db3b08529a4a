//! A route as a whole.

use super::action::RouteAction;
use super::key;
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
/// Variants besides the latest.
const MAX_OTHERS: usize = 3;
const VARIANT_ID_DIGITS: usize = 8;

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
    /// A model was the decider when it was recorded. Formats 1 and 2 do not say.
    pub(crate) is_from_model: bool,
    /// The names whose values the test gave as functions, for exported code.
    pub(super) late: Vec<String>,
    /// Differs for other inputs. Set only if the attempt had a `verify`.
    pub(super) values_tag: Option<u32>,
    /// The short inputs that it cannot follow. It is good for these values alone, and for none
    /// where the value is empty.
    pub(super) pins: BTreeMap<String, String>,
    /// Hashes of what the starting page said.
    pub(super) beginning: Vec<u32>,
    /// The patterns of what the page has thrown in passing runs.
    pub(super) exceptions: Vec<String>,
    /// The commit of the run that stored it, with any edits since. Empty if that is not known.
    pub(super) version: String,
    /// Hashes of the last few tests that have stored it.
    pub(super) tests: Vec<u32>,
    /// Tells it from the other variants, and stays when it is healed. Formats 1 and 2 have none.
    pub(super) variant_id: String,
    /// Earlier routes for the same aim: for another language, say, or another way that it can end.
    /// They have no others of their own.
    pub(super) others: Vec<Route>,
}

pub(super) fn text_hash(text: &str) -> u32 {
    Fingerprint::default().text(text).finish() as u32
}

pub(super) fn beginning_of(page: &Page) -> Vec<u32> {
    let shown = page.summary.shown().filter(|shown| !shown.ignored);
    let texts = shown.map(|shown| text_hash(shown.name));
    texts.take(MAX_BEGINNING).collect()
}

pub(super) fn exceptions_on(page: &Page) -> impl Iterator<Item = String> {
    let during = page.troubles.iter().filter(|trouble| !trouble.earlier);
    let thrown = during.filter(|trouble| trouble.kind == TroubleKind::Exception);
    thrown.map(|trouble| pattern_of(&trouble.subject, ""))
}

impl Route {
    /// A route with no steps yet, and the keys that a stored one is sought under, in order.
    pub(crate) fn blank(start: &Start, aim: &Aim) -> (Self, Vec<String>) {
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
        let keys = key::all(aim, &names, &start.confinement, &path, start.occurrence);
        let blank = Route {
            key: keys.first().cloned().unwrap_or_default(),
            parts: aim.parts.clone(),
            path,
            names: names.concat(),
            steps: Vec::new(),
            has_evidence: false,
            is_from_model: false,
            values_tag: start.values_tag,
            late: Vec::new(),
            pins: BTreeMap::new(),
            beginning: Vec::new(),
            exceptions: Vec::new(),
            version: start.version.clone(),
            tests: Vec::from_iter((!start.test.is_empty()).then(|| text_hash(&start.test))),
            variant_id: String::new(),
            others: Vec::new(),
        };
        (blank, keys)
    }

    /// The latest first.
    pub fn variants(&self) -> impl Iterator<Item = &Route> {
        std::iter::once(self).chain(&self.others)
    }

    pub fn variant_id(&self) -> String {
        match self.variant_id.as_str() {
            "" => self.new_variant_id(std::iter::empty()),
            id => id.into(),
        }
    }

    /// Equal for workers that learn the same steps at once, and unlike that of any of `others`,
    /// which may have begun with these very steps.
    pub(super) fn new_variant_id<'a>(&self, others: impl Iterator<Item = &'a Route>) -> String {
        let steps = serde_json::to_vec(&(&self.steps, &self.pins)).unwrap_or_default();
        let others: String = others.map(Route::variant_id).collect();
        let mut id = short_hex(digest(&[&steps, others.as_bytes()]));
        id.truncate(VARIANT_ID_DIGITS);
        id
    }

    /// The oldest are given up where there is no room.
    pub(super) fn beside<'a>(mut self, others: impl Iterator<Item = &'a Route>) -> Route {
        self.others = others.take(MAX_OTHERS).map(Route::alone).collect();
        while !self.others.is_empty() && self.to_json().len() > MAX_ROUTE_BYTES {
            self.others.pop();
        }
        self
    }

    pub(super) fn alone(&self) -> Route {
        Route {
            others: Vec::new(),
            ..self.clone()
        }
    }

    pub fn id(&self, project: &str, branch: &str) -> String {
        Route::id_of(&self.key, project, branch)
    }

    pub(crate) fn id_of(key: &str, project: &str, branch: &str) -> String {
        short_hex(digest(&[project, branch, key].map(str::as_bytes)))
    }

    pub fn count_actions(&self) -> usize {
        self.actions().count()
    }

    pub(super) fn actions(&self) -> impl Iterator<Item = &RouteAction> {
        self.steps.iter().filter_map(|step| step.action.as_ref())
    }

    /// Both are of the same code, so what differs between them differs by chance.
    pub(super) fn has_version_of(&self, other: &Route) -> bool {
        !self.version.is_empty() && self.version == other.version
    }

    pub(super) fn shares_a_test_with(&self, other: &Route) -> bool {
        self.tests.iter().any(|test| other.tests.contains(test))
    }

    /// The index of the part's check.
    pub(super) fn check_of(&self, part: usize) -> Option<usize> {
        (self.steps.iter()).position(|step| step.part == part && step.action.is_none())
    }

    /// At least half of what its starting page said is there.
    pub(super) fn begins_like(&self, beginning: &[u32]) -> bool {
        let shared = self
            .beginning
            .iter()
            .filter(|hash| beginning.contains(hash));
        shared.count() * 2 >= self.beginning.len()
    }

    pub(super) fn rewritten(&self, rewrite: impl Fn(&str) -> String) -> Route {
        let mut route = self.clone();
        for step in &mut route.steps {
            step.rewrite(&rewrite);
        }
        route
    }
}
