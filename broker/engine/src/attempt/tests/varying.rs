//! What may differ between runs is learned from runs that passed.

use super::world::{Run, Story};
use crate::protocol::ActionReport;

fn go() -> Story<'static> {
    Story::new("Go on", "button Go", "\"Go\"")
}

/// After runs that showed each of `passed`, it takes `free` and asks about `asked`.
#[track_caller]
fn tells(page: impl Fn(&str) -> String, passed: &[&str], free: &[&str], asked: &[&str]) {
    let pages: Vec<String> = passed.iter().map(|text| page(text)).collect();
    let route = go().learn(&pages.iter().map(String::as_str).collect::<Vec<_>>());
    for text in passed.iter().chain(free) {
        let mut run = go().run(Some(&route), &page(text), ActionReport::default());
        assert!(
            !run.is_asking(),
            "should be free: {text}\n{}",
            route.to_json()
        );
        assert!(
            run.now.is_zero() && run.passes().healed.is_empty(),
            "should not wait: {text}"
        );
    }
    for text in asked {
        assert!(
            !go().is_free(&route, &page(text)),
            "should be asked: {text}"
        );
    }
}

fn notice(text: &str) -> String {
    format!("button Go\nstatus\n  text {text}")
}

fn beside_notice(text: &str) -> String {
    format!("{}\ntext {text}", notice("Done"))
}

#[test]
fn nothing_is_guessed_from_looks() {
    tells(notice, &["Paid 1200 €"], &[], &["Paid 1300 €"]);
    tells(notice, &["Decided 3"], &[], &["Decided 4", "Dec 3"]);
    tells(
        notice,
        &["Signed in as admin@a.org"],
        &[],
        &["Signed in as viewer@a.org"],
    );
    tells(
        notice,
        &["Due on Dec 9 at 10:00"],
        &[],
        &["Due on Dec 8 at 10:00", "Due on Dec 9 at 11:00"],
    );
}

#[test]
fn the_present_time_and_unmistakable_ids_are_assumed() {
    let free = ["Saved 0f9e8d7c on Dec 3 at 21:16"];
    let asked = [
        "Saved 0f9e8d7c on Dec 4 at 21:16",
        "Saved nothing on Dec 3 at 21:16",
    ];
    tells(notice, &["Saved a1b2c3d4 on Dec 3 at 21:15"], &free, &asked);
}

#[test]
fn a_slot_keeps_the_shape_of_what_was_seen() {
    let asked = [
        "Imported 0 rows, failed to read 31 rows",
        "Imported 0 rows",
        "Imported no rows",
    ];
    tells(
        notice,
        &["Imported 12 rows", "Imported 31 rows"],
        &["Imported 7 rows"],
        &asked,
    );
    tells(
        notice,
        &["Saved in 0.42 s", "Saved in 0.57 s"],
        &["Saved in 1.2 s"],
        &["Saved in NaN s"],
    );
    tells(
        notice,
        &["Made brave-otter", "Made calm-heron"],
        &["Made shy-newt"],
        &["Made nothing"],
    );
    tells(
        notice,
        &["Hi, Ada King!", "Hi, Bo!"],
        &["Hi, Cy Young!"],
        &["Hi, undefined!"],
    );
    tells(
        notice,
        &["Ticket x7f2", "Ticket 9kq1"],
        &["Ticket k3j9"],
        &["Ticket closed"],
    );
    tells(
        notice,
        &["Read 1 row", "Read 2 rows"],
        &["Read 5 rows"],
        &["Read 5 cows"],
    );
}

#[test]
fn two_wordings_of_an_outcome_open_no_slot() {
    tells(
        notice,
        &["Payment was made", "Payment was taken"],
        &[],
        &["Payment was rejected"],
    );
    tells(
        notice,
        &["Profile saved", "Your changes are in"],
        &[],
        &["Fehler beim Speichern"],
    );
    tells(beside_notice, &["Approved", "Accepted"], &[], &["Rejected"]);
    tells(
        beside_notice,
        &["Status: Paid", "Status: Sent"],
        &[],
        &["Status: Void"],
    );
}

#[test]
fn an_advert_may_say_anything_but_hides_nothing() {
    let asked = [
        "Tea for two\ntext Fehler beim Speichern",
        "The upload failed",
    ];
    let adverts = ["Buy shoes now", "Cheap flights to Rome this summer"];
    tells(
        beside_notice,
        &adverts,
        &["Learn to paint in just ten easy lessons"],
        &asked,
    );
}

#[test]
fn a_list_that_grows_may_grow_further() {
    let orders = |count: &str| {
        let rows =
            (0..count.parse().unwrap_or(0)).map(|at: u32| format!("\ntext Order {}", 17 + at));
        notice("Done") + &rows.collect::<String>()
    };
    tells(orders, &["1", "2"], &["3", "9"], &["0"]);
}

#[test]
fn a_mask_may_cover_another_entry_of_a_list() {
    let list = |entries: &str| notice("Done") + "\ntext " + &entries.replace(", ", "\ntext ");
    let free = ["Chile, {land}, Peru", "Chile, Norway, {land}"];
    let asked = [
        "Norway, {land}, Peru",
        "{land}, Rejected, Peru",
        "Chile, {land}, Rejected",
    ];
    tells(list, &["{land}, Norway, Peru"], &free, &asked);
}

#[test]
fn a_variation_is_no_heal() {
    let route = go().learn(&[&notice("Saved in 0.42 s")]);
    let mut run = go().run(
        Some(&route),
        &notice("Saved in 0.57 s"),
        ActionReport::default(),
    );
    assert!(run.is_done().outcome().healed.is_empty());
}

#[test]
fn two_endings_are_kept_apart() {
    let good = "heading Welcome\ntext 3 new letters";
    let bad = "button Go\nalert\n  text Wrong password";
    let mut story = go();
    story.start.verify = true;
    let route = story.learn(&[good, bad]);
    assert!(story.is_free(&route, good) && story.is_free(&route, bad));
    assert!(!story.is_free(&route, &format!("{good}\nalert\n  text Wrong password")));
}

#[test]
fn each_language_has_its_route() {
    let english = Story::new("Go on", "heading Basket\nbutton Buy", "Buy");
    let german = Story::new("Go on", "heading Korb\nbutton Kaufen", "Kaufen");
    let route = english.learn(&["text Thanks"]);
    let mut run = german.run(Some(&route), "text Danke", ActionReport::default());
    let route = run.passes().learned.unwrap();

    for (story, click, after) in [
        (english, "Buy", "text Thanks"),
        (german, "Kaufen", "text Danke"),
    ] {
        let mut run = Run::warm("Go on", &route);
        run.sees(story.before)
            .replays(&format!("Click button \"{click}\""));
        let mut run = run.moves_to(Run::warm("Go on", &route));
        run.sees(after).replays("Finish");
        assert!(run.outcome().healed.is_empty());
    }
}
