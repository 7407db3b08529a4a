use super::Category::{Regression, StaleTest, Undetermined};
use super::*;
use proptest::prelude::*;

mod difference;
mod effects;
mod indirect;
mod kinds;
mod outages;
#[cfg(test)]
pub(crate) mod sightings;
mod suspects;
#[cfg(test)]
mod trials;

/// A path, with its old and its new text.
type Edit<'a> = (&'a str, &'a str, &'a str);

const LOGIC: Edit = ("src/price.js", "return a + b;\n", "return a - b;\n");

pub(super) fn diff(files: &[Edit]) -> String {
    let file = |(path, old, new): &(&str, &str, &str)| {
        let mut options = diffy::DiffOptions::new();
        options
            .set_original_filename(format!("a/{path}"))
            .set_modified_filename(format!("b/{path}"));
        format!(
            "diff --git a/{path} b/{path}\n{}",
            options.create_patch(&format!("{old}\n"), &format!("{new}\n"))
        )
    };
    files.iter().map(file).collect()
}

fn click(selector: &str) -> StepRecord {
    StepRecord {
        action: "click".into(),
        selector: selector.into(),
        failed: true,
        ..StepRecord::default()
    }
}

fn assertion(action: &str, expected: &str, actual: &str) -> StepRecord {
    StepRecord {
        action: action.into(),
        expected: Some(expected.into()),
        actual: Some(actual.into()),
        ..click("getByTestId('box')")
    }
}

fn failure(step: StepRecord) -> TestRecord {
    TestRecord {
        failed: true,
        steps: vec![step],
        ..TestRecord::default()
    }
}

fn finding(record: &TestRecord, diff: String, description: &str) -> RuleFinding {
    let index = Index::new(&CodeChange {
        diff,
        description: description.into(),
        ..CodeChange::default()
    })
    .unwrap();
    judge([(record, &index, History::default())]).remove(0)
}

fn first_quote(verdict: &Verdict) -> Quote {
    let mut quotes = verdict.evidence.iter().flat_map(|it| it.quote.clone());
    quotes.next().unwrap()
}

const BUY: &str = "getByRole('button', { name: 'Buy now' })";

