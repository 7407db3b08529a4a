//! The messages of an attempt.

use super::page::{observation, trouble};
use super::words::{test, verb, verb_to_wire};
use super::write::writes;
use decision_broker_engine::attempt::{Breach, Event, Expected, LateEffects, Resume};
use decision_broker_engine::decider::Candidate;
use decision_broker_engine::protocol::{
    Action, Argument, Names, RouteMode, Spot, Start, Verification,
};
use decision_broker_engine::text::label;
use decision_broker_proto::v1 as wire;
use decision_broker_proto::v1::attempt_request::Message;
use std::time::Duration;

pub fn start(start: wire::Start) -> Start {
    let commit = start.run.as_ref().map_or("", |run| &run.commit);
    let named = start.test.clone().filter(|test| !test.title.is_empty());
    Start {
        test: named
            .map(|named| test(named).full_name())
            .unwrap_or_default(),
        version: match commit {
            "" => String::new(),
            _ => label(&format!("{commit} {}", start.uncommitted), 200),
        },
        routes: match start.routes() {
            wire::RouteMode::Unspecified => RouteMode::Heal,
            wire::RouteMode::Strict => RouteMode::Strict,
            wire::RouteMode::Off => RouteMode::Off,
        },
        verbs: start.verbs().filter_map(verb).collect(),
        aim: start.aim,
        parts: start.parts,
        success: start.success,
        names: Names {
            inputs: start.inputs,
            secrets: start.secrets,
            files: start.files,
            urls: start.urls,
            actions: start.actions,
        },
        verify: start.verify,
        verified_parts: start.verified_parts,
        allow_errors: start.allow_errors,
        fail_on_page_error: start.fail_on_page_error,
        max_steps: start.max_steps,
        timeout: start
            .timeout_ms
            .map(|time| Duration::from_millis(time.into())),
        url: start.url,
        occurrence: start.occurrence,
        confinement: start.confinement,
        spelled_out: start.spelled_out,
        values_tag: start.values_tag,
        ignored_writes: start.ignored_writes,
    }
}

pub fn late_effects(request: wire::JudgeLateEffectsRequest) -> LateEffects {
    LateEffects {
        sent: writes(request.sent),
        answered: writes(request.answered),
        page: request.page.map(observation),
    }
}

pub fn resume(resume: wire::Resume) -> Resume {
    Resume {
        history: resume.history,
        first: resume.first.map(observation),
        previous: resume.previous.map(observation),
    }
}

pub fn out_of_order(expected: Expected, message: &Message) -> Breach {
    let got = match message {
        Message::Start(_) => "start",
        Message::Observation(_) => "observation",
        Message::Verification(_) => "verification",
        Message::GiveUp(_) => "give_up",
    };
    Breach::OutOfOrder { expected, got }
}

/// A message after the first.
pub fn event(message: Message, expected: Expected) -> Result<Event, Breach> {
    Ok(match message {
        Message::Start(_) => return Err(out_of_order(expected, &message)),
        Message::Observation(seen) => Event::Observed(Box::new(observation(seen))),
        Message::Verification(found) => Event::Verified(Verification {
            passed: found.passed,
            detail: found.detail,
            troubles: found.troubles.into_iter().map(trouble).collect(),
        }),
        Message::GiveUp(give_up) if give_up.is_error => Event::WorkerFailed(give_up.reason),
        Message::GiveUp(give_up) => Event::GaveUp(give_up.reason),
    })
}

fn target(spot: Spot) -> wire::Target {
    wire::Target {
        node: spot.node as u32,
        scope: spot.scope as u32,
        anchors: spot.anchors.into_iter().map(|node| node as u32).collect(),
    }
}

pub fn action(action: Action) -> wire::Action {
    wire::Action {
        verb: verb_to_wire(action.verb).into(),
        target: action.target.map(target),
        destination: action.destination.map(target),
        argument: action.argument.map(|argument| match argument {
            Argument::Name(name) => wire::action::Argument::Name(name),
            Argument::Text(text) => wire::action::Argument::Text(text),
            Argument::Tab(tab) => wire::action::Argument::Tab(tab),
            Argument::WaitMs(time) => wire::action::Argument::WaitMs(time),
        }),
        seek: action.seek,
        resolve: action.resolve,
        verify_part: action.verify_part.map(|part| part as u32),
    }
}

pub fn candidates(candidates: Vec<Candidate>) -> Vec<wire::Candidate> {
    let convert = |Candidate {
                       description,
                       probability,
                   }| wire::Candidate {
        description,
        probability,
    };
    candidates.into_iter().map(convert).collect()
}
