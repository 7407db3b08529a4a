//! Finds a sighted control on a later page, where it may be no more.

use super::similarity::{ElementFeatures, Interaction};
use super::wording::{names_state, overlap};
use crate::protocol::{Element, FailingPage, Sighting};
use crate::text::pattern;

const MAX_ELEMENTS: usize = 400;
const MAX_NEIGHBOURS: usize = 32;
const MAX_CLOSE: usize = 5;
/// From here on, a neighbour is taken to be still there.
const SURVIVES: f64 = 0.6;
/// Below this, an element is not worth asking about.
const PLAUSIBLE: f64 = 0.3;
const SLOT_BONUS: f64 = 0.12;
const KEY_BONUS: f64 = 0.15;
const CLASS_BONUS: f64 = 0.15;
/// For one that could not be used as the control was.
const PENALTY: f64 = 0.15;
/// How far the best must be ahead of the next.
const MARGIN: f64 = 0.1;
/// Enough against a twin, which differs only in where it stands, or one with a far worse name.
const SMALL_MARGIN: f64 = 0.03;

/// Each number is a place in the page's elements.
#[derive(Debug, PartialEq)]
pub enum Relocation {
    Clear(usize),
    /// The likeliest first.
    Close(Vec<usize>),
    Nowhere,
}

struct ScoredElement {
    at: usize,
    score: f64,
    /// Something besides its score says that it is the control.
    is_founded: bool,
}

/// A sighting beside a later page.
pub struct ControlSearch<'a> {
    control: ElementFeatures<'a>,
    neighbours: Vec<ElementFeatures<'a>>,
    elements: Vec<ElementFeatures<'a>>,
    /// For each element, whether it is some neighbour.
    is_taken: Vec<bool>,
    /// The orders of the nearest neighbours on either side that are still there.
    slot: (Option<u32>, Option<u32>),
    is_same_address: bool,
    has_most_neighbours: bool,
}

