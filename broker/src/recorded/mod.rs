//! Menus, replays and exports, tested from what a worker sent on the pages of `tests/recorded/`.

mod recording;
mod stand_in;
mod worker;

use anyhow::{Context, Result, ensure};
use decision_broker_engine::attempt::Chooser;
use decision_broker_engine::decider::Source;
use decision_broker_engine::route::{Route, export};
use recording::{CURE, Recording};
use std::{env, fs};
use worker::{Played, play};

const JEV: Chooser = Chooser::jev(255);

/// Reports every page that fails, and not only the first.
fn check_each(recordings: &[Recording], check: impl Fn(&Recording) -> Result<()>) {
    assert!(!recordings.is_empty(), "there are no recordings: {CURE}");
    let failure = |page: &Recording| {
        let error = check(page).err()?;
        Some(format!("{}: {error:#}", page.file.display()))
    };
    let failures: Vec<String> = recordings.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n\n"));
}

/// As it comes back from the store.
fn stored(route: &Route) -> Result<Route> {
    Route::parse(route.to_json().as_bytes()).context("the route cannot be read back")
}

fn learn(page: &Recording) -> Result<Route> {
    let learned = play(&page.cold, None, JEV)?.outcome.learned;
    stored(&learned.context("no route was learned")?)
}

fn decided_by(played: &Played, source: Source) -> Result<()> {
    let (questions, sources) = (&played.questions, &played.sources);
    ensure!(questions.is_empty(), "a model was asked: {questions:?}");
    ensure!(
        sources.iter().all(|&it| it == source),
        "the decisions came from {sources:?}"
    );
    Ok(())
}

#[test]
fn menus_offer_the_actions_that_complete_each_page() {
    check_each(&Recording::all(), |page| {
        let Played {
            outcome, questions, ..
        } = play(&page.cold, None, JEV)?;
        ensure!(outcome.learned.is_some(), "no route was learned");
        ensure!(outcome.warnings.is_empty(), "{:?}", outcome.warnings);
        let mut clicks = stand_in::menu(questions.first().context("no model was asked")?)?;
        clicks.retain(|option| option.starts_with("Click"));
        ensure!(
            page.offered.is_none_or(|count| count == clicks.len()),
            "{:?} clicks should be offered, and these are: {clicks:?}",
            page.offered
        );
        Ok(())
    });
}

#[test]
fn routes_replay_on_the_later_page_with_no_question_and_no_heal() {
    check_each(&Recording::all(), |page| {
        let played = play(&page.later, Some(learn(page)?), JEV)?;
        let healed = &played.outcome.healed;
        ensure!(healed.is_empty(), "the route was healed: {healed:?}");
        decided_by(&played, Source::Route)
    });
}

#[test]
fn the_literal_decider_follows_explicit_aims() {
    let mut explicit = Recording::all();
    explicit.retain(|page| page.literal.is_some());
    check_each(&explicit, |page| {
        let pass = page.literal.as_ref().unwrap();
        decided_by(&play(pass, None, Chooser::Literal)?, Source::Literal)
    });
}

#[test]
fn exports_equal_their_snapshots() {
    let is_recording = env::var("RECORD_PAGES").is_ok_and(|value| value == "1");
    check_each(&Recording::all(), |page| {
        let route = learn(page)?;
        let relearned = play(&page.later, Some(route.clone()), JEV)?.outcome.learned;
        let code = export(&stored(&relearned.unwrap_or(route))?);
        let file = page.file.with_extension("export.txt");
        if is_recording {
            fs::write(&file, &code)?;
        }
        let snapshot =
            fs::read_to_string(&file).with_context(|| format!("it has no snapshot: {CURE}"))?;
        ensure!(
            code == snapshot,
            "the export has changed; if that is meant, {CURE}\nwas:\n{snapshot}\nis:\n{code}"
        );
        Ok(())
    });
}
