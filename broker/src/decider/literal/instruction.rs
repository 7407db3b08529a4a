//! The few sentence forms that the literal decider follows.

use crate::attempt::{Aim, Subject, outside_quotes, quotations};
use crate::page::{Argument, Keys};
use decision_broker_proto::v1::Verb;
use lazy_regex::{Regex, regex};

#[derive(Debug, PartialEq)]
pub enum Instruction {
    /// Do one of `verbs` to the control called `name`.
    Act {
        verbs: &'static [Verb],
        name: String,
        argument: Option<Argument>,
    },
    /// An action that has no control.
    Plain {
        verb: Verb,
        argument: Option<Argument>,
    },
    Choose {
        option: String,
        field: Option<String>,
    },
    /// Keys, unless a control is called so: "Press Delete".
    Press {
        keys: Keys,
        name: String,
    },
    Drag {
        source: String,
        destination: String,
    },
    FillForm,
    Expect(String),
    ExpectOf {
        subject: Subject,
        text: String,
        is_whole: bool,
    },
}

/// The instructions in one part, or `None` if any of it would have to be guessed.
pub fn parse(part: &str, aim: &Aim) -> Option<Vec<Instruction>> {
    let part = part.trim_end_matches(['.', '!']);
    let act = |verbs, name: &str, argument| Instruction::Act { verbs, name: name.into(), argument };
    let plain = |verb, argument| Some(vec![Instruction::Plain { verb, argument }]);
    let value = |text: &str| (text.starts_with('{') || !quotations(text).is_empty()).then(|| aim.value(unquote(text)));
    let supplied = |names: &[String], text: &str| {
        let text = unquote(text).trim_matches(['{', '}']);
        names.iter().find(|name| name.eq_ignore_ascii_case(text)).cloned().map(Argument::Name)
    };

    if let Some(name) = supplied(&aim.actions, part) {
        return plain(Verb::Run, Some(name));
    }
    if let Some([text]) = read(regex!(r"(?i)^(?:expect|see|verify)(?: to see)? (\W_+\W|\{[\w.-]+\})$"), part) {
        return Some(vec![Instruction::Expect(unquote(text).into())]);
    }
    if regex!(r"(?i)^fill (?:in |out )?the form$").is_match(part) {
        return Some(vec![Instruction::FillForm]);
    }
    if let Some(instruction) = expectation_of_page(part).or_else(|| gesture(part)) {
        return Some(vec![instruction]);
    }
    if let Some([text, field]) = read(regex!(r"(?i)^(?:append (\W_+\W|\{[\w.-]+\})) to (?:the end of )?(.+)$"), part)
        .or_else(|| read(regex!(r"(?i)^add (\W_+\W|\{[\w.-]+\}) (?:to|at) the end of (.+)$"), part))
    {
        return Some(vec![act(&[Verb::Append], field, Some(value(text)?))]);
    }
    if let Some([field]) = read(regex!(r"(?i)^clear (.+)$"), part) {
        return Some(vec![act(&[Verb::Fill], field, Some(Argument::Text(String::new())))]);
    }
    if let Some([answer]) = read(regex!(r"(?i)^(accept|dismiss) the (?:dialog|alert|confirmation)$"), part) {
        return plain(if answer.eq_ignore_ascii_case("accept") { Verb::Accept } else { Verb::Dismiss }, None);
    }
    if let Some([list]) = read(regex!(r"(?i)^(?:type|enter) (.+)$"), part) {
        let pair = |pair| {
            let [text, field] = read(regex!(r"(?i)^(\W_+\W|\{[\w.-]+\}) (?:into|in|as) (.+)$"), pair)?;
            Some(act(&[Verb::Fill], field, Some(value(text)?)))
        };
        return pairs(list).into_iter().map(pair).collect();
    }
    if let Some([field, text]) = read(regex!(r"(?i)^fill (?:in )?(.+) with (\W_+\W|\{[\w.-]+\})$"), part) {
        return Some(vec![act(&[Verb::Fill], field, Some(value(text)?))]);
    }
    if let Some([file, field]) = read(regex!(r"(?i)^(?:upload|attach) (\S+) (?:to|into|in|as) (.+)$"), part) {
        return Some(vec![act(&[Verb::Upload], field, Some(supplied(&aim.files, file)?))]);
    }
    if let Some([option, field]) =
        read(regex!(r"(?i)^(?:choose|select|pick) (.+?)(?: (?:in|from|for|as) (.+))?$"), part)
    {
        let field = (!field.is_empty()).then(|| field.to_owned());
        return Some(vec![Instruction::Choose { option: unquote(option).into(), field }]);
    }
    let [verb, name] = read(
        regex!(r"(?i)^(click(?: on)?|press|tap|open|go to|visit|(?:un)?(?:check|tick)|hover(?: over)?) (.+)$"),
        part,
    )?;
    let verbs: &[Verb] = match verb.to_lowercase().as_str() {
        "open" | "go to" | "visit" if supplied(&aim.urls, name).is_some() => {
            return plain(Verb::Open, supplied(&aim.urls, name));
        }
        "check" | "tick" => &[Verb::Check],
        "uncheck" | "untick" => &[Verb::Uncheck],
        "hover" | "hover over" => &[Verb::Hover],
        _ => &[Verb::Click, Verb::Check, Verb::Uncheck],
    };
    Some(vec![act(verbs, name, None)])
}

