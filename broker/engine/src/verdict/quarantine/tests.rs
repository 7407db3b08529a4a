use super::Refusal::*;
use super::*;
use crate::verdict::record::{CodeChange, FailedTry, StepRecord};
use crate::verdict::tests::diff;
use proptest::prelude::*;
use std::collections::BTreeSet;

const ERROR: &str =
    "Error: expect(locator).toHaveText(expected) failed\n\nLocator:  getByTestId('total')
Expected: \"12 euros\"\nReceived: \"Loading\"\nTimeout:  5000ms\n\nCall log:
  - waiting for getByTestId('total')\n    9 × locator resolved to <p>Loading</p>\n";
const ELSEWHERE: (&str, &str, &str) = ("web/about.html", "<h1>About</h1>", "<h1>Who we are</h1>");

fn failed_try(error: &str) -> FailedTry {
    FailedTry {
        error: error.into(),
        place: "+3".into(),
        ..FailedTry::default()
    }
}

fn record(tries: &[&str]) -> TestRecord {
    let mut record = TestRecord {
        failed: true,
        failed_tries: tries.iter().map(|error| failed_try(error)).collect(),
        steps: vec![StepRecord {
            action: "toHaveText".into(),
            selector: "getByTestId('total')".into(),
            expected: Some("12 euros".into()),
            actual: Some("Loading".into()),
            error: ERROR.into(),
            failed: true,
            ..StepRecord::default()
        }],
        ..TestRecord::default()
    };
    record.test.file = "e2e/cart.spec.ts".into();
    record
}

fn id_of(error: &str) -> Result<String, Refusal> {
    failure_in(&record(&[error])).map(|failure| failure.id)
}

fn key(run: &str) -> ResultKey {
    ResultKey {
        run: run.into(),
        ..ResultKey::default()
    }
}

/// The latest first: `p` passed, `f` failed and `k` is the known flake. Capitals are on the base.
fn results(marks: &str) -> Vec<RecentResult> {
    let result = |mark: char| {
        let is = |letters: &str| letters.contains(mark.to_ascii_lowercase());
        RecentResult {
            key: key(if is("k") { "flaked" } else { "other" }),
            at_ms: 5,
            is_on_base: mark.is_uppercase(),
            is_on_own_branch: mark.is_lowercase(),
            is_green: is("pk"),
            tries: 1 + u32::from(is("k")),
            failed_tries: is("fk").into(),
            has_failure: is("fk"),
        }
    };
    marks.chars().map(result).collect()
}

fn answer(
    record: &TestRecord,
    edits: &[(&str, &str, &str)],
    vary: impl FnOnce(&mut Question),
) -> Result<(), Refusal> {
    let change = CodeChange {
        diff: diff(edits),
        ..CodeChange::default()
    };
    let run = Run {
        id: "now".into(),
        ..Run::default()
    };
    let index = Index::new(&change).unwrap();
    let mut question = Question {
        run: &run,
        record,
        repeats: Vec::new(),
        change: Some(&index),
        known: Known {
            flakes: vec![key("flaked")],
            activities: vec![AppActivity::default()],
            added: None,
        },
        results: results("K"),
    };
    vary(&mut question);
    question.answer(&failure_in(record)?).map(drop)
}

#[test]
fn a_failure_is_its_step_its_way_and_what_it_received() {
    let other_machine = ERROR.replace("5000", "9000").replace("9 ×", "14 ×");
    assert_eq!(id_of(ERROR), id_of(&other_machine));
    let at = |port| format!("Received: \"http://localhost:{port}/cart\"");
    assert_eq!(id_of(&at(3000)), id_of(&at(4173)));

    let click = "Timeout 5000ms exceeded.\nCall log:\n  - waiting for getByText('Pay')";
    let errors = [
        ERROR.into(),
        ERROR.replace("\"Loading\"", "\"loading\""),
        ERROR.replace("\"Loading\"", "\"10231\""),
        ERROR.replace("\"Loading\"", "\"10232\""),
        ERROR.replace("\"Loading\"", "\"timeout of 5ms\""),
        ERROR.replace("\"Loading\"", "\"timeout of 6ms\""),
        format!("{ERROR}\nError: and the teardown threw"),
        click.into(),
        format!("{click}\n  - locator resolved to <a>\n  - element is not enabled"),
        format!("{click}\n  - locator resolved to <a>\n  - element is not visible"),
        format!("{click}\n  - locator resolved to <a>\n  - <div> intercepts pointer events"),
    ];
    let ids = BTreeSet::from_iter(errors.iter().map(|error| id_of(error).unwrap()));
    assert_eq!(ids.len(), errors.len());

    let (mut later, mut other_test) = (record(&[ERROR]), record(&[ERROR]));
    later.failed_tries[0].place = "+9".into();
    other_test.test.project = "webkit".into();
    for other in [later, other_test] {
        assert_ne!(failure_in(&other).map(|it| it.id), id_of(ERROR));
    }
}

