//! One fact for two that passing runs had in the same place.

use super::align::align;
use super::single::{Fact, FactKind, Slot, TextPiece, tidy};
use crate::page;
use crate::text::masks::names_input;
use crate::text::pattern::join_paths;
use crate::text::shape::{MatchContext, Shape};
use crate::text::token::{Class, Token, tokens};
use crate::text::words::contains_phrase;
use std::ops::Range;

const MAX_SEEN: usize = 6;
const MAX_SLOTS: usize = 12;
/// Two wordings of an outcome may be an old and a new one. Three are generated.
const WORDINGS_THAT_VARY: usize = 3;

/// What a fact is to its step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Significance {
    /// It may be what says how the step went.
    Evidence,
    /// Something else says that, and has not changed.
    Aside,
}

/// A token of the old fact, or one of its slots.
struct Atom<'a> {
    span: Range<usize>,
    class: Option<Class>,
    slot: Option<&'a Slot>,
}

fn atoms(fact: &Fact) -> Vec<Atom<'_>> {
    let mut atoms = Vec::new();
    let mut from = 0;
    for piece in &fact.pieces {
        let to = from + piece.text().len();
        match piece {
            TextPiece::Slot(slot) => atoms.push(Atom {
                span: from..to,
                class: None,
                slot: Some(slot),
            }),
            TextPiece::Fixed(text) => atoms.extend(tokens(text).map(|token| Atom {
                span: from + token.span.start..from + token.span.end,
                class: Some(token.class),
                slot: None,
            })),
        }
        from = to;
    }
    atoms
}

struct FactPair<'a> {
    kind: FactKind,
    significance: Significance,
    context: MatchContext<'a>,
    old_text: &'a str,
    old: Vec<Atom<'a>>,
    new_text: &'a str,
    new: Vec<Token<'a>>,
}

/// `None` if they are not the same fact.
pub fn join(
    old: &Fact,
    new: &Fact,
    significance: Significance,
    context: MatchContext,
) -> Option<Fact> {
    if !old.is_kin_of(new) || old.kind == FactKind::Rest || old.kind.is_signal() {
        return None;
    }
    let (old_text, new_text) = (old.text(), new.text());
    let pair = FactPair {
        kind: old.kind,
        significance,
        context,
        old_text: &old_text,
        old: atoms(old),
        new_text: &new_text,
        new: tokens(&new_text).collect(),
    };
    let joined = Fact {
        pieces: pair.by_tokens().or_else(|| pair.as_a_whole())?,
        usage: old.usage.clone(),
        ..*old
    };
    (joined.slots().count() <= MAX_SLOTS && joined.explains(new, context)).then_some(joined)
}

