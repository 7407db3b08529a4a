//! One thing that a step changed or rested on, and what may differ in it from run to run.

use crate::hash::short_hex;
use crate::page::States;
use crate::protocol::Toggle;
use crate::text::pattern::ANY;
use crate::text::shape::{Occasion, Shape};
use crate::text::token::{Token, tokens};
use crate::text::words::contains_phrase;
use crate::text::{clip, quote};
use std::collections::BTreeSet;
use std::fmt;

const MAX_LETTERS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Came,
    /// It came in an alert or a status region.
    Announced,
    /// It came and went again.
    Flashed,
    Went,
    /// It stands elsewhere among the rest than it did.
    Moved,
    Address,
    Title,
    /// A native dialog's message, or a text of a small modal that asks for a yes or a no.
    Question,
    /// A writing request, by what came of it.
    Accepted,
    Refused,
    Broke,
    /// Stands beside `Accepted` while the answer is still to come.
    Unanswered,
    /// The control that is acted on.
    Own,
    /// A text by which the aim names what is acted on.
    Named,
    Shown,
    /// A hash of the lines for which there was no room.
    Rest,
}

/// How often passing runs have had a line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Times {
    #[default]
    Once,
    Maybe,
    /// Their number has differed, as a list's entries do.
    Any,
}

/// A place in a line where runs have differed.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    /// The latest is last.
    pub seen: Vec<String>,
    /// Without one, only what was seen fits.
    pub shape: Option<Shape>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Fixed(String),
    Slot(Slot),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub kind: Kind,
    pub states: States,
    pub times: Times,
    pub pieces: Vec<Piece>,
}

impl Slot {
    pub(super) fn latest(&self) -> &str {
        self.seen.last().map_or("", String::as_str)
    }

    pub(super) fn takes(&self, text: &str, occasion: Occasion) -> bool {
        let has_shape = |shape: Shape| shape.takes(text, &self.seen, occasion);
        self.seen.iter().any(|seen| seen == text) || self.shape.is_some_and(has_shape)
    }

    /// The lengths of the beginnings of `rest` that it takes.
    fn lengths_in(&self, rest: &str, occasion: Occasion) -> Vec<usize> {
        let seen = self.seen.iter().filter(|seen| rest.starts_with(*seen));
        let mut lengths: Vec<usize> = seen.map(String::len).collect();
        match self.shape {
            None => {}
            Some(Shape::Sentence) => lengths.push(rest.len()),
            Some(shape) => lengths.extend(tokens(rest).take(shape.reach()).map(|end| end.span.end)),
        }
        lengths.retain(|&length| self.takes(&rest[..length], occasion));
        lengths
    }
}

impl Piece {
    pub(super) fn text(&self) -> &str {
        match self {
            Piece::Fixed(text) => text,
            Piece::Slot(slot) => slot.latest(),
        }
    }
}

/// The pieces with neighbouring fixed texts as one, and without empty ones.
pub(super) fn tidy(pieces: impl IntoIterator<Item = Piece>) -> Vec<Piece> {
    let mut tidy = Vec::new();
    for piece in pieces {
        match (tidy.last_mut(), piece) {
            (_, Piece::Fixed(text)) if text.is_empty() => {}
            (Some(Piece::Fixed(last)), Piece::Fixed(text)) => *last += &text,
            (_, piece) => tidy.push(piece),
        }
    }
    tidy
}

/// A hash that does not look like an id, so that nothing is assumed of it.
pub(super) fn seal(text: &str) -> String {
    format!("z{}", short_hex(blake3::hash(text.as_bytes())))
}

impl Line {
    /// The end of a long text is kept as a hash.
    pub fn new(kind: Kind, text: &str) -> Line {
        let mut kept = clip(text, MAX_LETTERS).into_owned();
        if kept != text {
            kept += &seal(text);
        }
        Line {
            kind,
            states: States::default(),
            times: Times::Once,
            pieces: vec![Piece::Fixed(kept)],
        }
    }

    /// As it was last seen.
    pub fn text(&self) -> String {
        self.pieces.iter().map(Piece::text).collect()
    }