#[test]
fn every_try_must_have_had_the_one_failure_in_plain_sight() {
    let masked = ERROR.replace("\"Loading\"", "\"••••\"");
    for (tries, refusal) in [
        (vec![], Incomparable),
        (vec!["", ERROR], Incomparable),
        (vec![&masked], Incomparable),
        (vec!["Error: no stock", ERROR], Varied),
        (vec![ERROR; 3], InARow(3)),
    ] {
        assert_eq!(failure_in(&record(&tries)), Err(refusal));
    }
    assert!(failure_in(&record(&[ERROR, ERROR])).is_ok());
    assert!(id_of(&ERROR.replace("12 euros", "••••")).is_ok());
}

#[test]
fn only_another_runs_flake_or_a_person_makes_a_failure_known() {
    let after = |flakes: Vec<ResultKey>, added| {
        answer(&record(&[ERROR]), &[ELSEWHERE], |it| {
            (it.known.flakes, it.known.added) = (flakes, added);
        })
    };
    assert_eq!(after(vec![key("flaked")], None), Ok(()));
    assert_eq!(after(vec![], Some(("a race".into(), 0))), Ok(()));
    assert_eq!(after(vec![], None), Err(Unknown));
    assert_eq!(after(vec![key("now")], None), Err(Unknown));
}

#[test]
fn a_change_that_touches_the_step_or_is_not_there_excuses_nothing() {
    let record = record(&[ERROR]);
    let lookup = "const box = $('[data-testid=total]');";
    for edit in [
        ("web/cart.html", "<p data-testid=\"total\">", "<p>"),
        (
            "web/cart.js",
            "show('total', sum);",
            "show('total', sum, 1);",
        ),
        ("web/cart.js", lookup, &lookup.replace("const", "let")),
        ("web/cart.js", "let text = sum;", "let text = 'Loading';"),
        ("e2e/cart.spec.ts", "await add(2);", "await add(3);"),
    ] {
        let answer = answer(&record, &[ELSEWHERE, edit], |_| {});
        assert_eq!(answer, Err(Overlap(format!("{}:1", edit.0))), "{edit:?}");
    }
    assert_eq!(answer(&record, &[], |_| {}), Err(NoChange));
    let unplaced = answer(&record, &[ELSEWHERE], |it| it.change = None);
    assert_eq!(unplaced, Err(NoChange));
}

#[test]
fn an_error_is_new_unless_the_flake_had_it() {
    let mut record = record(&[ERROR, ERROR]);
    let error = "the page threw: no cart";
    record.failed_tries[0].app_errors.push(error.into());
    let new = answer(&record, &[ELSEWHERE], |_| {});
    assert_eq!(new, Err(NewError(error.into())));
    let had = failures_of(&record).map(|it| it.activity).collect();
    let known = answer(&record, &[ELSEWHERE], |it| it.known.activities = had);
    assert_eq!(known, Ok(()));
}

#[test]
fn the_app_must_do_what_it_did_in_one_of_the_flakes() {
    let doing = |effects: &str| {
        let mut record = record(&[ERROR]);
        record.failed_tries[0].effects = effects.split(' ').map(String::from).collect();
        record
    };
    let flakes = ["pay mail", "pay log"].map(|it| failure_in(&doing(it)).unwrap().activity);
    let after = |effects| {
        answer(&doing(effects), &[ELSEWHERE], |it| {
            it.known.activities = flakes.to_vec()
        })
    };
    assert_eq!(after("log pay"), Ok(()));
    assert_eq!(after("log"), Err(DidOtherwise));
    assert_eq!(after("log pay print"), Err(DidOtherwise));
}

