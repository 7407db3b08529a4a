//! What differs between two observations. The history, `Expect`, replay and export all read this.

use super::summary::{Item, PageSummary};
use super::{Page, path};
use crate::text::dates::{readings, timeless};
use crate::text::moment::Moment;
use crate::text::token::{Class, Token, tokens};
use foldhash::{HashMap, HashMapExt, HashSet};
use std::hash::Hash;

const MAX_REPORTED: usize = 60;
const MAX_FLASHED: usize = 20;

/// An item that only one of the pages has.
#[derive(Clone, Copy, Debug)]
pub struct ChangedItem<'a> {
    pub item: Item<'a>,
    /// Its very text came or went. Otherwise only its state, value or row differs.
    pub is_text: bool,
}

/// A clock that has moved on is neither new nor gone.
pub struct PageDiff<'a> {
    pub before: &'a PageSummary,
    pub after: &'a Page,
    pub has_new_path: bool,
    /// Each in its page's order.
    pub came: Vec<ChangedItem<'a>>,
    pub went: Vec<ChangedItem<'a>>,
    /// The texts that the worker saw between the two, and that the first did not show. One that has
    /// gone stands at the time when it went, and any other when it came.
    pub seen_between: Vec<&'a str>,
    /// Those of them that are no part of either page.
    pub flashed: Vec<&'a str>,
    /// What does not change by itself, on each page.
    pub old_items: Vec<Item<'a>>,
    pub new_items: Vec<Item<'a>>,
    contents: Contents,
}

/// The items of both pages as numbers, equal for equal content, so that each is hashed only once.
struct Contents {
    /// For each page, the number of each item.
    numbers: [Vec<usize>; 2],
    /// For each number, how often each page has it.
    counts: Vec<[usize; 2]>,
}

impl Contents {
    fn of<'a>(pages: [&[Item<'a>]; 2]) -> Self {
        let most = pages[0].len() + pages[1].len();
        let mut known = HashMap::with_capacity(most);
        let mut counts = Vec::with_capacity(most);
        let numbers = [0, 1].map(|page| {
            let number = |item: &Item<'a>| {
                let number = *known.entry(item.content()).or_insert_with(|| {
                    counts.push([0; 2]);
                    counts.len() - 1
                });
                counts[number][page] += 1;
                number
            };
            pages[page].iter().map(number).collect()
        });
        Contents { numbers, counts }
    }

    /// What the page with these items has more of than the other.
    fn surplus<'a>(&self, page: usize, items: &[Item<'a>]) -> Vec<Item<'a>> {
        let mut seen = vec![0; self.counts.len()];
        let is_surplus = |&(_, &number): &(&Item, &usize)| {
            seen[number] += 1;
            seen[number] > self.counts[number][1 - page]
        };
        let numbered = items.iter().zip(&self.numbers[page]);
        numbered.filter(is_surplus).map(|(item, _)| *item).collect()
    }
}

fn counts<Key: Hash + Eq>(keys: impl Iterator<Item = Key>) -> HashMap<Key, usize> {
    let mut counts = HashMap::default();
    for key in keys {
        *counts.entry(key).or_default() += 1;
    }
    counts
}

/// Takes one from the key's count. False if there was none.
fn take_one<Key: Hash + Eq>(counts: &mut HashMap<Key, usize>, key: Key) -> bool {
    let count = counts.get_mut(&key).filter(|count| **count > 0);
    count.map(|count| *count -= 1).is_some()
}

/// `others` are the items that the other page has in their place.
fn changed<'a>(items: &[Item<'a>], others: [&[Item<'a>]; 2]) -> Vec<ChangedItem<'a>> {
    let mut names = counts(others.into_iter().flatten().map(|item| item.name));
    let changed = |&item: &Item<'a>| ChangedItem {
        item,
        is_text: !item.name.is_empty() && !take_one(&mut names, item.name),
    };
    items.iter().map(changed).collect()
}

/// The item's text without the tokens that change by themselves, if it has any.
fn without(item: &Item, changes: impl Fn(&Token) -> bool) -> Option<String> {
    let kept = |token| match changes(&token) {
        true => "\0",
        false => token.text,
    };
    let text: String = tokens(item.name).map(kept).collect();
    text.contains('\0').then_some(text)
}

/// Leaves out what the worker now sees changing by itself, and readings of the present time.
fn drop_ticks<'a>(
    came: &mut Vec<Item<'a>>,
    went: &mut Vec<Item<'a>>,
    ticking: &[Item],
    now: Moment,
) {
    let has_digits =
        |token: &Token| token.class != Class::Word && token.text.contains(char::is_numeric);
    let ticking: HashSet<_> = (ticking.iter())
        .filter_map(|item| without(item, has_digits))
        .collect();
    if !ticking.is_empty() {
        went.retain(|item| !without(item, has_digits).is_some_and(|text| ticking.contains(&text)));
    }
    if came.is_empty() || went.is_empty() {
        return;
    }
    let without_now = |item: &Item| {
        readings(item.name).next()?;
        without(item, |token| now.is_told_by(token))
    };
    let old: HashSet<String> = went.iter().filter_map(without_now).collect();
    let ticked: HashSet<String> = (came.iter().filter(|_| !old.is_empty()))
        .filter_map(without_now)
        .filter(|text| old.contains(text))
        .collect();
    for items in [came, went].into_iter().filter(|_| !ticked.is_empty()) {
        items.retain(|item| !without_now(item).is_some_and(|text| ticked.contains(&text)));
    }
}

