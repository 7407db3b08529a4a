//! The messages that put a scripted action into words.

use super::page::observation;
use super::words::verb;
use decision_broker_engine::convert::phrase::{LocatorTraits, Obstacle, Phrase, Scripted};
use decision_broker_engine::protocol::Observation;
use decision_broker_proto::v1 as wire;

/// Nothing if the verb is unknown.
pub fn scripted(request: wire::PhraseActionRequest) -> Option<(Observation, Scripted)> {
    let verb = verb(request.verb())?;
    let locator = request.locator.unwrap_or_default();
    let scripted = Scripted {
        verb,
        target: request.target.map(|node| node as usize),
        destination: request.destination.map(|node| node as usize),
        argument: request.argument,
        inputs: request.inputs,
        locator: LocatorTraits {
            terms: locator.terms,
            is_exact: locator.is_exact,
            is_positional: locator.is_positional,
        },
    };
    let seen = observation(request.observation.unwrap_or_default());
    Some((seen, scripted))
}

pub fn phrased(phrased: Result<Phrase, Obstacle>) -> wire::PhraseActionResponse {
    let mut response = wire::PhraseActionResponse::default();
    match phrased {
        Ok(phrase) => (response.part, response.value_name) = (phrase.part, phrase.value_name),
        Err(obstacle) => response.set_obstacle(match obstacle {
            Obstacle::Gesture => wire::PhraseObstacle::Gesture,
            Obstacle::Unseen => wire::PhraseObstacle::Unseen,
            Obstacle::Ambiguous => wire::PhraseObstacle::Ambiguous,
            Obstacle::NotOffered => wire::PhraseObstacle::NotOffered,
        }),
    }
    response
}
