//! What a choice would send, as far as the page shows: which control, where, and with what values.
//! All of it is hashes, since it travels in the history.

use super::peers::{self, acts, item_of, likeness, share_a_form};
use crate::aim::repetition::without_tally;
use crate::hash::Fingerprint;
use crate::page::{Choice, Control, Page};
use crate::protocol::{Argument, Node, Role, Toggle, Verb};
use std::collections::HashMap;

const MAX_FIELDS: usize = 6;
const MAX_HEADINGS: usize = 3;

#[derive(Clone, Debug)]
pub struct Submit {
    /// The keys by which the option is known again.
    pub own: Vec<u64>,
    /// Those of the options that would send the same, if it submits a form and if it does not.
    pub form_peers: Vec<u64>,
    pub script_peers: Vec<u64>,
    pub place: u64,
    /// The nearest fields and headings. While they stay, the page has not moved on.
    pub fields: Vec<u64>,
    pub headings: Vec<u64>,
    pub values: u64,
    /// The control is in a dialog or a menu.
    pub is_in_layer: bool,
}

/// What may send a write.
#[derive(Clone, Copy)]
pub enum Trigger<'a> {
    /// A click on the control, or Enter in it.
    Control(&'a Control),
    /// An option that is like no other: a shortcut, an upload or one of the test's actions.
    Option(&'a Choice),
}

fn hash(text: &str) -> u64 {
    Fingerprint::default().text(text).finish()
}

/// The address, without a fragment that only scrolls.
pub fn place(page: &Page) -> u64 {
    let before_fragment = page.url.split('#').next().unwrap_or_default();
    let mut place = Fingerprint::default();
    place.text(before_fragment).text(&page.path()).finish()
}

/// What a field or a heading is known by.
pub fn landmark(node: &Node) -> Option<u64> {
    if node.role == Role::Heading {
        Some(hash(&without_tally(&node.name)))
    } else {
        node.is_field().then(|| hash(&node.name))
    }
}

impl<'a> Trigger<'a> {
    pub fn of(page: &'a Page, choice: &'a Choice) -> Option<Self> {
        let keys = match &choice.argument {
            Some(Argument::Text(keys)) => keys.as_str(),
            _ => "",
        };
        let control = choice.control(page);
        match choice.verb {
            Verb::Click | Verb::DoubleClick => control
                .filter(|control| acts(&page.nodes[control.node]))
                .map(Trigger::Control),
            Verb::Press | Verb::Shortcut if keys.ends_with("Enter") => {
                let focused = || page.control_at(page.nodes.iter().position(|node| node.focused)?);
                control.or_else(focused).map(Trigger::Control)
            }
            Verb::Shortcut if keys.contains('+') => Some(Trigger::Option(choice)),
            Verb::Upload | Verb::Run => Some(Trigger::Option(choice)),
            _ => None,
        }
    }

    pub fn control(self) -> Option<&'a Control> {
        match self {
            Trigger::Control(control) => Some(control),
            Trigger::Option(_) => None,
        }
    }

    /// The fields whose values it would send: those of its form, or with none, all.
    pub fn fields(self, page: &Page) -> impl Iterator<Item = usize> + '_ {
        let node = self.control().map(|control| control.node);
        let owned = node.filter(|&node| page.nodes[node].form != 0);
        (0..page.nodes.len()).filter(move |&at| {
            page.nodes[at].is_field() && owned.is_none_or(|node| share_a_form(page, node, at))
        })
    }

    /// Empty fields are left out, since a write may add some to the page.
    pub fn values(self, page: &Page) -> u64 {
        let mut values = Fingerprint::default();
        for field in self.fields(page).map(|at| &page.nodes[at]) {
            let is_on = matches!(field.checked, Toggle::On | Toggle::Mixed);
            if is_on || !field.value.is_empty() {
                values.text(&field.name).text(&field.value);
            }
        }
        for selected in (0..page.nodes.len()).filter(|&at| page.nodes[at].selected) {
            // A row has its name in its first cell.
            let name = page.subtree(selected).map(|at| &page.nodes[at].name);
            values.text(
                name.into_iter()
                    .find(|name| !name.is_empty())
                    .map_or("", String::as_str),
            );
        }
        values.finish()
    }

    pub fn is_in_layer(self, page: &Page) -> bool {
        let is_layer = |at: usize| {
            let role = &page.nodes[at].role;
            role.is_dialog() || *role == Role::Menu
        };
        self.control()
            .is_some_and(|control| page.ancestors(control.node).any(is_layer))
    }
}

