//! A route and its steps.

use super::fact::StoredFacts;
use super::target::StoredTarget;
use super::write::StoredWrite;
use crate::protocol::{Argument, Manner};
use crate::route::action::RouteAction;
use crate::route::model::Route;
use crate::route::preconditions::Preconditions;
use crate::route::step::RouteStep;
use crate::stored::{VerbName, is_default, same_fields, same_variants};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub struct StoredRoute {
    key: String,
    parts: Vec<String>,
    path: String,
    names: Vec<String>,
    steps: Vec<StoredStep>,
    has_evidence: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    is_from_model: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    late: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    values_tag: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pins: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    beginning: Vec<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    exceptions: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    version: String,
    #[serde(default, skip_serializing_if = "is_default")]
    tests: Vec<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    variant_id: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    others: Vec<StoredRoute>,
}

same_fields!(StoredRoute, Route, {
    key, parts, path, names, steps, has_evidence, is_from_model, late, values_tag, pins,
    beginning, exceptions, version, tests, variant_id, others,
});

#[derive(Serialize, Deserialize)]
pub struct StoredStep {
    part: usize,
    sentence: String,
    action: Option<StoredAction>,
    #[serde(default, skip_serializing_if = "is_default")]
    preconditions: StoredPreconditions,
    #[serde(default, skip_serializing_if = "is_default")]
    expectations: StoredFacts,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    writes: Vec<StoredWrite>,
    #[serde(default, skip_serializing_if = "is_default")]
    is_sample: bool,
}

same_fields!(StoredStep, RouteStep, {
    part, sentence, action, preconditions, expectations, writes, is_sample,
});

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct StoredPreconditions {
    #[serde(skip_serializing_if = "is_default")]
    around: StoredFacts,
    #[serde(skip_serializing_if = "is_default")]
    judged: StoredFacts,
}

same_fields!(StoredPreconditions, Preconditions, { around, judged });

#[derive(Serialize, Deserialize)]
struct StoredAction {
    verb: VerbName,
    target: Option<Box<StoredTarget>>,
    destination: Option<Box<StoredTarget>>,
    argument: Option<StoredArgument>,
    seek: Vec<String>,
    slow: bool,
    #[serde(rename = "way", default, skip_serializing_if = "Option::is_none")]
    manner: Option<StoredManner>,
}

same_fields!(StoredAction, RouteAction, { verb, target, destination, argument, seek, slow, manner });

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredArgument {
    Name(String),
    Text(String),
    Tab(u32),
    WaitMs(u32),
}

same_variants!(StoredArgument, Argument, { Name(name), Text(text), Tab(tab), WaitMs(time) });

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredManner {
    Keys,
    Boxes,
    Date(String),
    Cover,
    Parent,
}

same_variants!(StoredManner, Manner, { Keys, Boxes, Date(order), Cover, Parent });
