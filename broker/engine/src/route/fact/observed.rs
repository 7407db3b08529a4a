//! The facts of one run: a view of the page diff, and of what the worker reports.

use super::list::Facts;
use super::single::{Fact, FactKind, FactUsage, Setting, TextPiece, Times, tidy};
use crate::page::{
    ChangedItem, Control, Item, Page, PageDiff, Prominence, REACH, asks_for_user, users_name_in,
};
use crate::progress::{ActionEffect, Step};
use crate::protocol::{ActionReport, Role, Toggle};
use crate::route::target::pattern_of;
use crate::text::exact::says;
use crate::text::masks::names_input;
use crate::text::notices::{is_progress, reads_like_error, reads_like_no_value};
use crate::text::quotes::quotations;
use crate::text::words::contains_phrase;
use crate::text::{clip, label, pattern};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeSet;

/// In a fact's text, these follow the row that an item is in, and the name of a field.
pub(super) const ROW_MARK: &str = " › ";
pub(super) const VALUE_MARK: &str = " = ";

/// From the page that an action was taken on, to the latest.
pub struct ActionSpan<'a> {
    pub diff: &'a PageDiff<'a>,
    pub report: &'a ActionReport,
    /// The action, and the waits that have followed it.
    pub steps: &'a [Step],
    /// Describes the control that the action set.
    pub edited: Option<&'a str>,
    pub aim: &'a str,
    /// The patterns of all that the starting page showed.
    pub beginning: &'a BTreeSet<Box<str>>,
}

/// The item's text with a slot for the user's name, unless the test cares about that.
fn for_any_user(item: &Item, wording: &str) -> Option<Vec<TextPiece>> {
    let text = Some(item.name).filter(|_| item.names_user && item.value.is_empty())?;
    let span = users_name_in(text);
    let name = Some(&text[span.clone()]).filter(|name| !asks_for_user(wording, name))?;
    Some(tidy([
        TextPiece::Fixed(text[..span.start].into()),
        TextPiece::user(name),
        TextPiece::Fixed(text[span.end..].into()),
    ]))
}

fn fact_of(kind: FactKind, item: &Item, is_in_row: bool, wording: &str) -> Fact {
    if let Some(pieces) = for_any_user(item, wording) {
        return Fact {
            states: item.states,
            pieces,
            ..Fact::new(kind, "")
        };
    }
    let mut text = match (item.name, item.value) {
        (name, "") => name.into(),
        (name, value) => format!("{name}{VALUE_MARK}{value}"),
    };
    if is_in_row && item.row != item.name {
        text = format!("{}{ROW_MARK}{text}", clip(item.row, 60));
    }
    Fact {
        states: item.states,
        ..Fact::new(kind, &text)
    }
}

/// Set where a search for the node's name as a text might not find it. An outer element may only
/// borrow the name of an inner one.
pub fn role_of(page: &Page, at: usize) -> Option<Role> {
    let mut inside = page.subtree(at).take(REACH).map(|inner| &page.nodes[inner]);
    let node = inside.rfind(|node| node.name == page.nodes[at].name)?;
    match &node.role {
        Role::Text if !node.pieced => None,
        Role::Other(unknown) => Some(Role::Other(label(unknown, 30))),
        known => Some(known.clone()),
    }
}

/// A fact that may come to be awaited.
fn prominent(fact: Fact, prominence: Option<Prominence>, role: Option<Role>) -> Fact {
    let usage = FactUsage {
        prominence,
        role,
        ..FactUsage::default()
    };
    Fact { usage, ..fact }
}

impl<'a> ActionSpan<'a> {
    pub fn facts(&self) -> Facts {
        // What a scroll brings into view depends on the window's size.
        let scrolls = self.steps.first().is_some_and(|step| step.verb.scrolls());
        let mut facts = match scrolls {
            true => Facts::default(),
            false => self.on_page(),
        };
        facts.facts.splice(..0, self.signals());
        facts
    }

    fn effects(&self) -> impl Iterator<Item = &ActionEffect> {
        self.steps.iter().filter_map(|step| step.effect.as_ref())
    }

