//! A control by its meaning, and how it is found again.

use super::fact::pattern_of;
use super::locator::Locator;
use super::pattern;
use crate::page::{Clue, Control, Page, leads_somewhere};
use crate::words::{clip, is_initials, masks, terms};
use decision_broker_proto::v1::{Node, Toggle};
use serde::{Deserialize, Serialize};

const MAX_PEERS: usize = 20;

/// Names and anchors are patterns, or the exact text where a pattern would not tell the control from its twins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Target {
    /// As it was described then.
    pub label: String,
    pub role: String,
    pub name: String,
    /// The name without what goes with one value, as a version does with a package. It serves for other values.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub loose_name: String,
    pub test_id: String,
    pub hint: String,
    /// What its row or card says.
    pub anchors: Vec<String>,
    /// The anchors include a button's name or a field's value.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub by_neighbours: bool,
    /// What the section around it begins with, if nothing nearer told it from its twins.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub section: String,
    /// Where a link leads, if nothing else told it from its twins.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub url: String,
    /// Set for a grid cell that is known by its column and row, whatever it holds.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub column: String,
    /// The section that it stood in. Empty if that was the whole page.
    pub heading: String,
    /// The landmarks, groups, dialogs and frames around it, innermost first.
    pub places: Vec<String>,
    pub has_twins: bool,
    /// Which of how many, where nothing else told them apart.
    pub position: Option<(usize, usize)>,
    /// The number of nodes in its row or card.
    pub scope_size: usize,
    /// Set if its name is the user's own: the names of the controls beside it, which it is not.
    pub peers: Option<Vec<String>>,
    pub locator: Locator,
}

fn places(page: &Page, node: usize, aim: &str) -> Vec<String> {
    let place = |node: &Node| match node.role.as_str() {
        "banner" | "contentinfo" | "complementary" | "dialog" | "alertdialog" | "iframe" => {
            Some(node.role.replace("alert", ""))
        }
        role if !node.name.is_empty() && !node.clickable => Some(format!("{role} {}", pattern_of(&node.name, aim))),
        "navigation" | "menu" | "listbox" => Some(node.role.clone()),
        _ => None,
    };
    page.ancestors(node).filter_map(|at| place(&page.nodes[at])).take(8).collect()
}

fn heading(page: &Page, control: &Control, aim: &str) -> String {
    let title = page.nodes.iter().position(|node| node.role == "heading");
    control.heading.filter(|&at| Some(at) != title).map(|at| pattern_of(&page.nodes[at].name, aim)).unwrap_or_default()
}

/// The texts of the control's row or card. A card that has lost its twins is taken to be about `size` nodes.
fn surroundings<'a>(page: &'a Page, control: &Control, size: usize, with_neighbours: bool) -> Vec<&'a str> {
    let holds_twin = || {
        page.controls.iter().any(|it| {
            it.node != control.node && it.label == control.label && page.subtree(control.scope).contains(&it.node)
        })
    };
    let nodes: Vec<usize> = if control.scope == control.node {
        let card = page.ancestors(control.node).take_while(|&at| page.subtree(at).len() <= size + 1).last();
        page.subtree(card.unwrap_or(control.node)).collect()
    } else if page.subtree(control.scope).len() > 60
        || (page.nodes[control.scope].role != "row" && page.controls.len() < 500 && holds_twin())
    {
        control.anchors.clone()
    } else {
        page.subtree(control.scope).collect()
    };
    let clues = nodes.into_iter().filter(|&at| at != control.node).filter_map(|at| page.clue(at));
    clues.filter(|(clue, _)| *clue == Clue::Title || with_neighbours).map(|(_, text)| text).collect()
}

