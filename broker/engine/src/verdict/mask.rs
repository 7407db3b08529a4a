//! Takes what a test typed out of its record. The reporter does the same before it sends a record,
//! so the cases in `tests/cases/masking.json` run against both.

use super::record::TestRecord;
use crate::language::names::holds_secret;
use crate::language::playwright::action::reads_value;
use crate::text::single_spaced;
use aho_corasick::{AhoCorasick, BuildError, MatchKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const HIDDEN: &str = "••••";
/// A shorter value is masked only alone or in quotes, or it would blot out every number.
const MIN_LENGTH: usize = 4;

/// What JavaScript's `encodeURIComponent` escapes, and what its `encodeURI` does.
const COMPONENT: &AsciiSet = &unescaping(NON_ALPHANUMERIC, b"-_.!~*'()");
const URI: &AsciiSet = &unescaping(COMPONENT, b";/?:@&=+$,#");

const fn unescaping(set: &AsciiSet, marks: &[u8]) -> AsciiSet {
    match marks {
        [] => set.union(AsciiSet::EMPTY),
        [mark, rest @ ..] => unescaping(&set.remove(*mark), rest),
    }
}

fn in_json(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].into()
}

fn in_ascii(json: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).into(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escape).collect()
}

fn with_lower_hex(url: &str) -> String {
    let mut lower = url.to_owned();
    for (at, _) in url.match_indices('%') {
        if let Some(code) = lower.get_mut(at..at + 3) {
            code.make_ascii_lowercase();
        }
    }
    lower
}

/// The ways in which a page, a URL or an error may write the value.
fn spellings(value: &str) -> Vec<String> {
    let json = in_json(value);
    let urls = [
        form_urlencoded::byte_serialize(value.as_bytes()).collect(),
        utf8_percent_encode(value, COMPONENT).to_string(),
        utf8_percent_encode(value, URI).to_string(),
    ];
    let mut spellings = vec![value.into(), single_spaced(value)];
    spellings.extend(urls.iter().map(|url| with_lower_hex(url)));
    spellings.extend(urls);
    spellings.extend([
        in_ascii(&json),
        json.replace('/', "\\/"),
        in_json(&json),
        json,
    ]);
    spellings
}

struct Masker<'a> {
    typed: Vec<&'a str>,
    search: AhoCorasick,
    /// For each of the search's patterns.
    masks: Vec<String>,
}

impl<'a> Masker<'a> {
    fn new(typed: &'a [String]) -> Result<Self, BuildError> {
        let typed: Vec<&str> = typed
            .iter()
            .map(String::as_str)
            .filter(|value| !value.trim().is_empty())
            .collect();
        let mut patterns = Vec::new();
        let mut masks = Vec::new();
        for value in &typed {
            let is_short = value.encode_utf16().count() < MIN_LENGTH;
            let quotes: &[&str] = if is_short { &["\"", "'"] } else { &[""] };
            for quote in quotes {
                patterns.extend(spellings(&format!("{quote}{value}{quote}")));
                masks.resize(patterns.len(), format!("{quote}{HIDDEN}{quote}"));
            }
        }
        let mut builder = AhoCorasick::builder();
        let search = builder
            .match_kind(MatchKind::LeftmostLongest)
            .build(patterns)?;
        Ok(Masker {
            typed,
            search,
            masks,
        })
    }

    fn mask(&self, text: &mut String) {
        let is_typed = self.typed.contains(&text.as_str());
        *text = if is_typed {
            HIDDEN.into()
        } else {
            self.search.replace_all(text, &self.masks)
        };
    }
}

impl TestRecord {
    /// Fails only if the values are too many to search for.
    pub fn masked(mut self, typed: &[String]) -> Result<Self, BuildError> {
        let masker = Masker::new(typed)?;
        let mut texts = vec![&mut self.error];
        texts.extend(self.page.iter_mut().chain(&mut self.app_errors));
        texts.extend(self.intent.iter_mut().map(|intent| &mut intent.reason));
        for step in &mut self.steps {
            let compares_secret = reads_value(&step.action) && holds_secret(&step.selector);
            for compared in [&mut step.expected, &mut step.actual].into_iter().flatten() {
                if compares_secret && !compared.is_empty() {
                    *compared = HIDDEN.into();
                }
                texts.push(compared);
            }
            texts.extend([
                &mut step.name,
                &mut step.selector,
                &mut step.sentence,
                &mut step.error,
            ]);
            texts.extend(&mut step.missing);
        }
        for text in texts {
            masker.mask(text);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::StepRecord;
    use serde_json::Value;

    fn cases(kind: &str) -> Vec<Value> {
        let text = include_str!("../../../../tests/cases/masking.json");
        serde_json::from_str::<Value>(text).unwrap()[kind]
            .as_array()
            .unwrap()
            .clone()
    }

    #[test]
    fn typed_values_are_masked_as_the_reporter_masks_them() {
        for case in cases("texts") {
            let typed: Vec<String> = serde_json::from_value(case["typed"].clone()).unwrap();
            let record = TestRecord {
                error: case["text"].as_str().unwrap().into(),
                ..TestRecord::default()
            };
            assert_eq!(record.masked(&typed).unwrap().error, case["masked"]);
        }
    }

    #[test]
    fn the_value_of_a_secret_field_is_hidden_though_nobody_typed_it() {
        for case in cases("fields") {
            let step = StepRecord {
                action: "toHaveValue".into(),
                selector: case["selector"].as_str().unwrap().into(),
                actual: Some("shown".into()),
                ..StepRecord::default()
            };
            let record = TestRecord {
                steps: vec![step],
                ..TestRecord::default()
            };
            let actual = record.masked(&[]).unwrap().steps.remove(0).actual;
            assert_eq!(actual.unwrap() == HIDDEN, case["isHidden"], "{case}");
        }
    }
}