/// Gives the keys by which an option is known on a later page.
pub struct OptionKeys<'a> {
    page: &'a Page,
    /// The nodes of the controls that look alike, in order.
    alike: HashMap<&'a str, Vec<usize>>,
}

impl<'a> OptionKeys<'a> {
    pub fn new(page: &'a Page) -> Self {
        let mut alike: HashMap<&str, Vec<usize>> = HashMap::new();
        for control in &page.controls {
            let nodes = alike.entry(likeness(control)).or_default();
            nodes.push(control.node);
        }
        OptionKeys { page, alike }
    }

    /// A write often changes the texts around its control, and with them the description. So a
    /// control also goes by its place among those that look alike, and by its row's title.
    pub fn of(&self, trigger: Trigger) -> Vec<u64> {
        let control = match trigger {
            Trigger::Control(control) => control,
            Trigger::Option(choice) => return vec![hash(&choice.description)],
        };
        let alike = self.alike.get(likeness(control));
        let alike = alike.map_or(&[][..], Vec::as_slice);
        let position = alike.partition_point(|&node| node < control.node);
        let is_listed = alike.len() > 2 || item_of(self.page, control.node).is_some();
        let title = control.anchors.first().filter(|_| is_listed);
        let mut standing = Fingerprint::default();
        standing.text(likeness(control));
        standing.count(alike.len()).count(position);
        standing.text(title.map_or("", |&at| self.page.clue_text(at)));
        standing.flags([trigger.is_in_layer(self.page)]);
        vec![hash(&control.describe()), standing.finish()]
    }
}

impl Submit {
    /// `None` for a choice that only looks, edits or sets a state.
    pub fn of(page: &Page, choice: &Choice) -> Option<Submit> {
        let trigger = Trigger::of(page, choice)?;
        let keys = OptionKeys::new(page);
        let keys_of = |controls: Vec<&Control>| -> Vec<u64> {
            let triggers = controls.into_iter().map(Trigger::Control);
            triggers.flat_map(|peer| keys.of(peer)).collect()
        };
        let control = trigger.control();
        let peers = control.map(|control| peers::of(page, control));
        let peers = peers.unwrap_or_default();

        let node = control.map_or(page.nodes.len(), |control| control.node);
        let item = control.and_then(|control| item_of(page, control.node));
        let nearest = |mut nodes: Vec<usize>, most: usize| -> Vec<u64> {
            nodes.retain(|&at| item_of(page, at).is_none_or(|own| Some(own) == item));
            nodes.sort_by_key(|at| at.abs_diff(node));
            let landmarks = nodes.iter().filter_map(|&at| landmark(&page.nodes[at]));
            landmarks.take(most).collect()
        };
        let headings = (0..node).filter(|&at| {
            let above = &page.nodes[at];
            above.role == Role::Heading && !above.restless
        });
        Some(Submit {
            own: keys.of(trigger),
            form_peers: keys_of(peers.by_form),
            script_peers: keys_of(peers.by_script),
            place: place(page),
            fields: nearest(trigger.fields(page).collect(), MAX_FIELDS),
            headings: nearest(headings.collect(), MAX_HEADINGS),
            values: trigger.values(page),
            is_in_layer: trigger.is_in_layer(page),
        })
    }
}