/// An input names it and nothing else in its list, so where it stands goes with the input's value.
fn is_named_by_input(page: &Page, control: &Control) -> bool {
    let depth = |it: &Control| page.nodes[it.node].depth;
    let is_rival = |it: &Control| it.node != control.node && it.label == control.label && depth(it) == depth(control);
    let is_named = names_input(&control.name) || page.shown_inputs().any(|input| input.value == control.name);
    is_named && !(control.has_twins && page.controls.iter().any(is_rival))
}

fn hint(node: &Node) -> String {
    pattern_of(&format!("{} {}", node.hint, node.url), "")
}

fn section<'a>(page: &'a Page, control: &Control) -> Option<&'a str> {
    Some(page.clue(control.section?)?.1)
}

fn is_anchored_by_neighbours(page: &Page, control: &Control) -> bool {
    control.anchors.iter().any(|&at| matches!(page.clue(at), Some((Clue::Neighbour, _))))
}

/// The column by which a cell is known, unless the aim names the cell by what it holds.
fn column<'a>(page: &'a Page, control: &Control, aim: &str) -> &'a str {
    let is_row_meant = control.anchors.iter().any(|&at| is_meant(&page.nodes[at].name, aim));
    if is_row_meant && !is_meant(&control.name, aim) { &page.nodes[control.node].column } else { "" }
}

fn is(expected: &str, text: &str, aim: &str) -> bool {
    expected == clip(text, 200) || pattern::matches(expected, &pattern_of(text, aim))
}

/// An avatar or an account menu, whose name may well be the user's.
fn looks_personal(page: &Page, control: &Control) -> bool {
    let node = &page.nodes[control.node];
    let opens = !node.popup.is_empty() || node.expanded() != Toggle::Unspecified;
    !control.has_twins
        && node.clickable
        && (opens || page.ancestors(control.node).any(|at| page.nodes[at].role == "banner"))
}

impl Target {
    pub fn of(page: &Page, control: &Control, aim: &str) -> Self {
        let node = &page.nodes[control.node];
        let kin = || page.controls.iter().filter(|it| page.nodes[it.node].role == node.role);
        let name = pattern_of(&control.name, aim);
        let is_told_apart =
            name == control.name || !kin().any(|it| it.name != control.name && pattern_of(&it.name, aim) == name);
        let mut target = Target {
            label: control.describe(),
            role: node.role.clone(),
            name: if is_told_apart { name } else { clip(&control.name, 200).into() },
            loose_name: String::new(),
            test_id: pattern_of(&node.test_id, ""),
            hint: if control.name.is_empty() || control.has_twins { hint(node) } else { String::new() },
            anchors: anchors(page, control, aim),
            by_neighbours: is_anchored_by_neighbours(page, control),
            section: section(page, control).map(|text| clip(text, 200).into()).unwrap_or_default(),
            url: String::new(),
            column: column(page, control, aim).into(),
            heading: if !control.has_twins && is_named_by_input(page, control) {
                String::new()
            } else {
                heading(page, control, aim)
            },
            places: places(page, control.node, aim),
            has_twins: control.has_twins,
            position: None,
            scope_size: page.subtree(control.scope).len(),
            peers: None,
            locator: Locator::default(),
        };
        if is_initials(&control.name)
            && !(control.name.len() > 1 && crate::words::contains_phrase(aim, &control.name))
            && (looks_personal(page, control) && (!node.popup.is_empty() || !node.test_id.is_empty()))
        {
            target.peers = Some(peers(page, control, aim));
        }
        let mut fitting = target.find(page, aim);
        let rivals = || {
            fitting.iter().map(|&at| page.controls[at].node).filter(|&at| at != control.node).map(|at| &page.nodes[at])
        };
        if leads_somewhere(node) && rivals().any(|rival| rival.url != node.url) {
            let pattern = pattern_of(&node.url, aim);
            let is_shared = rivals().any(|rival| rival.url != node.url && is(&pattern, &rival.url, aim));
            target.url = if is_shared { clip(&node.url, 200).into() } else { pattern };
            fitting = target.find(page, aim);
        }
        if fitting.len() > 1 {
            target.position =
                fitting.iter().position(|&at| page.controls[at].node == control.node).map(|at| (at, fitting.len()));
        }
        target.locator = Locator::of(page, control, &target);
        target
    }