#[test]
fn a_text_that_stands_in_for_the_one_sought_counts_as_received() {
    let activity = |line: &str| {
        let mut record = record(&["Error: element(s) not found"]);
        record.steps[0] = StepRecord {
            selector: "getByText('Found 11 books')".into(),
            failed: true,
            ..StepRecord::default()
        };
        record.page = vec![line.into()];
        failure_in(&record).unwrap().activity.effects
    };
    assert_eq!(activity("text: Loading"), activity("text: Hello, Ada"));
    assert_ne!(activity("text: Loading"), activity("text: Found 12 books"));
    assert_ne!(
        activity("text: Found 10 books"),
        activity("text: Found 12 books")
    );
}

#[test]
fn with_no_received_value_the_page_is_the_flakes_but_for_what_the_change_wrote() {
    let showing = |error: &str, lines: &[&str]| TestRecord {
        page: lines.iter().map(|it| it.to_string()).collect(),
        ..record(&[error])
    };
    let after = |error: &str, lines: &[&str]| {
        let flake = failure_in(&showing(error, &["heading \"Order 17\"", "text: Loading"]));
        let activities = vec![flake.unwrap().activity];
        answer(&showing(error, lines), &[ELSEWHERE], |it| {
            it.known.activities = activities
        })
    };
    let lost = "Error: element(s) not found";
    assert_eq!(
        after(lost, &["heading \"Order 9\"", "link \"Who we are\""]),
        Ok(())
    );
    assert_eq!(
        after(lost, &["heading \"Order 9\"", "listitem: Tea"]),
        Err(DidOtherwise)
    );
    assert_eq!(after(lost, &["heading \"Order 9\""]), Err(DidOtherwise));
    assert_eq!(after(ERROR, &["listitem: Tea"]), Ok(()));
}

#[test]
fn a_failure_that_comes_too_often_is_no_longer_the_flake() {
    let rare = "P".repeat(200) + "K";
    let after = |marks: &str, history: &str| {
        let results = results(&format!("{marks}{history}"));
        answer(&record(&[ERROR]), &[ELSEWHERE], |it| it.results = results)
    };
    assert_eq!(after("", &rare), Ok(()));
    assert_eq!(after("K", &rare), Ok(()));
    assert_eq!(after("pppppf", &rare), Ok(()));
    assert_eq!(after("pfpf", &rare), Err(TooOften(3, 5)));
    assert_eq!(after("PFPF", &rare), Err(TooOften(3, 5)));
    assert_eq!(after("pfpf", "KPKP"), Ok(()));
    assert_eq!(after("f", "K"), Ok(()));
    assert_eq!(after("ff", "K"), Err(InARow(3)));
    assert_eq!(after("pFFF", "K"), Err(InARow(3)));

    let added = answer(&record(&[ERROR]), &[ELSEWHERE], |it| {
        it.results = results(&format!("pfpf{rare}"));
        it.known.added = Some(("a race".into(), 5));
    });
    assert_eq!(added, Ok(()));
}

#[test]
fn one_refusal_leaves_all_unexcused() {
    let known = || Some(("a".to_owned(), Ok("it flaked".to_owned())));
    let excused = |answers| {
        let excuses = excuses(answers).into_iter().flatten();
        Vec::from_iter(excuses.map(|it| (it.is_known, it.is_excused)))
    };
    assert_eq!(excused(vec![known(), None]), [(true, true)]);
    let mixed = excused(vec![known(), Some(("b".into(), Err(Unknown)))]);
    assert_eq!(mixed, [(true, false), (false, false)]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn another_received_value_is_another_failure(one in "[ -~]{0,12}", other in "[ -~]{0,12}") {
        let received = |value: &str| id_of(&ERROR.replace("\"Loading\"", &format!("\"{value}\"")));
        prop_assert_eq!(received(&one) == received(&other), one == other);
    }

    #[test]
    fn one_more_failure_excuses_nothing(marks in "[pf]{0,8}[PF]{0,8}[PK]{0,40}") {
        let after = |marks: &str| answer(&record(&[ERROR]), &[ELSEWHERE], |it| it.results = results(marks));
        prop_assert!(after(&marks).is_ok() || after(&marks.replacen('p', "f", 1)).is_err());
    }
}
