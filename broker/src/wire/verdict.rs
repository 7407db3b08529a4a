//! Test records, changes and verdicts.

use super::words::{
    outcome, outcome_to_wire, phase, phase_to_wire, same_fields, test, test_to_wire,
};
use super::{effects, sighting, trial};
use decision_broker_engine::verdict::{
    CodeChange as Change, Evidence, Excuse, FailedTry, IntentEnding, ServerError, SourcePlace,
    StepRecord, TestRecord, Verdict,
};
use decision_broker_proto::v1 as wire;
use prost::Message;

/// What one part of a request for verdicts holds, far under the broker's limits.
const PART_BYTES: usize = 8 << 20;
const PART_ITEMS: usize = 50_000;
const PART_TESTS: usize = 2000;
const TEXTS_PER_ITEM: usize = 8;

/// How an intent ended, for records that do not say: those of the first release, and of a test that
/// used `intent` outside any step. Its error begins with a code, as in `intent app_error: …`.
pub fn intent_ending_in(error: &str) -> Option<IntentEnding> {
    error.lines().find_map(|line| {
        let line = line.strip_prefix("IntentError: ").unwrap_or(line);
        let (code, reason) = line.strip_prefix("intent ")?.split_once(": ")?;
        Some(IntentEnding {
            kind: code.parse().ok()?,
            reason: reason.into(),
        })
    })
}

pub fn record(record: wire::TestRecord) -> TestRecord {
    let phase = phase(record.phase());
    let told = outcome(record.intent_outcome()).map(|kind| IntentEnding {
        kind,
        reason: record.intent_reason,
    });
    let step_errors = record
        .steps
        .iter()
        .filter(|step| step.failed)
        .map(|step| &step.error);
    let coded = || {
        step_errors
            .chain([&record.error])
            .find_map(|error| intent_ending_in(error))
    };
    TestRecord {
        intent: told.or_else(coded),
        phase,
        trial: record.trial.and_then(trial::trial),
        test: test(record.test.unwrap_or_default()),
        passed: record.passed,
        failed: record.failed,
        error: record.error,
        steps: record.steps.into_iter().map(step).collect(),
        page: record.page,
        app_errors: record.app_errors,
        server_error: record.server_error.map(server_error),
        app_had_answered: record.app_had_answered,
        passed_unexpectedly: record.passed_unexpectedly,
        effects: record.effects.map(effects::test).map(Box::new),
        tries: record.tries,
        failed_tries: record.failed_tries.into_iter().map(failed_try).collect(),
        did_not_run: record.did_not_run,
        excuse: record.excuse.map(excuse),
    }
}

same_fields!(FailedTry, failed_try, failed_try_to_wire, { error, place, step, app_errors, effects, });

same_fields!(Excuse, excuse, excuse_to_wire, { failure_id, is_known, is_excused, reason, });

same_fields!(SourcePlace, source_place, source_place_to_wire, { file, line, });

same_fields!(ServerError, server_error, server_error_to_wire, { message, is_fatal, }, |from| {
    places: from.places.into_iter().map(source_place).collect(),
}, {
    places: from.places.into_iter().map(source_place_to_wire).collect(),
});

same_fields!(StepRecord, step, step_to_wire, {
    action, name, selector, sentence, failed, expected, actual, error, missing, file, line,
}, |from| {
    sighting: from.sighting.and_then(sighting::sighting).map(Box::new),
    failing_page: from.failing_page.map(sighting::failing_page),
    pick: None,
}, {
    sighting: from.sighting.map(|boxed| sighting::sighting_to_wire(*boxed)),
    failing_page: from.failing_page.map(sighting::failing_page_to_wire),
});

/// For a request with one change, and no trial.
pub fn record_to_wire(record: TestRecord) -> wire::TestRecord {
    let intent = record
        .intent
        .map(|intent| (outcome_to_wire(intent.kind), intent.reason));
    let (intent_outcome, intent_reason) = intent.unwrap_or_default();
    wire::TestRecord {
        test: Some(test_to_wire(record.test)),
        passed: record.passed,
        failed: record.failed,
        error: record.error,
        steps: record.steps.into_iter().map(step_to_wire).collect(),
        page: record.page,
        app_errors: record.app_errors,
        effects: record.effects.map(|boxed| effects::test_to_wire(*boxed)),
        change: 0,
        intent_outcome: intent_outcome.into(),
        intent_reason,
        phase: record.phase.map(phase_to_wire).unwrap_or_default().into(),
        trial: None,
        server_error: record.server_error.map(server_error_to_wire),
        app_had_answered: record.app_had_answered,
        passed_unexpectedly: record.passed_unexpectedly,
        tries: record.tries,
        failed_tries: record
            .failed_tries
            .into_iter()
            .map(failed_try_to_wire)
            .collect(),
        did_not_run: record.did_not_run,
        excuse: record.excuse.map(excuse_to_wire),
    }
}

/// The elements of a step's sighting and failing page.
pub fn count_elements(step: &wire::StepRecord) -> usize {
    let on_page = step.failing_page.iter().flat_map(|page| &page.elements);
    sighting::count_elements(on_page) + step.sighting.as_ref().map_or(0, sighting::count_sighted)
}

/// In order. A test that is heavier than a part is a part by itself.
pub fn in_parts(tests: impl Iterator<Item = wire::TestRecord>) -> Vec<Vec<wire::TestRecord>> {
    let mut parts: Vec<Vec<wire::TestRecord>> = Vec::new();
    let (mut bytes, mut items) = (0, 0);
    for test in tests {
        let elements: usize = test.steps.iter().map(count_elements).sum();
        let own_items =
            elements + effects::count(&test) + test.steps.len() + test.page.len() / TEXTS_PER_ITEM;
        let own_bytes = test.encoded_len();
        (bytes, items) = (bytes + own_bytes, items + own_items);
        let is_light = bytes <= PART_BYTES && items <= PART_ITEMS;
        match parts.last_mut() {
            Some(part) if is_light && part.len() < PART_TESTS => part.push(test),
            _ => {
                (bytes, items) = (own_bytes, own_items);
                parts.push(vec![test]);
            }
        }
    }
    parts
}

same_fields!(Change, change, change_to_wire, {
    diff, description, base_commit, mentions, imports, test_files, test_paths,
});

fn evidence(evidence: &Evidence) -> wire::Evidence {
    let quote = evidence.quote.clone().unwrap_or_default();
    wire::Evidence {
        kind: evidence.kind().to_string(),
        file: quote.file,
        line: quote.line,
        quote: quote.text,
        detail: evidence.to_string(),
    }
}

pub fn verdict(verdict: &Verdict) -> wire::Verdict {
    wire::Verdict {
        tests: verdict.tests.iter().cloned().map(test_to_wire).collect(),
        category: verdict.category.to_string(),
        confidence: verdict.confidence.to_string(),
        summary: verdict.summary.clone(),
        evidence: verdict.evidence.iter().map(evidence).collect(),
        next_step: verdict.next_step.to_string(),
        story: verdict.story.clone(),
        decided_by: verdict.decided_by().into(),
        note: verdict.note_text(),
        patch: verdict.patch.clone().map(trial::patch_to_wire),
        question: verdict.question.clone().map(trial::patch_to_wire),
    }
}
