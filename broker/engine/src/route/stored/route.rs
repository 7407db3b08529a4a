//! A route. A field that came after the first release of format 1 has a default.

use super::account::AccountV2;
use super::target::TargetV1;
use crate::protocol::{Argument, Manner};
use crate::route::action::Action;
use crate::route::fact::Fact;
use crate::route::step::{Named, RouteStep};
use crate::route::whole::Route;
use crate::stored::{VerbName, is_default, same_fields, same_variants};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub struct RouteV1 {
    key: String,
    parts: Vec<String>,
    path: String,
    names: Vec<String>,
    steps: Vec<StepV1>,
    has_evidence: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    is_tied: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    late: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    values_tag: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pins: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    is_complete: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    beginning: Vec<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    exceptions: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    others: Vec<RouteV1>,
}

same_fields!(RouteV1, Route, {
    key, parts, path, names, steps, has_evidence, is_tied, late, values_tag, pins, is_complete,
    beginning, exceptions, others,
});

#[derive(Serialize, Deserialize)]
pub struct StepV1 {
    part: usize,
    sentence: String,
    action: Option<ActionV1>,
    effect: Vec<FactV1>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    flashes: Vec<FactV1>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    varying: Vec<FactV1>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    besides: Vec<FactV1>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    named: Vec<NamedV1>,
    #[serde(default, skip_serializing_if = "is_default")]
    account: Option<Box<AccountV2>>,
}

same_fields!(StepV1, RouteStep, {
    part, sentence, action, effect, flashes, varying, besides, named, account,
});

#[derive(Serialize, Deserialize)]
struct NamedV1 {
    name: String,
    role: String,
}

same_fields!(NamedV1, Named, { name, role });

#[derive(Serialize, Deserialize)]
struct ActionV1 {
    verb: VerbName,
    target: Option<Box<TargetV1>>,
    destination: Option<Box<TargetV1>>,
    argument: Option<ArgumentV1>,
    seek: Vec<String>,
    slow: bool,
    #[serde(rename = "way", default, skip_serializing_if = "Option::is_none")]
    manner: Option<MannerV1>,
}

same_fields!(ActionV1, Action, { verb, target, destination, argument, seek, slow, manner });

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ArgumentV1 {
    Name(String),
    Text(String),
    Tab(u32),
    WaitMs(u32),
}

same_variants!(ArgumentV1, Argument, { Name(name), Text(text), Tab(tab), WaitMs(time) });

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum MannerV1 {
    Keys,
    Boxes,
    Date(String),
    Cover,
    Parent,
}

same_variants!(MannerV1, Manner, { Keys, Boxes, Date(order), Cover, Parent });

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FactV1 {
    Path(String),
    Text(String),
    Gone(String),
    Holds(String),
    Dialog(String),
    Tabs(usize),
    Submitted,
    Changed,
    Page(String),
    Title(String),
    Url(String),
}

same_variants!(FactV1, Fact, {
    Path(path), Text(text), Gone(text), Holds(value), Dialog(kind), Tabs(count), Submitted, Changed,
    Page(hash), Title(title), Url(url),
});
