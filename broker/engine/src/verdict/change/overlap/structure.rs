//! Each name that the locator asks for is still there, but no longer on that kind of element, or in
//! that place.

use super::{Overlap, OverlapSearch, Strength};
use crate::verdict::change::diff::{Age, HunkId};
use crate::verdict::change::query::QueryFit;
use crate::verdict::change::shapes::Retag;
use crate::verdict::change::source::element::{TagState, Tree};
use crate::verdict::change::source::roles::is_component;
use crate::verdict::change::source::unit::UnitPlace;
use crate::verdict::evidence::Detail;
use crate::verdict::markup::is_generic;
use crate::verdict::playwright::selector::{Combinator, Compound};
use std::collections::BTreeSet;

const MAX_HUNKS: usize = 10;
const MAX_ELEMENTS: usize = 200;

/// Elements of one side of a hunk, by their numbers.
type Elements = BTreeSet<usize>;

/// Whether the element has the tag and the role that are asked for.
pub fn is_of_kind(compound: &Compound, state: &TagState) -> bool {
    let has_role = compound
        .role
        .as_ref()
        .is_none_or(|role| role.name() == state.role);
    has_role && compound.tag.as_ref().is_none_or(|tag| state.may_be(tag))
}

pub fn asks_for_kind(compound: &Compound) -> bool {
    compound.tag.is_some() || compound.role.is_some()
}

pub fn name_of(compound: &Compound) -> String {
    let kind = compound
        .tag
        .as_deref()
        .or(compound.role.as_ref().map(|role| role.name()));
    let name = compound
        .parts
        .first()
        .map(|part| part.text.as_str())
        .or(kind);
    name.unwrap_or("*").into()
}

fn stands(tree: &Tree, link: Combinator, inner: usize, outer: &Elements) -> bool {
    let parent = tree.0[inner].parent;
    match link {
        Combinator::Child => parent.is_some_and(|parent| outer.contains(&parent)),
        Combinator::Inside => tree.outwards(inner).any(|around| outer.contains(&around)),
        Combinator::Sibling => outer
            .range(..inner)
            .any(|other| tree.0[*other].parent == parent),
        Combinator::Unrelated => true,
    }
}

/// What one element of the locator comes to on one side of a hunk.
struct Candidates {
    /// Those that have its names and texts, as far as the hunk held them before.
    named: Option<Elements>,
    /// Those of them, or else of all, that are of its kind.
    matching: Elements,
}

