//! Plays the decider through pages that change.

use crate::aim::Aim;
use crate::decider::literal::decide;
use crate::page::Page;
use crate::page::fixture::observation;
use crate::progress::{Closing, Limits, Move, Progress};
use crate::protocol::{ActionReport, Dialog, DialogKind, Names, Start, Toggle, Verb};

pub struct Played {
    /// Without the waits.
    pub actions: Vec<String>,
    /// Why it stopped, or doubts that it finished.
    pub objection: Option<String>,
}

/// An outline in which a name may end in a `[state]`. A line `~ text` is a text that the worker
/// reports to have come, and `! text` a native alert.
fn scene(outline: &str, aim: &str) -> (Page, ActionReport) {
    let marked = |mark| {
        outline
            .lines()
            .filter_map(move |line| line.strip_prefix(mark))
    };
    let tree: Vec<&str> = (outline.lines())
        .filter(|line| !line.starts_with(['~', '!']))
        .collect();
    let mut seen = observation(&tree.join("\n"));
    for node in &mut seen.nodes {
        while let Some((name, state)) = node.name.clone().rsplit_once(" [") {
            match state {
                "on]" => node.checked = Toggle::On,
                "mixed]" => node.checked = Toggle::Mixed,
                "selected]" => node.selected = true,
                "disabled]" => node.disabled = true,
                "covered]" => node.off_menu = true,
                "clickable]" => node.clickable = true,
                "opens]" => node.expanded = Toggle::Off,
                "draggable]" => node.draggable = true,
                "droppable]" => node.droppable = true,
                _ => panic!("unknown state {state}"),
            }
            node.name = name.into();
        }
    }
    seen.dialog = marked("! ").next().map(|message| Dialog {
        kind: DialogKind::Alert,
        message: message.into(),
        foreign: false,
    });
    let report = ActionReport {
        flashed: marked("~ ").map(str::to_owned).collect(),
        ..ActionReport::default()
    };
    (Page::new(seen, aim).unwrap(), report)
}

/// Each step, a wait too, leads to the next page. The last one stays.
pub fn play(aim: &str, outlines: &[&str]) -> Played {
    let start = Start {
        aim: aim.into(),
        names: Names {
            inputs: vec!["name".into()],
            ..Names::default()
        },
        verbs: vec![Verb::Reload],
        ..Start::default()
    };
    let mut progress = Progress::new(Aim::new(&start).unwrap(), Limits::default());
    let (mut page, _) = scene(outlines[0], aim);
    let objection = loop {
        let choice = match decide(&mut progress, &page).next {
            Move::Act(choice) => choice,
            Move::Close(Closing::Finish { doubt }) => break doubt,
            Move::Close(Closing::Stop { reason }) => break Some(reason),
        };
        progress.take(&page, &choice).unwrap();
        let (next, report) = match outlines.get(progress.steps.len()) {
            Some(outline) => scene(outline, aim),
            None => (
                scene(outlines[outlines.len() - 1], aim).0,
                ActionReport::default(),
            ),
        };
        progress
            .observe(&crate::page::fixture::diff(&page, &next, &report), &report)
            .unwrap();
        page = next;
    };
    let steps = progress
        .steps
        .into_iter()
        .filter(|step| step.verb != Verb::Wait);
    Played {
        actions: steps.map(|step| step.sentence).collect(),
        objection,
    }
}

#[track_caller]
pub fn passes(aim: &str, outlines: &[&str]) -> Vec<String> {
    let played = play(aim, outlines);
    assert_eq!(played.objection, None, "{aim} on {outlines:?}");
    played.actions
}

#[track_caller]
pub fn fails(aim: &str, outlines: &[&str], why: &str) -> Vec<String> {
    let played = play(aim, outlines);
    let objection = played.objection.unwrap_or_default();
    assert!(
        objection.contains(why),
        "{aim} on {outlines:?}: {objection:?}"
    );
    played.actions
}
