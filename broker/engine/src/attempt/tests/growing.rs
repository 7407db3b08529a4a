//! The work on a page grows no faster than the page.

use super::world::{JEV, Run, aim};
use crate::attempt::Chooser;
use crate::effort::looks_in;
use crate::page::fixture::observation;
use crate::protocol::Observation;
use crate::route::Route;

const AIM: &str = "Click \"Delete\" in \"Archive\"";

/// Each `$` in the entry is a word of its own, and each region scrolls.
fn list(entry: &str, count: usize) -> Observation {
    let word = |at: usize| -> String {
        let letter = |digit: u8| char::from(digit - b'0' + b'k');
        format!("W{}", String::from_iter(at.to_string().bytes().map(letter)))
    };
    let entries = (0..count).map(|at| entry.replace('$', &word(at)) + "\n");
    let mut page = observation(&format!("heading All\n{}", String::from_iter(entries)));
    for node in &mut page.nodes {
        node.more_below = node.role.name() == "region";
    }
    page
}

/// Its button has no twin, and is known by its heading.
fn route() -> Route {
    let mut run = Run::cold(AIM);
    run.sees("heading All\nheading Archive\nbutton Delete")
        .picks("Click");
    run.sees("text Gone").passes().learned.unwrap()
}

#[test]
fn four_times_the_entries_take_less_than_five_times_the_work() {
    let route = route();
    let entries = [
        "row\n  text $\n  region\n    text Note\n  button Delete",
        "heading $\nbutton Delete",
        "dialog $\n  button Delete",
        "select $\n  option Delete",
    ];
    for entry in entries {
        for (route, chooser) in [(None, Chooser::Literal), (None, JEV), (Some(&route), JEV)] {
            let [few, many] = [50, 200].map(|count| {
                let mut run = Run::new(&aim(AIM), route, chooser);
                looks_in(|| {
                    run.sees_page(list(entry, count));
                })
            });
            assert!(many < 5 * few, "{entry}: {few}, then {many}");
        }
    }
}
