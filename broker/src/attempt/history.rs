//! What an attempt has done, and what each action did to the page.

use crate::page::{Page, Recap, Standing};
use crate::words::{clip, is_progress, quote, timeless};
use decision_broker_proto::v1::{ActionReport, ActionStatus, Verb};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// The most text that one action's entry quotes.
const MAX_APPEARED: usize = 220;
const MAX_FLASHED: usize = 20;
const FLASH_RANK: u8 = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub part: usize,
    #[serde(with = "verb_name")]
    pub verb: Verb,
    /// The action with its value: `Fill textbox "Name" with {name}`.
    pub sentence: String,
    /// The fingerprint of the page that it was chosen on.
    pub page: u64,
    /// Set for an action that might submit something.
    pub form: Option<Form>,
    /// The field that it typed into.
    #[serde(default)]
    pub field: Option<String>,
    /// Unknown until the next observation.
    pub effect: Option<Effect>,
}

/// What a submit would send.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Form {
    /// A hash of the path and the fields' names.
    pub shape: u64,
    /// A hash of the fields' values.
    pub values: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Effect {
    pub changed: bool,
    /// The target had changed, so the action did not run.
    pub stale: bool,
    pub failed: bool,
    /// The browser's validation blocked a submit.
    pub blocked: bool,
    /// A submit went out, and the app did not refuse it.
    pub submitted: bool,
    /// The field kept less than was typed.
    #[serde(default)]
    pub lost_characters: bool,
    pub opened: Option<String>,
    /// The most telling of the texts that appeared.
    pub appeared: Vec<String>,
    /// Texts that appeared and went again.
    pub flashed: Vec<String>,
    pub note: String,
}

impl Effect {
    pub fn between(before: &Recap, after: &Page, report: &ActionReport) -> Self {
        let opened = (before.url != after.url).then(|| clip(&after.url, 120).into_owned());
        let mut old: HashMap<_, usize> = HashMap::new();
        for shown in before.shown() {
            *old.entry(timeless(shown.text)).or_default() += 1;
        }
        let is_flash = |text: &&String| {
            !old.contains_key(&timeless(text)) && !before.mentions(text) && !after.recap.mentions(text)
        };
        let flashed: Vec<String> =
            report.flashed.iter().take(MAX_FLASHED).filter(is_flash).map(|text| clip(text, 300).into_owned()).collect();

        // What has gone again comes after all that stayed.
        let news = flashed.iter().filter(|text| !is_progress(text));
        let mut new: Vec<(u8, &str)> = news.map(|text| (FLASH_RANK, text.as_str())).collect();
        for shown in after.recap.shown().filter(|shown| !shown.restless) {
            match old.get_mut(&timeless(shown.text)) {
                Some(count) if *count > 0 => *count -= 1,
                _ if shown.standing == Standing::Announced => new.push((0, shown.text)),
                _ if shown.standing == Standing::Heading => new.push((1, shown.text)),
                _ if shown.standing == Standing::Text => new.push((2, shown.text)),
                // A new page's controls say nothing about what the action did.
                _ if opened.is_none() => new.push((3, shown.text)),
                _ => {}
            }
        }
        new.sort_by_key(|(rank, _)| *rank);
        let appeared = most_telling(&new);

        let mut notes: Vec<String> = Vec::new();
        notes.extend((!report.detail.is_empty()).then(|| clip(&report.detail, 240).into_owned()));
        notes.extend(report.lost_characters.then(|| "the field lost characters".into()));
        notes.extend((report.http_status >= 400).then(|| format!("the app answered {}", report.http_status)));
        notes.extend(
            after.dialog.as_ref().map(|it| format!("opened a {} dialog {}", clip(&it.kind, 20), quote(&it.message))),
        );
        if report.blocked_by_validation {
            let refused = after.controls.iter().map(|control| (control, &after.nodes[control.node].validation_message));
            let refused = refused.filter(|(_, message)| !message.is_empty()).take(3);
            let reasons: Vec<_> =
                refused.map(|(field, message)| format!("{}: {}", field.label, clip(message, 160))).collect();
            notes.push(format!("the browser blocked the submit ({})", reasons.join("; ")));
        }
        Effect {
            changed: before.fingerprint != after.fingerprint || !flashed.is_empty(),
            stale: report.status() == ActionStatus::Stale,
            failed: report.status() == ActionStatus::Failed,
            blocked: report.blocked_by_validation,
            submitted: report.submitted && report.http_status < 400 && !report.blocked_by_validation,
            lost_characters: report.lost_characters,
            opened,
            appeared,
            flashed,
            note: notes.join("; "),
        }
    }
}

/// As many of the ranked texts as fit. A toast that has gone is nowhere else to be read, so it keeps a place at the end.
fn most_telling(ranked: &[(u8, &str)]) -> Vec<String> {
    let fitting = |is_flash: bool, mut room: usize| {
        let texts = ranked.iter().filter(move |(rank, _)| (*rank == FLASH_RANK) == is_flash);
        let fits = move |text: &String| room.checked_sub(text.chars().count() + 4).map(|left| room = left).is_some();
        texts.map(|(_, text)| clip(text, 140).into_owned()).take_while(fits)
    };
    fitting(false, MAX_APPEARED).chain(fitting(true, MAX_APPEARED * 2 / 3)).collect()
}

impl Step {
    /// The action was carried out.
    pub fn ran(&self) -> bool {
        self.effect.as_ref().is_some_and(|effect| !effect.stale && !effect.failed)
    }

    /// The action and its effect, in one line.
    pub fn line(&self) -> String {
        let Some(effect) = &self.effect else { return self.sentence.clone() };
        let mut results: Vec<String> = Vec::new();
        results.extend(effect.stale.then(|| "not done, as the page had changed".into()));
        results.extend(effect.failed.then(|| "failed".into()));
        results.extend((!effect.note.is_empty()).then(|| effect.note.clone()));
        results.extend(effect.opened.as_ref().map(|url| format!("opened {url}")));
        results.extend((!effect.appeared.is_empty()).then(|| format!("showed: {}", effect.appeared.join(" | "))));
        if results.is_empty() && !effect.changed {
            results.push(
                if effect.submitted { "sent, but the page did not change" } else { "the page did not change" }.into(),
            );
        }
        if results.is_empty() { self.sentence.clone() } else { format!("{} -> {}", self.sentence, results.join("; ")) }
    }
}

/// Stores a verb by its protobuf name.
pub mod verb_name {
    use decision_broker_proto::v1::Verb;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(verb: &Verb, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(verb.as_str_name())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Verb, D::Error> {
        Verb::from_str_name(&String::deserialize(from)?).ok_or_else(|| D::Error::custom("unknown verb"))
    }
}
