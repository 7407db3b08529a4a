//! One step of a route: an action or a check, and what must then be true.

use super::account::Account;
use super::action::Action;
use super::fact::Fact;
use super::target::Target;
use crate::protocol::{Role, Verb};
use crate::text::masks::mask;
use std::sync::Arc;
use std::time::Duration;

/// How long a late target or effect is waited for, and how long where the recording waited too.
const PATIENCE: Duration = Duration::from_secs(5);
const PATIENCE_WHEN_SLOW: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RouteStep {
    pub(super) part: usize,
    /// For people.
    pub sentence: String,
    /// Absent for a part that only checks; its `effect` is then what the page showed.
    pub(super) action: Option<Action>,
    pub effect: Vec<Fact>,
    /// Text that came and went. It may do so again, and need not.
    pub(super) flashes: Vec<Fact>,
    /// The facts of `effect` that may belong to whatever an input chose, as a row's price does.
    /// With other values they are left to `verify`.
    pub(super) varying: Vec<Fact>,
    /// The few other texts that came with `effect`. Only exported code needs them as facts.
    pub(super) besides: Vec<Fact>,
    /// The texts of `effect` that are names of elements, which exported code finds by role.
    pub(super) named: Vec<Named>,
    /// Absent in a route of format 1.
    pub(super) account: Option<Arc<Account>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Named {
    pub name: String,
    pub role: Role,
}

impl RouteStep {
    pub(super) fn verb(&self) -> Option<Verb> {
        self.action.as_ref().map(|action| action.verb)
    }

    pub(super) fn target(&self) -> Option<&Target> {
        self.action.as_ref()?.target.as_deref()
    }

    pub(super) fn is_slow(&self) -> bool {
        self.action.as_ref().is_some_and(|action| action.slow)
    }

    pub(super) fn patience(&self) -> Duration {
        if self.is_slow() {
            PATIENCE_WHEN_SLOW
        } else {
            PATIENCE
        }
    }

    /// It is a check that no quoted text bears out.
    pub(super) fn rests_on_page(&self) -> bool {
        self.effect.iter().any(|fact| matches!(fact, Fact::Page(_)))
    }

    pub(super) fn is_irreversible(&self) -> bool {
        let writes = self
            .account
            .as_ref()
            .is_some_and(|account| account.has_writes());
        writes || self.effect.contains(&Fact::Submitted) || self.verb() == Some(Verb::Accept)
    }

    /// It only puts text into a field.
    pub(super) fn is_quiet(&self) -> bool {
        let changes_nothing =
            |account: &Arc<Account>| account.change.lines.is_empty() && !account.has_writes();
        self.verb() == Some(Verb::Fill) && self.account.as_ref().is_some_and(changes_nothing)
    }

    pub(super) fn rewrite_account(&mut self, rewrite: &impl Fn(&str) -> String) {
        if let Some(account) = &mut self.account {
            Arc::make_mut(account).rewrite(rewrite);
        }
    }

    pub(super) fn ends_mut(&mut self) -> impl Iterator<Item = &mut Target> {
        let actions = self.action.iter_mut();
        let ends = actions.flat_map(|action| [&mut action.target, &mut action.destination]);
        ends.flatten().map(Arc::make_mut)
    }

    /// Both have the same verb and argument, whatever their controls.
    pub(super) fn does_same_as(&self, other: &RouteStep) -> bool {
        match (&self.action, &other.action) {
            (Some(one), Some(other)) => one.verb == other.verb && one.argument == other.argument,
            _ => false,
        }
    }

    /// Whether it looks for the input's value on the page, and does not only type it.
    pub(super) fn looks_for(&self, name: &str) -> bool {
        let mask = mask(name);
        let mut ends = self.action.iter().flat_map(Action::ends);
        let mut shown = self.effect.iter().filter_map(Fact::shown_text);
        ends.any(|target| target.mentions(&mask)) || shown.any(|text| text.contains(&mask))
    }

    /// All but its account.
    pub(super) fn rewrite(&mut self, rewrite: &impl Fn(&str) -> String) {
        for target in self.ends_mut() {
            target.rewrite(rewrite);
        }
        for fact in self
            .effect
            .iter_mut()
            .chain(&mut self.flashes)
            .chain(&mut self.varying)
            .chain(&mut self.besides)
        {
            fact.rewrite(rewrite);
        }
        for named in &mut self.named {
            named.name = rewrite(&named.name);
        }
    }
}
