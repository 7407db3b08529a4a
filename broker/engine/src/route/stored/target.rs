//! Format 1 of a route's targets. Every field has a default.

use crate::protocol::{Finding, FoundBy, Role};
use crate::route::target::{Label, Locator, Place, Target};
use crate::stored::{Stores, is_default, same_fields, same_variants};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TargetV1 {
    label: String,
    role: String,
    name: String,
    #[serde(skip_serializing_if = "is_default")]
    loose_name: String,
    test_id: String,
    hint: String,
    anchors: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    by_neighbours: bool,
    #[serde(skip_serializing_if = "is_default")]
    section: String,
    #[serde(skip_serializing_if = "is_default")]
    url: String,
    #[serde(skip_serializing_if = "is_default")]
    column: String,
    heading: String,
    places: Vec<PlaceV1>,
    has_twins: bool,
    position: Option<(usize, usize)>,
    scope_size: usize,
    peers: Option<Vec<String>>,
    locator: LocatorV1,
}

same_fields!(TargetV1, Target, {
    label, role, name, loose_name, test_id, hint, anchors, by_neighbours, section, url, column,
    heading, places, has_twins, position, scope_size, peers, locator,
});

/// The role, and after a space the name if there is one.
#[derive(Serialize, Deserialize)]
struct PlaceV1(String);

impl Stores<Place> for PlaceV1 {
    fn store(Place { role, name }: &Place) -> Self {
        let gap = if name.is_empty() { "" } else { " " };
        PlaceV1([role.name(), gap, name].concat())
    }

    fn open(self) -> Place {
        let (role, name) = self.0.split_once(' ').unwrap_or((&self.0, ""));
        Place {
            role: Role::named(role),
            name: name.into(),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct LocatorV1 {
    frames: Vec<usize>,
    scope_role: String,
    exact_anchors: bool,
    #[serde(skip_serializing_if = "is_default")]
    has_named_anchor: bool,
    nth: Option<usize>,
    placeholder: String,
    is_unlabelled: bool,
    input_type: String,
    label: Option<LabelV1>,
    has_hidden_text: bool,
    #[serde(skip_serializing_if = "is_default")]
    accessible_name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    finding: Option<FindingV1>,
    #[serde(skip_serializing_if = "is_default")]
    is_area: bool,
    #[serde(skip_serializing_if = "is_default")]
    column: String,
    #[serde(skip_serializing_if = "is_default")]
    cell: Option<usize>,
}

same_fields!(LocatorV1, Locator, {
    frames, scope_role, exact_anchors, has_named_anchor, nth, placeholder, is_unlabelled,
    input_type, label, has_hidden_text, accessible_name, finding, is_area, column, cell,
});

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum LabelV1 {
    Before,
    After,
    Instead,
    InRow(usize),
}

same_variants!(LabelV1, Label, { Before, After, Instead, InRow(place) });

#[derive(Serialize, Deserialize)]
struct FindingV1 {
    by: FoundByV1,
    #[serde(default, skip_serializing_if = "is_default")]
    selector: String,
    nth: Option<usize>,
}

same_fields!(FindingV1, Finding, { by, selector, nth });

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum FoundByV1 {
    Role,
    RoleAndWords,
    Text,
    SelectorAndWords,
    Selector,
}

same_variants!(FoundByV1, FoundBy, { Role, RoleAndWords, Text, SelectorAndWords, Selector });
