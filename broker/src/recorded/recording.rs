//! The files that `tests/support/recordings.mjs` writes.

use base64::prelude::{BASE64_STANDARD, Engine};
use decision_broker_proto::v1;
use serde::{Deserialize, Deserializer, de::Error};
use std::fs;
use std::path::PathBuf;
use walkdir::WalkDir;

/// Cargo runs tests in the crate's folder.
const FOLDER: &str = "../tests/recorded";

pub const CURE: &str = "run `make record-pages`";

#[derive(Deserialize)]
pub struct Recording {
    #[serde(skip)]
    pub file: PathBuf,
    /// How many clicks the first menu has.
    pub offered: Option<usize>,
    pub cold: Pass,
    pub later: Pass,
    pub literal: Option<Pass>,
}

/// One attempt, which passed its `verify` in the browser.
#[derive(Deserialize)]
pub struct Pass {
    pub start: Encoded<v1::Start>,
    pub steps: Vec<RecordedStep>,
    pub verification: Encoded<v1::Verification>,
}

#[derive(Deserialize)]
pub struct RecordedStep {
    /// The page before the action, and what it became while the worker looked again.
    pub observations: Vec<Encoded<v1::Observation>>,
    pub description: String,
    pub action: Encoded<v1::Action>,
}

/// A message, written as protobuf in base64.
pub struct Encoded<M>(pub M);

impl<'de, M: prost::Message + Default> Deserialize<'de> for Encoded<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let bytes = BASE64_STANDARD.decode(text).map_err(D::Error::custom)?;
        M::decode(&*bytes).map(Encoded).map_err(D::Error::custom)
    }
}

impl Recording {
    pub fn all() -> Vec<Recording> {
        let entries = WalkDir::new(FOLDER).sort_by_file_name().into_iter();
        entries
            .map(|entry| entry.unwrap().into_path())
            .filter(|file| file.extension().is_some_and(|it| it == "json"))
            .map(Recording::read)
            .collect()
    }

    fn read(file: PathBuf) -> Recording {
        match serde_json::from_slice(&fs::read(&file).unwrap()) {
            Ok(recording) => Recording { file, ..recording },
            Err(error) => panic!("{} cannot be read ({error}): {CURE}", file.display()),
        }
    }
}