#[test]
fn a_change_to_what_the_step_looks_for_is_found_in_any_language() {
    let cases = [
        (
            click(BUY),
            "a.html",
            "<button>Buy\n  now</button>",
            "<button>Order</button>",
        ),
        (
            click(BUY),
            "a.tsx",
            "<Button onClick={() => go()}>\n  Buy <b>now</b>\n</Button>",
            "<Button onClick={() => go()}>\n  Order\n</Button>",
        ),
        (
            click(BUY),
            "a.html",
            "<button>Buy now</button>",
            "<!-- <button>Buy now</button> -->",
        ),
        (
            click(BUY),
            "a.html",
            "<button>Buy now</button>",
            "<a href='/'>Buy now</a>",
        ),
        (
            click(BUY),
            "a.vue",
            "<button>Buy now</button>",
            "<button disabled>Buy now</button>",
        ),
        (
            click(BUY),
            "config/locales/en.yml",
            "buy: Buy now",
            "buy: Order",
        ),
        (
            click(BUY),
            "a.pug",
            "button.cta Buy now",
            "button.cta Order",
        ),
        (
            click("getByRole('button', { name: 'Buy', exact: true })"),
            "a.html",
            "<button>Buy</button>",
            "<button>Buy it</button>",
        ),
        (
            click("getByText(/buy (now|later)/i)"),
            "a.erb",
            "<p><%= icon %> Buy now</p>",
            "<p><%= icon %> Order</p>",
        ),
        (
            click("getByLabel('Terms & fees')"),
            "a.html",
            "<label>Terms &amp; fees</label>",
            "<label>Terms</label>",
        ),
        (
            click("getByPlaceholder('Your town')"),
            "a.jsx",
            "<input placeholder='Your town' />",
            "<input placeholder='City' />",
        ),
        (
            click("getByTestId('row-7')"),
            "a.jsx",
            "<li data-testid={`row-${id}`} />",
            "<li data-testid={`line-${id}`} />",
        ),
        (
            click("locator('#cart .pay-now')"),
            "a.html",
            "<i class='big pay-now'></i>",
            "<i class='big pay'></i>",
        ),
        (
            click(r#"[data-testid="cart"] role=link[name="Help"]"#),
            "a.html",
            "<a>Help</a>",
            "<a>Support</a>",
        ),
        (
            assertion("toHaveText", "Plan: Pro", "Tier: Pro"),
            "a.jsx",
            "<p>Plan: {name}</p>",
            "<p>Tier: {name}</p>",
        ),
        (
            assertion("toContainText", "Sent 3 mails", "3 went"),
            "a.py",
            "flash(f'Sent {n} mails')",
            "flash(f'{n} went')",
        ),
        (
            assertion("toHaveCount", "2", "1"),
            "a.html",
            "<ul data-testid='box'>\n<li>A</li>\n<li>B</li>\n</ul>",
            "<ul data-testid='box'>\n<li>A</li>\n</ul>",
        ),
        (
            assertion("toHaveText", "$5", "$6"),
            "a.html",
            "<p data-testid='box'>\n$5\n</p>",
            "<p data-testid='box'>\n$6\n</p>",
        ),
    ];
    for (step, path, old, new) in cases {
        let verdict = finding(&failure(step), diff(&[LOGIC, (path, old, new)]), "").verdict;
        let quote = first_quote(&verdict);
        assert_eq!(
            (verdict.category, quote.file.as_str()),
            (StaleTest, path),
            "{old} -> {new}"
        );
        assert!(quote.line > 0 && verdict.next_step.to_string().contains("meant?"));
        assert_ne!(verdict.confidence, Confidence::High);
    }
}

#[test]
fn what_only_looks_like_an_overlap_is_none() {
    let button = "<button>Buy now</button>";
    let cases: [(StepRecord, &[Edit]); 14] = [
        (
            click("getByText('order')"),
            &[("a.html", "<p>Reorder</p>", "<p>Sort</p>")],
        ),
        (
            click("getByRole('link', { name: 'Search' })"),
            &[(
                "a.js",
                "mode = 'search'; search();",
                "mode = 'find'; find();",
            )],
        ),
        (
            click("locator('.btn')"),
            &[("a.html", "<i class='btn'></i>", "<i></i>")],
        ),
        (
            click(BUY),
            &[(
                "a.jsx",
                "<button class='a'>Buy now</button>",
                "<button\n  class=\"b\"\n>\n  Buy\n  now\n</button>",
            )],
        ),
        (
            click(BUY),
            &[("a.html", button, ""), ("b.html", "", button)],
        ),
        (
            click(BUY),
            &[("a.js", "// \"Buy now\" is slow\n/* 'Buy now' */", "")],
        ),
        (
            click(BUY),
            &[
                ("README.md", button, ""),
                ("e2e/a.spec.ts", "click('Buy now')", ""),
                ("yarn.lock", "\"Buy now\"", ""),
            ],
        ),
        (
            click(BUY),
            &[("a.html", button, "<button>Buy now!</button>")],
        ),
        (
            click(BUY),
            &[("a.html", "<h1>Buy now</h1>", "<h1>Shop</h1>")],
        ),
        (
            click(BUY),
            &[(
                "a.jsx",
                "<button onClick={a}>Buy now</button>",
                "<button onClick={b} disabled={c}>Buy now</button>",
            )],
        ),
        (click(BUY), &[("a.js", "console.log('Buy now')", "")]),
        (
            assertion("toHaveText", "Plan: Pro", "Plan: "),
            &[(
                "a.jsx",
                "<p data-testid='box'>Plan: {a.name}</p>",
                "<p data-testid='box'>Plan: {a.title}</p>",
            )],
        ),
        (
            assertion("toHaveText", "Total 5", "Total 6"),
            &[("a.js", "x = `Total ${a + b}`", "x = `Total ${a * b}`")],
        ),
        (
            assertion("toContainText", "$5", "$6 Help"),
            &[(
                "a.html",
                "<p data-testid='box'>{{ sum }} <a>Help</a></p>",
                "<p data-testid='box' class='x'>{{ sum }} <a>Help</a></p>",
            )],
        ),
    ];
    for (step, files) in cases {
        let finding = finding(
            &failure(step.clone()),
            diff(&[files, &[LOGIC]].concat()),
            "",
        );
        let allowed = match step.actual {
            Some(_) => [Regression, Undetermined],
            None => [Undetermined, Regression],
        };
        assert_eq!(finding.allowed, allowed, "{files:?}");
        let mut quoting = finding
            .verdict
            .evidence
            .iter()
            .filter(|it| it.quote.is_some());
        assert!(quoting.all(|evidence| evidence.kind() == EvidenceKind::Guess));
    }
}

#[test]
fn confidence_follows_the_proof_the_stated_intent_and_the_apps_errors() {
    let change = || {
        diff(&[(
            "a.html",
            "<button>Buy now</button>",
            "<button>Reserve</button>",
        )])
    };
    let rule = |page: &str, app_errors: &[&str], description| {
        let record = TestRecord {
            page: vec![page.into()],
            app_errors: app_errors.iter().map(|error| error.to_string()).collect(),
            ..failure(click(BUY))
        };
        let verdict = finding(&record, change(), description).verdict;
        format!(
            "{} {} {}",
            verdict.category,
            verdict.confidence,
            verdict.evidence[0].kind()
        )
    };
    assert_eq!(
        rule("button Reserve", &[], "Say reserve, not buy"),
        "stale_test high renamed"
    );
    assert_eq!(
        rule("button Reserve", &[], "Reserve more memory"),
        "stale_test medium renamed"
    );
    assert_eq!(
        rule("button Reserve", &[], "Tidy up"),
        "stale_test medium renamed"
    );
    assert_eq!(
        rule("Not found", &[], "Say reserve"),
        "stale_test low removed"
    );
    assert_eq!(
        rule("Oops", &["GET / answered 500"], "Say reserve"),
        "regression medium removed"
    );
    assert_eq!(
        rule("button Buy now", &[], "Say reserve"),
        "undetermined low compared"
    );
}

#[test]
fn a_change_that_writes_a_failure_for_a_success_is_no_rewording() {
    let category = |old, new, description| {
        let record = failure(assertion("toHaveText", old, new));
        let [old, new] = [old, new].map(|text| format!("<p>{text}</p>"));
        let change = diff(&[("a.html", &old, &new)]);
        finding(&record, change, description)
            .verdict
            .category
            .to_string()
    };
    assert_eq!(category("Order sent", "Order failed", ""), "regression");
    assert_eq!(category("Order sent", "Order placed", ""), "stale_test");
    assert_eq!(category("Wrong code", "Invalid code", ""), "stale_test");
    assert_eq!(
        category(
            "Basket empty",
            "No orders",
            "Say no orders for an empty basket"
        ),
        "stale_test"
    );
}

#[test]
fn crlf_renames_binaries_quoted_paths_and_empty_files_are_ordinary() {
    let odd = "diff --git a/x.png b/x.png\nindex 1111111..2222222 100644\nBinary files a/x.png and b/x.png differ\n\
        diff --git a/old.js b/new.js\nsimilarity index 100%\nrename from old.js\nrename to new.js\n\
        diff --git a/empty b/empty\nnew file mode 100644\nindex 0000000..e69de29\n\
        diff --git \"a/caf\\303\\251 1.html\" \"b/caf\\303\\251 1.html\"\n--- \"a/caf\\303\\251 1.html\"\n+++ \"b/caf\\303\\251 1.html\"\n\
        @@ -7 +7 @@\n-<button>Buy now</button>\n\\ No newline at end of file\n+<button>Order</button>\n";
    for diff in [
        odd.to_owned(),
        format!("\u{feff}{}", odd.replace('\n', "\r\n")),
    ] {
        let quote = first_quote(&finding(&failure(click(BUY)), diff, "").verdict);
        assert_eq!(
            (quote.file.as_str(), quote.line, quote.text.as_str()),
            ("café 1.html", 7, "- <button>Buy now</button>")
        );
    }
    let padded = diff(&[("a.html ", "<button>Buy now</button>", "")]);
    assert_eq!(
        first_quote(&finding(&failure(click(BUY)), padded, "").verdict).file,
        "a.html"
    );
    assert_eq!(
        finding(&failure(click(BUY)), "\n".into(), "")
            .verdict
            .category,
        Undetermined
    );
    assert!(
        Index::new(&CodeChange {
            diff: "hello".into(),
            ..CodeChange::default()
        })
        .is_err()
    );
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn no_model_output_gets_past_the_veto(
        category in "stale_test|regression|Regression|flaky|environment|undetermined|[a-z_]{0,9}",
        file in "src/price\\.js|price\\.js:3|src/other\\.js|",
        control in "Buy now|Cancel|",
        aside in "| see other\\.ts| the \"Cancel\" button| the \"Buy now\" button",
        cut in 0..400usize,
    ) {
        let finding = finding(&failure(click(BUY)), diff(&[LOGIC]), "");
        let listed = |text: &String| if text.is_empty() { vec![] } else { vec![text.clone()] };
        let answer = serde_json::json!({
            "category": category,
            "summary": format!("PROSE{aside}"),
            "next_step": "PROSE",
            "files": listed(&file),
            "controls": listed(&control),
        });
        let answer = answer.to_string();
        let verdict = report::explain::conclude(finding.clone(), "m", Ok(&answer[..cut.min(answer.len())]));
        let is_sound = cut >= answer.len()
            && ["regression", "undetermined"].contains(&category.to_lowercase().as_str())
            && !format!("{file} {control} {aside}").contains("other")
            && !format!("{control} {aside}").contains("Cancel");
        prop_assert_ne!(verdict.category, StaleTest);
        prop_assert_eq!(&verdict.evidence, &finding.verdict.evidence);
        prop_assert_eq!(format!("{verdict:?}").contains("PROSE"), is_sound);
        prop_assert_eq!(verdict.note_text().contains("vetoed"), !is_sound);
    }

    #[test]
    fn any_source_and_selector_are_judged_without_a_panic(
        old in "(<|>|</|/>|<%|%>|\\{|\\}|\"|'|`|=|é|a|b |\n|//|<b>|<li |Buy now| id=){0,30}",
        new in "(<|>|\"|é|a|\n|<li |Buy now|<!--){0,20}",
        selector in "(getByText\\(|locator\\(|'|\"|/|\\\\|é|\\)|\\[|=|#|a|Buy now){0,10}",
    ) {
        for selector in [selector.as_str(), BUY] {
            let change = diff(&[LOGIC, ("a.jsx", &format!("{old}x"), &new)]);
            let verdict = finding(&failure(click(selector)), change, "").verdict;
            prop_assert!(!report::render::markdown(&[verdict]).contains(['<', '>']));
        }
    }
}