impl<'a> PageDiff<'a> {
    /// `reported` are the texts that the worker saw come in the meantime.
    pub fn between(
        before: &'a PageSummary,
        after: &'a Page,
        reported: &'a [String],
        now: Moment,
    ) -> Self {
        let [(old_ticking, old_items), (new_ticking, new_items)] =
            [before, &after.summary].map(|page| {
                let mut items = Vec::with_capacity(page.count_entries());
                items.extend(page.items());
                (
                    Vec::from_iter(items.extract_if(.., |item| item.restless)),
                    items,
                )
            });
        let contents = Contents::of([&old_items, &new_items]);
        let mut went = contents.surplus(0, &old_items);
        let mut came = contents.surplus(1, &new_items);
        let has_new_path = path(&before.url) != after.path();
        if !has_new_path {
            drop_ticks(&mut came, &mut went, &new_ticking, now);
        }

        let shown = before.shown().filter(|_| !reported.is_empty());
        let shown: HashSet<_> = shown.map(|item| timeless(item.name)).collect();
        let seen_between: Vec<&str> = (reported.iter().take(MAX_REPORTED))
            .map(String::as_str)
            .filter(|text| !text.is_empty() && !shown.contains(&timeless(text)))
            .collect();
        let is_flash = |text: &&str| !before.mentions(text) && !after.summary.mentions(text);
        let flashed = seen_between.iter().copied().filter(is_flash);
        PageDiff {
            before,
            after,
            has_new_path,
            came: changed(&came, [&went, &old_ticking]),
            went: changed(&went, [&came, &new_ticking]),
            flashed: flashed.take(MAX_FLASHED).collect(),
            seen_between,
            old_items,
            new_items,
            contents,
        }
    }

    pub fn has_new_address(&self) -> bool {
        self.before.url != self.after.url
    }

    pub fn is_empty(&self) -> bool {
        self.before.fingerprint == self.after.fingerprint && self.flashed.is_empty()
    }

    /// The page has changed, but only in the regions that the test ignores.
    pub fn is_all_ignored(&self) -> bool {
        let changed = || self.came.iter().chain(&self.went);
        let is_elsewhere_same =
            || !self.has_new_address() && self.flashed.is_empty() && self.reordered().is_empty();
        changed().next().is_some() && changed().all(|it| it.item.ignored) && is_elsewhere_same()
    }

    pub fn new_texts(&self) -> impl Iterator<Item = Item<'a>> + '_ {
        let texts = self.came.iter().filter(|came| came.is_text);
        texts.map(|came| came.item)
    }

    /// The stretch in which what both pages have once stands in another order.
    pub fn reordered(&self) -> Vec<Item<'a>> {
        let Contents { numbers, counts } = &self.contents;
        let is_single =
            |&(item, &number): &(&Item, &usize)| !item.ignored && counts[number] == [1, 1];
        let [old, new] = [
            (&self.old_items, &numbers[0]),
            (&self.new_items, &numbers[1]),
        ]
        .map(|(items, numbers)| Vec::from_iter(items.iter().zip(numbers).filter(is_single)));
        let differs = |(old, new): (&(_, &usize), &(_, &usize))| old.1 != new.1;
        let first = old.iter().zip(&new).position(differs);
        let last = old.iter().zip(&new).rposition(differs);
        let stretch = (first.zip(last)).map_or(&[][..], |(first, last)| &new[first..=last]);
        // A row's cells go with it.
        let leads = |item: &Item| item.row.is_empty() || item.row == item.name;
        stretch
            .iter()
            .map(|(item, _)| **item)
            .filter(leads)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::fixture::page;

    /// What came and went, with a star where it is not the text that did.
    fn told(before: &str, after: &str) -> [Vec<String>; 2] {
        let (before, after) = (page(before), page(after));
        // 3 December 2026, 21:15.
        let diff = PageDiff::between(&before.summary, &after, &[], Moment(1_796_332_500));
        let name = |it: &ChangedItem| it.item.name.to_owned() + if it.is_text { "" } else { "*" };
        [diff.came, diff.went].map(|items| items.iter().map(name).collect())
    }

    #[test]
    fn a_text_is_counted_and_a_new_value_is_no_new_text() {
        assert_eq!(
            told(
                "text Due\ntext Due\ntextbox Note",
                "text Due\ntext Paid\ntextbox Note = hi"
            ),
            [["Paid", "Note*"], ["Due", "Note*"]]
        );
    }

    #[test]
    fn only_a_reading_of_the_present_is_a_tick() {
        let is_tick = |old, new| told(old, new).iter().all(Vec::is_empty);
        assert!(is_tick("text At 21:15:01", "text At 21:15:02"));
        assert!(is_tick("text Seen just now", "text Seen 2 mins ago"));
        assert!(!is_tick("text Took 00:10:00", "text Took 00:20:00"));
        assert!(!is_tick("text Due Dec 3", "text Due Dec 4"));
    }

    #[test]
    fn a_flash_is_on_neither_page() {
        let (before, after) = (page("text At 7:00:01"), page("text Done"));
        let reported = ["At 7:00:02", "Saved", "Done"].map(String::from);
        let diff = PageDiff::between(&before.summary, &after, &reported, Moment(0));
        assert_eq!(diff.seen_between, ["Saved", "Done"]);
        assert_eq!(diff.flashed, ["Saved"]);
    }
}
