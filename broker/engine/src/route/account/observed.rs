//! The lines of what one run's step changed.

use super::line::{Kind, Line};
use super::lines::Lines;
use crate::page::{self, Item, Page, Recap};
use crate::progress::Step;
use crate::protocol::{ActionReport, Write, WriteAnswer};
use crate::text::clip;
use crate::text::moment::Moment;
use crate::text::notices::is_progress;
use crate::text::pattern;
use crate::text::token::{Class, Token, tokens};
use foldhash::{HashMap, HashMapExt, HashSet};

/// From the page that an action was taken on, to the latest.
pub struct Passage<'a> {
    pub before: &'a Recap,
    pub after: &'a Page,
    pub report: &'a ActionReport,
    /// The action, and the waits that have followed it.
    pub steps: &'a [Step],
    pub now: Moment,
}

fn text_of(item: &Item) -> String {
    match (item.name, item.value) {
        (name, "") => name.into(),
        (name, value) => format!("{name} = {value}"),
    }
}

fn line_of(kind: Kind, item: &Item, is_in_row: bool) -> Line {
    let text = match item.row {
        row if is_in_row && row != item.name => format!("{} › {}", clip(row, 60), text_of(item)),
        _ => text_of(item),
    };
    Line {
        states: item.states,
        ..Line::new(kind, &text)
    }
}

fn counts<'a>(items: &[Item<'a>]) -> HashMap<Item<'a>, usize> {
    let mut counts = HashMap::new();
    for item in items {
        *counts.entry(*item).or_default() += 1;
    }
    counts
}

/// What `items` has more of than `others`.
fn surplus<'a>(items: &[Item<'a>], others: &[Item<'a>]) -> Vec<Item<'a>> {
    let mut others = counts(others);
    let is_surplus = |item: &&Item<'a>| match others.get_mut(*item) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    };
    items.iter().filter(is_surplus).copied().collect()
}

/// The stretch in which what both pages have once stands in another order.
fn moved<'a>(before: &[Item<'a>], after: &[Item<'a>]) -> Vec<Item<'a>> {
    let (old_counts, new_counts) = (counts(before), counts(after));
    let is_single =
        |item: &&Item| old_counts.get(*item) == Some(&1) && new_counts.get(*item) == Some(&1);
    let old: Vec<&Item> = before.iter().filter(is_single).collect();
    let new: Vec<&Item> = after.iter().filter(is_single).collect();
    let differs = |(old, new): (&&Item, &&Item)| old != new;
    let first = old.iter().zip(&new).position(differs);
    let last = old.iter().zip(&new).rposition(differs);
    let stretch = first
        .zip(last)
        .map_or(&[][..], |(first, last)| &new[first..=last]);
    // A row's cells go with it.
    let leads = |item: &Item| item.row.is_empty() || item.row == item.name;
    stretch.iter().map(|item| **item).filter(leads).collect()
}

/// The item's text without the tokens that change by themselves.
fn without(item: &Item, changes: impl Fn(&Token) -> bool) -> Option<String> {
    let kept = |token: Token<'_>| {
        if changes(&token) {
            "\0".into()
        } else {
            token.text.to_owned()
        }
    };
    let text: String = tokens(item.name).map(kept).collect();
    text.contains('\0').then_some(text)
}

fn has_digits(token: &Token) -> bool {
    token.class != Class::Word && token.text.contains(char::is_numeric)
}

