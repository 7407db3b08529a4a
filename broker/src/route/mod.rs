//! Routes: the actions of an attempt whose test passed, described by meaning. No I/O and no clock.

mod action;
mod export;
mod fact;
mod locator;
mod pattern;
mod record;
mod replay;
mod target;
#[cfg(test)]
mod tests;
mod tie;
mod vary;

pub use export::export;
pub use replay::{Next, Progress, Router};

use crate::attempt::{Aim, verb_name};
use crate::page::Argument;
use crate::words::digest;
use decision_broker_proto::v1::{ActionReport, Manner, Start, Verb};
use fact::Fact;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use target::Target;

/// Stored routes carry this. A change to the format raises it, and goes on reading the earlier ones.
const FORMAT: u32 = 1;
pub const MAX_ROUTE_BYTES: usize = 512 << 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    format: u32,
    key: String,
    pub parts: Vec<String>,
    pub path: String,
    /// Of the values and actions that the test supplies.
    names: Vec<String>,
    pub steps: Vec<RouteStep>,
    /// Its steps made something show that the starting page did not, and so did the last of them.
    pub has_evidence: bool,
    /// Its texts follow the values of short inputs. Routes that predate this hold the values they were recorded with.
    #[serde(default)]
    is_tied: bool,
    /// The names whose values the test gave as functions, for exported code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    late: Vec<String>,
    /// Differs for other inputs. Set only if a step has `varying` facts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    values_tag: Option<u32>,
    /// The short inputs that it cannot follow. It is good for these values alone.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pins: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RouteStep {
    part: usize,
    pub sentence: String,
    /// Absent for a part that only checks; its `effect` is then what the page showed.
    action: Option<Action>,
    pub effect: Vec<Fact>,
    /// Text that came and went. It may do so again, and need not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    flashes: Vec<Fact>,
    /// The facts of `effect` that may belong to whatever an input chose, as a row's price does. With other values they
    /// are left to `verify`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    varying: Vec<Fact>,
    /// The texts of `effect` that are names of elements, which exported code finds by role.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    named: Vec<Named>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Named {
    name: String,
    role: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Action {
    #[serde(with = "verb_name")]
    verb: Verb,
    /// Shared, since a replay drafts a copy of each step.
    target: Option<Arc<Target>>,
    destination: Option<Arc<Target>>,
    argument: Option<Argument>,
    seek: Vec<String>,
    /// The decider had to wait before or after it.
    slow: bool,
    /// How the worker carried it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    way: Option<Way>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Way {
    Keys,
    Boxes,
    /// The order of the segments, such as `mdy`.
    Date(String),
    Cover,
    Parent,
}

impl Way {
    fn of(report: &ActionReport) -> Option<Self> {
        let is_order = lazy_regex::regex_is_match!(r"^[dmy]{3}$", &report.date_order);
        match report.manner() {
            Manner::Unspecified => None,
            Manner::Keys => Some(Way::Keys),
            Manner::Boxes if is_order => Some(Way::Date(report.date_order.clone())),
            Manner::Boxes => Some(Way::Boxes),
            Manner::Cover => Some(Way::Cover),
            Manner::Parent => Some(Way::Parent),
        }
    }
}

impl RouteStep {
    /// Whether it looks for the input's value on the page, and does not only type it.
    fn looks_for(&self, name: &str) -> bool {
        let mask = format!("{{{name}}}");
        let mut targets = self.action.iter().flat_map(|action| action.target.iter().chain(&action.destination));
        let shows = |fact: &Fact| matches!(fact, Fact::Text(text) | Fact::Title(text) | Fact::Url(text) if text.contains(&mask));
        targets.any(|target| target.label.contains(&mask)) || self.effect.iter().any(shows)
    }
}

impl Route {
    /// A route with no steps yet. Its key holds all that could make the same words mean other actions, and no value.
    pub fn blank(start: &Start, aim: &Aim) -> Self {
        let sorted = |names: &[String]| {
            let mut names = names.to_vec();
            names.sort_unstable();
            names
        };
        let names =
            [&start.inputs, &start.secrets, &start.files, &start.urls, &start.actions].map(|names| sorted(names));
        let path = pattern::path(&crate::page::path(&start.url));
        let options = (&aim.success, aim.verify, aim.allow_errors, pattern::of(&start.confinement, ""));
        let identity = serde_json::json!([aim.parts, names, options, path, start.occurrence]).to_string();
        let key = blake3::hash(identity.as_bytes()).to_string();
        Route {
            format: FORMAT,
            key,
            parts: aim.parts.clone(),
            path,
            names: names.concat(),
            steps: Vec::new(),
            has_evidence: false,
            is_tied: true,
            values_tag: start.values_tag,
            late: Vec::new(),
            pins: BTreeMap::new(),
        }
    }

    pub fn parse(json: &[u8]) -> Option<Self> {
        serde_json::from_slice::<Route>(json).ok().filter(|route| route.format == FORMAT)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn id(&self, project: &str, branch: &str) -> String {
        blake3::Hash::from(digest(&[project.as_bytes(), branch.as_bytes(), self.key.as_bytes()])).to_hex()[..16].into()
    }

    pub fn actions(&self) -> usize {
        self.steps.iter().filter(|step| step.action.is_some()).count()
    }
}
