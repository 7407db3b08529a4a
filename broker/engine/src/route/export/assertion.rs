//! The assertions for what a recorded step made true.

use super::js::{address_expression, literal};
use super::locator::document;
use super::writer::Writer;
use crate::page::dialog_choice;
use crate::protocol::{DialogKind, Role, Verb};
use crate::route::fact::Fact;
use crate::route::step::RouteStep;
use crate::text::pattern::{fixed_part, is_fixed};

/// A route may hold an alert's message as the effect of accepting it, though no page shows that.
fn is_alerts_message(step: &RouteStep, text: &str) -> bool {
    step.sentence == dialog_choice(Verb::Accept, &DialogKind::Alert, text).description
}

impl Writer<'_> {
    pub(super) fn assertions(&self, step: &RouteStep, aim: &str) -> Vec<String> {
        let facts = step
            .effect
            .iter()
            .chain(&step.besides)
            .filter(|fact| !fact.is_initials(aim));
        facts
            .filter_map(|fact| self.assertion(fact, step))
            .map(|assertion| format!("await {assertion};"))
            .collect()
    }

    fn assertion(&self, fact: &Fact, step: &RouteStep) -> Option<String> {
        Some(match fact {
            Fact::Path(path) => format!(
                "expect(page).toHaveURL(/{}([?#]|$)/)",
                address_expression(path)
            ),
            Fact::Url(url) => format!("expect(page).toHaveURL(/{}$/)", address_expression(url)),
            Fact::Title(title) if is_fixed(title) => {
                format!("expect(page).toHaveTitle({})", self.text(title))
            }
            Fact::Title(title) => {
                let fixed = self.text(fixed_part(title));
                format!("expect.poll(() => page.title()).toContain({fixed})")
            }
            Fact::Text(text) if is_alerts_message(step, text) => return None,
            Fact::Text(text) if fixed_part(text).contains(char::is_alphanumeric) => {
                let shown = self.shown(text, step);
                format!("expect({shown}.filter({{ visible: true }}).first()).toBeVisible()")
            }
            _ => return None,
        })
    }

    /// An element's name may come from an attribute, where a search for text does not look.
    fn shown(&self, pattern: &str, step: &RouteStep) -> String {
        let has_moved = step.effect.iter().any(|fact| matches!(fact, Fact::Path(_)));
        let document = match step.target() {
            Some(target) if !has_moved => document(target),
            _ => "page".into(),
        };
        let text = self.text(fixed_part(pattern));
        let by_text = format!("{document}.getByText({text})");
        let named = step.named.iter().find(|named| named.name == pattern);
        match named.map(|named| &named.role) {
            None => by_text,
            Some(Role::Text) => format!("{document}.getByText(spaced({text}))"),
            Some(Role::Generic | Role::Iframe) => {
                format!(
                    "{by_text}.or({document}.getByLabel({text})).or({document}.getByTitle({text}))"
                )
            }
            Some(role) => {
                let role = literal(role.name());
                format!("{document}.getByRole({role}, {{ name: {text} }}).or({by_text})")
            }
        }
    }
}