    /// An option of a native select.
    pub fn option(node: &Node) -> Self {
        Target {
            label: crate::words::quote(&node.name),
            role: node.role.clone(),
            name: node.name.clone(),
            ..Target::default()
        }
    }

    /// The indices of the controls that fit. A step is taken only if there is exactly one.
    pub fn find(&self, page: &Page, aim: &str) -> Vec<usize> {
        let mut fitting: Vec<usize> =
            (0..page.controls.len()).filter(|&at| self.fits(page, &page.controls[at], aim)).collect();
        let tie_breakers: [&dyn Fn(&Control) -> bool; 4] = [
            &|it| !self.test_id.is_empty() && pattern_of(&page.nodes[it.node].test_id, "") == self.test_id,
            &|it| places(page, it.node, aim) == self.places,
            &|it| pattern::matches(&self.heading, &heading(page, it, aim)),
            &|it| !page.nodes[it.node].hint.is_empty() && self.hint == hint(&page.nodes[it.node]),
        ];
        for agrees in tie_breakers {
            if fitting.len() > 1 && fitting.iter().any(|&at| agrees(&page.controls[at])) {
                fitting.retain(|&at| agrees(&page.controls[at]));
            }
        }
        match self.position {
            Some((at, count)) => fitting.get(at).filter(|_| count == fitting.len()).into_iter().copied().collect(),
            None => fitting,
        }
    }

    fn fits(&self, page: &Page, control: &Control, aim: &str) -> bool {
        let node = &page.nodes[control.node];
        if node.role != self.role || !(self.url.is_empty() || is(&self.url, &node.url, aim)) {
            return false;
        }
        if !(self.section.is_empty() || section(page, control).is_some_and(|text| is(&self.section, text, aim))) {
            return false;
        }
        if !(self.locator.column.is_empty() || is(&self.locator.column, &node.column, aim)) {
            return false;
        }
        let same_id = || pattern_of(&node.test_id, "") == self.test_id;
        let is_named = match &self.peers {
            Some(peers) => {
                let is_peer = peers.iter().any(|peer| is(peer, &control.name, aim));
                !is_peer && same_id() && looks_personal(page, control) && places(page, control.node, aim) == self.places
            }
            None if !self.column.is_empty() => self.column == node.column,
            None if self.name.is_empty() => {
                control.name.is_empty() && same_id() && (!self.test_id.is_empty() || self.hint == hint(node))
            }
            // The text beside a field that has a placeholder may be no label at all.
            None => {
                is(&self.name, &control.name, aim)
                    || (!node.name.is_empty() && is(&self.name, &node.name, aim))
                    || (node.name.is_empty()
                        && !node.placeholder.is_empty()
                        && node.placeholder == self.locator.placeholder)
            }
        };
        if !is_named || !(self.test_id.is_empty() || node.test_id.is_empty() || same_id()) {
            return false;
        }
        let around = places(page, control.node, aim);
        let layers = |places: &[String]| places.iter().filter(|it| matches!(it.as_str(), "dialog" | "iframe")).count();
        if layers(&around) != layers(&self.places) {
            return false;
        }
        if !self.anchors.is_empty() {
            let texts = surroundings(page, control, self.scope_size, self.by_neighbours);
            return self.anchors.iter().all(|anchor| texts.iter().any(|text| is(anchor, text, aim)));
        }
        let is_in_section = pattern::matches(&self.heading, &heading(page, control, aim));
        if self.has_twins {
            return around == self.places && is_in_section;
        }
        // Another heading may have come in between, but "Delete" under "Drafts" is not "Delete" under "Account".
        let heads_it = |at: usize| {
            let section = page.ancestors(at).find(|&it| page.subtree(it).len() > 3).unwrap_or(0);
            page.nodes[at].role == "heading"
                && is(&self.heading, &page.nodes[at].name, aim)
                && page.subtree(section).contains(&control.node)
        };
        is_in_section || self.heading.is_empty() || node.role != "button" || (0..control.node).any(heads_it)
    }

