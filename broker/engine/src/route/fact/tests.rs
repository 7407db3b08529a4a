//! What holds for any two runs.

use super::{Fact, FactKind, Facts, LearnPolicy};
use crate::text::shape::MatchContext;
use proptest::prelude::*;

fn run() -> impl Strategy<Value = Facts> {
    let kind = prop::sample::select(
        &[
            FactKind::Came,
            FactKind::Announced,
            FactKind::Went,
            FactKind::Address,
        ][..],
    );
    let text = "(Ada|paid|é|12|0|a1b2c3d4|Dec 3|\\{n\\}| |, |-|/|:){0,6}";
    let fact = (kind, text).prop_map(|(kind, text)| Fact::new(kind, &text));
    prop::collection::vec(fact, 0..6).prop_map(Facts::from_iter)
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn a_recording_explains_its_first_run_and_never_an_added_error(
        runs in prop::collection::vec(run(), 1..4),
    ) {
        let context = MatchContext::default();
        let mut recorded = runs[0].after(None, LearnPolicy::Variation, context);
        prop_assert!(recorded.mismatch(&runs[0], context).is_empty());
        for run in &runs[1..] {
            recorded = run.after(Some(&recorded), LearnPolicy::Variation, context);
        }
        for mut run in runs {
            run.facts.push(Fact::new(FactKind::Came, "The upload failed"));
            prop_assert!(!recorded.mismatch(&run, context).is_empty());
        }
    }
}

#[test]
fn a_step_that_went_as_awaited_comes_to_await_no_more() {
    let run = |texts: &[&str]| {
        let notice = |text: &&str| {
            let mut fact = Fact::new(FactKind::Announced, text);
            fact.usage.prominence = Some(crate::page::Prominence::Announced);
            fact
        };
        let mut facts: Facts = texts.iter().map(notice).collect();
        facts.choose_awaited(crate::protocol::Verb::Click, true, "");
        facts
    };
    let context = MatchContext::default();
    let old = run(&["Order #17 placed"]).after(None, LearnPolicy::Nothing, context);
    let awaited = |texts| {
        let learned = run(texts).after(Some(&old), LearnPolicy::Nothing, context);
        learned.awaited().map(Fact::text).collect::<Vec<_>>()
    };
    assert_eq!(
        awaited(&["Order #18 placed", "Row 1"]),
        ["Order #18 placed"]
    );
    assert_eq!(awaited(&["Thanks", "Row 1"]), ["Thanks", "Row 1"]);
}
