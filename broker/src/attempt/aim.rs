//! What the test wants: the checked aim, its ordered parts, and what each part may type.

use super::Purpose;
use crate::page::{Argument, Supplies};
use decision_broker_proto::v1::{Start, Verb};
use lazy_regex::{regex, regex_is_match};
use std::collections::HashSet;
use std::ops::Range;

pub const MAX_AIM_BYTES: usize = 8000;
pub const MAX_PARTS: usize = 64;
pub const MAX_NAMES: usize = 100;
const MAX_NAME_BYTES: usize = 100;

/// Words that begin a new clause after a comma. Those before the gap also do so after "and"; the rest are too
/// common in labels such as "Save and continue".
const VERBS: [&str; 2] = [
    "add attach change check choose clear click confirm create delete drag enter expect fill go hover invite log open \
     pick press remove rename save scroll search select set sign submit switch tick turn type uncheck untick upload verify",
    "accept apply buy cancel close continue dismiss edit find make move pay place put return see send update visit wait",
];
const LEAD_INS: &str = "after as at before for from if in inside on once to under using when while with within without";

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum AimError {
    #[error("the aim is empty; say in words what the test should do")]
    Empty,
    #[error("part {0} of the aim is empty; remove it")]
    EmptyPart(usize),
    #[error("set `aim` or `parts`, not both")]
    Both,
    #[error("the aim and its criteria pass {MAX_AIM_BYTES} bytes or {MAX_PARTS} parts; split it over several intents")]
    TooLong,
    #[error("the aim names {{{0}}}, which has no value; add it to inputs, secrets, files or urls")]
    NoValue(String),
    #[error("the test supplies more than {MAX_NAMES} named values and actions; pass only those that the aim needs")]
    TooManyNames,
    #[error("the name {0} is given twice, or is not 1 to {MAX_NAME_BYTES} bytes long; rename it")]
    BadName(String),
}

#[derive(Debug)]
pub struct Aim {
    /// Never empty.
    pub parts: Vec<String>,
    pub success: Vec<String>,
    /// Inputs, then secrets.
    pub inputs: Vec<String>,
    pub secrets: Vec<String>,
    pub files: Vec<String>,
    pub urls: Vec<String>,
    pub actions: Vec<String>,
    pub verify: bool,
    pub allow_errors: bool,
    pub fail_on_page_error: bool,
    verbs: Vec<Verb>,
    /// For each part, whether the author wrote the `{name}` of an input in it.
    names_inputs: Vec<bool>,
}

impl Aim {
    pub fn new(start: &Start) -> Result<Self, AimError> {
        let bytes = start.aim.len() + start.parts.iter().chain(&start.success).map(|it| it.len() + 1).sum::<usize>();
        if bytes > MAX_AIM_BYTES {
            return Err(AimError::TooLong);
        }
        let parts = match (start.aim.trim(), start.parts.as_slice()) {
            (aim, []) => split(aim),
            ("", parts) => parts.iter().map(|part| part.trim().to_owned()).collect(),
            _ => return Err(AimError::Both),
        };
        match parts.iter().position(String::is_empty) {
            _ if parts.iter().all(String::is_empty) => return Err(AimError::Empty),
            _ if parts.len() > MAX_PARTS => return Err(AimError::TooLong),
            Some(at) => return Err(AimError::EmptyPart(at + 1)),
            None => {}
        }
        let values: Vec<&String> =
            [&start.inputs, &start.secrets, &start.files, &start.urls].into_iter().flatten().collect();
        if values.len() + start.actions.len() > MAX_NAMES {
            return Err(AimError::TooManyNames);
        }
        for names in [values.clone(), start.actions.iter().collect()] {
            for (at, name) in names.iter().enumerate() {
                if name.is_empty() || name.len() > MAX_NAME_BYTES || names[..at].contains(name) {
                    return Err(AimError::BadName(crate::words::quote(name)));
                }
            }
        }
        let has_no_value = |name: &&str| !values.iter().any(|value| value == name);
        if let Some(name) = parts.iter().chain(&start.success).flat_map(|text| placeholders(text)).find(has_no_value) {
            return Err(AimError::NoValue(name.into()));
        }
        let inputs: Vec<String> = start.inputs.iter().chain(&start.secrets).cloned().collect();
        Ok(Aim {
            names_inputs: names_inputs(&parts, &inputs, &start.spelled_out),
            parts,
            success: start.success.clone(),
            inputs,
            secrets: start.secrets.clone(),
            files: start.files.clone(),
            urls: start.urls.clone(),
            actions: start.actions.clone(),
            verify: start.verify,
            allow_errors: start.allow_errors,
            fail_on_page_error: start.fail_on_page_error,
            verbs: start.verbs().take(MAX_NAMES).collect(),
        })
    }

