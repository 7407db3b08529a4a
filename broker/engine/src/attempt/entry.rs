//! What one decision adds to the history that the worker keeps, in format 1.
//!
//! Replicas of neighbouring releases read each other's entries. So a new field has a default, and
//! only a change that an older replica must not misread raises the format.

use super::event::Breach;
use crate::progress::{
    Answer, Closing, Complaint, Effect, Form, Named, Progress, Sent, Step, Submit,
};
use crate::protocol::ActionStatus;
use crate::route::Router;
use crate::route::stored::RouteProgressV1;
use crate::stored::{Stores, VerbName, is_default, same_fields, same_variants};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Header {
    /// The first release wrote none.
    #[serde(default)]
    format: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    #[serde(default)]
    format: u32,
    attempt: ProgressV1,
    closing: Option<ClosingV1>,
    route: Option<RouteProgressV1>,
}

impl Entry {
    pub fn of(
        progress: &Progress,
        took_step: bool,
        closing: Option<&Closing>,
        router: Option<&mut Router>,
    ) -> Entry {
        let mut latest = progress.steps.iter().rev();
        let step = if took_step { latest.next() } else { None };
        let effect = latest.next().and_then(|earlier| earlier.effect.as_ref());
        Entry {
            format: FORMAT,
            attempt: ProgressV1 {
                effect: effect.map(EffectV1::store),
                part: progress.part(),
                step: step.map(StepV1::store),
                first_score: progress.first_score,
                is_verified: progress.is_verified,
                open_goal: progress.open_goal,
            },
            closing: closing.map(ClosingV1::store),
            route: router.map(|router| RouteProgressV1::store(&router.take_progress())),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).unwrap_or_default()
    }

    /// `number` is the entry's place in its history, from 1.
    pub fn read(bytes: &[u8], number: usize) -> Result<Entry, Breach> {
        let foreign = |_| Breach::ForeignEntry(number);
        let Header { format } = serde_json::from_slice(bytes).map_err(foreign)?;
        if format > FORMAT {
            return Err(Breach::NewerEntry(number));
        }
        serde_json::from_slice(bytes).map_err(foreign)
    }

    /// Returns the closing, if the decision was one.
    pub fn restore(self, progress: &mut Progress, router: Option<&mut Router>) -> Option<Closing> {
        if let Some(last) = progress.steps.last_mut() {
            last.effect = self.attempt.effect.open();
        }
        progress.move_to(self.attempt.part);
        progress.first_score = self.attempt.first_score;
        progress.is_verified = self.attempt.is_verified;
        progress.open_goal = self.attempt.open_goal;
        progress.steps.extend(self.attempt.step.map(StepV1::open));
        if let Some((router, route)) = router.zip(self.route) {
            router.restore(route.open());
        }
        self.closing.open()
    }
}

#[derive(Serialize, Deserialize)]
struct ProgressV1 {
    /// Of the step before.
    effect: Option<EffectV1>,
    part: usize,
    step: Option<StepV1>,
    #[serde(default, skip_serializing_if = "is_default")]
    first_score: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    is_verified: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    open_goal: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct StepV1 {
    part: usize,
    verb: VerbName,
    sentence: String,
    #[serde(default, skip_serializing_if = "is_default")]
    without_value: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    name: Option<String>,
    page: u64,
    form: Option<FormV1>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    submit: Option<SubmitV1>,
    #[serde(default, skip_serializing_if = "is_default")]
    field: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    shown: Vec<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    only_focuses: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    named: Option<NamedV1>,
    effect: Option<EffectV1>,
}

same_fields!(StepV1, Step, {
    part, verb, sentence, without_value, name, page, form, submit, field, shown, only_focuses, named, effect,
});

#[derive(Serialize, Deserialize)]
struct NamedV1 {
    instruction: usize,
    needs_effect: bool,
}

same_fields!(NamedV1, Named, { instruction, needs_effect });

#[derive(Serialize, Deserialize)]
struct ComplaintV1 {
    words: String,
    is_refusal: bool,
    is_server_error: bool,
    text: Option<String>,
}

same_fields!(ComplaintV1, Complaint, { words, is_refusal, is_server_error, text });

#[derive(Serialize, Deserialize)]
struct FormV1 {
    shape: u64,
    values: u64,
}

same_fields!(FormV1, Form, { shape, values });

#[derive(Serialize, Deserialize)]
struct SubmitV1 {
    own: Vec<u64>,
    form_peers: Vec<u64>,
    script_peers: Vec<u64>,
    place: u64,
    fields: Vec<u64>,
    headings: Vec<u64>,
    values: u64,
    is_in_layer: bool,
}

same_fields!(SubmitV1, Submit, {
    own, form_peers, script_peers, place, fields, headings, values, is_in_layer,
});

#[derive(Serialize, Deserialize)]
struct SentV1 {
    answer: AnswerV1,
    by_form: bool,
    repeats: bool,
    place: u64,
}

same_fields!(SentV1, Sent, { answer, by_form, repeats, place });

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum AnswerV1 {
    Unasked,
    Pending,
    Taken,
    Refused,
}

same_variants!(AnswerV1, Answer, { Unasked, Pending, Taken, Refused });

#[derive(Serialize, Deserialize)]
struct EffectV1 {
    changed: bool,
    #[serde(flatten)]
    status: StatusV1,
    blocked: bool,
    submitted: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sent: Option<SentV1>,
    #[serde(default, skip_serializing_if = "is_default")]
    replaced: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    lost_characters: bool,
    opened: Option<String>,
    appeared: Vec<String>,
    flashed: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    faded: Vec<String>,
    note: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    complaint: Option<ComplaintV1>,
}

same_fields!(EffectV1, Effect, {
    changed, status, blocked, submitted, sent, replaced, lost_characters, opened, appeared,
    flashed, faded, note, complaint,
});

#[derive(Serialize, Deserialize)]
struct StatusV1 {
    stale: bool,
    failed: bool,
}

impl Stores<ActionStatus> for StatusV1 {
    fn store(status: &ActionStatus) -> Self {
        StatusV1 {
            stale: *status == ActionStatus::Stale,
            failed: *status == ActionStatus::Failed,
        }
    }

    fn open(self) -> ActionStatus {
        match self {
            StatusV1 { failed: true, .. } => ActionStatus::Failed,
            StatusV1 { stale: true, .. } => ActionStatus::Stale,
            StatusV1 { .. } => ActionStatus::Done,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ClosingV1 {
    Finish { doubt: Option<String> },
    Stop { reason: String },
}

impl Stores<Closing> for ClosingV1 {
    fn store(closing: &Closing) -> Self {
        match closing.clone() {
            Closing::Finish { doubt } => ClosingV1::Finish { doubt },
            Closing::Stop { reason } => ClosingV1::Stop { reason },
        }
    }

    fn open(self) -> Closing {
        match self {
            ClosingV1::Finish { doubt } => Closing::Finish { doubt },
            ClosingV1::Stop { reason } => Closing::Stop { reason },
        }
    }
}