    /// As facts have it, with a stand-in for each slot and for the end of a long text.
    pub fn pattern(&self) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Fixed(text) => text.clone(),
            Piece::Slot(_) => ANY.into(),
        };
        let pattern: String = self.pieces.iter().map(piece).collect();
        clip(&pattern, MAX_LETTERS / 2).into_owned()
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Slot(slot) => Some(slot),
            Piece::Fixed(_) => None,
        })
    }

    /// A toast may have faded in one run and not yet in another.
    pub(super) fn is_kin_of(&self, other: &Line) -> bool {
        use Kind::{Announced, Came, Flashed};
        let has_faded = matches!(
            (self.kind, other.kind),
            (Flashed, Came | Announced) | (Came | Announced, Flashed)
        );
        (self.kind == other.kind || has_faded) && self.states == other.states
    }

    pub(super) fn explains(&self, seen: &Line, occasion: Occasion) -> bool {
        if !self.is_kin_of(seen) {
            return false;
        }
        match (&self.pieces[..], &seen.pieces[..]) {
            ([Piece::Fixed(expected)], [Piece::Fixed(text)]) => expected == text,
            (_, [Piece::Fixed(text)]) => self.takes(text, occasion),
            _ => self.takes(&seen.text(), occasion),
        }
    }

    fn takes(&self, text: &str, occasion: Occasion) -> bool {
        // Every offset that the pieces so far can reach, so that no way is tried twice.
        let mut reached = BTreeSet::from([0]);
        for piece in &self.pieces {
            let ends = |at: usize| {
                let lengths = match piece {
                    Piece::Fixed(fixed) if text[at..].starts_with(fixed) => vec![fixed.len()],
                    Piece::Fixed(_) => Vec::new(),
                    Piece::Slot(slot) => slot.lengths_in(&text[at..], occasion),
                };
                lengths.into_iter().map(move |length| at + length)
            };
            reached = reached.into_iter().flat_map(ends).collect();
        }
        reached.contains(&text.len())
    }

    /// With slots for the present time and for unmistakable ids, unless the aim spells them out.
    pub(super) fn with_assumptions(&self, occasion: Occasion) -> Line {
        let assumed = |token: &Token| {
            let shape = Shape::assumed(token, occasion.now);
            shape.filter(|_| !contains_phrase(occasion.aim, token.text))
        };
        let cut = |piece: &Piece| {
            let Piece::Fixed(text) = piece else {
                return vec![piece.clone()];
            };
            let mut pieces = Vec::new();
            let mut from = 0;
            for token in tokens(text) {
                let Some(shape) = assumed(&token) else {
                    continue;
                };
                pieces.push(Piece::Fixed(text[from..token.span.start].into()));
                pieces.push(Piece::Slot(Slot {
                    seen: vec![token.text.into()],
                    shape: Some(shape),
                }));
                from = token.span.end;
            }
            pieces.push(Piece::Fixed(text[from..].into()));
            pieces
        };
        Line {
            pieces: tidy(self.pieces.iter().flat_map(cut)),
            ..*self
        }
    }

    /// Puts a slot in place of a value that the worker has only now been able to mask.
    pub fn hide(&mut self, value: &str, mask: &str) {
        let slot = Piece::Slot(Slot {
            seen: vec![mask.into()],
            shape: Some(Shape::Words(tokens(value).count() + 2)),
        });
        let mut pieces = Vec::new();
        for piece in self.pieces.drain(..) {
            let Piece::Fixed(text) = piece else {
                pieces.push(piece);
                continue;
            };
            for (at, between) in text.split(value).enumerate() {
                pieces.extend((at > 0).then(|| slot.clone()));
                pieces.push(Piece::Fixed(between.into()));
            }
        }
        self.pieces = tidy(pieces);
    }

    pub(super) fn rewrite(&mut self, rewrite: &impl Fn(&str) -> String) {
        for piece in &mut self.pieces {
            if let Piece::Fixed(text) = piece {
                *text = rewrite(text);
            }
        }
    }
}

fn in_words(states: States) -> Vec<&'static str> {
    let words = [
        (states.checked == Toggle::On, "on"),
        (states.checked == Toggle::Off, "off"),
        (states.checked == Toggle::Mixed, "partly on"),
        (states.expanded == Toggle::On, "open"),
        (states.expanded == Toggle::Off, "closed"),
        (states.selected, "selected"),
        (states.disabled, "disabled"),
        (states.invalid, "invalid"),
    ];
    let holding = words.into_iter().filter(|(holds, _)| *holds);
    holding.map(|(_, word)| word).collect()
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = quote(&self.text());
        let states = in_words(self.states);
        if !states.is_empty() {
            text += &format!(" ({})", states.join(", "));
        }
        match self.kind {
            Kind::Came | Kind::Announced | Kind::Named | Kind::Shown => write!(out, "{text} shows"),
            Kind::Flashed => write!(out, "{text} shows for a moment"),
            Kind::Went => write!(out, "{text} goes"),
            Kind::Moved => write!(out, "{text} moves"),
            Kind::Address => write!(out, "the address becomes {text}"),
            Kind::Title => write!(out, "the title is {text}"),
            Kind::Question => write!(out, "a dialog says {text}"),
            Kind::Accepted => write!(out, "the app takes {text}"),
            Kind::Refused => write!(out, "the app refuses {text}"),
            Kind::Broke => write!(out, "the app fails on {text}"),
            Kind::Unanswered => write!(out, "{text} has no answer yet"),
            Kind::Own => write!(out, "the control is {text}"),
            Kind::Rest => out.write_str("the rest of a long page is as it was"),
        }
    }
}
