//! What a change did to elements, apart from their texts and names.

use super::diff::{Age, File, Hunk, HunkId, hunks_of};
use super::source::element::{SourceElement, TagState};
use super::source::files::{FileKind, substance};
use crate::text::template::HOLE;
use crate::verdict::markup::{is_shown, is_test_id};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

const MAX_SHAPES: usize = 2000;
/// How much of an element's content tells it from the others.
const SIGNATURE: usize = 120;

/// An element that kept its content or its name, and has another tag or role.
pub struct Retag {
    pub hunk: HunkId,
    pub old: TagState,
    pub new: TagState,
    /// On the new side.
    pub opening: Range<usize>,
    /// Its text may be any, since code gives it.
    pub has_any_text: bool,
}

/// A hunk has more elements of one tag than before, or fewer.
pub struct Surplus {
    pub hunk: HunkId,
    pub state: TagState,
    pub is_item: bool,
    pub by: i64,
    /// Of one of them, on the side that has more.
    pub opening: Range<usize>,
}

#[derive(Default)]
pub struct Shapes {
    pub retags: Vec<Retag>,
    pub surpluses: Vec<Surplus>,
    /// The new openings of options that have other values than before.
    pub revalued: Vec<(HunkId, Range<usize>)>,
}

impl Shapes {
    pub fn of(files: &[File]) -> Self {
        let mut shapes = Shapes::default();
        for (id, hunk) in hunks_of(files, |file| file.kind == FileKind::Source) {
            shapes.retags.extend(retags(id, hunk));
            shapes.surpluses.extend(surpluses(id, hunk));
            shapes.revalued.extend(revalued(id, hunk));
        }
        shapes.retags.truncate(MAX_SHAPES);
        shapes.surpluses.truncate(MAX_SHAPES);
        shapes
    }
}

fn touched(hunk: &Hunk, age: Age) -> impl Iterator<Item = &SourceElement> {
    let side = hunk.side(age);
    let elements = side.tree().0.iter();
    elements.filter(|element| side.changed_line(element.opening.clone()).is_some())
}

fn signatures(element: &SourceElement, source: &str) -> Vec<String> {
    let content: String = substance(&source[element.content.clone()])
        .take(SIGNATURE)
        .collect();
    let is_naming =
        |name: &str| is_test_id(name) || is_shown(name) || name == "id" || name == "name";
    let names = element
        .attributes
        .iter()
        .filter(|(name, value)| is_naming(name) && !value.contains(HOLE));
    let names = names.map(|(name, value)| format!("{name}={value}"));
    names
        .chain((!content.is_empty()).then_some(content))
        .collect()
}

fn retags(id: HunkId, hunk: &Hunk) -> Vec<Retag> {
    let mut successors: HashMap<String, Vec<&SourceElement>> = HashMap::new();
    for new in touched(hunk, Age::New) {
        for signature in signatures(new, &hunk.new.text) {
            successors.entry(signature).or_default().push(new);
        }
    }
    let retag = |old: &SourceElement| {
        let signatures = signatures(old, &hunk.old.text);
        let alike = signatures
            .iter()
            .find_map(|signature| successors.get(signature))?;
        let is_same = |new: &&SourceElement| {
            new.state.tag == old.state.tag && new.state.role == old.state.role
        };
        let new = alike
            .first()
            .filter(|_| !alike.iter().take(50).any(is_same))?;
        let content = &hunk.old.text[old.content.clone()];
        Some(Retag {
            hunk: id,
            old: old.state.clone(),
            new: new.state.clone(),
            opening: new.opening.clone(),
            has_any_text: content.is_empty()
                || content
                    .bytes()
                    .take(4 * SIGNATURE)
                    .any(|mark| b"{%".contains(&mark)),
        })
    };
    let mut retags: Vec<Retag> = touched(hunk, Age::Old).filter_map(retag).collect();
    retags.extend(recreated(id, hunk));
    retags
}

/// Where code creates one element with another tag than before.
fn recreated(id: HunkId, hunk: &Hunk) -> Option<Retag> {
    let created = |age| {
        let side = hunk.side(age);
        let mut all = side
            .changed_lines()
            .filter_map(|(start, line)| Some((start, TagState::created_in(line)?)));
        all.next().filter(|_| all.next().is_none())
    };
    let ((_, old), (start, new)) = created(Age::Old).zip(created(Age::New))?;
    (old != new).then_some(Retag {
        hunk: id,
        old,
        new,
        opening: start..start + 1,
        has_any_text: true,
    })
}

/// Where options only came or went, none took another's place.
fn revalued(id: HunkId, hunk: &Hunk) -> Option<(HunkId, Range<usize>)> {
    let [old, new] = [Age::Old, Age::New].map(|age| {
        let source = &hunk.side(age).text;
        let options = touched(hunk, age).filter(|element| element.state.role == "option");
        Vec::from_iter(options.map(|option| (option.written_value(source), option)))
    });
    let [before, after] = [&old, &new].map(|options| {
        let values = options.iter().map(|(value, _)| *value);
        values.collect::<HashSet<_>>()
    });
    let (_, option) = new.iter().find(|(value, _)| !before.contains(value))?;
    (!before.is_subset(&after)).then(|| (id, option.opening.clone()))
}

fn surpluses(id: HunkId, hunk: &Hunk) -> Vec<Surplus> {
    let mut by_kind: indexmap::IndexMap<(&str, &str), [Vec<&SourceElement>; 2]> =
        Default::default();
    for age in [Age::Old, Age::New] {
        for element in touched(hunk, age) {
            let kind = (element.state.tag.as_str(), element.state.role.as_str());
            by_kind.entry(kind).or_default()[age as usize].push(element);
        }
    }
    let surplus = |[old, new]: [Vec<&SourceElement>; 2]| {
        let by = new.len() as i64 - old.len() as i64;
        let one = if by > 0 { new.last() } else { old.last() }.filter(|_| by != 0)?;
        Some(Surplus {
            hunk: id,
            state: one.state.clone(),
            is_item: one.is_item(),
            by,
            opening: one.opening.clone(),
        })
    };
    by_kind.into_values().filter_map(surplus).collect()
}
