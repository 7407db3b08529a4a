//! A step's account, which format 2 adds.

use crate::page::States;
use crate::protocol::Toggle;
use crate::route::account::{Account, Kind, Line, Lines, Piece, Slot, Times};
use crate::stored::{is_default, same_fields, same_variants};
use crate::text::shape::Shape;
use serde::{Deserialize, Serialize};

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AccountV2 {
    #[serde(skip_serializing_if = "is_default")]
    setting: LinesV2,
    #[serde(skip_serializing_if = "is_default")]
    judged: LinesV2,
    #[serde(skip_serializing_if = "is_default")]
    change: LinesV2,
    #[serde(skip_serializing_if = "is_default")]
    writes: Option<LinesV2>,
}

same_fields!(AccountV2, Account, { setting, judged, change, writes });

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct LinesV2 {
    lines: Vec<LineV2>,
    #[serde(skip_serializing_if = "is_default")]
    is_unordered: bool,
}

same_fields!(LinesV2, Lines, { lines, is_unordered });

#[derive(PartialEq, Serialize, Deserialize)]
struct LineV2 {
    kind: KindV2,
    #[serde(default, skip_serializing_if = "is_default")]
    states: StatesV2,
    #[serde(default, skip_serializing_if = "is_default")]
    times: TimesV2,
    #[serde(rename = "text")]
    pieces: Vec<PieceV2>,
}

same_fields!(LineV2, Line, { kind, states, times, pieces });

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum KindV2 {
    Came,
    Announced,
    Flashed,
    Went,
    Moved,
    Address,
    Title,
    Question,
    Accepted,
    Refused,
    Broke,
    Unanswered,
    Own,
    Named,
    Shown,
    Rest,
}

same_variants!(KindV2, Kind, {
    Came, Announced, Flashed, Went, Moved, Address, Title, Question, Accepted, Refused, Broke,
    Unanswered, Own, Named, Shown, Rest,
});

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct StatesV2 {
    #[serde(skip_serializing_if = "is_default")]
    checked: ToggleV2,
    #[serde(skip_serializing_if = "is_default")]
    expanded: ToggleV2,
    #[serde(skip_serializing_if = "is_default")]
    selected: bool,
    #[serde(skip_serializing_if = "is_default")]
    disabled: bool,
    #[serde(skip_serializing_if = "is_default")]
    invalid: bool,
}

same_fields!(StatesV2, States, { checked, expanded, selected, disabled, invalid });

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ToggleV2 {
    #[default]
    Absent,
    Off,
    On,
    Mixed,
}

same_variants!(ToggleV2, Toggle, { Absent, Off, On, Mixed });

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum TimesV2 {
    #[default]
    Once,
    Maybe,
    Any,
}

same_variants!(TimesV2, Times, { Once, Maybe, Any });

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum PieceV2 {
    Fixed(String),
    Slot(SlotV2),
}

same_variants!(PieceV2, Piece, { Fixed(text), Slot(slot) });

#[derive(PartialEq, Serialize, Deserialize)]
struct SlotV2 {
    seen: Vec<String>,
    shape: Option<ShapeV2>,
}

same_fields!(SlotV2, Slot, { seen, shape });

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ShapeV2 {
    Present,
    Id,
    Number,
    Clock,
    Date,
    Email,
    Code,
    Initials,
    Name(usize),
    Words(usize),
    Sentence,
}

same_variants!(ShapeV2, Shape, {
    Present, Id, Number, Clock, Date, Email, Code, Initials, Name(words), Words(tokens), Sentence,
});