/// "Expect the title "Home"", or "Check that the URL contains "/cart"".
fn expectation_of_page(part: &str) -> Option<Instruction> {
    let form = regex!(
        r"(?xi)^(?:(?:expect|see|verify|check|confirm)\ (?:that\ )?)?(?:the\ )?(?:page(?:'s)?\ )?(?:(?:has|to\ have)\ (?:the\ )?)?(title|url|address)
        (?:\ (?:to\ |should\ )?(be|is|equals?|reads?|contains?|includes?))?\ (\W_+\W|\{[\w.-]+\})$"
    );
    let [subject, relation, text] = read(form, part)?;
    let subject = if subject.eq_ignore_ascii_case("title") { Subject::Title } else { Subject::Url };
    let is_whole = regex!(r"(?i)^(be|is|equal|read)").is_match(relation);
    Some(Instruction::ExpectOf { subject, text: unquote(text).into(), is_whole })
}

/// Keys, clicks of other kinds, drags, and the browser's own buttons.
fn gesture(part: &str) -> Option<Instruction> {
    let act = |verbs, name: &str, argument| Some(Instruction::Act { verbs, name: name.into(), argument });
    if let Some([name, field]) = read(regex!(r"(?i)^(?:press|hit) (?:the )?(.+?)(?: key)?(?: (?:in|on) (.+))?$"), part)
        && let Some(keys) = Keys::parse(unquote(name))
    {
        // "Press Delete in the dialog" is as likely a button.
        let is_surely_key =
            keys.pressed.len() > 1 && keys.pressed.contains('+') || matches!(keys.pressed.as_str(), "Enter" | "Tab");
        match field {
            "" => return Some(Instruction::Press { keys, name: name.into() }),
            _ if is_surely_key => {
                return act(&[Verb::Press, Verb::Shortcut], field, Some(Argument::Text(keys.pressed)));
            }
            _ => {}
        }
    }
    if let Some([how, name]) =
        read(regex!(r"(?i)^(double|right|ctrl|control|cmd|command|shift)[ +-]?click (?:on )?(.+)$"), part)
    {
        let verbs: &[Verb] = match how.to_lowercase().as_str() {
            "double" => &[Verb::DoubleClick],
            "right" => &[Verb::RightClick],
            "shift" => &[Verb::ShiftClick],
            _ => &[Verb::ControlClick],
        };
        return act(verbs, name, None);
    }
    if let Some([field]) = read(regex!(r"(?i)^select all (?:the )?text in (.+)$"), part) {
        return act(&[Verb::Shortcut], field, Some(Argument::Text("ControlOrMeta+a".into())));
    }
    if let Some([source, destination]) = read(regex!(r"(?i)^drag (.+?) (?:onto|into|to) (.+)$"), part) {
        return Some(Instruction::Drag { source: source.into(), destination: destination.into() });
    }
    let [back, forward, _] = read(regex!(r"(?i)^(?:(go back)|(go forward)|(reload|refresh)(?: the page)?)$"), part)?;
    let verb = match (back, forward) {
        ("", "") => Verb::Reload,
        ("", _) => Verb::Forward,
        _ => Verb::Back,
    };
    Some(Instruction::Plain { verb, argument: None })
}

/// The pattern's groups, matched against the words outside quotes, in which quoted text reads `___`.
pub fn read<'a, const N: usize>(pattern: &Regex, text: &'a str) -> Option<[&'a str; N]> {
    let outside = outside_quotes(text);
    let found = pattern.captures(&outside)?;
    Some(std::array::from_fn(|at| found.get(at + 1).and_then(|group| text.get(group.range())).unwrap_or_default()))
}

pub fn unquote(text: &str) -> &str {
    match quotations(text).as_slice() {
        [inner] if inner.chars().count() + 2 == text.chars().count() => inner,
        _ => text,
    }
}

/// Splits "{a} into A, {b} into B and {c} into C".
fn pairs(list: &str) -> Vec<&str> {
    let outside = outside_quotes(list);
    let mut pairs = Vec::new();
    let mut from = 0;
    for joint in regex!(r#"(,? and |, )[{"“'‘]"#).captures_iter(&outside).filter_map(|found| found.get(1)) {
        pairs.push(&list[from..joint.start()]);
        from = joint.end();
    }
    pairs.push(&list[from..]);
    pairs
}