    /// Takes over from `old`, learning what varies between runs.
    pub fn succeed(&mut self, old: &Target, page: &Page, control: &Control, aim: &str) {
        let join = |old: &str, new: &mut String| *new = pattern::join(old, new).unwrap_or_else(|| new.clone());
        join(&old.heading, &mut self.heading);
        if self.role != old.role
            || self.test_id != old.test_id
            || self.places != old.places
            || self.has_twins
            || old.has_twins
        {
            return;
        }
        if self.name == old.name {
            // The only row there is says something else for each user.
            self.anchors.retain(|anchor| old.anchors.contains(anchor) || is_meant(anchor, aim));
        } else if looks_personal(page, control) && !is_meant(&old.name, aim) && !is_meant(&self.name, aim) {
            self.peers = Some(peers(page, control, aim));
        } else {
            join(&old.name, &mut self.name);
        }
    }
}

/// The aim speaks of this text.
pub fn is_meant(text: &str, aim: &str) -> bool {
    terms(text).any(|term| terms(aim).any(|said| said == term)) || names_input(text)
}

pub fn names_input(text: &str) -> bool {
    text.contains('{') && masks(text).any(|mask| !text[mask].starts_with("{earlier "))
}

fn peers(page: &Page, control: &Control, aim: &str) -> Vec<String> {
    let (role, around) = (&page.nodes[control.node].role, places(page, control.node, aim));
    let beside = |it: &&Control| {
        it.node != control.node
            && page.nodes[it.node].role == *role
            && looks_personal(page, it)
            && places(page, it.node, aim) == around
    };
    page.controls.iter().filter(beside).take(MAX_PEERS).map(|it| pattern_of(&it.name, aim)).collect()
}

/// As few of the row's texts as tell it from its twins, those that the aim speaks of first.
fn anchors(page: &Page, control: &Control, aim: &str) -> Vec<String> {
    if control.anchors.is_empty() {
        return Vec::new();
    }
    let by_neighbours = is_anchored_by_neighbours(page, control);
    let mut own = surroundings(page, control, 0, by_neighbours);
    if is_named_by_input(page, control) {
        own.retain(|text| names_input(text));
    }
    // An input says most: the rest of the row may differ when its value does.
    own.sort_by_cached_key(|text| (!names_input(text), !is_meant(text, aim), is_initials(text)));
    let column = column(page, control, aim);
    let is_twin = |it: &&Control| {
        if column.is_empty() { it.label == control.label } else { page.nodes[it.node].column == column }
    };
    let twins = page.controls.iter().filter(|it| it.node != control.node).filter(is_twin);
    let rivals: Vec<Vec<&str>> = twins.map(|twin| surroundings(page, twin, 0, by_neighbours)).collect();
    let is_unique = |anchor: &String| !rivals.iter().flatten().any(|text| is(anchor, text, aim));
    let patterns = own.iter().take(8).map(|text| pattern_of(text, aim));
    let exact = own.iter().take(8).map(|text| clip(text, 200).into_owned());
    let mut anchors = patterns
        .chain(exact)
        .find(is_unique)
        .map_or_else(|| own.iter().take(4).map(|text| pattern_of(text, aim)).collect(), |it| vec![it]);
    // A lone row is the right one only while it says all that the aim asked for.
    anchors.extend(
        own.iter()
            .take(3)
            .filter(|text| is_meant(text, aim))
            .map(|text| pattern_of(text, aim))
            .filter(|it| !anchors.contains(it))
            .collect::<Vec<_>>(),
    );
    anchors
}