    fn signals(&self) -> impl Iterator<Item = Fact> {
        let PageDiff { before, after, .. } = self.diff;
        let tabs = after.tabs.len();
        let held = self.edited.and_then(|edited| self.held_by(edited));
        // Another user's field may hold the value already.
        let has_changed = held.is_none()
            && self.effects().any(|effect| effect.changed)
            && !self.diff.is_all_ignored();
        let has_submitted = self.effects().any(|effect| effect.submitted);
        let signals = [
            (after.dialog.as_ref()).map(|dialog| Fact::new(FactKind::Dialog, dialog.kind.name())),
            (before.tabs != tabs).then(|| Fact::new(FactKind::Tabs, &tabs.to_string())),
            has_submitted.then(|| Fact::submitted(!self.report.writes.is_empty())),
            has_changed.then(|| Fact::new(FactKind::Changed, "")),
            held.map(|value| Fact::new(FactKind::Holds, &value)),
        ];
        signals.into_iter().flatten()
    }

    fn held_by(&self, edited: &str) -> Option<String> {
        let page = self.diff.after;
        let mut controls = page.controls.iter();
        let is_it = |it: &&Control| edited.starts_with(&it.label) && it.describe() == edited;
        let node = &page.nodes[controls.find(is_it)?.node];
        Some(match node.checked {
            Toggle::Absent => pattern_of(&node.value, self.aim),
            Toggle::On => "a tick".into(),
            Toggle::Off | Toggle::Mixed => "no tick".into(),
        })
    }

    fn on_page(&self) -> Facts {
        let diff = self.diff;
        let (went, moved) = match diff.has_new_path {
            true => (Vec::new(), Vec::new()),
            false => (self.went(), diff.reordered()),
        };
        let mut came = diff.came.clone();
        self.drop_own_edit(&mut came);
        came.retain(|came| !came.item.ignored);

        let rows = |items: &[Item<'a>]| items.iter().map(|item| item.row).collect::<HashSet<_>>();
        let (old_rows, new_rows) = (rows(&diff.old_items), rows(&diff.new_items));
        let fact = |kind, &ChangedItem { item, is_text }: &ChangedItem| {
            let is_in_kept_row = old_rows.contains(item.row) && new_rows.contains(item.row);
            let is_news = is_text && !is_progress(item.name);
            let is_in_kept_row = is_in_kept_row && !item.row.is_empty();
            prominent(
                Fact {
                    setting: self.setting_of(&item, is_in_kept_row),
                    ..fact_of(kind, &item, is_in_kept_row, self.aim)
                },
                is_news.then_some(item.prominence),
                (is_news && kind != FactKind::Went)
                    .then(|| role_of(diff.after, item.node))
                    .flatten(),
            )
        };
        let notices = came.extract_if(.., |came| came.item.is_announced());
        let notices: HashMap<_, _> = notices.map(|it| (it.item.content(), it.is_text)).collect();
        let announced = diff.new_items.iter().filter_map(|&item| {
            // A notice that the attempt began with may only have been drawn again.
            let is_news = || !self.beginning.contains(&*pattern_of(item.name, self.aim));
            let is_text = match notices.get(&item.content()) {
                _ if self.was_redrawn(&item) && is_news() => true,
                Some(&is_text) => is_text,
                None => self.was_redrawn(&item).then_some(false)?,
            };
            Some(fact(FactKind::Announced, &ChangedItem { item, is_text }))
        });
        let moved = moved.iter().filter(|item| !item.is_announced());
        let moved = moved.map(|&item| ChangedItem {
            item,
            is_text: false,
        });

        (self.events())
            .chain(announced)
            .chain(self.flashes())
            .chain(came.iter().map(|it| fact(FactKind::Came, it)))
            .chain(went.iter().map(|it| fact(FactKind::Went, it)))
            .chain(moved.map(|it| fact(FactKind::Moved, &it)))
            .collect()
    }

    /// What may say how the step went is no mere entry, wherever it stands.
    fn setting_of(&self, item: &Item, is_in_kept_row: bool) -> Setting {
        let is_bad_news = |text| reads_like_error(text) || reads_like_no_value(text);
        let is_asked_for = item.name.contains(char::is_alphabetic)
            && !names_input(item.name)
            && contains_phrase(&self.aim.to_lowercase(), &item.name.to_lowercase());
        let is_telling = item.is_announced()
            || item.is_in_header
            || item.states.invalid
            || [item.name, item.value].into_iter().any(is_bad_news)
            || (item.is_field && names_input(item.value))
            || (is_in_kept_row && self.diff.after.has_input_in(item.row));
        let is_known = |text| self.beginning.contains(&*pattern_of(text, self.aim));
        let mut texts = [item.name, item.value]
            .into_iter()
            .filter(|text| !text.is_empty());
        match item.prominence {
            _ if is_telling => Setting::Plain,
            Prominence::Text | Prominence::Heading if !item.is_listed => Setting::Plain,
            _ if item.is_field && !item.is_listed => Setting::Field,
            _ if is_asked_for => Setting::NamedEntry,
            _ if texts.all(is_known) => Setting::KnownEntry,
            _ => Setting::Entry,
        }
    }

    fn events(&self) -> impl Iterator<Item = Fact> {
        let PageDiff { before, after, .. } = self.diff;
        let address = || {
            let prominence = self.diff.has_new_path.then_some(Prominence::Announced);
            prominent(address_of(after), prominence, None)
        };
        let events = [
            self.diff.has_new_address().then(address),
            (before.title != after.title).then(|| Fact::new(FactKind::Title, &after.title)),
            (after.dialog.as_ref()).map(|dialog| Fact::new(FactKind::Question, &dialog.message)),
        ];
        events.into_iter().flatten()
    }

    /// A model is not told of a spinner that has gone, either.
    fn flashes(&self) -> impl Iterator<Item = Fact> {
        let flashed = self.effects().flat_map(|effect| &effect.flashed);
        let told = flashed.filter(|text| !is_progress(text));
        told.map(|text| Fact::new(FactKind::Flashed, text))
            .map(|fact| prominent(fact, Some(Prominence::Announced), None))
    }

    /// A toast that replaces its twin leaves the count as it was.
    fn was_redrawn(&self, item: &Item) -> bool {
        let has_flashed = || self.report.flashed.iter().any(|text| text == item.name);
        item.is_announced() && !item.ignored && self.report.submitted && has_flashed()
    }

    /// Toasts fade, a control's new state implies that its old one went, and the row of an input
    /// goes with all its cells.
    fn went(&self) -> Vec<ChangedItem<'a>> {
        let diff = self.diff;
        let came = diff.came.iter().map(|came| came.item);
        let altered: HashSet<(&str, &str)> = came.map(|item| (item.row, item.name)).collect();
        let kept_rows: HashSet<&str> = diff.new_items.iter().map(|item| item.row).collect();
        let has_input = |item: &Item| diff.after.has_input_in(item.name);
        let is_in_lost_row = |item: &Item| !item.row.is_empty() && !kept_rows.contains(item.row);
        let lost = diff
            .went
            .iter()
            .map(|went| went.item)
            .filter(is_in_lost_row);
        let rows_of_inputs: HashSet<&str> = lost.filter(has_input).map(|item| item.row).collect();
        let needs_saying = |ChangedItem { item, .. }: &&ChangedItem| {
            let is_cell = rows_of_inputs.contains(item.row) && !has_input(item);
            !item.is_announced()
                && !item.ignored
                && !is_cell
                && !altered.contains(&(item.row, item.name))
        };
        diff.went.iter().filter(needs_saying).copied().collect()
    }