impl OverlapSearch<'_> {
    pub(super) fn other_structure(&self) -> Option<Overlap> {
        let found = self.located.iter().flat_map(|hits| &hits.found);
        let hunks: BTreeSet<HunkId> = found.map(|(located, _)| located.hunk).collect();
        let mut hunks = hunks.into_iter().take(MAX_HUNKS);
        hunks
            .find_map(|id| self.structure_in(id))
            .or_else(|| self.retag())
    }

    /// For each of the compound's parts, the elements that hold it.
    fn holders(&self, compound: usize, id: HunkId, age: Age) -> Vec<Elements> {
        let tree = self.index.hunk(id).0.side(age).tree();
        let all_hits = self
            .located
            .iter()
            .filter(|hits| hits.compound == Some(compound));
        let holders = all_hits.map(|hits| {
            let found = hits.found.iter().filter(|(located, fit)| {
                let is_sure = *fit == QueryFit::Whole
                    || (*fit == QueryFit::Partial && hits.query.is_text() && age == Age::New);
                located.hunk == id && located.age == age && is_sure
            });
            let mut elements = Elements::new();
            for (located, _) in found.take(MAX_ELEMENTS) {
                let Some(own) = tree.around(located.unit.span.start) else {
                    continue;
                };
                match hits.query.is_text() {
                    true => elements.extend(tree.outwards(own)),
                    false if located.unit.place != UnitPlace::Code => drop(elements.insert(own)),
                    false => {}
                }
            }
            elements
        });
        holders.collect()
    }

    /// None if a name left the hunk, which is a loss or a move and no change of structure.
    fn candidates(&self, compound: usize, id: HunkId) -> Option<[Candidates; 2]> {
        let asked = &self.chain.compounds[compound];
        let [old, new] = [Age::Old, Age::New].map(|age| self.holders(compound, id, age));
        let known: Vec<_> = old
            .into_iter()
            .zip(new)
            .filter(|(old, _)| !old.is_empty())
            .collect();
        let is_unknown = known.is_empty() && (!asked.parts.is_empty() || !asks_for_kind(asked));
        if is_unknown || known.iter().any(|(_, new)| new.is_empty()) {
            return None;
        }
        Some([Age::Old, Age::New].map(|age| {
            let tree = self.index.hunk(id).0.side(age).tree();
            let holders = known
                .iter()
                .map(|(old, new)| if age == Age::Old { old } else { new });
            let named = holders.cloned().reduce(|one, other| &one & &other);
            let all = named
                .clone()
                .unwrap_or_else(|| (0..tree.0.len().min(10 * MAX_ELEMENTS)).collect());
            let matching = all
                .into_iter()
                .filter(|at| is_of_kind(asked, &tree.0[*at].state));
            Candidates {
                matching: matching.collect(),
                named,
            }
        }))
    }

    fn structure_in(&self, id: HunkId) -> Option<Overlap> {
        let all: Vec<_> = (0..self.chain.compounds.len())
            .map(|at| self.candidates(at, id))
            .collect();
        self.chain
            .compounds
            .iter()
            .enumerate()
            .find_map(|(at, compound)| {
                let own = all[at].as_ref()?;
                self.other_kind(id, compound, own).or_else(|| {
                    let outer = at.checked_sub(1)?;
                    let outer = (&self.chain.compounds[outer], all[outer].as_ref()?);
                    self.other_place(id, outer, (compound, own))
                })
            })
    }

    fn other_kind(
        &self,
        id: HunkId,
        compound: &Compound,
        [old, new]: &[Candidates; 2],
    ) -> Option<Overlap> {
        let (hunk, _) = self.index.hunk(id);
        let kept = new.named.as_ref()?;
        if new.matching.len() >= old.matching.len()
            || kept.len() + 1 < old.named.as_ref()?.len() && !new.matching.is_empty()
        {
            return None;
        }
        let name = name_of(compound);
        let mut lost = old.matching.iter().rev().map(|at| &hunk.old.tree().0[*at]);
        let overlap = lost.find_map(|element| {
            let detail = Detail::OtherElement(name.clone());
            self.overlap(
                id,
                Age::Old,
                element.opening.clone(),
                detail,
                Strength::Likely,
            )
        });
        Some(overlap?.between(&name, ""))
    }

    fn other_place(
        &self,
        id: HunkId,
        (around, [old_outer, new_outer]): (&Compound, &[Candidates; 2]),
        (compound, [old, new]): (&Compound, &[Candidates; 2]),
    ) -> Option<Overlap> {
        let (hunk, _) = self.index.hunk(id);
        let placed = |age, inner: &Candidates, outer: &Candidates| -> Vec<usize> {
            let tree = hunk.side(age).tree();
            let inner = inner.matching.iter().copied();
            inner
                .filter(|at| stands(tree, compound.link, *at, &outer.matching))
                .collect()
        };
        let was = *placed(Age::Old, old, old_outer).first()?;
        let is_named = old.named.is_some() || old_outer.named.is_some();
        if !is_named || !placed(Age::New, new, new_outer).is_empty() {
            return None;
        }
        let (inner, outer) = (name_of(compound), name_of(around));
        let is_still_there = !new.matching.is_empty() && old.named.is_some();
        let is_rebuilt = hunk.new.tree().0.len() >= hunk.old.tree().0.len();
        let strength = if is_still_there || is_rebuilt {
            Strength::Likely
        } else {
            Strength::Bare
        };
        let detail = Detail::OtherPlace {
            inner: inner.clone(),
            outer: outer.clone(),
        };
        // The line that matters is a new wrapper, or else an opening tag on the way that was there.
        let openings = |age, from: usize| {
            let tree = hunk.side(age).tree();
            tree.outwards(from)
                .map(move |at| (age, tree.0[at].opening.clone()))
        };
        let now = new
            .matching
            .first()
            .into_iter()
            .flat_map(|at| openings(Age::New, *at).skip(1));
        let anywhere = [
            (Age::Old, 0..hunk.old.text.len()),
            (Age::New, 0..hunk.new.text.len()),
        ];
        let mut spans = now.chain(openings(Age::Old, was)).chain(anywhere);
        let overlap =
            spans.find_map(|(age, span)| self.overlap(id, age, span, detail.clone(), strength));
        Some(overlap?.between(&format!("{inner} {outer}"), ""))
    }

    /// An element whose name the diff does not spell out has another tag or role.
    fn retag(&self) -> Option<Overlap> {
        let mut compounds = self
            .chain
            .compounds
            .iter()
            .enumerate()
            .filter(|(_, compound)| asks_for_kind(compound));
        compounds.find_map(|(at, compound)| {
            let is_lost = |retag: &&Retag| {
                is_of_kind(compound, &retag.old) && !is_of_kind(compound, &retag.new)
            };
            let mut retags = self
                .index
                .shapes()
                .retags
                .iter()
                .filter(is_lost)
                .take(MAX_HUNKS);
            retags.find_map(|retag| {
                let detail = Detail::StateChanged {
                    name: name_of(compound),
                    old: retag.old.to_string(),
                    new: retag.new.to_string(),
                };
                let strength = self.strength_of(retag, at)?;
                let overlap = self.overlap(
                    retag.hunk,
                    Age::New,
                    retag.opening.clone(),
                    detail,
                    strength,
                )?;
                Some(overlap.between(&retag.old.role, &retag.new.role))
            })
        })
    }

    fn strength_of(&self, retag: &Retag, compound: usize) -> Option<Strength> {
        let is_concerned = || self.concerns(self.index.hunk(retag.hunk).1);
        let mut all_hits = self
            .located
            .iter()
            .filter(|hits| hits.compound == Some(compound));
        let Some(hits) = all_hits.next_back() else {
            let is_rare = !is_generic(&name_of(&self.chain.compounds[compound]))
                || retag.old.role == "heading";
            return ((self.located.is_empty() && is_rare) || is_concerned())
                .then_some(Strength::Likely);
        };
        let values = self.page.values(&hits.query);
        let may_be_it = hits.query.is_text() && retag.has_any_text;
        match values.is_complete() {
            _ if !may_be_it || values.has_query() => None,
            true => values
                .has_query_as(&retag.new.role)
                .then_some(Strength::Proven),
            false => {
                let is_plain = !retag.new.role.is_empty() || !is_component(&retag.new.tag);
                (is_plain && is_concerned()).then_some(Strength::Likely)
            }
        }
    }
}
