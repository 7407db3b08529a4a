//! How a test failed, as hashes: a result keeps them, and holds no text.

use super::{StepRecord, TestRecord};
use crate::hash::{digest, short_hex};
use crate::text::token::references;
use crate::text::words::words;
use crate::verdict::playwright::error;
use strum::IntoStaticStr;

const MAX_SIGNATURES: usize = 50;

/// The names are hashed, so they may not change.
#[derive(IntoStaticStr)]
enum StepFailureKind {
    /// The network, the disk or the browser.
    Outside,
    Several,
    Missing,
    /// The element is there, and is not as the step needs it.
    Unfit,
    /// The step has no locator.
    Other,
}

fn kind(selector: &str, error: &str) -> StepFailureKind {
    let was_received = || error::comparison(error).is_some_and(|found| found.actual.is_some());
    match () {
        _ if error::outside_cause(error).is_some() => StepFailureKind::Outside,
        _ if error::found_several(error) => StepFailureKind::Several,
        _ if selector.is_empty() => StepFailureKind::Other,
        _ if error::found_one(error) || was_received() => StepFailureKind::Unfit,
        _ => StepFailureKind::Missing,
    }
}

/// Without ids, ports and durations, which differ between two runs that fail alike.
pub(crate) fn lasting(text: &str) -> String {
    let lasts = |word: &String| references(word).next().is_none();
    words(text).filter(lasts).collect::<Vec<_>>().join(" ")
}

fn signature(record: &TestRecord, step: &StepRecord) -> String {
    let own = Some(step.error.as_str()).filter(|own| !own.is_empty());
    let error = error::without_colours(own.unwrap_or(&record.error));
    let selector = match step.selector.as_str() {
        "" => error::locator(&error).unwrap_or_default(),
        selector => selector,
    };
    let subject = match selector {
        "" => error::first_lines(&error).next().unwrap_or_default(),
        selector => selector,
    };
    let ending = record.intent.as_ref().map(|intent| intent.kind.to_string());
    let parts = [
        step.action.clone(),
        lasting(&step.name),
        lasting(subject),
        lasting(step.expected.as_deref().unwrap_or_default()),
        <&str>::from(kind(selector, &error)).into(),
        ending.unwrap_or_default(),
        record.app_errors.is_empty().to_string(),
    ];
    short_hex(digest(&parts.each_ref().map(String::as_bytes)))
}

/// One for each failed step, or else for the test's error. None if the record says neither.
pub fn failure_signatures(record: &TestRecord) -> Vec<String> {
    let failed = record.steps.iter().filter(|step| step.failed);
    let mut signatures: Vec<String> = failed.map(|step| signature(record, step)).collect();
    if signatures.is_empty() && !record.error.is_empty() {
        signatures.push(signature(record, &StepRecord::default()));
    }
    signatures.sort_unstable();
    signatures.dedup();
    if signatures.len() > MAX_SIGNATURES {
        return vec![short_hex(digest(&[signatures.concat().as_bytes()]))];
    }
    signatures
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(selector: &str, error: &str) -> Vec<String> {
        let step = StepRecord {
            action: "click".into(),
            selector: selector.into(),
            error: error.into(),
            failed: true,
            ..StepRecord::default()
        };
        failure_signatures(&TestRecord {
            steps: vec![step],
            ..TestRecord::default()
        })
    }

    #[test]
    fn a_signature_is_the_step_and_the_kind_of_failure() {
        let missing = "Timeout 5000ms exceeded.\nCall log:\n - waiting for it";
        let base = of("getByText('Order 10231')", missing);
        assert_eq!(
            base,
            of("getByText('Order 20977')", &missing.replace('5', "9"))
        );
        for (selector, error) in [
            ("getByText('Pay')", missing),
            ("getByText('Order 10231')", "strict mode violation"),
            (
                "getByText('Order 10231')",
                "Timeout\n - locator resolved to <a>",
            ),
        ] {
            assert_ne!(base, of(selector, error), "{error}");
        }
        assert_ne!(
            of("", "Test timeout of 30000ms exceeded."),
            of("", "Error: no stock")
        );
        assert!(failure_signatures(&TestRecord::default()).is_empty());
    }
}