impl<'a> ControlSearch<'a> {
    pub fn new(sighting: &'a Sighting, page: &'a FailingPage) -> Self {
        let described = |elements: &'a [Element], most| {
            Vec::from_iter(elements.iter().take(most).map(ElementFeatures::of))
        };
        let mut search = ControlSearch {
            control: ElementFeatures::of(&sighting.control),
            neighbours: described(&sighting.neighbours, MAX_NEIGHBOURS),
            elements: described(&page.elements, MAX_ELEMENTS),
            is_taken: vec![false; page.elements.len().min(MAX_ELEMENTS)],
            slot: (None, None),
            is_same_address: pattern::path(&sighting.path) == pattern::path(&page.path),
            has_most_neighbours: false,
        };
        search.match_neighbours();
        search
    }

    fn has_only_name_of(&self, element: &ElementFeatures, neighbour: &ElementFeatures) -> bool {
        let name = &element.name;
        let control = &self.control;
        // Without its label a control goes by its text, which an element of another sort may say too.
        let is_unlabelled =
            *name == control.text && element.sort == control.sort && neighbour.sort != control.sort;
        !name.is_empty() && *name == neighbour.name && *name != control.name && !is_unlabelled
    }

    /// The elements most like a neighbour, unless they are more like the control.
    fn matches_of(&self, neighbour: &ElementFeatures) -> (Vec<usize>, f64) {
        let scores = Vec::from_iter(self.elements.iter().map(|other| neighbour.nearby(other)));
        let best = scores.iter().copied().fold(0.0, f64::max);
        let is_match = |&at: &usize| {
            let element = &self.elements[at];
            let has_only_its_name = self.has_only_name_of(element, neighbour);
            scores[at] == best && (has_only_its_name || best >= self.control.nearby(element))
        };
        ((0..scores.len()).filter(is_match).collect(), best)
    }

    fn match_neighbours(&mut self) {
        let own_order = self.control.element.order;
        let mut survivors: Vec<(u32, u32)> = Vec::new();
        let mut taken: Vec<usize> = Vec::new();
        for neighbour in &self.neighbours {
            let (matches, score) = self.matches_of(neighbour);
            if let ([matched], true) = (&matches[..], score >= SURVIVES) {
                survivors.push((
                    neighbour.element.order,
                    self.elements[*matched].element.order,
                ));
            }
            taken.extend(matches);
        }
        for (at, element) in self.elements.iter().enumerate() {
            let is_part = |&matched: &usize| {
                element.sort == Interaction::Read && self.elements[matched].is_nested_with(element)
            };
            let mut neighbours = self.neighbours.iter();
            let is_namesake = neighbours.any(|other| self.has_only_name_of(element, other));
            self.is_taken[at] = taken.contains(&at) || taken.iter().any(is_part) || is_namesake;
        }
        let before = survivors.iter().filter(|(then, _)| *then < own_order).max();
        let after = survivors.iter().filter(|(then, _)| *then > own_order).min();
        self.slot = (before.map(|(_, now)| *now), after.map(|(_, now)| *now));
        self.has_most_neighbours = 2 * survivors.len() >= self.neighbours.len();
    }

    fn is_in_slot(&self, element: &ElementFeatures) -> bool {
        let order = element.element.order;
        let (before, after) = self.slot;
        let is_between = before.is_none_or(|it| it < order) && after.is_none_or(|it| order < it);
        is_between && self.is_same_address && self.has_most_neighbours
    }

    fn shares_key(&self, element: &ElementFeatures) -> bool {
        let is_own = |key| {
            let has_it = |neighbour: &ElementFeatures| neighbour.keys().any(|other| other == key);
            !self.neighbours.iter().any(has_it)
        };
        let mut keys = self.control.keys();
        keys.any(|key| is_own(key) && element.keys().any(|other| other == key))
    }

    /// One of many alike is known by its row, so its successor is in that row.
    fn is_in_other_row(&self, element: &ElementFeatures) -> bool {
        let control = &self.control;
        let is_twin = |other: &&ElementFeatures| {
            other.name == control.name && other.sort == control.sort && !other.row.is_empty()
        };
        let twins = Vec::from_iter(self.neighbours.iter().filter(is_twin));
        if twins.is_empty() || control.row.is_empty() {
            return false;
        }
        let mut telling = control.row.clone();
        telling.retain(|word| !twins.iter().any(|twin| twin.row.contains(word)));
        let kept = telling.intersection(&element.row).count();
        let is_nearer = |twin: &&ElementFeatures| {
            overlap(&twin.row, &element.row) > overlap(&control.row, &element.row)
        };
        (!telling.is_empty() && 2 * kept <= telling.len()) || twins.iter().any(is_nearer)
    }

    /// It stands where the control stood, and is no entry of a list, whose entries come and go.
    fn has_taken_its_place(&self, element: &ElementFeatures) -> bool {
        let control = &self.control;
        let mut holders = control.element.ancestors.iter().take(3);
        let is_entry = holders.any(|holder| matches!(holder.role.as_str(), "row" | "listitem"));
        let is_in_same_row = !control.row.is_empty() && control.row == element.row;
        self.is_in_slot(element)
            && element.sort == control.sort
            && element.heading == control.heading
            && control.of_holders(element) >= 0.5
            && (!is_entry || is_in_same_row)
    }

    fn candidate(&self, at: usize) -> Option<ScoredElement> {
        let (control, element) = (&self.control, &self.elements[at]);
        if self.is_taken[at] || self.is_in_other_row(element) {
            return None;
        }
        let shares_key = self.shares_key(element);
        let names = control.of_names(element);
        let is_field = |sort| matches!(sort, Interaction::Filled | Interaction::Ticked);
        let is_akin = control.sort == element.sort
            || !(is_field(control.sort) || is_field(element.sort))
            || shares_key;
        let is_on_its_page = self.is_same_address || self.has_most_neighbours;
        if !is_akin || !is_on_its_page {
            return None;
        }

        let is_in_slot = self.is_in_slot(element);
        let has_taken_its_place = self.has_taken_its_place(element);
        let has_like_markup = control.of_markup(element) >= 0.6;
        let similarity = control.in_full(element);
        let is_newly_hidden = element.element.hidden && !control.element.hidden;
        let is_inert = element.sort == Interaction::Read && control.sort != Interaction::Read;
        let bonus = SLOT_BONUS * f64::from(is_in_slot) + KEY_BONUS * f64::from(shares_key);
        let score = similarity + bonus - PENALTY * f64::from(is_newly_hidden || is_inert);
        let is_alike = names >= 0.5 || has_like_markup;
        let is_founded = shares_key
            || has_taken_its_place
            || (names == 1.0 && similarity >= 0.45)
            || (names >= 0.8 && similarity >= 0.35 && element.sort == control.sort)
            || (is_alike && similarity >= 0.55 && (is_in_slot || control.name.is_empty()))
            || (names >= 0.5 && similarity >= 0.65);
        let is_plausible =
            score >= PLAUSIBLE && (is_alike || (is_in_slot && element.sort == control.sort));
        (is_founded || is_plausible).then_some(ScoredElement {
            at,
            score,
            is_founded,
        })
    }

    /// Favours a candidate that alone has kept one of the control's classes. That settles a choice, and founds none.
    fn favour_heirs(&self, candidates: &mut [ScoredElement]) {
        let has = |candidate: &ScoredElement, class| {
            self.elements[candidate.at].element.classes.contains(class)
        };
        let heir_of = |class| {
            let mut holders = candidates.iter().filter(|it| has(it, class));
            holders.next().filter(|_| holders.next().is_none())
        };
        let classes = self.control.element.classes.iter();
        let telling = classes.filter(|class| !names_state(class));
        let heirs = Vec::from_iter(telling.filter_map(heir_of).map(|heir| heir.at));
        for candidate in candidates.iter_mut().filter(|it| heirs.contains(&it.at)) {
            candidate.score += CLASS_BONUS;
        }
    }

    /// Where the control is, among the elements that `may_be` it.
    pub fn among(&self, may_be: impl Fn(&Element) -> bool) -> Relocation {
        let allowed = (0..self.elements.len()).filter(|&at| may_be(self.elements[at].element));
        let mut candidates = Vec::from_iter(allowed.filter_map(|at| self.candidate(at)));
        self.favour_heirs(&mut candidates);
        candidates.sort_by(|one, other| other.score.total_cmp(&one.score));
        let Some((best, rest)) = candidates.split_first() else {
            return Relocation::Nowhere;
        };

        let first = &self.elements[best.at];
        let rivals = rest.iter().filter(|rival| {
            let other = &self.elements[rival.at];
            !first.is_nested_with(other) && !other.is_nested_with(first)
        });
        let is_behind = |rival: &ScoredElement| {
            let is_twin = self.elements[rival.at].name == first.name && !first.name.is_empty();
            let names = |element| self.control.of_names(element);
            let is_worse_named = names(first) - names(&self.elements[rival.at]) >= 0.25;
            let margin = match is_twin || is_worse_named {
                true => SMALL_MARGIN,
                false => MARGIN,
            };
            best.score - rival.score >= margin
        };
        if best.is_founded && rivals.clone().all(is_behind) {
            return Relocation::Clear(best.at);
        }
        let close = [best].into_iter().chain(rivals).take(MAX_CLOSE);
        Relocation::Close(close.map(|candidate| candidate.at).collect())
    }
}