impl<'a> Passage<'a> {
    pub fn lines(&self) -> Lines {
        let has_moved = page::path(&self.before.url) != self.after.path();
        let is_lasting = |item: &Item| !item.restless;
        let before: Vec<Item> = self.before.items().filter(is_lasting).collect();
        let after: Vec<Item> = self.after.recap.items().filter(is_lasting).collect();

        let mut came = surplus(&after, &before);
        let mut went = if has_moved {
            Vec::new()
        } else {
            surplus(&before, &after)
        };
        self.drop_ticks(&mut came, &mut went);
        self.drop_what_goes_without_saying(&mut went, &came, &after);
        self.drop_own_edit(&mut came);

        let rows = |items: &[Item<'a>]| items.iter().map(|item| item.row).collect::<HashSet<_>>();
        let (old_rows, new_rows) = (rows(&before), rows(&after));
        let line = |kind, item: &Item| {
            let is_in_kept_row = old_rows.contains(item.row) && new_rows.contains(item.row);
            line_of(kind, item, is_in_kept_row && !item.row.is_empty())
        };
        let notices: HashSet<Item> = came.extract_if(.., |item| item.is_announced).collect();
        let is_notice = |item: &&Item| notices.contains(*item) || self.was_redrawn(item);
        let announced = after.iter().filter(is_notice);
        let moved = if has_moved {
            Vec::new()
        } else {
            moved(&before, &after)
        };

        (self.events().into_iter())
            .chain(announced.map(|item| line(Kind::Announced, item)))
            .chain(self.flashes())
            .chain(came.iter().map(|item| line(Kind::Came, item)))
            .chain(went.iter().map(|item| line(Kind::Went, item)))
            .chain(
                moved
                    .iter()
                    .filter(|item| !item.is_announced)
                    .map(|item| line(Kind::Moved, item)),
            )
            .collect()
    }

    fn events(&self) -> Vec<Line> {
        let Passage { before, after, .. } = self;
        let address = || Line::new(Kind::Address, &pattern::without_port(&after.url));
        let title = || Line::new(Kind::Title, &after.title);
        let question = after
            .dialog
            .as_ref()
            .map(|dialog| Line::new(Kind::Question, &dialog.message));
        let events = [
            (before.url != after.url).then(address),
            (before.title != after.title).then(title),
            question,
        ];
        events.into_iter().flatten().collect()
    }

    /// A model is not told of a spinner that has gone, either.
    fn flashes(&self) -> impl Iterator<Item = Line> {
        let effects = self.steps.iter().filter_map(|step| step.effect.as_ref());
        let flashed = effects.flat_map(|effect| &effect.flashed);
        let told = flashed.filter(|text| !is_progress(text));
        told.map(|text| Line::new(Kind::Flashed, text))
    }

    /// A toast that replaces its twin leaves the count as it was.
    fn was_redrawn(&self, item: &Item) -> bool {
        let has_flashed = || self.report.flashed.iter().any(|text| text == item.name);
        item.is_announced && self.report.submitted && has_flashed()
    }

    /// A clock that has moved on is neither new nor gone.
    fn drop_ticks(&self, came: &mut Vec<Item<'a>>, went: &mut Vec<Item<'a>>) {
        let restless = self.after.recap.items().filter(|item| item.restless);
        let restless: HashSet<_> = restless
            .filter_map(|item| without(&item, has_digits))
            .collect();
        if !restless.is_empty() {
            went.retain(|item| {
                !without(item, has_digits).is_some_and(|text| restless.contains(&text))
            });
        }
        if came.is_empty() || went.is_empty() {
            return;
        }
        let timeless = |item: &Item| without(item, |token| self.now.is_told_by(token));
        let old: HashSet<String> = went.iter().filter_map(timeless).collect();
        let ticked: HashSet<String> = came
            .iter()
            .filter_map(timeless)
            .filter(|text| old.contains(text))
            .collect();
        for items in [came, went].into_iter().filter(|_| !ticked.is_empty()) {
            items.retain(|item| !timeless(item).is_some_and(|text| ticked.contains(&text)));
        }
    }

    /// Toasts fade, a control's new state implies that its old one went, and the row of an input
    /// goes with all its cells.
    fn drop_what_goes_without_saying(
        &self,
        went: &mut Vec<Item<'a>>,
        came: &[Item],
        after: &[Item],
    ) {
        let altered: HashSet<(&str, &str)> =
            came.iter().map(|item| (item.row, item.name)).collect();
        let kept_rows: HashSet<&str> = after.iter().map(|item| item.row).collect();
        let has_input = |item: &Item| self.after.has_input_in(item.name);
        let is_in_lost_row = |item: &&Item| !item.row.is_empty() && !kept_rows.contains(item.row);
        let with_input = went
            .iter()
            .filter(is_in_lost_row)
            .filter(|item| has_input(item));
        let rows_of_inputs: HashSet<&str> = with_input.map(|item| item.row).collect();
        went.retain(|item| {
            let is_cell = rows_of_inputs.contains(item.row) && !has_input(item);
            !item.is_announced && !is_cell && !altered.contains(&(item.row, item.name))
        });
    }

    /// Another user's field may hold the value already. The step's facts say what it must hold.
    fn drop_own_edit(&self, came: &mut Vec<Item>) {
        let Some(name) = self
            .steps
            .first()
            .filter(|step| step.verb.edits())
            .and_then(|step| step.name.as_deref())
        else {
            return;
        };
        let is_called = |name: &str| {
            came.iter()
                .position(|item| item.is_field && clip(item.name, 100) == name)
        };
        if let Some(own) = is_called(name).or_else(|| is_called("")) {
            came.remove(own);
        }
    }
}

/// All that a judgement of the page could rest on.
pub(super) fn page_lines(page: &Page) -> Lines {
    let items = page.recap.items().filter(|item| !item.restless);
    let address = Line::new(Kind::Address, &pattern::without_port(&page.url));
    [address, Line::new(Kind::Title, &page.title)]
        .into_iter()
        .chain(items.map(|item| line_of(Kind::Shown, &item, false)))
        .collect()
}

pub fn write_lines(writes: &[Write]) -> Lines {
    let lines = |write: &Write| {
        let text = format!(
            "{} {} {}",
            write.method,
            pattern::path(&write.path),
            write.operation
        );
        let kinds: &[Kind] = match write.answer {
            WriteAnswer::Pending => &[Kind::Accepted, Kind::Unanswered],
            WriteAnswer::Status(..400) => &[Kind::Accepted],
            WriteAnswer::Status(400..500) => &[Kind::Refused],
            WriteAnswer::Status(_) | WriteAnswer::Lost => &[Kind::Broke],
        };
        kinds
            .iter()
            .map(move |&kind| Line::new(kind, text.trim_end()))
    };
    Lines {
        is_unordered: true,
        ..writes.iter().flat_map(lines).collect()
    }
}

impl Line {
    /// The method and the path's pattern, from a line of `write_lines`. The host is left out.
    pub fn request(&self) -> Option<(String, String)> {
        let pattern = self.pattern();
        let mut fields = pattern.split(' ');
        let (method, address) = (fields.next()?, fields.next()?);
        Some((method.into(), address[address.find('/')?..].into()))
    }
}
