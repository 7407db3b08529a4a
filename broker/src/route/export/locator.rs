//! The Playwright locator for a recorded control.

use super::{Writer, literal};
use crate::route::locator::{By, Finding, Label};
use crate::route::pattern::fixed_part;
use crate::route::target::{Target, names_input};

const VISIBLE: &str = ".filter({ visible: true })";
/// In CSS, what may open an account's menu.
const OPENERS: &str = "'[aria-haspopup], [aria-expanded], [popovertarget]'";
/// In XPath, what a text beside it may label.
const FIELDS: &str = r#"self::input[not(@type="hidden")] or self::textarea or self::select or @contenteditable or @aria-checked or @aria-valuenow or @role="combobox""#;

impl Writer<'_> {
    pub(super) fn document(target: &Target) -> String {
        let frame = |at: &usize| format!(".locator('iframe:visible').nth({at}).contentFrame()");
        format!("page{}", target.locator.frames.iter().map(frame).collect::<String>())
    }

    fn control(&self, target: &Target) -> String {
        let Target { role, name, test_id, locator, .. } = target;
        let name = if locator.accessible_name.is_empty() { name } else { &locator.accessible_name };
        let (text, exact) = (self.text(fixed_part(name)), if fixed_part(name) == name { ", exact: true" } else { "" });
        let option = if exact.is_empty() { "" } else { ", { exact: true }" };
        let nth = locator.nth.map(|at| format!(".nth({at})")).unwrap_or_default();
        let role_only = format!("getByRole({})", literal(role));
        let has_steady_id = !test_id.is_empty() && fixed_part(test_id) == test_id;
        // Twins that share a test id are found by it only within their row.
        let is_id_enough = !target.has_twins || target.anchors.is_empty() || !scoping_anchors(target).is_empty();
        if has_steady_id
            && locator.label != Some(Label::Instead)
            && (locator.nth.is_none() || !target.has_twins)
            && is_id_enough
        {
            return format!("getByTestId({})", self.text(test_id));
        }
        if let Some(place) = locator.cell {
            return format!("{role_only}.nth({place})");
        }
        if !target.url.is_empty() && fixed_part(&target.url) == target.url {
            let link = format!("locator('[href=' + JSON.stringify({}) + ']')", self.text(&target.url));
            return format!(
                "getByRole('link', {{ name: {text}{exact} }}).and({}.{link}).first()",
                Writer::document(target)
            );
        }
        if let Some(found) = self.as_found(target, &text, !exact.is_empty()) {
            return found;
        }
        let found = if let Some(peers) = &target.peers {
            let not = peers
                .iter()
                .filter(|it| !it.is_empty())
                .map(|peer| format!(".filter({{ hasNotText: {} }})", self.text(fixed_part(peer))));
            let personal = if target.places.iter().any(|place| place == "banner") {
                format!("getByRole('banner').{role_only}")
            } else {
                format!("{role_only}.and({}.locator({OPENERS}))", Writer::document(target))
            };
            format!("{personal}{}.first()", not.collect::<String>())
        } else if locator.input_type == "file" {
            if locator.is_unlabelled { "locator('input[type=file]')".into() } else { format!("getByLabel({text})") }
        } else if locator.label == Some(Label::Instead) {
            format!("locator('label').filter({{ hasText: {text} }})")
        } else if locator.is_unlabelled && !locator.placeholder.is_empty() {
            format!("getByPlaceholder({})", self.text(&locator.placeholder))
        } else if name.is_empty() {
            role_only
        } else if let Some(Label::InRow(place)) = locator.label {
            format!("{role_only}.nth({place})")
        } else if let Some(side) = locator.label {
            let (axis, end) = if side == Label::After { ("preceding", "last()") } else { ("following", "1") };
            format!("getByText({text}){VISIBLE}.locator('xpath=(descendant::* | {axis}::*)[{FIELDS}][{end}]')")
        } else if locator.has_hidden_text && locator.is_unlabelled && !names_input(name) {
            format!("getByText({text}).filter({{ visible: true }})")
        } else if matches!(role.as_str(), "generic" | "text" | "listitem" | "row" | "cell") || locator.is_unlabelled {
            format!("getByText({text}{option}).filter({{ visible: true }})")
        } else {
            format!("getByRole({}, {{ name: {text}{exact} }})", literal(role))
        };
        found + &nth
    }

    /// The locator that the worker saw to work, where that says as much as one made from the control's meaning.
    fn as_found(&self, target: &Target, text: &str, is_whole: bool) -> Option<String> {
        let Target { role, name, locator, .. } = target;
        let Finding { by, selector, nth } = locator.finding.as_ref()?;
        let is_scoped = !scoping_anchors(target).is_empty();
        // The worker knows nothing of a name that comes from text in the control or beside it.
        let is_only_one = locator.label.is_some() && nth.is_none() && !is_scoped;
        let is_named_by_text = locator.is_unlabelled && !name.is_empty() && !locator.is_area && !is_only_one;
        let is_special =
            target.peers.is_some() || locator.label == Some(Label::Instead) || locator.input_type == "file";
        if is_named_by_text || is_special {
            return None;
        }
        let words = if is_whole { format!("words({text})") } else { text.into() };
        let (role, exact) = (literal(role), if is_whole { "exact: true" } else { "exact: false" });
        let found = match by {
            By::Role => format!("getByRole({role}, {{ name: {text}, {exact} }})"),
            By::RoleAndWords => format!("getByRole({role}, {{ name: {words} }})"),
            By::Text => format!("getByText({text}, {{ {exact} }}){VISIBLE}"),
            By::SelectorAndWords => {
                format!("locator({}).filter({{ hasText: {words}, visible: true }})", self.text(selector))
            }
            By::Selector => format!("locator({}){VISIBLE}", self.text(selector)),
        };
        Some(match nth.filter(|_| !is_scoped) {
            Some(at) if matches!(by, By::Role | By::RoleAndWords) => format!("{found}{VISIBLE}.nth({at})"),
            Some(at) => format!("{found}.nth({at})"),
            None => found,
        })
    }

    pub(super) fn locator(&self, target: &Target) -> String {
        let (document, control) = (Writer::document(target), self.control(target));
        if target.role == "document" {
            return format!("{document}.locator('html')");
        }
        let filter = |anchor: &str| {
            let (fixed, is_whole) = (self.text(fixed_part(anchor)), fixed_part(anchor) == anchor);
            // Another value may be part of a longer text, as 3 is of 31.
            let must_be_exact = target.locator.exact_anchors || names_input(anchor);
            match (is_whole, target.locator.has_named_anchor) {
                (true, true) => format!(".filter({{ has: saying({document}, {fixed}) }})"),
                (true, false) if must_be_exact => format!(".filter({{ has: exactly({document}, {fixed}) }})"),
                _ => format!(".filter({{ hasText: {fixed} }})"),
            }
        };
        let filters: String = scoping_anchors(target).into_iter().map(filter).collect();
        match target.locator.scope_role.as_str() {
            _ if filters.is_empty() => format!("{document}.{control}"),
            role @ ("row" | "listitem" | "article") => format!("{document}.getByRole('{role}'){filters}.{control}"),
            // The innermost element that holds both the text and such a control is the card.
            _ => format!("{document}.locator('*'){filters}.filter({{ has: {document}.{control} }}).last().{control}"),
        }
    }
}

/// The texts by which the control's row or card is found. None if the control is found well enough without them.
fn scoping_anchors(target: &Target) -> Vec<&str> {
    let Target { anchors, locator, .. } = target;
    let anchors = anchors.iter().map(String::as_str);
    if locator.nth.is_some() {
        return Vec::new();
    }
    let Some(finding) = &locator.finding else { return anchors.collect() };
    let is_by_input = |anchor: &&str| names_input(anchor) && !target.name.contains(*anchor);
    let is_needed = (target.has_twins && finding.nth.is_some()) || locator.cell.is_some();
    match anchors.clone().filter(is_by_input).count() {
        _ if names_input(&target.name) && !is_needed => Vec::new(),
        0 if is_needed => anchors.collect(),
        // The first is the one that told it from its twins.
        _ => anchors
            .enumerate()
            .filter(|(at, anchor)| is_by_input(anchor) || (*at == 0 && is_needed))
            .map(|(_, it)| it)
            .collect(),
    }
}
