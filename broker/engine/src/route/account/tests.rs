//! What holds for any two runs.

use super::{Account, Kind, Licence, Line, Lines};
use crate::text::shape::Occasion;
use proptest::prelude::*;

fn account() -> impl Strategy<Value = Account> {
    let kind = prop::sample::select(&[Kind::Came, Kind::Announced, Kind::Went, Kind::Address][..]);
    let text = "(Ada|paid|é|12|0|a1b2c3d4|Dec 3|\\{n\\}| |, |-|/|:){0,6}";
    let line = (kind, text).prop_map(|(kind, text)| Line::new(kind, &text));
    prop::collection::vec(line, 0..6).prop_map(|lines| Account {
        change: Lines::from_iter(lines),
        ..Account::default()
    })
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn a_recording_explains_its_first_run_and_never_an_added_error(
        runs in prop::collection::vec(account(), 1..4),
    ) {
        let occasion = Occasion::default();
        let mut recorded = runs[0].after(None, Licence::Variation, occasion);
        prop_assert!(recorded.gap_in_change(&runs[0], occasion).is_empty());
        for run in &runs[1..] {
            recorded = run.after(Some(&recorded), Licence::Variation, occasion);
        }
        for mut run in runs {
            run.change.lines.push(Line::new(Kind::Came, "The upload failed"));
            prop_assert!(!recorded.gap_in_change(&run, occasion).is_empty());
        }
    }
}
