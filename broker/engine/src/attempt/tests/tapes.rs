//! Plays recorded attempts again, and writes what the engine does with each.

use crate::attempt::{Attempt, Chooser, Effect, Event, Opening, Resume};
use crate::hash::short_hex;
use crate::progress::Limits;
use crate::protocol::Start;
use crate::route::{Route, export};
use serde::Deserialize;
use std::sync::Arc;
use std::time::Duration;

#[derive(Deserialize)]
enum Line {
    Begin(Box<Start>, Limits, bool, Option<String>, Chooser, i64),
    Resume(Box<Resume>),
    Join(String),
    Event(Event, Duration),
}

fn route(json: &str) -> Arc<Route> {
    Arc::new(Route::parse(json.as_bytes()).unwrap())
}

fn describe(effect: Effect) -> Vec<String> {
    match effect {
        Effect::Listen => vec![],
        Effect::Send(it) => vec![format!(
            "send {} {:?} brisk={} {:?}",
            it.description,
            it.grounds.map(|grounds| grounds.source),
            it.is_brisk,
            it.action
        )],
        Effect::Ask(it) => {
            let ids: Vec<&str> = it.questions.iter().map(|(id, _)| id.as_str()).collect();
            let hash = short_hex(blake3::hash(format!("{it:?}").as_bytes()));
            vec![format!("ask {} {ids:?}", it.model), format!("asked {hash}")]
        }
        Effect::End(it) => {
            let mut lines = vec![
                format!("end {:?}", it.ending.kind),
                format!("reason {:?}", it.ending.reason),
            ];
            lines.extend(it.history.iter().map(|line| format!("history {line:?}")));
            lines.extend(
                it.healed
                    .iter()
                    .map(|heal| format!("healed {:?}", heal.to_string())),
            );
            lines.extend(it.warnings.iter().map(|line| format!("warning {line:?}")));
            lines.extend(it.missing.iter().map(|line| format!("missing {line:?}")));
            if let Some(route) = it.learned {
                lines.push(format!("learned {}", route.to_json()));
                lines.extend(export(&route).lines().map(|line| format!("export {line}")));
            }
            lines
        }
    }
}

fn play(tape: &str) -> Vec<String> {
    let mut attempt: Option<Attempt> = None;
    let mut said = Vec::new();
    for line in tape
        .lines()
        .map_while(|line| serde_json::from_str(line).ok())
    {
        match (line, &mut attempt) {
            (Line::Begin(start, limits, is_lent, stored, chooser, now), _) => {
                let opening = Opening::new(&start, limits).unwrap();
                let opening = if is_lent { opening.lent() } else { opening };
                attempt = Some(opening.begin(stored.as_deref().map(route), chooser, now));
            }
            (Line::Resume(kept), Some(attempt)) => {
                said.push(format!("resume {:?}", attempt.resume(*kept)))
            }
            (Line::Join(json), Some(attempt)) => {
                said.push(format!("join {}", attempt.join(route(&json))))
            }
            (Line::Event(event, elapsed), Some(attempt)) => match attempt.handle(event, elapsed) {
                Ok(effect @ Effect::End(_)) => return [said, describe(effect)].concat(),
                Ok(effect) => said.extend(describe(effect)),
                Err(breach) => return [said, vec![format!("breach {breach}")]].concat(),
            },
            _ => break,
        }
    }
    said
}

#[test]
#[ignore = "compares two builds on a folder of tapes"]
fn play_folder() {
    let [tapes, out] =
        ["TAPES", "OUT"].map(|name| std::path::PathBuf::from(std::env::var(name).unwrap()));
    let base = std::env::var("BASE").ok().map(std::path::PathBuf::from);
    let mut entries: Vec<_> = std::fs::read_dir(tapes).unwrap().flatten().collect();
    entries.sort_by_key(|entry| entry.file_name());
    let mut learned = std::collections::HashMap::<String, String>::new();
    for entry in entries {
        let mut tape = std::fs::read_to_string(entry.path()).unwrap();
        let (first, rest) = tape.split_once('\n').unwrap();
        let mut begin: serde_json::Value = serde_json::from_str(first).unwrap();
        if let Some(new) = begin["Begin"][3].as_str().and_then(|old| learned.get(old)) {
            begin["Begin"][3] = new.clone().into();
            tape = format!("{begin}\n{rest}");
        }
        let said = play(&tape).join("\n") + "\n";
        if let Some(base) = &base {
            let old = std::fs::read_to_string(base.join(entry.file_name())).unwrap();
            let find = |said: &str| {
                said.lines()
                    .find_map(|it| Some(it.strip_prefix("learned ")?.to_owned()))
            };
            learned.extend(find(&old).zip(find(&said)));
        }
        std::fs::write(out.join(entry.file_name()), said).unwrap();
    }
}