    /// `Holds` says what the field must hold, whatever it held before.
    fn drop_own_edit(&self, came: &mut Vec<ChangedItem>) {
        let edit = self.steps.first().filter(|step| step.verb.edits());
        let Some(name) = edit.and_then(|step| step.name.as_deref()) else {
            return;
        };
        let is_called = |name: &str| {
            let mut items = came.iter().map(|came| came.item);
            items.position(|item| item.is_field && clip(item.name, 100) == name)
        };
        if let Some(own) = is_called(name).or_else(|| is_called("")) {
            came.remove(own);
        }
    }
}

fn address_of(page: &Page) -> Fact {
    Fact::new(FactKind::Address, &pattern::without_port(&page.url))
}

/// All that a judgement of the page could rest on.
pub fn page_facts(page: &Page, wording: &str) -> Facts {
    let quoted = quotations(wording);
    let is_quoted = |item: &Item| quoted.iter().any(|phrase| says(item.name, phrase));
    let counts = |item: &Item| !item.restless && (!item.ignored || is_quoted(item));
    let items = page.summary.items().filter(counts);
    let shown = |item: Item| {
        let mut fact = fact_of(FactKind::Shown, &item, false, wording);
        if item.is_in_header && !asks_for_user(wording, item.name) {
            fact.setting = Setting::Header;
        }
        fact
    };
    [address_of(page), Fact::new(FactKind::Title, &page.title)]
        .into_iter()
        .chain(items.map(shown))
        .collect()
}

impl Fact {
    /// A write may fall in another step, and is compared by itself.
    pub fn submitted(by_write: bool) -> Fact {
        Fact {
            times: if by_write { Times::Maybe } else { Times::Once },
            ..Fact::new(FactKind::Submitted, "")
        }
    }
}