impl FactPair<'_> {
    fn fits(&self, old: usize, new: usize) -> bool {
        let (atom, token) = (&self.old[old], &self.new[new]);
        match atom.slot {
            Some(slot) => {
                let spans_one = slot.shape.is_some_and(|shape| shape.reach() == 1);
                spans_one && slot.takes(token.text, self.context)
            }
            None => self.old_text[atom.span.clone()] == *token.text,
        }
    }

    /// `None` if they have too little in common.
    fn by_tokens(&self) -> Option<Vec<TextPiece>> {
        let alignment = align(self.old.len(), self.new.len(), &|old, new| {
            self.fits(old, new)
        });
        let is_word = |&&(_, new): &&(usize, usize)| self.new[new].class != Class::Mark;
        let common_words = alignment.pairs.iter().filter(is_word).count();
        let words = self
            .new
            .iter()
            .filter(|token| token.class != Class::Mark)
            .count();
        let has_same_frame = alignment
            .gaps
            .iter()
            .all(|(old, new)| old.len() == new.len());
        let is_framed = has_same_frame && !alignment.pairs.is_empty();
        if !is_framed && (common_words == 0 || common_words * 4 < words) {
            return None;
        }

        let kept = |&(old, new): &(usize, usize)| {
            let slot = self.old[old].slot?;
            Some((self.new[new].span.clone(), slot.clone()))
        };
        let mut slots: Vec<_> = alignment.pairs.iter().filter_map(kept).collect();
        for (old, new) in alignment.gaps {
            slots.extend(self.slots_for(old, new));
        }
        slots.sort_by_key(|(span, _)| (span.start, span.end));
        self.around(slots)
    }

    /// The new text, with the slots in their places.
    fn around(&self, slots: Vec<(Range<usize>, Slot)>) -> Option<Vec<TextPiece>> {
        let mut pieces = Vec::new();
        let mut from = 0;
        for (span, slot) in slots {
            pieces.push(TextPiece::Fixed(
                self.new_text.get(from..span.start)?.into(),
            ));
            pieces.push(TextPiece::Slot(slot));
            from = span.end;
        }
        pieces.push(TextPiece::Fixed(self.new_text[from..].into()));
        Some(tidy(pieces))
    }

    /// Other words altogether make another fact, unless something else says how the step went.
    fn as_a_whole(&self) -> Option<Vec<TextPiece>> {
        let old = 0..self.old.len();
        let slots = self.slots_for(old.clone(), 0..self.new.len());
        let is_figure = |slot: &Slot| slot.shape.is_some_and(|shape| !shape.is_of_words());
        if slots.iter().all(|(_, slot)| is_figure(slot)) {
            return self.around(slots);
        }
        let seen = self.seen_in(old, 0..self.old_text.len());
        let mut slot = self.slot(seen, 0..self.new_text.len());
        if matches!(slot.shape, Some(Shape::Words(2..))) {
            slot.shape = Some(Shape::Sentence);
        }
        (self.significance == Significance::Aside).then(|| vec![TextPiece::Slot(slot)])
    }

    fn are_words(&self, old: &Range<usize>, new: &Range<usize>) -> bool {
        let is_word = |class| matches!(class, Some(Class::Word | Class::Mark));
        let is_wordy = |atom: &Atom| match atom.slot {
            Some(slot) => slot.shape.is_none_or(Shape::is_of_words),
            None => is_word(atom.class),
        };
        let are_new_words = self.new[new.clone()]
            .iter()
            .all(|token| is_word(Some(token.class)));
        are_new_words && self.old[old.clone()].iter().all(is_wordy)
    }

    /// With their places in the new text.
    fn slots_for(&self, old: Range<usize>, new: Range<usize>) -> Vec<(Range<usize>, Slot)> {
        if old.len() == new.len() && old.len() > 1 && !self.are_words(&old, &new) {
            let apart = |(old, new)| self.slots_for(old..old + 1, new..new + 1);
            return old.zip(new).flat_map(apart).collect();
        }
        // What only one fact has takes the space before it along.
        let takes_space = old.is_empty() || new.is_empty();
        let old_spans = |at: usize| self.old.get(at).map(|atom| atom.span.clone());
        let new_spans = |at: usize| self.new.get(at).map(|token| token.span.clone());
        let old_span = span_of(&old, takes_space, old_spans);
        let new_span = span_of(&new, takes_space, new_spans);
        let slot = self.slot(self.seen_in(old, old_span), new_span.clone());
        vec![(new_span, slot)]
    }

    fn seen_in(&self, old: Range<usize>, span: Range<usize>) -> Vec<String> {
        match &self.old[old] {
            [
                Atom {
                    slot: Some(slot), ..
                },
            ] => slot.seen.clone(),
            _ => vec![self.old_text[span].into()],
        }
    }

    fn slot(&self, mut seen: Vec<String>, span: Range<usize>) -> Slot {
        let text = &self.new_text[span.clone()];
        seen.retain(|seen| seen != text);
        seen.push(text.into());
        if seen.len() > MAX_SEEN {
            seen.remove(MAX_SEEN / 2);
        }
        let is_asked_for = |text: &String| {
            let is_letter = text.len() == 1 && text.contains(char::is_alphabetic);
            names_input(text) || (!is_letter && contains_phrase(self.context.aim, text))
        };
        let may_open =
            |shape: &Shape| seen.len() >= WORDINGS_THAT_VARY || !self.may_be_outcome(*shape, &span);
        let shape = Shape::common_to(&seen).filter(may_open);
        Slot {
            shape: shape.filter(|_| !seen.iter().any(is_asked_for)),
            seen,
        }
    }

    /// "Approved" and "Pending" look just like "Ada" and "Bo". Where they stand tells more.
    fn may_be_outcome(&self, shape: Shape, span: &Range<usize>) -> bool {
        let before = &self.new_text[..span.start];
        let after = &self.new_text[span.end..];
        if !shape.is_of_words() {
            return false;
        }
        if self.kind == FactKind::Address {
            let paths = [self.old_text, self.new_text].map(page::path);
            let is_in_slug = before.ends_with('-') || after.starts_with('-');
            return !is_in_slug && join_paths(&paths[0], &paths[1]).is_none();
        }
        let binds = |letter: char| "-_\"'“”‘’„«»@".contains(letter);
        if before.ends_with(binds) || after.starts_with(binds) {
            return false;
        }
        let is_value =
            after.is_empty() && (before.is_empty() || before.trim_end().ends_with([':', '›', '=']));
        match shape {
            Shape::Name(1) | Shape::Words(1) if is_value => self.kind != FactKind::Went,
            Shape::Name(_) => false,
            _ => self.significance == Significance::Evidence,
        }
    }
}

/// Where the tokens in the range stand in their text.
fn span_of(
    range: &Range<usize>,
    takes_space: bool,
    spans: impl Fn(usize) -> Option<Range<usize>>,
) -> Range<usize> {
    let end_before = |at: usize| {
        at.checked_sub(1)
            .and_then(&spans)
            .map_or(0, |span| span.end)
    };
    let start = match spans(range.start) {
        Some(span) if !takes_space => span.start,
        _ => end_before(range.start),
    };
    match spans(range.end) {
        // At the start of a text the space comes after.
        Some(next) if takes_space && range.start == 0 => start..next.start,
        _ => start..end_before(range.end),
    }
}