    /// The last part is never a mere setting: an aim has to end in something that is judged.
    pub fn purpose(&self, part: usize) -> Purpose {
        match Purpose::of(&self.parts[part]) {
            Purpose::Setting if part + 1 == self.parts.len() => Purpose::Task,
            purpose => purpose,
        }
    }

    /// A part in which the author names inputs may type only those, and what it spells out or quotes itself.
    pub fn supplies(&self, part: usize) -> Supplies<'_> {
        let text = self.parts[part].as_str();
        let is_allowed = |input: &&String| !self.names_inputs[part] || text.contains(&format!("{{{input}}}"));
        let mut quoted = quotations(text);
        if !self.names_inputs[part] && quoted.is_empty() {
            // Text that holds an input stays with the part that names that input.
            quoted = self.parts.iter().flat_map(|part| quotations(part)).filter(|text| !text.contains('{')).collect();
        }
        let mut values: Vec<Argument> = self.inputs.iter().filter(is_allowed).cloned().map(Argument::Name).collect();
        for value in quoted.into_iter().map(|text| self.value(text)).take(MAX_NAMES) {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        Supplies {
            part: text,
            values,
            secrets: &self.secrets,
            files: &self.files,
            urls: &self.urls,
            actions: &self.actions,
            verbs: &self.verbs,
        }
    }

    /// `{name}` is the input of that name; anything else is text.
    pub fn value(&self, text: &str) -> Argument {
        match self.inputs.iter().find(|name| text == format!("{{{name}}}")) {
            Some(name) => Argument::Name(name.clone()),
            None => Argument::Text(text.into()),
        }
    }

    pub fn text(&self) -> String {
        self.parts.join("; ")
    }
}

/// `spelled_out` numbers the `{name}`s that the worker put in place of a value.
fn names_inputs(parts: &[String], inputs: &[String], spelled_out: &[u32]) -> Vec<bool> {
    let spelled_out: HashSet<&u32> = spelled_out.iter().take(MAX_AIM_BYTES).collect();
    let mut names = vec![false; parts.len()];
    let masks = parts
        .iter()
        .enumerate()
        .flat_map(|(part, text)| regex!(r"\{([^{}]+)\}").captures_iter(text).map(move |found| (part, found)));
    for (number, (part, found)) in (0..).zip(masks) {
        names[part] |= !spelled_out.contains(&number) && inputs.iter().any(|input| *input == found[1]);
    }
    names
}

fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    regex!(r"\{([\p{L}_][\w.-]*)\}").captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// The spans between quotation marks. An apostrophe inside a word opens and closes nothing.
fn quoted_spans(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    regex!(r#"(?s)"([^"]*)"|“([^”]*)”|«([^»]*)»|`([^`]*)`|\B['‘](.+?)['’]\B"#)
        .captures_iter(text)
        .filter_map(|found| found.iter().skip(1).flatten().next().map(|inner| inner.range()))
}

pub fn quotations(text: &str) -> Vec<&str> {
    quoted_spans(text).map(|span| &text[span]).filter(|inner| !inner.is_empty()).collect()
}

/// The text with what it quotes blanked out, byte for byte, so that a pattern finds only the words around the quotes.
pub fn outside_quotes(text: &str) -> String {
    let mut outside = text.to_owned();
    for span in quoted_spans(text) {
        outside.replace_range(span.clone(), &"_".repeat(span.len()));
    }
    outside
}

/// Splits at sentences and clauses outside quotes.
fn split(aim: &str) -> Vec<String> {
    let listed = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let is_verb = |word: &str| VERBS.iter().any(|list| listed(list, word));
    let first_word =
        |text: &str| text.split(|c: char| !c.is_alphanumeric() && c != '{').next().unwrap_or("").to_owned();
    let outside = outside_quotes(aim);
    let mut parts = Vec::new();
    let mut from = 0;
    let joints = regex!(r"(?:[.!?;]\s+|\s*\n\s*|,\s+|\s+)(?:[Aa]nd\s+)?(?:(?:[Tt]hen|[Ff]inally|[Aa]fter that),?\s+)?");
    for joint in joints.find_iter(&outside).filter(|joint| !joint.as_str().trim_matches([' ', '\t']).is_empty()) {
        let (clause, next) = (&outside[from..joint.start()], first_word(&outside[joint.end()..]));
        let mark = joint.as_str();
        let only_leads_in = listed(LEAD_INS, &first_word(clause).to_lowercase()) && !clause.contains(',');
        let breaks = if regex_is_match!(r"[!?;]|then|finally|after that", mark) {
            true
        } else if mark.starts_with('.') {
            let abbreviated = regex_is_match!(r"\b(\p{L}|Mrs?|Ms|Dr|St|No|Inc|Ltd|etc|vs)$", clause);
            !abbreviated || is_verb(&next.to_lowercase()) || mark.contains("Then")
        } else if mark.contains('\n') {
            !only_leads_in && is_verb(&next.to_lowercase())
        } else {
            !only_leads_in && if mark.starts_with(',') { is_verb(&next) } else { listed(VERBS[0], &next) }
        };
        if breaks {
            parts.push(&aim[from..joint.start()]);
            from = joint.end();
        }
    }
    parts.push(aim[from..].trim_end_matches(['.', ';']));
    parts.into_iter().map(str::trim).filter(|part| part.contains(char::is_alphanumeric)).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn an_aim_splits_at_sentences_and_clauses_outside_quotes() {
        let cases: &[(&str, &[&str])] = &[
            (
                "Open General, type {name} into Name, then click Save Changes",
                &["Open General", "type {name} into Name", "click Save Changes"],
            ),
            ("Type \"Hi. Then, click\" into Note. Send it.", &["Type \"Hi. Then, click\" into Note", "Send it"]),
            ("Sign in with {email}, {password} and {code}", &["Sign in with {email}, {password} and {code}"]),
            (
                "In the Billing card, click Edit and type 'it's 4.5; ok' there",
                &["In the Billing card, click Edit", "type 'it's 4.5; ok' there"],
            ),
            (
                "Invite Dr. Smith. Choose plan B. Click Save and continue",
                &["Invite Dr. Smith", "Choose plan B", "Click Save and continue"],
            ),
            ("Open Ada's page; open Bob's page\r\n\r\nSave", &["Open Ada's page", "open Bob's page", "Save"]),
        ];
        for (aim, parts) in cases {
            assert_eq!(split(aim), *parts);
        }
    }

    #[test]
    fn a_part_that_names_inputs_may_type_only_those() {
        let inputs = vec!["old".into(), "new".into()];
        let aim = Aim::new(&Start { aim: "Sign in with {new}. Go on".into(), inputs, ..Start::default() }).unwrap();
        assert_eq!(aim.supplies(0).values, [Argument::Name("new".into())]);
        assert_eq!(aim.supplies(1).values.len(), 2);
    }

    #[test]
    fn a_value_that_the_author_spelled_out_restricts_nothing() {
        let inputs = vec!["email".into(), "password".into(), "old".into()];
        let aim = "Sign in with the password {password}. Sign in as {email} with {password}".into();
        let aim = Aim::new(&Start { aim, inputs, spelled_out: vec![0, 1], ..Start::default() }).unwrap();
        assert_eq!((aim.supplies(0).values.len(), aim.supplies(1).values.len()), (3, 2));
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn splitting_keeps_every_quotation_whole(around in "([a-zé]{1,5}[,.;]? |then |and click ){0,6}", inner in "[a-zé .,;]{1,20}") {
            let parts = split(&format!("{around}type \"{inner}\" {around}"));
            prop_assert!(parts.iter().any(|part| quotations(part) == [inner.as_str()]), "{parts:?}");
        }

        #[test]
        fn any_text_splits_without_a_panic(aim in "[\\PC\"'“”.,\n ]{0,60}") {
            prop_assert!(split(&aim).iter().all(|part| aim.contains(part.as_str())));
        }
    }
}
