//! The small functions that exported code carries where one Playwright call is not enough.

use crate::route::locator::By;
use crate::route::target::names_input;
use crate::route::{Action, Route, Way};
use decision_broker_proto::v1::Verb;

const DRAG: &str = "// `dragTo` jumps, and most libraries need to see the pointer rest and then travel.
async function drag(source, destination) {
  const page = source.page();
  await source.hover();
  const from = await source.boundingBox();
  await page.mouse.down();
  await page.waitForTimeout(300);
  await page.mouse.move(from.x + from.width / 2 + 12, from.y + from.height / 2 + 6, { steps: 4 });
  await destination.scrollIntoViewIfNeeded();
  const to = await destination.boundingBox();
  for (const offset of [0, 1]) {
    await page.mouse.move(to.x + to.width / 2 + offset, to.y + to.height / 2 + offset, { steps: 10 });
    await page.waitForTimeout(150);
  }
  await page.mouse.up();
}";

const APPEND: &str = "async function append(field, text) {
  await field.press('ControlOrMeta+a');
  await field.press('ArrowRight');
  await field.page().keyboard.insertText(text);
}";

const TYPE: &str = "// The page listens for keys, or moves on from box to box by itself.
async function type(field, text) {
  await field.selectText();
  await field.focus();
  await field.page().keyboard.type(text, { delay: 20 });
}";

const WORDS: &str = r"// A name also has what CSS adds to it, such as an icon or a colon.
function words(text) {
  const gap = '[^\\p{L}\\p{N}]*';
  return new RegExp(`^${gap}${text.match(/[\p{L}\p{N}]+/gu).join(gap)}${gap}$`, 'u');
}";

const SPACED: &str = r"// The page sets this text in several elements, with or without spaces between them.
function spaced(text) {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(' ', '\\s*'));
}";

const SAYING: &str = "// What has this as its text, as its name or as its value.
function saying(page, text) {
  const attributes = ['aria-label', 'title', 'alt', 'value'].map((name) => `[${name}=${JSON.stringify(text)}]`);
  return page.getByText(text, { exact: true }).or(page.locator(attributes.join())).filter({ visible: true });
}";

const EXACTLY: &str = "// A text may have an element of its own, or stand directly in its row.
function exactly(page, text) {
  const own = page.locator(`:scope:text-is(${JSON.stringify(text)})`);
  return page.getByText(text, { exact: true }).or(own).filter({ visible: true });
}";

fn has_exact_anchor(action: &Action) -> bool {
    action.target.iter().chain(&action.destination).any(|end| {
        let is_exact = |anchor: &String| end.locator.exact_anchors || names_input(anchor);
        !end.locator.has_named_anchor && end.anchors.iter().any(is_exact)
    })
}

fn is_found_by_words(action: &Action) -> bool {
    let mut findings = action.target.iter().chain(&action.destination).filter_map(|end| end.locator.finding.as_ref());
    findings.any(|finding| matches!(finding.by, By::RoleAndWords | By::SelectorAndWords))
}

/// The functions that the route's code calls.
pub(super) fn of(route: &Route) -> String {
    let uses = |test: fn(&Action) -> bool| route.steps.iter().filter_map(|step| step.action.as_ref()).any(test);
    let helpers = [
        (WORDS, uses(is_found_by_words)),
        (SPACED, route.steps.iter().flat_map(|step| &step.named).any(|named| named.role == "text")),
        (SAYING, uses(|it| it.target.iter().chain(&it.destination).any(|end| end.locator.has_named_anchor))),
        (EXACTLY, uses(has_exact_anchor)),
        (DRAG, uses(|it| it.verb == Verb::Drag)),
        (APPEND, uses(|it| it.verb == Verb::Append)),
        (TYPE, uses(|it| matches!(it.way, Some(Way::Keys | Way::Boxes | Way::Date(_))))),
    ];
    helpers.iter().filter(|(_, is_used)| *is_used).map(|(code, _)| format!("\n\n{code}")).collect()
}
